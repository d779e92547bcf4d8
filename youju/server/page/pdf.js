// A PDF at its cited page.

import { request } from "./api.js";
import { button, h, iconButton } from "./dom.js";
import { t } from "./messages.js";

const KEPT_MINUTES = 10;

// In the browser's own viewer. The tab opens first, while the click still allows it.
export async function openPdf(fetchFile, page) {
  const tab = open();
  if (!tab) throw new Error(t("popupBlocked"));
  tab.opener = null;
  try {
    const url = URL.createObjectURL(new Blob([await fetchFile()], { type: "application/pdf" }));
    tab.location = `${url}#page=${page}`;
    setTimeout(() => URL.revokeObjectURL(url), KEPT_MINUTES * 60_000);
  } catch (error) {
    tab.close();
    throw error;
  }
}

// As a picture, since the browsers of phones cannot be sent to a page.
export async function pagePicture(passageId, page) {
  const reply = await request("GET", `passages/${passageId}/page`);
  const [src, title] = [URL.createObjectURL(await reply.blob()), t("at.page", { value: page })];
  const closed = () => {
    dialog.remove();
    URL.revokeObjectURL(src);
  };
  const dialog = h(
    "dialog.form.picture",
    { "aria-label": title, onclose: closed },
    h(
      "header",
      {},
      h("h2", {}, title),
      button(".quiet", () => dialog.classList.toggle("zoomed"), t("zoom")),
      iconButton("close", t("close"), () => dialog.close()),
    ),
    h(".viewport", { tabindex: 0 }, h("img", { src, alt: title })),
  );
  document.body.append(dialog);
  dialog.showModal();
}
