"""Telling the documents' owners what is missing or wrong."""

from fastapi import APIRouter
from pydantic import Field

from agent.request import Request
from youju.server.api.caller import CallerDep, OwnerDep
from youju.server.errors import found
from youju.server.records import gaps
from youju.server.schemas import Before, Body, Limit, Offset, RunId, Saved

router = APIRouter(prefix="/gaps", tags=["Gaps"])


class NewGap(Body):
    question: str
    note: str = Field(default="", max_length=2_000, description="What is wrong or missing.")
    run_id: RunId | None = None


@router.post("", status_code=201)
def send_gap(body: NewGap, caller: CallerDep) -> Saved:
    """Show this question, and who asked it, to the documents' owners."""
    Request(question=body.question).check()
    return {"id": gaps.send(caller.store, caller.user, body.question, body.note, body.run_id)}


@router.get("")
def list_gaps(
    caller: CallerDep,
    resolved: bool | None = None,
    before: Before = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[gaps.Gap]:
    """Everyone's for an owner, and otherwise the caller's own. `before` takes a `topic`."""
    return gaps.listed(
        caller.store,
        caller.user,
        everyones=caller.is_owner,
        resolved=resolved,
        before=before,
        limit=limit,
        offset=offset,
    )


@router.post("/{id}/resolve", status_code=204)
def resolve_gap(id: str, caller: OwnerDep) -> None:
    """With all those like it."""
    found(gaps.resolve(caller.store, id))


@router.post("/{id}/separate", status_code=204)
def separate_gap(id: str, caller: OwnerDep) -> None:
    """Take a question out of those that it was grouped with."""
    found(gaps.separate(caller.store, id))


@router.delete("/{id}", status_code=204)
def withdraw_gap(id: str, caller: CallerDep) -> None:
    found(gaps.withdraw(caller.store, caller.user, id))
