// Files on their way to the server, one at a time. They go on behind the other views.

import { upload } from "./api.js";
import { button, fill, h, icon, iconButton } from "./dom.js";
import { named } from "./list.js";
import { refresh } from "./live.js";
import { me } from "./me.js";
import { size, t } from "./messages.js";

export const transfers = h("ul.list", { "aria-live": "polite" });
let queue = Promise.resolve();

addEventListener("beforeunload", (event) => {
  if (transfers.querySelector("progress")) event.preventDefault();
});

export const documentPath = (source) =>
  `documents/${source.split("/").map(encodeURIComponent).join("/")}`;

export function transfer(path, file, readers, row = transfers.appendChild(h("li.wraps"))) {
  const bar = h("progress", { value: 0, "aria-label": path });
  const stopper = new AbortController();
  const dismiss = () => {
    stopper.abort();
    row.remove();
  };
  const close = iconButton("close", t("cancel"), dismiss);
  fill(row, icon("upload"), named(path, size(file.size)), h(".actions", {}, bar, close));

  async function send() {
    if (stopper.signal.aborted) return;
    try {
      // A browser would tidy such a path before sending it, and would miss an early refusal.
      if (path.split("/").some((part) => /^\.*$/.test(part))) throw new Error(t("badPath"));
      if (file.size > me.max_upload_bytes)
        throw new Error(t("fileTooLarge", { size: size(me.max_upload_bytes) }));
      const query = new URLSearchParams(readers.map((group) => ["readers", group]));
      const address = `${documentPath(path)}?${query}`;
      await upload(address, file, stopper.signal, (share) => (bar.value = share));
      await refresh("[data-live=polled]");
      row.remove();
    } catch (error) {
      const retry = () => transfer(path, file, readers, row);
      const why = named(path, h("span.bad", {}, error.message));
      const again = error.passing && button("", retry, t("retry"));
      fill(row, icon("warning"), why, h(".actions", {}, again, close));
    }
  }

  queue = queue.then(send);
}
