// How the service is used, for its owners, as plain charts.

import { call } from "./api.js";
import { fill, h, notice } from "./dom.js";
import { first, liveList, named, page, tabs } from "./list.js";
import { live } from "./live.js";
import { isPinned } from "./locations.js";
import { day, number, percent, t } from "./messages.js";

const PERIODS = ["7", "30", "90", "365"];
const KINDS = ["answered", "refused", "other"];

export async function usageView(part) {
  const days = PERIODS.includes(part) ? part : "30";
  const periods = PERIODS.map((count) => [`#usage/${count}`, t("lastDays", { count })]);
  const pins = await call("GET", "answers");
  const nameOf = (source) => {
    const pin = isPinned({ source }) && pins.find((each) => each.source === source);
    return pin ? `${t("pinnedAnswer")} · ${pin.question}` : source;
  };
  const charts = h(".stack");
  const load = () =>
    call("GET", `stats?days=${days}&limit=1`).catch((error) => ({ error: error.message }));
  const draw = (stats) => fill(charts, stats.error ? notice(stats.error) : drawn(stats, nameOf));
  await live(charts, load, draw, { polled: false })();
  const [neverCited] = await liveList({
    load: (count) => first(count, "stats", { days: 1 }, (stats) => stats.never_cited),
    row: (source) => h("li", {}, named(nameOf(source))),
    polled: false,
  });
  const choice = tabs(`#usage/${days}`, Object.fromEntries(periods));
  return page(t("usage"), t("usageAbout"), choice, charts, neverCited);
}

function drawn(stats, nameOf) {
  const figure = (label, value) => h("", {}, h("dt", {}, t(label)), h("dd", {}, value));
  const days = stats.days.map((each) => ({
    ...each,
    other: each.questions - each.answered - each.refused,
  }));
  const most = stats.most_cited[0]?.answers;
  const cited = ({ source, answers }) =>
    h(
      "li",
      {},
      named(nameOf(source), sized(h("span.bar"), "width", answers / most)),
      h("small", {}, number(answers)),
    );
  return [
    h(
      "dl.figures",
      {},
      figure("questions", number(stats.questions)),
      figure("shareAnswered", stats.share_answered === null ? "–" : percent(stats.share_answered)),
      figure("markedRight", number(stats.marks.right)),
      figure("markedWrong", number(stats.marks.wrong)),
    ),
    h("h3", {}, t("questionsADay")),
    h("figure.chart", {}, columns(days), legend(), asTable(days)),
    most && [h("h3", {}, t("mostCited")), h("ol.list", {}, stats.most_cited.map(cited))],
    h("h3", {}, t("neverCited", { count: number(stats.never_cited_count) })),
  ];
}

function sized(element, side, share) {
  element.style[side] = `${100 * share}%`;
  return element;
}

function columns(days) {
  const top = Math.max(1, ...days.map((each) => each.questions));
  const column = (each) => {
    const counts = KINDS.map((kind) => `${t(`runs.${kind}`)} ${number(each[kind])}`);
    const parts = KINDS.map((kind) => sized(h(`span.${kind}`), "height", each[kind] / top));
    return h("span.column", { title: [day(each.day), ...counts].join("\n") }, parts);
  };
  const ends = [days[0], days.at(-1)].map((each) => h("small", {}, day(each.day)));
  return [
    h("small", {}, number(top)),
    h(".columns", { role: "img", "aria-label": t("questionsADay") }, days.map(column)),
    h(".ends", {}, ends),
  ];
}

const legend = () =>
  h(
    "figcaption",
    {},
    KINDS.map((kind) => h("small", {}, h(`i.${kind}`), t(`runs.${kind}`))),
  );

function asTable(days) {
  const row = (tag, ...cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const busy = days.filter((each) => each.questions).reverse();
  const table = h(
    "table",
    {},
    row("th", t("day"), ...KINDS.map((kind) => t(`runs.${kind}`))),
    busy.map((each) => row("td", day(each.day), ...KINDS.map((kind) => number(each[kind])))),
  );
  return h("details.prose", {}, h("summary", {}, t("asTable")), h(".table", {}, table));
}
