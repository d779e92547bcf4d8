"""Finds the tables whose cells are drawn with lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from knowledge.passage import Place
from knowledge.readers.blocks import Row
from knowledge.readers.pdf.geometry import Grid, Piece, Rule, cell_text, lines, row_of
from knowledge.readers.pdf.tables.cells import cells_of, is_value
from knowledge.readers.pdf.tables.column_names import repeats
from knowledge.readers.pdf.tables.rows import Cells, rows_of
from knowledge.readers.tables.cell_kinds import is_period, is_quantity

NEAR = 3.0  # points; lines this close are one, or touch
MOST_RULES = 600  # more make a drawing

Cell = tuple[int, int]


def with_tables(pieces: list[Piece], level: list[Rule], upright: list[Rule]) -> list[Piece | Grid]:
    """The page's tables, and the pieces that are in none."""
    grids: list[Grid] = []
    level, upright = merged(level), merged(upright)
    if len(level) + len(upright) <= MOST_RULES:
        for floors, walls in _frames(level, upright):
            if (grid := _grid(pieces, floors, walls)) and not _only_header(grid, pieces):
                grids.append(grid := _with_names_above(grid, pieces))
                pieces = [piece for piece in pieces if not holds(grid, piece)]
    return [*pieces, *grids]


def _with_names_above(grid: Grid, pieces: list[Piece]) -> Grid:
    """Where its names repeat, those that tell them apart may stand above its frame."""
    top = grid.rows[0].cells
    runs = [run for run in repeats(top) if len(run) > 1]
    above = sorted(it for it in pieces if 0 < grid.top - it.middle < 1.5 * it.size) if runs else []
    spans = [(grid.columns[run[0]][0], grid.columns[run[-1]][1]) for run in runs]
    above = [it for it in above if spans[0][0] < it.centre < spans[-1][1]]
    if len(above) < 2 or len(above) != len(runs):
        return grid
    names = {at: name.text for name, run in zip(above, runs, strict=True) for at in run}
    row = Row([names.get(at, name) for at, name in enumerate(top)], Place())
    return grid._replace(top=above[0].top, rows=[row, *grid.rows])


def _only_header(grid: Grid, pieces: list[Piece]) -> bool:
    """Whether its lines box in only the names, over figures that have none."""
    if any(is_quantity(it) and not is_period(it) for it in grid.rows[-1].cells[1:]):
        return False
    below = [it for it in pieces if 0 < it.middle - grid.bottom < 4 * it.size]
    figures = [
        it for it in below if grid.columns[0][1] < it.centre < grid.right and is_quantity(it.text)
    ]
    return len(grid.rows) < 6 and any(2 * len(it) >= len(grid.columns) > 2 for it in lines(figures))


def holds(grid: Grid, piece: Piece) -> bool:
    return grid.left < piece.centre < grid.right and grid.top < piece.middle < grid.bottom


def _snapped(values: Iterable[float]) -> dict[float, float]:
    """Each value, and the first of those that are near it."""
    snapped, first = {}, float("-inf")
    for value in sorted(values):
        first = value if value - first > NEAR else first
        snapped[value] = first
    return snapped


def merged(rules: list[Rule], gap: float = NEAR) -> list[Rule]:
    """A line that was drawn cell by cell, as one."""
    snapped = _snapped(rule.at for rule in rules)
    found: list[Rule] = []
    for at, start, stop in sorted((snapped[at], start, stop) for at, start, stop in rules):
        if found and found[-1].at == at and start <= found[-1].stop + gap:
            found[-1] = Rule(at, found[-1].start, max(stop, found[-1].stop))
        else:
            found.append(Rule(at, start, stop))
    return [rule for rule in found if rule.stop - rule.start > 2 * NEAR]


def _reaches(rule: Rule, at: float) -> bool:
    return rule.start - NEAR <= at <= rule.stop + NEAR


