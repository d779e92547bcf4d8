"""The shared engine: OpenSearch, for several processes and machines at once.

Readers go through an alias. Indexes refresh only when told to, so they see a sync when it ends.
"""

import os
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice
from pathlib import Path

from pydantic_core import to_json

from knowledge.index.catalog import Catalog
from knowledge.index.engine import Batches, Finish, Row, Snapshot
from knowledge.index.opensearch.cluster import Cluster, Json
from knowledge.index.opensearch.search import OpenSearchSnapshot
from knowledge.index.opensearch.state import State
from knowledge.index.settings import IndexSettings

BATCH = 1000  # passages to add, or sources to delete (index.max_terms_count is 65,536)

_KEY = {"type": "keyword", "doc_values": False}
_MAPPINGS = {
    "dynamic": "strict",
    "_source": {"includes": ["passage"]},
    "properties": {
        "terms": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
        "id": _KEY,
        "source": _KEY,
        "audience": _KEY,
        "effective": {"type": "integer"},
        "expires": {"type": "integer"},
        "order": {"type": "long"},
        "passage": _KEY | {"index": False},
    },
}


class OpenSearch:
    def __init__(self, settings: IndexSettings, key: str, base: Path) -> None:
        self._cluster = Cluster(settings, base)
        self._alias = f"{settings.prefix}-{key}"
        replicas = {"auto_expand_replicas": f"0-{settings.replicas}"}
        self._settings = {"number_of_shards": settings.shards, "refresh_interval": -1, **replicas}
        self._state = State(self._cluster, f"{self._alias}-state", replicas)
        self._opened: Snapshot | None = None

    def open(self) -> tuple[Catalog | None, Snapshot | None]:
        head = self._state.head()
        catalog = self._state.catalog(head)
        if not catalog or head["index"] not in self._cluster.read(f"/{self._alias}/_alias"):
            return catalog, None
        unfinished = self._state.unfinished()
        if not unfinished and self._count() != catalog.summary.passages:
            return catalog, None

        def superseded() -> bool:
            return bool(self._state.head().get("version") != head["version"])

        last = self._opened
        if not last or (last.catalog, last.unfinished) != (catalog, unfinished) or last.outdated():
            self._opened = OpenSearchSnapshot(
                self._cluster, self._alias, catalog, unfinished, superseded
            )
        return catalog, self._opened

    def lock(self) -> AbstractContextManager[object]:
        self._state.create()
        return self._state.lease.held()

    def write(self, replacing: Sequence[str] | None, rows: Batches, finish: Finish) -> None:
        self._sweep()
        if replacing is None:
            index = f"{self._alias}-passages-{os.urandom(4).hex()}"
            self._cluster.create(index, {"settings": self._settings, "mappings": _MAPPINGS})
        else:
            index = self._state.head()["index"]
            self._remove(index, replacing)
        actions = (_action(index, row) for row in chain.from_iterable(rows))
        while batch := list(islice(actions, BATCH)):
            self._state.lease.renew()
            self._cluster.bulk(batch)
        catalog = finish()
        self._show(index)
        self._state.finish(index, catalog)
        self._sweep()

    def ready(self) -> None:
        if self._state.head():
            self._count()

    def close(self) -> None:
        self._cluster.close()

    def _count(self) -> int | None:
        return self._cluster.read(f"/{self._alias}/_count").get("count")

    def _remove(self, index: str, sources: Sequence[str]) -> None:
        if self._state.unfinished():  # deleting finds only what a refresh has shown
            self._cluster.write("POST", f"/{index}/_refresh")
        self._state.begin(sources)
        for start in range(0, len(sources), BATCH):
            self._state.lease.renew()
            query = {"query": {"terms": {"source": sources[start : start + BATCH]}}}
            self._cluster.write("POST", f"/{index}/_delete_by_query", query)

    def _show(self, index: str) -> None:
        self._state.lease.renew()
        self._cluster.write("POST", f"/{index}/_refresh")
        serving = self._cluster.read(f"/{self._alias}/_alias")
        if index not in serving:
            moves = [*(("remove", old) for old in serving), ("add", index)]
            actions = [{verb: {"index": name, "alias": self._alias}} for verb, name in moves]
            self._state.lease.renew()
            self._cluster.write("POST", "/_aliases", {"actions": actions})

    def _sweep(self) -> None:
        """Drop indexes that were replaced, or abandoned half-built."""
        for index, about in self._cluster.read(f"/{self._alias}-passages-*/_alias").items():
            if self._alias not in about["aliases"]:
                self._state.lease.renew()
                self._cluster.write("DELETE", f"/{index}")


def _action(index: str, row: Row) -> Json:
    fields = row._asdict() | {"audience": str(row.audience)}
    # With an id of our own, a request that is sent twice adds nothing twice.
    key = f"{row.id}-{zlib.crc32(row.source.encode()):x}"
    return {"_index": index, "_id": key, "_source": to_json(fields).decode()}
