"""Writes a table as lines that each make sense alone: `Column: value | Column: value`."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from knowledge.line_breaks import one_line
from knowledge.readers.blocks import CAPTION, GROUP, ROW, TITLE, UNIT, Heading, Row, Table, Text
from knowledge.readers.cut_points import STRETCHED
from knowledge.readers.headings import is_title, titled
from knowledge.readers.tables.captions import is_unit
from knowledge.readers.tables.cell_kinds import is_number
from knowledge.readers.tables.forms import once
from knowledge.readers.tables.headers import Part, asks
from knowledge.readers.tables.parts import halves, parts
from knowledge.sentences import CELL_SEPARATOR, is_finished

LONGEST_REPEAT = 25  # characters
LONGEST_KEY = 60  # characters of a cell that can stand for its row

_FIGURE = re.compile(r"(?<![A-Za-z\d])(?!(?:19|20)\d\d\b)\d")
_QUESTION = re.compile(
    r"(?i)(?:q|questions?|faq|[问問]|.{0,4}(?:[问問][题題]|提[问問])|标准问)[:：]?"
)
_ANSWER = re.compile(r"(?i)(?:a|answers?|reply|答|.{0,4}(?:答案|[回解]答|回[复覆]|答[复覆]))[:：]?")


def flatten(table: Table) -> Iterator[Heading | Text]:
    for row in table.rows:  # in place, since a large sheet should not be held twice
        row.cells[:] = map(str.strip, row.cells)
    rows = [row for row in table.rows if any(row.cells)]
    if not rows:
        return
    recognised = {row.place for row in rows if row.recognised}
    if opened := bool(table.caption.strip()):
        yield Heading(CAPTION, table.caption, rows[0].place)
    for number, part in enumerate(parts(rows, table.header_rows)):
        if number and opened:
            yield Heading(TITLE if part.above else UNIT, "", (part.above or part.body)[0].place)
        unit = _unit(part) or table.unit
        for block in (it for half in halves(part) for it in _part(half, unit)):
            opened = opened or isinstance(block, Heading)
            yield block._replace(recognised=True) if block.place in recognised else block
    if opened:
        yield Heading(CAPTION, "", rows[-1].place)


def _unit(part: Part) -> str:
    remarks = [row for row in part.above + part.body[-4:] if row.filled <= 3]
    return next((one_line(it)[:180] for row in remarks for it in row.cells if is_unit(it)), "")


def as_line(cells: list[str]) -> str:
    """Cells without names. In a form, a label that ends in a colon is its neighbour's name."""
    line = cells[0] if cells else ""
    for label, cell in pairwise(cells):
        named = label.endswith((":", "：")) and cell and not cell.endswith((":", "："))
        line += (" " * label.endswith(":") if named else CELL_SEPARATOR) + cell
    return line


def _part(part: Part, unit: str) -> Iterator[Heading | Text]:
    for number, row in enumerate(part.above):
        text = " ".join(dict.fromkeys(filter(None, map(one_line, row.cells))))
        if number == 0 and part.body and is_title(text):
            yield from titled(TITLE, text, row.place)
        else:
            yield Text(text, row.place)
    if not part.body:
        return
    if unit:
        yield Heading(UNIT, unit, part.body[0].place)
    if unused := _unused_names(part):
        yield _line(CELL_SEPARATOR.join(unused), part.body[0])
    yield from _body(part)


def _unused_names(part: Part) -> list[str]:
    """A name over an empty column is in no row. With a figure in it, it may have been a value."""
    return [
        name
        for at, name in enumerate(part.names)
        if _FIGURE.search(name) and not any(row.at(at) for row in part.body)
    ]


def _body(part: Part) -> Iterator[Heading | Text]:
    asked = _question_and_answer(part)
    # A name alone in its row may be a record with blanks. It is a group's if the table opens
    # with one, and other names come again and again.
    keys = [row.cells[0] for row in part.body[:200] if any(row.cells[1:]) and row.cells[0]]
    grouped = len(set(keys)) < len(keys) and not any(part.body[0].cells[1:])
    group = ""
    headed = False  # whether the row before was given a heading of its own
    for row in part.body:
        if headed:
            yield Heading(ROW, "", row.place)
        if row.group != group:
            yield Heading(GROUP, group := row.group, row.place)
        cells, headed = [one_line(cell) for cell in row.cells], False
        if row.ragged:
            yield _line(CELL_SEPARATOR.join(filter(None, cells)), row)
            continue
        if (note := _note(cells, grouped)) and (len(part.body) > 1 or not part.names):
            yield from titled(GROUP, note, row.place) if is_title(note) else [Text(note, row.place)]
            continue
        pairs = _long_texts_once(zip_longest(part.names[: len(cells)], cells, fillvalue=""))
        named = [f"{name}: {cell}" if name and cell else cell for name, cell in pairs]
        line = CELL_SEPARATOR.join(once(named)) if part.names else as_line(once(named))
        if asked and all(map(row.at, asked)):
            headed = True
            yield from _answer(row, named, *asked)
        elif len(line.encode()) > STRETCHED:
            headed = True
            yield from _long_row(row, named)
        else:
            yield _line(line, row)


def _line(text: str, row: Row) -> Text:
    return Text(text, row.place, literal=True, row=True)


def _long_texts_once(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A long text that is merged across columns stands once, under all their names."""
    found: list[tuple[str, str]] = []
    first = 0
    for name, cell in pairs:
        if len(cell) > LONGEST_REPEAT and found and cell == found[first][1]:
            if name != found[first][0]:
                found[first] = f"{found[first][0]} / {name}", cell
            found.append(("", ""))
        else:
            first = len(found)
            found.append((name, cell))
    return found


def _note(cells: list[str], grouped: bool) -> str:
    """The text of a row that is no record: a group's name, or a remark."""
    first = cells[0]
    if len(cells) < 2 or (cells[1] and cells[1] != first) or set(cells) - {first, ""}:
        return ""
    heads = (grouped or cells.count(first) >= min(3, len(cells))) and not is_number(first)
    return first if heads or is_finished(first) or re.match(r"\*|\w{1,5}[:：]\D", first) else ""


def _question_and_answer(part: Part) -> tuple[int, int] | None:
    questions = [at for at, name in enumerate(part.names) if _QUESTION.fullmatch(name)]
    answers = [at for at, name in enumerate(part.names) if _ANSWER.fullmatch(name)]
    if questions and answers:
        return questions[0], answers[0]
    sample = [[at for at, cell in enumerate(row.cells) if cell] for row in part.body[:20]]
    columns = sorted({at for row in sample for at in row})
    asking = sum(asks(row) for row in part.body[:20])
    return (columns[0], columns[1]) if len(columns) == 2 and asking > len(sample) / 2 else None


def _answer(row: Row, named: list[str], question: int, answer: int) -> Iterator[Heading | Text]:
    others = [cell for at, cell in enumerate(named) if cell and at not in (question, answer)]
    yield Heading(ROW, row.cells[question], row.place)
    for paragraph in filter(None, map(one_line, row.cells[answer].splitlines())):
        yield Text(paragraph, row.place, literal=True)
    if others:
        yield Text(CELL_SEPARATOR.join(others), row.place, literal=True)


def _long_row(row: Row, named: list[str]) -> Iterator[Heading | Text]:
    """Too long for one passage, so its first cells head all its parts."""
    keys = [cell for cell in named if 0 < len(cell) <= LONGEST_KEY]
    yield Heading(ROW, CELL_SEPARATOR.join(keys[:3]), row.place)
    for cell in dict.fromkeys(filter(None, named)):
        yield Text(cell, row.place, literal=True)
