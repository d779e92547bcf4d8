"""What a search engine must do for us. Terms, scores and rules are worked out above it."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from knowledge.access.limits import Audience
from knowledge.passage import Hit, Passage

if TYPE_CHECKING:  # a worker that only reads files is spared pydantic
    from knowledge.index.catalog import Catalog, Entry


class Scope(NamedTuple):
    """The filter that an engine applies before it ranks."""

    audiences: frozenset[int]  # labels of those that the user belongs to
    day: str


class Weight(NamedTuple):
    asked: float
    rarity: float  # the term's IDF within the scope


class Row(NamedTuple):
    """A passage as an engine takes it."""

    id: str
    source: str
    order: int
    audience: int  # a label
    effective: int  # these two are day numbers
    expires: int
    terms: str  # separated by spaces, with repeats
    passage: bytes  # its fields as JSON, which alone is kept to be read back


Batches = Iterable[list[Row]]
Finish = Callable[[], "Catalog"]  # to be called after the last batch


class Selection(Protocol):
    """The passages in a scope."""

    def count(self, terms: Sequence[str]) -> list[int]:
        """How many of them hold each term."""

    def best(self, weights: Mapping[str, Weight], limit: int, tags: Sequence[str]) -> list[Hit]:
        """By BM25, with the IDF given or else its own; of equals, the first in `order_of`.
        Each has all the `tags`, which add nothing to its score."""

    def fetch(self, ids: Sequence[str]) -> list[Passage]: ...

    def document(self, source: str, start: int, stop: int) -> list[Passage]: ...


class Snapshot(Protocol):
    """An index as one sync left it."""

    catalog: Catalog
    unfinished: list[str]  # sources that a later sync began to replace
    exact: bool  # whether it scores with the IDF that it is given

    def select(self, scope: Scope) -> Selection: ...

    def outdated(self) -> bool:
        """Whether another process has changed the passages beneath it."""


class Engine(Protocol):
    def open(self) -> tuple[Catalog | None, Snapshot | None]:
        """There is no snapshot if the index is missing or damaged; its catalog may survive."""

    def lock(self) -> AbstractContextManager[object]:
        """Wait to be the only process that syncs. Dying gives the lock up."""

    def write(self, replacing: Sequence[str] | None, rows: Batches, finish: Finish) -> None:
        """Replace these sources' passages; with None, fill a new index beside the old.

        Readers see all the changes at once, after `finish` has returned."""

    def ready(self) -> None:
        """Raise a YoujuError if it cannot serve."""

    def close(self) -> None: ...


def stored_passages(snapshot: Snapshot, source: str, entry: Entry) -> list[Passage]:
    """A document's passages, whoever may read it and whenever it is in force."""
    day = entry.limits.effective or entry.limits.expires or "2000-01-01"
    selection = snapshot.select(Scope(frozenset([label_of(entry.limits.audience)]), day))
    return selection.document(source, 0, entry.passages) if entry.passages else []


@lru_cache(maxsize=1024)
def label_of(audience: Audience) -> int:
    return int.from_bytes(hashlib.sha256(ascii(audience).encode()).digest()[:8]) >> 1


def order_of(source: str, position: int) -> int:
    """Breaks ties the same way whenever a passage was written, and sorts a document's passages."""
    return position << 32 | zlib.crc32(source.encode())


def day_number(day: str) -> int:
    return int(day.replace("-", ""))
