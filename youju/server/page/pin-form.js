// Writing an answer to pin, or writing one anew.

import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { action, button, h, toast } from "./dom.js";
import { dotted, named, searchBox } from "./list.js";
import { reconcile } from "./live.js";
import { headingOf, isPinned } from "./locations.js";
import { readersField } from "./readers.js";
import { t } from "./messages.js";

const EXCERPT = 160;

// For a `gap`, which it then resolves; on a `passage`; or in place of a `pin`.
export async function pinForm({ gap, passage, pin } = {}) {
  const question = h("input", { required: true, value: (pin ?? gap)?.question });
  const answer = h(
    "textarea",
    { rows: 5, required: true, autofocus: Boolean(pin ?? gap) },
    pin?.answer,
  );
  const expires = h("input", { type: "date", value: pin?.expires });
  const [readers, chosenReaders] = readersField(pin?.readers);
  if (pin?.passage_id) passage = await call("GET", `passages/${pin.passage_id}`).catch(() => null);
  const lost = Boolean(pin?.passage_id) && !passage;
  const [basis, chosenPassage] = basisField(passage, lost, () => question.value);

  async function submit() {
    const written = {
      question: question.value,
      answer: answer.value,
      readers: chosenReaders() ?? (pin?.readers ? ["everyone"] : null),
      expires: expires.value || null,
      passage_id: chosenPassage(),
    };
    if (pin) await call("PUT", `answers/${pin.id}`, written);
    else await call("POST", "answers", { ...written, gap_id: gap?.id });
    toast(t("pinned"));
  }

  const resolveOnly = async () => {
    await call("POST", `gaps/${gap.id}/resolve`);
    dialog.close();
  };
  const dialog = openDialog(
    t(gap ? "resolveTitle" : "pinAnswer"),
    t(gap ? "pinAndResolve" : "pin"),
    submit,
    h("p.muted", {}, t("pinAbout")),
    h("label", {}, t("question"), question),
    h("label", {}, t("answer"), answer),
    readers,
    h("label", {}, t("lastDay"), expires),
    basis,
  );
  if (gap) dialog.querySelector("footer").prepend(button(".aside", resolveOnly, t("resolveOnly")));
}

// If its passage was `lost`, nothing is chosen: letting go of it may widen the answer's readers.
function basisField(passage, lost, question) {
  const radio = (value, checked) =>
    h("input", { type: "radio", name: "passage", required: true, value, checked });
  const option = (each, checked) => {
    const about = named(dotted(each.source, headingOf(each)), each.text?.slice(0, EXCERPT));
    return h("label.inline", {}, radio(each.id, checked), about);
  };
  const found = h(".stack");
  let latest;
  const words = searchBox(t("findPassage"));
  words.addEventListener("keydown", (event) => event.key === "Enter" && action(search)(event));
  const field = h(
    "fieldset",
    {},
    h("legend", {}, t("restsOn")),
    h("small", {}, t("restsOnAbout")),
    h("label.inline", {}, radio("", !passage && !lost), t("restsOnNothing")),
    passage && option(passage, true),
    h(".add", {}, words, button("", search, t("find"))),
    found,
  );
  const chosen = () => field.querySelector(":checked").value || null;

  async function near() {
    const q = (words.value || question()).slice(0, 1000).trim();
    const all = q ? await call("GET", `passages?${new URLSearchParams({ q })}`) : [];
    const others = all.filter((each) => each.id !== passage?.id && !isPinned(each));
    return others.length ? others : [null];
  }

  // Only the latest search is shown, and a passage that it finds again stays chosen.
  async function search() {
    const mine = (latest = near());
    const others = await mine;
    const row = (each) => (each ? option(each, false) : h("small", {}, t("noPassages")));
    if (mine === latest) reconcile(found, others, row);
  }

  if (lost) action(search)();
  return [field, chosen];
}
