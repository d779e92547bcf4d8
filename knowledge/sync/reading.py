"""All that a sync needs of one file, worked out in the process that read it."""

from typing import NamedTuple

from knowledge.access.fingerprints import Fingerprints, fingerprints
from knowledge.access.front_matter import declared_limits
from knowledge.access.limits import NO_LIMITS, NOBODY, Limits
from knowledge.errors import YoujuError
from knowledge.index.rows import Rows
from knowledge.language import Message
from knowledge.readers import Document


class Content(NamedTuple):
    declared: Limits = NO_LIMITS  # by the document itself
    rows: Rows = Rows()
    reason: Message | None = None  # why it, or a part of it, was skipped
    unrecognised: tuple[int, ...] = ()  # pages that wait for OCR
    fingerprints: Fingerprints | None = None


def content_of(document: Document, *, fingerprinted: bool) -> Content:
    declared, error = declared_limits(document.front_matter)
    if error:
        return Content(declared, reason=error.message)
    omitted = zip(*(part.message for part in document.omitted), strict=True)
    reason = Message(*map("; ".join, omitted)) if document.omitted else None
    found = fingerprints(passage.text for passage in document.passages) if fingerprinted else None
    return Content(declared, Rows(document.passages), reason, document.unrecognised, found)


def unreadable(error: YoujuError) -> Content:
    # Where its readers cannot be made out, nobody is told even its name.
    unclear = error.code == "BAD_FRONT_MATTER"
    return Content(Limits(NOBODY) if unclear else NO_LIMITS, reason=error.message)
