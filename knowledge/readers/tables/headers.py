"""Finds a table's column names, below any title and over however many rows they take."""

import re
from collections import Counter
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from knowledge.line_breaks import unwrap
from knowledge.readers.blocks import Row
from knowledge.readers.tables.cell_kinds import (
    YEAR,
    is_amount,
    is_field,
    is_figure,
    is_number,
    is_unit_sign,
    numbers_columns,
)
from knowledge.readers.tables.forms import is_form, names_down_the_side
from knowledge.sentences import is_finished

SAMPLE = 30  # rows that show how wide a table is
MOST_TURNED = 12  # rows of a table whose records are its columns; more make too long a line
DEEPEST = 6  # rows of names
LONGEST_NAME = 120  # characters


class Part(NamedTuple):
    above: list[Row]  # titles and remarks
    names: list[str]  # empty if the table has no header
    body: list[Row]


def marked(rows: list[Row], header_rows: int) -> Part:
    """A table whose format says how many rows its header has."""
    depth = header_rows if header_rows < len(rows) else 0
    start = 1 if depth > 1 and rows[0].filled == 1 else 0  # below a title
    return Part(rows[:start], _names(rows[start:depth]), rows[depth:])


def asks(row: Row) -> bool:
    return next(filter(None, row.cells)).endswith(("?", "？"))


def find(rows: list[Row]) -> Part:
    widest = max((row.filled for row in rows[:SAMPLE] if not row.ragged), default=0)
    if widest < 2:
        return Part(rows, [], [])
    start = next(at for at in range(len(rows)) if _opens(rows, at, widest))
    top = rows[start : start + SAMPLE]
    if names_down_the_side(top):
        return _turned(rows[:start], rows[start:])
    stop = start + (_levels(top) or _depth(top))
    header = [row.cells for row in rows[start:stop]]
    body = [row for row in rows[stop:] if row.cells not in header]  # repeated on each page
    numbers = body[:1] if header and len(body) > 1 and numbers_columns(body[0].cells) else []
    body = body[len(numbers) :] or rows[stop:]
    return Part(rows[:start] + numbers, _names(rows[start:stop]), body)


def _depth(rows: list[Row]) -> int:
    """How many of the first rows hold names, judged by their words and their type."""
    if len(rows) < 2 or not (stands_out(rows, 0) or _is_header(rows[0], rows[1:6])):
        return 0
    depth = 1
    while depth < min(3, len(rows) - 1):
        if not (continues(rows[depth - 1], rows[depth]) or names_fields(rows, depth)):
            break
        depth += 1
        if rows[depth].cells[0] != rows[0].cells[0]:
            break  # a third row of names would share the first column's too
    return depth


def stands_out(rows: list[Row], at: int) -> bool:
    """Whether all its cells are stressed, unlike those of a row close below."""

    def stressed(row: Row) -> bool:
        return all(column in row.stressed for column, cell in enumerate(row.cells) if cell)

    row = rows[at]
    if not row.stressed or row.filled < 2 or not stressed(row):
        return False
    return not all(map(stressed, rows[at + 1 : at + 4]))


def _turned(above: list[Row], rows: list[Row]) -> Part:
    """Each column as a record. With few columns or very many rows, each row as it stands."""
    width = max(len(row.cells) for row in rows)
    filled = [at for at in range(1, width) if any(row.at(at) for row in rows)]
    if len(filled) < 2 or rows[0].filled < 2:
        return Part(above, [], rows)
    if len(rows) > MOST_TURNED:  # the first row tells the columns apart
        return Part(above, ["", *_names(rows[:1])[1:]], [rows[0]._replace(ragged=True), *rows[1:]])
    records = [[row.at(at) for row in rows] for at in filled]
    names = _names([Row([row.cells[0] for row in rows], rows[0].place)])
    return Part(above, names, [rows[0]._replace(cells=it) for it in records])


def _levels(rows: list[Row]) -> int:
    """How many rows name the columns of a table of figures, if merged cells show two or more."""

    def figures(row: Row) -> set[int]:
        return {at for at, cell in enumerate(row.cells) if at and is_amount(cell)}

    depth = next((at for at, row in enumerate(rows[: DEEPEST + 2]) if figures(row)), 0)
    columns = set[int]().union(*map(figures, rows[depth:]))

    def over(row: Row) -> list[str]:
        return [it for at, it in enumerate(row.cells) if at in columns and it]

    def names_a_group(row: Row) -> bool:
        return not over(row) or len(set(row.cells)) == 1

    while depth and names_a_group(rows[depth - 1]):
        depth -= 1
    if depth < 2 or is_form(rows[:6]):
        return 0
    for upper, lower in pairwise(rows[:depth]):
        pairs = list(zip(upper.cells, lower.cells, strict=False))
        # Where cells are not merged, a name stands over only the first of its columns.
        unmerged = any(a and c and d and not b for (a, c), (b, d) in pairwise(pairs[1:]))
        first, second = pairs[0]
        if not (over(lower) and (_spans(pairs) or unmerged or second in ("", first))):
            return 0
    return depth


