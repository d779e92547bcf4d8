"""XLSX, XLS and ODS. What someone hid is reported and not read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Heading,
    Omission,
    Row,
    Sheet,
    Table,
    Text,
    ranges,
)
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.symbols import drawn
from knowledge.readers.workbook import older, xlsx
from knowledge.readers.workbook.formatting import PLAIN, Formatting
from knowledge.readers.workbook.values import shown


class _Sheet(NamedTuple):
    name: str
    columns: Sequence[int]  # those that the rows' cells are in
    grid: dict[int, list[str]]  # the rows that hold something, by their index
    formatting: Formatting
    unknown: Sequence[int] = ()  # the rows, from 1, where a formula has no value


def read(path: Path, options: Options) -> Iterator[Block]:
    hidden = 0
    for sheet in _sheets(path):
        if sheet is None:
            hidden += 1
            continue
        name = sheet.name
        stressed = _apply_looks(sheet)
        concealed = _conceal(sheet, labelled="hidden-cells" in options.include)
        rows = [
            Row(
                cells,
                Place(sheet=name, row=at + 1),
                "Hidden row" * (at in concealed),
                stressed=stressed.get(at, ()),
            )
            for at, cells in sheet.grid.items()
        ]
        boxes = [
            Text(it.strip(), Place(sheet=name, row=at + 1)) for at, it in sheet.formatting.boxes
        ]
        if rows or any(it.text for it in boxes):
            unnamed = re.fullmatch(r"(?i)(?:sheet|工作表|tabelle|feuil) ?\d*", name)
            yield Heading(1, "" if unnamed else name, (rows or boxes)[0].place)
            yield Table(rows)
            yield from boxes
        if concealed and "hidden-cells" not in options.include:
            yield Omission(
                f"hidden rows or columns of sheet {name} not read; "
                'to read them, set include = ["hidden-cells"] under [index] in youju.toml',
                f"工作表 {name} 中隐藏的行或列未读取。如需读取，请在 youju.toml 的 [index] 中设置 "
                'include = ["hidden-cells"]',
            )
        if where := ranges(sheet.unknown):
            yield Omission(
                f"formulas without a value in sheet {name}, row(s) {where}; "
                "open it in a spreadsheet program, mend any errors and save it",
                f"工作表 {name} 第 {where} 行的公式没有计算结果，请用表格软件打开，修正错误后保存",
            )
    if hidden:
        yield Omission(
            f"{hidden} hidden sheet(s) not read; unhide a sheet to have it read",
            f"{hidden} 个隐藏的工作表未读取，取消隐藏后即可读取",
        )


def sheets(path: Path, encodings: Sequence[str]) -> Iterator[Sheet]:
    for sheet in filter(None, _sheets(path)):
        yield Sheet(sheet.name, [(at + 1, cells) for at, cells in sheet.grid.items()])


def _sheets(path: Path) -> Iterator[_Sheet | None]:
    """Each worksheet, or None if it is hidden. The content decides the format, not the suffix."""
    copy = None
    if package.is_xml(path):
        for name, cells, found in older.spreadsheet_xml(path):
            columns = sorted({at for row in (cells or {}).values() for at in row})
            limits.CELLS.check(len(cells or ()) * len(columns))
            grid = {at: [row.get(it, "") for it in columns] for at, row in (cells or {}).items()}
            yield None if cells is None else _Sheet(name, columns, grid, found)
        return
    if package.is_old_office(path):
        formatting = older.xls(path)
    else:
        with package.open_package(path) as archive:
            is_ods = "content.xml" in archive.NameToInfo
            formatting, copy = (older.ods(archive), None) if is_ods else xlsx.read(archive)
    try:
        with copy or path.open("rb") as file:
            yield from _values(file, formatting)
    except PasswordError as error:
        raise limits.locked() from error


def _values(file: IO[bytes], formatting: dict[str, Formatting]) -> Iterator[_Sheet | None]:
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
) -> _Sheet:
    index = {column: at for at, column in enumerate(columns)}
    results = {
        (row, it): values[row][index[it]]
        for row, it in found.formulas
        if row in values and it in index
    }
    if found.stale and not any(results.values()):  # such programs write 0 for every result
        for row, column in results:
            results[row, column] = values[row][index[column]] = ""
    grid = {}
    for row, line in values.items():
        cells = [
            it
            if isinstance(it, str)
            else shown(it, found.looks.get((row, column), PLAIN).number_format)
            for column, it in zip(columns, line, strict=False)
        ]
        if any(cells):
            grid[row] = cells
    unknown = sorted({cell[0] + 1 for cell in found.formulas if results.get(cell, "") == ""})
    return _Sheet(name, columns, grid, found, unknown)


def _apply_looks(sheet: _Sheet) -> dict[int, list[int]]:
    """Makes each cell's text what is seen there, and gives the bold cells of each row."""
    _, columns, grid, found, _ = sheet
    index = {column: at for at, column in enumerate(columns)}
    stressed: dict[int, list[int]] = {}
    for row, column in (*found.looks, *(it for it in found.texts if it not in found.looks)):
        if row in grid and (at := index.get(column)) is not None:
            look = found.looks.get((row, column), PLAIN)
            text = found.texts.get((row, column), "" if look.unseen else grid[row][at])
            grid[row][at] = (
                UNREAD if look.blacked else drawn(text, look.font) if look.font else text
            )
            if look.stressed:
                stressed.setdefault(row, []).append(at)
    filled = sorted(grid)
    for (top, left), (
        bottom,
        right,
    ) in found.merges:  # its text stands in every cell that it covers
        if top in grid and left in index:
            first, last = index[left], bisect_right(columns, right)
            for row in filled[bisect_left(filled, top) : bisect_right(filled, bottom)]:
                grid[row][first:last] = [grid[top][first]] * (last - first)
                if first in stressed.get(top, ()):
                    stressed.setdefault(row, []).extend(range(first, last))
    return stressed


def _conceal(sheet: _Sheet, labelled: bool) -> set[int]:
    """Empties what was hidden by hand, or labels it. Gives those rows, and -1 for any column."""
    _, columns, grid, found, _ = sheet
    rows = {
        row
        for row in found.hidden_rows & grid.keys()
        if not any(
            it.may_hide(row, dict(zip(columns, grid[row], strict=False))) for it in found.filters
        )
    }
    for row in () if labelled else rows:
        grid[row] = [""] * len(columns)
    for at in (at for at, it in enumerate(columns) if it in found.hidden_columns):
        held = [cells for cells in grid.values() if cells[at] and cells.count(cells[at]) == 1]
        rows.update([-1] if held else [])
        for cells in held[:1] if labelled else grid.values():
            cells[at] = f"{cells[at]} (hidden column)" if labelled else ""
    return rows
