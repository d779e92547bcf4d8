"""Recognises tables whose names stand to the left of their values, and not above them."""

from itertools import pairwise

from knowledge.readers.blocks import Row
from knowledge.readers.tables.cell_kinds import has_value, is_field, is_number


def once(cells: list[str]) -> list[str]:
    """Without the empty ones, and the copies that a merged cell leaves.

    Equal figures side by side are still two figures.
    """
    pairs = pairwise(["", *cells])
    return [cell for left, cell in pairs if cell and (cell != left or is_number(cell))]


def is_form(rows: list[Row]) -> bool:
    """Whether each name stands to the left of its value, in one pair of columns or more."""
    cells = [kept for row in rows if len(kept := once(row.cells)) > 1]
    if not cells or len(cells[0]) % 2:
        return False
    if all(it.endswith((":", "：")) != at % 2 for at, it in enumerate(cells[0])):
        return True
    labels = [[it for row in cells for it in row[at : at + 1]] for at in range(0, len(cells[0]), 2)]
    if any(map(is_field, cells[0][1::2])):
        return False
    # A column of records holds one kind of value. A form's holds a name here and a figure there.
    kinds = [
        {has_value(it) for row in cells[1:] for it in row[at : at + 1]}
        for at in range(len(cells[0]))
    ]
    if len(labels) > 1 and is_field(cells[0][0]) and {True, False} in kinds[1::2]:
        worded = all(it == {False} for it in kinds[::2])
        if worded and all(len(set(it)) == len(it) for it in labels):
            return True
    return all(2 * sum(map(is_field, column)) > len(column) > 1 for column in labels)


def names_down_the_side(rows: list[Row]) -> bool:
    """Whether the first column names what each row holds, and the first row is no header."""
    rows = [row for row in rows if row.filled > 1]
    if len(rows) < 2 or not all(row.cells[0] and not is_number(row.cells[0]) for row in rows):
        return False
    if any(row.stressed for row in rows):
        return all(set(row.stressed) == {0} for row in rows)
    # Else most must be names of fields, and the kind of value must change from row to row.
    kinds = [{is_number(it) for it in row.cells[1:] if it} for row in rows]
    fields = 2 * sum(is_field(row.cells[0]) for row in rows) > len(rows) > 2
    named = any(map(is_field, rows[0].cells[1:])) or is_form(rows[:6])
    uniform = all(len(it) == 1 for it in kinds)
    return fields and not named and uniform and {True} in kinds[1:] and {False} in kinds[1:]
