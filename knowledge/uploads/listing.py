"""An upload or a pinned answer as its owners see it listed, with how far indexing has got."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple, Protocol

from knowledge.access.limits import Audience, Limits
from knowledge.folder import Listing
from knowledge.index.catalog import OUTDATED, Entry
from knowledge.language import Message
from knowledge.uploads.upload import DIGEST_PREFIX, Owner, Upload

State = Literal["indexing", "ready", "skipped", "outdated", "expired"]

NO_TEXT = Message("It holds no text.", "其中没有文字。")
SHADOWED = Message(
    "A file in the knowledge folder now has this path, and is read instead.",
    "知识文件夹中已有同路径的文件，现以该文件为准。",
)


class Listed(NamedTuple):
    source: str
    author: str
    created: float
    size: int
    readers: tuple[str, ...] | None  # its own
    audience: Audience  # with those of rules, holds and the passage that it rests on
    state: State
    reason: Message | None
    question: str | None = None  # these are a pinned answer's
    answer: str | None = None
    expires: str | None = None
    passage_id: str | None = None


class Indexed(Protocol):
    @property
    def listing(self) -> Listing: ...

    @property
    def entries(self) -> Mapping[str, Entry]: ...


def _entry(source: str, upload: Upload, indexed: Indexed | None) -> Entry | None:
    entry = indexed.entries.get(source) if indexed else None
    return entry if entry and entry.digest.startswith(DIGEST_PREFIX + upload.revision) else None


def is_theirs(source: str, upload: Upload, owner: Owner, indexed: Indexed | None) -> bool:
    """Until it is indexed, nobody knows who may read it."""
    entry = _entry(source, upload, indexed)
    return upload.added_by == owner.user or bool(entry and entry.limits.admits(owner.groups))


def listed(source: str, upload: Upload, indexed: Indexed | None) -> Listed:
    state, reason = _state(source, upload, indexed)
    audience = (_entry(source, upload, indexed) or upload).limits.audience
    added = upload.author, upload.created, upload.size
    row = Listed(source, *added, upload.readers, audience, state, reason)
    if not (pin := upload.pin):
        return row
    return row._replace(
        question=pin.question, answer=pin.answer, expires=pin.expires, passage_id=pin.passage_id
    )


def _state(source: str, upload: Upload, indexed: Indexed | None) -> tuple[State, Message | None]:
    if indexed and source in indexed.listing.stamps:
        return "skipped", SHADOWED
    if not (entry := _entry(source, upload, indexed)):
        return "indexing", None
    if entry.unrecognised:
        return "indexing", entry.reason
    if not entry.passages:
        return "outdated" if entry.reason == OUTDATED else "skipped", entry.reason or NO_TEXT
    in_force = Limits(expires=entry.limits.expires).in_force(date.today().isoformat())
    return "ready" if in_force else "expired", entry.reason
