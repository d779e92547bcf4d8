"""Telling the documents' owners what is missing or wrong."""

from fastapi import APIRouter
from pydantic import Field

from agent.request import Request
from youju.server.api.dependencies import Before, CallerDep, Limit, Offset, OwnerDep, ServiceDep
from youju.server.errors import not_found
from youju.server.records import gaps
from youju.server.schemas import Body, RunId, Saved

router = APIRouter(prefix="/gaps", tags=["Gaps"])


class NewGap(Body):
    question: str
    note: str = Field(default="", max_length=2_000, description="What is wrong or missing.")
    run_id: RunId | None = None


@router.post("", status_code=201)
def send_gap(body: NewGap, service: ServiceDep, caller: CallerDep) -> Saved:
    """Show this question, and who asked it, to the documents' owners."""
    Request(question=body.question).check()
    question, note = body.question.strip(), body.note.strip()
    return {"id": gaps.send(service.store, caller.user, question, note, body.run_id)}


@router.get("")
def list_gaps(
    service: ServiceDep,
    caller: CallerDep,
    resolved: bool | None = None,
    before: Before = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[gaps.Gap]:
    """Everyone's for an owner, and otherwise the caller's own. `before` takes a `topic`."""
    return gaps.listed(
        service.store,
        caller.user,
        everyones=service.is_owner(caller),
        resolved=resolved,
        before=before,
        limit=limit,
        offset=offset,
    )


@router.post("/{id}/resolve", status_code=204)
def resolve_gap(id: str, service: ServiceDep, owner: OwnerDep) -> None:
    """With all those like it."""
    if not gaps.resolve(service.store, id):
        raise not_found()


@router.post("/{id}/separate", status_code=204)
def separate_gap(id: str, service: ServiceDep, owner: OwnerDep) -> None:
    """Take a question out of those that it was grouped with."""
    if not gaps.separate(service.store, id):
        raise not_found()


@router.delete("/{id}", status_code=204)
def withdraw_gap(id: str, service: ServiceDep, caller: CallerDep) -> None:
    if not gaps.withdraw(service.store, caller.user, id):
        raise not_found()
