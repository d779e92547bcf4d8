"""Joins a document's lines into paragraphs, and the parts of a table across its pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from knowledge import sentences
from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Row, Table, Text, unwrap
from knowledge.readers.headings import BY_HAND, is_numbered, is_title, titled
from knowledge.readers.pdf.geometry import Grid, Interval, Piece
from knowledge.readers.pdf.tables.cells import is_value
from knowledge.readers.tables.captions import is_caption, is_unit
from knowledge.readers.tables.cell_kinds import is_number
from knowledge.readers.tables.lines import as_line

HEADING_SIZE = 1.13  # times the body's

_CONTINUED = re.compile(r"(?i)\bcont(?:inued|'?d|\.)|[续續接承][上下前]?[表页頁]|[(（][续續][)）]")
_NOTE = re.compile(r"(?i)see |notes?\b|sources?\b|[*†‡]|[注註]|[资数]\w来源")


class Region(NamedTuple):
    """A stretch of one column."""

    page: int
    items: list[Piece | Grid]
    recognised: bool


@dataclass
class _Paragraph:
    page: int
    recognised: bool
    lines: list[Piece]
    edge: float  # the right one of its last line's column
    sequel: "_Paragraph | None" = None  # its rest, on the next page


@dataclass
class _Table:
    columns: list[Interval]
    rows: list[Row]
    names: list[str] | None  # as a Grid has them


def blocks(regions: list[Region], body_size: float) -> Iterator[Block]:
    """`regions` are in reading order."""
    parts: list[_Paragraph | _Table] = []
    for region in regions:
        items = region.items
        edge = max((item.right for item in items if isinstance(item, Piece)), default=0)
        for at, item in enumerate(items):
            if isinstance(item, Grid):
                _add_grid(parts, item, region)
            elif not _ends_row(parts, item, region):
                _add_line(
                    parts,
                    _Paragraph(region.page, region.recognised, [item], edge),
                    at == 0,
                    body_size,
                )
    lines = [line.text for it in parts if isinstance(it, _Paragraph) for line in it.lines]
    words = {
        word for line in lines for word in re.findall(r"[a-z]+(?:-[a-z]+)*", line.lower())[1:-1]
    }
    for part in parts:
        if isinstance(part, _Table):
            header = [Row(part.names, part.rows[0].place)] if part.names else []
            rows = part.rows if part.names != [] else list(map(_as_printed, part.rows))
            yield Table(header + rows, None if part.names is None else len(header))
            continue
        text, place, first = _text(part.lines, words), Place(page=part.page), part.lines[0]
        large = first.size > HEADING_SIZE * body_size and UNREAD not in text
        if large and (is_title(text) or _is_long_title(part, text)):
            # The larger the further out, and of two the same size the numbered one.
            level = BY_HAND - 2 * round(12 * first.size / body_size) - is_numbered(text)
            yield from (
                it._replace(recognised=part.recognised) for it in titled(level, text, place)
            )
            continue
        if part.sequel and part.sequel.page > part.page + 1:  # over a page that was not read
            text += " " + UNREAD
        elif part.sequel:  # half a sentence can say the opposite, so it is finished here
            whole = _text(part.lines + part.sequel.lines, words)
            text = whole[: next(end for _, end in sentences.spans(whole) if end >= len(text) - 1)]
        yield Text(text, place, all(line.bold for line in part.lines), recognised=part.recognised)


def _as_printed(row: Row) -> Row:
    """With its empty cells, since without names only its place says what a figure is."""
    return row._replace(cells=[as_line(row.cells).strip(" |")])


def _is_long_title(part: _Paragraph, text: str) -> bool:
    return len(part.lines) <= 2 and not re.search(r"[。.]$|。", text)


def _add_grid(parts: list[_Paragraph | _Table], grid: Grid, region: Region) -> None:
    page = region.page
    rows = [
        Row(cells, Place(page=page), group, region.recognised, bold)
        for cells, group, bold in zip(
            grid.rows, grid.groups or repeat(""), grid.bold or repeat(()), strict=False
        )
    ]
    if (last := _unfinished_table(parts, page)) and (under := _continued(last, grid)):
        group = last.rows[-1].group  # which lasts until this page names another
        for row in rows:
            placed = dict(zip(under, row.cells, strict=False))
            cells = [placed.get(column, "") for column in range(len(last.columns))]
            group = "" if row.group else group
            if (
                row is rows[0]
                and not cells[0]
                and not any(map(is_number, cells))
                and cells != last.rows[0].cells
            ):
                _lengthen(last.rows[-1], dict(enumerate(cells)))
            else:
                last.rows.append(row._replace(cells=cells, group=row.group or group))
        return
    names = grid.names
    # Its first line or two may stand alone at the foot of the page before.
    while (
        not names and parts and isinstance(foot := parts[-1], _Paragraph) and foot.page == page - 1
    ):
        above = [Row(_as_row(line, grid.columns), Place(page=foot.page)) for line in foot.lines]
        if len(rows) > len(grid.rows) + 1 or not all(row.cells for row in above):
            break
        rows[:0], names = above, None
        parts.pop()
    if rows:
        parts.append(_Table(grid.columns, rows, names))


def _unfinished_table(parts: list[_Paragraph | _Table], page: int) -> _Table | None:
    """The table that ended the page before, if only notes or "continued" have come since."""
    for part in parts[:-9:-1]:
        if isinstance(part, _Table):
            return part if part.rows[-1].place.page == page - 1 else None
        text = part.lines[0].text
        if not (
            _CONTINUED.search(text) or is_unit(text) or (part.page < page and _NOTE.match(text))
        ):
            return None
    return None


def _continued(table: _Table, grid: Grid) -> list[int]:
    """The table's column for each of the grid's; nothing if the grid is another table."""
    if grid.names:
        return list(range(len(grid.names))) if grid.names == table.names else []
    if grid.names is None and len(grid.rows) > 1:
        first, second = ([is_number(it) for it in row] for row in grid.rows[:2])
        words = not any(is_number(it) for cells in grid.rows for it in cells)
        headed = not any(first) and sum(second) > 1 and all(grid.rows[0][1:])
        repeats = grid.rows[0] in [row.cells for row in table.rows[:3]]
        if not repeats and (headed or (words and sum(map(is_number, table.rows[-1].cells)) > 1)):
            return []
    elif any(
        len(row) != len(grid.columns) or not any(map(is_value, row))
        for row in grid.rows[:1]
        if grid.names == []
    ):
        return []  # it has a header of its own, which could not be read
    under = [_column_under(column, table.columns) for column in grid.columns]
    if len(grid.columns) == len(table.columns) and len(set(under)) > len(under) / 2:
        return list(range(len(under)))
    fits = -1 not in under and len(set(under)) == len(under) > len(table.columns) / 2
    return under if fits else []


def _as_row(line: Piece, columns: list[Interval]) -> list[str]:
    """The line's cells under these columns; nothing if they do not fit."""
    placed = {_column_under(cell[:2], columns): cell.text for cell in line.cells}
    fits = -1 not in placed and len(line.cells) == len(placed) > len(columns) / 2
    return [placed.get(column, "") for column in range(len(columns))] if fits else []


