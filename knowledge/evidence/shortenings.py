"""People shorten words that documents spell out: 年假 for 年休假, "repo" for "repository"."""

import re
from collections import Counter
from collections.abc import Sequence

from knowledge import terms
from knowledge.evidence.concepts import Concept
from knowledge.evidence.wording import LIGHT

SURENESS = 0.75
LEAST_USES = 2  # characters that only happen to stand near each other seldom do so twice
CLIPPED = 4.3  # on the lexicon's Zipf scale; a commoner word is no clipping: "car" of "card"


def add_full_forms(concepts: Sequence[Concept], searchable: str) -> None:
    """Gives each concept the longer words of this text that it may be short for."""
    for concept in concepts:
        if concept.word not in LIGHT and (pattern := _full_form(concept)):
            uses = Counter(re.findall(pattern, searchable))
            full = [form for form, n in uses.most_common(2) if n >= LEAST_USES]
            if full := [form for form in full if concept.key not in form or form.isascii()]:
                concept.add(dict.fromkeys(full, SURENESS))
                concept.known = max(concept.known, SURENESS)


def _full_form(concept: Concept) -> str:
    word = concept.word
    if terms.is_chinese(word):
        return r"[^\W\da-z]{0,3}?".join(word) if 2 <= len(word) <= 3 else ""
    clipped = word.isalpha() and 3 <= len(concept.key) <= 6 and concept.entry.zipf < CLIPPED
    return f" ({concept.key}[a-z]{{2,}})(?= )" if clipped else ""
