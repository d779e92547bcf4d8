"""Reads the names over a table's columns, where no lines are drawn between the cells."""

import re
from collections import Counter
from itertools import pairwise

from knowledge.readers.pdf.geometry import Interval, Piece, Rule, cell_text
from knowledge.readers.pdf.tables.cells import Line
from knowledge.readers.pdf.tables.rows import Cells

REACH = 1  # points by which a name must reach into a column to stand over it


def fitted(columns: list[Interval], header: list[Line], body: list[Cells]) -> list[Interval]:
    """The body's columns, as the header shows them to be."""
    fullest = max(reversed(header), key=len, default=[])
    if any(it.left > columns[-1][1] for it in fullest):  # over columns that are empty throughout
        empty = [it.extent for it in fullest if it.left > columns[-1][1] + it.size / 2]
        columns, body = columns + empty, [row + [[] for _ in empty] for row in body]
    found = columns[:1]
    for at, (left, right) in enumerate(columns[1:], 1):
        # Neighbours are one column if no row has both, and only one name stands over them.
        names = [sum(it.overlaps((found[-1][0], right)) for it in line) for line in header]
        apart = any(row[at - 1] and row[at] for row in body) or len(fullest) >= len(columns)
        if max(names, default=2) < 2 and not apart and len(columns) > 2:
            found[-1] = found[-1][0], right
        else:
            found.append((left, right))
    # A name with nothing under it is a column too, or it would be taken for its neighbour's.
    empty = [it.extent for it in fullest if not it.over(found, REACH)]
    if len(found) + len(empty) == len(fullest):
        return sorted(found + empty)
    # With a name in each gap between its neighbours, a column reaches to its name.
    unnamed = len(found) - len(fullest)
    edges = [float("-inf"), *(edge for column in found for edge in column), float("inf")]
    pairs = list(enumerate(fullest, unnamed)) if unnamed in (0, 1) else []
    if all(edges[2 * at] <= it.left and it.right <= edges[2 * at + 3] for at, it in pairs):
        for at, name in pairs:
            if not name.over(found, REACH):
                found[at] = min(name.left, found[at][0]), max(name.right, found[at][1])
    return found


def names_of(
    header: list[Line], columns: list[Interval], rules: list[Rule], walls: list[Rule]
) -> list[str]:
    """Each column's name, outermost level first. Nothing if any would be a guess."""
    own: Cells = [[] for _ in columns]
    shared: Cells = [[] for _ in columns]  # with other columns
    for line in reversed(header):
        below = [cell_text(mine + ours) for mine, ours in zip(own, shared, strict=True)]
        line = [part for cell in line for part in _parted(cell, columns, below)]
        for cell, span in zip(line, _spans(line, columns, below, rules, walls), strict=True):
            for at in span:
                (own if len(span) == 1 else shared)[at].insert(0, cell)
    names = [
        " ".join(filter(None, [*(cell_text([it]) for it in ours), cell_text(mine)]))
        for mine, ours in zip(own, shared, strict=True)
    ]
    named = [name for name in names[1:] if name]
    # Like tables side by side repeat all their names. Other repeats lack a level above them.
    repeated = len(header) > 1 and len(set(named)) < 0.8 * len(named) and names[0] not in named
    # Several figures in one name over several columns are those columns' names, run together.
    fused = any(
        len(re.findall(r"\d[\d,.]*", it.text)) >= sum(it in ours for ours in shared) > 2
        for it in {it for ours in shared for it in ours}
        if not re.search(r"(?:19|20)\d\d", it.text)
    )
    return [] if fused or repeated or 2 * len(named) < len(names) - 1 else names


def _offset(cell: Piece, column: Interval) -> float:
    """A name shares its left edge, its centre or its right edge with its column."""
    left, right = cell.left - column[0], cell.right - column[1]
    return min(abs(left), abs(left + right) / 2, abs(right))


def _nearest(cell: Piece, columns: list[Interval]) -> int:
    near = cell.over(columns, REACH) or range(len(columns))
    return min(near, key=lambda at: _offset(cell, columns[at]))


def _parted(cell: Piece, columns: list[Interval], below: list[str]) -> Line:
    """Neighbouring names may stand so close that they seem one."""
    over = cell.over(columns, REACH)
    if len(over) < 2 or not cell.spaces:
        return [cell]
    cuts = []
    for (_, left), (right, _) in pairwise(columns[over[0] : over[-1] + 1]):
        near = left - cell.size, right + cell.size
        between = [it for it in cell.spaces if near[0] < it.right and it.left < near[1]]
        if not between:
            return [cell]
        cuts.append(max(between, key=lambda it: (round(it.right - it.left), -abs(it.left - left))))
    parts = cell.parted({it.at for it in cuts})
    wide = all(it.right - it.left > 0.45 * cell.size for it in cuts)
    # Parted rightly, each name is in line with its column.
    offsets = (_offset(it, columns[at]) for it, at in zip(parts, over, strict=False))
    aligned = all(it < 0.4 * cell.size for it in offsets)
    # Two words that happen to line up are more often one name over both columns.
    plain = len(parts) > 2 or not below[over[0]] or parts[0].text[-1] in "-–\ufffe"
    apart = wide or (aligned and (plain or parts[0].text == parts[1].text))
    return parts if len(parts) == len(over) and apart else [cell]


