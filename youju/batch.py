"""The questions of `youju ask --batch`."""

from pathlib import Path
from typing import NamedTuple

from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from tools.tool import Rejected
from youju.question_files import cells
from youju.question_files.columns import listed
from youju.question_files.json_objects import unreadable
from youju.question_files.records import Record, read_records


class Case(NamedTuple):
    """A bad line is a case with an error, so that it gets its result and the rest still run."""

    id: str | int | None
    question: str = ""
    history: tuple[Turn, ...] = ()
    error: YoujuError | None = None


def read_batch(path: Path) -> list[Case]:
    headers, records, _ = read_records(path, {"question": None})
    if headers and not records:
        raise unreadable(path, f"it has no row under a `question` header. Found: {listed(headers)}")
    return list(map(_case, records))


def _case(record: Record) -> Case:
    id, question = cells.identifier(record.first("id")), record.first("question")
    why = record.error or f"{record.where}, question: must be given, as text"
    try:
        if isinstance(question, str):
            return Case(id, question, record.read("history", cells.turns))
    except ValueError as error:
        why = str(error)
    return Case(id, error=Rejected("INVALID_REQUEST", why[0].upper() + why[1:]))