def _spans(pairs: list[tuple[str, str]]) -> bool:
    """Given each column's upper and lower cell, whether one name is merged over two others."""
    return any(a and a == b and c != d for (a, c), (b, d) in pairwise(pairs))


def _opens(rows: list[Row], at: int, widest: int) -> bool:
    """Whether the table proper starts here, and not with a title or `Date: …` above it."""
    row, filled = rows[at], rows[at].filled
    if filled == widest:
        return True
    cells = [cell for cell in row.cells if cell]
    stated = any(re.search("[:：]", it) or (is_amount(it) and is_figure(it)) for it in cells[:2])
    if filled == 1 or stated:
        return widest == 2 and not row.cells[0] and bool(rows[at + 1].cells[0])
    return len(cells) > widest / 2 or continues(row, rows[at + 1])


def _is_header(row: Row, below: list[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    if is_figure(row.cells[0]) or is_form([row, *below]):
        return False
    # Numbers name columns only as a rising series, of sizes or days.
    numbers = [cell for cell in cells if is_figure(cell)]
    series = [[int(digits[:20]) for digits in re.findall(r"\d+", cell)] for cell in numbers]
    if len(series) == 1 or any(first >= second for first, second in pairwise(series)):
        return False
    if any(len(cell) > LONGEST_NAME or cell.endswith("。") for cell in cells):
        return False
    over_numbers = len(below) > 1 and all(is_number(it.cells[-1]) for it in below)
    if len(cells) == 2 and not (over_numbers or continues(row, below[0])):  # a label, its value?
        figure = re.search(r"(?<![A-Za-z])\d", YEAR.sub("", re.sub(r"[(（].*", "", cells[1])))
        stated = is_finished(cells[1]) and len(cells[1]) > 20
        return not (figure or stated or asks(row))
    return True


def continues(upper: Row, lower: Row) -> bool:
    """Whether a second row holds column names too: those under a merged cell, or units."""
    if any(map(is_figure, lower.cells)):
        return False
    if lower.cells[0] in ("", "-") and any(map(is_unit_sign, lower.cells)):
        return True
    if lower.filled < 2 or upper.cells == lower.cells:
        return False
    pairs = [it for it in zip_longest(upper.cells, lower.cells, fillvalue="") if any(it)]
    top, below = pairs[0]
    gapped = any(under and not over for over, under in pairs)
    if _spans(pairs):  # its first column has one name for both rows, or none, or all are in groups
        groups = Counter(over for over, under in pairs if under not in ("", over))
        return below in ("", top) or not top or min(groups.values(), default=0) > 1
    # Unmerged, each group's name stands over the first of its columns, whose names repeat.
    grouped = 1 < upper.filled <= len(pairs) / 2 and lower.filled < len(pairs) - 1
    return below == top or (gapped and not below) or (grouped and all(it for _, it in pairs))


def names_fields(rows: list[Row], at: int) -> bool:
    """Whether it holds only names of fields, over values. Over figures the first may be any."""
    names = [cell for cell in rows[at].cells if cell]
    if len(names) < 2 or not all(map(is_field, names[1:])):
        return False
    below = [[cell for cell in row.cells if cell] for row in rows[at + 1 : at + 4]]
    figures = len(names) > 2 and all(map(is_number, below[0][1:]))
    return (figures or is_field(names[0])) and not any(map(is_field, chain(*below)))


def _names(header: list[Row]) -> list[str]:
    levels = [[unwrap(cell)[:LONGEST_NAME].rstrip(":：") for cell in row.cells] for row in header]
    for upper, lower in pairwise(levels):
        for column in range(1, min(len(upper), len(lower))):
            if lower[column] and lower[column - 1] and not upper[column]:  # once merged
                upper[column] = upper[column - 1]
    columns = zip_longest(*levels, fillvalue="")
    return [" ".join(dict.fromkeys(name for name in it if name.strip("-"))) for it in columns]
