"""The passages that one user may read on one day, whichever engine holds them.

Statistics span only the passages in scope, so that scores are what they would be if forbidden,
expired and deleted documents had never been indexed, on either engine.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from knowledge.access.limits import Limits
from knowledge.folder import folders_of
from knowledge.index.catalog import Entry, Skipped
from knowledge.index.engine import Scope, Snapshot, Weight, label_of, order_of
from knowledge.index.tags import terms_of
from knowledge.passage import Hit, Passage

K1, B = 1.2, 0.75  # as tantivy has them
MAX_TERMS = 1000  # the weightiest; OpenSearch takes 1,024 clauses
MANY = 2000  # passages; with fewer, scores are worked out exactly, whatever it costs
MAX_REMEMBERED = 6_000  # terms whose frequency is kept
# Passages that stay in memory once read, at about 4 KB each. Most teams have fewer.
REMEMBERED = 10_000
END = 1 << 30  # past any position


def rarity(frequency: int, size: int) -> float:
    return math.log(1 + (max(size - frequency, 0) + 0.5) / (frequency + 0.5))


class Reader:
    def __init__(self, snapshot: Snapshot, groups: frozenset[str], day: str) -> None:
        self._catalog, self._groups, self.day = snapshot.catalog, groups, day
        summary = snapshot.catalog.summary
        admitted = [total for total in summary.totals if total[0].admits(groups)]
        in_force = [total for total in admitted if total[0].in_force(day)]
        self.size = sum(passages for _, passages, _ in in_force)
        self._mean_length = _mean_length(in_force)
        # The engine's mean length also spans hidden and deleted passages. If it is off, we score.
        close = math.isclose(self._mean_length, _mean_length(summary.totals), rel_tol=0.01)
        close &= self.size >= MANY and summary.written <= summary.passages * 1.02
        self._exact = snapshot.exact
        self._trusted = snapshot.exact and (close or summary.written == self.size)
        labels = frozenset(label_of(limits.audience) for limits, *_ in admitted)
        self._selection = snapshot.select(Scope(labels, day))
        self._frequencies: dict[str, int] = {}

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many passages hold each term."""
        if len(self._frequencies) > MAX_REMEMBERED:
            # The commonest terms are asked for most, and cost the engine the most to count.
            counts = self._frequencies.copy()  # other threads add to it
            median = sorted(counts.values())[len(counts) // 2]
            self._frequencies = {term: n for term, n in counts.items() if n > median}
        known, asked = self._frequencies, dict.fromkeys(terms)
        if new := [term for term in asked if term not in known]:
            known.update(zip(new, self._selection.count(new), strict=True))
        return {term: known[term] for term in asked}

    def search(
        self, weights: Mapping[str, float], limit: int, tags: Sequence[str] = ()
    ) -> list[Hit]:
        """The best passages by BM25, each term's share multiplied by its weight. With `tags`, only
        among the passages that have all of them."""
        terms = {
            term: Weight(weights[term], rarity(frequency, self.size))
            for term, frequency in self.frequencies(sorted(weights)).items()
            if frequency and weights[term] > 0
        }
        if len(terms) > MAX_TERMS:
            terms = dict(sorted(terms.items(), key=lambda item: -math.prod(item[1]))[:MAX_TERMS])
        if not terms or limit < 1:
            return []
        if self._trusted:
            hits = self._selection.best(terms, limit, tags)
        else:
            # Its order is nearly ours, and less so if it also uses its own IDF.
            found = self._selection.best(
                terms, limit + (limit // 2 + 5) * (1 if self._exact else 3), tags
            )
            hits = [Hit(passage, self._score(passage, terms)) for passage, _ in found]
        hits = [Hit(passage, rounded(score)) for passage, score in hits]
        hits.sort(key=lambda hit: (-hit.score, order_of(hit.passage.source, hit.passage.position)))
        return hits[:limit]

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Those that exist, in the order asked."""
        asked = list(ids)
        found = {passage.id: passage for passage in self._selection.fetch(asked)} if asked else {}
        return [found[id] for id in asked if id in found]

    def document(self, source: str, start: int = 0, stop: int | None = None) -> list[Passage]:
        """Its passages in order, from position `start` up to `stop`."""
        start, stop = max(start, 0), END if stop is None else min(stop, END)
        return self._selection.document(source, start, stop) if start < stop else []

    def entry(self, source: str) -> Entry | None:
        """Of a document in scope."""
        entry = self._catalog.entries.get(source)
        if entry and entry.indexed and entry.limits.admits(self._groups):
            return entry if entry.limits.in_force(self.day) else None
        return None

    def entries(self) -> dict[str, Entry]:
        return {s: entry for s in sorted(self._catalog.entries) if (entry := self.entry(s))}

    @cached_property
    def skipped(self) -> list[Skipped]:
        return [
            skipped
            for skipped, limits in self._catalog.summary.skipped
            if limits.admits(self._groups) and limits.in_force(self.day)
        ]

    @cached_property
    def skipped_folders(self) -> set[str]:
        return folders_of(source for source, _ in self.skipped)

    def _score(self, passage: Passage, weights: Mapping[str, Weight]) -> float:
        terms = terms_of(passage).split()
        damping = K1 * (1 - B + B * _as_stored(len(terms)) / self._mean_length)
        counts = Counter(filter(weights.__contains__, terms))
        return (K1 + 1) * sum(math.prod(weights[t]) * n / (n + damping) for t, n in counts.items())


def rounded(score: float) -> float:
    """Engines add in single precision and in no fixed order, which must not decide a tie."""
    return round(score, 3)


def _mean_length(totals: list[tuple[Limits, int, int]]) -> float:
    return max(1, sum(total[2] for total in totals)) / max(1, sum(total[1] for total in totals))


def _as_stored(length: int) -> int:
    """Both engines keep a length in one byte: past 24, its four leading bits."""
    lost = max((length - 24).bit_length() - 4, 0) if length > 24 else 0
    return 24 + ((length - 24) >> lost << lost)
