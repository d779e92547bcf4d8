"""Finds the tables of figures whose cells are not all drawn: first the body, then its header."""

import re
from collections.abc import Iterator
from itertools import pairwise

from knowledge.readers.pdf.geometry import Grid, Interval, Piece, Rule, row_of
from knowledge.readers.pdf.tables.cells import Line, is_value
from knowledge.readers.pdf.tables.column_names import fitted, names_of
from knowledge.readers.pdf.tables.columns import columns_of, placed
from knowledge.readers.pdf.tables.rows import grouped, rows_of
from knowledge.readers.tables.captions import is_caption, is_unit
from knowledge.readers.tables.cell_kinds import is_period, is_quantity, numbers_columns
from knowledge.sentences import is_finished

ROW_PITCH = 3.6  # font sizes; lines further apart are not rows of one table
MOST_BETWEEN = 6  # lines without figures between two rows
DEEPEST_HEADER = 12  # lines

_STEP = re.compile(r"[<>≤≥(]?\d+(?:\.\d)?(?: ?[-–~] ?\d+)?[)%]?")


def with_tables(lines: list[Line], rules: list[Rule], walls: list[Rule]) -> Iterator[Line | Grid]:
    """Each table, and the other lines."""
    done = at = 0
    while at < len(lines):
        stop = _body_end(lines, at, rules) if _has_figures(lines[at]) else at
        found = _table(lines[done:at], lines[at:stop], rules, walls) if stop > at else None
        if found:
            taken, grid = found
            yield from lines[done : at - taken]
            yield grid
            done = at = stop
        else:
            at += 1
    yield from lines[done:]


def _has_figures(line: Line) -> bool:
    """Whether it is a row of the body. Years alone are names."""
    figures = [it.text for it in line[1:] if is_quantity(it.text)]
    if len(figures) > 1 and all(map(is_period, figures)):
        return False
    return bool(figures) or (len(line) > 2 and all(is_value(it.text) for it in line[1:]))


def _pitch(above: Line, below: Line) -> float:
    return (below[0].middle - above[0].middle) / max(below[0].size, above[0].size)


def _ruled(above: Line, below: Line, rules: list[Rule], across: Interval) -> bool:
    """Whether lines between the two run over nearly all of this width."""
    between = [it for it in rules if above[0].middle < it.at < below[0].middle]
    width = sum(max(0, min(it.stop, across[1]) - max(it.start, across[0])) for it in between)
    opens = any(it.start < across[0] + 20 for it in between)
    return opens and width > 0.8 * (across[1] - across[0])


def _body_end(lines: list[Line], start: int, rules: list[Rule]) -> int:
    """Where the rows stop whose figures stand under one another."""
    columns = [it.extent for it in lines[start][1:] if is_value(it.text)]
    stop = start + 1
    for at in range(start + 1, len(lines)):
        line, above = lines[at], lines[at - 1]
        pitch, size = _pitch(above, line), lines[start][0].size
        if pitch > ROW_PITCH or at - stop > MOST_BETWEEN or is_caption(line[0].text):
            break
        over = [it for it in line if any(map(it.overlaps, columns))]
        if _has_figures(line):
            values = [it for it in line[1:] if is_value(it.text)]
            hits = [it.over(columns) for it in values]
            met = [hit[0] for hit in hits if len(hit) == 1]
            astray = len(values) - len(set(met))
            apart = at > stop and not (stop == start + 1 and _is_names(lines[start]))
            if astray > len(values) / 2 and (apart or any(len(hit) > 1 for hit in hits)):
                break
            if sum(not is_value(it.text) for it in over) > len(values) + 1 and len(over) > 2:
                break  # a justified line of prose
            if at > stop and _is_series(line) and len(over) > 2 and not line[0].text[0].isalpha():
                break
            columns += [it.extent for it, hit in zip(values, hits, strict=True) if not hit]
            stop = at + 1
        elif len(line) == 1:
            prose = over and line[0].left < columns[0][0] and line[0].ems > 30
            if prose or line[0].size > 1.25 * size or (is_finished(line[0].text) and over):
                break
            if at == stop and pitch < 1.4 and _continues(line[0], above):
                stop = at + 1
        elif over and not all(is_value(it.text) for it in over):
            apart = at > stop or pitch > 1.3 * _pitch(lines[at - 2], above) or line[0] in over
            if apart or over[0].bold > above[-1].bold or all(is_period(it.text) for it in over):
                break  # the next table's header
            stop = at + 1
        elif at == stop and (over or pitch < 2):
            stop = at + 1
    return stop


