"""The documents, as the caller may see them at this moment."""

from typing import cast

from fastapi import APIRouter, Request
from typing_extensions import TypedDict

from youju.server.api.dependencies import CallerDep, ServiceDep
from youju.server.errors import language_asked

router = APIRouter(tags=["Documents"])


class Indexed(TypedDict):
    source: str
    passages: int
    version: str | None
    effective: str | None
    expires: str | None


class Skipped(TypedDict):
    source: str
    reason: str


class Held(Skipped):
    command: str  # with which the operator opens it


class Documents(TypedDict):
    indexed: list[Indexed]
    skipped: list[Skipped]
    # For owners: what stays closed though no rule says so any more, and how much more of it
    # there is that this owner may not read.
    held: list[Held]
    held_unnamed: int


@router.get("/documents")
def list_documents(request: Request, service: ServiceDep, caller: CallerDep) -> Documents:
    """Those in force that the caller may read, and those that were wholly or partly skipped."""
    view, language = service.view(caller), language_asked(request)
    held, unnamed = (
        service.app.library.held(service.groups(caller)) if service.is_owner(caller) else ([], 0)
    )
    return {
        "indexed": [cast(Indexed, document._asdict()) for document in view.documents()],
        "skipped": [{"source": s, "reason": why.say(language)} for s, why in view.skipped()],
        "held": [
            {"source": each.source, "reason": each.reason.say(language), "command": each.command}
            for each in held
        ],
        "held_unnamed": unnamed,
    }
