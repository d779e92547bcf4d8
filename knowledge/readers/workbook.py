"""XLSX, XLS and ODS. Hidden sheets are reported and not read: someone meant them not to be seen."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from knowledge.passage import Place
from knowledge.readers import Sheet, limits, sheet_formatting
from knowledge.readers.blocks import Block, Heading, Omission, Row, Table, Text, ranges
from knowledge.readers.options import Options

Grid = dict[int, list[str]]  # the rows that hold something, by their index


class _Sheet(NamedTuple):
    name: str
    grid: Grid
    merges: list[sheet_formatting.Merge]
    boxes: Sequence[tuple[int, str]]
    unknown: list[int]  # the rows, from 1, where a formula has no value


def read(path: Path, options: Options) -> Iterator[Block]:
    with path.open("rb") as file:
        start = file.read(512).lower()
    if not start.startswith(b"pk") and re.search(rb"<(?:!doctype html|html|table|meta)", start):
        from knowledge.readers import html  # what many web applications export as .xls

        yield from html.read(path, options)
        return
    hidden = 0
    for sheet in _sheets(path):
        if sheet is None:
            hidden += 1
            continue
        name, grid, merges, boxes, unknown = sheet
        _spread(grid, merges)
        rows = [Row(cells, Place(sheet=name, row=at + 1)) for at, cells in grid.items()]
        texts = [Text(text.strip(), Place(sheet=name, row=at + 1)) for at, text in boxes]
        if rows or any(it.text for it in texts):
            unnamed = re.fullmatch(r"(?i)(?:sheet|工作表|tabelle|feuil) ?\d*", name)
            yield Heading(1, "" if unnamed else name, (rows or texts)[0].place)
            yield Table(rows)
            yield from texts
        if where := ranges(unknown):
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
    """Each worksheet, or None if it is hidden."""
    count = 0
    try:
        with (
            sheet_formatting.opened(path) as formatting_of,
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                if about.visible != SheetVisibleEnum.Visible:
                    yield None
                    continue
                formatting = formatting_of(about.name)
                sheet = book.get_sheet_by_name(
                    about.name, load_merged_cells=formatting.merges is None
                )
                count += sheet.height * sheet.width
                limits.CELLS.check(count)
                yield _as_text(sheet, formatting)
    except PasswordError as error:
        raise limits.locked() from error


def _as_text(sheet: CalamineSheet, formatting: sheet_formatting.Formatting) -> _Sheet:
    top, left = sheet.start or (0, 0)
    values = sheet.to_python()
    results = {
        (row, at): values[row - top][at - left]
        for row, at in formatting.formulas
        if 0 <= row - top < sheet.height and 0 <= at - left < sheet.width
    }
    if formatting.stale and not any(results.values()):  # such programs write 0 for every result
        for row, at in results:
            results[row, at] = values[row - top][at - left] = ""
    grid = {}
    for row, line in enumerate(values, top):
        cells = [
            value
            if isinstance(value, str)
            else _shown(value, formatting.formats.get((row, at), ""))
            for at, value in enumerate(line, left)
        ]
        if any(cells):
            grid[row] = cells
    merges = sheet.merged_cell_ranges if formatting.merges is None else formatting.merges
    return _Sheet(
        sheet.name,
        grid,
        [((a, b - left), (c, d - left)) for (a, b), (c, d) in merges],
        formatting.boxes,
        sorted({cell[0] + 1 for cell in formatting.formulas if results.get(cell, "") == ""}),
    )


def _spread(grid: Grid, merges: list[sheet_formatting.Merge]) -> None:
    """Gives a merged cell's text to every cell that it covers."""
    for (top, left), (bottom, right) in merges:
        if top in grid and 0 <= left < len(grid[top]):
            for cells in filter(None, map(grid.get, range(top, bottom + 1))):
                cells[left : right + 1] = [grid[top][left]] * len(cells[left : right + 1])


def _shown(value: float | date | time | timedelta, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _in_format(value, number_format) if number_format else _plain(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time():
            return str(value).partition(".")[0].removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return str(value)


def _in_format(number: float, code: str) -> str:
    """Plain, but with the currency, unit or leading zeros that its cell shows."""
    if not code.strip("0"):
        return _plain(number).zfill(len(code))
    before, digits, after = re.split(r"((?:[#0][#0?,.]*)|$)", code, maxsplit=1)
    number *= 100 if "%" in re.sub('"[^"]*"', "", code) else 1
    if round(number, 6) != round(number, 10):  # a quotient, which nobody typed
        number = round(number, max(2, len(digits.partition(".")[2]))) or number
    return f"{before.strip()}{_plain(number)}{after}".replace('"', "").strip()


def _plain(number: float) -> str:
    """Without an exponent, or the noise that binary fractions leave in a sum."""
    if number % 1 == 0:
        return str(int(number))
    return format(Decimal(f"{round(number, 10) or number:.15g}"), "f")