def _spans(
    line: Line, columns: list[Interval], below: list[str], rules: list[Rule], walls: list[Rule]
) -> list[range]:
    """The columns that each cell of a line names. `below` are their names so far."""
    centres = [(left + right) / 2 for left, right in columns]
    spans = [_drawn(cell, line, centres, rules, walls) for cell in line]
    free = [at for at, cell in enumerate(line) if not spans[at] and cell.right > columns[0][1]]
    taken = {column for span in spans for column in span}
    runs = repeats(["" if at in taken else name for at, name in enumerate(below)])
    for at, cell in enumerate(line):
        over, nearest = cell.over(columns, REACH), _nearest(cell, columns)
        if spans[at] and (below[nearest] or len(over) != 1):
            continue
        # The same names again and again show how far each name above them reaches.
        run = next((run for run in runs if nearest in run), range(0))
        sharing = [it for it in free if _nearest(line[it], columns) in run]
        aligned = _offset(cell, columns[nearest]) < cell.size
        wrapped = aligned and len(free) > 1 and len({line[it].text for it in free}) == 1
        if sharing == [at] and below[nearest] and not wrapped:
            spans[at] = run
        elif (len(over) == 1 and aligned) or not below[nearest]:
            spans[at] = range(nearest, nearest + 1)
            if len(over) > 1 and not aligned:
                spans[at] = range(over[0], over[-1] + 1)
        else:
            spans[at] = _centred(cell, line, columns, below)
    return spans


def _drawn(
    cell: Piece, line: Line, centres: list[float], rules: list[Rule], walls: list[Rule]
) -> range:
    """The columns between the upright lines beside it, or over the line that is drawn under it."""
    beside = [it.at for it in walls if it.start < cell.middle < it.stop]
    left = max((x for x in beside if x < cell.centre), default=float("-inf"))
    right = min((x for x in beside if x > cell.centre), default=float("inf"))
    inside = [it for it in centres if left < it < right] or [0]
    centred = abs(inside[0] + inside[-1] - 2 * cell.centre) < 4 * cell.size
    bounds = [(left, right)] if beside and (centred or cell.left - left < cell.size) else []
    under = (it for it in rules if cell.middle < it.at < cell.bottom + 1.1 * cell.size)
    bounds += [(it.start, it.stop) for it in under if it.start < cell.centre < it.stop][:1]
    for left, right in sorted(bounds, key=lambda it: it[1] - it[0]):
        span = [at for at, centre in enumerate(centres) if left < centre < right]
        alone = not any(left < it.centre < right for it in line if it is not cell)
        if span and alone and (span[0] or len(span) == 1):
            return range(span[0], span[-1] + 1)
    return range(0)


def repeats(names: list[str]) -> list[range]:
    """The runs of columns that start with the same name."""
    plain = [re.sub(r"\^\S+|\W+$", "", name) or name for name in names]
    counts = Counter(filter(None, plain))
    first = next((name for name in plain if counts[name] > 1), None)
    starts = [at for at, name in enumerate(plain) if name == first]
    if not starts:
        return []
    last = min(len(names), 2 * starts[-1] - starts[-2])
    runs = [range(start, stop) for start, stop in pairwise([*starts, last])]
    alike = all(counts[plain[at]] > 1 for run in runs for at in run[:2])
    return runs if alike else []


def _centred(cell: Piece, line: Line, columns: list[Interval], below: list[str]) -> range:
    """The widest run of named columns that it stands in the middle of, short of its neighbours."""
    over = cell.over(columns, REACH)
    others = [it for it in line if it is not cell]
    low = max((it.centre for it in others if it.centre < cell.centre), default=columns[0][1])
    high = min((it.centre for it in others if it.centre > cell.centre), default=float("inf"))
    low, high = (low + cell.centre) / 2 if low > columns[0][1] else low, (high + cell.centre) / 2
    open_to = [at for at, (a, b) in enumerate(columns) if below[at] and low < (a + b) / 2 < high]
    runs = [
        range(first, last + 1)
        for first in open_to
        for last in open_to
        if first < last and all(first <= at <= last for at in over if at)
        if abs((columns[first][0] + columns[last][1]) / 2 - cell.centre) < 1.5 * cell.size
    ]
    nearest = _nearest(cell, columns)
    plain = range(over[0], over[-1] + 1) if over else range(nearest, nearest + 1)
    return max(runs, key=len, default=plain)
