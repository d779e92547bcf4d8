"""Writes that wait for a person."""

from datetime import datetime
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel

from agent.gate import approvals
from agent.gate.approvals import State
from agent.result import Result, Source
from youju.server.api.caller import Caller, CallerDep
from youju.server.errors import found
from youju.server.schemas import Limit, Offset, for_clients
from youju.server.telemetry import observed

router = APIRouter(prefix="/approvals", tags=["Approvals"])


class Approval(BaseModel):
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
    caller: CallerDep, decided: bool = False, limit: Limit = 100, offset: Offset = 0
) -> list[Approval]:
    """The caller's own and those that the caller may decide: pending first, then newest first."""
    whose = caller.store, caller.user, caller.groups
    visible = approvals.visible(*whose, not decided, offset + limit)
    return [_shown(approval, caller) for approval in visible[offset:]]


@router.get("/{id}")
def get_approval(id: str, caller: CallerDep) -> Approval:
    return _shown(approvals.find(caller.store, id, caller.user, caller.groups), caller)


@router.get("/{id}/file", response_class=Response)
def download_file(id: str, caller: CallerDep) -> Response:
    """What was saved. It comes from the store, so any server can give it."""
    approval = approvals.find(caller.store, id, caller.user, caller.groups)
    name = quote(found(_file(approval, caller)).split("/")[-1])
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return Response(approval.arguments["content"], 200, headers, "application/octet-stream")


@router.post("/{id}/approve")
async def approve(id: str, caller: CallerDep) -> Result:
    """Carry the action out, once. It goes on to its end even if the client leaves."""
    caller.service.syncer.require_synced()
    approving = caller.service.runner.approve(id, caller.user, caller.identity.vouched_for)
    result = await observed(approving)
    for step in result["trace"]:
        step.pop("sources", None)  # the approval has them, as far as this caller may see them
    return for_clients(result)


@router.post("/{id}/deny")
def deny(id: str, caller: CallerDep) -> Approval:
    """Refuse it, or withdraw one's own."""
    return _shown(approvals.deny(caller.store, id, caller.user, caller.groups), caller)


def _file(approval: approvals.Approval, caller: Caller) -> str | None:
    saved = approval.tool == "write_file" and approval.state == "done"
    return approval.arguments.get("path") if saved and approval.user == caller.user else None


def _shown(approval: approvals.Approval, caller: Caller) -> Approval:
    def visible(source: Source) -> Source:
        hidden = "source" in source and not caller.may_read(source["source"])
        return {"from": source["from"]} if hidden else source

    took_part = caller.user in (approval.user, approval.decided_by)
    for_caller = {
        # A file's target is a path on the server.
        "target": approval.context.get("target") if approval.tool == "call_api" else None,
        "sources": {name: visible(source) for name, source in approval.sources.items()},
        "may_approve": approval.may_approve(caller.user, caller.groups),
        "outcome": approval.outcome if took_part else None,
        "report": approval.report if took_part else None,
        "file": _file(approval, caller),
        "erased": approval.erased,
    }
    return Approval.model_validate(vars(approval) | for_caller)
