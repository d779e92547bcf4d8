"""Writes a table as lines that each make sense alone: `Column: value | Column: value`."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from knowledge.readers.blocks import (
    CAPTION,
    GROUP,
    ROW,
    TITLE,
    UNIT,
    Heading,
    Row,
    Table,
    Text,
    one_line,
)
from knowledge.readers.cut_points import STRETCHED
from knowledge.readers.headings import is_title, titled
from knowledge.readers.tables import headers
from knowledge.readers.tables.captions import is_unit
from knowledge.sentences import CELL_SEPARATOR, is_finished

LONGEST_REPEAT = 25  # characters
LONGEST_KEY = 60  # characters of a cell that can stand for its row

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
    parts = (it for side in _side_by_side(rows) for it in headers.parts(side, table.header_rows))
    for number, part in enumerate(parts):
        if number and opened:
            yield Heading(TITLE if part.above else UNIT, "", (part.above or part.body)[0].place)
        unit = _unit(part) or table.unit
        for block in (it for half in _halves(part) for it in _part(half, unit)):
            opened = opened or isinstance(block, Heading)
            yield block._replace(recognised=True) if block.place in recognised else block
    if opened:
        yield Heading(CAPTION, "", rows[-1].place)


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Parts them at each empty column that has another table to its right, with its own labels."""
    sample = [row.cells for row in rows[: headers.SAMPLE] if len(set(row.cells) - {""}) > 1]
    filled = sorted({at for cells in sample for at, cell in enumerate(cells) if cell})
    starts = [0]
    for at, (before, first) in enumerate(pairwise(filled), 1):
        labels = [cell for cells in sample for cell in cells[first : first + 1] if cell]
        worded = 2 * sum(map(headers.is_number, labels)) < len(labels) - 1 > 0
        counted = labels[1:3] == ["1", "2"] or labels[0] == sample[0][filled[0]]
        wide = filled[at - 2 : at - 1] >= starts[-1:] and first + 1 in filled
        if first > before + 1 and wide and (worded or counted):
            between = (row.cells for row in rows if any(row.cells[before + 1 : first]))
            starts += [first] * all(len(set(cells) - {""}) == 1 for cells in between)
    if len(starts) == 1:
        return [rows]
    sides = (
        [
            row._replace(
                cells=cells,
                stressed=[it - start for it in row.stressed if 0 <= it - start < len(cells)],
            )
            for row in rows
            if any(cells := row.cells[start:stop])
        ]
        for start, stop in zip(starts, [*starts[1:], None], strict=True)
    )
    return list(sides)


