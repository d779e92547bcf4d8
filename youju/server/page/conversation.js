// Asking and following up. The server keeps the turns; this tab knows only which conversation it is.

import { answerCard } from "./answer.js";
import { ask, call, newId } from "./api.js";
import { composer } from "./composer.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { live, reconcile, refresh } from "./live.js";
import { me } from "./me.js";
import { closeSource } from "./source.js";
import { t } from "./words.js";

const TURNS_AT_ONCE = 20;
const TURNS_IN_A_CASE = 10;

export function conversation() {
  const key = `conversation ${me.user}`;
  if (!sessionStorage.getItem(key)) sessionStorage.setItem(key, newId());
  const currentId = () => sessionStorage.getItem(key);

  let turns = [];
  let count = TURNS_AT_ONCE;
  let unkept = null; // the question under way, or one whose turn the server does not have

  const earlier = button(".more", async () => (count += TURNS_AT_ONCE), t("earlierTurns"));
  const [kept, last, welcome] = [h(".turns"), h(".turns"), welcomeView(put)];
  const thread = h(".thread", { role: "log" }, welcome, earlier, kept, last);
  const box = composer({ onAsk: put, onStop: stop, onRestart: () => open(newId()) });
  const view = h("section.ask", { onshown: showLast }, h(".scroller", {}, thread), box.form);
  const update = live(thread, load, draw);

  async function load() {
    const path = `conversations/${encodeURIComponent(currentId())}`;
    const found = [];
    do {
      const query = {
        limit: Math.min(1000, count - found.length),
        before: found[0]?.number ?? 1e15,
      };
      const reply = await call("GET", `${path}?${new URLSearchParams(query)}`).catch(orNone);
      if (!reply?.turns.length) break;
      found.unshift(...reply.turns);
    } while (found.length < count && found[0].number > 1);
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
      history: () => historyBefore(turns, turn.number ?? Infinity),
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

  async function open(id) {
    if (id !== currentId()) {
      stop();
      forgetUnkept();
      sessionStorage.setItem(key, id);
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
      return [await ask({ ...body, conversation_id: currentId() }, signal, onProgress)];
    } catch (error) {
      return [null, error];
    }
  }

  showState();
  return {
    show: (id = currentId()) => open(id).then(() => view),
    async askAfresh(question) {
      await open(newId());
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

const historyBefore = (turns, number) =>
  turns
    .filter((turn) => turn.number < number && turn.result && turn.result.status !== "FAILED")
    .slice(-TURNS_IN_A_CASE)
    .flatMap((turn) => [
      { role: "user", content: turn.question },
      { role: "assistant", content: turn.result.answer },
    ]);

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
