"""Each sheet's values as text, which calamine reads, with its formatting, which it does not."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from knowledge.readers import limits
from knowledge.readers.office import package
from knowledge.readers.workbook import excel_xml, ods, xls, xlsx
from knowledge.readers.workbook.formatting import PLAIN, Formatting, Worksheet
from knowledge.readers.workbook.number_formats import shown


def worksheets(path: Path) -> Iterator[Worksheet | None]:
    """None for one that is hidden. The content decides the format, not the suffix."""
    if package.is_xml(path):
        yield from excel_xml.worksheets(path)
        return
    copy = None
    if package.is_old_office(path):
        formatting = xls.read(path)
    else:
        with package.open_package(path) as archive:
            is_ods = "content.xml" in archive.NameToInfo
            formatting, copy = (ods.read(archive), None) if is_ods else xlsx.read(archive)
    try:
        with copy or path.open("rb") as file:
            yield from _values(file, formatting)
    except PasswordError as error:
        raise limits.locked() from error


def _values(file: IO[bytes], formatting: dict[str, Formatting]) -> Iterator[Worksheet | None]:
    count = 0
    with CalamineWorkbook.from_filelike(file) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                yield None
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            found = formatting.get(about.name) or Formatting()
            top, left = sheet.start or (0, 0)
            rows, columns = found.kept or (range(top + sheet.height), range(left + sheet.width))
            lines = zip(rows[top:], sheet.to_python(), strict=False)
            values = {row: line for row, line in lines if line.count("") < len(line)}
            limits.CELLS.check(count := count + len(values) * sheet.width)
            yield _as_text(about.name, columns[left : left + sheet.width], values, found)


def _as_text(
    name: str, columns: Sequence[int], values: dict[int, list[Any]], found: Formatting
) -> Worksheet:
    index = {column: at for at, column in enumerate(columns)}
    present = [(row, it) for row, it in found.formulas if row in values and it in index]
    results = {(row, it): values[row][index[it]] for row, it in present}
    if found.stale and not any(results.values()):  # such programs write 0 for every result
        for row, column in results:
            results[row, column] = values[row][index[column]] = ""

    def text(value: Any, row: int, column: int) -> str:
        if isinstance(value, str):
            return value
        return shown(value, found.looks.get((row, column), PLAIN).number_format)

    grid = {}
    for row, line in values.items():
        cells = [text(it, row, column) for column, it in zip(columns, line, strict=False)]
        if any(cells):
            grid[row] = cells
    unknown = sorted({cell[0] + 1 for cell in found.formulas if results.get(cell, "") == ""})
    return Worksheet(name, columns, grid, found, unknown)
