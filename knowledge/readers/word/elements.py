"""Reads the elements of a DOCX, and builds them for the readers of the other formats."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

IN_LINE = 100  # twips; the edges of cells that are this close count as one
UNCHANGED = 25  # stands for a form field's default

Settings = Mapping[str, str]  # by their paths, such as "numPr/numId"

# Fallback repeats a text box for old versions of Word, and rt is a reading aid above a character.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "sectPr", "sdtPr")
_ATTRIBUTES = {"rFonts": "ascii", "shd": "fill"}  # that hold a setting, where "val" does not


def value(element: Element | None, path: str) -> str | None:
    """A setting's value. One that is merely present is on."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "1")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def children(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest elements of these kinds, through content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from children(child, *tags)


class Cell(NamedTuple):
    right: int  # where its right edge is
    merged: str  # "left" or "above", if it is part of the cell there
    content: list[Element]
    fill: str = ""


def element(tag: str, *children: Element, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.extend(children)
    return made


def settings(tag: str, values: Settings) -> Element:
    made = Element(tag)
    for path, value in values.items():
        parent = made
        for name in path.split("/"):
            found = parent.find(name)
            parent = SubElement(parent, name) if found is None else found
        parent.set(_ATTRIBUTES.get(path, "val"), value)
    return made


def run(content: str | Element, look: Settings) -> Element:
    made = element("r", settings("rPr", look)) if look else element("r")
    if isinstance(content, str):
        SubElement(made, "t").text = content
    else:
        made.append(content)
    return made


def paragraph(content: Sequence[Element], look: Settings) -> Element:
    return element("p", settings("pPr", look), *content)


def field_mark(kind: str, *form: Element) -> Element:
    return element("fldChar", *form, fldCharType=kind)


def form_field(kind: int, chosen: int, default: int, entries: Sequence[str]) -> Element:
    """The state of a check box (kind 1) or a drop-down list (2), as .doc and RTF number them."""
    chosen = default if chosen == UNCHANGED else chosen
    form = settings("ffData", {"checkBox/checked" if kind == 1 else "ddList/result": str(chosen)})
    form[0].extend(element("listEntry", val=entry) for entry in entries)
    return field_mark("form", form)


def floating_shape() -> Element:
    """One of which no more is known, so it may lie behind the text."""
    return element("pict", element("anchor", behindDoc="1"))


def level(depth: int, kind: str, pattern: str, start: int) -> Element:
    made = settings("lvl", {"numFmt": kind, "lvlText": pattern, "start": str(start)})
    made.set("ilvl", str(depth))
    return made


def table(rows: list[list[Cell]]) -> Element:
    """Rows that each have their own edges, on one grid."""
    edges: list[int] = []
    for edge in sorted({cell.right for row in rows for cell in row}):
        if not edges or edge > edges[-1] + IN_LINE:
            edges.append(edge)
    made = Element("tbl")
    for row in rows:
        line, done = SubElement(made, "tr"), 0
        for at, cell in enumerate(row):
            if cell.merged == "left" and at:
                continue
            last = at
            while last + 1 < len(row) and row[last + 1].merged == "left":
                last += 1
            span = max(1, bisect_left(edges, row[last].right - IN_LINE) + 1 - done)
            look = {"gridSpan": str(span), "shd": cell.fill}
            if cell.merged == "above":
                look["vMerge"] = "1"
            line.append(element("tc", settings("tcPr", look), *cell.content))
            done += span
    return made


class Story:
    """A body, note or text box of .doc or RTF, in which a table is only a run of paragraphs."""

    def __init__(self) -> None:
        self.body = Element("body")
        self._rows: list[list[Cell]] = []
        self._cells: list[list[Element]] = [[]]

    def add(self, paragraph: Element, in_table: bool = False) -> None:
        if in_table:
            self._cells[-1].append(paragraph)
            return
        if self._rows:
            self.body.append(table(self._rows))
        self.body.extend([*(it for cell in self._cells for it in cell), paragraph])
        self._rows, self._cells = [], [[]]

    def end_cell(self) -> None:
        self._cells.append([])

    def end_row(self, declared: Sequence[Cell]) -> None:
        """`declared` are its cells without their content, as far as the file describes them."""
        row = []
        for at, content in enumerate(self._cells[:-1]):
            cell = declared[at] if at < len(declared) else Cell(1000 * (at + 1), "", [])
            row.append(cell._replace(content=content))
        self._rows.append(row)
        self._cells = [[]]
