// The box in which a question is typed. What is in it outlasts a reload.

import { button, fill, h, icon } from "./dom.js";
import { live } from "./live.js";
import { me } from "./me.js";
import { t } from "./messages.js";

export function composer({ onAsk, onStop, onRestart }) {
  const key = `draft ${me.user}`;
  let running = false;

  const keepDraft = () => sessionStorage.setItem(key, input.value);
  const input = h(
    "textarea",
    { rows: 1, "aria-label": t("yourQuestion"), onkeydown: onKey, oninput: keepDraft },
    sessionStorage.getItem(key),
  );
  const send = h("button.send");
  const model = h("span");
  const showModel = () => (model.textContent = t(`model.${me.profiles[profile.value]}`));
  const profiles = Object.keys(me.profiles);
  const profile = h(
    "select",
    { "aria-label": t("profile"), hidden: profiles.length < 2, onchange: showModel },
    profiles.map((name) => h("option", {}, name)),
  );
  const restart = button(".quiet", onRestart, icon("plus"), t("newConversation"));
  const collecting = h("p.collecting", { hidden: !me.collect_gaps }, t("collecting"));
  live(
    collecting,
    () => me.collect_gaps,
    (on) => (collecting.hidden = !on),
  );
  const form = h(
    "form.composer",
    { onsubmit: onSubmit },
    h(".field", {}, input, send),
    h(".below", {}, profile, model, restart),
    collecting,
  );

  function onKey(event) {
    // Enter also picks a word in an input method. Safari reports that only as key code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229)
      return;
    event.preventDefault();
    if (!running) form.requestSubmit();
  }

  function onSubmit(event) {
    event.preventDefault();
    if (running) return onStop();
    const question = input.value.trim();
    if (!question) return;
    input.value = ""; // it stays the draft until it has been answered
    onAsk(question);
  }

  showModel();
  return {
    form,
    profile: () => profile.value,
    focus: () => matchMedia("(pointer: fine)").matches && input.focus(),
    ended(question, error) {
      if (error?.status === 413 && !input.value) input.value = question; // to be shortened
      if (!error) keepDraft();
    },
    show(state) {
      running = state.running;
      fill(send, icon(running ? "stop" : "send")).ariaLabel = t(running ? "stop" : "send");
      input.placeholder = t(state.begun ? "followUp" : "placeholder");
      restart.hidden = !state.begun;
    },
  };
}
