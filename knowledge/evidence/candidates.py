"""A passage that may hold the answer, and a sentence of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp
from typing import NamedTuple

from knowledge.evidence.features import Features
from knowledge.evidence.matching import Part, Reading, Row, either
from knowledge.passage import Quote


@dataclass(slots=True)
class Candidate:
    reading: Reading
    features: Features
    merit: float = 0.0
    chance: float = 0.0  # that it holds the answer, if any does
    sentences: Sequence[float] = ()  # for each, that it is part of the answer if its passage is


class Sentence(NamedTuple):
    reading: Reading
    at: int

    @property
    def part(self) -> Part:
        return self.reading.sentences[self.at]

    @property
    def named(self) -> Row:
        """By itself or by its headings."""
        return either(self.part.named, self.reading.above)

    @property
    def quote(self) -> Quote:
        return Quote(self.reading.passage, *self.reading.spans[self.at])


def in_order(candidates: Sequence[Candidate], merits: Iterable[float]) -> list[Candidate]:
    """Copies, best first, with chances from their merits: log odds, within one search."""
    ranked = [Candidate(c.reading, c.features, m) for c, m in zip(candidates, merits, strict=True)]
    ranked.sort(key=lambda candidate: (all(candidate.reading.barred), -candidate.merit))
    odds = [0 if all(c.reading.barred) else exp(c.merit - ranked[0].merit) for c in ranked]
    total = sum(odds) or 1
    for candidate, own in zip(ranked, odds, strict=True):
        candidate.chance = own / total
    return ranked
