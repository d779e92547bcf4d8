"""Reading a tantivy index."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from pydantic_core import from_json
from tantivy import DocAddress, FieldType, Occur, Query, SchemaBuilder, Searcher

from knowledge.errors import YoujuError
from knowledge.index.catalog import Catalog
from knowledge.index.engine import Scope, Selection, Weight, day_number, label_of
from knowledge.index.reader import REMEMBERED, rarity, rounded
from knowledge.index.rows import restored
from knowledge.passage import Hit, Passage

MAX_TIES = 1000  # past so many equal scores, the order of writing decides
FEW = 0.05  # of the passages
MAX_REMEMBERED = 50_000  # terms

SCHEMA = (
    SchemaBuilder()
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("id", tokenizer_name="raw", index_option="basic")
    .add_text_field("source", tokenizer_name="raw", index_option="basic")
    .add_integer_field("audience", indexed=True, fast=True)
    .add_integer_field("effective", fast=True)
    .add_integer_field("expires", fast=True)
    .add_integer_field("order", fast=True)
    .add_bytes_field("passage", stored=True)
    .build()
)


class EmbeddedSnapshot:
    exact = True

    def __init__(
        self, catalog: Catalog, searcher: Searcher, slots: int, condemn: Callable[[], None]
    ) -> None:
        self.catalog, self.searcher, self._condemn = catalog, searcher, condemn
        self.slots = slots  # passages that tantivy's statistics span: deleted ones too
        self.unfinished: list[str] = []  # a commit is all or nothing
        self._damaged = False
        self.listed = lru_cache(MAX_REMEMBERED)(partial(searcher.doc_freq, "terms"))
        self.may_be_hidden = lru_cache(MAX_REMEMBERED)(partial(_may_hold, searcher, self._limited))
        self.passage = lru_cache(REMEMBERED)(partial(_load, searcher))

    @property
    def _limited(self) -> Query | None:
        """The passages that only some may read, if they are few and no document has dates. Most
        terms are then in none of them, and one search spares every user a count of their own."""
        totals = self.catalog.summary.totals
        closed = [(limits, passages) for limits, passages, _ in totals if limits.audience]
        dated = any(limits.effective or limits.expires for limits, *_ in totals)
        if dated or sum(passages for _, passages in closed) > FEW * self.slots:
            return None
        return _among("audience", {label_of(limits.audience) for limits, _ in closed})

    def outdated(self) -> bool:
        return self._damaged  # a searcher keeps its files, whatever is committed later

    def select(self, scope: Scope) -> Selection:
        """Leaves out each filter that would pass everything."""
        present = [limits for limits, *_ in self.catalog.summary.totals]
        day, filters = day_number(scope.day), dict[str, range | frozenset[int]]()
        if any(label_of(limits.audience) not in scope.audiences for limits in present):
            filters["audience"] = scope.audiences
        if any(limits.effective and limits.effective > scope.day for limits in present):
            filters["effective"] = range(day + 1)
        if any(limits.expires and limits.expires < scope.day for limits in present):
            filters["expires"] = range(day, 10**8)
        return _Selection(self, filters)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """For damage that no size or time gave away."""
        try:
            yield
        except BaseException as error:
            if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
                raise
            self._damaged = True
            self._condemn()
            raise YoujuError(
                "INDEX_DAMAGED",
                "The index is damaged. Ask again, and it will be rebuilt.",
                "索引已损坏。请再问一次，索引会自动重建。",
            ) from error


class _Selection:
    def __init__(
        self, snapshot: EmbeddedSnapshot, filters: dict[str, range | frozenset[int]]
    ) -> None:
        self._searcher, self._guarded = snapshot.searcher, snapshot.guarded
        self._slots, self._filters = snapshot.slots, filters
        self._listed, self._may_be_hidden = snapshot.listed, snapshot.may_be_hidden
        self._passage, self._alive = snapshot.passage, snapshot.searcher.num_docs
        self._clauses = [Query.const_score_query(_among(*item), 0) for item in filters.items()]

    def count(self, terms: Sequence[str]) -> list[int]:
        with self._guarded():
            return list(map(self._count, terms))

    def best(self, weights: Mapping[str, Weight], limit: int, tags: Sequence[str]) -> list[Hit]:
        with self._guarded():
            clauses = []
            for term, (asked, wanted) in weights.items():
                boost = asked * wanted / rarity(self._listed(term), self._slots)
                clauses.append((Occur.Should, Query.boost_query(_term("terms", term), boost)))
            query = Query.boolean_query(clauses)
            for tag in tags:
                query = query.and_must_match(Query.const_score_query(_term("terms", tag), 0))
            hits = self._leading(query, limit)
            orders = self._searcher.fast_field_values("order", [address for _, address in hits])
            ranked = sorted(zip(hits, orders, strict=True), key=lambda p: (-rounded(p[0][0]), p[1]))
            return [Hit(self._load(address), score) for (score, address), _ in ranked[:limit]]

    def _leading(self, query: Query, limit: int) -> list[tuple[float, DocAddress]]:
        """At least the best `limit` in scope, and all that tie with the last of them.

        A filter clause stops tantivy from skipping poor matches, at five times the cost. So the
        same filter is first tried on the columns of the leading matches, which mostly suffices.
        """
        depth = limit * 2 if self._filters else limit + 2
        hits = self._searcher.search(query, depth, count=False).hits
        floor = rounded(hits[-1][0]) if len(hits) == depth else None
        for field, allowed in self._filters.items():
            values = self._searcher.fast_field_values(field, [address for _, address in hits])
            hits = [hit for hit, value in zip(hits, values, strict=True) if value in allowed]
        if floor is None or (len(hits) >= limit and rounded(hits[limit - 1][0]) > floor):
            return hits
        hits = self._searcher.search(self._filtered(query), limit + MAX_TIES, count=False).hits
        last = rounded(hits[:limit][-1][0]) if hits else 0
        return list(takewhile(lambda hit: rounded(hit[0]) >= last, hits))

    def fetch(self, ids: Sequence[str]) -> list[Passage]:
        with self._guarded():
            return self._all(_among("id", ids), len(ids))

    def document(self, source: str, start: int, stop: int) -> list[Passage]:
        with self._guarded():
            query = _term("source", source, "basic")
            if not (count := self._searcher.doc_freq("source", source)):
                return []
            query = query.and_must_match(_among("order", range(start << 32, stop << 32)))
            passages = self._all(query, min(count, stop - start))
            return sorted(passages, key=lambda passage: passage.position)

    def _filtered(self, query: Query) -> Query:
        if not self._filters:
            return query
        return Query.boolean_query([(Occur.Must, part) for part in (query, *self._clauses)])

    def _count(self, term: str) -> int:
        listed, alive = self._listed(term), self._alive
        # Counting costs most for a common term, which a few deleted passages cannot sway.
        unswayed = (self._slots - alive) * 1000 < listed
        if not listed or (unswayed and not (self._filters and self._may_be_hidden(term))):
            return listed if listed < alive else alive
        query = self._filtered(_term("terms", term, "basic"))
        found: Any = self._searcher.search(query, 1, order_by_field="order")  # spares the scoring
        return int(found.count)

    def _all(self, query: Query, most: int) -> list[Passage]:
        hits = self._searcher.search(self._filtered(query), most, count=False).hits
        return [self._load(address) for _, address in hits]

    def _load(self, address: DocAddress) -> Passage:
        return self._passage(address.segment_ord, address.doc)


def _load(searcher: Searcher, segment: int, number: int) -> Passage:
    return restored(from_json(searcher.doc(DocAddress(segment, number))["passage"][0]))


def _may_hold(searcher: Searcher, passages: Query | None, term: str) -> bool:
    """Whether one of these passages has the term, or they are not known."""
    if not passages:
        return True
    query = _term("terms", term, "basic").and_must_match(passages)
    return bool(searcher.search(query, 1, count=False).hits)


def _term(field: str, value: str | int, detail: str = "freq") -> Query:
    return Query.term_query(SCHEMA, field, value, detail)


def _among(field: str, values: Iterable[str | int]) -> Query:
    if isinstance(values, range):
        return Query.range_query(SCHEMA, field, FieldType.Integer, values[0], values[-1])
    return Query.boolean_query([(Occur.Should, _term(field, value, "basic")) for value in values])