def _ends_row(parts: list[_Paragraph | _Table], line: Piece, region: Region) -> bool:
    """Takes the line if it is a row, or the rest of a cell, that the page's end cut off."""
    page = region.page
    last = parts[-1] if parts else None
    if not isinstance(last, _Table) or all(it.place.page != page - 1 for it in last.rows[-2:]):
        return False
    if cells := _as_row(line, last.columns):
        last.rows.append(Row(cells, Place(page=page), last.rows[-1].group, region.recognised))
        return True
    column = _column_under(line[:2], last.columns)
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


def _add_line(
    parts: list[_Paragraph | _Table], paragraph: _Paragraph, first: bool, body: float
) -> None:
    line = paragraph.lines[0]
    # At the top of a column, the paragraph to go on with may stand before some footnotes.
    earlier = (it for it in parts[:-7:-1] if not (first and _is_footnote(it, line, body)))
    last = next(earlier, None)
    alike = isinstance(last, _Paragraph) and last.recognised == paragraph.recognised
    if isinstance(last, _Paragraph) and alike and _runs_on(last, line, first, body):
        if last.page == paragraph.page:
            last.lines.append(line)
            last.edge = paragraph.edge
            return
        last.sequel = paragraph
    parts.append(paragraph)


def _is_footnote(part: _Paragraph | _Table, line: Piece, body: float) -> bool:
    return isinstance(part, _Paragraph) and part.lines[0].size < 0.92 * min(line.size, body)


def _runs_on(paragraph: _Paragraph, line: Piece, new_column: bool, body: float) -> bool:
    above, size = paragraph.lines[-1], line.size
    if line.text == UNREAD and sentences.is_finished(above.text):
        return False
    if abs(above.size - size) > 0.1 * size or sentences.opens_line(line.text, above.text):
        return False
    if (is_caption(line.text) and line.bold) or (is_unit(line.text) and line.text[0] in "([（单單"):
        return False
    finished = sentences.is_finished(above.text) or above.text.endswith((":", "："))
    pitch = line.middle - above.middle
    if len(paragraph.lines) > 1 and (usual := above.middle - paragraph.lines[-2].middle) > 0:
        near = pitch < (1.3 if finished else 1.6) * usual
    else:
        near = pitch < (1.9 if finished else 2.6) * size
    if (finished and new_column) or not (near or new_column):
        return False
    if not finished and (line.text[0].islower() or above.text[-1] in ",，、\ufffe"):
        return True
    if above.bold != line.bold and (
        line.bold or (len(paragraph.lines) == 1 and is_title(above.text))
    ):
        return False
    if size > HEADING_SIZE * body and not finished and pitch < 1.5 * size:
        return not new_column  # a heading of two lines
    # A line was wrapped if the next word would not have fitted on it.
    word = re.match(r"[!-~]*", line.text)
    needed = (0.55 * len(word[0] if word else "") + (1 if finished else 3)) * size
    indented = finished and line.left > above.left + 0.8 * size
    full = paragraph.edge - above.right < max(needed, 0 if finished else 0.15 * above.ems * size)
    return full and above.ems > 10 and not indented


def _text(lines: list[Piece], words: set[str]) -> str:
    """`words` are the document's, which tell a word that was broken from one with a hyphen."""

    def mend(broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2]
        compound = (
            f"{head}-{tail}" in words or head in ("non", "self", "e") or {head, tail} <= words
        )
        hyphen = (compound and head + tail not in words) or not (head.isalpha() and tail.islower())
        return broken[1] + "-" * hyphen + tail

    text = "\n".join(line.text for line in lines)
    text = re.sub(r"(?<!\w)(\w++)[-\ufffe]\n(\w+)", mend, text) if len(lines) > 1 else text
    return unwrap(text.replace("\ufffe", "-"))
