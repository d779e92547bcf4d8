"""The rows of a table or the lines of a JSON file, as values by field."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from knowledge.errors import YoujuError
from knowledge.readers import FORMATS, Sheet, read_rows
from knowledge.readers.decoding import read_text
from youju.evaluation.cases.columns import Chosen, candidates, choose, fields_of

HEADER_WITHIN = 30  # rows, below any title and instructions


class Record(NamedTuple):
    where: str
    values: dict[str, list[object]]  # one for each column of the field


class Table(NamedTuple):
    headers: list[str]  # of all its sheets or lines, for a message
    records: list[Record]


def read_table(path: Path, encodings: Sequence[str], given: Chosen, problems: list[str]) -> Table:
    if path.suffix.lower() in (*FORMATS["workbook"], *FORMATS["delimited"]):
        return _of_sheets(read_rows(path, encodings), given, problems)
    text = read_text(path, encodings)
    if text.lstrip()[:1] not in "{[" and path.suffix.lower() not in FORMATS["records"]:
        raise YoujuError("BAD_CASES", "not a file of cases; save it as CSV, XLSX or JSON lines")
    objects = {where: _object(where, value) for where, value in _values(text)}
    keys = list(dict.fromkeys(key for each in objects.values() for key in each))
    chosen = choose(keys, given, problems)
    records = [
        Record(where, _by_field(fields_of(list(each), chosen), list(each.values())))
        for where, each in objects.items()
    ]
    return Table(keys, records)


def _of_sheets(sheets: list[Sheet], given: Chosen, problems: list[str]) -> Table:
    sheets = [sheet for sheet in sheets if sheet.rows]
    table = Table([], [])
    for sheet in sheets:
        rows = [cells for _, cells in sheet.rows[:HEADER_WITHIN]]
        top = max(range(len(rows)), key=lambda at: _as_header(rows[at], given))
        headers = rows[top]
        table.headers.extend(header for header in headers if header not in table.headers)
        if not _as_header(headers, given)[0]:
            if len(sheets) > 1:
                problems.append(f"Sheet {sheet.name} has no question column, and was left out.")
            continue
        fields = fields_of(headers, choose(headers, given, problems))
        for number, cells in sheet.rows[top + 1 :]:
            if cells != headers:  # as repeated where tables were pasted together
                where = f"{sheet.name} row {number}" if len(sheets) > 1 else f"row {number}"
                table.records.append(Record(where, _by_field(fields, cells)))
    return table


def _as_header(cells: list[str], given: Chosen) -> tuple[bool, bool, int]:
    """How well a row would do. A title above it may say 问题 too, and so may a question below."""
    fields = fields_of(cells, given)
    named = "question" in fields
    guessed = "question" not in given and bool(candidates(cells, "question"))
    return named or guessed, sum(map(bool, cells)) > 1, len(fields) * named


def _values(text: str) -> Iterator[tuple[str, object]]:
    """JSON lines, or one JSON list."""
    if text.lstrip().startswith("["):
        whole = _parsed("the list", text)
        assert isinstance(whole, list)
        yield from ((f"item {number}", value) for number, value in enumerate(whole, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield f"line {number}", _parsed(f"line {number}", line.strip().removeprefix("\ufeff"))


def _parsed(where: str, text: str) -> object:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        why = str(error).replace("line 1 ", "")
        raise YoujuError("BAD_CASES", f"{where} is not valid JSON: {why}") from None


def _object(where: str, value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise YoujuError("BAD_CASES", f"{where} must be a JSON object with a `question`")
    return value


def _by_field(fields: dict[str, list[int]], cells: Sequence[object]) -> dict[str, list[object]]:
    return {
        field: [cells[at] if at < len(cells) else None for at in columns]
        for field, columns in fields.items()
    }
