"""Score the figures of PDF tables: python -m benchmarks.tables FOLDER

FOLDER holds the PDFs of the ICDAR 2013 table competition (Göbel, Hassan, Oro and Orsi), each
beside its NAME-str.xml, which gives the true cells. Files whose number divides by three were
kept out of view while the reader was written. The tests of camelot-py 0.11 have a copy.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from knowledge.readers import read_document

VERDICTS = ("right name", "part of its name", "no name", "wrong name", "not in its row")


class Cell(NamedTuple):
    rows: range
    columns: range
    text: str


class Figure(NamedTuple):
    page: int
    label: str
    names: list[str]
    value: str


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def is_figure(text: str) -> bool:
    return bool(re.fullmatch(r"[-+($€£]*\s*\d[\d.,\s]*[%)]*", text))


def cell_of(cell: ElementTree.Element) -> Cell:
    def extent(axis: str) -> range:
        start = int(cell.attrib[f"start-{axis}"])
        return range(start, int(cell.get(f"end-{axis}", start)) + 1)

    return Cell(extent("row"), extent("col"), " ".join(cell.findtext("content", "").split()))


def figures(truth: Path) -> Iterator[Figure]:
    """The truth does not mark headers, so they are the rows above the first figure."""
    for table in ElementTree.parse(truth).iter("region"):
        cells = sorted(map(cell_of, table.iter("cell")), key=lambda it: it.rows[0])
        stub = min(it.columns[0] for it in cells)
        rest = [it for it in cells if it.columns[0] > stub]
        values = [it for it in rest if is_figure(it.text) and it.rows[0] > cells[0].rows[0]]
        rows = [it.rows[0] for it in values if not re.fullmatch(r"(19|20)\d\d", it.text)]
        header = [it for it in rest if rows and it.rows[0] < rows[0] and squeezed(it.text)]
        for value in (it for it in values if rows and it.rows[0] >= rows[0]):
            labels = [it.text for it in cells if it.columns[0] == stub and value.rows[0] in it.rows]
            names = [it.text for it in header if value.columns[0] in it.columns]
            if labels and names:
                yield Figure(int(table.attrib["page"]), labels[0], names, value.text)


def verdicts(figure: Figure, heading: str, line: str) -> Iterator[int]:
    label, heading = squeezed(figure.label), squeezed(heading)
    labelled = label[:25] in squeezed(line) or label[-25:] in squeezed(line)
    if not (labelled or (heading.endswith(label) and " | " in line)):
        return
    for cell in line.split(" | "):
        name, _, value = cell.rpartition(": ")
        if squeezed(re.sub(r"\^\S+", "", value)) == squeezed(figure.value):
            held = [all(squeezed(it) in squeezed(name) for it in n.split()) for n in figure.names]
            whole = all(
                it or squeezed(n) in heading for it, n in zip(held, figure.names, strict=True)
            )
            extra = sum(squeezed(it) not in squeezed("".join(figure.names)) for it in name.split())
            yield (
                2
                if not squeezed(name)
                else 0
                if whole and extra < 2
                else 1
                if held[-1] or not extra
                else 3
            )
        elif figure.value in value.split() and cell == line and not name:
            yield 2


def main(folder: Path) -> None:
    counts = {"in view": Counter[int](), "kept out": Counter[int]()}
    for truth in sorted(folder.rglob("*-str.xml")):
        pdf = truth.with_name(truth.name.replace("-str.xml", ".pdf"))
        if not pdf.exists():
            continue
        lines = defaultdict(list)
        for passage in read_document(pdf, pdf.name).passages:
            lines[passage.place.page] += [(passage.heading, it) for it in passage.text.split("\n")]
        counts["in view" if int(pdf.name[3:6]) % 3 else "kept out"].update(
            min((it for line in lines[figure.page] for it in verdicts(figure, *line)), default=4)
            for figure in figures(truth)
        )
    for name, count in counts.items():
        shares = (f"{it} {count[at] / count.total():.1%}" for at, it in enumerate(VERDICTS))
        print(f"{name}, {count.total():,} figures: {', '.join(shares)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
