"""From a question to the evidence for its answer: by an exact look-up, or else by ranking."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.closest import closest_sections
from knowledge.evidence.excerpts.assembly import assemble
from knowledge.evidence.lookups import look_up
from knowledge.evidence.lookups.clause_numbers import in_full
from knowledge.evidence.query import Query, build_query
from knowledge.evidence.quoting import quoted
from knowledge.evidence.ranking import Ranking
from knowledge.evidence.results import Evidence, Finding, Turn
from knowledge.evidence.settings import SearchSettings
from knowledge.index.reader import Reader
from knowledge.passage import Hit


def find(
    reader: Reader,
    question: str,
    history: Sequence[Turn],
    *,
    budget: int | None,
    top_k: int | None,
    settings: SearchSettings,
    ranking: Callable[[Reader, Query], Ranking],
) -> Evidence:
    query = build_query(reader, in_full(question, history), history, settings)
    candidates, confidence = ranking(reader, query).judged()
    finding = settle(reader, query, candidates, confidence, settings.threshold)
    return assemble(reader, finding, budget=budget, top_k=top_k, threshold=settings.threshold)


def settle(
    reader: Reader, query: Query, candidates: Sequence[Candidate], confidence: float, least: float
) -> Finding:
    """`least` is the confidence that an answer needs."""
    finding = look_up(reader, query, candidates)
    if finding and finding.is_one_row:
        in_section = quoted(reader, query, candidates, confidence, least)
        if in_section.confidence >= least and in_section.marked[:1] == finding.marked:
            finding = in_section
    first = dict.fromkeys((quote.passage for quote in finding.quotes), 1.0) if finding else {}
    ranked = (Hit(c.reading.passage, round(c.chance, 4)) for c in candidates)
    hits = [*map(Hit._make, first.items()), *(hit for hit in ranked if hit.passage not in first)]
    finding = finding or quoted(reader, query, candidates, confidence, least)
    closest = finding.closest or closest_sections(query, candidates, confidence)
    return replace(finding, hits=hits, closest=closest)
