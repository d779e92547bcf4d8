"""Excel 2003's XML, which many web applications export as .xls. Calamine does not read it."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.readers import limits
from knowledge.readers.office import package
from knowledge.readers.workbook.worksheet import Worksheet


def worksheets(path: Path) -> Iterator[Worksheet | None]:
    for sheet in package.parse_file(path).iterfind("Worksheet"):
        hidden = "Hidden" in sheet.findtext("WorksheetOptions/Visible", "")
        yield None if hidden else _worksheet(sheet)


def _worksheet(sheet: Element) -> Worksheet:
    found = Worksheet(sheet.get("Name", ""))
    found.hidden_rows = _hidden(sheet, "Table/Row")
    found.hidden_columns = _hidden(sheet, "Table/Column")
    cells: dict[int, dict[int, str]] = {}
    for row, line in _indexed(sheet, "Table/Row", "Span"):
        for column, cell in _indexed(line, "Cell", "MergeAcross"):
            text = "".join(part for data in cell.iterfind("Data") for part in data.itertext())
            cells.setdefault(row, {})[column] = text.removesuffix("T00:00:00.000")
            down, across = int(cell.get("MergeDown", 0)), int(cell.get("MergeAcross", 0))
            found.merge(row, column, down + 1, across + 1)
    found.columns = sorted({at for row in cells.values() for at in row})
    limits.CELLS.check(len(cells) * len(found.columns))
    found.values = {at: [row.get(it, "") for it in found.columns] for at, row in cells.items()}
    return found


def _hidden(sheet: Element, path: str) -> set[int]:
    hidden = ((at, it) for at, it in _indexed(sheet, path, "Span") if it.get("Hidden") == "1")
    return {at + more for at, it in hidden for more in range(min(int(it.get("Span", 0)), 999) + 1)}


def _indexed(parent: Element, path: str, span: str) -> Iterator[tuple[int, Element]]:
    """Each after its place, which it gives only where it skips some."""
    at = 0
    for child in parent.iterfind(path):
        at = int(child.get("Index", at + 1)) - 1
        yield at, child
        at += 1 + int(child.get(span, 0))
