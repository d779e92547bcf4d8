import itertools
import os
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psutil
import pytest

from stand_ins.model import Http
from tests.youju.server.serving import ASK_PARKING, ASK_REFUND, PARKING, REFUND, STREAM, until


def workers_of(server):
    """Without the processes that read files."""
    found = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("youju.server.main" in child.cmdline())
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_first_start_prints_a_link_and_a_stop_lets_runs_finish(servers, script, stand_in):
    def slowly(seen):
        server.terminate()
        return Http(503, headers={"retry-after": 600}, delay=0.5)

    script.play(slowly)
    server = servers.start("--model", "foundry")
    assert server.url.startswith("http://127.0.0.1:")
    link = server.stdout.readline() + server.stdout.readline()
    local = servers.client(server, re.search(r"#token=(\S+)", link)[1])
    assert local.get("/v1/me").json()["user"] == "local"
    assert local.ask(ASK_REFUND)["status"] == "ANSWERED"
    assert server.wait(60) == 0

    again = servers.start("--workers", 2)
    again.terminate()
    assert "#token" not in again.stdout.read()
    assert again.wait(60) == 0


def test_workers_share_the_socket_and_end_with_the_first_process(servers):
    server, token = servers.start("--workers", 2), servers.token("bob")
    [worker] = until(lambda: workers_of(server))
    assert servers.client_of(server, worker, token).ask(ASK_REFUND)["status"] == "ANSWERED"
    server.kill()
    until(lambda: has_ended(worker))


def test_a_worker_that_dies_is_replaced(servers):
    server, token = servers.start("--workers", 2), servers.token("bob")
    [worker] = until(lambda: workers_of(server))
    worker.kill()
    [replacement] = until(lambda: [each for each in workers_of(server) if each != worker])
    assert servers.client_of(server, replacement, token).ask(ASK_REFUND)["status"] == "ANSWERED"
    server.terminate()
    assert (server.wait(60), has_ended(replacement)) == (0, True)


def test_a_busy_process_hands_connections_to_an_idle_one(servers, script, stand_in):
    script.play(Http(delay=600))
    server, token = servers.start("--workers", 2, "--model", "foundry"), servers.token("bob")
    [worker] = until(lambda: workers_of(server))
    servers.client_of(server, psutil.Process(server.pid), token)  # both are serving
    slow, quick = (servers.client_of(server, worker, token) for _ in range(2))
    assert "connection" not in quick.get("/v1/me").headers
    with slow.stream("POST", "/v1/ask", json={"question": "slow"}, headers=STREAM):
        assert quick.get("/v1/me").headers["connection"] == "close"


def test_an_upload_and_a_pinned_answer_hold_at_once_on_every_worker(servers):
    def answers(question):
        return [client.ask(question)["answer"] for client in (second, first)]

    server, token = servers.start("--workers", 2), servers.token("local")
    processes = psutil.Process(server.pid), *until(lambda: workers_of(server))
    first, second = (servers.client_of(server, process, token) for process in processes)
    assert not any("4321" in answer for answer in answers(ASK_PARKING))
    first.put("/v1/documents/a.md", content=PARKING).raise_for_status()
    assert all("4321" in answer for answer in answers(ASK_PARKING))
    pin = {"question": "Is there a sauna?", "answer": "The sauna is on the roof."}
    first.post("/v1/answers", json=pin).raise_for_status()
    assert all("roof" in answer for answer in answers("Where is the sauna?"))


def test_a_kill_during_an_upload_leaves_the_old_file_or_the_new(servers):
    def version(number):
        return f"The parking fee is {number} dollars.\n".encode() + b"\n" * 3_000_000

    def upload_until_killed(client):
        with suppress(httpx.TransportError):
            for number in itertools.count(len(acknowledged)):
                client.put("/v1/documents/a.md", content=version(number)).raise_for_status()
                acknowledged.append(number)

    server, token, acknowledged = servers.start(), servers.token("local"), []
    for pause in (0.01, 0.04):
        with ThreadPoolExecutor(1) as pool:
            count = len(acknowledged)
            uploading = pool.submit(upload_until_killed, servers.client(server, token))
            until(
                lambda count=count, uploading=uploading: (
                    len(acknowledged) > count or uploading.done()
                )
            )
            time.sleep(pause)
            server.kill()
        uploading.result()
        client = servers.client(server := servers.start(), token)
        id = client.ask(ASK_PARKING)["citations"][0]["passage_id"]
        last = acknowledged[-1]
        assert client.get(f"/v1/passages/{id}/original").content in map(version, (last, last + 1))


