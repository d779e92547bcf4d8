"""The rows of a table that match a question, and their number, total, average or extreme.

Code works these out over the whole table. A question that asks for a set of rows in words that it
does not understand is refused, since a few likely rows would pass for all of them.
"""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from knowledge.document_names import path_words
from knowledge.evidence.codes import subject
from knowledge.evidence.excerpts.widening import SHORT_TABLE
from knowledge.evidence.lookups.tables.question import ADDING, LISTING, OPERATIONS, TableQuestion
from knowledge.evidence.lookups.tables.table import Amounts, Row, Table, rows_of, table_of
from knowledge.evidence.query import Query
from knowledge.evidence.results import Finding, Tally
from knowledge.index.reader import Reader
from knowledge.normalising import normalise
from knowledge.passage import Passage

MAX_LISTED, MAX_BESIDE = 25, 10  # rows: where they are asked for, and beside a figure
FIRST_FEW = 5  # beside a figure, where there are more
_OF_ROWS = "|".join([LISTING, *OPERATIONS.values()])


def matching_rows(reader: Reader, query: Query, passage: Passage, first: bool) -> Finding | None:
    """`passage` holds rows, and is the `first` of the candidates or comes soon after it."""
    of_rows = bool(re.search(_OF_ROWS, normalise(query.text)))
    if not (of_rows or first):
        return None
    name = normalise(f"{path_words(passage.source)} {passage.heading} {passage.place.sheet or ''}")
    if named := _row_by_code(reader, query, passage):
        asked = _question(Table([named]), name, [query.text], reader.day)
        return _plain_row(asked, named, query) if first and asked.understood else None
    refusal = Finding() if of_rows and first else None
    if not (table := table_of(reader, passage)):
        return refusal
    asked = _question(table, name, query.questions, reader.day)
    rows = [row for row in table.rows if all(each.passes(row) for each in asked.filters)]
    literal = all(each.literal for each in asked.filters)
    if not asked.understood or not (asked.filters or of_rows):
        is_long = passage.place.row or len(table.rows) > SHORT_TABLE  # else it is shown whole
        adds_up = asked.operation in ADDING and query.kind.name != "duration"
        of_several = is_long or (adds_up and (asked.filters or asked.counted() == table.key))
        return refusal if (of_several and len(rows) != 1) or not literal else None
    # In a page, words that only name its headings may as well ask about its prose.
    if not (asked.filters or passage.place.row or (asked.operation and first)):
        return None
    if query.codes:  # RTX-210S is no RTX-210
        rows = [
            r for r in rows if subject(normalise(r.quote.text), query.codes, False) is not False
        ]
    if not rows:
        return Finding() if of_rows or len(asked.filters) > 1 else None
    reads_a_cell = asked.operation in (None, "sum", "average") or asked.counted()
    if len(rows) == 1 and literal and reads_a_cell:
        return _plain_row(asked, rows[0], query) if first else None
    is_unclear = asked.is_doubtful() or asked.is_grouped()
    return Finding() if is_unclear else _worked_out(table, asked, rows)


def _plain_row(asked: TableQuestion, row: Row, query: Query) -> Finding | None:
    """Only if its cells are asked for in full: 张三 is not 张三丰."""
    said = normalise(" ".join(query.questions))
    cells = (row.cells.get(column, "") for each in asked.filters for column in each.allowed)
    fits = asked.filters and all(each.literal and each.passes(row) for each in asked.filters)
    is_named = fits and all(normalise(cell) in said for cell in cells)
    return Finding([row.quote], marked=[row.quote], is_one_row=True) if is_named else None


def _row_by_code(reader: Reader, query: Query, passage: Passage) -> Row | None:
    """The one with a code that stands nowhere else, so that the rest need not be read."""
    if len(query.codes) != 1 or sum(reader.frequencies(query.codes).values()) != 1:
        return None
    rows = [r for r in rows_of(passage) if subject(normalise(r.quote.text), query.codes, False)]
    return rows[0] if len(rows) == 1 else None


def _question(table: Table, name: str, questions: list[str], day: str) -> TableQuestion:
    """The last one, with what it keeps of those before it."""
    asked = TableQuestion(table, name, normalise(questions[-1]), date.fromisoformat(day))
    if questions[1:] and asked.leans():
        asked.follow(_question(table, name, questions[:-1], day))
    return asked


def _worked_out(table: Table, asked: TableQuestion, rows: list[Row]) -> Finding:
    tally = Tally(len(rows), len(table.rows), [each.said for each in asked.filters])
    if asked.operation is None:
        return _finding(tally, rows[:MAX_LISTED])
    few = rows if len(rows) <= MAX_BESIDE else rows[:FIRST_FEW]
    if asked.operation == "count":
        if not (column := asked.counted()):
            return _finding(tally, few)
        if column in table.amounts:  # "how many days" is in each row, and no count of them
            return _finding(tally, rows[:MAX_LISTED])
        different = len({row.cells[column] for row in rows if column in row.cells})
        counted = tally._replace(operation="count", column=column, value=str(different))
        return _finding(tally if different == len(rows) else counted, few)
    if not (column := asked.measured()):
        return Finding()
    of_days = asked.operation in ("earliest", "latest")
    values: Mapping[str, Decimal | int]
    values = table.days[column] if of_days else table.amounts[column].values
    valued = [(values[cell], row) for row in rows if (cell := row.cells.get(column, "")) in values]
    if not valued:
        return Finding()
    tally = tally._replace(operation=asked.operation, column=column, blank=len(rows) - len(valued))
    if asked.operation in ("sum", "average"):
        total = Decimal(sum(value for value, _ in valued))
        result = total if asked.operation == "sum" else _mean(total, len(valued))
        return _finding(tally._replace(value=_written(result, table.amounts[column])), few)
    top = (max if asked.operation in ("largest", "latest") else min)(value for value, _ in valued)
    rows = [row for value, row in valued if value == top]
    return _finding(tally._replace(value=rows[0].cells[column], tied=len(rows)), rows[:MAX_LISTED])


def _finding(tally: Tally, rows: list[Row]) -> Finding:
    quotes = [row.quote for row in rows]
    return Finding(quotes, marked=quotes * (len(quotes) == 1), tally=tally)


def _mean(total: Decimal, count: int) -> Decimal:
    """To two places more than the cells have."""
    return round(total / count, 2 - int(total.as_tuple().exponent)).normalize()


def _written(value: Decimal, like: Amounts) -> str:
    return f"{'-' * (value < 0)}{like.before}{abs(value):,f}{like.after}"
