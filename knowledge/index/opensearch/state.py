"""What processes that share an index tell each other, in a small index beside it.

`head` names the index in use and where its catalog lies. Writing it completes a sync.
`unfinished` lists the sources that a sync is replacing, for the next one to redo if it dies.
"""

import base64
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from knowledge.index.catalog import Catalog
from knowledge.index.opensearch.cluster import REQUEST_BYTES, Cluster, Json
from knowledge.index.opensearch.lease import Lease


class State:
    def __init__(self, cluster: Cluster, name: str, replicas: Json) -> None:
        self._cluster, self._name, self._replicas = cluster, name, replicas
        self._fetched: tuple[Json, Catalog | None] = ({}, None)
        self.lease = Lease(cluster, f"/{name}/_doc/lease")

    def create(self) -> None:
        settings = {"number_of_shards": 1, **self._replicas}
        self._cluster.create(self._name, {"settings": settings, "mappings": {"enabled": False}})

    def head(self) -> Json:
        return self._get("head")

    def catalog(self, head: Json) -> Catalog | None:
        if head != self._fetched[0] or not self._fetched[1]:
            text = "".join(self._get(part).get("text", "") for part in head.get("parts", ()))
            self._fetched = head, Catalog.parse(_expanded(text))
        return self._fetched[1]

    def unfinished(self) -> list[str]:
        sources = _expanded(self._get("unfinished").get("text", "")).decode()
        return sources.split("\0") if sources else []

    def begin(self, sources: Sequence[str]) -> None:
        self._put("unfinished", text=_shrunk("\0".join(sources).encode()))

    def finish(self, index: str, catalog: Catalog) -> None:
        text = _shrunk(bytes(catalog))
        side = "b" if "a0" in self.head().get("parts", ()) else "a"  # the one not in use
        parts = {
            f"{side}{n}": text[n : n + REQUEST_BYTES] for n in range(0, len(text), REQUEST_BYTES)
        }
        for part, piece in parts.items():
            self._put(part, text=piece)
        basis = catalog.summary.basis
        held = zlib.crc32(ascii(catalog.summary.findings.held).encode())
        version = [index, basis.contents, basis.rules, catalog.summary.written, held]
        self._put(
            "head", index=index, parts=list(parts), version=version, sum=zlib.crc32(text.encode())
        )
        self.begin([])

    def _get(self, id: str) -> Json:
        return dict(self._cluster.read(f"/{self._name}/_doc/{id}").get("_source", {}))

    def _put(self, id: str, **fields: Any) -> None:
        self.lease.renew()
        self._cluster.write("PUT", f"/{self._name}/_doc/{id}", fields)


def _shrunk(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _expanded(text: str) -> bytes:
    with suppress(zlib.error, ValueError):
        return zlib.decompress(base64.b64decode(text))
    return b""
