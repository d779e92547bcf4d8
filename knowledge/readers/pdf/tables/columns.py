"""Finds the columns that the cells of some lines stand in, where none are drawn."""

from knowledge.readers.pdf.geometry import Interval
from knowledge.readers.pdf.tables.cells import Line, is_value
from knowledge.readers.pdf.tables.rows import Cells


def columns_of(lines: list[Line]) -> list[Interval]:
    """From the narrowest cells up, so that one which runs over its column's edge joins no two."""
    columns: list[tuple[float, float, set[int]]] = []  # each with the lines that have a cell in it
    cells = [(cell, at) for at, line in enumerate(lines) if len(line) > 1 for cell in line]
    for cell, at in sorted(cells, key=lambda it: it[0].right - it[0].left):
        met = [it for it in columns if cell.overlaps(it[:2])]
        if len(met) == 1 and met[0][0] <= cell.left and cell.right <= met[0][1]:
            met[0][2].add(at)
            continue
        users = set[int]().union(*(it[2] for it in met))
        shared = sum(len(it[2]) for it in met) - len(users)
        if len(met) < 2 or (shared <= 0.1 * len(lines) and not (shared and is_value(cell.text))):
            left = min([cell.left, *(it[0] for it in met)])
            right = max([cell.right, *(it[1] for it in met)])
            columns = [it for it in columns if it not in met] + [(left, right, users | {at})]
    return sorted(it[:2] for it in columns)


def placed(line: Line, columns: list[Interval]) -> Cells:
    cells: Cells = [[] for _ in columns]
    for cell in line:
        overlaps = [min(cell.right, b) - max(cell.left, a) for a, b in columns]
        met = cell.over(columns)
        first = met[0] if met and not is_value(cell.text) else overlaps.index(max(overlaps))
        cells[first].append(cell)
    return cells
