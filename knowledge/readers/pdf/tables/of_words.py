"""Finds the tables that are only words in columns, without lines between the cells."""

from collections.abc import Iterator
from itertools import pairwise

from knowledge.readers.pdf.geometry import Grid, Interval, Piece, joined, row_of
from knowledge.readers.pdf.tables.cells import Line
from knowledge.readers.tables.cell_kinds import is_number

LONGEST_NAME = 45  # bytes
ROW_PITCH = 3.2  # font sizes; lines further apart are not rows of one table


def with_tables(lines: list[Line]) -> Iterator[Piece | Grid]:
    """Each table, and each other line as one piece."""
    at = 0
    while at < len(lines):
        stop = _extent(lines, at)
        full = [line for line in lines[at:stop] if len(line) > 1]
        if len(full) > 2 or (len(full) == 2 and min(map(len, full)) > 2):
            yield _grid(lines[at:stop])
            at = stop
        else:
            yield joined(lines[at])._replace(cells=tuple(lines[at]) if lines[at][1:] else ())
            at += 1


def _columns(intervals: list[Interval]) -> list[Interval]:
    columns: list[Interval] = []
    for left, right in sorted(intervals):
        if columns and left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    return columns


def _extent(lines: list[Line], start: int) -> int:
    """Where the lines stop that leave the same gaps open as the first."""
    columns = _columns([piece.extent for piece in lines[start]])
    stop = start + 1
    for at in range(start + 1, len(lines) if len(columns) > 1 else 0):
        line, above = lines[at], lines[at - 1]
        pitch = (line[0].middle - above[0].middle) / min(line[0].size, above[0].size)
        wider = _columns(columns + [piece.extent for piece in line])
        bridged = any(len(it.over(columns)) > 1 for it in line)
        if pitch > ROW_PITCH or bridged or at - stop > 3:
            break
        if len(line) == 1 and (line[0].size > above[0].size or line[0].bold > above[0].bold):
            break  # a heading
        if all(it.bold and not is_number(it.text) for it in line) and not above[-1].bold:
            break  # the next table's header
        columns = wider
        if len(line) > 1 or (line[0].left > columns[0][1] and pitch < 1.6):
            stop = at + 1
    return stop


def _grid(lines: list[Line]) -> Grid:
    columns = _columns([piece.extent for line in lines for piece in line])
    cells = [[[it for it in line if a <= it.left <= b] for a, b in columns] for line in lines]
    numbered = [any(map(_has_number, row)) for row in cells[:3]]
    depth = 2 if numbered == [False, False, True] else 1  # rows of names
    for at in reversed(range(1, len(columns))):
        # A centred name need not overlap the short values under it.
        pairs = [(bool(row[at - 1]), bool(row[at])) for row in cells]
        names, values = (set(it) - {(False, False)} for it in (pairs[:depth], pairs[depth:]))
        if len(names) == 1 and values == {(b, a) for a, b in names if a != b} != set():
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            for row in cells:
                row[at - 1 : at + 1] = [row[at - 1] + row[at]]
    pitches = [below[0].middle - above[0].middle for above, below in pairwise(lines)]
    usual = sorted(pitches)[len(pitches) * 3 // 4]
    rows = cells[:1]
    for row, pitch, line in zip(cells[1:], pitches, lines[1:], strict=True):
        # A row has one number in a column, and a wrapped cell's lines lie closer than rows do.
        under = [cell for cell, it in zip(rows[-1], row, strict=True) if cell and _has_number(it)]
        clash = len(under) > 1 or any(map(_has_number, under))
        sparse = not (row[0] and rows[-1][0] and len(line) > 1) and len(rows) > 1
        if pitch < 1.6 * line[0].size and not clash and (sparse or pitch < 0.8 * usual):
            rows[-1] = [above + below for above, below in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    found = [row_of(row) for row in rows]
    edges = (columns[0][0], columns[-1][1], lines[0][0].top, lines[-1][0].bottom)
    # Text that merely stands in line, as in a letterhead, has no names.
    loose = any(len(it.encode()) > LONGEST_NAME for it in found[0].cells)
    return Grid(*edges, columns, found, [] if loose else None)


def _has_number(cell: list[Piece]) -> bool:
    return any(is_number(piece.text) for piece in cell)
