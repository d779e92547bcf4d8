"""Marking answers, and telling the documents' owners what is missing."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field
from pydantic_core import to_json
from typing_extensions import TypedDict

from agent.request import MAX_QUESTION_CHARACTERS, Request
from knowledge.faults import Fault
from youju.server import labels
from youju.server.api.shared import Calling, Limit, Offset, Served
from youju.server.errors import not_found
from youju.server.schemas import Body, Question

JSON_LINES = "application/x-ndjson"

router = APIRouter(tags=["Feedback"])


class Mark(Question):
    verdict: Literal["right", "wrong"]
    answer: str = Field(
        default="",
        max_length=MAX_QUESTION_CHARACTERS,
        description="The right answer; `NO_EVIDENCE` if a refusal is right; empty if not known.",
    )
    source: Annotated[str, Field(max_length=1_000)] | None = None


class NewGap(Body):
    question: str


class Saved(TypedDict):
    id: str


@router.post("/feedback", status_code=201)
def mark(body: Mark, service: Served, caller: Calling) -> Saved:
    """Save a labelled case. A later mark for the same question and history replaces it."""
    Request(question=body.question, history=body.turns).check()
    label = body.verdict, body.answer.strip(), body.source or None
    return {"id": labels.save_case(service.store, caller.user, body.question, body.turns, *label)}


@router.get("/feedback", response_class=Response, responses={200: {"content": {JSON_LINES: {}}}})
def export_cases(service: Served, caller: Calling) -> Response:
    """The caller's own cases, as JSON lines for `youju eval`. Others' may quote closed files."""
    lines = (to_json(case) + b"\n" for case in labels.cases(service.store, caller.user))
    return Response(b"".join(lines), media_type=JSON_LINES)


@router.delete("/feedback/{id}", status_code=204)
def drop_case(id: str, service: Served, caller: Calling) -> None:
    if not labels.drop_case(service.store, caller.user, id):
        raise not_found()


@router.post("/gaps", status_code=201)
def report_gap(body: NewGap, service: Served, caller: Calling) -> Saved:
    """Show this question, and who asked it, to the documents' owners."""
    Request(question=body.question).check()
    return {"id": labels.report_gap(service.store, caller.user, body.question.strip())}


@router.get("/gaps")
def list_gaps(
    service: Served, caller: Calling, limit: Limit = 100, offset: Offset = 0
) -> list[labels.Gap]:
    """Everyone's for an owner, and otherwise the caller's own."""
    whose = None if service.is_owner(caller) else caller.user
    return labels.gaps(service.store, whose, limit, offset)


@router.post("/gaps/{id}/resolve", status_code=204)
def resolve_gap(id: str, service: Served, caller: Calling) -> None:
    if not service.is_owner(caller):
        raise Fault("FORBIDDEN", "Only an owner may resolve a gap.", "只有文档负责人可以处理。")
    if not labels.resolve_gap(service.store, id):
        raise not_found()


@router.delete("/gaps/{id}", status_code=204)
def withdraw_gap(id: str, service: Served, caller: Calling) -> None:
    if not labels.withdraw_gap(service.store, caller.user, id):
        raise not_found()
