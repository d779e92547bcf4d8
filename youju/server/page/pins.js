// The answers that owners have pinned.

import { call } from "./api.js";
import { button, empty, h, iconButton, pill } from "./dom.js";
import { dotted, liveList, named } from "./list.js";
import { pinForm } from "./pin-form.js";
import { readersOf } from "./readers.js";
import { t, when } from "./messages.js";

const TONES = { ready: "good", outdated: "warn", skipped: "bad" };

export async function pinList({ outdatedOnly = false } = {}) {
  const wanted = (pin) => !outdatedOnly || pin.state === "outdated";
  const [list] = await liveList({
    load: async () => (await call("GET", "answers")).filter(wanted),
    row,
    heading: outdatedOnly && t("pinsOutdated"),
    nothing: !outdatedOnly && empty("pin", t("noPins")),
  });
  return list;
}

function row(pin) {
  const { question, answer, author, created, audience, expires, state, reason } = pin;
  const remove = async () =>
    confirm(t("removeSure", { name: question })) && call("DELETE", `answers/${pin.id}`);
  const until = expires && t("at.expires", { value: expires });
  const about = dotted(author, when(created), readersOf(audience), until);
  return h(
    "li.wraps",
    {},
    named(question, answer && h("q", {}, answer), about, reason),
    h(
      ".actions",
      {},
      pill(TONES[state] ?? "plain", t(`pin.${state}`)),
      button("", () => pinForm({ pin }), t(state === "outdated" ? "review" : "edit")),
      iconButton("trash", t("deleteNamed", { name: question }), remove),
    ),
  );
}
