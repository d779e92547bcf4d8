"""Which of a question's words a passage holds, for `youju search`."""

from knowledge.evidence.concepts import concepts_asked, searchable
from knowledge.evidence.message import shortened
from knowledge.normalising import normalise
from knowledge.passage import Passage


def matched_terms(question: str, passage: Passage) -> list[str]:
    """The question's words that the passage holds, and `word → other` for one it puts otherwise."""
    text = searchable(normalise(f"{passage.heading}\n{passage.text}"))
    distinct = {each.key: each for each in concepts_asked(normalise(shortened(question)))[0]}
    matched = []
    for concept in distinct.values():
        concept.widen()
        concept.add(concept.entry.related())
        if surest := max(concept.forms_in(text, 0.5), key=concept.forms.__getitem__, default=""):
            matched.append(concept.word + f" → {surest}" * (surest != concept.key))
    return matched
