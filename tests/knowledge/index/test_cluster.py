"""The real client against a scripted server, for replies that a healthy OpenSearch never gives."""

import base64
import json
import ssl
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from knowledge.errors import YoujuError
from knowledge.index.engine import Scope, Weight
from knowledge.index.settings import IndexSettings

pytest.importorskip("opensearchpy")
from knowledge.index.opensearch.cluster import Cluster
from knowledge.index.opensearch.search import OpenSearchSnapshot


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.headers, body.decode()))
        status, reply = self.server.replies.pop(0)
        if status is None:
            return time.sleep(1)
        data = reply.encode() if isinstance(reply, str) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("knowledge.index.opensearch.cluster.BACKOFF", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.replies = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cluster(server, tmp_path):
    with closing(Cluster(IndexSettings(url=server.url, timeout=0.5), tmp_path)) as cluster:
        yield cluster


def items(*statuses):
    error = {"type": "some_exception", "reason": "a document's text"}
    return 200, {"items": [{"index": {"status": status, "error": error}} for status in statuses]}


ACTIONS = [{"_index": "i", "_id": id, "_source": "{}"} for id in ("first", "second")]
EMPTY = {"hits": {"hits": [], "total": {"value": 0}}}


def test_bulk_backs_off_and_sends_again_only_what_was_turned_away(server, cluster):
    server.replies = [(429, {}), items(201, 429), items(201)]
    cluster.bulk(ACTIONS)
    assert ["first" in body for _, body in server.requests] == [True, True, False]
    assert "second" in server.requests[-1][1]


@pytest.mark.parametrize("replies", [[items(201, 400)], [items(429, 429)] * 9, [(429, {})] * 9])
def test_a_bulk_item_that_fails_is_a_fault(server, cluster, replies):
    server.replies = list(replies)
    with pytest.raises(YoujuError, match="HTTP 4") as raised:
        cluster.bulk(ACTIONS)
    assert "text" not in str(raised.value) and not server.replies


@pytest.mark.parametrize(
    "reply",
    [
        (200, {"responses": [EMPTY | {"timed_out": True}]}),
        (200, {"responses": [EMPTY | {"_shards": {"total": 2, "successful": 1, "failed": 1}}]}),
        (200, {"responses": [EMPTY | {"_shards": {"total": 2, "successful": 1, "failed": 0}}]}),
        (200, {"responses": [{"status": 429, "error": {"type": "rejected"}}]}),
        (200, {"responses": []}),
        (200, "<html>"),
        (503, "<html>"),
        (None, None),
    ],
)
def test_a_partial_or_late_search_is_an_error_and_not_an_empty_result(server, cluster, reply):
    selection = OpenSearchSnapshot(cluster, "a", None, [], bool).select(Scope({1}, "2026-01-01"))
    server.replies = [(200, {"responses": [EMPTY]}), reply, reply]
    assert selection.count(["refund"]) == [0]
    for ask in (lambda: selection.count(["a"]), lambda: selection.best({"a": Weight(1, 1)}, 5, ())):
        with pytest.raises(YoujuError) as raised:
            ask()
        assert raised.value.code == "INDEX_UNAVAILABLE" and "127.0.0.1" not in str(raised.value)


def test_tls_is_verified_and_carries_the_credentials(server, tmp_path, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate(tmp_path / "ca.pem"))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    monkeypatch.setenv("YOUJU_OPENSEARCH_USER", "youju")
    monkeypatch.setenv("YOUJU_OPENSEARCH_PASSWORD", "p@ss:密码")
    url = f"https://localhost:{server.server_port}"
    with pytest.raises(YoujuError, match="TLS"):
        Cluster(IndexSettings(url=url), tmp_path).read("/")
    server.replies = [(200, {"name": "node"}), (401, "Unauthorized")]
    cluster = Cluster(IndexSettings(url=url, ca_file="ca.pem"), tmp_path)
    assert cluster.read("/") == {"name": "node"}
    sent = server.requests[0][0]["authorization"].removeprefix("Basic ")
    assert base64.b64decode(sent).decode() == "youju:p@ss:密码"
    with pytest.raises(YoujuError, match="YOUJU_OPENSEARCH_PASSWORD"):
        cluster.read("/")


def test_a_password_stays_out_of_the_config_and_of_plain_http(tmp_path, monkeypatch):
    with pytest.raises(ValidationError, match="YOUJU_OPENSEARCH_USER"):
        IndexSettings(url="https://me:secret@search.invalid")
    monkeypatch.setenv("YOUJU_OPENSEARCH_PASSWORD", "secret")
    with pytest.raises(YoujuError, match="https"):  # refused before any connection is made
        Cluster(IndexSettings(url="http://search.invalid"), tmp_path)


def certificate(path):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path
