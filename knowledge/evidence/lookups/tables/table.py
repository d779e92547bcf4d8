"""A whole table, read back from the rows of its passages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.evidence.bounds import Bound
from knowledge.evidence.sections import section_of
from knowledge.figures import amount_of, figures
from knowledge.index.reader import Reader
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import CELL_SEPARATOR

MAX_PASSAGES = 5000  # some 30,000 rows
_AMOUNT = re.compile(
    r"(-?)([A-Z]{0,3}[$£€¥￥] ?|(?:USD|EUR|GBP|CNY|RMB) ?)?"
    r"(-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)([^0-9]{0,12})"
)
_MONEY = "(?i)price|cost|amount|fee|total|value|salary|[$£€¥]|usd|价|金额|费|工资|薪|元"
_NO_VALUE = frozenset({"-", "--", "–", "—", "/", "?", "n/a", "na", "tbd", "tbc", "无", "待定"})
_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?:?|sum|average|[合总總小共] ?[计計][:：]?|平均")


class Row(NamedTuple):
    quote: Quote
    cells: dict[str, str]  # by the name of their column


class Amounts(NamedTuple):
    """A column whose cells all are amounts in one unit."""

    values: dict[str, Decimal]  # by the cell's text
    before: str  # what is written around each number
    after: str
    is_money: bool


class Table:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.cells: dict[str, set[str]] = {}  # the different ones of each column
        for row in rows:
            for column, cell in row.cells.items():
                self.cells.setdefault(column, set()).add(cell)
        self.key = next(iter(self.cells), "")  # the first column, often of serial numbers

    @cached_property
    def amounts(self) -> dict[str, Amounts]:
        columns = (column for column in self.cells if column != self.key)
        return {c: found for c in columns if (found := _amounts(c, self._filled(c)))}

    @cached_property
    def days(self) -> dict[str, dict[str, int]]:
        """Each cell's day as an ordinal, in columns whose dates all can be read in one way only."""
        days = {}
        for column in self.cells:
            with suppress(YoujuError):
                days[column] = {cell: parse_date(cell).toordinal() for cell in self._filled(column)}
        return {column: found for column, found in days.items() if found}

    @cached_property
    def groups(self) -> set[str]:
        """The columns of names that several rows share."""
        names = self.cells.keys() - self.amounts.keys() - self.days.keys()
        return {c for c in names if len(self.cells[c]) < sum(c in row.cells for row in self.rows)}

    def within(self, bound: Bound) -> dict[str, set[str]]:
        """The cells that meet it, for each column that it may be on."""
        if not bound.figure:
            return {column: bound.admitted(days) for column, days in self.days.items()}
        return {
            column: scaled.admitted(amounts.values)
            for column, amounts in self.amounts.items()
            if (scaled := _in_units_of(bound, column, amounts))
        }

    def _filled(self, column: str) -> Iterator[str]:
        return (cell for cell in self.cells[column] if cell.lower() not in _NO_VALUE)


def table_of(reader: Reader, passage: Passage) -> Table | None:
    """The one that a passage holds rows of, without its totals. None if it cannot all be read.

    A sheet's table may run on under other headings; any other ends with its section.
    """
    if passage.place.row:
        passages = reader.document(passage.source, 0, MAX_PASSAGES + 1)
    else:
        passages = section_of(reader, passage, MAX_PASSAGES)
    if len(passages) > MAX_PASSAGES or not (own := rows_of(passage)):
        return None
    passages = [p for p in passages if p.place.sheet == passage.place.sheet]
    if any(CELL_SEPARATOR in p.heading.rpartition(HEADING_SEPARATOR)[2] for p in passages):
        return None  # a row too long for one passage stands under a heading of its own
    known = {column for row in own for column in row.cells}
    rows = (
        r for p in passages for r in rows_of(p) if 2 * len(known & r.cells.keys()) > len(r.cells)
    )
    return Table([row for row in rows if not _TOTAL.fullmatch(next(iter(row.cells.values())))])


def rows_of(passage: Passage) -> list[Row]:
    rows = []
    for line in re.finditer(r"[^\n\t]+", passage.text):
        cells = [cell.partition(": ") for cell in line[0].split(CELL_SEPARATOR)]
        if len(cells) > 1 and all(colon for _, colon, _ in cells[1:]):
            named = {name if colon else "": value or name for name, colon, value in cells}
            rows.append(Row(Quote(passage, *line.span()), named))
    return rows


def _amounts(column: str, cells: Iterator[str]) -> Amounts | None:
    values, units = {}, set()
    for cell in cells:
        if not (match := _AMOUNT.fullmatch(cell)):
            return None
        minus, before, number, after = match.groups("")
        values[cell] = Decimal(number.replace(",", "")) * (-1 if minus else 1)
        units.add((before, after))
    if len({(before.strip(), after.strip().removesuffix("s")) for before, after in units}) != 1:
        return None
    before, after = max(units)  # the plural
    return Amounts(values, before, after, bool(before or re.search(_MONEY, f"{column} {after}")))


def _in_units_of(bound: Bound, column: str, amounts: Amounts) -> Bound | None:
    """50万 is 50 in a column 金额(万元). None if the column measures something else."""
    if not bound.figure or re.fullmatch("[0-9.,]+", bound.said):
        return bound
    in_heading = "".join(re.findall(r"[(（]([^()（）]+)[)）]", column)[-1:])
    one = figures(f"{amounts.before}1 {amounts.after.strip() or in_heading}")
    if len(one) != 1 or (in_heading and (one[0].value, one[0].unit) == ("1", "")):
        return None  # a unit that is not known may be a thousand
    (size, unit), (value, own_unit) = amount_of(one[0]), amount_of(bound.figure)
    fits = amounts.is_money == (bound.figure.dimension == "money") if not unit else unit == own_unit
    scaled = Decimal(value) / Decimal(size)
    return bound._replace(least=scaled, most=scaled) if fits or not own_unit else None
