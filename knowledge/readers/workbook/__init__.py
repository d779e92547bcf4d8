"""XLSX, XLS and ODS. What someone hid is reported and not read."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from knowledge.passage import Place
from knowledge.readers.blocks import Block, Heading, Omission, Row, Sheet, Table, Text, ranges
from knowledge.readers.office.colours import WHITE_TEXT
from knowledge.readers.options import Options
from knowledge.readers.symbols import drawn
from knowledge.readers.workbook.formatting import PLAIN, Worksheet
from knowledge.readers.workbook.worksheets import worksheets

_UNNAMED = re.compile(r"(?i)(?:sheet|工作表|tabelle|feuil) ?\d*")


def read(path: Path, options: Options) -> Iterator[Block]:
    hidden, whited = 0, False
    for sheet in worksheets(path):
        if sheet is None:
            hidden += 1
        else:
            whited |= _apply_looks(sheet)
            yield from _blocks(sheet, labelled="hidden-cells" in options.include)
    if whited:
        yield WHITE_TEXT
    if hidden:
        yield Omission(
            f"{hidden} hidden sheet(s) not read; unhide a sheet to have it read",
            f"{hidden} 个隐藏的工作表未读取，取消隐藏后即可读取",
        )


def sheets(path: Path, encodings: Sequence[str]) -> Iterator[Sheet]:
    for sheet in filter(None, worksheets(path)):
        yield Sheet(sheet.name, [(at + 1, cells) for at, cells in sheet.grid.items()])


def _blocks(sheet: Worksheet, labelled: bool) -> Iterator[Block]:
    """What was hidden by hand is left out, or else `labelled`."""
    name, stressed = sheet.name, _stressed(sheet)
    _spread_merges(sheet, stressed)
    hidden_rows = _conceal_rows(sheet, labelled)
    hidden_columns = _conceal_columns(sheet, labelled)
    rows = []
    for at, cells in sheet.grid.items():
        place, group = Place(sheet=name, row=at + 1), "Hidden row" if at in hidden_rows else ""
        rows.append(Row(cells, place, group, stressed=stressed.get(at, ())))
    boxes = [Text(it.strip(), Place(sheet=name, row=at + 1)) for at, it in sheet.formatting.boxes]
    if rows or any(it.text for it in boxes):
        yield Heading(1, "" if _UNNAMED.fullmatch(name) else name, (rows or boxes)[0].place)
        yield Table(rows)
        yield from boxes
    if (hidden_rows or hidden_columns) and not labelled:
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


def _apply_looks(sheet: Worksheet) -> bool:
    """Makes each cell's text what is seen there. Says whether any was white on white."""
    _, columns, grid, found, _ = sheet
    index, whited = {column: at for at, column in enumerate(columns)}, False
    for row, column in found.looks.keys() | found.texts.keys():
        if row in grid and (at := index.get(column)) is not None:
            look = found.looks.get((row, column), PLAIN)
            text = found.texts.get((row, column), "" if look.unseen else grid[row][at])
            if look.stand_in and text.strip() and not found.is_recoloured(row, column):
                text = look.stand_in.strip()
                whited = whited or not text
            grid[row][at] = drawn(text, look.font) if look.font else text
    return whited


def _stressed(sheet: Worksheet) -> dict[int, list[int]]:
    """The bold cells of each row."""
    index = {column: at for at, column in enumerate(sheet.columns)}
    stressed = defaultdict[int, list[int]](list)
    for (row, column), look in sheet.formatting.looks.items():
        if look.stressed and column in index:
            stressed[row].append(index[column])
    return stressed


def _spread_merges(sheet: Worksheet, stressed: dict[int, list[int]]) -> None:
    """A merged cell's text stands in every cell that it covers."""
    _, columns, grid, found, _ = sheet
    filled = sorted(grid)
    for (top, left), (bottom, right) in found.merges:
        first, last = bisect_left(columns, left), bisect_right(columns, right)
        if top in grid and first < last and columns[first] == left:
            for row in filled[bisect_left(filled, top) : bisect_right(filled, bottom)]:
                grid[row][first:last] = [grid[top][first]] * (last - first)
                if first in stressed.get(top, ()):
                    stressed[row].extend(range(first, last))


def _conceal_rows(sheet: Worksheet, labelled: bool) -> set[int]:
    """Gives those that were hidden by hand."""
    _, columns, grid, found, _ = sheet
    hidden = set()
    for row in found.hidden_rows & grid.keys():
        cells = dict(zip(columns, grid[row], strict=False))
        if not any(it.may_hide(row, cells) for it in found.filters):
            hidden.add(row)
            grid[row] = grid[row] if labelled else [""] * len(columns)
    return hidden


def _conceal_columns(sheet: Worksheet, labelled: bool) -> bool:
    """Says whether any held something of its own, and not only a merged cell's text."""
    _, columns, grid, found, _ = sheet
    concealed = False
    for at in (at for at, it in enumerate(columns) if it in found.hidden_columns):
        held = [cells for cells in grid.values() if cells[at] and cells.count(cells[at]) == 1]
        concealed = concealed or bool(held)
        for cells in held[:1] if labelled else grid.values():
            cells[at] = f"{cells[at]} (hidden column)" if labelled else ""
    return concealed
