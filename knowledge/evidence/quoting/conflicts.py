"""Documents in force that give different figures for the same thing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.matching import dot
from knowledge.evidence.query import Query
from knowledge.evidence.quoting.same_subject import ALIKE, same_subject
from knowledge.evidence.wording import FIGURE
from knowledge.terms import terms_of

ON_TOPIC = 0.5  # of the question, that the best sentence must cover
LEFT_OUT = 0.15  # of that cover, that a rival may lack
MAX_COMPARED = 4


def rivals(query: Query, best: Sentence, candidates: Sequence[Candidate]) -> Iterator[Sentence]:
    """From each other document, the sentence that says what `best` says, with another figure."""
    opposed = set()
    for other in islice(_as_good(query, best, candidates), MAX_COMPARED):
        source = other.reading.passage.source
        tests = _share_words, _differ, same_subject  # the quickest first
        if source not in opposed and all(test(best, other) for test in tests):
            opposed.add(source)
            yield other


def _as_good(query: Query, best: Sentence, candidates: Sequence[Candidate]) -> Iterator[Sentence]:
    """Sentences of other documents that name what `best` names, and have other numerals."""
    numerals, own = re.findall(FIGURE, best.part.normal), best.reading
    wanted = [share * named for share, named in zip(query.topic, best.named, strict=True)]
    if not numerals or sum(wanted) < ON_TOPIC:
        return
    least = (1 - LEFT_OUT) * dot(wanted, best.named)
    for reading in (candidate.reading for candidate in candidates):
        if reading.passage.source == own.passage.source or reading.language != own.language:
            continue
        for at in range(len(reading.spans) * (dot(wanted, reading.anywhere) >= least)):
            other = Sentence(reading, at)
            fits = dot(wanted, other.named) >= least and not reading.barred[at]
            if fits and re.findall(FIGURE, other.part.normal) not in ([], numerals):
                yield other


def _share_words(one: Sentence, other: Sentence) -> bool:
    terms = ({term for term in terms_of(s.part.normal) if term[1:]} for s in (one, other))
    fewer, more = sorted(terms, key=len)
    return len(fewer & more) >= ALIKE / 2 * len(fewer)


def _differ(one: Sentence, other: Sentence) -> bool:
    """Whether each gives a figure that the other's passage has nowhere."""
    first, second = _values(one.part.normal), _values(other.part.normal)
    if not (apart := [d for d in first.keys() & second.keys() if first[d] != second[d]]):
        return False
    around, beside = (
        _values(" ".join(p.normal for p in s.reading.sentences)) for s in (one, other)
    )
    return any(first[d] - beside[d] and second[d] - around[d] for d in apart)


@lru_cache(maxsize=8)
def _values(normal: str) -> dict[str, set[object]]:
    """A sentence's figures, by dimension. A bare year says which edition it is."""
    from knowledge.figures import amount_of, figures  # slow to load, and seldom needed here

    values = defaultdict[str, set[object]](set)
    for figure in figures(normal):
        is_year = figure.kind == "date" and len(figure.value) == 4
        is_name = figure.kind in ("code", "link") and not figure.value[0].isdigit()  # 45p is none
        if not is_name and not is_year:
            values[figure.dimension].add(amount_of(figure))
    return values
