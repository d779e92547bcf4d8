"""The asker's own figure picks their tier: 12年 is 满10年不满20年, though it shares no word."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from operator import mul
from typing import NamedTuple

from knowledge.evidence.bounds import amount_bounds
from knowledge.evidence.matching import Reading, dot, either
from knowledge.evidence.query import Query
from knowledge.figures import Figure, amount_of, figures
from knowledge.normalising import normalise

# Of the question without its figures, what a passage must cover to be read for tiers.
ON_TOPIC = 0.5


class Amount(NamedTuple):
    value: Decimal
    said: str


def is_askers_tier(query: Query, normal: str) -> bool | None:
    """Whether their figure meets the bounds of one of its clauses. None if it sets none on that."""
    asked = _amounts(query.told, query.text)
    fits = {_fits(asked, clause) for clause in normal.split(";")} if asked else set()
    return True in fits or (False if False in fits else None)


def are_tiers(normals: Sequence[str]) -> list[bool]:
    """For each text, whether it has a limit in common with another, as one rule's tiers do."""
    limits = [{amount_of(b.figure) for b in amount_bounds(each) if b.figure} for each in normals]
    uses = Counter(limit for own in limits for limit in own)
    return [any(uses[limit] > 1 for limit in own) for own in limits]


def without_figures(query: Query) -> list[float]:
    """Each concept's share of the topic, but for the asker's figures and their units."""
    return [share * (not own) for share, own in zip(query.topic, _of_figures(query), strict=True)]


def credit_tiers(query: Query, readings: Sequence[Reading]) -> None:
    """Where a passage has a tier for the asker's figure, count that figure as named by each of its
    sentences that sets a bound on it. Which of them answers is left to the question's words."""
    if not _amounts(query.told, query.text):
        return
    named, words = _of_figures(query), without_figures(query)
    least = ON_TOPIC * sum(words)
    found = [
        (reading, [is_askers_tier(query, sentence.normal) for sentence in reading.sentences])
        for reading in readings
        if dot(words, reading.anywhere) >= least
    ]
    found = [(reading, fits) for reading, fits in found if True in fits]
    # Other rules may go by the same tiers. Asked for days, it is the one that gives days.
    in_unit = [
        (reading, fits)
        for reading, fits in found
        if any(re.search(query.unit, each.normal) for each in compress(reading.sentences, fits))
    ]
    if query.unit and in_unit:
        _discount_digits(query, readings)
    for reading, fits in in_unit or found:
        reading.anywhere = either(reading.anywhere, named)
        for sentence in compress(reading.sentences, (fit is not None for fit in fits)):
            sentence.named = either(sentence.named, named)
        for concept in compress(query.concepts, named):
            concept.known = 1.0


def _discount_digits(query: Query, readings: Sequence[Reading]) -> None:
    """The 12 of 12年 is not that of 12个月."""
    said = [amount.said for amount in _amounts(query.told, query.text).values()]
    owned = zip(query.concepts, _of_figures(query), strict=True)
    kept = [not (own and concept.word.isdigit()) for concept, own in owned]
    for reading in readings:
        if not any(figure in each.normal for each in reading.sentences for figure in said):
            reading.anywhere = list(map(mul, reading.anywhere, kept))
            for sentence in reading.sentences:
                sentence.named = list(map(mul, sentence.named, kept))


def _of_figures(query: Query) -> list[float]:
    said = " ".join(amount.said for amount in _amounts(query.told, query.text).values())
    return [float(concept.word in said) for concept in query.concepts]


@lru_cache(maxsize=64)
def _amounts(*texts: str) -> dict[str, Amount]:
    """By what they measure. A bare 6万 is money."""
    normal, found = normalise(" ".join(texts)), {}
    for figure in figures(normal):
        if figure.kind == "number":
            said = normal[figure.start : figure.end]
            measure = "CNY" if re.search("[万千][一二三四五六七八九]?$", said) else _measure(figure)
            found[measure] = Amount(Decimal(amount_of(figure)[0]), said)
    return found


def _measure(figure: Figure) -> str:
    """People and attendees are counted alike."""
    return "" if figure.dimension == "count" else amount_of(figure)[1]


def _fits(asked: dict[str, Amount], clause: str) -> bool | None:
    met = [
        bound.is_met(asked[measure].value)
        for bound in amount_bounds(clause)
        if bound.figure and (measure := _measure(bound.figure)) in asked
    ]
    return all(met) if met else None