def _continues(cell: Piece, above: Line) -> bool:
    """Whether it looks like the rest of a cell of the line above."""
    if cell.left > above[0].right or cell.middle - above[0].middle < 0.8 * cell.size:
        return True
    return cell.text[0].islower() and cell.size == above[0].size and cell.left >= above[0].left - 1


def _is_series(line: Line) -> bool:
    """Whether its figures rise as sizes, ages or the numbers of columns do."""
    texts = [it.text for it in line if is_quantity(it.text)]
    if len(texts) < 2 or not all(map(_STEP.fullmatch, texts)):
        return False
    numbers = [float(re.findall(r"[\d.]+", it)[0]) for it in texts]
    return all(first < second for first, second in pairwise(numbers))


def _table(
    above: list[Line], body: list[Line], rules: list[Rule], walls: list[Rule]
) -> tuple[int, Grid] | None:
    """How many of the lines above belong to it, and the table."""
    lines = above[-DEEPEST_HEADER - MOST_BETWEEN :] + body
    offered = len(lines) - len(body)
    start = offered + _numbered_names(lines, offered, rules)
    figured = [line for line in lines[start:] if _has_figures(line)]
    columns = columns_of(figured)
    if len(columns) < 2:
        return None
    first = start
    start = _body_start(lines, start, columns, rules)
    top = _header_start(lines, start, columns, rules)
    if not any(_over_figures(line, figured) for line in lines[top:start]):
        top = start = min(first, offered)  # what stands above its first row is not the table's
    if len(figured) + (top < start) + (len(columns) > 2) < 3:
        return None
    header = [line for line in lines[top:start] if not _numbers_columns(line)]
    columns = fitted(columns, header, [placed(line, columns) for line in figured])
    if len(columns) < 2:
        return None
    names = names_of(header, columns, rules, walls) if header else []
    cells = [placed(line, columns) for line in lines[start:]]
    edge = max(columns[0][1], columns[1][0] - 3 * lines[start][0].size)
    rows = grouped(rows_of(cells, rules, edge))
    left, right = min(it[0].left for it in lines[top:]), max(it[-1].right for it in lines[top:])
    if header and not names:  # its lines stay as they are printed
        rows[:0] = [row_of([[it] for it in line]) for line in header]
    grid = Grid(left, right, lines[top][0].top, lines[-1][0].bottom, columns, rows, names)
    return offered - top, grid


def _over_figures(line: Line, rows: list[Line]) -> bool:
    """Whether any of its cells could name a column of figures."""
    pairs = (pair for row in rows[:10] for pair in pairwise(row))
    reaches = [(before.right, cell.right) for before, cell in pairs if is_value(cell.text)]
    return any(it.over(reaches) for it in line)


def _body_start(lines: list[Line], start: int, columns: list[Interval], rules: list[Rule]) -> int:
    """Above the first figures may stand a group's name, or the start of a wrapped cell."""
    across, rows = (columns[0][0], columns[-1][1]), lines[start:]
    edge = min(it.left for line in rows for it in line[1:] if is_value(it.text))
    while start:
        line, below = lines[start - 1], lines[start]
        if _pitch(line, below) > ROW_PITCH or is_caption(line[0].text):
            break
        under_header = start > 1 and _ruled(lines[start - 2], line, rules, across)
        named = start > 1 and len(lines[start - 2]) > 1
        if len(line) > 1 and _ruled(line, below, rules, across):
            break
        if len(line) == len(columns) and columns[-2][1] < line[-1].left < line[-1].right < edge:
            break  # names that are set left, over figures that are set right
        label = line[-1].right < edge and line[0].left < columns[0][1] and not is_unit(line[0].text)
        nearer = start > 1 and _pitch(line, below) < 0.9 * _pitch(lines[start - 2], line)
        wrapped = (nearer or under_header) and not _over_figures(line, rows)
        if not (label or wrapped or (len(line) == 1 and under_header and named)):
            break
        start -= 1
    return start


