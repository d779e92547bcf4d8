"""Builds the elements of a DOCX, for the readers of the other word processors' formats."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

Settings = Mapping[str, str]  # by their paths, such as "numPr/numId"


class Cell(NamedTuple):
    right: int  # where its right edge is
    merged: str  # "left" or "above", if it is part of the cell there
    content: list[Element]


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
        parent.set("ascii" if path == "rFonts" else "val", value)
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


def check_box(ticked: bool) -> Element:
    return settings("ffData", {"checkBox/checked": str(int(ticked))})


def level(depth: int, kind: str, pattern: str, start: int) -> Element:
    made = settings("lvl", {"numFmt": kind, "lvlText": pattern, "start": str(start)})
    made.set("ilvl", str(depth))
    return made


def table(rows: list[list[Cell]]) -> Element:
    """Rows that each have their own edges, on one grid."""
    edges: list[int] = []
    for edge in sorted({cell.right for row in rows for cell in row}):
        edges += [edge] if not edges or edge > edges[-1] + 100 else []  # twips: nearly in line
    made = Element("tbl")
    for row in rows:
        line, done = SubElement(made, "tr"), 0
        for at, cell in enumerate(row):
            if cell.merged == "left" and at:
                continue
            last = next(
                (it for it in range(at + 1, len(row)) if row[it].merged != "left"), len(row)
            )
            span = max(1, bisect_left(edges, row[last - 1].right - 100) + 1 - done)
            look = {"gridSpan": str(span)} | ({"vMerge": "1"} if cell.merged == "above" else {})
            line.append(element("tc", settings("tcPr", look), *cell.content))
            done += span
    return made
