"""Tells which of a table's lines are one row, and which are headings over several."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from knowledge.line_breaks import is_wide
from knowledge.readers.blocks import Row
from knowledge.readers.pdf.geometry import Piece, Rule, row_of
from knowledge.readers.pdf.tables.cells import is_value

Cells = list[list[Piece]]  # what a line or a row has in each column

_UNFINISHED = re.compile(
    r"(?:[,，、(（/&\ufffe-]|\b(?:and|or|of|for|to|in|the|by|with|from|on|at))$"
)


def rows_of(lines: list[Cells], rules: list[Rule], label_edge: float) -> list[Cells]:
    """A row has one line of figures. Each other line is the rest of a cell, or stands alone.

    `label_edge` is how far to the right the first column's text could run.
    """
    middles = [_first(line).middle for line in lines]
    pitches = [below - above for above, below in pairwise(middles)]
    ruled = [
        any(above < it.at < below and it.start < _first(line).centre < it.stop for it in rules)
        for (above, below), line in zip(pairwise(middles), lines[1:], strict=True)
    ]
    figures = [_figure_columns(line) for line in lines]
    steps = [at for at in range(len(pitches)) if figures[at] & figures[at + 1]]
    usual = median(pitches[at] for at in steps) if steps else max(pitches, default=0)
    every_row_ruled = sum(ruled) > 1 and sum(ruled[at] for at in steps) >= 0.9 * len(steps)

    counts = Counter(column for line in figures for column in line)
    # Words alone amid the figures name the rows below them.
    banners = [
        not it[0]
        and not row
        and any(cell and counts[at] > len(steps) / 2 for at, cell in enumerate(it))
        and sum(map(bool, it)) == 1
        and _first(it).ems > 5
        for it, row in zip(lines, figures, strict=True)
    ]

    def pull(at: int) -> float:
        """How much speaks for this line and the next being one row."""
        above, below, size = lines[at], lines[at + 1], _first(lines[at]).size
        if ruled[at] or pitches[at] > 2 * size or banners[at] or banners[at + 1]:
            return 0
        close = 1 + max(0, 1 - pitches[at] / usual) if usual else 1
        if every_row_ruled or not (above[0] and below[0]):
            heading = above[0] and not any(above[1:]) and above[0][-1].text.endswith((":", "："))
            return close + (pitches[at] < 0.8 * size) - 0.5 * bool(heading)
        label, rest = above[0][-1], below[0][0]
        if label.bold != rest.bold or label.text.endswith((":", "：")):
            return 0
        if _UNFINISHED.search(label.text) or (rest.text[0].islower() and not label.text.islower()):
            return close + 1
        word = 1 if is_wide(rest.text[0]) else 0.5 * len(rest.text.split()[0]) + 0.5
        full = label.right + word * size > label_edge and label.ems > 5
        following = lines[at + 2][0] if at + 2 < len(lines) else []
        if following and min(rest.left, following[0].left) > label.left + 2:
            full = False  # a heading, with its rows indented under it
        bracketed = re.fullmatch(r"[(（][^()（）]{3,}[)）]", rest.text)
        return close if close > 1.15 or bracketed or (full and not figures[at]) else 0

    rows = {at: (at, at) for at in range(len(lines))}  # each row's first and last line, by both
    for strength, at in sorted(((pull(at), at) for at in range(len(pitches))), reverse=True):
        first, last = rows[at][0], rows[at + 1][1]
        if strength and not _clash(lines[first : at + 1], lines[at + 1 : last + 1]):
            rows[first] = rows[last] = first, last
    found, at = [], 0
    while at < len(lines):
        part = lines[at : rows[at][1] + 1]
        found.append([[it for cell in column for it in cell] for column in zip(*part, strict=True)])
        at += len(part)
    return found


def _first(line: Cells) -> Piece:
    return next(piece for cell in line for piece in cell)


def _figure_columns(line: Cells) -> set[int]:
    return {at for at, cell in enumerate(line) if at and cell and is_value(cell[-1].text)}


def _clash(above: list[Cells], below: list[Cells]) -> bool:
    """Whether both have figures, unless those below are only the first ones' errors or shares."""
    upper, lower = ([it for it in part if _figure_columns(it)] for part in (above, below))
    if not (upper and lower):
        return False
    columns = _figure_columns(lower[0])
    bracketed = all(lower[0][at][0].text[0] in "([" for at in columns)
    return not (bracketed and not lower[0][0] and len(upper) == len(lower) == 1)


class _Label(NamedTuple):
    indent: float
    text: str
    is_row: bool  # and not only a heading


def grouped(rows: list[Cells]) -> list[Row]:
    """Each with the headings that it stands under, as the indents show."""
    plain = [row_of(it) for it in rows]
    labels = Counter(it.cells[0] for it in plain)
    above: list[_Label] = []
    idle: list[tuple[_Label, Row]] = []  # headings with no row under them yet
    found: list[Row] = []
    for at, (row, text) in enumerate(zip(rows, plain, strict=True)):
        start, filled = _first(row), [it for it in text.cells if it]
        following = rows[at + 1] if at + 1 < len(rows) else None
        heads = len(filled) == 1 and following and not is_value(filled[0]) and len(filled[0]) < 150
        indent = start.left if row[0] else float("-inf")  # a centred heading is over all the rest
        if heads and following:
            below = _first(following).left
            # Level with its rows, it lasts until the next such heading.
            indent -= 4 * (below < start.left + 2)
            if not any(following[1:]) and abs(below - start.left) < 2:
                indent -= 4
        if heads or row[0]:
            above = [it for it in above if it.indent < indent - 2]
        found += (it for heading, it in idle if heading not in above)  # it heads no row after all
        idle = [it for it in idle if it[0] in above] if heads else []
        if not heads:
            # A row of figures heads those below it only where they would otherwise be alike.
            names = [it.text for it in above if not it.is_row or labels[text.cells[0]] > 1]
            found.append(text._replace(group=" > ".join(names)))
        if heads or row[0]:
            above.append(_Label(indent, filled[0].rstrip(":："), is_row=not heads))
            idle += [(above[-1], text)] if heads else []
    return found
