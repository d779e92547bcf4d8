import pytest

from knowledge.errors import YoujuError
from tests.youju.server.serving import ASK_PARKING, ASK_REFUND, OWNED, refusal
from youju.server import limits
from youju.server.records import gaps
from youju.server.records.question_similarity import similarity


def test_gaps_are_seen_by_their_sender_and_the_owners_alone(site):
    site.configure(OWNED)
    alice, bob, olga, local = map(site.start().user, ("alice", "bob", "olga", "local"))
    for _ in range(2):
        gap = bob.post("/v1/gaps", json={"question": "有停车位吗？"}).json()["id"]
    assert alice.get("/v1/gaps").json() == local.get("/v1/gaps").json() == []
    [seen] = olga.get("/v1/gaps").json()
    assert (seen["user"], seen["question"], seen["resolved"]) == ("bob", "有停车位吗？", False)
    assert refusal(bob.post(f"/v1/gaps/{gap}/resolve")) == (403, "FORBIDDEN")
    assert olga.post(f"/v1/gaps/{gap}/resolve").is_success
    assert bob.get("/v1/gaps").json()[0]["resolved"]
    assert alice.delete(f"/v1/gaps/{gap}").status_code == 404
    assert bob.delete(f"/v1/gaps/{gap}").is_success


def test_refusals_are_collected_only_when_asked_for_and_without_names(site):
    site.configure(OWNED)
    alice, bob, olga = map(site.start().user, ("alice", "bob", "olga"))
    bob.ask(ASK_PARKING)
    assert olga.get("/v1/gaps").json() == []

    site.configure(f"{OWNED}collect_gaps = true")
    for user, question in [(bob, ASK_PARKING), (bob, ASK_REFUND), (alice, "parking fees?")] * 2:
        user.ask(question)
    [gap] = olga.get("/v1/gaps").json()
    assert (gap["question"], gap["count"], gap["user"]) == (ASK_PARKING, 2, None)
    assert [(each["question"], each["user"]) for each in gap["alike"]] == [("parking fees?", None)]
    [own] = alice.get("/v1/gaps").json()
    assert (own["question"], own["count"], own["alike"]) == ("parking fees?", 1, [])

    olga.post(f"/v1/gaps/{gap['id']}/resolve")
    assert alice.get("/v1/gaps").json()[0]["resolved"]
    bob.ask(ASK_PARKING)
    assert [each["resolved"] for each in olga.get("/v1/gaps").json()] == [False, True]
    bob.delete("/v1/me/data")
    assert ASK_PARKING not in olga.get("/v1/gaps").text


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Is there a parking lot for visitors?", "Where can visitors park?", True),
        ("有停车位吗", "公司有沒有停車位？", True),
        ("有停车位吗", "Is there a parking space?", True),
        ("Do you ship to Canada?", "Do you ship to Mexico?", False),
        ("病假有几天", "病假能补吗", False),
        ("产假多少天", "婚假多少天", False),
        ("What is the warranty of the RTX-210?", "What is the warranty of the RTX-201?", False),
        ("password", "How do I reset my VPN password on a Mac?", False),
        ("What is it?", "Who are you?", False),
    ],
)
def test_alike_questions_ask_for_the_same_thing(first, second, alike):
    assert bool(similarity(first, second)) == bool(similarity(second, first)) == alike


def test_paging_skips_none_while_gaps_are_resolved(store):
    def page(**where):
        return gaps.listed(store, "olga", everyones=True, limit=2, **where)

    ids = [gaps.send(store, "bob", f"Room {number}?") for number in range(5)][::-1]
    first = page(resolved=False)
    assert all(gaps.resolve(store, gap["id"]) for gap in first)
    for second in (page(offset=2), page(resolved=False, before=first[-1]["topic"])):
        assert [gap["id"] for gap in first + second] == ids[:4]


def test_collected_questions_make_room_and_sent_ones_have_a_limit(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAVED", 2)
    for number in range(4):
        gaps.collect(store, "bob", f"Room {number}?")
    for number in (7, 8):
        gaps.send(store, "bob", f"Room {number}?", run_id=f"run{number}")
    with pytest.raises(YoujuError, match="Remove some"):
        gaps.send(store, "bob", "Room 9?")
    listed = gaps.listed(store, "bob", everyones=False, limit=9)
    assert [gap["question"][5] for gap in listed] == list("8732")
    assert gaps.sent_from(store, "bob", ["run7", "run9"]) == {"run7"}
