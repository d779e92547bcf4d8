"""What every way in gets back. It is plain JSON as it stands."""

from enum import StrEnum
from typing import Any, NamedTuple, NotRequired

# Pydantic, which describes these for the HTTP API, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

from agent.request import Mode
from knowledge.passage import Passage, Place

# Where an argument came from, such as {"from": "document", "source": ..., "passage_id": ...}.
Source = dict[str, str]


class Status(StrEnum):
    ANSWERED = "ANSWERED"
    NO_EVIDENCE = "NO_EVIDENCE"
    DONE = "DONE"
    APPROVAL_REQUIRED = "APPROVAL_REQUIRED"
    LIMIT_REACHED = "LIMIT_REACHED"
    REJECTED = "REJECTED"
    FAILED = "FAILED"


class Located(TypedDict):
    source: str
    heading: str
    line: int | None
    page: int | None
    sheet: str | None
    row: int | None
    version: str | None
    effective: str | None
    expires: str | None
    recognised: bool  # read from a picture, so it may hold misread characters


class Citation(Located):
    passage_id: str
    quote: str


class Candidate(Located):
    id: str
    text: str
    score: NotRequired[float]


class Step(TypedDict):
    tool: str
    outcome: str
    sources: NotRequired[dict[str, Source]]
    approval_id: NotRequired[str]


class Notice(TypedDict):
    code: str
    message: str


class Checked(NamedTuple):
    """How many of the claims shown were checked in each way, and how many were replaced."""

    exact_quote: int = 0
    code: int = 0
    second_opinion: int = 0
    replaced: int = 0


class Result(TypedDict):
    id: str | int
    mode: Mode
    stage: int
    status: Status
    answer: str
    citations: list[Citation]
    candidates: list[Candidate]
    closest: list[Candidate]  # where no answer was found: sections that are none, but may help
    checked: dict[str, int] | None  # as `Checked` counts them
    context_ids: list[str]
    tool_calls: int
    trace: list[Step]
    memory: list[str]
    data: dict[str, Any] | None
    notices: list[Notice]
    usage: dict[str, int] | None
    fallback: str | None
    error: Notice | None


def located(passage: Passage, place: Place) -> Located:
    return {
        "source": passage.source,
        "heading": passage.heading,
        "line": place.line,
        "page": place.page,
        "sheet": place.sheet,
        "row": place.row,
        "version": passage.version,
        "effective": passage.effective,
        "expires": passage.expires,
        "recognised": passage.recognised,
    }


def candidate(passage: Passage, score: float) -> Candidate:
    where = located(passage, passage.place)
    return {"id": passage.id, **where, "text": passage.text, "score": round(score, 3)}
