"""A document's passages as a tree: paragraphs, lists, code and tables, with a quote marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from knowledge import sentences
from knowledge.passage import Passage, Quote
from knowledge.sentences import CELL_SEPARATOR, Span
from youju.server.markup.nodes import Content, Node, joint, node

MAX_COLUMNS = 60

_FENCED = re.compile(r"^(`{3,})[^`\n]*\n(.*?)(?:\n\1[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_COLUMN_NAME = re.compile(r"(.{1,200}?): ")
_WRAP = re.compile(r"(?<!\s)\s*\n\s*")


class _Line(NamedTuple):
    kind: Literal["prose", "item", "row", "code"]
    passage: Passage
    start: int
    end: int


class _Row(NamedTuple):
    number: int | None  # in its sheet
    cells: list[tuple[str, Content]]  # each with its column's name, if it has one


def section_blocks(passages: Sequence[Passage], quote: Quote) -> Content:
    blocks: Content = []
    for kind, run in groupby((line for p in passages for line in _lines(p)), lambda x: x.kind):
        if kind == "row":
            blocks += _tables([_row(line, quote) for line in run])
        elif kind == "item":
            bodies = (line._replace(start=line.start + 2) for line in run)
            blocks.append(node("ul", *(node("li", *_marked(body, quote)) for body in bodies)))
        else:
            blocks += [node("pre" if kind == "code" else "p", *_marked(x, quote)) for x in run]
    return blocks


def _lines(passage: Passage) -> Iterator[_Line]:
    done = 0
    for code in _FENCED.finditer(passage.text):
        yield from _prose_lines(passage, (done, code.start()))
        yield _Line("code", passage, *code.span(2))
        done = code.end()
    yield from _prose_lines(passage, (done, len(passage.text)))


def _prose_lines(passage: Passage, span: Span) -> Iterator[_Line]:
    text = passage.text[slice(*span)]
    for start, end in sentences.lines(text):
        place = passage, span[0] + start, span[0] + end
        if sentences.is_row(text, start, end):
            yield _Line("row", *place)
        else:
            yield _Line("item" if text.startswith("- ", start, end) else "prose", *place)


def _marked(line: _Line, quote: Quote) -> Content:
    text = line.passage.text

    def words(start: int, end: int) -> str:
        if line.kind == "code":
            return text[start:end]
        return _WRAP.sub(
            lambda wrap: joint(text[start + wrap.start() - 1], text[start + wrap.end() :][:1]),
            text[start:end],
        )

    start, end = max(quote.start, line.start), min(quote.end, line.end)
    if quote.passage.id != line.passage.id or start >= end:
        return [words(line.start, line.end)]
    parts: Content = [
        words(line.start, start),
        node("mark", words(start, end)),
        words(end, line.end),
    ]
    return [part for part in parts if part]


def _row(line: _Line, quote: Quote) -> _Row:
    """Readers write a row as `Column: value | Column: value`, and leave empty cells out."""
    text, start, cells = line.passage.text, line.start, []
    for cell in text[line.start : line.end].split(CELL_SEPARATOR):
        name = _COLUMN_NAME.match(cell)
        value = line._replace(start=start + (name.end() if name else 0), end=start + len(cell))
        cells.append((name[1] if name else "", _marked(value, quote)))
        start += len(cell) + len(CELL_SEPARATOR)
    return _Row(Quote(line.passage, line.start, line.end).place.row, cells)


def _tables(rows: list[_Row]) -> Iterator[Node]:
    """A row that shares no column with those above it starts another table."""
    columns: list[tuple[str, int]] = []
    body: list[tuple[int | None, dict[tuple[str, int], Content]]] = []
    for row in rows:
        cells: dict[tuple[str, int], Content] = {}
        for name, content in row.cells:  # a name may be missing, or come twice
            cells[name, sum(name == other for other, _ in cells)] = content
        if body and (cells.keys().isdisjoint(columns) or len(columns) > MAX_COLUMNS):
            yield _table(columns, body)
            columns, body = [], []
        at = 0
        for column in cells:
            if column not in columns:
                columns.insert(at, column)
            at = columns.index(column) + 1
        body.append((row.number, cells))
    yield _table(columns, body)


def _table(
    columns: list[tuple[str, int]], body: list[tuple[int | None, dict[tuple[str, int], Content]]]
) -> Node:
    rows = [
        node("tr", *(node("td", *cells.get(column, ())) for column in columns), number=number)
        for number, cells in body
    ]
    header = node("tr", *(node("th", name) for name, _ in columns))
    return (
        node("table", header, *rows) if any(name for name, _ in columns) else node("table", *rows)
    )
