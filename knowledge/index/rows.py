"""Passages as engines take and keep them: plain values, which are cheap to pass from a worker."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from knowledge.access.limits import Limits
from knowledge.errors import YoujuError
from knowledge.index.tags import terms_of
from knowledge.passage import Passage, Place
from knowledge.readers import Document

# Id, source, position, terms and the rest. Terms are bytes, since a string that is pickled or
# handed to an engine keeps a second copy of itself in UTF-8.
Row = tuple[str, str, int, bytes, tuple[Any, ...]]


class Prepared(NamedTuple):
    rows: Sequence[Row] = ()
    length: int = 0  # in terms
    front_matter: str = ""
    omitted: tuple[YoujuError, ...] = ()
    unrecognised: tuple[int, ...] = ()


def prepare(document: Document) -> Prepared:
    rows = list(map(_row, document.passages))
    length = sum(len(terms.split()) for _, _, _, terms, _ in rows)
    return Prepared(rows, length, document.front_matter, document.omitted, document.unrecognised)


def _row(passage: Passage) -> Row:
    rest = (
        passage.heading,
        passage.text,
        tuple(passage.place),
        passage.recognised,
        passage.section,
    )
    return passage.id, passage.source, passage.position, terms_of(passage).encode(), rest


def stored(row: Row, limits: Limits) -> tuple[Any, ...]:
    id, source, position, _, rest = row
    dated = (limits.version, limits.effective, limits.expires)
    return id, source, *rest[:3], position, *dated, *rest[3:]


def restored(values: list[Any]) -> Passage:
    values[4], values[10] = Place(*values[4]), tuple(values[10])
    return Passage(*values)
