"""Finds a table's column names, below any title and over however many rows they take."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from knowledge.readers.blocks import Row, unwrap
from knowledge.sentences import is_finished

SAMPLE = 30  # rows that show how wide a table is
MOST_TURNED = 12  # rows of a table whose records are its columns; more make too long a line
DEEPEST = 6  # rows of names
LONGEST_NAME = 120  # characters

_NUMBER = re.compile(r"[-+(¥￥$€£]*\d[\d.,:/ %)-]*+")
_FIGURE = re.compile(r"[-+−△▲(<>¥￥$€£ ]*\d[\d.,% ]*+(?:\([\d.,% ]+)?[)*]*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d")
_UNIT = re.compile(r"[(（]?(?:[%$€£¥]|万?元|kg|[cm]m|\w{1,4}/\w{1,4}[ ^]?\d?)[)）]?")
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_VALUE = re.compile(r"(?im)\d|^(?:n/a|tbd|free|none|unlimited|待定|免费|包邮|面议|不限)$")
# How the names of fields end. Among words alone, nothing else tells a name from a value.
_FIELD = (
    r"(?i)(?:名[称稱]|姓名|[编編型工文][号號]|[日周週]期|[时時][间間]|[期时時上]限|地[点點址区區]|版本"
    r"|[类類级級性][别別型]|[职職等密][级級位]|金[额額]|[价價]格|[单單售][价價]|[费費][用率]|[数數销銷]量"
    r"|[人天][数數]|状态|狀態|[楼樓][层層]|[岗崗单單]位|[责責系絡批核请請办辦制]人|部[门門]|[说說]明|描述"
    r"|[备備][注註]|[内內]容|[预預]算|管理[员員]|[会會][议議]室"
    r"|\b(?:name|title|id|number|code|date|time|period|cycle|type|category|status|version|role"
    r"|owner|author|manager|approver|by|contact|department|location|address|floor|room|city|region"
    r"|price|cost|fee|rate|amount|budget|total|qty|quantity|unit|seat|days|hours|limit|value|sales"
    r"|margin|description|detail|note)s?)(?: ?[(（].*)?$"
)


class Part(NamedTuple):
    above: list[Row]  # titles and remarks
    names: list[str]  # empty if the table has no header
    body: list[Row]


def parts(rows: list[Row], header_rows: int | None) -> Iterator[Part]:
    """Each of the tables that stand one under another. `rows` has no empty row."""
    if header_rows is not None:
        depth = header_rows if header_rows < len(rows) else 0
        start = 1 if depth > 1 and _filled(rows[0]) == 1 else 0
        yield Part(rows[:start], _names(rows[start:depth]), rows[depth:])
        return
    start = header = 0
    for at in range(2, len(rows) - 1):
        if at > header + 1 and _starts_another(rows, at):
            if all(
                _filled(row) < 2 or _is_remark(row) for row in rows[max(start, at - SAMPLE) : at]
            ):
                continue  # only titles so far
            title = at
            while title > max(start, at - 3) and _is_title(rows, title - 1, at):
                title -= 1
            yield _part(rows[start:title])
            start, header = title, at
    yield _part(rows[start:])


def _is_remark(row: Row) -> bool:
    return all(re.search("[:：]", cell) for cell in row.cells if cell)


def _is_title(rows: list[Row], at: int, header: int) -> bool:
    """Whether it goes with the header below it rather than with the table above."""
    touching = rows[at].place.below(1) == rows[at + 1].place or rows[at].place == rows[at + 1].place
    return _filled(rows[at]) == 1 and (at + 1 == header or touching)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def asks(row: Row) -> bool:
    return next(filter(None, row.cells)).endswith(("?", "？"))


def once(cells: list[str]) -> list[str]:
    """Without the empty ones, and the copies that a merged cell leaves."""
    pairs = zip(["", *cells], cells, strict=False)
    return [cell for left, cell in pairs if cell and (cell != left or is_number(cell))]


def _is_figure(cell: str) -> bool:
    return is_number(cell) and not _YEAR.fullmatch(cell)


def _is_field(cell: str) -> bool:
    return len(cell) < 30 and not _VALUE.search(cell) and bool(re.search(_FIELD, cell))


def _filled(row: Row) -> int:
    return len(set(row.cells) - {""})


def _part(rows: list[Row]) -> Part:
    widest = max((_filled(row) for row in rows[:SAMPLE] if not row.ragged), default=0)
    if widest < 2:
        return Part(rows, [], [])
    start = next(at for at in range(len(rows)) if _opens(rows, at, widest))
    if _names_down_the_side(rows[start : start + SAMPLE]):
        return _turned(rows[:start], rows[start:])
    stop = start
    if depth := _levels(rows[start : start + SAMPLE]):
        stop += depth
    elif start + 1 < len(rows) and (
        _stands_out(rows, start) or _is_header(rows[start], rows[start + 1 : start + 6])
    ):
        stop += 1
        while stop < min(start + 3, len(rows) - 1) and (
            _continues(rows[stop - 1], rows[stop]) or _names_fields(rows, stop)
        ):
            stop += 1
            if rows[stop].cells[0] != rows[start].cells[0]:
                break  # a third row of names would share the first column's too
    header = [row.cells for row in rows[start:stop]]
    body = [row for row in rows[stop:] if row.cells not in header]  # repeated on each page
    numbers = body[:1] if header and len(body) > 1 and numbers_columns(body[0].cells) else []
    return Part(
        rows[:start] + numbers, _names(rows[start:stop]), body[len(numbers) :] or rows[stop:]
    )


def _stands_out(rows: list[Row], at: int) -> bool:
    """Whether all its cells are stressed, unlike those of a row close below."""

    def stressed(row: Row) -> bool:
        return all(column in row.stressed for column, cell in enumerate(row.cells) if cell)

    row = rows[at]
    if not row.stressed or _filled(row) < 2 or not stressed(row):
        return False
    return not all(map(stressed, rows[at + 1 : at + 4]))


def _names_down_the_side(rows: list[Row]) -> bool:
    """Whether the first column names what each row holds, and the first row is no header."""
    rows = [row for row in rows if _filled(row) > 1]
    if len(rows) < 2 or not all(row.cells[0] and not is_number(row.cells[0]) for row in rows):
        return False
    if any(row.stressed for row in rows):
        return all(set(row.stressed) == {0} for row in rows)
    # Else most must be names of fields, and the kind of value must change from row to row.
    kinds = [{is_number(it) for it in row.cells[1:] if it} for row in rows]
    fields = 2 * sum(_is_field(row.cells[0]) for row in rows) > len(rows) > 2
    named = any(map(_is_field, rows[0].cells[1:])) or _is_form(rows[:6])
    return (
        fields
        and not named
        and {True} in kinds[1:]
        and {False} in kinds[1:]
        and all(len(it) == 1 for it in kinds)
    )


def _turned(above: list[Row], rows: list[Row]) -> Part:
    """Each column as a record. With few columns or very many rows, each row as it stands."""
    width = max(len(row.cells) for row in rows)
    filled = [at for at in range(1, width) if any(row.cells[at:] and row.cells[at] for row in rows)]
    if len(filled) < 2 or any(_filled(row) < 2 for row in rows[:1]):
        return Part(above, [], rows)
    if len(rows) > MOST_TURNED:  # the first row tells the columns apart
        return Part(above, ["", *_names(rows[:1])[1:]], [rows[0]._replace(ragged=True), *rows[1:]])
    records = [[row.cells[at] if at < len(row.cells) else "" for row in rows] for at in filled]
    names = _names([Row([row.cells[0] for row in rows], rows[0].place)])
    return Part(above, names, [rows[0]._replace(cells=it) for it in records])


def numbers_columns(cells: list[str]) -> bool:
    """Whether they are (1) (2) (3), which says nothing of what the columns hold."""
    numbers = [it.strip("()[]（）") for it in cells]
    if len(cells) < 3 or not all(it.isdecimal() and len(it) < 3 for it in numbers):
        return False
    counted = all(int(b) == int(a) + 1 for a, b in pairwise(numbers))
    return counted and (cells[0][0] in "([（" or (numbers[0] == "1" and len(cells) > 4))


def _levels(rows: list[Row]) -> int:
    """How many rows name the columns of a table of figures, if merged cells show two or more."""

    def figures(row: Row) -> set[int]:
        cells = enumerate(row.cells)
        return {
            at for at, it in cells if at and _FIGURE.fullmatch(it) and not _PERIOD.fullmatch(it)
        }

    depth = next((at for at, row in enumerate(rows[: DEEPEST + 2]) if figures(row)), 0)
    columns = set[int]().union(*map(figures, rows[depth:]))

    def over(row: Row) -> list[str]:
        return [it for at, it in enumerate(row.cells) if at in columns and it]

    while depth and (
        not over(rows[depth - 1]) or _filled(rows[depth - 1]) == 1 == len({*rows[depth - 1].cells})
    ):
        depth -= 1  # a group's name
    if depth < 2 or _is_form(rows[:6]):
        return 0
    for upper, lower in pairwise(rows[:depth]):
        pairs = list(zip(upper.cells, lower.cells, strict=False))
        spanning = any(a and a == b and c != d for (a, c), (b, d) in pairwise(pairs))
        spanning = spanning or any(
            a and c and d and not b for (a, c), (b, d) in pairwise(pairs[1:])
        )
        first, second = pairs[0]
        if not (over(lower) and (spanning or second in ("", first))):
            return 0
    return depth


def _opens(rows: list[Row], at: int, widest: int) -> bool:
    """Whether the table proper starts here, and not with a title or `Date: …` above it."""
    row, filled = rows[at], _filled(rows[at])
    if filled == widest:
        return True
    cells = [cell for cell in row.cells if cell]
    if filled == 1 or any(
        re.search("[:：]", cell) or (_FIGURE.fullmatch(cell) and _is_figure(cell))
        for cell in cells[:2]
    ):
        return widest == 2 and not row.cells[0] and bool(rows[at + 1].cells[0])
    return len(cells) > widest / 2 or _continues(row, rows[at + 1])


def _is_header(row: Row, below: list[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    if _is_figure(row.cells[0]) or _is_form([row, *below]):
        return False
    # Numbers name columns only as a rising series, of sizes or days.
    numbers = [cell for cell in cells if _is_figure(cell)]
    series = [[int(digits[:20]) for digits in re.findall(r"\d+", cell)] for cell in numbers]
    if len(series) == 1 or any(first >= second for first, second in pairwise(series)):
        return False
    if any(len(cell) > LONGEST_NAME or cell.endswith("。") for cell in cells):
        return False
    over_numbers = len(below) > 1 and all(is_number(it.cells[-1]) for it in below)
    if len(cells) == 2 and not (over_numbers or _continues(row, below[0])):  # a label, its value?
        figure = re.search(r"(?<![A-Za-z])\d", _YEAR.sub("", re.sub(r"[(（].*", "", cells[1])))
        stated = is_finished(cells[1]) and len(cells[1]) > 20
        return not (figure or stated or asks(row))
    return True


def _is_form(rows: list[Row]) -> bool:
    """Whether each name stands to the left of its value, in one pair of columns or more."""
    cells = [kept for row in rows if len(kept := once(row.cells)) > 1]
    if not cells or len(cells[0]) % 2:
        return False
    if all(it.endswith((":", "：")) != at % 2 for at, it in enumerate(cells[0])):
        return True
    labels = [[it for row in cells for it in row[at : at + 1]] for at in range(0, len(cells[0]), 2)]
    if any(map(_is_field, cells[0][1::2])):
        return False
    # A column of records holds one kind of value. A form's holds a name here and a figure there.
    kinds = [
        {bool(_VALUE.search(it)) for row in cells[1:] for it in row[at : at + 1]}
        for at in range(len(cells[0]))
    ]
    if len(labels) > 1 and _is_field(cells[0][0]) and {True, False} in kinds[1::2]:
        worded = all(it == {False} for it in kinds[::2])
        if worded and all(len(set(it)) == len(it) for it in labels):
            return True
    return all(2 * sum(map(_is_field, column)) > len(column) > 1 for column in labels)


def _continues(upper: Row, lower: Row) -> bool:
    """Whether a second row holds column names too: those under a merged cell, or units."""
    if any(map(_is_figure, lower.cells)):
        return False
    if lower.cells[0] in ("", "-") and any(map(_UNIT.fullmatch, lower.cells)):
        return True
    if _filled(lower) < 2 or upper.cells == lower.cells:
        return False
    pairs = [it for it in zip_longest(upper.cells, lower.cells, fillvalue="") if any(it)]
    top, below = pairs[0]
    spanning = any(a and a == b and c != d for (a, c), (b, d) in pairwise(pairs))
    gapped = any(under and not over for over, under in pairs)
    if spanning:  # its first column has one name for both rows, or none, or all are in groups
        groups = Counter(over for over, under in pairs if under not in ("", over))
        return below in ("", top) or not top or min(groups.values(), default=0) > 1
    # Unmerged, each group's name stands over the first of its columns, whose names repeat.
    grouped = 1 < _filled(upper) <= len(pairs) / 2 and _filled(lower) < len(pairs) - 1
    return below == top or (gapped and not below) or (grouped and all(it for _, it in pairs))


def _starts_another(rows: list[Row], at: int) -> bool:
    """Whether this is the header of a second table. After a gap or a title, less will show it."""
    row, last = rows[at], rows[at - 1]
    if row.ragged:
        return False
    apart = row.place not in (last.place, last.place.below(1)) or _filled(last) == 1
    if apart and _stands_out(rows, at) and not any(map(_is_figure, row.cells)):
        return True
    if _VALUE.search(_YEAR.sub("", "\n".join(row.cells))) or _filled(row) < 2:
        return False
    before = next((it for it in reversed(rows[max(0, at - 5) : at]) if _filled(it) > 1), last)
    over = [column for column, name in enumerate(row.cells) if name]
    around = [it.cells[column : column + 1] for it in (last, rows[at + 1]) for column in over]
    if not row.cells[0] and sum(is_number("".join(it)) for it in around) > 0.7 * len(around):
        return True  # new names amid the figures, as where a year's flows give way to its end
    if _names_fields(rows, at):
        return not any(map(_is_field, before.cells[1:]))
    first = at + 1 + (apart and at + 2 < len(rows) and _continues(row, rows[at + 1]))
    pairs = zip(row.cells, rows[first].cells, strict=False)
    named = apart and any(len(name) > 1 and is_number(cell) for name, cell in pairs)
    return named and any(map(is_number, before.cells))


def _names_fields(rows: list[Row], at: int) -> bool:
    """Whether it holds only names of fields, over values. Over figures the first may be any."""
    names = [cell for cell in rows[at].cells if cell]
    if len(names) < 2 or not all(map(_is_field, names[1:])):
        return False
    below = [[cell for cell in row.cells if cell] for row in rows[at + 1 : at + 4]]
    figures = len(names) > 2 and all(map(is_number, below[0][1:]))
    return (figures or _is_field(names[0])) and not any(map(_is_field, chain(*below)))


def _names(header: list[Row]) -> list[str]:
    levels = [[unwrap(cell)[:LONGEST_NAME].rstrip(":：") for cell in row.cells] for row in header]
    for upper, lower in pairwise(levels):
        for column in range(1, min(len(upper), len(lower))):
            if lower[column] and lower[column - 1] and not upper[column]:  # once merged
                upper[column] = upper[column - 1]
    columns = zip_longest(*levels, fillvalue="")
    return [" ".join(dict.fromkeys(name for name in it if name.strip("-"))) for it in columns]
