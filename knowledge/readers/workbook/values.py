"""Adds each sheet's values, which calamine reads, to its formatting, which it does not."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from knowledge.readers import limits
from knowledge.readers.office import package
from knowledge.readers.workbook import excel_xml, ods, xls, xlsx
from knowledge.readers.workbook.worksheet import Worksheet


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


def _values(file: IO[bytes], formatting: dict[str, Worksheet]) -> Iterator[Worksheet | None]:
    count = 0
    with CalamineWorkbook.from_filelike(file) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                yield None
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            found = formatting.get(about.name) or Worksheet()
            top, left = sheet.start or (0, 0)
            rows, columns = found.kept or (range(top + sheet.height), range(left + sheet.width))
            lines = zip(rows[top:], sheet.to_python(), strict=False)
            found.name, found.columns = about.name, columns[left : left + sheet.width]
            found.values = {row: line for row, line in lines if line.count("") < len(line)}
            limits.CELLS.check(count := count + len(found.values) * sheet.width)
            # A program that leaves its formulas to Excel writes 0 for every result.
            if found.stale and not any(found.value(*it) for it in found.formulas):
                for row, column in (it for it in found.formulas if found.value(*it) == 0):
                    found.values[row][found.columns.index(column)] = ""
            yield found
