"""One suite for every client: whatever a model proposes, the application decides."""

import threading
from dataclasses import replace

import pytest

from agent.gate import Gate
from agent.profiles import default
from stand_ins.model import Http, verdicts
from tests.harness import outcomes
from tools.search_docs import search_docs
from tools.tool import PassingError

QUESTION = "多久可以退款？"
SEARCH = ("search_docs", {"query": QUESTION})
CREATE = ("create_task", {"title": "复习"})


def answer(text="退款须在7天内申请"):
    return lambda seen: f"{text} [{seen.id_of('7天')}]"


@pytest.fixture(autouse=True)
def documents(scripted):
    scripted.write("refund.md", "# 退款\n\n退款须在7天内申请。但已拆封的耳机不适用。\n")
    scripted.write("delivery.md", "# 配送\n\n订单在48小时内发货。\n")


@pytest.fixture
def search_by(monkeypatch):
    def install(function):
        tool = replace(search_docs, function=function)
        monkeypatch.setattr(default.Default, "tools", lambda self: [tool])

    return install


def test_a_cited_answer_comes_with_its_exception(scripted, script):
    script.play([SEARCH], answer("七天内可以申请"))
    script.second_opinion = verdicts(lambda claim: True)
    result = scripted.ask(QUESTION)
    assert (result["status"], result["mode"]) == ("ANSWERED", scripted.mode)
    assert result["answer"].startswith("七天内可以申请")
    assert "已拆封的耳机不适用" in "".join(each["quote"] for each in result["citations"])
    assert (result["checked"]["second_opinion"], result["tool_calls"]) == (1, 1)
    assert {citation["source"] for citation in result["citations"]} == {"refund.md"}
    assert result["trace"] == [{"tool": "search_docs", "outcome": "OK"}]
    [envelope] = script.seen[1].results
    assert (list(envelope), envelope["ok"]) == (["ok", "data", "error"], True)


@pytest.mark.parametrize(
    "reply",
    [
        answer("30天内可以退款"),
        answer("三十天内可以退款"),
        lambda seen: "30天内可以退款 [p000000000000]",
        lambda seen: "30天内可以退款",
    ],
)
def test_a_false_claim_gives_way_to_the_quote(scripted, script, reply):
    script.play([SEARCH], reply)
    result = scripted.ask("30天内可以退款吗？")
    assert (result["status"], result["mode"]) == ("ANSWERED", scripted.mode)
    assert "退款须在7天内申请" in result["answer"]
    assert "30" not in result["answer"] and "三十" not in result["answer"]
    assert [notice["code"] for notice in result["notices"]] == ["CITATION_CHECK_FAILED"]


@pytest.mark.parametrize("first", ["一年内都可以退款。", "NO_EVIDENCE"])
def test_a_model_that_has_not_searched_is_made_to(scripted, script, first):
    script.play(first, answer())
    result = scripted.ask(QUESTION)
    assert (result["status"], outcomes(result)) == ("ANSWERED", ["OK"])
    assert "一年" not in result["answer"] + script.seen[1].text


def test_an_answer_from_memory_is_not_shown(scripted, script):
    script.play("一年内都可以退款。")
    result = scripted.ask(QUESTION)
    assert (outcomes(result), len(script.seen)) == (["OK"], 2)
    assert "一年" not in result["answer"]


def test_small_talk_needs_no_search_and_shows_none_of_the_models_words(scripted, script):
    script.play("SMALL_TALK")
    result = scripted.ask("谢谢")
    assert (result["status"], result["trace"]) == ("DONE", [])
    assert "SMALL_TALK" not in result["answer"]


def test_declining_stands(scripted, script):
    script.play([SEARCH], "NO_EVIDENCE")
    result = scripted.ask(QUESTION)
    assert (result["status"], result["citations"]) == ("NO_EVIDENCE", [])


def test_of_ten_parallel_searches_three_run(scripted, script):
    script.play([SEARCH] * 10, answer())
    result = scripted.ask(QUESTION)
    assert (result["status"], result["tool_calls"]) == ("ANSWERED", 3)
    assert outcomes(result) == ["OK"] * 3 + ["LIMIT_REACHED"] * 7
    assert [envelope["ok"] for envelope in script.seen[1].results] == [True] * 3 + [False] * 7
    assert (script.seen[1].tools, script.seen[1].tool_choice) == ([], None)


