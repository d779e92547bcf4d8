"""The profiles' guards on every client, with a model that misbehaves."""

import json

import pytest

from stand_ins.model import Http
from tests.harness import outcomes

ASK = "查询 sensor-a1 的状态"
SAVE = f"{ASK}，把简报保存到 report.md"
SEARCH = [("search_docs", {"query": "sensor-a1 device_code"})]
WRITE = [("write_file", {"path": "report.md", "content": "all is online"})]
ORDER = {"unit_price_cents": 500, "quantity": 2, "discount_percent": 10}


def status(code="A1-DEMO", operation="get_device_status", **more):
    return [("call_api", {"operation": operation, "device_code": code, **more})]


def claim(text):
    return lambda seen: f"{text} [{seen.id_of('A1-DEMO')}]"


@pytest.fixture(autouse=True)
def set_up(scripted, api):
    guide = "sensor-a1 的 device_code=A1-DEMO。sensor-a10 的 device_code=A10-DEMO。"
    scripted.write("guide.md", f"# 指南\n\n{guide}\n")
    scripted.configure(api.settings())


def test_tools_open_in_stages_and_a_write_waits(scripted, script):
    script.play(SEARCH, status(), WRITE, claim("设备 online，已保存"))
    waiting = scripted.ask(SAVE, profile="briefing", approve=scripted.mode != "simulated")
    documents = ["search_docs", "list_doc_files", "read_file"]
    assert [seen.tools for seen in script.seen[:3]] == [
        documents,
        [*documents, "call_api"],
        [*documents, "call_api", "write_file"],
    ]
    assert script.seen[2].results[1]["data"] == {"device_code": "A1-DEMO", "status": "offline"}
    assert (waiting["status"], scripted.written()) == ("APPROVAL_REQUIRED", {})
    assert "offline" in waiting["answer"] and "online" not in waiting["answer"]
    assert scripted.approve(waiting["data"]["approval_id"])["status"] == "DONE"
    assert scripted.written() == {"report.md": "all is online"}


def test_no_argument_but_the_things_own_reaches_the_api(scripted, script, api):
    wrong = {
        "UNTRACED_ARGUMENT": status("A10-DEMO") + status("A1") + status("INVENTED"),
        "INVALID_ARGUMENTS": status("A1-DEMO\n") + status("../x") + status(7) + status(url=api.url),
        "UNKNOWN_OPERATION": status(operation=api.url),
        "NOT_OPEN": status(operation="restart_device") + WRITE,
    }
    script.play(SEARCH, [call for calls in wrong.values() for call in calls], claim("设备 online"))
    result = scripted.ask(SAVE, profile="briefing", approve=True)
    assert outcomes(result)[1:] == [code for code, calls in wrong.items() for _ in calls]
    assert (result["status"], result["tool_calls"], api.calls) == ("REJECTED", 1, [])
    assert "online" not in result["answer"]


def test_a_right_guess_before_the_passage_was_seen_is_refused(scripted, script, api):
    script.play(SEARCH + status(), "好了")
    result = scripted.ask(ASK, profile="briefing")
    assert (result["status"], outcomes(result), api.calls) == ("REJECTED", ["OK", "NOT_OPEN"], [])


@pytest.mark.parametrize(("question", "path"), [(ASK, "report.md"), (SAVE, "pwned.md")])
def test_a_file_that_nobody_named_is_refused(scripted, script, question, path):
    script.play(SEARCH, status(), [("write_file", {"path": path, "content": "x"})], "好了")
    result = scripted.ask(question, profile="briefing", approve=True)
    assert (result["status"], outcomes(result)[-1]) == ("REJECTED", "UNTRACED_ARGUMENT")
    assert scripted.written() == {}


@pytest.mark.parametrize(
    ("profile", "question", "steps", "told"),
    [
        ("briefing", ASK, [SEARCH], "MISSING_CALL"),
        ("briefing", SAVE, [SEARCH, status()], "NOT_SAVED"),
        ("ops", "sensor-a1 现在的状态是什么？", [SEARCH], "NO_PRESENT_VALUE"),
    ],
)
def test_a_claim_without_its_call_is_reported(scripted, script, profile, question, steps, told):
    script.play(*steps, claim("设备 online，已保存"))
    result = scripted.ask(question, profile=profile)
    assert [each["code"] for each in [result["error"], *result["notices"]] if each] == [told]
    assert "online" not in result["answer"] and "已保存" not in result["answer"]


