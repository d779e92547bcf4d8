// The panel with the section behind a citation. It is fetched afresh, so today's permissions apply.

import { call, request } from "./api.js";
import { blocks } from "./blocks.js";
import { button, empty, fill, h, icon, iconButton, notice, pill, save } from "./dom.js";
import { live } from "./live.js";
import { me } from "./me.js";
import { openPdf, pagePicture } from "./pdf.js";
import { pinForm } from "./pin-form.js";
import { headingOf, isPinned, nameOf, placeOf } from "./locations.js";
import { t } from "./messages.js";

export const sourcePanel = h("dialog.passage", {
  "aria-label": t("passage"),
  onclick: (event) => event.target === sourcePanel && closeSource(), // on the backdrop
  onclose: () => sourcePanel.open || fill(sourcePanel),
});

export const closeSource = () => sourcePanel.close();
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog.form")) closeSource();
});

export async function openSource({ passage_id: id, source, quote, line, row }, askAgain) {
  const load = () =>
    call("POST", `passages/${id}/section`, { source, quote, line, row }).catch((error) => {
      if (error.code === "DOCUMENT_CHANGED") return { changed: error.message };
      if (error.code === "NOT_FOUND") return { gone: true };
      throw error;
    });

  function draw(section) {
    if (section.gone) return fill(body, empty("warning", t("sourceGone")));
    if (!section.changed) return fill(body, shown(id, section));
    const again = () => {
      closeSource();
      askAgain();
    };
    fill(
      body,
      empty("documents", section.changed),
      askAgain && button(".primary", again, t("askAgain")),
    );
  }

  const body = h(".source");
  await live(body, load, draw)();
  const close = iconButton("close", t("close"), closeSource);
  fill(sourcePanel, h(".sheet", {}, h("header", {}, h("h3", {}, t("passage")), close), body));
  if (sourcePanel.open) close.focus();
  else if (matchMedia("(min-width: 1100px)").matches) sourcePanel.show();
  else sourcePanel.showModal();
  sourcePanel.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function shown(id, section) {
  const original = async () => (await request("GET", `passages/${id}/original`)).blob();
  const download = async () => save(await original(), section.source.split("/").pop());
  const pdf = /\.pdf$/i.test(section.source) && section.page;
  const left = (side) => section[side] && h("p.omitted", {}, t("sectionGoesOn"));
  const paper = h(
    ".paper.prose",
    { tabindex: 0 },
    section.heading && h("h4", {}, headingOf(section)),
    left("more_above"),
    blocks(section.blocks),
    left("more_below"),
  );
  const pin = () => pinForm({ passage: { ...section, id } });
  return [
    h("h2", {}, nameOf(section)),
    h(
      ".verdict",
      {},
      placeOf(section).map((detail) => pill("outline", detail)),
    ),
    section.recognised && notice(t("recognisedAbout")),
    paper,
    paper.querySelector("mark") &&
      !section.recognised &&
      h("p.checked", {}, icon("check"), t("exact")),
    !isPinned(section) &&
      h(
        ".actions",
        {},
        pdf && button("", () => pagePicture(id, pdf), t("showPage", { page: pdf })),
        pdf && button("", () => openPdf(original, pdf), t("openPdf", { page: pdf })),
        button("", download, icon("download"), t("download")),
        me.owner && button("", pin, icon("pin"), t("pinOnPassage")),
      ),
  ];
}
