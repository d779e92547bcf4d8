// Actions that wait for a person, each with the origin of its arguments.

import { call, request } from "./api.js";
import { button, empty, fill, h, icon, notice, pill, save, toast } from "./dom.js";
import { dotted, first, liveList, page } from "./list.js";
import { live } from "./live.js";
import { openSource } from "./source.js";
import { t, when } from "./messages.js";

const TONES = { pending: "warn", running: "warn", done: "good", denied: "plain", expired: "plain" };

// One list, so that an approval which has just been decided is never shown twice.
export async function approvalsView() {
  async function load(count) {
    const all = await first(count, "approvals", { decided: true });
    const { waiting = ["none"], decided } = Object.groupBy(all, ({ state }) =>
      state === "pending" ? "waiting" : "decided",
    );
    return decided ? [...waiting, "heading", ...decided] : waiting;
  }

  function row(item) {
    if (item === "none") return empty("approvals", t("noApprovals"));
    return item === "heading" ? h("h3", {}, t("decided")) : approvalCard(item);
  }

  const [list] = await liveList({ load, row, tag: ".stack" });
  return page(t("approvals"), t("approvalsAbout"), list);
}

// The card of one approval, which follows it to its outcome.
export function liveApproval(id) {
  const slot = h("");
  const load = () => call("GET", `approvals/${id}`);
  const update = live(slot, load, (approval) => {
    fill(slot, approvalCard(approval));
    if (!["pending", "running"].includes(approval.state)) slot.dataset.live = "";
  });
  update().then(
    () => slot.closest(".turn:last-child")?.scrollIntoView({ block: "start" }),
    (error) => fill(slot, notice(error.message)),
  );
  return slot;
}

function approvalCard(approval) {
  const { id, state, approvers, may_approve, target, report, file } = approval;
  const pending = state === "pending";
  const decide = (verb) => async () => {
    const { error } = await call("POST", `approvals/${id}/${verb}`);
    if (error) toast(error.message);
  };
  const download = async () =>
    save(await (await request("GET", `approvals/${id}/file`)).blob(), file.split("/").pop());
  const about = dotted(
    !approval.erased && t("askedBy", { user: approval.user }),
    pending ? t("expires", { time: when(approval.expires) }) : when(approval.created),
    pending && approvers.length && t("approvers", { groups: approvers.join(", ") }),
    approval.decided_by && t("decidedBy", { user: approval.decided_by }),
  );
  const buttons = [
    pending && button("", decide("deny"), t(may_approve ? "deny" : "withdraw")),
    pending && may_approve && button(".primary", decide("approve"), icon("check"), t("approve")),
    file && button("", download, icon("download"), t("downloadFile")),
  ];
  return h(
    ".approval",
    {},
    h("header", {}, h("code", {}, approval.tool), pill(TONES[state] ?? "bad", t(`state.${state}`))),
    target && h("code.target", {}, spelt(target)),
    h(
      "dl",
      {},
      Object.entries(approval.arguments).map((pair) => argument(pair, approval.sources)),
    ),
    approval.erased && h("p.muted.small", {}, t("erasedByAsker")),
    report && h("p.report", { role: "status" }, report),
    h("footer", {}, h("small", {}, about), buttons),
  );
}

// Direction marks and the like are spelt out, since they could disguise what is approved.
const spelt = (text) =>
  text.replace(/[^\P{C}\n\t]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);

function argument([name, value], sources) {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const source = sources[name];
  const inDoubt = source?.from === "unclear" && [
    notice(t(source.quote ? "inDoubt" : "inDoubtClosed")),
    source.quote && h("blockquote", {}, spelt(source.quote)),
  ];
  const detail = h("dd", {}, h("p", {}, spelt(text)), inDoubt, h("small", {}, origin(source)));
  return [h("dt", {}, name), detail];
}

export function origin(source = { from: "nowhere" }) {
  if (!["document", "unclear"].includes(source.from)) return t(`from.${source.from}`);
  if (!source.source) return t("from.closed");
  return [t("from.document"), " ", button(".link", () => openSource(source), source.source)];
}
