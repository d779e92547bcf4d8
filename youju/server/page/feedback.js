// Marking an answer, and sending its question to the documents' owners.

import { call } from "./api.js";
import { action, button, fill, h, icon, toast } from "./dom.js";
import { t } from "./messages.js";

const DECLINE = "NO_EVIDENCE";
const TURNS_IN_A_CASE = 10;

// Gives the two marks, the offer to send, and the place where their forms open.
export function feedback({ question, result, mark, sent }, turnsBefore) {
  const [cited] = result.citations;
  const slot = h("");
  const markRight = () => save("right", cited?.quote ?? DECLINE, cited?.source);
  const marks = {
    right: button(".quiet", markRight, icon("check"), t("right")),
    wrong: button(".quiet", correct, icon("close"), t("wrong")),
  };
  for (const [verdict, each] of Object.entries(marks)) each.ariaPressed = mark?.verdict === verdict;
  const offer = sent
    ? h("p.checked", {}, icon("check"), t("gapSent"))
    : button(
        cited ? ".quiet" : "",
        compose,
        cited && icon("gaps"),
        t(cited ? "sendAnswered" : "sendGap"),
      );

  async function save(verdict, answer, source) {
    const before = turnsBefore()
      .filter((turn) => turn.result && turn.result.status !== "FAILED")
      .slice(-TURNS_IN_A_CASE);
    const citations = [...before, { result }].flatMap((turn) => turn.result.citations);
    const marked = {
      question,
      history: before.flatMap((turn) => [
        { role: "user", content: turn.question },
        { role: "assistant", content: turn.result.answer },
      ]),
      shown: result.answer,
      cited: [...new Set(citations.map((citation) => citation.source))],
      run_id: result.id,
    };
    await call("POST", "feedback", { ...marked, verdict, answer, source });
    toast(t("markSaved"));
  }

  function correct() {
    const earlier = mark?.verdict === "wrong" ? mark : {};
    const declined = earlier.answer === DECLINE;
    const value = declined ? "" : earlier.answer;
    const answer = h("input", { value, disabled: declined, placeholder: t("answerHint") });
    const list = `sources-${result.id}`;
    const source = h("input", { value: earlier.source, disabled: declined, list });
    const names = [...new Set(result.candidates.map((hit) => hit.source))];
    const refuse = h("input", {
      type: "checkbox",
      checked: declined,
      onchange: () => (answer.disabled = source.disabled = refuse.checked),
    });
    openForm(
      marks.wrong,
      t("saveCorrection"),
      () =>
        refuse.checked ? save("wrong", DECLINE) : save("wrong", answer.value, source.value.trim()),
      h("label", {}, t("rightAnswer"), answer),
      h("label", {}, t("rightSource"), source),
      h(
        "datalist",
        { id: list },
        names.map((value) => h("option", { value })),
      ),
      cited && h("label.inline", {}, refuse, t("shouldRefuse")),
    );
  }

  // The owners do not see the conversation, so a follow-up may need more words.
  function compose() {
    const words = h("textarea", { rows: 2, required: true }, question);
    const note = h("input");
    openForm(
      offer,
      t("send"),
      () => call("POST", "gaps", { question: words.value, note: note.value, run_id: result.id }),
      h("label", {}, t("question"), words),
      h("label", {}, t("gapNote"), note),
      h("small", {}, t("gapHint")),
    );
  }

  function openForm(opener, label, submit, ...fields) {
    const close = () => {
      fill(slot);
      opener.focus();
    };
    const buttons = h("footer", {}, button("", close, t("cancel")), h("button.primary", {}, label));
    fill(slot, h("form.inset", { onsubmit: action(() => submit().then(close)) }, fields, buttons));
    slot.querySelector(":is(input, textarea):enabled").focus();
    slot.scrollIntoView({ block: "nearest" });
  }

  return [Object.values(marks), h(".offer", {}, offer), slot];
}
