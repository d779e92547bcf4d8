"""Rows of a table look alike, so only the row that the question picks out may answer it."""

import re
from collections.abc import Sequence

from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.concepts import searchable
from knowledge.evidence.query import Query
from knowledge.evidence.wording import LIGHT
from knowledge.sentences import CELL_SEPARATOR

SURE = 0.7  # a looser match does not pick out a row: the Business plan is not the Enterprise plan


def is_row(sentence: Sentence) -> bool:
    return CELL_SEPARATOR in sentence.part.normal


def fits_less(query: Query, row: Sentence, best: Sentence) -> bool:
    """Whether a row lacks something of the question that the best has, and adds nothing to it."""
    gains = [own - other for own, other in zip(row.named, best.named, strict=True)]
    asked = [gain for gain, share in zip(gains, query.asked, strict=True) if share]
    return min(gains) < -0.2 and max(asked, default=0) < 0.2


def key_is_missing(query: Query, best: Sentence, candidates: Sequence[Candidate]) -> bool:
    """Whether the question names something that the row lacks, and other rows fit just as well."""
    if not is_row(best):
        return False
    asked = [at for at, c in enumerate(query.concepts) if query.asked[at] and c.word not in LIGHT]

    def held(row: Sentence) -> set[int]:
        return {at for at in asked if row.named[at] >= SURE}

    own, source = held(best), best.reading.passage.source
    missing = [
        query.concepts[at] for at in asked if at not in own and query.concepts[at].verb < 0.8
    ]
    table = [c.reading for c in candidates if c.reading.passage.source == source]
    rows = (Sentence(reading, at) for reading in table for at in range(len(reading.spans)))
    if not missing or sum(is_row(row) and held(row) >= own for row in rows) < 2:
        return False
    cells = searchable(re.sub(r"(^|\| )[^:|]*: ", "| ", best.part.normal))
    picked = any(form[1:] for at in own for form in query.concepts[at].forms_in(cells, SURE))
    return not picked or any(concept.is_name for concept in missing)
