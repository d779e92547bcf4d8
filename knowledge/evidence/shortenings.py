"""People shorten words that documents spell out: 年假 for 年休假, "repo" for "repository"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from knowledge import terms
from knowledge.evidence.concepts import Concept
from knowledge.normalising import HAN

SURENESS = 0.75
LEAST_USES = 2  # characters that only happen to stand near each other seldom do so twice
CLIPPED = 4.3  # on the lexicon's Zipf scale; a commoner word is no clipping: "car" of "card"
WIDEST_GAP = 3  # characters
_ALL_CHINESE = re.compile(f"{HAN}+")


def add_full_forms(concepts: Sequence[Concept], searchable: str) -> None:
    """Gives each concept the longer words of this text that it may be short for."""
    for concept in concepts:
        if not concept.is_light:
            longer = _stretched if terms.is_chinese(concept.key) else _extended
            uses = Counter(longer(concept, searchable))
            if full := [form for form, count in uses.most_common(2) if count >= LEAST_USES]:
                concept.add(dict.fromkeys(full, SURENESS))
                concept.known = max(concept.known, SURENESS)


def _stretched(concept: Concept, text: str) -> Iterator[str]:
    """Its characters in order, with a few others between them."""
    word = concept.key
    for after in text.split(word[0])[1:] if 2 <= len(word) <= 3 else ():
        stop = 0
        for character in word[1:]:
            if not (stop := after.find(character, stop, stop + WIDEST_GAP + 1) + 1):
                break
        if stop >= len(word) and word not in (form := word[0] + after[:stop]):
            yield from filter(_ALL_CHINESE.fullmatch, [form])


def _extended(concept: Concept, text: str) -> Iterator[str]:
    """The words that begin with it."""
    if concept.word.isalpha() and 3 <= len(concept.key) <= 6 and concept.entry.zipf < CLIPPED:
        endings = (after[:40].partition(" ")[0] for after in text.split(f" {concept.key}")[1:])
        yield from (concept.key + ending for ending in endings if ending[1:].isalpha())
