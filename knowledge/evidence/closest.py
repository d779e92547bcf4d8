"""The sections to offer where no answer is found."""

from collections.abc import Sequence

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.editions import is_edition
from knowledge.evidence.matching import Reading, dot
from knowledge.evidence.query import Query
from knowledge.evidence.sections import SectionKey, section_key
from knowledge.passage import Hit

MOST, CONSIDERED = 3, 6
NEARLY = 0.3  # the confidence at which the best section is close, whatever its words
SURE = 0.7  # a form less sure than this is only a related word
CLOSE = 0.3  # of the question, that a close section names; twice as much if only in other words


def closest_sections(query: Query, candidates: Sequence[Candidate], confidence: float) -> list[Hit]:
    """What is said of another place or code is no answer, but may be the closest there is."""
    allowed = [c for c in candidates[:CONSIDERED] if not all(c.reading.barred)]
    best = max((_named(query, c.reading) for c in allowed), default=0)
    barred = [
        c
        for c in candidates
        if all(c.reading.barred) and not is_edition(c.reading.passage.source)
        if _named(query, c.reading) > best
    ]
    sections: dict[SectionKey, Hit] = {}
    for candidate in [*barred, *allowed]:
        reading = candidate.reading
        if (confidence >= NEARLY and candidate is candidates[0]) or _is_close(query, reading):
            hit = Hit(reading.passage, round(candidate.chance, 4))
            sections.setdefault(section_key(reading.passage), hit)
    return list(sections.values())[:MOST]


def _named(query: Query, reading: Reading) -> float:
    return dot(query.topic, [sureness >= SURE for sureness in reading.anywhere])


def _is_close(query: Query, reading: Reading) -> bool:
    """A place's name alone makes nothing close: all its pages have it."""
    named = zip(query.concepts, reading.anywhere, query.topic, strict=True)
    literal = any(sureness == 1 and share and not c.entry.is_name for c, sureness, share in named)
    return _named(query, reading) >= (CLOSE if literal else 2 * CLOSE)
