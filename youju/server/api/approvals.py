"""Writes that wait for a person."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from typing_extensions import TypedDict

from agent.gate import approvals
from agent.gate.approvals import State
from agent.result import Result, Source
from youju.server.api.dependencies import CallerDep, Limit, Offset, ServiceDep
from youju.server.auth.caller import Caller
from youju.server.errors import not_found
from youju.server.schemas import for_clients
from youju.server.service import Service
from youju.server.telemetry import observed

router = APIRouter(prefix="/approvals", tags=["Approvals"])


class Approval(TypedDict):
    """The action alone. An approver is not shown the question that led to it."""

    id: str
    user: str
    tool: str
    target: str | None  # the method and URL, if it calls an API
    arguments: dict[str, Any]
    sources: dict[str, Source]
    approvers: list[str]
    may_approve: bool
    state: State
    created: datetime
    expires: datetime
    decided_by: str | None
    # These three are for whoever asked, and the first two for whoever approved as well.
    outcome: dict[str, Any] | None
    report: str | None  # the outcome in words
    file: str | None  # that was saved, and can be downloaded
    erased: bool  # by whoever asked, so that only the record is left


@router.get("")
def list_approvals(
    service: ServiceDep,
    caller: CallerDep,
    decided: bool = False,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[Approval]:
    """The caller's own and those that the caller may decide: pending first, then newest first."""
    whose = service.store, caller.user, service.groups(caller)
    found = approvals.visible(*whose, not decided, offset + limit)[offset:]
    may_read = service.may_read(caller)
    return [_shown(approval, service, caller, may_read) for approval in found]


@router.get("/{id}")
def get_approval(id: str, service: ServiceDep, caller: CallerDep) -> Approval:
    found = approvals.find(service.store, id, caller.user, service.groups(caller))
    return _shown(found, service, caller, service.may_read(caller))


@router.get("/{id}/file", response_class=Response)
def download_file(id: str, service: ServiceDep, caller: CallerDep) -> Response:
    """What was saved. It comes from the store, so any server can give it."""
    found = approvals.find(service.store, id, caller.user, service.groups(caller))
    if not (path := _file(found, caller)):
        raise not_found()
    name = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(path.split('/')[-1])}"}
    return Response(found.arguments["content"], headers=name, media_type="application/octet-stream")


@router.post("/{id}/approve")
async def approve(id: str, service: ServiceDep, caller: CallerDep) -> Result:
    """Carry the action out, once. It goes on to its end even if the client leaves."""
    service.syncer.require_synced()
    result = await observed(service.runner.approve(id, caller.user, caller.vouched_for))
    for step in result["trace"]:
        step.pop("sources", None)  # the approval has them, as far as this caller may see them
    return for_clients(result)


@router.post("/{id}/deny")
def deny(id: str, service: ServiceDep, caller: CallerDep) -> Approval:
    """Refuse it, or withdraw one's own."""
    denied = approvals.deny(service.store, id, caller.user, service.groups(caller))
    return _shown(denied, service, caller, service.may_read(caller))


def _file(approval: approvals.Approval, caller: Caller) -> str | None:
    saved = approval.tool == "write_file" and approval.state == "done"
    return approval.arguments.get("path") if saved and approval.user == caller.user else None


def _shown(
    approval: approvals.Approval, service: Service, caller: Caller, may_read: Callable[[str], bool]
) -> Approval:
    def visible(source: Source) -> Source:
        hidden = "source" in source and not may_read(source["source"])
        return {"from": source["from"]} if hidden else source

    took_part = caller.user in (approval.user, approval.decided_by)
    return {
        "id": approval.id,
        "user": approval.user,
        "tool": approval.tool,
        # A file's target is a path on the server.
        "target": approval.context.get("target") if approval.tool == "call_api" else None,
        "arguments": approval.arguments,
        "sources": {name: visible(source) for name, source in approval.sources.items()},
        "approvers": list(approval.approvers),
        "may_approve": approval.may_approve(caller.user, service.groups(caller)),
        "state": approval.state,
        "created": approval.created,
        "expires": approval.expires,
        "decided_by": approval.decided_by,
        "outcome": approval.outcome if took_part else None,
        "report": approval.report if took_part else None,
        "file": _file(approval, caller),
        "erased": approval.erased,
    }
