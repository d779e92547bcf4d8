"""The connection to OpenSearch. Whatever goes wrong on it leaves here as a YoujuError."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import opensearchpy
from opensearchpy import helpers
from urllib3 import make_headers

from knowledge.errors import YoujuError
from knowledge.index.settings import IndexSettings

WRITE_SECONDS = 120
REQUEST_BYTES = 4 << 20  # http.max_content_length is 100 MB, but 10 MB on some hosted plans
BACKOFF, RETRIES = 0.25, 8  # after a 429; doubling, so about a minute in all

Json = dict[str, Any]


class Cluster:
    def __init__(self, settings: IndexSettings, base: Path) -> None:
        """`base` is the folder that a relative `ca_file` starts from."""
        url = urlsplit(settings.url or "")
        user, password = (os.getenv(f"YOUJU_OPENSEARCH_{key}", "") for key in ("USER", "PASSWORD"))
        if password and url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1"):
            raise _misconfigured("a password needs an https:// url", "使用密码时 url 须为 https://")
        login = f"{user}:{password}" if user else None
        self.timeout = settings.timeout
        self._client = opensearchpy.OpenSearch(
            url.geturl(),
            # The library would send it in Latin-1, and the server reads UTF-8.
            headers=make_headers(basic_auth=login, basic_auth_encoding="utf-8"),
            ca_certs=str(base / settings.ca_file) if settings.ca_file else None,
            timeout=settings.timeout,
            max_retries=1,  # for a pooled connection that the server has closed
            retry_on_status=(),
            pool_maxsize=32,
        )

    def read(self, path: str, body: Json | str | None = None, **query: str) -> Json:
        """Empty if the index or document does not exist."""
        method = "GET" if body is None else "POST"
        headers = {"content-type": "application/x-ndjson"} if isinstance(body, str) else None
        with _explained(), suppress(opensearchpy.NotFoundError):
            deadline = time.monotonic() + self.timeout
            while True:
                try:
                    send = self._client.transport.perform_request
                    return whole(send(method, path, query, body, headers=headers))
                except opensearchpy.TransportError as error:
                    # Also what an index says in the moment after another process creates it.
                    starting = error.error == "no_shard_available_action_exception"
                    if not starting or time.monotonic() > deadline:
                        raise
                time.sleep(0.1)
        return {}

    def write(self, method: str, path: str, body: Json | None = None, **query: str) -> Json:
        with _explained():
            send = self._client.transport.perform_request
            return whole(send(method, path, query, body, timeout=WRITE_SECONDS))

    def swap(self, method: str, path: str, body: Json | None, seen: Json) -> bool:
        """Write a document only if it is still as it was `seen`, or still absent."""
        condition = {"op_type": "create"}
        if seen:
            condition = {f"if{key}": str(seen[key]) for key in ("_seq_no", "_primary_term")}
        with _explained(), suppress(opensearchpy.ConflictError):
            self._client.transport.perform_request(method, path, condition, body)
            return True
        return False

    def create(self, index: str, definition: Json) -> None:
        with _explained():
            try:
                self._client.indices.create(index=index, body=definition, request_timeout=60)
            except opensearchpy.RequestError as error:
                if error.error != "resource_already_exists_exception":
                    raise

    def bulk(self, actions: list[Json]) -> None:
        with _explained():
            for _, failure in helpers.streaming_bulk(
                self._client,
                actions,
                chunk_size=len(actions),
                max_chunk_bytes=REQUEST_BYTES,
                raise_on_error=False,  # raising would come before the retry of an item's 429
                yield_ok=False,
                max_retries=RETRIES,
                initial_backoff=BACKOFF,  # type: ignore[arg-type]
                request_timeout=WRITE_SECONDS,
            ):
                (item,) = failure.values()
                raise opensearchpy.TransportError(item["status"], item["error"]["type"])

    def close(self) -> None:
        self._client.close()


def whole(reply: Any) -> Json:
    """OpenSearch answers 200 to a request that some shards failed or did not finish."""
    if not isinstance(reply, dict):
        raise _misconfigured("that url is not OpenSearch", "该 url 不是 OpenSearch")
    shards = reply.get("_shards", {})
    # A shard that is not there to ask counts as neither. On a write, that is only a spare copy.
    unasked = reply.keys() & {"hits", "count"} and shards.get("successful") != shards.get("total")
    if unasked or shards.get("failed") or any(map(reply.get, ("error", "failures", "timed_out"))):
        raise unavailable("incomplete result")
    return reply


def unavailable(cause: str) -> YoujuError:
    return YoujuError(
        "INDEX_UNAVAILABLE",
        f"OpenSearch cannot serve the index just now ({cause}). Check the cluster, and try again.",
        f"OpenSearch 暂时无法提供索引（{cause}）。请检查集群后重试。",
    )


def _misconfigured(english: str, chinese: str) -> YoujuError:
    return YoujuError(
        "INDEX_SETTINGS",
        f"Cannot use OpenSearch: {english}. See [index] in youju.toml.",
        f"无法使用 OpenSearch：{chinese}。请检查 youju.toml 的 [index]。",
    )


@contextmanager
def _explained() -> Iterator[None]:
    """The library's own messages hold the address, and perhaps a document's text."""
    try:
        yield
    except opensearchpy.SSLError as error:
        raise _misconfigured(
            "TLS failed; check the url, and name a private authority in ca_file",
            "TLS 连接失败，请检查 url；私有证书须用 ca_file 指定",
        ) from error
    except opensearchpy.ConnectionError as error:
        late = isinstance(error, opensearchpy.ConnectionTimeout)
        raise unavailable("no answer in time" if late else "no connection") from error
    except opensearchpy.SerializationError as error:
        raise unavailable("unreadable reply") from error
    except opensearchpy.TransportError as error:
        kind = error.error if str(error.error).isidentifier() else ""
        if error.status_code in (401, 403) and kind != "cluster_block_exception":
            names = "YOUJU_OPENSEARCH_USER, YOUJU_OPENSEARCH_PASSWORD"
            raise _misconfigured(
                f"access was denied; check {names} and that user's role",
                f"访问被拒绝，请检查 {names} 及该用户的角色",
            ) from error
        raise unavailable(f"HTTP {error.status_code} {kind}".strip()) from error
