"""The rows of a table or the objects of a JSON file, as values by field."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from knowledge.errors import YoujuError
from knowledge.readers import FORMATS, Sheet, read_rows
from youju.question_files.columns import Columns, candidates, choose, fields_of
from youju.question_files.json_objects import JsonObject, read_objects, unreadable

HEADER_WITHIN = 30  # rows, below any title and instructions

T = TypeVar("T")


class Record(NamedTuple):
    where: str  # such as "Sheet2 row 7"
    values: dict[str, list[object]]  # one for each column of the field
    error: str = ""  # why it could not be read

    def first(self, field: str) -> object:
        return self.values.get(field, [None])[0]

    def read(self, field: str, parse: Callable[[object], T]) -> T:
        return self.read_all(field, lambda values: parse(values[0]))

    def read_all(self, field: str, parse: Callable[[list[object]], T]) -> T:
        try:
            return parse(self.values.get(field, [None]))
        except ValueError as error:
            raise ValueError(f"{self.where}, {field.replace('_', ' ')}: {error}") from None


class QuestionFile(NamedTuple):
    headers: list[str]  # of all its sheets or lines, for a message
    records: list[Record]
    notes: list[str]  # what its author should know


def read_records(path: Path, columns: Columns, encodings: Sequence[str] = ()) -> QuestionFile:
    is_table = path.suffix.lower() in (*FORMATS["workbook"], *FORMATS["delimited"])
    objects = [] if is_table else list(read_objects(path, encodings))
    try:
        if is_table:
            return _of_sheets(read_rows(path, encodings), columns)
        return _of_objects(objects, columns)
    except (YoujuError, ValueError) as error:
        raise unreadable(path, error) from None


def _of_objects(objects: list[JsonObject], columns: Columns) -> QuestionFile:
    keys = list(dict.fromkeys(key for each in objects for key in each.fields))
    chosen, notes = choose(keys, columns)
    records = [
        Record(where, _by_field(fields_of(list(fields), chosen), list(fields.values())), error)
        for where, fields, error in objects
    ]
    return QuestionFile(keys, records, notes)


def _of_sheets(sheets: list[Sheet], columns: Columns) -> QuestionFile:
    sheets = [sheet for sheet in sheets if sheet.rows]
    file = QuestionFile([], [], [])
    for sheet in sheets:
        rows = [cells for _, cells in sheet.rows[:HEADER_WITHIN]]
        top = max(range(len(rows)), key=lambda at: _as_header(rows[at], columns))
        headers = rows[top]
        file.headers.extend(header for header in headers if header not in file.headers)
        if not _as_header(headers, columns)[0]:
            if len(sheets) > 1:
                file.notes.append(f"Sheet {sheet.name} has no question column, and was left out.")
            continue
        chosen, notes = choose(headers, columns)
        fields = fields_of(headers, chosen)
        file.notes.extend(notes)
        for number, cells in sheet.rows[top + 1 :]:
            if cells != headers:  # as repeated where tables were pasted together
                where = f"{sheet.name} row {number}" if len(sheets) > 1 else f"row {number}"
                file.records.append(Record(where, _by_field(fields, cells)))
    return file


def _as_header(cells: list[str], columns: Columns) -> tuple[bool, bool, int]:
    """How well a row would do. A title above it may say 问题 too, and so may a question below."""
    fields = fields_of(cells, columns)
    named = "question" in fields
    guessed = not columns["question"] and bool(candidates(cells, "question"))
    return named or guessed, sum(map(bool, cells)) > 1, len(fields) * named


def _by_field(fields: dict[str, list[int]], cells: Sequence[object]) -> dict[str, list[object]]:
    return {
        field: [cells[at] if at < len(cells) else None for at in columns]
        for field, columns in fields.items()
    }
