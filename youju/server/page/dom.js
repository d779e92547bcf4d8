// Elements are built, never parsed from strings, so text can only ever be text.

import { refresh } from "./live.js";

export function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [picture, use] = [svg("svg"), svg("use")];
  picture.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#i-${name}`);
  picture.append(use);
  return picture;
}

export function toast(message) {
  const shown = h("p", {}, message);
  fill(document.getElementById("toast"), shown);
  setTimeout(() => shown.remove(), 5000);
}

// A handler that ignores a second click while it works, and says why if it fails. After work that
// had to wait, the page is brought up to date, so no handler need draw its own effect.
export function action(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    let outcome;
    try {
      await (outcome = work(event));
    } catch (error) {
      toast(error.message);
    }
    busy = false;
    if (outcome instanceof Promise) refresh();
  };
}

export const button = (classes, work, ...content) =>
  h(`button${classes}`, { type: "button", onclick: action(work) }, content);

export function iconButton(name, label, work) {
  const attributes = { type: "button", title: label, "aria-label": label, onclick: action(work) };
  return h("button.icon", attributes, icon(name));
}

export const pill = (tone, ...content) => h(`span.pill.${tone}`, {}, content);

export const notice = (message) => h("p.notice", {}, icon("warning"), h("span", {}, message));

export const empty = (name, message) => h(".empty", {}, icon(name), h("p", {}, message));

export function save(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
