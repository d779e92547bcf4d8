// Filters the cases and shows one page of them. It only ever hides and shows.
const [section, search, kind, shown, previous, next] =
  ["answers", "search", "kind", "shown", "previous", "next"].map((id) => document.getElementById(id));
const size = Number(section.dataset.page);
const folded = (text) => text.normalize("NFKC").toLowerCase();
const cases = [...section.querySelectorAll("article")].map((element) => ({
  element,
  kinds: element.dataset.kinds.split(" "),
  text: null,
}));
let start = 0;

function show(from) {
  start = from;
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const holds = (each, word) => (each.text ??= folded(each.element.textContent)).includes(word);
  const found = cases.filter(
    (each) => each.kinds.includes(kind.value) && words.every((word) => holds(each, word)),
  );
  const page = new Set(found.slice(start, start + size));
  for (const each of cases) each.element.hidden = !page.has(each);
  shown.textContent = found.length
    ? `${start + 1}–${start + page.size} of ${found.length.toLocaleString("en")}`
    : "No case matches.";
  previous.disabled = start === 0;
  next.disabled = start + size >= found.length;
}

function turn(pages) {
  show(start + pages * size);
  section.scrollIntoView();
}

search.addEventListener("input", () => show(0));
kind.addEventListener("change", () => show(0));
previous.addEventListener("click", () => turn(-1));
next.addEventListener("click", () => turn(1));
show(0);
