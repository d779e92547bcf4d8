"""The files that owners add."""

import re
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request
from typing_extensions import TypedDict

from agent.threads import in_thread
from knowledge.language import Language
from knowledge.uploads.listing import Listed, State
from youju.server.api.dependencies import OwnerDep, ServiceDep
from youju.server.errors import language_asked

_BYTES = {"content": {"application/octet-stream": {}}, "required": True}

router = APIRouter(tags=["Owners"])


class Upload(TypedDict):
    source: str
    author: str
    created: datetime
    size: int
    readers: list[str] | None  # the groups that it names itself
    audience: list[list[str]]  # with the rules on its path: a reader needs one group of each list
    state: State
    reason: str | None  # why it was skipped, wholly or in part


class Stored(TypedDict):
    source: str


@router.get("/uploads")
def list_uploads(request: Request, service: ServiceDep, owner: OwnerDep) -> list[Upload]:
    """Those that this owner added or may read, and how each one stands."""
    listed = service.uploads.listed(owner)
    return [upload_of(each, language_asked(request)) for each in listed if each.question is None]


@router.put("/documents/{path:path}", openapi_extra={"requestBody": _BYTES})
async def put_document(
    path: str,
    request: Request,
    service: ServiceDep,
    owner: OwnerDep,
    readers: Annotated[
        list[str] | None,
        Query(description="Groups, or `everyone`. Without it, a replacement keeps its readers."),
    ] = None,
) -> Stored:
    """Add or replace a file. It holds from the next question, in every process."""
    service.syncer.require_synced()
    await in_thread(lambda: service.uploads.check(path, owner))  # before the body is read
    groups = readers and [name for given in readers for name in re.split("[,，]", given)]
    content = await request.body()
    source = await in_thread(lambda: service.uploads.put(path, content, owner, groups))
    service.syncer.wake()
    return {"source": source}


@router.delete("/documents/{path:path}", status_code=204)
def delete_document(path: str, service: ServiceDep, owner: OwnerDep) -> None:
    """Remove an upload. The files of the knowledge folder are out of reach."""
    service.uploads.remove(path, owner)
    service.syncer.wake()


def upload_of(listed: Listed, language: Language) -> Upload:
    return {
        "source": listed.source,
        "author": listed.author,
        "created": datetime.fromtimestamp(listed.created, UTC),
        "size": listed.size,
        "readers": None if listed.readers is None else list(listed.readers),
        "audience": [list(groups) for groups in listed.audience],
        "state": listed.state,
        "reason": listed.reason.say(language) if listed.reason else None,
    }