def _halves(part: headers.Part) -> list[headers.Part]:
    """Where the names repeat after a second column of labels, as a balance sheet's two sides do."""
    names = part.names
    for width in (it for it in range(2, len(names) // 2 + 1) if len(names) % it == 0):
        starts = range(0, len(names), width)
        if all(names[at + 1 : at + width] == names[1:width] for at in starts) and all(
            names[1:width]
        ):
            labels = "".join(it for row in part.body[:20] for it in row.cells[width : width + 1])
            if names[width] == names[0] or sum(map(str.isalpha, labels)) > len(labels) / 2:
                return [
                    headers.Part(
                        part.above * (not at),
                        names[at : at + width],
                        [
                            it._replace(cells=own)
                            for it in part.body
                            if any(own := it.cells[at : at + width])
                        ],
                    )
                    for at in starts
                ]
    return [part]


def _unit(part: headers.Part) -> str:
    remarks = [row for row in part.above + part.body[-4:] if len(set(row.cells) - {""}) <= 3]
    return next((one_line(it)[:180] for row in remarks for it in row.cells if is_unit(it)), "")


def as_line(cells: list[str]) -> str:
    """Cells without names. In a form, a label that ends in a colon is its neighbour's name."""
    line = cells[0] if cells else ""
    for label, cell in pairwise(cells):
        named = label.endswith((":", "：")) and cell and not cell.endswith((":", "："))
        line += (" " * label.endswith(":") if named else CELL_SEPARATOR) + cell
    return line


def _part(part: headers.Part, unit: str) -> Iterator[Heading | Text]:
    for number, row in enumerate(part.above):
        text = " ".join(dict.fromkeys(filter(None, map(one_line, row.cells))))
        if number == 0 and part.body and is_title(text):
            yield from titled(TITLE, text, row.place)
        else:
            yield Text(text, row.place)
    if part.body and unit:
        yield Heading(UNIT, unit, part.body[0].place)
    # A name over an empty column is in no row. With a figure in it, it may have been a value.
    idle = [
        name
        for at, name in enumerate(part.names)
        if re.search(r"(?<![A-Za-z\d])(?!(?:19|20)\d\d\b)\d", name)
        and not any(row.cells[at : at + 1] > [""] for row in part.body)
    ]
    if idle and part.body:
        yield Text(CELL_SEPARATOR.join(idle), part.body[0].place, literal=True, row=True)
    group = ""
    asked = _question_and_answer(part)
    # A name alone in its row may be a record with blanks. It is a group's if the table opens
    # with one, and other names come again and again.
    keys = [row.cells[0] for row in part.body[:200] if any(row.cells[1:]) and row.cells[0]]
    grouped = len(set(keys)) < len(keys) and not any(part.body[0].cells[1:])
    in_row = False  # whether the row before was given a heading of its own
    for row in part.body:
        if in_row:
            yield Heading(ROW, "", row.place)
        in_row = False
        if row.group != group:
            yield Heading(GROUP, group := row.group, row.place)
        cells = [one_line(cell) for cell in row.cells]
        if row.ragged:
            yield Text(CELL_SEPARATOR.join(filter(None, cells)), row.place, literal=True, row=True)
            continue
        if note := _note(cells, grouped):
            yield from titled(GROUP, note, row.place) if is_title(note) else [Text(note, row.place)]
            continue
        pairs = zip_longest(part.names[: len(cells)], cells, fillvalue="")
        named = [f"{name}: {cell}" if name and cell else cell for name, cell in _once(pairs)]
        # A merged cell leaves copies. Without names, equal figures are still two figures.
        kept = [
            it
            for at, it in enumerate(named)
            if it and (it != named[at - 1] or not at or headers.is_number(it))
        ]
        line = CELL_SEPARATOR.join(kept) if part.names else as_line(kept)
        if asked and len(cells) > max(asked) and all(cells[column] for column in asked):
            in_row = True
            yield from _answer(row, named, *asked)
        elif len(line.encode()) > STRETCHED:
            in_row = True
            yield from _long_row(row, named)
        else:
            yield Text(line, row.place, literal=True, row=True)


def _once(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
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
    heads = (grouped or cells.count(first) >= min(3, len(cells))) and not headers.is_number(first)
    return first if heads or is_finished(first) or re.match(r"\*|\w{1,5}[:：]\D", first) else ""


def _question_and_answer(part: headers.Part) -> tuple[int, int] | None:
    questions = [at for at, name in enumerate(part.names) if _QUESTION.fullmatch(name)]
    answers = [at for at, name in enumerate(part.names) if _ANSWER.fullmatch(name)]
    if questions and answers:
        return questions[0], answers[0]
    sample = [[at for at, cell in enumerate(row.cells) if cell] for row in part.body[:20]]
    columns = sorted({at for row in sample for at in row})
    asking = sum(headers.asks(row) for row in part.body[:20])
    return (columns[0], columns[1]) if len(columns) == 2 and asking > len(sample) / 2 else None


def _answer(row: Row, named: list[str], question: int, answer: int) -> Iterator[Heading | Text]:
    others = [cell for at, cell in enumerate(named) if cell and at not in (question, answer)]
    yield Heading(ROW, row.cells[question], row.place)
    yield from _paragraphs(row.cells[answer], row)
    if others:
        yield Text(CELL_SEPARATOR.join(others), row.place, literal=True)


def _long_row(row: Row, named: list[str]) -> Iterator[Heading | Text]:
    """Too long for one passage, so its first cells head all its parts."""
    keys = [cell for cell in named if 0 < len(cell) <= LONGEST_KEY]
    yield Heading(ROW, CELL_SEPARATOR.join(keys[:3]), row.place)
    for cell in dict.fromkeys(filter(None, named)):
        yield Text(cell, row.place, literal=True)


def _paragraphs(cell: str, row: Row) -> Iterator[Text]:
    for paragraph in filter(None, map(one_line, cell.splitlines())):
        yield Text(paragraph, row.place, literal=True)
