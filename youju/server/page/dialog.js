// A form in front of the page, which the lists behind it cannot disturb as they refresh.

import { action, button, fill, h, notice } from "./dom.js";
import { t } from "./messages.js";

export function openDialog(title, label, submit, ...fields) {
  const problem = h("", { role: "alert" });
  const send = async () => {
    try {
      await submit();
      dialog.close();
    } catch (error) {
      fill(problem, notice(error.message)).scrollIntoView({ block: "nearest" });
    }
  };
  const cancel = button("", () => dialog.close(), t("cancel"));
  const form = h(
    "form",
    { onsubmit: action(send) },
    h("h2", {}, title),
    fields,
    problem,
    h("footer", {}, cancel, h("button.primary", {}, label)),
  );
  const dialog = h("dialog.form", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
