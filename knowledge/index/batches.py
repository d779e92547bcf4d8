"""A document's rows, a batch at a time.

Terms take three times the room of their text. So a very long document's passages wait compressed,
and each batch gets its terms only when the engine is ready for it.
"""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowledge.index.rows import Prepared, prepare
from knowledge.readers import Document

BATCH = 4_000  # passages


class Batches(NamedTuple):
    first: Prepared = Prepared()  # with what is known of the whole document
    packed: Sequence[bytes] = ()

    def each(self) -> Iterator[Prepared]:
        yield self.first
        for data in self.packed:
            yield prepare(Document(pickle.loads(zlib.decompress(data))))


def batches_of(document: Document) -> Batches:
    passages = document.passages
    rest = (passages[start : start + BATCH] for start in range(BATCH, len(passages), BATCH))
    return Batches(
        prepare(document._replace(passages=passages[:BATCH])),
        [zlib.compress(pickle.dumps(batch), level=1) for batch in rest],
    )
