"""What ranking may ask of an index, whichever engine holds it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from knowledge.passage import Hit, Passage

# Passages that stay in memory once they have been read, at about 4 KB each: most teams' all.
REMEMBERED = 10_000


class Reader(Protocol):
    """The passages that one user may read on one day. The engine filters before it ranks."""

    day: str  # ISO

    def size(self) -> int:
        """How many passages the term statistics span."""

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many passages hold each term."""

    def search(
        self, weights: Mapping[str, float], limit: int, tags: Sequence[str] = ()
    ) -> list[Hit]:
        """The best passages by BM25, each term's share multiplied by its weight. With
        `tags`, only among the passages that have all of them."""

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Those of the passages that exist, in the order asked."""

    def document(self, source: str, start: int = 0, stop: int | None = None) -> list[Passage]:
        """A document's passages in order, from position `start` up to `stop`."""
