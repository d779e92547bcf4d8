"""What owners add: files, and pinned answers."""

import re
from datetime import date, datetime
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.uploads.editing import MAX_ANSWER, MAX_QUESTION
from knowledge.uploads.listing import State
from youju.server.api.caller import Caller, OwnerDep
from youju.server.records import gaps
from youju.server.schemas import Body
from youju.server.validation import explained

PINNED = "pinned/{id}.md"  # a pinned answer's source
_BYTES = {"content": {"application/octet-stream": {}}, "required": True}

Readers = Annotated[
    list[str] | None,
    Query(description="Groups, or `everyone`. Without it, a replacement keeps its readers."),
]


async def _no_stray_parameter(caller: OwnerDep) -> None:
    """A misspelt or misplaced `readers`, if it were ignored, would open the text to everyone."""
    connection = caller.connection
    known = {"readers"} if connection.scope["endpoint"] is put_document else set()
    if connection.method != "GET" and (stray := connection.query_params.keys() - known):
        raise explained([{"type": "extra_forbidden", "loc": ("query", min(stray))}])


router = APIRouter(tags=["Owners"], dependencies=[Depends(_no_stray_parameter)])


class Upload(BaseModel):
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


class Written(Body):
    question: str = Field(max_length=MAX_QUESTION)
    answer: str = Field(max_length=MAX_ANSWER, description="Markdown.")
    readers: list[str] | str | None = Field(default=None, description="Groups, or `everyone`.")
    expires: Annotated[date, Field(strict=False)] | None = Field(
        default=None, description="Its last day."
    )
    passage_id: str | None = Field(
        default=None,
        description="What it rests on. It has at most that passage's readers, and stops with it.",
    )


class NewPin(Written):
    gap_id: str | None = Field(default=None, description="A gap that it resolves.")


class Pinned(Stored):
    id: str


class Pin(Upload):
    id: str
    question: str
    answer: str | None
    expires: str | None
    passage_id: str | None


@router.get("/uploads")
def list_uploads(caller: OwnerDep) -> list[Upload]:
    """Those that this owner added or may read, and how each one stands."""
    return [Upload(**each) for each in _listed(caller) if each["question"] is None]


@router.put("/documents/{path:path}", openapi_extra={"requestBody": _BYTES})
async def put_document(path: str, caller: OwnerDep, readers: Readers = None) -> Stored:
    """Add or replace a file. It holds from the next question, in every process."""
    uploads, syncer = caller.service.uploads, caller.service.syncer
    syncer.require_synced()
    if caller.connection.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise YoujuError(
            "UNSUPPORTED",
            "Send the file itself as the body, as `curl -T FILE` does, and not a form.",
            "请把文件本身作为请求体发送（如 `curl -T 文件`），不要用表单。",
        )
    await in_thread(lambda: uploads.check(path, caller.as_owner))  # before the body is read
    groups = readers and [name for given in readers for name in re.split("[,，]", given)]
    content = await caller.connection.body()
    source = await in_thread(lambda: uploads.put(path, content, caller.as_owner, groups))
    syncer.wake()
    return {"source": source}


@router.delete("/documents/{path:path}", status_code=204)
def delete_document(path: str, caller: OwnerDep) -> None:
    """Remove an upload. The files of the knowledge folder are out of reach."""
    caller.service.uploads.remove(path, caller.as_owner)
    caller.service.syncer.wake()


@router.get("/answers")
def list_pins(caller: OwnerDep) -> list[Pin]:
    """Those that this owner wrote or may read, newest first."""
    pins = [each for each in _listed(caller) if each["question"] is not None]
    pins.sort(key=lambda pin: -pin["created"])
    return [Pin(**pin, id=PurePosixPath(pin["source"]).stem) for pin in pins]


@router.post("/answers", status_code=201)
def pin_answer(new: NewPin, caller: OwnerDep) -> Pinned:
    """It answers from the next question, in every process."""
    pinned = _pin(caller, new)
    if new.gap_id:
        gaps.resolve(caller.store, new.gap_id)
    return pinned


@router.put("/answers/{id}")
def rewrite_pin(id: str, written: Written, caller: OwnerDep) -> Pinned:
    """Without `readers`, it keeps those that it had."""
    return _pin(caller, written, replacing=PINNED.format(id=id))


@router.delete("/answers/{id}", status_code=204)
def delete_pin(id: str, caller: OwnerDep) -> None:
    delete_document(PINNED.format(id=id), caller)


def _listed(caller: Caller) -> list[dict[str, Any]]:
    return [
        each._asdict() | {"reason": each.reason and each.reason.say(caller.language)}
        for each in caller.service.uploads.listed(caller.as_owner)
    ]


def _pin(caller: Caller, written: Written, replacing: str | None = None) -> Pinned:
    caller.service.syncer.require_synced()
    readers = [written.readers] if isinstance(written.readers, str) else written.readers
    terms = readers, written.expires, written.passage_id, replacing
    source = caller.service.uploads.pin(written.question, written.answer, caller.as_owner, *terms)
    caller.service.syncer.wake()
    return {"id": PurePosixPath(source).stem, "source": source}
