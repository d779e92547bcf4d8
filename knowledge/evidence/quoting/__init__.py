"""What to quote for a ranked question: the best sentence, what limits or opposes it, and others."""

from collections.abc import Sequence
from itertools import product

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.excerpts.pieces import overlap
from knowledge.evidence.matching import dot
from knowledge.evidence.qualifiers import is_of_another
from knowledge.evidence.query import Query
from knowledge.evidence.quoting import sentences
from knowledge.evidence.quoting.conflicts import rivals
from knowledge.evidence.quoting.distant_conditions import (
    distant_conditions,
    limiting_clauses,
    remedy,
)
from knowledge.evidence.quoting.figure_clause import figure_clause
from knowledge.evidence.ranking import PLAIN
from knowledge.evidence.results import Finding
from knowledge.evidence.sections import section_key
from knowledge.index.reader import Reader

WORTH_CHECKING = 0.2  # the least confidence at which conflicts and far exceptions are looked for


def quoted(
    reader: Reader, query: Query, candidates: Sequence[Candidate], confidence: float, least: float
) -> Finding:
    """`least` is the confidence that an answer needs."""
    if not (likely := sentences.likely(query, candidates)):
        return Finding()
    best = likely[0]
    as_good, opposed, limits = sentences.counterparts(query, likely), [], []
    if confidence >= (checked := min(least, WORTH_CHECKING)):
        confidence *= not is_of_another(query, best, candidates)
        opposed = list(rivals(query, best, candidates))
        if confidence and opposed and dot(query.asked, best.named) >= sentences.MOST:
            confidence = max(confidence, PLAIN)  # two documents speak to the very question
        limits = distant_conditions(reader, query, best, candidates)
    answers = list({sentence.quote: sentence for sentence in [*opposed, *as_good]}.values())
    lead = remedy(reader, query, best) or best
    needed = [lead, best, *answers, *limits]
    quotes = sentences.quote(needed, likely)
    clauses = [*limiting_clauses(reader, best.quote)] if confidence >= checked else []
    quotes += [clause for clause in clauses if not any(overlap(clause, q) for q in quotes)]
    figure = figure_clause(query, best)
    sections = {section_key(quote.passage) for quote in [*(s.quote for s in needed), *clauses]}
    return Finding(
        quotes,
        confidence,
        layout="sections",
        marked=[figure or lead.quote, *(other.quote for other in answers)],
        gives_figure=bool(figure) and not answers,
        asides=[quote for quote in quotes if section_key(quote.passage) not in sections],
        conflicts=[
            (first, second)
            for rival, first, second in product(opposed, quotes, quotes)
            if overlap(first, best.quote) and overlap(second, rival.quote)
        ],
    )
