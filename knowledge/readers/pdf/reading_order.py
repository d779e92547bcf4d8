"""Puts a page into reading order: down each column, and across where something spans them."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from knowledge.readers.pdf.geometry import Grid, Piece, Rule, lines
from knowledge.readers.pdf.tables import of_figures, of_words
from knowledge.readers.pdf.tables.cells import cells_of
from knowledge.sentences import is_finished

LONG = 9  # font sizes; a table's cells are mostly shorter, and lines of prose longer
BLANK = 10  # points of white space across the page

Item = Piece | Grid


def regions(items: list[Item], rules: list[Rule], walls: list[Rule]) -> Iterator[list[Item]]:
    """Each stretch of one column, as whole lines and tables from top to bottom."""
    items = sorted(items, key=lambda it: it.top)
    starts = Counter(round(it.left) for it in items if isinstance(it, Piece) and it.ems > LONG)
    # An opening quotation mark may hang a little into the gutter.
    gutters = [edge - room for edge, count in starts.most_common(6) if count > 1 for room in (2, 6)]
    splits = (_split(items, gutter) for gutter in sorted(gutters))
    placed, parts = max(splits, key=lambda it: it[0], default=(0, []))
    if placed:
        for part in parts:
            yield from regions(part, rules, walls)
        return
    region: list[Item] = []
    for is_text, run in groupby(items, key=lambda it: isinstance(it, Piece)):
        if is_text:
            cells = [cells_of(line) for line in lines(it for it in run if isinstance(it, Piece))]
            found = of_figures.with_tables(cells, rules, walls)
            for is_table, alike in groupby(found, key=lambda it: isinstance(it, Grid)):
                rest: list[Any] = list(alike)
                region += rest if is_table else of_words.with_tables(rest)
        else:
            region += run
    yield region


def _split(items: list[Item], gutter: float) -> tuple[int, list[list[Item]]]:
    """How many items stand in columns either side of this gutter, and the page's parts in order."""
    parts: list[list[Item]] = [[]]
    placed = 0
    for spans, run in groupby(items, key=lambda it: it.left < gutter < it.right):
        band = list(run)
        # Columns may stand right under a table, with only white space between.
        for part in [band] if spans or _in_columns(band, gutter) else _stretches(band):
            if not spans and (ordered := _in_columns(part, gutter)):
                parts += ordered
                placed += len(part)
            else:
                parts[-1] += part
    return placed, list(filter(None, parts))


def _stretches(items: list[Item]) -> list[list[Item]]:
    stretches: list[list[Item]] = []
    bottom = float("-inf")
    for item in items:
        if item.top > bottom + BLANK:
            stretches.append([])
        stretches[-1].append(item)
        bottom = max(bottom, item.bottom)
    return stretches


def _in_columns(items: list[Item], gutter: float) -> list[list[Item]]:
    """The left column, the right one and what follows them; nothing if they are no columns."""
    left = [it for it in items if it.right <= gutter]
    right = [it for it in items if it.right > gutter]
    if not _are_columns(left, right):
        return []
    below = _below(left, right)
    return [left[:below], right, left[below:]]


def _below(left: list[Item], right: list[Item]) -> int:
    """Where on the left the columns end: at something lower than the right one, and drawn later."""
    last = max(it.order for it in right if isinstance(it, Piece))
    later = (at for at, it in enumerate(left) if isinstance(it, Piece) and it.order > last)
    return next((at for at in later if left[at].top > right[-1].bottom and at), len(left))


def _are_columns(left: list[Item], right: list[Item]) -> bool:
    """Whether they are read one after the other, and not row by row as a table is."""
    sides = [[it for it in side if isinstance(it, Piece)] for side in (left, right)]
    if not all(map(_is_prose, sides)) or right[0].top > left[-1].bottom:
        return False
    drawn = sorted((piece.order, side) for side in (0, 1) for piece in sides[side])
    switches = sum(first[1] != second[1] for first, second in pairwise(drawn))
    return switches <= 3 or all(map(_flows, sides))


def _is_prose(pieces: list[Piece]) -> bool:
    long = [piece for piece in pieces if piece.ems > LONG]
    return len(long) > 1 and 2 * sum(it.ems for it in long) > sum(it.ems for it in pieces)


def _flows(pieces: list[Piece]) -> bool:
    """Whether most lines fill the column and run on into the next."""
    widest = max(piece.ems for piece in pieces)
    running = [
        below
        for above, below in pairwise(pieces)
        if above.ems > 0.7 * widest and below.top - above.top < 2 * above.size
        if not is_finished(above.text) and not below.text[0].isupper()
    ]
    sentences = any(mark in piece.text for piece in pieces for mark in ".。")
    return sentences and len(running) >= 0.4 * len(pieces)
