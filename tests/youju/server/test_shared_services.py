"""Two real `youju serve` processes, each with a data folder of its own, acting as one."""

import itertools
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.youju.server.serving import (
    ASK_PARKING,
    ASK_REFUND,
    ASK_SALARY,
    PARKING,
    RESTART,
    TEAM,
    refusal,
    until,
)

pytestmark = pytest.mark.services


@pytest.fixture
def start_two(servers, postgres_url, monkeypatch, tmp_path):
    monkeypatch.setenv("YOUJU_STORE_URL", postgres_url)

    def start(user):
        """A client of each server, with one token."""
        with ThreadPoolExecutor() as pool:
            both = list(pool.map(lambda name: servers.start(data=tmp_path / name), "ab"))
        token = servers.token(user)
        return [servers.client(server, token) for server in both]

    return start


@contextmanager
def under_load(clients, send):
    """Gives the list of replies so far."""
    replies, stop, numbers = [], threading.Event(), itertools.count()

    def work(client):
        while not stop.wait(0.05):
            replies.append(send(client, next(numbers)))

    with ThreadPoolExecutor(4) as pool:
        working = [pool.submit(work, client) for client in clients * 2]
        try:
            yield replies
        finally:
            stop.set()
    for each in working:
        each.result()


def restart(service, clients, replies, part, code):
    def twenty_more():
        count = len(replies)
        until(lambda: len(replies) >= count + 20)

    twenty_more()
    service.stop()
    try:
        for client in clients:
            ready = client.get("/readyz")
            assert (ready.status_code, ready.json()[part]) == (503, code)
            assert client.get("/healthz").is_success
            assert refusal(client.post("/v1/ask", json={"question": ASK_REFUND})) == (503, code)
        twenty_more()
    finally:
        service.start()
    for client in clients:
        until(lambda client=client: client.get("/readyz").is_success, 120)
        assert client.ask(ASK_REFUND)["status"] == "ANSWERED"
    twenty_more()
    assert {reply.status_code for reply in replies if not reply.is_success} == {503}


def test_two_servers_race_for_one_approval(servers, business, start_two):
    lead = start_two("lead")
    alice = {"Authorization": f"Bearer {servers.token('alice')}"}
    for turn in range(1, 9):
        asked = lead[turn % 2].post("/v1/ask", json={"question": RESTART}, headers=alice).json()
        url, barrier = f"/v1/approvals/{asked['data']['approval_id']}/approve", threading.Barrier(4)

        def approve(client, url=url, barrier=barrier):
            barrier.wait()
            return client.post(url).status_code

        with ThreadPoolExecutor(4) as pool:
            assert sorted(pool.map(approve, lead * 2)) == [200, 409, 409, 409]
        assert len(business.calls) == turn


def test_a_revoked_token_is_refused_by_every_server_at_once(start_two, youju):
    bob = start_two("bob")
    assert all(client.get("/v1/me").is_success for client in bob)
    assert youju("token", "bob", "--revoke-all").returncode == 0
    assert [client.get("/v1/me").status_code for client in bob] == [401, 401]


def test_what_one_server_is_given_holds_on_the_other_from_the_next_question(start_two):
    first, second = start_two("local")
    first.put("/v1/documents/parking.md", content=PARKING).raise_for_status()
    assert "4321" in second.ask(ASK_PARKING, conversation_id="c1")["answer"]
    assert "4321" in first.get("/v1/conversations/c1").text
    pin = {"question": "Is there a sauna?", "answer": "The sauna is on the roof."}
    second.post("/v1/answers", json=pin).raise_for_status()
    assert "roof" in first.ask("Where is the sauna?")["answer"]
    second.delete("/v1/documents/parking.md").raise_for_status()
    assert first.ask(ASK_PARKING)["status"] == "NO_EVIDENCE"
    until(lambda: second.get("/v1/stats").json()["questions"] == 3)


def test_postgres_restarts_under_load_and_no_task_is_lost_or_doubled(start_two, postgres):
    def create(client, number):
        return client.post("/v1/tasks", json={"title": f"t{number}", "request_id": str(number)})

    bob = start_two("bob")
    with under_load(bob, create) as replies:
        restart(postgres, bob, replies, "store", "STORE_UNAVAILABLE")
    for number, reply in enumerate(replies):
        if not reply.is_success:  # sent again, perhaps to the other server
            json = {"Content-Type": "application/json"}
            again = bob[number % 2].post("/v1/tasks", content=reply.request.content, headers=json)
            assert again.is_success
    pages = (
        bob[0].get("/v1/tasks", params={"offset": n}).json()
        for n in range(0, len(replies) + 100, 100)
    )
    titles = [task["title"] for page in pages for task in page["tasks"]]
    assert sorted(titles) == sorted(f"t{number}" for number in range(len(replies)))


def test_opensearch_restarts_under_load_and_no_outage_reads_as_no_evidence(
    site, start_two, opensearch
):
    prefix = f"test-{secrets.token_hex(4)}"
    site.configure(f'{TEAM}\n[index]\nurl = "{opensearch.url}"\nprefix = "{prefix}"')
    bob = start_two("bob")
    assert [client.ask(ASK_SALARY)["candidates"] for client in bob] == [[], []]
    with under_load(bob, lambda c, _: c.post("/v1/ask", json={"question": ASK_REFUND})) as replies:
        restart(opensearch, bob, replies, "index", "INDEX_UNAVAILABLE")
    assert {reply.json()["status"] for reply in replies if reply.is_success} == {"ANSWERED"}

    site.write("parking.md", "The parking fee is 4321 dollars.")
    for client in bob:
        until(lambda client=client: "4321" in client.ask("What is the parking fee?")["answer"])