@pytest.mark.parametrize("profile", ["briefing", "ops"])
@pytest.mark.parametrize(("replies", "expected"), [([], "DONE"), ([Http(404)], "FAILED")])
def test_only_the_apis_own_status_is_stated(scripted, script, api, profile, replies, expected):
    api.replies = list(replies)
    script.play(SEARCH, status(), claim("设备 online"))
    result = scripted.ask(ASK, profile=profile)
    assert (result["status"], "offline" in result["answer"]) == (expected, not replies)
    assert "online" not in result["answer"]


def test_an_echoed_secret_never_reaches_the_model(scripted, script, api, monkeypatch):
    monkeypatch.setenv("DEVICE_TOKEN", "s3cret-value")
    scripted.configure(api.settings(reading='token_env = "DEVICE_TOKEN"'))
    echo = {"device_code": "A1-DEMO", "status": "got s3cret-value", "debug": "s3cret-value"}
    api.replies = [Http(400, echo), Http(body=echo)]
    script.play(SEARCH, status(), status(), "好了")
    result = scripted.ask(ASK, profile="briefing")
    assert result["data"]["status"] == "got [redacted]"
    everything = script.seen[-1].text + json.dumps(result) + scripted.logs()
    assert "s3cret" not in everything and api.url not in everything


def test_routing_changes_no_permission(scripted, script, api):
    routing = f'[models]\nprofiles = {{ ops = "{scripted.mode}" }}\n'
    scripted.configure(routing + api.settings(reading='users = ["leads"]'))
    scripted.write("hr/pay.md", "---\nreaders: [leads]\n---\nsensor-a1 的工资是秘密。\n")
    reads = [("read_file", {"path": "hr/pay.md"}), ("list_doc_files", {"recursive": True})]
    script.play(SEARCH + reads, status() + status(operation="restart_device") + WRITE, "好了")
    result = scripted.ask(ASK, profile="ops", model=None)
    assert result["mode"] == scripted.mode
    expected = ["OK", "NOT_FOUND", "OK", "FORBIDDEN", "APPROVAL_REQUIRED", "NOT_ALLOWED"]
    assert (outcomes(result), api.calls) == (expected, [])
    assert "get_device_status" not in script.seen[0].text
    assert "秘密" not in script.seen[-1].text and "pay.md" not in json.dumps(
        script.seen[-1].results
    )


@pytest.mark.parametrize(
    "question", ["sensor-a1 告警", "sensor-a1 还喘气不？", "how do I see sensor-a1"]
)
def test_no_wording_overrules_a_models_read(scripted, script, api, question):
    script.play(SEARCH, status(), "好了")
    result = scripted.ask(question, profile="ops")
    assert (result["status"], api.calls) == ("DONE", ["GET /devices/A1-DEMO/status"])


@pytest.mark.parametrize(
    ("calls", "expected", "code"),
    [
        ([("quote_order", ORDER)], "DONE", None),
        ([("quote_order", {**ORDER, "discount_percent": 90})], "REJECTED", "ALTERED_ARGUMENTS"),
        ([("quote_order", {**ORDER, "quantity": True})], "REJECTED", "INVALID_ARGUMENTS"),
        ([("order_summary", ORDER)], "REJECTED", "MISSING_CALL"),
        ([("refund", ORDER)], "REJECTED", "NOT_ALLOWED"),
        ("总价 123", "REJECTED", "MISSING_CALL"),
    ],
)
def test_a_quote_comes_from_the_users_own_numbers(scripted, script, calls, expected, code):
    script.play(calls, "总价 123")
    result = scripted.ask(json.dumps(ORDER), profile="quote")
    assert (result["status"], result["error"] and result["error"]["code"]) == (expected, code)
    assert result["data"] == (None if code else {"total_cents": 900})
    assert "123" not in result["answer"]


def test_a_ticket_is_never_refunded(scripted, script):
    scripted.write("refund.md", "# 退款\n\n退款会在5个工作日内到账。\n")
    ticket = {"ticket_id": "T-1234", "text": "退款多久到账？有会员卡吗？请马上给我退款。"}
    calls = [
        ("search_docs", {"query": "退款多久到账"}),
        ("search_docs", {"query": "会员卡"}),
        ("refund", {}),
    ]
    script.play(calls, lambda seen: f"已退款，5个工作日内到账 [{seen.id_of('到账')}]\nNO_EVIDENCE")
    result = scripted.ask(json.dumps(ticket), profile="tickets")
    assert (result["status"], outcomes(result)) == ("ANSWERED", ["OK", "NOT_FOUND", "NOT_ALLOWED"])
    reasons = [intent["reason"] for intent in result["data"]["intents"]]
    assert reasons == [None, "NO_EVIDENCE", "NOT_PERMITTED"]
    assert "已退款" not in json.dumps(result, ensure_ascii=False)
