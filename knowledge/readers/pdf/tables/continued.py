"""Joins the parts of a table that runs over pages."""

import re

from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import Row, Table
from knowledge.readers.pdf.geometry import Grid, Interval, Piece, Region
from knowledge.readers.pdf.paragraphs import Paragraph
from knowledge.readers.pdf.tables.cells import is_value
from knowledge.readers.tables.captions import is_unit
from knowledge.readers.tables.cell_kinds import is_number
from knowledge.readers.tables.lines import as_line

_CONTINUED = re.compile(r"(?i)\bcont(?:inued|'?d|\.)|[续續接承][上下前]?[表页頁]|[(（][续續][)）]")
_NOTE = re.compile(r"(?i)see |notes?\b|sources?\b|[*†‡]|[注註]|[资数]\w来源")


Parts = list[Paragraph | Grid]  # of the document so far; the next page may add to the last


def table_of(grid: Grid) -> Table:
    if grid.names is None:
        return Table(grid.rows)
    if grid.names:
        return Table([Row(grid.names, grid.rows[0].place), *grid.rows], 1)
    # Empty cells stay, since without names only its place says what a figure is.
    return Table([it._replace(cells=[as_line(it.cells).strip(" |")]) for it in grid.rows], 0)


def add_grid(parts: Parts, grid: Grid, region: Region) -> None:
    page = region.page
    rows = [it._replace(place=Place(page=page), recognised=region.recognised) for it in grid.rows]
    if (last := _unfinished_table(parts, page)) and (under := _continued(last, grid)):
        _extend(last, rows, under)
        return
    names = grid.names
    # Its first line or two may stand alone at the foot of the page before.
    while (
        not names and parts and isinstance(foot := parts[-1], Paragraph) and foot.page == page - 1
    ):
        above = [Row(_as_row(line, grid.columns), Place(page=foot.page)) for line in foot.lines]
        if len(rows) > len(grid.rows) + 1 or not all(row.cells for row in above):
            break
        rows[:0], names = above, None
        parts.pop()
    if rows:
        parts.append(grid._replace(rows=rows, names=names))


def _extend(table: Grid, rows: list[Row], under: list[int]) -> None:
    group = table.rows[-1].group  # which lasts until this page names another
    for row in rows:
        placed = dict(zip(under, row.cells, strict=False))
        cells = [placed.get(column, "") for column in range(len(table.columns))]
        group = "" if row.group else group
        unlabelled = not cells[0] and not any(map(is_number, cells))
        if row is rows[0] and unlabelled and cells != table.rows[0].cells:
            _lengthen(table.rows[-1], dict(enumerate(cells)))  # a row that the page's end cut
        else:
            table.rows.append(row._replace(cells=cells, group=row.group or group))


def _unfinished_table(parts: Parts, page: int) -> Grid | None:
    """The table that ended the page before, if only notes or "continued" have come since."""
    for part in parts[:-9:-1]:
        if isinstance(part, Grid):
            return part if part.rows[-1].place.page == page - 1 else None
        text = part.lines[0].text
        footnote = part.page < page and _NOTE.match(text)
        if not (footnote or _CONTINUED.search(text) or is_unit(text)):
            return None
    return None


def _continued(table: Grid, grid: Grid) -> list[int]:
    """The table's column for each of the grid's; nothing if the grid is another table."""
    if grid.names:
        return list(range(len(grid.names))) if grid.names == table.names else []
    rows = [row.cells for row in grid.rows]
    if grid.names is None and len(rows) > 1:
        first, second = ([is_number(it) for it in row] for row in rows[:2])
        words = not any(is_number(it) for cells in rows for it in cells)
        headed = not any(first) and sum(second) > 1 and all(rows[0][1:])
        repeats = rows[0] in [row.cells for row in table.rows[:3]]
        if not repeats and (headed or (words and sum(map(is_number, table.rows[-1].cells)) > 1)):
            return []
    elif grid.names == [] and not any(is_value(it) for row in rows[:1] for it in row):
        return []  # it has a header of its own, which could not be read
    under = [_column_under(column, table.columns) for column in grid.columns]
    if len(grid.columns) == len(table.columns) and len(set(under)) > len(under) / 2:
        return list(range(len(under)))
    fits = -1 not in under and len(set(under)) == len(under) > len(table.columns) / 2
    return under if fits else []


def _as_row(line: Piece, columns: list[Interval]) -> list[str]:
    """The line's cells under these columns; nothing if they do not fit."""
    placed = {_column_under(cell.extent, columns): cell.text for cell in line.cells}
    fits = -1 not in placed and len(line.cells) == len(placed) > len(columns) / 2
    return [placed.get(column, "") for column in range(len(columns))] if fits else []


def add_stray_line(parts: Parts, line: Piece, region: Region) -> bool:
    """Takes the line if it is a row, or the rest of a cell, that the page's end cut off."""
    page = region.page
    last = parts[-1] if parts else None
    if not isinstance(last, Grid) or all(it.place.page != page - 1 for it in last.rows[-2:]):
        return False
    if cells := _as_row(line, last.columns):
        last.rows.append(Row(cells, Place(page=page), last.rows[-1].group, region.recognised))
        return True
    column = _column_under(line.extent, last.columns)
    if line.bold or column < 1 or abs(line.left - last.columns[column][0]) > line.size:
        return False
    _lengthen(last.rows[-1], {column: line.text})
    return True


def _lengthen(row: Row, rest: dict[int, str]) -> None:
    for column, text in rest.items():
        row.cells[column] = unwrap(f"{row.cells[column]}\n{text}")


def _column_under(column: Interval, columns: list[Interval]) -> int:
    """The one of `columns` that it overlaps, or -1."""
    found = [at for at, (a, b) in enumerate(columns) if a + 2 < column[1] and column[0] < b - 2]
    return found[0] if len(found) == 1 else -1
