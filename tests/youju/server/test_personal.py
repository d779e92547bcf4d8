import json

import pytest

from knowledge.errors import YoujuError
from tests.youju.server.serving import ASK_REFUND, ASK_SALARY, refusal
from youju.server import limits
from youju.server.records import marks


def test_tasks_are_made_once_and_kept_apart(site):
    alice, bob = site.start().user("alice"), site.user("bob")
    for _ in range(2):
        made = bob.post("/v1/tasks", json={"title": "写周报", "request_id": "r1"})
        assert (made.status_code, made.json()["task_id"]) == (201, "T1")
    assert refusal(alice.post("/v1/tasks/T1/complete")) == (404, "NO_SUCH_TASK")
    assert bob.post("/v1/tasks/T1/complete").status_code == 204
    tasks = [{"task_id": "T1", "title": "写周报", "done": True}]
    assert bob.get("/v1/tasks").json() == {"count": 1, "tasks": tasks}
    assert alice.get("/v1/tasks").json()["count"] == 0
    assert bob.get("/v1/approvals").json() == []


def test_preferences_reach_their_users_runs_alone(site):
    alice, bob = site.start().user("alice"), site.user("bob")
    kept = bob.post("/v1/preferences", json={"text": "简洁回答"}).json()
    assert bob.post(
        "/v1/preferences", json={"text": "x", "expires": "2020-01-01T00:00Z"}
    ).is_success
    assert (bob.ask(ASK_REFUND)["memory"], alice.ask(ASK_REFUND)["memory"]) == (["简洁回答"], [])
    assert alice.delete(f"/v1/preferences/{kept['id']}").status_code == 404
    assert bob.delete(f"/v1/preferences/{kept['id']}").status_code == 204
    assert bob.get("/v1/preferences").json() == []


def test_marked_answers_are_cases_that_eval_reads(site, youju, tmp_path):
    alice, bob = site.start().user("alice"), site.user("bob")
    history = [{"role": "user", "content": "你好"}]
    mark = {"question": ASK_REFUND, "history": history, "source": "refund.md"}
    bob.post("/v1/feedback", json={**mark, "verdict": "right", "answer": "replaced"})
    bob.post("/v1/feedback", json={**mark, "verdict": "wrong", "answer": "七天"})
    bob.post(
        "/v1/feedback", json={"question": "Mars?", "verdict": "right", "answer": "NO_EVIDENCE"}
    )
    hers = alice.post("/v1/feedback", json={"question": ASK_SALARY, "verdict": "wrong"}).json()

    exported = bob.get("/v1/feedback").text
    assert json.loads(exported.splitlines()[0]).items() >= {**mark, "answer": "七天"}.items()
    assert "salary" not in exported + site.user("local").get("/v1/feedback").text
    assert bob.delete(f"/v1/feedback/{hers['id']}").status_code == 404

    places = ("--data-dir", site.data, "--config", site.config)
    everyones = youju("feedback", *places).stdout
    assert len(everyones.splitlines()) == 3
    (tmp_path / "cases.jsonl").write_text(everyones, encoding="utf-8")
    report = youju("eval", tmp_path / "cases.jsonl", "--json", "--knowledge", site.docs, *places)
    assert report.json["accuracy"] == pytest.approx(2 / 3)  # hers is still the wrong answer


def test_forgetting_erases_one_users_data(site):
    alice, bob, local = map(site.start().user, ("alice", "bob", "local"))
    for user in (alice, bob):
        user.post("/v1/gaps", json={"question": "有停车位吗？"})
    assert bob.delete("/v1/me/data").is_success
    assert [gap["user"] for gap in local.get("/v1/gaps").json()] == ["alice"]


def test_signing_out_revokes_that_token_alone(site, issuer):
    site.start()
    for first, second in [
        (site.user("bob"), site.user("bob")),
        map(site.client, (issuer.token(), issuer.token(jti="2"))),
    ]:
        assert first.delete("/v1/me/token").status_code == 204
        assert refusal(first.get("/v1/me")) == (401, "UNAUTHORIZED")
        assert site.client(f"{first.token}==").get("/v1/me").status_code == 401
        assert second.get("/v1/me").is_success


def test_the_queries_hold_on_each_engine(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAVED", 1)
    for question, answer in [("q", "a"), ("q again", "b")]:
        label = {"verdict": "wrong", "answer": answer, "source": None}
        marks.save_case(store, "bob", question, [], label, shown="c", run_id="run")
    with pytest.raises(YoujuError, match="Remove some"):
        marks.save_case(store, "bob", "another", [], label)
    [case] = marks.cases(store, "bob")
    assert (case["answer"], case["youju_answer"]) == ("b", "c")
    assert marks.labels_of(store, "bob", ["run"]) == {"run": label}
    assert marks.labels_of(store, "alice", ["run"]) == marks.labels_of(store, "bob", []) == {}
    assert marks.count_since(store, 0) == {"right": 0, "wrong": 1}
