// The files that owners add: choosing them and their readers, and how each one stands.

import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, fill, h, icon, iconButton, pill } from "./dom.js";
import { dropZone, pickFiles } from "./file-picker.js";
import { dotted, liveList, named } from "./list.js";
import { readersField, readersOf } from "./readers.js";
import { documentPath, transfer, transfers } from "./transfers.js";
import { size, t, when } from "./messages.js";

const INDEXING_POLL_MILLISECONDS = 700;
const TONES = { ready: "good", skipped: "bad" };

const leaveToPolling = () => null;

// `onIndexed` is called when the uploads have changed and none is still being read.
export async function uploads(onIndexed) {
  let [listed, timer] = [];

  async function load() {
    const before = JSON.stringify(listed);
    listed = await call("GET", "uploads");
    clearTimeout(timer);
    if (listed.some(({ state }) => state === "indexing"))
      timer = setTimeout(
        () => list.isConnected && update().catch(leaveToPolling),
        INDEXING_POLL_MILLISECONDS,
      );
    else if (before && before !== JSON.stringify(listed)) onIndexed().catch(leaveToPolling);
    return listed;
  }

  const [list, update] = await liveList({ load, row, heading: t("uploaded") });
  const add = (files) =>
    addForm(files, new Map(listed.map((each) => [each.source.toLowerCase(), each])));
  return [dropZone(add), transfers, list, h("h3", {}, t("allDocuments"))];
}

function addForm(files, taken) {
  const folder = h("input", { placeholder: t("folderHint"), oninput: drawNames });
  const pathOf = ({ path }) =>
    [folder.value.trim().replace(/\/+$/, ""), path].filter(Boolean).join("/");
  const names = h("ul.list.short");
  const [readers, chosen] = readersField();

  function drawNames() {
    const keeps = files.some((each) => taken.get(pathOf(each).toLowerCase())?.readers);
    readers.querySelector(".everyone").textContent = t(keeps ? "everyoneOrKept" : "everyone");
    const name = (each) =>
      named(
        pathOf(each),
        taken.has(pathOf(each).toLowerCase()) && h("span.warn", {}, t("replaces")),
      );
    fill(
      names,
      files.map((each) => h("li", {}, name(each), h("small", {}, size(each.file.size)))),
    );
  }

  function submit() {
    const groups = chosen();
    for (const each of files) transfer(pathOf(each), each.file, groups ?? []);
  }

  drawNames();
  openDialog(
    t("addDocuments"),
    t("upload"),
    submit,
    names,
    h("label", {}, t("folder"), folder),
    readers,
  );
}

async function replaceForm({ source, readers: current }) {
  const suffix = source.slice(source.lastIndexOf(".")).toLowerCase();
  const [picked] = await pickFiles({ accept: suffix });
  if (!picked) return;
  if (!picked.path.toLowerCase().endsWith(suffix)) throw new Error(t("otherType", { suffix }));
  const [readers, chosen] = readersField(current);
  // Only a deliberate change opens a file, whatever became of its readers since the list was drawn.
  const submit = () => transfer(source, picked.file, chosen() ?? (current ? ["everyone"] : []));
  const about = h("p", {}, t("replaceWith", { source, name: picked.path }));
  openDialog(t("replace"), t("replace"), submit, about, readers);
}

function row(upload) {
  const { source, author, created, audience, state, reason } = upload;
  const remove = async () =>
    confirm(t("removeSure", { name: source })) && call("DELETE", documentPath(source));
  const about = dotted(readersOf(audience), size(upload.size), author, when(created));
  return h(
    "li.wraps",
    {},
    icon(audience.length ? "lock" : "documents"),
    named(source, about, reason && h("span.warn", {}, reason)),
    h(
      ".actions",
      {},
      pill(TONES[state] ?? "plain", t(`upload.${state}`)),
      button("", () => replaceForm(upload), t("replace")),
      iconButton("trash", t("deleteNamed", { name: source }), remove),
    ),
  );
}
