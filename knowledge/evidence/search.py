"""From a question to the evidence for its answer, in steps that another ranker can reuse."""

from collections.abc import Sequence

from knowledge.evidence import quoting
from knowledge.evidence.assembly import Finding, assemble
from knowledge.evidence.conflicts import rivals
from knowledge.evidence.decision import decide
from knowledge.evidence.elsewhere import limits
from knowledge.evidence.found import Evidence, Hit, Turn
from knowledge.evidence.query import Query, build_query
from knowledge.evidence.ranking import Candidate, rank_passages, rank_sentences
from knowledge.evidence.retrieval import DEPTH, retrieve
from knowledge.evidence.settings import SearchSettings
from knowledge.index.reader import Reader
from knowledge.passage import Quote

WORTH_CHECKING = 0.2  # the least confidence at which conflicts and far exceptions are looked for


def find(
    reader: Reader,
    question: str,
    history: Sequence[Turn],
    *,
    budget: int,
    top_k: int,
    settings: SearchSettings,
) -> Evidence:
    query = build_query(reader, question, history, settings)
    candidates = rank_passages(query, retrieve(reader, query, max(DEPTH, top_k)))
    rank_sentences(query, candidates)
    confidence = decide(query, candidates)
    return compose(
        reader, query, candidates, confidence, budget=budget, top_k=top_k, settings=settings
    )


def compose(
    reader: Reader,
    query: Query,
    candidates: Sequence[Candidate],
    confidence: float,
    *,
    budget: int,
    top_k: int,
    settings: SearchSettings,
) -> Evidence:
    """The evidence, from ranked candidates whose sentences have their chances."""
    hits = [Hit(c.reading.passage, round(c.chance, 4)) for c in candidates]
    finding = Finding(hits)
    if likely := quoting.likely(query, candidates):
        opposed, needed = [], likely[:1]
        if confidence >= min(settings.threshold, WORTH_CHECKING):
            opposed = list(rivals(query, likely[0], candidates))
            needed += [*opposed, *limits(reader, query, likely[0], candidates)]
        quotes = quoting.quote(needed, likely)
        marked = [Quote(s.reading.passage, *s.reading.spans[s.at]) for s in [likely[0], *opposed]]
        conflicts = [
            (first, second)
            for rival in opposed
            for first in quoting.holding(likely[0], quotes)
            for second in quoting.holding(rival, quotes)
        ]
        finding = Finding(hits, confidence, quotes, marked, conflicts=conflicts)
    return assemble(reader, finding, budget=budget, top_k=top_k, threshold=settings.threshold)
