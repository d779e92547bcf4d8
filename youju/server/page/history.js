// The user's earlier conversations.

import { call } from "./api.js";
import { empty, h, iconButton, toast } from "./dom.js";
import { dotted, first, liveList, named, page, searchBox } from "./list.js";
import { me } from "./me.js";
import { t, when } from "./messages.js";

let search; // kept, so that going back from a conversation finds the same list

export async function historyView() {
  search ??= searchBox(t("searchHistory"));
  search.oninput = () => update().catch((error) => toast(error.message));
  const [list, update] = await liveList({
    load: (count) => first(count, "conversations", { q: search.value }),
    row,
    nothing: empty("history", t("noConversations")),
    polled: false,
  });
  return page(t("history"), t("historyAbout", { days: me.conversation_days }), search, list);
}

function row({ id, title, turns, updated, match }) {
  const address = encodeURIComponent(id);
  const remove = async () =>
    confirm(t("removeSure", { name: title })) && call("DELETE", `conversations/${address}`);
  const about = dotted(when(updated), t("turns", { count: turns }));
  return h(
    "li.opens",
    {},
    h(
      "a",
      { href: `#ask/${address}` },
      named(title, match && match !== title && h("q", {}, match), about),
    ),
    iconButton("trash", t("deleteNamed", { name: title }), remove),
  );
}
