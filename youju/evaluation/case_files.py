"""Reads a file of labelled cases: JSON lines, CSV or a workbook, as people save them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from agent.result import Status
from knowledge.errors import YoujuError
from youju.evaluation.case import Case, Mark
from youju.question_files import cells
from youju.question_files.columns import listed
from youju.question_files.json_objects import unreadable
from youju.question_files.records import Record, read_records

SAMPLE_CASES = Path(__file__).with_name("samples.jsonl")
MAX_CASES = 100_000


class CaseFile(NamedTuple):
    cases: list[Case]
    problems: list[str]  # what its author should know
    headers: str  # as found, for a message


def read_cases(
    path: Path,
    encodings: Sequence[str] = (),
    question: str | None = None,
    answer: str | None = None,
) -> CaseFile:
    """`question` and `answer` are the headers of those columns, where a user has named them."""
    columns = {"question": question, "answer": answer}
    headers, records, problems = read_records(path, columns, encodings)
    try:
        cases = list(islice(_cases(records, problems), MAX_CASES + 1))
    except ValueError as error:
        raise unreadable(path, error) from None
    if len(cases) > MAX_CASES:
        raise YoujuError("BAD_CASES", f"{path} has more than {MAX_CASES:,} cases. Split it.")
    if not cases:
        raise YoujuError(
            "BAD_CASES",
            f"{path} has no cases. It needs a column or key with `question` (问题) in its name, or "
            "one named by --question-column, and at least one row. Headers found: "
            f"{listed(headers) or 'none'}.",
        )
    return CaseFile(_told_apart(cases, problems), list(dict.fromkeys(problems)), listed(headers))


def _cases(records: list[Record], problems: list[str]) -> Iterator[Case]:
    for record in records:
        if record.error:
            raise ValueError(f"{record.error}. Cases must be CSV, XLSX or JSON lines.")
        case = _case(record, problems)
        if case.question:
            yield case
        elif case.labelled:
            problems.append(f"{case.where}: there is a label but no question, so it was left out.")


def _case(record: Record, problems: list[str]) -> Case:
    def many(field: str, separator: str) -> tuple[str, ...]:
        return record.read_all(field, lambda values: cells.items(values, separator))

    def some(field: str, separator: str) -> tuple[str, ...]:
        return tuple(item for item in many(field, separator) if not cells.is_none(item))

    one = record.read
    answers = many("answer", cells.ANSWERS)
    status = one("expected_status", cells.status) or _status(one("status", cells.text), problems)
    if any(map(cells.is_refusal, answers)) or one("answerable", cells.yes_or_no) is False:
        status = Status.NO_EVIDENCE
    answers = tuple(answer for answer in answers if not cells.is_refusal(answer))
    tools = tuple(tool.lower() for tool in some("tools", cells.TOOLS))
    names_tools = many("tools", cells.TOOLS) or [] in record.values.get("tools", ())
    case = Case(
        id=one("id", cells.text) or record.where,
        where=record.where,
        question=one("question", cells.text),
        history=one("history", cells.turns),
        answers=answers,
        evidence=some("evidence", cells.EVIDENCE),
        conditions=some("conditions", cells.ITEMS),
        sources=some("source", cells.ITEMS),
        status=status,
        tools=tools if names_tools else None,
    )
    if (right := one("mark", cells.yes_or_no)) is None:
        return case
    quote, status = one("given_quote", cells.text), one("given_status", cells.status)
    case = replace(case, mark=Mark(right, one("given_answer", cells.text), quote))
    if right and not case.labelled:  # what was marked right is the label from now on
        return replace(case, evidence=(quote,) if quote else (), status=status)
    return case


def _status(value: str, problems: list[str]) -> Status | None:
    """A column named just `status` may be about the labelling itself: Done, Rejected, 已审核."""
    if cells.is_refusal(value):
        return Status.NO_EVIDENCE
    if value in Status.__members__ or value.upper() in (Status.ANSWERED, Status.APPROVAL_REQUIRED):
        return Status(value.upper())
    if value:
        problems.append(
            "The status column has values that are not statuses, such as ANSWERED. They were "
            "ignored. Name it `expected status` to have each one checked."
        )
    return None


def _told_apart(cases: list[Case], problems: list[str]) -> list[Case]:
    counts = Counter(case.id for case in cases)
    if repeated := [id for id, count in counts.items() if count > 1]:
        names = ", ".join(repeated[:5]) + ", …" * (len(repeated) > 5)
        problems.append(f"Some ids stand more than once ({names}). Every row was scored.")
    return [replace(c, id=f"{c.id} ({c.where})") if counts[c.id] > 1 else c for c in cases]
