// The parts of a view that is a list.

import { call } from "./api.js";
import { button, fill, h, notice } from "./dom.js";
import { live, reconcile } from "./live.js";
import { t } from "./messages.js";

export const PAGE = 100;
const MOST_AT_ONCE = 1000;

export const page = (title, about, ...content) =>
  h(".scroller", {}, h("section.page", {}, h("h1", {}, title), h("p.muted", {}, about), content));

export const named = (name, ...details) =>
  h("span.named", {}, h("b", {}, name), details.flat().filter(Boolean).map(small));

const small = (detail) => h("small", {}, detail);

export const dotted = (...parts) => parts.flat().filter(Boolean).join(" · ");

export const searchBox = (label, oninput) =>
  h("input", { type: "search", maxlength: 500, placeholder: label, "aria-label": label, oninput });

// `load(count)` gives the first so many items. "Show more" fetches from the top again, so that no
// item is skipped, whatever was added or removed meanwhile. Returns the list and its updater.
export async function liveList({ load, row, nothing, tag = "ul.list", heading, polled }) {
  let count = PAGE;
  const [title, list, below] = [h(""), h(tag), h("")];
  const element = h(".stack", {}, title, list, below);
  const more = button(".more", async () => (count += PAGE), t("more"));

  const fetched = () =>
    load(count + 1).then(
      (items) => ({ items: items.slice(0, count), full: items.length > count }),
      (error) => (error.status === 403 ? { items: [], refusal: error.message } : raise(error)),
    );

  function draw({ items, full, refusal }) {
    fill(title, heading && items.length > 0 && h("h3", {}, heading));
    reconcile(list, items, row);
    const last = refusal ? notice(refusal) : items.length ? full && more : nothing;
    if (last !== below.firstChild) fill(below, last); // or "Show more" would lose the focus
    element.hidden = !items.length && !below.firstChild;
  }

  const update = live(element, fetched, draw, { polled });
  await update();
  return [element, update];
}

function raise(error) {
  throw error;
}

// The first `count` items of a route that takes `limit` and `offset`.
export async function first(count, path, query = {}, itemsOf = (reply) => reply) {
  const items = [];
  while (items.length < count) {
    const limit = Math.min(MOST_AT_ONCE, count - items.length);
    const search = new URLSearchParams({ ...query, limit, offset: items.length });
    const some = itemsOf(await call("GET", `${path}?${search}`));
    items.push(...some);
    if (some.length < limit) break;
  }
  return items;
}

// Links that switch between the parts of one view.
export const tabs = (current, addresses) =>
  h(
    ".tabs",
    {},
    Object.entries(addresses).map(([href, label]) =>
      h("a", { href, "aria-current": href === current && "true" }, label),
    ),
  );
