"""XLSX, XLS and ODS. What someone hid is reported and not read."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from knowledge.passage import Place
from knowledge.readers.blocks import Block, Heading, Omission, Row, Sheet, Table, Text, ranges
from knowledge.readers.office.colours import WHITE_TEXT
from knowledge.readers.options import Options
from knowledge.readers.workbook.filters import hidden_by_hand
from knowledge.readers.workbook.values import worksheets
from knowledge.readers.workbook.worksheet import Worksheet

_UNNAMED = re.compile(r"(?i)(?:sheet|工作表|tabelle|feuil) ?\d*")


def read(path: Path, options: Options) -> Iterator[Block]:
    hidden, whited = 0, False
    for sheet in worksheets(path):
        if sheet is None:
            hidden += 1
        else:
            yield from _blocks(sheet, labelled="hidden-cells" in options.include)
            whited |= sheet.whited
    if whited:
        yield WHITE_TEXT
    if hidden:
        yield Omission(
            f"{hidden} hidden sheet(s) not read; unhide a sheet to have it read",
            f"{hidden} 个隐藏的工作表未读取，取消隐藏后即可读取",
        )


def sheets(path: Path, encodings: Sequence[str]) -> Iterator[Sheet]:
    for sheet in filter(None, worksheets(path)):
        rows = _texts(sheet, sheet.text).items()
        yield Sheet(sheet.name, [(at + 1, cells) for at, cells in rows if any(cells)])


def _texts(sheet: Worksheet, text: Callable[[Any, int, int], str]) -> dict[int, list[str]]:
    return {
        row: [text(it, row, column) for column, it in zip(sheet.columns, line, strict=False)]
        for row, line in sheet.values.items()
    }


def _blocks(sheet: Worksheet, labelled: bool) -> Iterator[Block]:
    """What was hidden by hand is left out, or else `labelled`."""
    name, hidden_rows = sheet.name, hidden_by_hand(sheet)
    grid, stressed = _texts(sheet, sheet.seen), _stressed(sheet)
    _spread_merges(sheet, grid, stressed)
    rows = []
    for at in sorted(grid.keys() - (() if labelled else hidden_rows)):
        place, group = Place(sheet=name, row=at + 1), "Hidden row" if at in hidden_rows else ""
        rows.append(Row(grid[at], place, group, stressed=stressed.get(at, ())))
    hidden_columns = [at for at, it in enumerate(sheet.columns) if it in sheet.hidden_columns]
    concealed = _conceal_columns(rows, hidden_columns, labelled)
    boxes = [Text(it.strip(), Place(sheet=name, row=at + 1)) for at, it in sheet.boxes]
    if rows or any(it.text for it in boxes):
        yield Heading(1, "" if _UNNAMED.fullmatch(name) else name, (rows or boxes)[0].place)
        yield Table(rows)
        yield from boxes
    if (hidden_rows or concealed) and not labelled:
        yield Omission(
            f"hidden rows or columns of sheet {name} not read; "
            'to read them, set include = ["hidden-cells"] under [index] in youju.toml',
            f"工作表 {name} 中隐藏的行或列未读取。如需读取，请在 youju.toml 的 [index] 中设置 "
            'include = ["hidden-cells"]',
        )
    if where := ranges(sorted({it[0] + 1 for it in sheet.formulas if sheet.value(*it) == ""})):
        yield Omission(
            f"formulas without a value in sheet {name}, row(s) {where}; "
            "open it in a spreadsheet program, mend any errors and save it",
            f"工作表 {name} 第 {where} 行的公式没有计算结果，请用表格软件打开，修正错误后保存",
        )


def _stressed(sheet: Worksheet) -> dict[int, list[int]]:
    """The bold cells of each row."""
    stressed = defaultdict[int, list[int]](list)
    for (row, column), look in sheet.looks.items():
        if look.font.bold and column in sheet.columns:
            stressed[row].append(sheet.columns.index(column))
    return stressed


def _spread_merges(
    sheet: Worksheet, grid: dict[int, list[str]], stressed: dict[int, list[int]]
) -> None:
    """A merged cell's text stands in every cell that it covers."""
    filled = sorted(grid)
    for rows, columns in sheet.merges:
        first, last = (bisect_left(sheet.columns, it) for it in (columns.start, columns.stop))
        if rows.start in grid and first < last and sheet.columns[first] == columns.start:
            for row in filled[bisect_left(filled, rows.start) : bisect_left(filled, rows.stop)]:
                grid[row][first:last] = [grid[rows.start][first]] * (last - first)
                if first in stressed.get(rows.start, ()):
                    stressed[row].extend(range(first, last))


def _conceal_columns(rows: list[Row], columns: list[int], labelled: bool) -> bool:
    """Says whether any held something of its own, and not only a merged cell's text."""
    concealed = False
    for at in columns:
        held = [row for row in rows if row.cells[at] and row.cells.count(row.cells[at]) == 1]
        concealed = concealed or bool(held)
        for row in held[:1] if labelled else rows:
            row.cells[at] = f"{row.cells[at]} (hidden column)" if labelled else ""
    return concealed
