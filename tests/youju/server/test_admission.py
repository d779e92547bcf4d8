import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.youju.server.serving import ASK_REFUND, TEAM, refusal
from youju.server.limits import MAX_BODY_BYTES, RateLimited, RateLimiter
from youju.settings import ServerSettings

JSON = {"Content-Type": "application/json"}


def test_every_route_but_the_open_ones_needs_a_token(site):
    stranger = site.start().client()
    described = stranger.get("/openapi.json").json()["paths"]
    closed = {path: described[path] for path in described if path.startswith("/v1/")}
    assert set(described) - set(closed) == {"/healthz", "/readyz", "/sign-in"}
    for path, methods in closed.items():
        for method, operation in methods.items():
            reply = stranger.request(method, re.sub(r"{\w+}", "x", path))
            assert refusal(reply) == (401, "UNAUTHORIZED")
            assert reply.headers["www-authenticate"] == "Bearer"
            assert operation["security"]


def test_only_a_whole_token_in_the_header_counts(site):
    token, stranger = site.start().user("bob").token, site.client()
    for header in ("Bearer", token, f"Basic {token}", f"Bearer {token[:-1]}", b"Bearer yj_\xff"):
        assert stranger.get("/v1/me", headers={"Authorization": header}).status_code == 401
    assert stranger.get("/v1/me", params={"token": token}).status_code == 401
    assert stranger.get("/v1/me", headers={"Authorization": f"bearer {token}"}).is_success


def test_foreign_hosts_and_origins_are_refused(site):
    site.configure(f'{TEAM}\n[server]\nhosts = ["Docs.Example"]')
    bob = site.start().user("bob")
    for host in ("other.example", "localhost.other.example", "x@localhost", "[", "192.0.2.1"):
        for path in ("/", "/healthz", "/v1/me"):
            assert refusal(bob.get(path, headers={"Host": host})) == (400, "FOREIGN_HOST")
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", "http://docs.example"):
        assert refusal(bob.get("/v1/me", headers={"Origin": origin})) == (403, "FOREIGN_ORIGIN")
    for host in ("localhost:9", "[::1]:9", "docs.example"):
        assert bob.get("/v1/me", headers={"Host": host}).is_success
    for origin in (site.url, "https://docs.example"):
        assert bob.get("/v1/me", headers={"Origin": origin}).is_success


@pytest.mark.parametrize("header", [{"Host": "docs.example"}, {"Origin": "https://docs.example"}])
def test_a_host_that_is_added_holds_from_the_next_request(site, header):
    stranger = site.start().client()
    refused = refusal(stranger.get("/", headers=header))
    site.configure("[")
    assert refusal(stranger.get("/", headers=header)) == refused
    site.configure(f'{TEAM}\n[server]\nhosts = ["docs.example"]')
    assert stranger.get("/", headers=header).is_success


def test_sizes_pass_at_their_limit_and_are_refused_past_it(site):
    bob = site.start().user("bob")
    turn = {"role": "user", "content": "x"}
    assert bob.ask("退" * 10_000, history=[turn] * 1_000)["error"] is None
    big = b" " * (MAX_BODY_BYTES + 1)
    for sent in (
        {"json": {"question": "退" * 10_001}},
        {"json": {"question": "x", "history": [turn] * 1_001}},
        {"content": big, "headers": JSON},
        {"content": iter([big]), "headers": JSON},
    ):
        assert refusal(bob.post("/v1/ask", **sent)) == (413, "TOO_LARGE")


def test_a_bad_body_gets_a_clear_error_in_the_readers_language(site):
    bob = site.start().user("bob")
    for body in (b"", b"{", b"[]", b"\xff", b"[" * 99_999, b'{"question": 1}', b'{"\\ud800": 1}'):
        assert refusal(bob.post("/v1/ask", content=body, headers=JSON))[0] in (400, 422)
    assert "Content-Type" in bob.post("/v1/ask", data={"question": "x"}).text
    empty = bob.post("/v1/ask", json={"question": " "}, headers={"Accept-Language": "zh-CN"})
    assert empty.json() == {"error": {"code": "INVALID_REQUEST", "message": "问题是空的。"}}
    for language, sentence in {
        "en": "The text is too long: it may have 1,000 characters. "
        "The field `x` is not known here.",
        "zh": "内容太长，最多 1000 个字符。这里不接受字段 `x` 。",
    }.items():
        body, headers = {"text": "a" * 1_001, "x": 1}, {"Accept-Language": language}
        reply = bob.post("/v1/preferences", json=body, headers=headers)
        assert reply.json()["error"]["message"] == sentence
    assert refusal(bob.get("/v1/nothing")) == (404, "NOT_FOUND")
    assert refusal(bob.get("/v1/ask")) == (405, "METHOD_NOT_ALLOWED")


def test_no_text_makes_the_server_fail(site):
    bob = site.start().user("local")

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(st.text(st.sampled_from("a退 \0\ud800\uffff\n\"'%<"), max_size=5))
    def check(text):
        history = [{"role": "user", "content": text}]
        for path, body in {
            "ask": {
                "question": ASK_REFUND,
                "history": history,
                "request_id": text,
                "conversation_id": "c",
            },
            "chat/completions": {"messages": history, "model": text},
            "tasks": {"title": text},
            "preferences": {"text": text},
            "feedback": {"question": "q", "verdict": "wrong", "answer": text, "source": text},
            "gaps": {"question": text, "note": text, "run_id": text},
            "answers": {"question": text, "answer": text, "readers": [text], "passage_id": text},
            "passages/x/section": {"source": text, "quote": text},
        }.items():
            assert bob.post(f"/v1/{path}", content=json.dumps(body), headers=JSON).status_code < 500

    check()
    for path in (
        "tasks",
        "preferences",
        "feedback",
        "gaps",
        "approvals?decided=true",
        "conversations/c",
        "answers",
    ):
        assert bob.get(f"/v1/{path}").is_success


def test_one_users_rate_does_not_limit_another(site):
    site.configure(f"{TEAM}\n[server]\nrequests_per_minute = 3")
    bob, alice = site.start().user("bob"), site.user("alice")
    assert [bob.get("/v1/me").status_code for _ in range(4)] == [200, 200, 200, 429]
    again = site.user("bob").get("/v1/me")
    assert refusal(again) == (429, "RATE_LIMITED")
    assert 1 <= int(again.headers["retry-after"]) <= 60
    assert alice.get("/v1/me").is_success


def test_an_allowance_comes_back():
    now, limits = [0.0], ServerSettings(requests_per_minute=2, requests_at_once=1)
    allowance = RateLimiter(lambda: now[0])

    def send():
        with allowance.request("bob", limits):
            pass

    with allowance.request("bob", limits), pytest.raises(RateLimited, match="at once"):
        send()
    send()
    with pytest.raises(RateLimited, match="a minute"):
        send()
    now[0] = 60
    send()


def test_the_page_comes_under_a_strict_policy(site):
    stranger = site.start().client()
    policy = stranger.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|http|\*", policy)
    assert stranger.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert stranger.get("/page/%2e%2e/web.py").status_code == 404
