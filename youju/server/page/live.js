// The server holds all state. What is on the page is fetched again, now and then and after each act.

const POLL_SECONDS = 4;

const updaters = new WeakMap();
const drawn = new WeakMap();

// Draws what `load` gives, again whenever it differs, while `element` is on the page.
// Returns the function that does so. What is too large to poll is fetched only after an act.
export function live(element, load, draw, { polled = true } = {}) {
  let latest, shown;

  function update() {
    const mine = Promise.resolve(load()).then((data) => {
      if (mine !== latest) return latest;
      const json = JSON.stringify(data);
      if (json !== shown) keepingFocus(element, () => draw(data));
      shown = json;
    });
    return (latest = mine);
  }

  element.dataset.live = polled ? "polled" : "";
  updaters.set(element, update);
  return update;
}

// A failure leaves the page as it is, and the next round tries again.
export function refresh(selector = "[data-live]") {
  const elements = [...document.querySelectorAll(selector)];
  return Promise.allSettled(elements.map((element) => updaters.get(element)()));
}

// `report` is given each round's first error, if it had one.
export async function poll(report) {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLL_SECONDS * 1000));
    if (document.hidden) continue;
    const rounds = await refresh("[data-live=polled]");
    report(rounds.find(({ reason }) => reason)?.reason);
  }
}

// Gives `parent` one child for each item. An item that has not changed keeps its element, and with
// it the selection and any open form.
export function reconcile(parent, items, render) {
  const old = new Map([...parent.children].map((child) => [drawn.get(child), child]));
  const wanted = items.map((item) => {
    const json = JSON.stringify(item);
    const child = old.get(json) ?? render(item);
    old.delete(json);
    drawn.set(child, json);
    return child;
  });
  for (const child of old.values()) child.remove();
  wanted.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  });
}

// If the control in use is drawn anew or goes, the keyboard carries on from the same place.
function keepingFocus(element, draw) {
  const path = [];
  const had = element.contains(document.activeElement);
  for (let at = document.activeElement; had && at !== element; at = at.parentElement)
    path.unshift([...at.parentElement.children].indexOf(at));
  draw();
  if (!had || document.activeElement !== document.body) return;
  let near = element;
  for (const index of path) {
    const child = near.children[index] ?? near.lastElementChild;
    // Never another button: a second Enter would then act on something else.
    if (!child || child.matches("button, input, a") || !child.checkVisibility()) break;
    near = child;
  }
  near.tabIndex = -1;
  near.focus({ preventScroll: true });
}
