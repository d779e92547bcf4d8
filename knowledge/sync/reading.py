"""What came of reading one file, as a sync takes it."""

from typing import NamedTuple

from knowledge.access.front_matter import declared_limits
from knowledge.access.limits import NO_LIMITS, NOBODY, Limits
from knowledge.faults import Fault
from knowledge.index.rows import Prepared
from knowledge.language import Message


class Read(NamedTuple):
    source: str
    declared: Limits  # by the document itself
    content: Prepared = Prepared()
    reason: Message | None = None  # why it, or a part of it, was skipped


def interpreted(source: str, document: Prepared | Fault) -> Read:
    if isinstance(document, Fault):
        # Where its readers cannot be made out, nobody is told even its name.
        unclear = document.code == "BAD_FRONT_MATTER"
        return Read(source, Limits(NOBODY) if unclear else NO_LIMITS, reason=document.message)
    declared, fault = declared_limits(document.front_matter)
    if fault:
        return Read(source, declared, reason=fault.message)
    omitted = zip(*(part.message for part in document.omitted), strict=True)
    reason = Message(*map("; ".join, omitted)) if document.omitted else None
    return Read(source, declared, document, reason)
