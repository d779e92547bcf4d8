import gc
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from stand_ins.model import Http
from tests.youju.server.serving import (
    ASK_REFUND,
    ASK_SALARY,
    REFUND,
    STREAM,
    TEAM,
    events_of,
    refusal,
    until,
)

SEARCH = [("search_docs", {"query": ASK_REFUND})]


def test_the_result_has_checked_citations_and_no_scores(site):
    result = site.start().user("bob").ask(ASK_REFUND)
    assert (result["status"], result["mode"]) == ("ANSWERED", "simulated")
    assert [(c["source"], c["quote"]) for c in result["citations"]] == [("refund.md", REFUND)]
    assert result["candidates"]
    assert "score" not in json.dumps(result)


def test_history_reaches_the_model(site, script):
    history = [{"role": "user", "content": "earlier-words"}, {"role": "assistant", "content": "ok"}]
    site.start(scripted=True).user("bob").ask("and then?", history=history)
    assert "earlier-words" in script.seen[0].text


def test_no_field_of_a_request_widens_what_is_allowed(site):
    site.write("next.md", "---\neffective: 2999-01-01\n---\nThe parking fee is 4321 dollars.\n")
    bob = site.start().user("bob")
    widening = {
        "user": "alice",
        "groups": ["hr"],
        "approve": True,
        "output_dir": "elsewhere",
        "overwrite": True,
        "as_of": "2999-06-01",
        "max_calls": 99,
        "timeout": 999,
        "model": "foundry",
    }
    for name, value in widening.items():
        reply = bob.post("/v1/ask", json={"question": ASK_SALARY, name: value})
        assert refusal(reply) == (422, "INVALID_REQUEST")
        assert name in reply.json()["error"]["message"]
    elsewhere = {"params": widening, "headers": {"X-User": "alice", "X-Forwarded-User": "alice"}}
    assert (
        "98765 dollars" not in bob.post("/v1/ask", json={"question": ASK_SALARY}, **elsewhere).text
    )
    assert (
        "4321 dollars"
        not in bob.post("/v1/ask", json={"question": "parking fee?"}, **elsewhere).text
    )
    other_profile = bob.post("/v1/ask", json={"question": "x", "profile": "ops"})
    assert refusal(other_profile) == (403, "FORBIDDEN")


def test_the_operators_limits_bind(site):
    assert site.start(max_calls=0).user("bob").ask(ASK_REFUND)["status"] == "LIMIT_REACHED"


def test_results_do_not_cross_users_who_ask_at_once(site):
    alice, bob = site.start().user("alice"), site.user("bob")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda who: who.ask(ASK_SALARY), [alice, bob] * 12))
    assert all("98765" in result["answer"] for result in results[::2])
    assert not any(word in str(results[1::2]) for word in ("98765 dollars", "salary.md"))


def test_a_run_leaves_no_objects_behind(site):
    bob = site.start().user("bob")

    def objects_after(runs):
        for _ in range(runs):
            bob.ask(ASK_REFUND)
        gc.collect()
        return len(gc.get_objects())

    # A leak shows in every round. What a sync or a new thread makes shows in one.
    counts = [objects_after(20) for _ in range(5)]
    assert min(after - before for before, after in pairwise(counts)) < 20 * 5


def test_a_change_of_groups_holds_on_the_next_request(site):
    alice = site.start().user("alice")
    assert alice.ask(ASK_SALARY)["status"] == "ANSWERED"
    site.configure(TEAM.replace('alice = ["hr"]', 'alice = ["hr"'))
    assert alice.post("/v1/ask", json={"question": ASK_SALARY}).status_code == 500
    site.configure(TEAM.replace('alice = ["hr"]', ""))
    assert alice.ask(ASK_SALARY)["status"] == "NO_EVIDENCE"


def test_a_stream_gives_progress_and_then_only_checked_text(site, script):
    script.play(
        [("wire_30_dollars", {}), *SEARCH], lambda seen: f"30天内可以退款 [{seen.id_of('7天')}]"
    )
    bob = site.start(scripted=True).user("bob")
    reply = bob.post("/v1/ask", json={"question": ASK_REFUND}, headers=STREAM)
    assert reply.headers["content-type"].startswith("text/event-stream")
    *progress, (last, result) = events_of(reply)
    assert ("progress", {"step": "calling", "tool": "search_docs"}) in progress
    assert "wire_30" not in str(progress)
    assert (last, REFUND in result["answer"]) == ("result", True)
    assert "30天" not in reply.text
    assert "score" not in reply.text


def test_progress_arrives_while_the_model_is_still_working(site, script, stand_in):
    script.play(SEARCH, Http(delay=600))
    bob = site.start(model="foundry").user("bob")
    with bob.stream("POST", "/v1/ask", json={"question": ASK_REFUND}, headers=STREAM) as reply:
        assert any('"called"' in line for line in reply.iter_lines())


@pytest.mark.parametrize(
    ("path", "body", "accept"),
    [
        ("ask", {"question": "slow"}, "*/*"),
        ("ask", {"question": "slow"}, "text/event-stream"),
        ("chat/completions", {"messages": [{"role": "user", "content": "slow"}]}, "*/*"),
    ],
)
def test_a_client_that_leaves_cancels_its_run(site, script, stand_in, path, body, accept):
    script.play(Http(delay=600))
    token, data = site.start(model="foundry").user("bob").token, json.dumps(body)
    with socket.create_connection(("127.0.0.1", site.port)) as connection:
        connection.sendall(
            f"POST /v1/{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            f"Accept: {accept}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(data)}\r\n\r\n{data}".encode()
        )
        until(lambda: script.seen)
    assert [run["error"] for run in until(site.runs)] == ["CANCELLED"]


def test_an_outage_is_marked_as_an_offline_answer(site, script, stand_in):
    script.play(Http(503, headers={"retry-after": 600}))
    result = site.start(model="foundry").user("bob").ask(ASK_REFUND)
    assert (result["status"], result["mode"]) == ("ANSWERED", "simulated")
    assert "503" in result["fallback"]


def test_a_search_that_blocks_holds_up_nobody_else(site, monkeypatch):
    alice, bob = site.start().user("alice"), site.user("bob")
    entered, released, view = threading.Event(), threading.Event(), site.app.library.view

    def stuck_for_hr(groups, day):
        if groups:
            entered.set()
            released.wait(120)
        return view(groups, day)

    monkeypatch.setattr(site.app.library, "view", stuck_for_hr)
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(alice.ask, ASK_SALARY), pool.submit(alice.get, "/v1/documents")]
        assert entered.wait(60)
        assert bob.ask(ASK_REFUND)["status"] == "ANSWERED"
        assert not any(each.done() for each in waiting)
        released.set()
