// The files that the user may read, those that were skipped, and for owners those held closed.

import { call } from "./api.js";
import { button, empty, fill, h, icon } from "./dom.js";
import { PAGE, dotted, named, page, searchBox } from "./list.js";
import { live } from "./live.js";
import { me } from "./me.js";
import { isPinned, placeOf } from "./locations.js";
import { uploads } from "./uploads.js";
import { t } from "./messages.js";

export async function documentsView() {
  const results = h(".stack");
  const filter = searchBox(t("filter"), () => draw());
  const counts = { held: PAGE, skipped: PAGE, indexed: PAGE };
  let documents;

  function section(name, row) {
    const wanted = filter.value.trim().toLowerCase();
    const matches = (file) => !isPinned(file) && file.source.toLowerCase().includes(wanted);
    const found = documents[name].filter(matches);
    const more = () => {
      counts[name] += PAGE;
      draw();
      results.querySelector(`.${name} + .more`)?.focus();
    };
    return (
      found.length > 0 && [
        h("h3", {}, t(name, { count: found.length })),
        h(`ul.list.${name}`, {}, found.slice(0, counts[name]).map(row)),
        found.length > counts[name] && button(".more", more, t("more")),
      ]
    );
  }

  function draw(fetched = documents) {
    documents = fetched;
    const hidden = documents.held_unnamed;
    const sections = [
      section("held", heldRow),
      hidden > 0 && h("p.muted.small", {}, t("heldUnnamed", { count: hidden })),
      section("skipped", skippedRow),
      section("indexed", indexedRow),
    ];
    fill(results, sections.some(Boolean) ? sections : empty("documents", t("noDocuments")));
  }

  const update = live(results, () => call("GET", "documents"), draw, { polled: false });
  const added = me.owner && (await uploads(update));
  await update();
  return page(t("documents"), t("documentsAbout"), added, filter, results);
}

const indexedRow = (file) =>
  h(
    "li",
    {},
    icon("documents"),
    named(file.source, dotted(placeOf(file))),
    h("small", {}, t("passages", { count: file.passages })),
  );

const skippedRow = (file) => h("li.skipped", {}, icon("warning"), named(file.source, file.reason));

const heldRow = ({ source, reason, command }) =>
  h(
    "li",
    {},
    icon("lock"),
    named(source, reason, [h("span", {}, t("toOpen"), h("code", {}, command))]),
  );