def _numbered_names(lines: list[Line], start: int, rules: list[Rule]) -> int:
    """How many of the first lines with figures are the header's: years, sizes or column numbers."""
    across = (min(it[0].left for it in lines[start:]), max(it[-1].right for it in lines[start:]))

    def ruled_below(at: int) -> bool:
        return 0 <= at < len(lines) - 1 and _ruled(lines[at], lines[at + 1], rules, across)

    def figures(line: Line) -> int:
        return sum(is_quantity(it.text) for it in line[1:])

    above = lines[start - 1] if start else []
    named = len(above) > 1 and _pitch(above, lines[start]) < ROW_PITCH
    usual = max(map(figures, lines[start : start + 8]))
    for at in range(start, min(start + 4, len(lines) - 1))[::-1]:
        line, below, top = lines[at], lines[at + 1], lines[start : at + 1]
        if _numbers_columns(line):
            return at + 1 - start
        boxed = ruled_below(at) and not any(map(ruled_below, range(start, at)))
        names = all(map(_is_names, top))
        worded = all(2 * figures(it) < usual and 2 * len(it) > usual + 1 for it in top)
        if named and ruled_below(start - 1) and not (names and worded):
            continue  # the header has ended
        cornered = line[0].left > below[0].right or line[-1].bold > below[-1].bold
        labelled = any(it[0].left < across[0] + 20 for it in top[:-1])
        wrapped = named and not (labelled or ruled_below(at + 1))
        if (boxed and (names or wrapped)) or (names and (worded or (cornered and not named))):
            return at + 1 - start
    return 0


def _is_names(line: Line) -> bool:
    figures = [it.text for it in line[1:] if is_quantity(it.text)]
    words = sum(not is_value(it.text) for it in line[1:])
    return all(map(is_period, figures)) or _is_series(line) or words > len(figures)


def _numbers_columns(line: Line) -> bool:
    return numbers_columns([it.text for it in line])


def _header_start(lines: list[Line], stop: int, columns: list[Interval], rules: list[Rule]) -> int:
    across = (columns[0][0], columns[-1][1])
    start = stop
    while start and stop - start < DEEPEST_HEADER:
        line, below = lines[start - 1], lines[start]
        first = line[0]
        furthest = 2.8 if start < stop else 6 if _ruled(line, below, rules, across) else ROW_PITCH
        if _pitch(line, below) > furthest or is_caption(first.text):
            break
        reach = columns[1][1] if start == stop else columns[1][0] + first.size
        wide = first.left < columns[0][1] and first.right > reach and first.ems > 8
        beside = sum(it.left > across[1] + 30 or it.right < across[0] - 30 for it in line)
        if wide or 2 * beside > len(line):
            break
        sentence = is_finished(first.text) and first.ems > 10
        if len(line) == 1 and (sentence or first.size > 1.25 * below[0].size):
            break
        if start < stop and _ruled(line, below, rules, across):
            higher = lines[start - 2] if start > 1 else [first._replace(top=0, bottom=0)]
            boxed = _ruled(higher, line, rules, across) and first.left > columns[0][1]
            apart = (len(line) == 1 and not boxed) or _pitch(line, below) > 2.2
            if apart or is_unit(line[-1].text) or _has_figures(line):
                return start
        start -= 1
    # With no line over it, a name that stands alone at the top may be the table's title.
    while start < stop and _is_title(lines[start], columns, rules):
        start += 1
    return start


def _is_title(line: Line, columns: list[Interval], rules: list[Rule]) -> bool:
    """Unlike a name, it neither stands over one column of figures nor is underlined across some."""
    if len(line) > 1:
        return False
    cell = line[0]
    if cell.left < columns[0][1] or is_unit(cell.text):
        return True
    near = (it for it in rules if abs(it.at - cell.middle) < 1.6 * cell.size)
    return len(cell.over(columns)) > 1 and not any(it.start < cell.centre < it.stop for it in near)
