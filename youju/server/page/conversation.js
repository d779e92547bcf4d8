// Asking and following up. The server keeps the turns; this tab knows only which conversation it is.

import { answerCard } from "./answer.js";
import { ask, call, newId } from "./api.js";
import { composer } from "./composer.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { live, reconcile, refresh } from "./live.js";
import { me } from "./me.js";
import { closeSource } from "./source.js";
import { t } from "./messages.js";

const TURNS_AT_ONCE = 20;

export function conversation() {
  const key = `conversation ${me.user}`;
  let id = sessionStorage.getItem(key) ?? newId(); // stored once the server has a turn of it
  let turns = [];
  let count = TURNS_AT_ONCE;
  let unkept = null; // the question under way, or one whose turn the server does not have

  const earlier = button(".more", async () => (count += TURNS_AT_ONCE), t("earlierTurns"));
  const [kept, last, welcome] = [h(".turns"), h(".turns"), welcomeView(put)];
  const thread = h(".thread", { role: "log" }, welcome, earlier, kept, last);
  const box = composer({ onAsk: put, onStop: stop, onRestart: () => open() });
  const view = h("section.ask", { onshown: showLast }, h(".scroller", {}, thread), box.form);
  const update = live(thread, load, draw);

  async function load() {
    const path = `conversations/${encodeURIComponent(id)}`;
    const found = [];
    while (sessionStorage.getItem(key) && found.length < count && found[0]?.number !== 1) {
      const query = {
        limit: Math.min(1000, count - found.length),
        before: found[0]?.number ?? 1e15,
      };
      const reply = await call("GET", `${path}?${new URLSearchParams(query)}`).catch(orNone);
      if (!reply?.turns.length) break;
      found.unshift(...reply.turns);
    }
    // The last two make it draw again when a run ends, even if no turn has changed.
    return { found, asked: unkept?.body.request_id, running: Boolean(unkept?.stopper) };
  }

  function draw({ found }) {
    turns = found;
    const same = (turn) => turn.request_id === unkept?.body.request_id;
    if (unkept && !unkept.stopper && turns.some(same)) forgetUnkept();
    reconcile(
      kept,
      turns.filter((turn) => !same(turn)),
      turnView,
    );
    showState();
  }

  function turnView(turn) {
    const { question, request_id, profile } = turn;
    const card = answerCard(turn, {
      askAgain: () => put(question, profile),
      retry: () => run({ question, request_id, profile }),
      before: () => turns.filter(({ number }) => number < (turn.number ?? Infinity)),
    });
    return article(question, card);
  }

  function showState() {
    const begun = turns.length > 0 || unkept !== null;
    welcome.hidden = begun;
    earlier.hidden = !(turns[0]?.number > 1);
    box.show({ begun, running: Boolean(unkept?.stopper) });
  }

  function showLast() {
    (last.lastElementChild ?? kept.lastElementChild)?.scrollIntoView({ block: "start" });
    box.focus();
  }

  function stop() {
    unkept?.stopper?.abort();
  }

  function forgetUnkept() {
    unkept = null;
    fill(last);
  }

  // Without an id, a new one.
  async function open(wanted) {
    if (wanted !== id) {
      stop();
      forgetUnkept();
      id = wanted ?? newId();
      if (wanted) sessionStorage.setItem(key, id);
      else sessionStorage.removeItem(key);
      count = TURNS_AT_ONCE;
      closeSource();
    }
    await update();
    showLast();
  }

  // With the same request id, trying again cannot make a write happen twice.
  function put(question, profile = box.profile()) {
    return run({ question, profile, request_id: newId() });
  }

  async function run(body) {
    if (unkept?.stopper) return;
    const mine = (unkept = { body, stopper: new AbortController() });
    const step = h("span", {}, t("step.started"));
    fill(last, article(body.question, h("p.progress", {}, step)));
    draw({ found: turns });
    showLast();
    const [turn, error] = await sent(body, mine.stopper.signal, step);
    mine.stopper = null;
    box.ended(body.question, error);
    if (turn && mine === unkept) sessionStorage.setItem(key, id);
    if (turn) await update().catch(() => null); // which forgets it here, if the server kept it
    if (mine === unkept) {
      const failed = () =>
        article(
          body.question,
          failure(error, () => run(body)),
        );
      fill(last, turn ? turnView({ ...body, ...turn }) : failed());
    }
    showState();
    const at = turns.findIndex(({ request_id }) => request_id === body.request_id);
    (last.lastElementChild ?? kept.children[at])?.scrollIntoView();
    refresh();
  }

  async function sent(body, signal, step) {
    const onProgress = (progress) => (step.textContent = stepOf(progress));
    try {
      return [await ask({ ...body, conversation_id: id }, signal, onProgress)];
    } catch (error) {
      return [null, error];
    }
  }

  showState();
  return {
    show: (wanted = id) => open(wanted).then(() => view),
    async askAfresh(question) {
      await open();
      location.hash = "#ask";
      put(question);
    },
  };
}

function orNone(error) {
  if (error.code !== "NOT_FOUND") throw error;
}

function stepOf({ step, tool }) {
  const searching = step === "calling" && tool === "search_docs";
  return t(searching ? "step.searching" : `step.${step}`, { tool: tool ?? "" });
}

const article = (question, answer) => h("article.turn", {}, h("h2.question", {}, question), answer);

const failure = (error, retry) =>
  h(".failed", { role: "alert" }, notice(error.message), button("", retry, t("retry")));

function welcomeView(put) {
  const examples = me.samples ? ["example.1", "example.2", "example.3"].map((key) => t(key)) : [];
  return h(
    ".welcome",
    {},
    h("h1", {}, t("welcome")),
    h("p.muted", {}, t("tagline")),
    me.samples && h("h3", {}, t("examples")),
    examples.map((text) => button(".row", () => put(text), h("span", {}, text), icon("next"))),
  );
}
