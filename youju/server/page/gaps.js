// Questions that wait for the documents' owners, and the answers pinned for them.

import { call } from "./api.js";
import { button, empty, h, icon, iconButton, pill } from "./dom.js";
import { dotted, first, liveList, named, page, tabs } from "./list.js";
import { me } from "./me.js";
import { pinForm } from "./pin-form.js";
import { pinList } from "./pins.js";
import { t, when } from "./messages.js";

export async function gapsView(part, conversation) {
  const gapList = async (query) => {
    const [list] = await liveList({
      load: (count) => first(count, "gaps", query),
      row: (gap) => row(gap, conversation),
      nothing: empty("gaps", t("noGaps")),
    });
    return list;
  };
  if (!me.owner) return page(t("gaps"), t("gapsAboutOwn"), await gapList({}));

  const parts = tabs(part ? `#gaps/${part}` : "#gaps", {
    "#gaps": t("all"),
    "#gaps/open": t("open"),
    "#gaps/pinned": t("pinnedAnswers"),
  });
  parts.append(button("", () => pinForm(), icon("pin"), t("pinAnswer")));
  const lists =
    part === "pinned"
      ? [pinList()]
      : [pinList({ outdatedOnly: true }), gapList(part === "open" ? { resolved: false } : {})];
  return page(t("gaps"), t("gapsAboutAll"), parts, await Promise.all(lists));
}

function row(gap, conversation) {
  const own = [gap, ...gap.alike].filter((asked) => asked.user === me.user);
  const withdraw = () => Promise.all(own.map((asked) => call("DELETE", `gaps/${asked.id}`)));
  const alike = h(
    "details",
    {},
    h("summary", {}, t("alike", { count: gap.count - 1 })),
    gap.alike.map(alikeRow),
  );
  return h(
    "li.wraps",
    {},
    h(".named", {}, described(gap), gap.count > 1 && alike),
    h(
      ".actions",
      {},
      button(".quiet", () => conversation.askAfresh(gap.question), t("askNow")),
      gap.resolved && pill("good", t("resolved")),
      !gap.resolved && me.owner && button("", () => pinForm({ gap }), t("resolve")),
      own.length > 0 && iconButton("close", t("withdraw"), withdraw),
    ),
  );
}

function alikeRow(asked) {
  const separate = () => call("POST", `gaps/${asked.id}/separate`);
  return h(".alike", {}, described(asked), me.owner && button(".quiet", separate, t("notAlike")));
}

const described = ({ question, note, user, collected, created }) =>
  named(
    question,
    note && h("q", {}, note),
    dotted(collected ? t("collected") : user, when(created)),
  );