def test_the_model_may_be_named_on_the_command_line(servers, script, stand_in, monkeypatch):
    url = os.environ["OPENAI_BASE_URL"]
    for name in stand_in.environment:
        monkeypatch.delenv(name)
    script.play([("search_docs", {"query": "weather"})], "NO_EVIDENCE")
    server = servers.start("--model", "openai", "--base-url", url, "--model-name", "small-one")
    assert servers.client(server, servers.token("bob")).ask(ASK_REFUND)["mode"] == "openai"
    assert "small-one" in script.seen[0].text


def test_a_start_that_cannot_work_says_why_and_spends_no_link(site, youju):
    places = ("--data-dir", site.data, "--knowledge", site.docs)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = youju("serve", "--port", taken.getsockname()[1], *places)
    assert (busy.returncode, "--port" in busy.stderr) == (1, True)
    unset = youju("serve", "--port", 0, "--model", "foundry", *places)
    assert (unset.returncode, "FOUNDRY_PROJECT_ENDPOINT" in unset.stderr) == (1, True)
    assert youju("token", "--list", "--json", *places[:2]).json == []


def test_every_acknowledged_task_is_there_once_after_a_kill(servers):
    server, token, acknowledged = servers.start(), servers.token("bob"), []

    def create(client, title):
        client.post("/v1/tasks", json={"title": title, "request_id": title}).raise_for_status()

    def write_until_killed(writer):
        client, numbers = servers.client(server, token), itertools.count()
        while True:
            try:
                create(client, title := f"{writer}-{next(numbers)}")
            except httpx.TransportError:
                return title
            acknowledged.append(title)

    with ThreadPoolExecutor(6) as pool:
        writers = pool.map(write_until_killed, range(6))
        until(lambda: len(acknowledged) > 30)
        server.kill()
        unanswered = list(writers)
    bob = servers.client(servers.start(), token)
    for title in unanswered:
        create(bob, title)
    titles = [task["title"] for task in bob.get("/v1/tasks?limit=1000").json()["tasks"]]
    assert sorted(titles) == sorted(acknowledged + unanswered)


@pytest.fixture
def collector(monkeypatch):
    """What an OTLP collector on loopback was sent, by path."""
    received = {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            received[self.path] = received.get(self.path, b"") + body
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield received
        server.shutdown()


def test_telemetry_has_outcomes_and_no_text(servers, script, stand_in, collector, monkeypatch):
    monkeypatch.setenv("ENABLE_SENSITIVE_DATA", "true")
    script.play(
        [("search_docs", {"query": ASK_REFUND})], lambda seen: f"{REFUND}[{seen.id_of('7天')}]"
    )
    server, token = servers.start("--model", "foundry"), servers.token("bobby")
    bob = servers.client(server, token)
    assert bob.ask(ASK_REFUND)["mode"] == "foundry"
    assert bob.post("/v1/ask", json={"question": [ASK_REFUND]}).status_code == 422
    bob.put("/v1/documents/refund.md", content="x")
    bob.get("/v1/conversations?q=bobby")
    server.terminate()
    server.wait(60)

    assert set(collector) == {"/v1/traces", "/v1/metrics"}
    for name in (b"POST /v1/ask", b"youju.run", b"ANSWERED", b"gen_ai.usage"):
        assert name in collector["/v1/traces"]
    assert b"youju.run.duration" in collector["/v1/metrics"]
    sent = b"".join(collector.values())
    for text in ("退款", r"\u9000\u6b3e", "refund.md", "bobby", token):
        assert text.encode() not in sent
