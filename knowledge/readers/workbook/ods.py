"""The formatting of an ODS file's sheets."""

from functools import cache
from itertools import product
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.office import package
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.office.opendocument import Styles, fill, ink, is_bold, is_struck
from knowledge.readers.workbook.worksheet import (
    MOST_COLUMNS,
    MOST_ROWS,
    PLAIN,
    Font,
    Look,
    Worksheet,
    look,
)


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
        own = self.look(cell.get("style-name", inherited))
        if cell.get("value-type") in ("percentage", "currency"):
            currency = cell.get("currency")
            own = own._replace(number_format=f'0" {currency}"' if currency else "0%")
        if own != PLAIN:
            self.found.looks |= dict.fromkeys(product(rows, columns), own)
        down, across = (int(cell.get(f"number-{it}-spanned", 1)) for it in ("rows", "columns"))
        if down * across > 1:
            self.found.merges.append((range(top, top + down), range(left, left + across)))

    def _look(self, name: str | None) -> Look:
        style = self.styles.properties("table-cell", name)
        font = Font(style.get("font-name", ""), ink(style), is_bold(style), is_struck(style))
        return look("", font, UNKNOWN if "condition" in style else fill(style))


def _repeats(element: Element, what: str) -> int:
    return int(element.get(f"number-{what}-repeated", 1))
