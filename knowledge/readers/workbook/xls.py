"""The formatting of an XLS file's sheets. What xlrd does not tell is read as [MS-XLS] has it."""

from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from pathlib import Path
from struct import unpack_from
from typing import Any

from knowledge.readers import limits
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.workbook.filters import COMPARISONS
from knowledge.readers.workbook.worksheet import PLAIN, Filter, Font, Look, Worksheet, look

# Kinds of record.
_START, _END, _CONDITIONAL = 0x0809, 0x000A, 0x01B0
_FILTERED, _RULE, _LIST_RULE, _MORE = 0x009B, 0x009E, 0x087E, 0x087F
# Kinds of value in a rule's condition.
_PACKED, _NUMBER, _STRING, _BLANK, _NOT_BLANK = 2, 4, 6, 12, 14
_BY_COLOUR = (1, 2)  # kinds of list rule: by the cell's fill, and by its font
_COMPARISONS = dict(enumerate(COMPARISONS, 1))


def read(path: Path) -> dict[str, Worksheet]:
    """By each visible sheet's name."""
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    try:
        book = xlrd.open_workbook(logfile=StringIO(), file_contents=path.read_bytes(), **options)
    except xlrd.XLRDError as error:
        raise (limits.locked() if "encrypted" in str(error) else limits.damaged()) from error
    with book:
        fonts = [_font(book, it) for it in book.font_list]
        looks = {index: _look(book, it, fonts) for index, it in enumerate(book.xf_list)}
        return {it.name: _sheet(book, it, looks, fonts) for it in book if not it.visibility}


def _colour(book: Any, index: int) -> str:
    return bytes(book.colour_map.get(index) or ()).hex()


def _font(book: Any, font: Any) -> Font:
    ink = _colour(book, font.colour_index)
    return Font(font.name, ink, font.weight > 500, bool(font.struck_out), font.escapement == 1)


def _look(book: Any, style: Any, fonts: list[Font]) -> Look:
    code = book.format_map[style.format_key].format_str or ""
    solid = _colour(book, style.background.pattern_colour_index)
    fill = {0: "", 1: solid}.get(style.background.fill_pattern, UNKNOWN)
    return look(code, fonts[style.font_index], fill)


def _sheet(book: Any, sheet: Any, looks: dict[int, Look], fonts: list[Font]) -> Worksheet:
    found = Worksheet()
    for row in range(sheet.nrows):
        for column in (at for at, it in enumerate(sheet.row_values(row)) if it != ""):
            if (own := looks.get(sheet.cell_xf_index(row, column), PLAIN)) != PLAIN:
                found.looks[row, column] = own
    for cell, runs in sheet.rich_text_runlist_map.items():
        text, used = str(sheet.cell_value(*cell)), [None, *(fonts[it] for _, it in runs)]
        parts = (text[start:stop] for start, stop in pairwise([0, *(at for at, _ in runs), None]))
        found.runs[cell] = list(zip(parts, used, strict=True))
    found.merges = [(range(*it[:2]), range(*it[2:])) for it in sheet.merged_cells]
    found.hidden_columns = {at for at, it in sheet.colinfo_map.items() if it.hidden or not it.width}
    found.hidden_rows = {at for at, it in sheet.rowinfo_map.items() if it.hidden}
    records = list(_records(book.mem, book._sh_abs_posn[sheet.number]))
    found.filters = list(_filters(book, sheet.number, records))
    for data in (data for kind, data in records if kind == _CONDITIONAL):
        top, bottom, left, right = unpack_from("<4H", data, 4)
        found.recoloured.append((range(top, bottom + 1), range(left, right + 1)))
    book.unload_sheet(sheet.number)
    return found


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of a sheet that are needed here. A chart in it has a start and an end of its own."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<2H", stream, at)
        at += 4 + size
        depth += (kind == _START) - (kind == _END)
        if depth <= 0:
            return
        if kind in (_CONDITIONAL, _FILTERED, _RULE, _LIST_RULE, _MORE):
            yield kind, stream[at - size : at]


def _filters(book: Any, sheet: int, records: list[tuple[int, bytes]]) -> Iterator[Filter]:
    """The sheet's filter, if it is on. A built-in name gives its rows."""
    name = book.name_and_scope_map.get(("_filterdatabase", sheet))
    if not (any(kind == _FILTERED for kind, _ in records) and name and name.result):
        return
    for area in name.result.value or ():
        rows, left = range(area.rowxlo + 1, area.rowxhi), area.colxlo
        found: dict[int, Filter] = {}
        column = listed = 0
        for kind, data in records:
            if kind == _RULE:
                column, flags = unpack_from("<2H", data)
                conditions = [] if flags & 0x10 else _conditions(data[4:], 2)  # not the top ten
                found[column] = Filter(rows, left + column, set(), conditions, not flags & 3)
            elif kind == _LIST_RULE:  # its values follow, one in each record
                column, by, listed = unpack_from("<H4xI4xI", data, 12)
                found[column] = Filter(rows, left + column, by_colour=by in _BY_COLOUR)
            elif kind == _MORE and listed:
                found[column].values.update(it.casefold() for _, it in _conditions(data[12:], 1))
                listed -= 1
        # Rules that are not here are in a table or in cells, so any row may be behind them.
        yield from found.values() or [Filter(rows, left)]


def _conditions(data: bytes, count: int) -> list[tuple[str, str]]:
    """So many AFDOper structures, which are followed by their strings."""
    from xlrd.sheet import unpack_RK

    found, at = [], 10 * count
    for start in range(0, 10 * count, 10):
        kind, sign, value = unpack_from("<2B8s", data, start)
        comparison = _COMPARISONS.get(sign, "equal")
        if kind == _STRING:
            width = 1 + (data[at] & 1) if at < len(data) else 1
            text = data[at + 1 : (at := at + 1 + width * value[4])]
            encoding = "utf-16-le" if width == 2 else "latin-1"
            found.append((comparison, text.decode(encoding, "replace")))
        elif kind in (_PACKED, _NUMBER):
            number = unpack_RK(value[:4]) if kind == _PACKED else unpack_from("<d", value)[0]
            found.append((comparison, str(number)))
        elif kind in (_BLANK, _NOT_BLANK):
            found.append(("equal" if kind == _BLANK else "notEqual", ""))
    return found
