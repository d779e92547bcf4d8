"""Uploads, pinned answers and figures, over HTTP."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

from knowledge import uploads
from tests.youju.server.serving import ASK_PARKING, ASK_REFUND, ASK_SALARY, OWNED, PARKING, refusal
from youju.server.limits import MAX_BODY_BYTES
from youju.server.records import usage

PIN = {"question": ASK_PARKING, "answer": PARKING}


def answered(client):
    return client.ask(ASK_PARKING)["status"] == "ANSWERED"


def test_only_owners_may(site):
    site.configure(OWNED)
    for user in map(site.start().user, ("bob", "local")):
        for reply in (
            user.put("/v1/documents/a.md", content="x"),
            user.delete("/v1/documents/a.md"),
            user.post("/v1/answers", json=PIN),
            user.put("/v1/answers/x", json=PIN),
            user.delete("/v1/answers/x"),
            *map(user.get, ("/v1/stats", "/v1/uploads", "/v1/answers")),
        ):
            assert refusal(reply) == (403, "FORBIDDEN")
        assert user.get("/v1/me").json()["known_groups"] == []


def test_an_upload_holds_from_the_next_question_and_keeps_its_readers(site):
    site.configure(OWNED)
    alice, bob, olga = map(site.start().user, ("alice", "bob", "olga"))
    url = "/v1/documents/办公室/parking.md"
    for query, readers in {"?readers=hr,board": (True, False), "": (True, False)}.items():
        olga.put(url + query, content=PARKING).raise_for_status()
        assert (answered(alice), answered(bob)) == readers
    olga.put(f"{url}?readers=everyone", content=PARKING).raise_for_status()
    [cited] = bob.ask(ASK_PARKING)["citations"]
    assert bob.get(f"/v1/passages/{cited['passage_id']}/original").text == PARKING
    assert not (site.docs / "办公室").exists()
    assert olga.delete(url).status_code == 204
    assert not answered(bob)


def test_what_cannot_be_uploaded_is_refused_at_once(site, monkeypatch):
    site.configure(OWNED.replace("[users]", '[users]\notto = ["owners"]'))
    olga, otto = map(site.start().user, ("olga", "otto"))
    olga.put("/v1/documents/closed.md?readers=hr", content=PARKING).raise_for_status()
    for path, expected in {
        "..%2Fout.md": (422, "BAD_PATH"),
        "%2Fout.md": (422, "BAD_PATH"),
        "youju.toml": (422, "BAD_PATH"),
        "refund.md": (409, "PATH_TAKEN"),
        "a.exe": (415, "UNSUPPORTED"),
        "closed.md": (403, "FORBIDDEN"),
        "a.md?readers=": (422, "INVALID_REQUEST"),
        "a.md?reader=hr": (422, "INVALID_REQUEST"),
        "a.md?Readers=hr": (422, "INVALID_REQUEST"),
    }.items():
        assert refusal(otto.put(f"/v1/documents/{path}", content="x")) == expected, path
    assert refusal(otto.delete("/v1/documents/closed.md")) == (403, "FORBIDDEN")
    assert refusal(otto.delete("/v1/documents/refund.md")) == (404, "NOT_FOUND")
    assert refusal(otto.post("/v1/answers?readers=hr", json=PIN)) == (422, "INVALID_REQUEST")
    form = otto.put("/v1/documents/a.md", files={"file": b"x"}, data={"readers": "hr"})
    assert refusal(form) == (415, "UNSUPPORTED")
    assert otto.get("/v1/uploads").json() == otto.get("/v1/answers").json() == []

    monkeypatch.setattr(uploads, "MAX_BYTES", 3 << 20)
    assert olga.put("/v1/documents/big.md", content=b"\n" * (MAX_BODY_BYTES + 1)).is_success
    big = b"\n" * ((3 << 20) + 1)
    for content in (big, iter([big])):
        reply = olga.put("/v1/documents/big.md", content=content)
        assert (refusal(reply), "3 MB" in reply.text) == ((413, "TOO_LARGE"), True)


def test_a_pinned_answer_is_cited_with_its_author_and_may_have_readers_and_an_end(site):
    site.configure(OWNED)
    alice, bob, olga = map(site.start().user, ("alice", "bob", "olga"))
    url = f"/v1/answers/{olga.post('/v1/answers', json={**PIN, 'readers': ['hr']}).json()['id']}"
    assert alice.ask("parking fee?")["citations"][0]["version"] == f"olga, {date.today()}"
    assert not answered(bob)
    olga.put(url, json={**PIN, "expires": str(date.today() - timedelta(1))}).raise_for_status()
    assert not answered(alice)
    [pin] = olga.get("/v1/answers").json()
    assert (pin["state"], pin["readers"], pin["answer"]) == ("expired", ["hr"], PARKING)
    assert olga.delete(url).status_code == 204
    assert refusal(olga.put(url, json=PIN)) == (404, "NOT_FOUND")


def test_the_figures_count_every_run_and_name_no_closed_document(site):
    site.configure(OWNED)
    site.write("unread.md", "Dogs sleep.")
    site.write("hr/unread.md", "Cats sleep.")
    alice, olga = map(site.start().user, ("alice", "olga"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(alice.ask, [ASK_REFUND, ASK_SALARY, ASK_REFUND, ASK_PARKING] * 3))
    alice.post(
        "/v1/chat/completions", json={"messages": [{"role": "user", "content": "创建任务：写周报"}]}
    )
    alice.post("/v1/feedback", json={"question": ASK_SALARY, "verdict": "right"})

    reply = olga.get("/v1/stats?days=7")
    stats = reply.json()
    assert [day["questions"] for day in stats["days"]] == [0] * 6 + [13]
    assert (stats["share_answered"], stats["marks"]) == (0.75, {"right": 1, "wrong": 0})
    assert stats["most_cited"] == [{"source": "refund.md", "answers": 6}]
    assert (stats["never_cited"], stats["never_cited_count"]) == (["unread.md"], 1)
    assert "hr/" not in reply.text and "alice" not in reply.text
    for name in ("refund.md", "unread.md"):
        site.write(name, "---\nreaders: [hr]\n---\nClosed.")
    assert ".md" not in olga.get("/v1/stats").text


def test_counts_add_up_on_each_engine(store):
    for _ in range(2):
        runs = Counter({("2030-01-02", "ANSWERED"): 2, ("2030-01-02", "FAILED"): 1})
        usage.add(store, runs, Counter({"a.md": 2}))
    days = usage.daily(store, date(2030, 1, 1), date(2030, 1, 2))
    assert [(day["questions"], day["answered"]) for day in days] == [(0, 0), (6, 4)]
    assert usage.citations(store) == {"a.md": 4}


def test_a_real_model_finds_and_cites_a_pinned_answer(site, script, stand_in):
    search = [("search_docs", {"query": "how much does it cost to park"})]
    script.play(search, lambda seen: f"{PARKING} [{seen.id_of('4321')}]")
    owner = site.start(model="foundry").user("local")
    source = owner.post("/v1/answers", json=PIN).json()["source"]
    result = site.user("bob").ask("How much does it cost to park?")
    assert (result["mode"], result["citations"][0]["source"]) == ("foundry", source)
