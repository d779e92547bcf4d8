"""Marking answers as right or wrong."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field
from pydantic_core import to_json

from agent.request import MAX_QUESTION_CHARACTERS, Request
from youju.server.api.caller import CallerDep
from youju.server.errors import found
from youju.server.records import marks
from youju.server.schemas import Question, RunId, Saved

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
    shown: str | None = Field(default=None, max_length=200_000, description="What youju answered.")
    run_id: RunId | None = None
    cited: list[str] = Field(
        default=[], max_length=1_000, description="The sources that it and its history quote."
    )


@router.post("/feedback", status_code=201)
def mark(body: Mark, caller: CallerDep) -> Saved:
    """Save a labelled case. A later mark for the same question and history replaces it."""
    Request(question=body.question, history=body.turns).check()
    label = marks.Label(
        verdict=body.verdict, answer=body.answer.strip(), source=body.source or None
    )
    asked = caller.user, body.question, body.turns
    id = marks.save_case(
        caller.store, *asked, label, shown=body.shown, run_id=body.run_id, cited=body.cited
    )
    return {"id": id}


@router.get("/feedback", response_class=Response, responses={200: {"content": {JSON_LINES: {}}}})
def export_cases(caller: CallerDep) -> Response:
    """The caller's own cases, as JSON lines for `youju eval`.

    Those that cited a document which the caller may no longer read are left out.
    """
    cases = marks.cases(caller.store, caller.user, caller.may_read)
    lines = (to_json(case) + b"\n" for case in cases)
    return Response(b"".join(lines), media_type=JSON_LINES)


@router.delete("/feedback/{id}", status_code=204)
def drop_case(id: str, caller: CallerDep) -> None:
    found(marks.drop_case(caller.store, caller.user, id))
