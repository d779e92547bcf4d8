"""A document's passages on their way from the worker that read them to an engine."""

import marshal
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from pydantic_core import from_json, to_json

from knowledge.access.limits import Limits
from knowledge.index.engine import Row, day_number, label_of, order_of
from knowledge.index.tags import compact_terms_of
from knowledge.passage import Passage, Place
from knowledge.terms import count_terms, written_out

BATCH = 1_000  # passages
_UNDATED = (None, None, None)

# Id, position, JSON and compact terms. A plain tuple pickles several times faster than a named one.
_Prepared = tuple[str, int, bytes, tuple[str, str]]


class Rows:
    """Past the first batch, passages wait compressed, and get their terms only when the engine is
    ready for them. So a very long document takes little more memory than its text."""

    def __init__(self, passages: Sequence[Passage] = ()) -> None:
        self.count = len(passages)
        self.length = 0  # in terms, of the batches that have been taken
        self._first = _prepared(passages[:BATCH])
        self._waiting = [
            _packed(passages[start : start + BATCH]) for start in range(BATCH, len(passages), BATCH)
        ]

    def passages(self) -> Iterator[Passage]:
        yield from (restored(from_json(stored)) for _, _, stored, _ in self._first)
        yield from chain.from_iterable(map(_unpacked, self._waiting))

    def batches(self, source: str, limits: Limits) -> Iterator[list[Row]]:
        days = day_number(limits.effective or "0"), day_number(limits.expires or "9999-99-99")
        scope = label_of(limits.audience), *days
        dates = limits.version, limits.effective, limits.expires
        for batch in chain([self._first], map(_prepared, map(_unpacked, self._waiting))):
            rows = []
            for id, position, stored, terms in batch:
                if dates != _UNDATED:
                    stored = _stored(from_json(stored), dates)
                order = order_of(source, position)
                rows.append(Row(id, source, order, *scope, written_out(*terms), stored))
                self.length += count_terms(*terms)
            yield rows


def restored(values: list[Any]) -> Passage:
    """From the JSON that an engine keeps."""
    values[4], values[10] = Place(*values[4]), tuple(values[10])
    return Passage._make(values)


def _stored(passage: Sequence[Any], dates: tuple[str | None, ...]) -> bytes:
    return to_json((*passage[:4], tuple(passage[4]), passage[5], *dates, *passage[9:]))


def _prepared(passages: Sequence[Passage]) -> list[_Prepared]:
    return [(it.id, it.position, _stored(it, _UNDATED), compact_terms_of(it)) for it in passages]


def _packed(passages: Sequence[Passage]) -> bytes:
    """Pickle and JSON would leave each text with a second copy of itself, in UTF-8."""
    plain = [[*it[:4], tuple(it.place), *it[5:]] for it in passages]
    return zlib.compress(marshal.dumps(plain), level=1)


def _unpacked(data: bytes) -> list[Passage]:
    return list(map(restored, marshal.loads(zlib.decompress(data))))
