"""From a question to the evidence for its answer: by an exact look-up, or else by ranking."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from knowledge.evidence import lookups, quoting
from knowledge.evidence.assembly import assemble
from knowledge.evidence.candidates import Candidate
from knowledge.evidence.conflicts import rivals
from knowledge.evidence.distant_conditions import distant_conditions
from knowledge.evidence.matching import dot
from knowledge.evidence.qualifiers import is_of_another
from knowledge.evidence.query import Query, build_query
from knowledge.evidence.ranking import Ranking
from knowledge.evidence.results import Evidence, Finding, Turn
from knowledge.evidence.sections import SectionKey, section_key
from knowledge.evidence.settings import SearchSettings
from knowledge.index.reader import Reader
from knowledge.passage import Hit

WORTH_CHECKING = 0.2  # the least confidence at which conflicts and far exceptions are looked for
NEARLY = 0.3  # the confidence at which the best section is close, whatever its words
MAX_CLOSEST = 3
# A close section names this much of the question, this surely; twice as much if in other words.
CLOSE, SURE = 0.3, 0.7


def find(
    reader: Reader,
    question: str,
    history: Sequence[Turn],
    *,
    budget: int | None,
    top_k: int | None,
    settings: SearchSettings,
    ranking: Callable[[Reader, Query], Ranking] = Ranking,
) -> Evidence:
    query = build_query(reader, question, history, settings)
    candidates, confidence = ranking(reader, query).judged()
    finding = settle(reader, query, candidates, confidence, settings.threshold)
    return assemble(reader, finding, budget=budget, top_k=top_k, threshold=settings.threshold)


def settle(
    reader: Reader, query: Query, candidates: Sequence[Candidate], confidence: float, least: float
) -> Finding:
    """`least` is the confidence that an answer needs."""
    hits = [Hit(c.reading.passage, round(c.chance, 4)) for c in candidates]
    closest = _closest(query, candidates, confidence)
    if exact := lookups.look_up(reader, query, candidates):
        first = dict.fromkeys((quote.passage for quote in exact.quotes), 1.0)
        hits = [*map(Hit._make, first.items()), *(hit for hit in hits if hit.passage not in first)]
        return replace(exact, hits=hits, closest=exact.closest or closest)
    if not (likely := quoting.likely(query, candidates)):
        return Finding(hits=hits, closest=closest)
    best = likely[0]
    if is_of_another(query, best, candidates):
        confidence = 0.0
    marked, opposed, limits = quoting.counterparts(query, likely), [], []
    if confidence >= min(least, WORTH_CHECKING):
        opposed = list(rivals(query, best, candidates))
        limits = distant_conditions(reader, query, best, candidates)
    needed = [best, *opposed, *marked, *limits]
    quotes = quoting.quote(needed, likely)
    figure = quoting.marked_clause(query, best)
    sections = {section_key(sentence.reading.passage) for sentence in needed}
    return Finding(
        quotes,
        confidence,
        layout="sections",
        marked=[figure or best.quote, *(other.quote for other in [*opposed, *marked])],
        gives_figure=bool(figure) and not opposed and not marked,
        asides=[quote for quote in quotes if section_key(quote.passage) not in sections],
        conflicts=[
            (first, second)
            for rival in opposed
            for first in quoting.holding(best, quotes)
            for second in quoting.holding(rival, quotes)
        ],
        hits=hits,
        closest=closest,
    )


def _closest(query: Query, candidates: Sequence[Candidate], confidence: float) -> list[Hit]:
    sections: dict[SectionKey, Hit] = {}
    for candidate in candidates[: 2 * MAX_CLOSEST]:
        reading = candidate.reading
        named = dot(query.topic, [sureness >= SURE for sureness in reading.anywhere])
        literal = any(n == 1 and s for n, s in zip(reading.anywhere, query.topic, strict=True))
        nearly = confidence >= NEARLY and candidate is candidates[0]
        if (nearly or named >= (CLOSE if literal else 2 * CLOSE)) and not all(reading.barred):
            hit = Hit(reading.passage, round(candidate.chance, 4))
            sections.setdefault(section_key(reading.passage), hit)
    return list(sections.values())[:MAX_CLOSEST]
