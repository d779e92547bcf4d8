"""How much a concept tells, from how rare it is in the documents and in the language at large."""

from collections.abc import Sequence
from itertools import chain
from math import log

from knowledge.evidence.concepts import Concept, index_terms_of
from knowledge.index.reader import Reader

PRIOR_PASSAGES = 100  # the language at large counts for as much as this many passages
WORDS_IN_PASSAGE = 100
LIGHT_WORTH = 0.35


def rarity(count: float, zipf: float, size: int) -> float:
    """Like IDF, but a small folder, whose counts say little, borrows those of the language."""
    expected = min(0.7, WORDS_IN_PASSAGE * 10 ** (zipf - 9))
    count *= size / (size + PRIOR_PASSAGES)  # all of ten passages may well be about refunds
    return log((size + PRIOR_PASSAGES + 1) / (count + PRIOR_PASSAGES * expected + 0.5))


def worth(concept: Concept) -> float:
    return LIGHT_WORTH if concept.is_light else 1.0


def weigh(reader: Reader, concepts: Sequence[Concept]) -> None:
    """Give each concept its rarity, and drop the forms that no passage holds."""
    needs = {form: index_terms_of(form) for concept in concepts for form in concept.forms}
    counts = reader.frequencies(chain.from_iterable(needs.values()))
    held = {
        form: counts[form] if form in counts else min(map(counts.__getitem__, needed))
        for form, needed in needs.items()
    }
    for concept in concepts:
        forms = {form: sureness for form, sureness in concept.forms.items() if held[form]}
        count = max([held[form] * sureness**3 for form, sureness in forms.items()], default=0)
        concept.rarity = worth(concept) * rarity(count, concept.entry.zipf, reader.size)
        concept.counts = {form: held[form] for form in forms}
        concept.known = max(forms.values(), default=0)
        concept.forms = {concept.key: 1.0, **forms}
