"""The formatting of an ODS file's sheets."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.office import opendocument, package
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.office.opendocument import Properties, Styles, fill
from knowledge.readers.workbook.worksheet import (
    MOST_COLUMNS,
    MOST_ROWS,
    PLAIN,
    Font,
    Look,
    Run,
    Worksheet,
    look,
)

_ADORNED = re.compile(r"^0\d|[^-+.,()E\d\s]")  # a figure with a currency, a unit or leading zeros


def read(archive: ZipFile) -> dict[str, Worksheet]:
    """By each sheet's name."""
    styles = Styles(package.parse_optional(archive, "styles.xml").iterfind("styles/style"))
    sheets, sheet = {}, _Sheet(styles)
    for element in package.elements(archive, "content.xml"):
        if element.tag == "style":
            styles.add(element)
        elif element.tag == "table-column":
            sheet.add_columns(element)
        elif element.tag == "table-row":
            sheet.add_rows(element)
            element.clear()
        elif element.tag == "table":
            sheets[element.get("name", "")], sheet = sheet.found, _Sheet(styles)
    return sheets


class _Sheet:
    """An element may stand for many like rows, columns or cells."""

    def __init__(self, styles: Styles) -> None:
        self.styles, self.found = styles, Worksheet()
        self.column_styles: list[str | None] = []
        self.height = self.cells = 0
        self.look = cache(self._look)

    def add_columns(self, element: Element) -> None:
        first = len(self.column_styles)
        columns = range(first, min(first + _repeats(element, "columns"), MOST_COLUMNS))
        self.column_styles += [element.get("default-cell-style-name")] * len(columns)
        if element.get("visibility") == "collapse":
            self.found.hidden_columns.update(columns)

    def add_rows(self, element: Element) -> None:
        rows = range(self.height, self.height + _repeats(element, "rows"))
        self.height, width = rows.stop, 0
        if element.get("visibility") == "collapse":  # a filter says "filter"
            self.found.hidden_rows.update(range(rows.start, min(rows.stop, MOST_ROWS)))
        for cell in element:
            columns = range(width, width := width + _repeats(cell, "columns"))
            if "value-type" in cell.attrib:
                self._add_cells(cell, rows, columns)

    def _add_cells(self, cell: Element, rows: range, columns: range) -> None:
        self.cells += len(rows) * len(columns)
        limits.CELLS.check(self.cells)
        top, left = rows.start, columns.start
        inherited = self.column_styles[left] if left < len(self.column_styles) else None
        name, kind = cell.get("style-name", inherited), cell.get("value-type")
        own, lines = self.look(name), cell.findall("p")
        shown = (part for it in lines for part in it.itertext())
        figure = kind in ("float", "currency", "time") and _ADORNED.search("".join(shown))
        if kind == "percentage":
            own = own._replace(number_format="0%")
        elif figure or any(it.find("span") is not None for it in lines):  # read as it is shown
            style = self.styles.properties("table-cell", name)
            runs = [run for it in lines for run in (("\n", None), *self._runs(it, style))]
            self.found.runs |= dict.fromkeys(product(rows, columns), runs[1:])
        if own != PLAIN:
            self.found.looks |= dict.fromkeys(product(rows, columns), own)
        spans = (int(cell.get(f"number-{it}-spanned", 1)) for it in ("rows", "columns"))
        self.found.merge(top, left, *spans)

    def _look(self, name: str | None) -> Look:
        style = self.styles.properties("table-cell", name)
        return look("", _font(style), UNKNOWN if "condition" in style else fill(style))

    def _runs(self, parent: Element, style: Properties) -> Iterator[Run]:
        font = _font(style := style | self.styles.properties("text", parent.get("style-name")))
        yield parent.text or " " * (parent.tag not in ("p", "span")), font
        for child in parent:
            yield from (*self._runs(child, style), (child.tail or "", font))


def _font(style: Properties) -> Font:
    own = opendocument.look(style)
    return Font(style.get("font-name", ""), own.ink, own.bold, own.unseen, own.raised)


def _repeats(element: Element, what: str) -> int:
    return int(element.get(f"number-{what}-repeated", 1))
