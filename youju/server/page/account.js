// What is the user's own: tasks, preferences and the account.

import { call, newId, request, signOutHere } from "./api.js";
import { action, button, h, icon, iconButton, save } from "./dom.js";
import { first, liveList, named, page } from "./list.js";
import { me } from "./me.js";
import { t } from "./messages.js";

export async function accountView() {
  const download = async () => save(await (await request("GET", "feedback")).blob(), "cases.jsonl");
  const signOut = async () => {
    // On a shared computer, leaving matters more than the server hearing of it.
    const revoked = await call("DELETE", "me/token").then(
      () => true,
      () => false,
    );
    if (revoked || confirm(t("signOutAnyway"))) signOutHere();
  };
  const forget = async () => {
    if (!confirm(t("forgetSure"))) return;
    await call("DELETE", "me/data");
    sessionStorage.clear();
    location.reload();
  };
  const row = (name, about, control) => h("li", {}, named(name, about), control);
  return page(
    me.name,
    me.groups.length ? t("groups", { groups: me.groups.join(", ") }) : t("noGroups"),
    await editable("tasks", taskRow, {
      load: (count) => first(count, "tasks", {}, (reply) => reply.tasks),
      add: (title, request_id) => call("POST", "tasks", { title, request_id }),
    }),
    await editable("preferences", preferenceRow, {
      load: () => call("GET", "preferences"),
      add: (text) => call("POST", "preferences", { text }),
    }),
    h("h3", {}, t("account")),
    h(
      "ul.list",
      {},
      row(t("cases"), t("casesAbout"), button("", download, icon("download"), t("export"))),
      row(t("forget"), t("forgetAbout"), button(".danger", forget, t("erase"))),
      row(t("signedIn"), t("signOutAbout", { user: me.user }), button("", signOut, t("signOut"))),
    ),
  );
}

async function editable(name, row, { load, add }) {
  const hint = t(`${name}Hint`);
  const input = h("input", { required: true, placeholder: hint, "aria-label": hint });
  // The id lasts until a reply arrives, so that trying again adds nothing twice.
  const key = `request ${name}`;
  const submit = async () => {
    if (!sessionStorage.getItem(key)) sessionStorage.setItem(key, newId());
    await add(input.value, sessionStorage.getItem(key));
    sessionStorage.removeItem(key);
    input.value = "";
  };
  const [list] = await liveList({ load, row, polled: false });
  return [
    h("h3", {}, t(name)),
    list,
    h("form.add", { onsubmit: action(submit) }, input, h("button", {}, t("add"))),
  ];
}

function taskRow({ task_id, title, done }) {
  const complete = action(() => call("POST", `tasks/${task_id}/complete`));
  const box = h("input", { type: "checkbox", checked: done, disabled: done, onclick: complete });
  return h(
    "li",
    {},
    h("label.inline.task", {}, box, h("span", {}, title)),
    h("small", {}, task_id),
  );
}

const preferenceRow = ({ id, text }) =>
  h(
    "li",
    {},
    named(text),
    iconButton("close", t("remove"), () => call("DELETE", `preferences/${id}`)),
  );
