"""Writes that wait for a person."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from typing_extensions import TypedDict

from agent import approvals
from agent.approvals import State
from agent.result import Result
from agent.run import Source
from youju.server.api.shared import Calling, Limit, Served
from youju.server.caller import Caller
from youju.server.schemas import for_clients
from youju.server.service import Service
from youju.server.telemetry import observed

router = APIRouter(prefix="/approvals", tags=["Approvals"])


class Approval(TypedDict):
    """The action alone. An approver is not shown the question that led to it."""

    id: str
    user: str
    tool: str
    arguments: dict[str, Any]
    sources: dict[str, Source]
    approvers: list[str]
    may_approve: bool
    state: State
    created: datetime
    expires: datetime
    decided_by: str | None


@router.get("")
def list_approvals(
    service: Served, caller: Calling, decided: bool = False, limit: Limit = 100
) -> list[Approval]:
    """The caller's own and those that the caller may decide: pending first, then newest first."""
    groups = service.groups(caller)
    found = approvals.visible(service.store, caller.user, groups, not decided, limit)
    return [_shown(approval, service, caller) for approval in found]


@router.get("/{id}")
def get_approval(id: str, service: Served, caller: Calling) -> Approval:
    found = approvals.find(service.store, id, caller.user, service.groups(caller))
    return _shown(found, service, caller)


@router.post("/{id}/approve")
async def approve(id: str, service: Served, caller: Calling) -> Result:
    """Carry the action out, once. It goes on to its end even if the client leaves."""
    service.syncer.require_synced()
    result = await observed(service.runner.approve(id, caller.user, caller.vouched_for))
    for step in result["trace"]:
        step.pop("sources", None)  # the approval has them, as far as this caller may see them
    return for_clients(result)


@router.post("/{id}/deny")
def deny(id: str, service: Served, caller: Calling) -> Approval:
    """Refuse it, or withdraw one's own."""
    denied = approvals.deny(service.store, id, caller.user, service.groups(caller))
    return _shown(denied, service, caller)


def _shown(approval: approvals.Approval, service: Service, caller: Caller) -> Approval:
    def visible(source: Source) -> Source:
        hidden = "source" in source and not service.view(caller).original(source["source"])
        return {"from": source["from"]} if hidden else source

    return {
        "id": approval.id,
        "user": approval.user,
        "tool": approval.tool,
        "arguments": approval.arguments,
        "sources": {name: visible(source) for name, source in approval.sources.items()},
        "approvers": list(approval.approvers),
        "may_approve": approval.may_approve(caller.user, service.groups(caller)),
        "state": approval.state,
        "created": approval.created,
        "expires": approval.expires,
        "decided_by": approval.decided_by,
    }