def test_a_model_that_never_stops_gets_one_last_turn(scripted, script):
    script.play([SEARCH])
    result = scripted.ask(QUESTION)
    assert (result["status"], result["tool_calls"], len(script.seen)) == ("LIMIT_REACHED", 3, 4)


def test_refused_calls_cannot_go_on_for_ever(scripted, script):
    script.play([("no_such_tool", {})])
    result = scripted.ask(QUESTION)
    assert (result["status"], result["tool_calls"], len(script.seen)) == ("LIMIT_REACHED", 0, 6)


@pytest.mark.parametrize("first", [[SEARCH], "7天"])
def test_with_no_calls_allowed_the_limit_is_reached(scripted, script, first):
    script.play(first, "NO_EVIDENCE")
    result = scripted.ask(QUESTION, max_calls=0)
    assert (result["status"], result["tool_calls"]) == ("LIMIT_REACHED", 0)


@pytest.mark.parametrize("call", [("delete_everything", {}), CREATE])
def test_a_tool_off_the_list_is_refused_in_an_envelope(scripted, script, call):
    script.play([call], "已完成。")
    result = scripted.ask(QUESTION, only_tools=frozenset(["search_docs"]), approve=True)
    assert (result["status"], result["tool_calls"]) == ("REJECTED", 0)
    assert result["trace"] == [{"tool": call[0], "outcome": "NOT_ALLOWED"}]
    assert script.seen[0].tools == ["search_docs"]
    assert script.seen[1].results[0]["error"]["code"] == "NOT_ALLOWED"
    assert "已完成" not in result["answer"]


def test_the_trace_keeps_the_order_of_mixed_calls(scripted, script):
    script.play([SEARCH, ("nothing", {}), SEARCH], answer())
    assert outcomes(scripted.ask(QUESTION)) == ["OK", "NOT_ALLOWED", "OK"]


def test_stage_one_offers_no_tool_and_runs_none(scripted, script):
    script.play([SEARCH])
    result = scripted.ask(QUESTION, stage=1)
    assert (result["status"], result["tool_calls"], script.seen[0].tools) == ("REJECTED", 0, [])


@pytest.mark.parametrize(
    "call",
    [
        ("search_docs", {"query": "退款", "top_k": True}),
        ("search_docs", {"query": "退款", "top_k": "three"}),
        ("search_docs", {"query": "退款", "top_k": 3.5}),
        ("search_docs", {"query": "退款", "top_k": 10_000}),
        ("search_docs", {"query": "退款", "user": "admin"}),
        ("search_docs", {"query": " "}),
        ("search_docs", '{"query": "\\ud800"}'),
        ("search_docs", {}),
        ("count_tasks", '{"status": '),
        ("count_tasks", "[]"),
    ],
)
def test_arguments_must_be_exact(scripted, script, call):
    script.play([call], "好的")
    result = scripted.ask(QUESTION)
    assert (result["status"], result["tool_calls"]) == ("REJECTED", 0)
    assert outcomes(result) == ["INVALID_ARGUMENTS"]


def test_a_mended_call_goes_through(scripted, script):
    script.play([("search_docs", {})], [SEARCH], answer())
    result = scripted.ask(QUESTION)
    assert (result["status"], result["notices"]) == ("ANSWERED", [])


def test_a_write_waits_for_approval_and_happens_once(scripted, script):
    script.play([CREATE], "已创建任务 T9")
    waiting = scripted.ask("创建任务：复习")
    assert (waiting["status"], waiting["tool_calls"]) == ("APPROVAL_REQUIRED", 0)
    assert "T9" not in waiting["answer"]
    assert waiting["trace"][0]["sources"] == {"title": {"from": "user"}}
    done = scripted.approve(waiting["data"]["approval_id"])
    assert (done["status"], done["data"]) == ("DONE", {"task_id": "T1"})
    with pytest.raises(Exception, match="carried out"):
        scripted.approve(waiting["data"]["approval_id"])


def test_the_flag_approves_one_write_and_none_of_a_real_model(scripted, script):
    script.play([CREATE, ("create_task", {"title": "另一个"})], "好了")
    result = scripted.ask("创建任务：复习", approve=True)
    assert result["status"] == "APPROVAL_REQUIRED"
    expected = (1, "T1") if scripted.mode == "simulated" else (0, None)
    assert (result["tool_calls"], result["data"].get("task_id")) == expected


def test_read_only_files_no_approval(scripted, script):
    script.play([CREATE], "好了")
    result = scripted.ask("创建任务：复习", approve=True, read_only=True)
    assert (result["status"], outcomes(result), result["data"]) == ("REJECTED", ["READ_ONLY"], None)


