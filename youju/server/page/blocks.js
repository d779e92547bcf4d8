// Draws the tree that the server makes of an answer or a section.

import { h } from "./dom.js";
import { t } from "./messages.js";

const PLAIN = new Set("p h3 h4 blockquote ul li hr tr th td strong em code br mark".split(" "));

// `cite(number)` gives the element for a citation's mark.
export function blocks(content, cite) {
  return content.map((node) => {
    if (typeof node === "string") return node;
    const { tag, number } = node;
    if (tag === "cite") return cite(number);
    if (tag === "table") return table(node, cite);
    const children = blocks(node.children, cite);
    if (tag === "ol") return h("ol", { start: number }, children);
    if (tag === "pre") return h("pre", { tabindex: 0 }, children);
    if (tag === "p" && node.children.every((child) => child.tag === "cite"))
      return h("p.citing", {}, children); // for the code block above it
    return PLAIN.has(tag) ? h(tag, {}, children) : children;
  });
}

// A sheet's rows show their numbers.
function table({ children: rows }, cite) {
  const numbered = rows.some((row) => row.number);
  const number = (row) => h("th.number", {}, String(row.number ?? t("rowNumber")));
  const drawn = rows.map((row) => h("tr", {}, numbered && number(row), blocks(row.children, cite)));
  return h(".table", { tabindex: 0 }, h("table", {}, drawn));
}
