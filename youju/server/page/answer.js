// One result: what answered, how it was checked, its text and sources, or why it refused.

import { liveApproval } from "./approvals.js";
import { blocks } from "./blocks.js";
import { button, h, icon, notice, pill } from "./dom.js";
import { feedback } from "./feedback.js";
import { dotted, named } from "./list.js";
import { headingOf, nameOf, placeOf } from "./locations.js";
import { openSource } from "./source.js";
import { trace } from "./trace.js";
import { t } from "./messages.js";

const EXCERPT = 220;
const LOOKS = {
  ANSWERED: ["good", "check"],
  DONE: ["good", "check"],
  NO_EVIDENCE: ["plain", "gaps"],
};
const CHECKS = { exact_quote: "good", second_opinion: "good", code: "plain", replaced: "warn" };

// `thread` can ask the question again, retry this turn, and give the turns before it.
export function answerCard(turn, thread) {
  const { result } = turn;
  if (!result) {
    const again = button("", thread.askAgain, t("askAgain"));
    return h(".answer.failed", {}, h("p.withheld", {}, icon("lock"), t("withheld")), again);
  }
  const { citations, status } = result;
  const open = (citation) => openSource(citation, thread.askAgain);
  const mark = (number) => {
    const element = button(".cite", () => open(citations[number - 1]), String(number));
    element.ariaLabel = t("citation", { number });
    return element;
  };
  const waiting = new Set(result.trace.map((step) => step.approval_id).filter(Boolean));
  const aboutDocuments = ["ANSWERED", "NO_EVIDENCE"].includes(status);
  const [marks, offer, form] = aboutDocuments ? feedback(turn, thread.before) : [];
  const [toggle, steps] = trace(result);
  const mayPass = status === "FAILED" || result.error?.code === "DEADLINE";
  return h(
    ".answer",
    {},
    h(".verdict", {}, verdict(result), mode(result)),
    h(`.text.prose.${result.mode}`, {}, blocks(turn.blocks, mark)),
    result.notices.map(({ code, message }) => code !== "HOW_TO_APPROVE" && notice(message)),
    [...waiting].map(liveApproval),
    sources(citations, open),
    closest(result.closest, open),
    status === "NO_EVIDENCE" && offer,
    mayPass && h("", {}, button("", thread.retry, t("retry"))),
    h(".tools", {}, toggle, h(".marks", {}, status === "ANSWERED" && offer, marks)),
    form,
    steps,
  );
}

function verdict({ status, checked }) {
  if (status === "APPROVAL_REQUIRED") return null; // its card says how it stands by now
  const ways = Object.keys(CHECKS).filter((way) => status === "ANSWERED" && checked?.[way]);
  const said = (way) => dotted(t(`checked.${way}`), ways.length > 1 && checked[way]);
  if (ways.length) return ways.map((way) => pill(CHECKS[way], icon("check"), said(way)));
  const [tone, picture] = LOOKS[status] ?? ["bad", "warning"];
  return pill(tone, icon(picture), t(`status.${status}`));
}

const mode = (result) =>
  result.fallback ? pill("warn", t("mode.fallback")) : pill("outline", t(`mode.${result.mode}`));

function sources(citations, open) {
  const sections = Map.groupBy(citations, ({ source, heading }) => `${source}\n${heading}`);
  const number = (citation) => h("span.cite", {}, String(citations.indexOf(citation) + 1));
  const row = (cited) => sourceRow(cited, cited.map(number), () => open(cited[0]));
  return h(".sources", {}, [...sections.values()].map(row));
}

function closest(sections, open) {
  const row = (section) => {
    const text = [...section.text.replaceAll("```", "")];
    const excerpt = text.slice(0, EXCERPT).join("") + (text.length > EXCERPT ? "…" : "");
    const opened = () => open({ ...section, passage_id: section.id });
    return sourceRow([section], icon("documents"), opened, excerpt);
  };
  const about = h("p.muted", {}, h("b", {}, t("notAnAnswer")), " ", t("closest"));
  return sections.length > 0 && h(".sources.closest", {}, about, sections.map(row));
}

function sourceRow(located, lead, open, excerpt) {
  const recognised = located.some((each) => each.recognised) && h("span.warn", {}, t("recognised"));
  const heading = located[0].heading !== located[0].sheet && headingOf(located[0]);
  const place = dotted(heading, placeOf(...located));
  const name = named(nameOf(located[0]), place, recognised, excerpt && h("q", {}, excerpt));
  return button(".row", open, h("span.lead", {}, lead), name, icon("next"));
}
