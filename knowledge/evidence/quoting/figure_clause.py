"""The clause of a sentence that gives the figure which a question asks for."""

import re

from knowledge.evidence import rows
from knowledge.evidence.candidates import Sentence
from knowledge.evidence.matching import dot, named_by
from knowledge.evidence.query import Query
from knowledge.evidence.tiers import is_askers_tier
from knowledge.evidence.wording import FIGURE, FIGURE_KINDS, Kind
from knowledge.normalising import normalise
from knowledge.passage import Quote
from knowledge.sentences import is_code

_ANY_FIGURE = Kind("number", "", FIGURE)
_CLAUSE = r"(?s)\S.*?(?:；|;(?=\s)|\Z)"


def gives_figure(query: Query, normal: str) -> bool:
    """Of the kind that is asked for. A word such as 期限 or "before" fits the kind, and is none."""
    kind = query.kind
    is_given = kind.name in FIGURE_KINDS and kind.is_given_by(normal)
    return is_given and _ANY_FIGURE.is_given_by(normal)


def figure_clause(query: Query, best: Sentence) -> Quote | None:
    """None if no figure is asked for, or the sentence has none."""
    whole = passage, start, end = best.quote
    if not gives_figure(query, best.part.normal):
        return None
    if rows.is_row(best) or is_code(passage.text, start, end):
        return whole
    clauses = (
        Quote(passage, *c.span()) for c in re.compile(_CLAUSE).finditer(passage.text, start, end)
    )
    giving = [clause for clause in clauses if gives_figure(query, normalise(clause.text))]
    if len(giving) > 1:
        # Tiers differ only in their bounds, so words cannot tell which is the asker's.
        tiers = [clause for clause in giving if is_askers_tier(query, normalise(clause.text))]
        if tiers or re.search("[0-9]", query.text):
            return tiers[0] if len(tiers) == 1 else whole
    covers = {clause: dot(query.topic, named_by(clause.text, query.concepts)) for clause in giving}
    return max(giving, key=covers.__getitem__, default=whole)
