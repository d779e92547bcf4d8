"""Which of a question's words a passage holds, for `youju search`."""

from functools import lru_cache

from knowledge.evidence.concepts import Concept, concepts_asked, searchable
from knowledge.evidence.message import shortened
from knowledge.normalising import normalise
from knowledge.passage import Passage


def matched_terms(question: str, passage: Passage) -> list[str]:
    """The question's words that the passage holds, and `word → other` for one it puts otherwise."""
    text = searchable(normalise(f"{passage.heading}\n{passage.text}"))
    matched = []
    for concept in _concepts(question):
        if surest := max(concept.forms_in(text, 0.5), key=concept.forms.__getitem__, default=""):
            matched.append(concept.word + f" → {surest}" * (surest != concept.key))
    return matched


@lru_cache(maxsize=16)  # one question is held against several passages
def _concepts(text: str) -> list[Concept]:
    distinct = {concept.key: concept for concept in concepts_asked(normalise(shortened(text)))[0]}
    for concept in distinct.values():
        concept.widen()
        concept.add(concept.entry.related())
    return list(distinct.values())
