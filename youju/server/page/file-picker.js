// Getting files from the user, by dropping or by choosing. Each is `{path, file}`.

import { button, h, icon, toast } from "./dom.js";
import { t } from "./messages.js";

export function dropZone(onFiles) {
  const given = (files) => files.length > 0 && onFiles(files);
  const choose = () => void pickFiles({ multiple: true }).then(given);
  const zone = h(
    ".drop",
    {
      ondragover(event) {
        event.preventDefault();
        zone.classList.add("over");
      },
      ondragleave: () => zone.classList.remove("over"),
      ondrop(event) {
        event.preventDefault();
        zone.classList.remove("over");
        dropped(event.dataTransfer).then(given, (error) => toast(error.message));
      },
    },
    icon("upload"),
    h("p", {}, t("dropHere")),
    button("", choose, t("chooseFiles")),
  );
  return zone;
}

export function pickFiles(attributes) {
  return new Promise((resolve) => {
    const done = () => resolve([...input.files].map((file) => ({ path: file.name, file })));
    const input = h("input", { ...attributes, type: "file", onchange: done, oncancel: done });
    input.click();
  });
}

async function dropped({ items }) {
  const found = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : { path: file.name, file };
    });
  return (await Promise.all(found)).flat();
}

// Without hidden files, such as those that a file manager leaves.
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise(reader.readEntries.bind(reader));
    if (!entries.length) return files;
    for (const each of entries) files.push(...(await filesIn(each)));
  }
}
