"""A whole table, read back from the rows of its passages."""

import re
from decimal import Decimal
from typing import NamedTuple

from knowledge.evidence.sections import section_of
from knowledge.index.reader import Reader
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import CELL_SEPARATOR

MAX_PASSAGES = 5000  # some 30,000 rows
_NUMBER = r"-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"


class Row(NamedTuple):
    quote: Quote
    cells: dict[str, str]  # by the name of their column


class Table(NamedTuple):
    rows: list[Row]
    columns: list[str]

    def numbers(self, column: str) -> dict[str, Decimal] | None:
        """The value of each of a column's cells, if they all are amounts in one unit."""
        numbers, units = {}, set()
        for cell in {row.cells[column] for row in self.rows if column in row.cells}:
            if len(found := re.findall(_NUMBER, cell)) != 1:
                return None
            numbers[cell] = Decimal(found[0].replace(",", ""))
            units.add(cell.replace(found[0], "").strip().removesuffix("s"))
        return numbers if len(units) == 1 else None


def table_of(reader: Reader, passage: Passage) -> Table | None:
    """The one that a passage holds rows of. None if it cannot all be read as rows.

    A sheet's table may run on under other headings; any other ends with its section.
    """
    if passage.place.row:
        passages = reader.document(passage.source, 0, MAX_PASSAGES + 1)
    else:
        passages = section_of(reader, passage, MAX_PASSAGES)
    if len(passages) > MAX_PASSAGES or not (own := _rows(passage)):
        return None
    passages = [p for p in passages if p.place.sheet == passage.place.sheet]
    if any(CELL_SEPARATOR in p.heading.rpartition(HEADING_SEPARATOR)[2] for p in passages):
        return None  # a row too long for one passage stands under a heading of its own
    known = {column for row in own for column in row.cells}
    rows = [r for p in passages for r in _rows(p) if 2 * len(known & r.cells.keys()) > len(r.cells)]
    return Table(rows, list(dict.fromkeys(column for row in rows for column in row.cells)))


def _rows(passage: Passage) -> list[Row]:
    rows = []
    for line in re.finditer(r"[^\n\t]+", passage.text):
        cells = [cell.partition(": ") for cell in line[0].split(CELL_SEPARATOR)]
        if len(cells) > 1 and all(colon for _, colon, _ in cells[1:]):
            named = {name if colon else "": value or name for name, colon, value in cells}
            rows.append(Row(Quote(passage, *line.span()), named))
    return rows
