import time
from contextlib import contextmanager

import pytest

from agent.final_result import failure
from agent.request import Request
from knowledge.errors import YoujuError
from tests.youju.server.serving import (
    ASK_REFUND,
    ASK_SALARY,
    REFUND,
    TEAM,
    events_of,
    refusal,
    until,
)
from tools.store.connection import busy
from youju.server.records import conversations
from youju.server.records.conversations import DAY, Conversations


def found(client, words):
    return [each["id"] for each in client.get("/v1/conversations", params={"q": words}).json()]


def test_a_conversation_is_its_users_alone(site):
    alice, bob, owner = map(site.start().user, ("alice", "bob", "local"))
    result = alice.ask(ASK_SALARY, conversation_id="c1")
    [turn] = alice.get("/v1/conversations/c1").json()["turns"]
    assert (turn["question"], turn["result"]) == (ASK_SALARY, result)
    for other in (bob, owner):
        assert found(other, "") == found(other, "salary") == []
        for method in ("GET", "DELETE"):
            assert refusal(other.request(method, "/v1/conversations/c1")) == (404, "NOT_FOUND")

    bob.ask(ASK_REFUND, conversation_id="c1")
    assert "salary" not in bob.get("/v1/conversations/c1").text
    assert bob.delete("/v1/conversations/c1").status_code == 204
    assert (found(bob, ""), found(alice, "")) == ([], ["c1"])


def test_no_text_is_kept_without_an_id_or_after_erasing(site):
    def stored():
        return b"".join(file.read_bytes() for file in site.data.glob("store.db*"))

    bob = site.start().user("bob")
    bob.ask("quokka?")
    assert b"quokka" not in stored()
    bob.ask("quokka?", conversation_id="c1")
    assert b"quokka" in stored()
    bob.delete("/v1/me/data").raise_for_status()
    assert b"quokka" not in stored()


def test_a_follow_up_gets_the_turns_before_it_but_none_that_is_withheld(site, script):
    alice = site.start().user("alice")
    for question in (ASK_REFUND, ASK_SALARY):
        alice.ask(question, conversation_id="c1")
    site.stop()
    alice = site.start(scripted=True).user("alice")

    def seen(**fields):
        script.play([("search_docs", {"query": "weather"})], "NO_EVIDENCE")
        alice.ask("And then?", conversation_id="c1", **fields)
        return script.seen[0].text

    assert "98765 dollars" in seen()
    assert "7天" not in seen(history=[])
    site.configure(TEAM.replace('alice = ["hr"]', ""))
    assert ("98765 dollars" in seen(), "7天" in seen()) == (False, True)


@pytest.mark.parametrize("change", ["group", "front matter", "removed"])
def test_what_cited_a_closed_document_is_withheld_and_not_found_by_its_words(site, change):
    alice = site.start().user("alice")
    for question in (ASK_SALARY, "What is the salary band for pilots on Mars?", ASK_REFUND):
        alice.ask(question, conversation_id="c1")
    assert found(alice, "98765") == ["c1"]
    if change == "group":
        site.configure(TEAM.replace('alice = ["hr"]', ""))
    elif change == "removed":
        (site.docs / "hr/salary.md").unlink()
    else:
        site.write("hr/salary.md", "---\nreaders: [board]\n---\nSecret.")

    reopened = alice.get("/v1/conversations/c1")
    assert reopened.json()["turns"][0]["result"] is None
    assert "98765 dollars" not in reopened.text and "salary.md" not in reopened.text
    assert REFUND in reopened.text
    assert (found(alice, "98765"), found(alice, "ENGINEERS band")) == ([], ["c1"])


def test_a_stream_gives_the_turn_and_a_retry_replaces_it(site):
    bob = site.start().user("bob")
    body = {"question": ASK_REFUND, "conversation_id": "c1", "request_id": "r1"}
    for _ in range(2):
        reply = bob.post("/v1/ask", json=body, headers={"Accept": "text/event-stream"})
    (name, turn), (_, result) = events_of(reply)[-2:]
    [kept] = bob.get("/v1/conversations/c1").json()["turns"]
    assert (name, kept["result"], kept["blocks"]) == ("turn", result, turn["blocks"])
    bob.ask("Another question?", conversation_id="c1", request_id="r1")
    assert bob.get("/v1/conversations").json()[0]["turns"] == 2


def test_an_id_that_could_not_be_reopened_is_refused(site):
    bob = site.start().user("bob")
    for id in ("", "a/b", "..", "x" * 201):
        reply = bob.post("/v1/ask", json={"question": "q", "conversation_id": id})
        assert refusal(reply) == (422, "INVALID_REQUEST")


def test_an_answer_gets_out_though_the_store_takes_no_write(site, monkeypatch):
    @contextmanager
    def refusing():
        raise busy()
        yield

    bob, owner = site.start().user("bob"), site.user("local")
    with monkeypatch.context() as patched:
        patched.setattr(site.app.store, "transaction", refusing)
        result = bob.ask(ASK_REFUND, conversation_id="c1")
    assert (result["status"], result["notices"][-1]["code"]) == ("ANSWERED", "NOT_KEPT")
    bob.ask(ASK_REFUND)
    assert owner.get("/v1/stats").json()["questions"] == 2


def test_the_queries_hold_on_each_engine(store, monkeypatch):
    def keep(id, question):
        request = Request(question=question)
        kept.keep(id, request, failure(request, YoujuError("X", "the answer")))

    kept = Conversations(store, "bob", 30, lambda source: True)
    keep("old", "100% of a_b")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 20 * DAY)
    for number in range(3):
        keep("new", f"Ünïcode 退貨 {number}")
    for words, ids in {
        "%": ["old"],
        "_": ["old"],
        "üNÏ 退货": ["new"],
        "answer": ["new", "old"],
    }.items():
        assert [each["id"] for each in kept.listed(10, 0, words)] == ids
    assert [each["id"] for each in kept.listed(1, 1, "answer")] == ["old"]
    assert [turn.number for turn in kept.turns("new", 1, before=3)] == [2]

    monkeypatch.setattr(time, "time", lambda: now + 31 * DAY)
    assert (kept.summary("old"), len(kept.listed(10))) == (None, 1)
    conversations.expire(store, 30)
    assert store.rows("SELECT DISTINCT conversation_id FROM turns") == [("new",)]


def test_a_server_that_gets_no_request_expires_by_the_present_setting(site, monkeypatch):
    kept_for = []
    monkeypatch.setattr("youju.server.application.EXPIRY_SECONDS", 0.02)
    monkeypatch.setattr("youju.server.application.expire", lambda _, days: kept_for.append(days))
    site.start().configure(f"{TEAM}\n[server]\nconversation_days = 1000")
    until(lambda: 1000 in kept_for, 10)