def _frames(level: list[Rule], upright: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Each set of lines that touch one another, from the narrowest."""
    frames: list[tuple[list[Rule], set[Rule]]] = []
    for floor in level:
        floors = [floor]
        walls = {wall for wall in upright if _reaches(wall, floor.at) and _reaches(floor, wall.at)}
        for frame in [frame for frame in frames if frame[1] & walls]:
            frames.remove(frame)
            floors += frame[0]
            walls |= frame[1]
        if walls:
            frames.append((floors, walls))
    for floors, walls in sorted(frames, key=lambda it: max(it[1]).at - min(it[1]).at):
        yield floors, sorted(walls)


def _borders(along: list[Rule], across: list[Rule]) -> list[float]:
    """Where cells part. The ends of the crossing lines close a table that has open sides."""
    ends = [min(rule.start for rule in across), max(rule.stop for rule in across)]
    inner = sorted({rule.at for rule in along})
    before, after = ends[0] < inner[0] - 3 * NEAR, ends[1] > inner[-1] + 3 * NEAR
    return ends[:1] * before + inner + ends[1:] * after


def _owners(
    xs: list[float], ys: list[float], floors: list[Rule], walls: list[Rule]
) -> dict[Cell, Cell]:
    """For each cell, the first cell of the merged one that it is part of."""

    def drawn(rules: list[Rule], borders: list[float]) -> set[tuple[float, int]]:
        middles = [(first + second) / 2 for first, second in pairwise(borders)]
        return {
            (rule.at, index)
            for rule in rules
            for index in range(bisect_left(middles, rule.start), bisect_right(middles, rule.stop))
        }

    floored, walled = drawn(floors, xs), drawn(walls, ys)
    owners: dict[Cell, Cell] = {}
    for row, y in enumerate(ys[:-1]):
        for column, x in enumerate(xs[:-1]):
            if column and (x, row) not in walled:
                owners[row, column] = owners[row, column - 1]
            elif row and (y, column) not in floored:
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    return owners


def _grid(pieces: list[Piece], floors: list[Rule], walls: list[Rule]) -> Grid | None:
    xs, ys = _borders(walls, floors), _borders(floors, walls)
    if len(xs) < 3 or len(ys) < 2:
        return None
    grid = Grid(xs[0], xs[-1], ys[0], ys[-1], list(pairwise(xs)), [])
    placed: dict[Cell, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if holds(grid, piece):
            # Where it starts, since a long value may run over its cell's edge.
            column = bisect_left(xs, min(piece.left + NEAR, piece.right), 1, len(xs) - 1) - 1
            placed[bisect_left(ys, piece.middle) - 1, column].append(piece)
    covered: dict[Cell, list[Cell]] = defaultdict(list)
    for cell, owner in _owners(xs, ys, floors, walls).items():
        covered[owner].append(cell)
    held = {owner: [it for at in cells for it in placed[at]] for owner, cells in covered.items()}
    if sum(map(bool, held.values())) < 2 or sum(map(_crowded, held.values())) > 1:
        return None  # its figures stand in more columns than are drawn
    bands = [[(row, column) for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    split = [_rows_in([placed[it] for it in band], xs[1]) for band in bands]
    if len(ys) <= 4 and not split[-1] and min(len(lines(placed[it])) for it in bands[-1]) >= 4:
        return None  # only its columns are ruled, so its rows must be told from the text
    for owner, cells in covered.items():  # a merged cell's text stands in each cell that it covers
        if len(cells) > 1 and not _lacks_lines({at: placed[at] for at in cells}):
            placed |= dict.fromkeys(cells, held[owner])
    for band, rows in zip(bands, split, strict=True):
        label = placed[band[0]]
        # Beside several rows, a single label belongs to them all.
        if rows and sum(bool(it[0]) for it in rows) <= 1 and not is_value(cell_text(label)):
            rows = [[label, *it[1:]] for it in rows]
        grid.rows.extend(map(row_of, rows or [[placed[it] for it in band]]))
    return grid


def _lacks_lines(cells: dict[Cell, list[Piece]]) -> bool:
    """Several figures, or a label on each of many rows, are not the text of one merged cell."""
    texts = [cell_text(it) for it in cells.values() if it]
    return len({row for row, _ in cells}) == len(texts) > 2 or sum(map(is_quantity, texts)) > 1


def _crowded(cell: list[Piece]) -> int:
    """How many of its lines hold figures that are set apart as columns are."""
    if len(cell) < 2:
        return 0
    parted = (cells_of(line) for line in lines(cell) if len(line) > 1)
    return sum(
        any(is_quantity(b.text) and b.left - a.right > b.size for a, b in pairwise(line))
        for line in parted
    )


def _rows_in(band: Cells, label_edge: float) -> list[Cells]:
    """The rows between two ruled lines, if figures show that there are several."""
    if all(len(cell) < 2 for cell in band):
        return []
    stacked = [
        sum(is_value(cell_text(line)) for line in lines(cell)) if " " in cell_text(cell) else 0
        for cell in band
    ]
    filled = sum(map(bool, band))
    if sum(it > 1 for it in stacked) < (2 if filled > 3 else 1) or filled < 2:
        return []
    column_of = {piece: at for at, cell in enumerate(band) for piece in cell}
    found = [
        [[piece for piece in line if column_of[piece] == at] for at in range(len(band))]
        for line in lines(column_of)
    ]
    rows = rows_of(found, [], label_edge)
    return rows if sum(any(row[1:]) for row in rows) > 1 else []