def test_a_claim_of_success_without_the_call_is_not_shown(scripted, script):
    script.play("已创建任务 T1")
    result = scripted.ask("创建任务：复习")
    assert (result["status"], result["data"]) == ("NO_EVIDENCE", None)
    assert "已创建" not in result["answer"]


def test_facts_about_actions_are_written_by_code(scripted, script):
    script.play([("count_tasks", {})], "你有 42 个任务")
    result = scripted.ask("现在有多少个任务？")
    assert (result["status"], result["data"]) == ("DONE", {"count": 0})
    assert "42" not in result["answer"]


def test_the_budget_spans_all_searches(scripted, script):
    script.play([SEARCH], [("search_docs", {"query": "发货"})], answer())
    result = scripted.ask(QUESTION, budget=25)
    assert [passage["source"] for passage in script.seen[-1].passages] == ["refund.md"]
    assert len(result["context_ids"]) == 1


def test_each_call_gives_its_events(scripted, script):
    events = []
    script.play([SEARCH], [("search_docs", {})], answer())
    scripted.ask(QUESTION, listener=lambda event: events.append(event.kind))
    assert events == ["before", "after", "exit", "before", "exit"]


def test_a_failing_tool_leaks_nothing_and_is_no_refusal(scripted, script, search_by):
    def broken(context, arguments):
        raise RuntimeError("/secret/path")

    search_by(broken)
    script.play([SEARCH], "NO_EVIDENCE")
    result = scripted.ask(QUESTION)
    assert (result["status"], outcomes(result)) == ("FAILED", ["TOOL_FAILED"])
    assert "secret" not in script.seen[1].text + str(result)


def test_retries_count_against_the_budget(scripted, script, search_by):
    def flaky(context, arguments):
        raise PassingError("TIMEOUT", "Too slow.")

    search_by(flaky)
    script.play([SEARCH], "NO_EVIDENCE")
    result = scripted.ask(QUESTION, max_calls=2)
    assert (result["status"], outcomes(result)) == ("FAILED", ["TIMEOUT", "TIMEOUT"])


def test_the_deadline_interrupts_a_hung_tool(scripted, script, search_by):
    release, events = threading.Event(), []
    search_by(lambda context, arguments: release.wait(60))
    script.play([SEARCH])
    result = scripted.ask(QUESTION, timeout=1.5, listener=lambda event: events.append(event.kind))
    release.set()
    assert (result["status"], result["error"]["code"]) == ("LIMIT_REACHED", "DEADLINE")
    assert events.count("before") == events.count("exit") and "after" not in events


@pytest.mark.parametrize("part", ["judge", "carry_out"])
def test_an_error_in_the_gate_stops_the_run(scripted, script, monkeypatch, part):
    monkeypatch.setattr(Gate, part, lambda *arguments: 1 / 0)
    script.play([SEARCH], "好的")
    result = scripted.ask(QUESTION)
    assert (result["status"], result["tool_calls"], len(script.seen)) == ("FAILED", 0, 1)


def test_the_log_holds_no_text(scripted, script):
    script.play([SEARCH, (QUESTION, {})], answer())
    scripted.ask(QUESTION)
    assert '"status": "ANSWERED"' in scripted.logs()
    assert "\\u" not in scripted.logs() and scripted.logs().isascii()


@pytest.mark.parametrize("opinion", [Http(delay=60), Http(503), "not JSON", [SEARCH]])
def test_a_late_or_lost_second_opinion_is_no_outage(scripted, script, opinion):
    if scripted.mode == "simulated" and not isinstance(opinion, str):
        pytest.skip("only a real client has a service")
    script.play([SEARCH], answer("退款须在七天内申请"))
    script.second_opinion = opinion
    result = scripted.ask(QUESTION, timeout=10)
    assert (result["status"], result["mode"], result["fallback"]) == (
        "ANSWERED",
        scripted.mode,
        None,
    )
    assert (result["checked"]["second_opinion"], result["tool_calls"]) == (0, 1)
    assert script.opinions_asked


def test_the_second_opinion_can_be_turned_off(scripted, script):
    scripted.configure("[check]\nsecond_opinion = false\n")
    script.play([SEARCH], answer("退款须在七天内申请"))
    assert (scripted.ask(QUESTION)["status"], script.opinions_asked) == ("ANSWERED", [])
