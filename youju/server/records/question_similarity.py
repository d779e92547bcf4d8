"""Whether two questions ask for the same thing, judged by their words."""

from functools import lru_cache
from typing import NamedTuple

from knowledge.evidence.concepts import concepts_asked
from knowledge.evidence.wording import LIGHT, kind_of
from knowledge.normalising import normalise

CHARACTERS_READ = 300
SYNONYM = 0.7  # how surely the lexicon must link two words
COMMONEST = 7.5  # on the Zipf scale; a word weighs as much as it is rarer than this
# The shares of their weight that the two must have in common.
OF_NARROWER, OF_WIDER = 0.8, 0.4
_FIGURES = ("duration", "time", "money", "number")


class _Word(NamedTuple):
    key: str
    forms: frozenset[str]
    weight: float


def similarity(first: str, second: str) -> float:
    """From 0 to 1, and 0 unless one asks for little that the other does not."""
    ours, theirs = _words(first[:CHARACTERS_READ]), _words(second[:CHARACTERS_READ])
    if not ours or not theirs:
        return float(normalise(first) == normalise(second))
    low, high = sorted([_share_in(ours, theirs), _share_in(theirs, ours)])
    if high < OF_NARROWER or low < OF_WIDER:
        return 0.0
    # "How long is leave?" shares all its words with "Can leave be sold?"
    return low if low >= OF_NARROWER or _figure(first) == _figure(second) else 0.0


def _figure(question: str) -> str | None:
    """The kind of figure that it asks for, if any."""
    kind = kind_of(normalise(question[:CHARACTERS_READ]))[0].name
    return kind if kind in _FIGURES else None


def _share_in(ours: tuple[_Word, ...], theirs: tuple[_Word, ...]) -> float:
    shared = [a for a in ours if any(a.key in b.forms or b.key in a.forms for b in theirs)]
    if any(word.key[0].isdigit() for word in set(ours).difference(shared)):
        return 0.0  # another model, year or article is another question
    return sum(word.weight for word in shared) / sum(word.weight for word in ours)


@lru_cache(maxsize=4096)
def _words(question: str) -> tuple[_Word, ...]:
    words = {}
    for concept in concepts_asked(normalise(question))[0]:
        if concept.word not in LIGHT:
            concept.widen()
            forms = frozenset(form for form, sure in concept.forms.items() if sure >= SYNONYM)
            words[concept.key] = _Word(concept.key, forms, max(0.5, COMMONEST - concept.entry.zipf))
    return tuple(words.values())
