"""Finds the passages nearest to a question, among those that one user may read on one day."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knowledge.index.reader import Reader

Floats = NDArray[np.float32]


class Vectors:
    """Every vector is compared, so the filter is exact and nothing near is missed."""

    def __init__(self, sources: Sequence[str], ids: Sequence[str], matrix: Floats) -> None:
        self._sources, self._ids, self._matrix = sources, ids, matrix
        self._rows = {id: row for row, id in enumerate(ids)}
        self._rows_of = lru_cache(maxsize=16)(self._readable)

    def nearest(self, reader: Reader, question: Floats, limit: int) -> list[str]:
        rows = self._rows_of(reader)
        if len(rows) > limit:
            distances = -(self._matrix @ question)[rows]
            close = distances <= np.partition(distances, limit)[limit]
            rows = rows[close][np.argsort(distances[close], kind="stable")[:limit]]
        return [self._ids[row] for row in rows]

    def similarities(self, question: Floats, ids: Sequence[str]) -> list[float]:
        """A passage that a later sync has removed is like nothing."""
        rows = map(self._rows.get, ids)
        return [0.0 if row is None else float(self._matrix[row] @ question) for row in rows]

    def _readable(self, reader: Reader) -> NDArray[np.intp]:
        readable = reader.entries()
        return np.flatnonzero([source in readable for source in self._sources])
