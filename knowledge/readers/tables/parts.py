"""Parts a sheet's rows into the tables that stand side by side, or one under another."""

import re
from collections.abc import Iterator
from itertools import pairwise

from knowledge.readers.blocks import Row
from knowledge.readers.tables import headers
from knowledge.readers.tables.cell_kinds import YEAR, has_value, is_field, is_figure, is_number
from knowledge.readers.tables.headers import SAMPLE, Part


def parts(rows: list[Row], header_rows: int | None) -> Iterator[Part]:
    """Each table with its names. `rows` has no empty row."""
    for side in _side_by_side(rows):
        if header_rows is None:
            yield from map(headers.find, _one_under_another(side))
        else:
            yield headers.marked(side, header_rows)


def halves(part: Part) -> list[Part]:
    """Where the names repeat after a second column of labels, as a balance sheet's two sides do."""
    names = part.names
    for width in (it for it in range(2, len(names) // 2 + 1) if len(names) % it == 0):
        starts, own = range(0, len(names), width), names[1:width]
        if not (all(own) and all(names[at + 1 : at + width] == own for at in starts)):
            continue
        labels = "".join(row.at(width) for row in part.body[:20])
        if names[width] == names[0] or sum(map(str.isalpha, labels)) > len(labels) / 2:
            bodies = {at: _columns(part.body, at, at + width) for at in starts}
            return [
                Part([] if at else part.above, names[at : at + width], body)
                for at, body in bodies.items()
            ]
    return [part]


def _columns(rows: list[Row], start: int, stop: int | None) -> list[Row]:
    """What the rows have in these columns, if anything."""
    found = []
    for row in rows:
        if any(cells := row.cells[start:stop]):
            stressed = [it - start for it in row.stressed if 0 <= it - start < len(cells)]
            found.append(row._replace(cells=cells, stressed=stressed))
    return found


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Parts them at each empty column that has another table to its right, with its own labels."""
    sample = [row for row in rows[:SAMPLE] if row.filled > 1]
    used = sorted({at for row in sample for at, cell in enumerate(row.cells) if cell})
    starts = [0]
    for at, (before, first) in enumerate(pairwise(used), 1):
        labels = [row.at(first) for row in sample if row.at(first)]
        worded = 2 * sum(map(is_number, labels)) < len(labels) - 1
        counted = labels[1:3] == ["1", "2"] or labels[0] == sample[0].at(used[0])
        both_wide = at > 1 and used[at - 2] >= starts[-1] and first + 1 in used
        if first > before + 1 and both_wide and (worded or counted):
            between = (row for row in rows if any(row.cells[before + 1 : first]))
            if all(row.filled == 1 for row in between):  # only titles cross the gap
                starts.append(first)
    if len(starts) == 1:
        return [rows]
    return [_columns(rows, *it) for it in zip(starts, [*starts[1:], None], strict=True)]


def _one_under_another(rows: list[Row]) -> Iterator[list[Row]]:
    start = header = 0
    for at in range(2, len(rows) - 1):
        if at > header + 1 and _starts_another(rows, at):
            if all(map(_is_remark, rows[max(start, at - SAMPLE) : at])):
                continue  # only titles so far
            title = at
            while title > max(start, at - 3) and _is_title(rows, title - 1, at):
                title -= 1
            yield rows[start:title]
            start, header = title, at
    yield rows[start:]


def _is_remark(row: Row) -> bool:
    return row.filled < 2 or all(re.search("[:：]", cell) for cell in row.cells if cell)


def _touch(above: Row, row: Row) -> bool:
    """Whether no empty row stands between them."""
    return row.place in (above.place, above.place.below(1))


def _is_title(rows: list[Row], at: int, header: int) -> bool:
    """Whether it goes with the header below it rather than with the table above."""
    return rows[at].filled == 1 and (at + 1 == header or _touch(rows[at], rows[at + 1]))


def _starts_another(rows: list[Row], at: int) -> bool:
    """Whether this is the header of a second table. After a gap or a title, less will show it."""
    row, last = rows[at], rows[at - 1]
    if row.ragged:
        return False
    apart = not _touch(last, row) or last.filled == 1
    if apart and headers.stands_out(rows, at) and not any(map(is_figure, row.cells)):
        return True
    if has_value(YEAR.sub("", "\n".join(row.cells))) or row.filled < 2:
        return False
    before = next((it for it in reversed(rows[max(0, at - 5) : at]) if it.filled > 1), last)
    over = [column for column, name in enumerate(row.cells) if name]
    around = [it.at(column) for it in (last, rows[at + 1]) for column in over]
    if not row.cells[0] and sum(map(is_number, around)) > 0.7 * len(around):
        return True  # new names amid the figures, as where a year's flows give way to its end
    if headers.names_fields(rows, at):
        return not any(map(is_field, before.cells[1:]))
    first = at + 1 + (apart and at + 2 < len(rows) and headers.continues(row, rows[at + 1]))
    pairs = zip(row.cells, rows[first].cells, strict=False)
    named = apart and any(len(name) > 1 and is_number(cell) for name, cell in pairs)
    return named and any(map(is_number, before.cells))
