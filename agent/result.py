"""What every way in gets back. It is plain JSON as it stands."""

from enum import StrEnum
from typing import Any, NotRequired

# Pydantic, which describes these for the HTTP API, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

from agent.request import Mode, Request, new_id
from knowledge.errors import YoujuError
from knowledge.language import language_of
from knowledge.passage import Passage, Place
from tools.tool import Rejected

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


class Result(TypedDict):
    id: str | int
    mode: Mode
    stage: int
    status: Status
    answer: str
    citations: list[Citation]
    candidates: list[Candidate]
    closest: list[Candidate]  # where no answer was found: sections that are none, but may help
    checked: dict[str, int] | None  # how many of the claims shown were checked in each way
    context_ids: list[str]
    tool_calls: int
    trace: list[Step]
    memory: list[str]
    data: dict[str, Any] | None
    notices: list[Notice]
    usage: dict[str, int] | None
    fallback: str | None
    error: Notice | None


def status_of_error(error: YoujuError) -> Status:
    if error.code == "APPROVAL_REQUIRED":
        return Status.APPROVAL_REQUIRED
    if error.code in ("LIMIT_REACHED", "DEADLINE"):
        return Status.LIMIT_REACHED
    return Status.REJECTED if isinstance(error, Rejected) else Status.FAILED


def failure(request: Request, error: YoujuError) -> Result:
    """The result of a request that failed before any runner could take it."""
    message = error.message.say(language_of(request.question))
    notice: Notice = {"code": error.code, "message": message}
    return {**without_run(request, status_of_error(error), message), "error": notice}


def without_run(request: Request, status: Status, message: str) -> Result:
    """A result for which nothing was run."""
    return {
        "id": new_id(),
        "mode": request.model or "simulated",
        "stage": request.stage,
        "status": status,
        "answer": message,
        "citations": [],
        "candidates": [],
        "closest": [],
        "checked": None,
        "context_ids": [],
        "tool_calls": 0,
        "trace": [],
        "memory": [],
        "data": None,
        "notices": [],
        "usage": None,
        "fallback": None,
        "error": None,
    }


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
