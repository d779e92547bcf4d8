"""The answers that owners pin."""

from datetime import date
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field
from typing_extensions import TypedDict

from knowledge.uploads import Owner
from knowledge.uploads.editing import MAX_ANSWER, MAX_QUESTION
from youju.server.api.dependencies import OwnerDep, ServiceDep
from youju.server.api.uploads import Upload, upload_of
from youju.server.errors import language_asked
from youju.server.records import gaps
from youju.server.schemas import Body
from youju.server.service import Service

router = APIRouter(prefix="/answers", tags=["Owners"])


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


class Pinned(TypedDict):
    id: str
    source: str


class Pin(Upload):
    id: str
    question: str
    answer: str | None
    expires: str | None
    passage_id: str | None


@router.get("")
def list_pins(request: Request, service: ServiceDep, owner: OwnerDep) -> list[Pin]:
    """Those that this owner wrote or may read, newest first."""
    return [
        {
            **upload_of(pin, language_asked(request)),
            "id": PurePosixPath(pin.source).stem,
            "question": pin.question,
            "answer": pin.answer,
            "expires": pin.expires,
            "passage_id": pin.passage_id,
        }
        for pin in sorted(service.uploads.listed(owner), key=lambda each: -each.created)
        if pin.question is not None
    ]


@router.post("", status_code=201)
def pin_answer(new: NewPin, service: ServiceDep, owner: OwnerDep) -> Pinned:
    """It answers from the next question, in every process."""
    pinned = _pin(service, owner, new)
    if new.gap_id:
        gaps.resolve(service.store, new.gap_id)
    return pinned


@router.put("/{id}")
def rewrite_pin(id: str, written: Written, service: ServiceDep, owner: OwnerDep) -> Pinned:
    """Without `readers`, it keeps those that it had."""
    return _pin(service, owner, written, replacing=_source(id))


@router.delete("/{id}", status_code=204)
def delete_pin(id: str, service: ServiceDep, owner: OwnerDep) -> None:
    service.uploads.remove(_source(id), owner)
    service.syncer.wake()


def _pin(service: Service, owner: Owner, written: Written, replacing: str | None = None) -> Pinned:
    service.syncer.require_synced()
    readers = [written.readers] if isinstance(written.readers, str) else written.readers
    terms = readers, written.expires, written.passage_id, replacing
    source = service.uploads.pin(written.question, written.answer, owner, *terms)
    service.syncer.wake()
    return {"id": PurePosixPath(source).stem, "source": source}


def _source(id: str) -> str:
    return f"pinned/{id}.md"
