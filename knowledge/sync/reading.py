"""What came of reading one file, as a sync takes it."""

from typing import NamedTuple

from knowledge.access.front_matter import declared_limits
from knowledge.access.limits import NO_LIMITS, NOBODY, Limits
from knowledge.errors import YoujuError
from knowledge.index.batches import Batches
from knowledge.language import Message


class Read(NamedTuple):
    source: str
    declared: Limits  # by the document itself
    content: Batches = Batches()
    reason: Message | None = None  # why it, or a part of it, was skipped


def interpreted(source: str, content: Batches | YoujuError) -> Read:
    if isinstance(content, YoujuError):
        # Where its readers cannot be made out, nobody is told even its name.
        unclear = content.code == "BAD_FRONT_MATTER"
        return Read(source, Limits(NOBODY) if unclear else NO_LIMITS, reason=content.message)
    document = content.first
    declared, error = declared_limits(document.front_matter)
    if error:
        return Read(source, declared, reason=error.message)
    omitted = zip(*(part.message for part in document.omitted), strict=True)
    reason = Message(*map("; ".join, omitted)) if document.omitted else None
    return Read(source, declared, content, reason)
