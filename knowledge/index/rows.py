"""Passages as engines take and keep them: plain values, which are cheap to pass from a worker."""

import marshal
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from knowledge.access.limits import NO_LIMITS, Limits
from knowledge.index.tags import terms_of
from knowledge.passage import Passage, Place

BATCH = 1_000  # passages

# Id, source, position, terms and the rest. Terms are bytes, since a string that is pickled or
# handed to an engine keeps a second copy of itself in UTF-8.
Row = tuple[str, str, int, bytes, tuple[Any, ...]]

_MASK = b"x" * 32 + b" " + b"x" * 223  # keeps only which bytes are spaces


class Batch(NamedTuple):
    rows: list[Row]
    length: int  # in terms


class Rows:
    """One document's.

    Terms take three times the room of their text. So a very long document's passages wait
    compressed, and each batch gets its terms only when the engine is ready for it.
    """

    def __init__(self, passages: Sequence[Passage] = ()) -> None:
        self.count = len(passages)
        self._first = _batch(passages[:BATCH])
        self._waiting = [
            _packed(passages[start : start + BATCH]) for start in range(BATCH, len(passages), BATCH)
        ]

    def batches(self) -> Iterator[Batch]:
        yield self._first
        yield from (_batch(_unpacked(data)) for data in self._waiting)

    def passages(self) -> Iterator[Passage]:
        yield from map(_passage, self._first.rows)
        for data in self._waiting:
            yield from _unpacked(data)


def stored(row: Row, limits: Limits) -> tuple[Any, ...]:
    """The fields of its Passage, in order."""
    id, source, position, _, rest = row
    dated = (limits.version, limits.effective, limits.expires)
    return id, source, *rest[:3], position, *dated, *rest[3:]


def restored(values: list[Any]) -> Passage:
    values[4], values[10] = Place(*values[4]), tuple(values[10])
    return Passage(*values)


def _batch(passages: Sequence[Passage]) -> Batch:
    rows = [_row(passage, terms_of(passage)) for passage in passages]
    # Counting where terms start takes half as long as splitting them.
    return Batch(rows, sum((b" " + row[3]).translate(_MASK).count(b" x") for row in rows))


def _packed(passages: Sequence[Passage]) -> bytes:
    """Not pickled, which would leave that second copy of every text."""
    return zlib.compress(marshal.dumps([_row(passage, "") for passage in passages]), level=1)


def _unpacked(data: bytes) -> list[Passage]:
    return list(map(_passage, marshal.loads(zlib.decompress(data))))


def _passage(row: Row) -> Passage:
    return restored(list(stored(row, NO_LIMITS)))


def _row(passage: Passage, terms: str) -> Row:
    place = tuple(passage.place)
    rest = passage.heading, passage.text, place, passage.recognised, passage.section
    return passage.id, passage.source, passage.position, terms.encode(), rest
