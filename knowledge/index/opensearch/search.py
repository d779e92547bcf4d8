"""Reading an OpenSearch index, through its alias."""

import json
from collections.abc import Callable, Mapping, Sequence

from knowledge.index.catalog import Catalog
from knowledge.index.engine import Scope, Selection, Weight, day_number
from knowledge.index.opensearch.cluster import Cluster, Json, unavailable, whole
from knowledge.index.rows import restored
from knowledge.passage import Hit, Passage

PAGE = 2000  # index.max_result_window is 10,000
COUNTS = 250  # searches in one request


class OpenSearchSnapshot:
    exact = False

    def __init__(
        self,
        cluster: Cluster,
        alias: str,
        catalog: Catalog,
        unfinished: list[str],
        superseded: Callable[[], bool],
    ) -> None:
        self.catalog, self.unfinished = catalog, unfinished
        self._cluster, self._alias, self._superseded = cluster, alias, superseded
        self._lost = False

    def outdated(self) -> bool:
        return self._lost or self._superseded()

    def select(self, scope: Scope) -> Selection:
        return _Selection(self._ask, scope)

    def _ask(self, queries: Sequence[Json], **options: str) -> list[Json]:
        """The `hits` of each search."""
        head = json.dumps({"allow_partial_search_results": False, **options})
        limit = {"timeout": f"{self._cluster.timeout * 1000:.0f}ms"}
        lines = "".join(f"{head}\n{json.dumps(query | limit)}\n" for query in queries)
        replies = self._cluster.read(f"/{self._alias}/_msearch", lines).get("responses", [])
        if len(replies) != len(queries) or any(reply.get("status") == 404 for reply in replies):
            self._lost = True
            raise unavailable("it was deleted, and the next question rebuilds it")
        return [whole(reply)["hits"] for reply in replies]


class _Selection:
    def __init__(self, ask: Callable[..., list[Json]], scope: Scope) -> None:
        self._ask = ask
        day = day_number(scope.day)
        # Never left out: another process may add restricted passages at any moment.
        self._filters: list[Json] = [
            {"terms": {"audience": sorted(map(str, scope.audiences))}},
            {"range": {"effective": {"lte": day}}},
            {"range": {"expires": {"gte": day}}},
        ]

    def count(self, terms: Sequence[str]) -> list[int]:
        queries = [
            {"query": self._where({"term": {"terms": term}}), "size": 0, "track_total_hits": True}
            for term in terms
        ]
        return [
            hits["total"]["value"]
            for start in range(0, len(queries), COUNTS)
            for hits in self._ask(queries[start : start + COUNTS])
        ]

    def best(self, weights: Mapping[str, Weight], limit: int, tags: Sequence[str]) -> list[Hit]:
        terms = [{"term": {"terms": {"value": t, "boost": w.asked}}} for t, w in weights.items()]
        filters = [*self._filters, *({"term": {"terms": tag}} for tag in tags)]
        query = {"bool": {"should": terms, "minimum_should_match": 1, "filter": filters}}
        # Without dfs, each shard would judge a term's rarity by its own passages alone.
        return self._hits(query, limit, ["_score", "order"], search_type="dfs_query_then_fetch")

    def fetch(self, ids: Sequence[str]) -> list[Passage]:
        pages = (ids[start : start + PAGE] for start in range(0, len(ids), PAGE))
        return [passage for page in pages for passage in self._page({"terms": {"id": page}})]

    def document(self, source: str, start: int, stop: int) -> list[Passage]:
        passages: list[Passage] = []
        while True:
            span = {"range": {"order": {"gte": start << 32, "lt": stop << 32}}}
            page = self._page({"term": {"source": source}}, span)
            passages += page
            if len(page) < PAGE:
                return passages
            start = page[-1].position + 1

    def _where(self, *conditions: Json) -> Json:
        return {"bool": {"filter": [*conditions, *self._filters]}}

    def _page(self, *conditions: Json) -> list[Passage]:
        return [hit.passage for hit in self._hits(self._where(*conditions), PAGE, ["order"])]

    def _hits(self, query: Json, size: int, sort: list[str], **options: str) -> list[Hit]:
        search = {"query": query, "size": size, "sort": sort, "track_total_hits": False}
        (found,) = self._ask([search], **options)
        return [
            Hit(restored(json.loads(hit["_source"]["passage"])), hit["_score"] or 0.0)
            for hit in found["hits"]
        ]
