// Choosing who may read an upload or a pinned answer.

import { h } from "./dom.js";
import { me } from "./me.js";
import { t } from "./messages.js";

// A reader must be in one group of each list.
export const readersOf = (audience) =>
  audience.length
    ? t("readersOnly", { groups: audience.map((groups) => groups.join(", ")).join(" & ") })
    : t("everyone");

// Gives the fields, and a function that gives the groups chosen, or null for everyone.
export function readersField(current = null) {
  const radio = (checked) => h("input", { type: "radio", name: "readers", checked });
  const [everyone, some] = [radio(!current), radio(Boolean(current))];
  const boxes = [...new Set([...me.known_groups, ...(current ?? [])])].map((value) =>
    h("input", {
      type: "checkbox",
      value,
      checked: current?.includes(value),
      onchange: () => (some.checked = true),
    }),
  );
  const field = h(
    "fieldset",
    {},
    h("legend", {}, t("whoMayRead")),
    h("label.inline", {}, everyone, h("span.everyone", {}, t("everyone"))),
    boxes.length > 0 && h("label.inline", {}, some, t("onlyGroups")),
    h(
      ".groups",
      {},
      boxes.map((box) => h("label.inline", {}, box, box.value)),
    ),
  );

  function chosen() {
    if (everyone.checked) return null;
    const groups = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!groups.length) throw new Error(t("chooseGroup"));
    return groups;
  }

  return [field, chosen];
}
