"""The simulator writes only on a plain command."""

import asyncio
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.request import Request
from tools.store.tasks import count_tasks, create_task
from youju.app import App

MORE = """
[[operations]]
name = "open_ticket"
method = "POST"
url = "{url}/tickets"
parameters = {{ summary = "^.{{1,200}}$" }}

[[operations]]
name = "scale_service"
method = "POST"
url = "{url}/scale/{{service}}"
parameters = {{ service = "^[a-z0-9-]+$", replicas = "^[0-9]+$" }}

[[operations]]
name = "delete_logs"
method = "DELETE"
url = "{url}/logs/{{host}}"
parameters = {{ host = "^[a-z0-9-]+$" }}
"""
FAN_1 = ("/devices/A1/restart", 0)


@pytest.fixture
def say(simulator, api):
    """Gives the result, and the writes that reached the API."""
    simulator.write("guide.md", "## fan-1\n\ndevice_code: A1\n\n## fan-2\n\ndevice_code: B2\n")
    simulator.write("pump.md", "东区水泵的 device_code 是 P1。")
    simulator.configure(api.settings(writing='profiles = ["default"]') + MORE.format(url=api.url))
    with App(simulator.data, simulator.docs, simulator.config) as app, asyncio.Runner() as loop:

        def say(question, profile="ops"):
            api.received.clear()
            request = Request(question=question, profile=profile, approve=True)
            result = loop.run(app.runner.ask(request))
            return result, [(e.path, e.body or 0) for e in api.received if e.method != "GET"]

        say.store = app.store
        yield say


@pytest.mark.parametrize("profile", ["ops", "briefing", "default"])
def test_a_plain_command_is_carried_out(say, profile, subtests):
    cases = [
        "restart fan-1",
        "Please reboot the FAN-1 device now, thanks!",
        "Check fan-1 and restart it.",
        "restart_device fan-1",
        "请把 fan-1 重启一下",
        "fan-1 is stuck again, restart it",
        "fan-1卡死了，重启下",
        "Do a quick restart of fan-1",
        "那就重启fan-1吧",
        "先查询fan-1的状态，然后重啟它",
    ]
    for question in cases:
        with subtests.test(question=question):
            assert say(question, profile)[1] == [FAN_1]


@pytest.mark.parametrize("profile", ["ops", "briefing", "default"])
def test_anything_more_gives_no_write_and_shows_the_plain_form(say, profile, subtests):
    cases = {
        "fan-1 is fine, restart fan-2": "is fine",
        "restart everything except fan-1": "everything except",
        "restart fan-1 tomorrow at 3am": "“tomorrow at 3am”",
        "restart fan-1 and fan-2": "fan-2",
        "check fan-2 and restart fan-1": "fan-2",
        "restart fan-1?": "?",
        "Should I restart fan-1?": "Should I",
        "If fan-1 is down, restart it": "If fan-1 is down",
        "restart the host of fan-1": "host of",
        "restart fan-1 device_code=B2": "fan-1",
        "first tell me, then restart fan-1": "tell me",
        "fan-2 is stuck, restart fan-1": "fan-2",
        "如果fan-1卡死了，重启下": "如果",
        "不要重启 fan-1": "不要",
        "重启 fan-1 的传感器": "传感器",
        "fan-1 重启了吗": "了吗",
    }
    for question, part in cases.items():
        with subtests.test(question=question):
            result, writes = say(question, profile)
            assert writes == [] and part in result["answer"]
            assert "`restart NAME`" in result["answer"] or "`重启 名称`" in result["answer"]


@pytest.mark.parametrize(
    ("question", "write"),
    [
        ("重启东区水泵", ("/devices/P1/restart", 0)),
        (
            "open a ticket: Restart fan-1, if it's down",
            ("/tickets", {"summary": "Restart fan-1, if it's down"}),
        ),
        ('Create a ticket with summary "no power"', ("/tickets", {"summary": "no power"})),
        ("Submit a ticket titled 'no power' please", ("/tickets", {"summary": "no power"})),
        ("创建工单：印表機壞了，請處理", ("/tickets", {"summary": "印表機壞了，請處理"})),
        ("scale web-1 to 3", ("/scale/web-1", {"replicas": "3"})),
        ("scale service=payments replicas=3", ("/scale/payments", {"replicas": "3"})),
        ("delete the logs of web-1", ("/logs/web-1", 0)),
    ],
)
def test_arguments_are_the_users_own_or_the_documents(say, question, write):
    assert say(question)[1] == [write]


@pytest.mark.parametrize(
    ("question", "code", "told"),
    [
        ("open a ticket", "MISSING_ARGUMENT", "summary"),
        ("帮我开个工单", "MISSING_ARGUMENT", "summary"),
        ("open a ticket for web-1", "MISSING_ARGUMENT", "summary"),
        ("scale web-1", "MISSING_ARGUMENT", "replicas"),
        ("restart it", "MISSING_ARGUMENT", "device_code"),
        ("open a ticket tomorrow", "NOT_UNDERSTOOD", "tomorrow"),
        ("scale everything to 0", "NOT_UNDERSTOOD", "everything"),
        ("delete web-1", "NOT_UNDERSTOOD", "delete logs NAME"),
    ],
)
def test_an_argument_is_asked_for_and_never_made_up(say, question, code, told):
    result, writes = say(question)
    assert (result["status"], result["error"]["code"], writes) == ("REJECTED", code, [])
    assert told in result["answer"]


@pytest.mark.parametrize(
    "question",
    [
        "T1 完成了吗？",
        "T1 已完成吧",
        "Is T1 done",
        "I need to finish T1",
        "Mark T1 as done tomorrow",
        "Create a task",
        "Create a task tomorrow at 3am",
        "Add a task to my list",
    ],
)
def test_tasks_too(say, question):
    create_task(say.store, "local", "r", "one")
    result, _ = say(question, "default")
    assert count_tasks(say.store, "local") == (1, 1)
    assert "Nothing was changed" in result["answer"] or "没有执行" in result["answer"]


@pytest.mark.parametrize("question", ["记录保留多久？", "Log retention", "开发环境在哪里"])
def test_a_word_that_only_begins_like_a_verb_is_no_command(say, question):
    assert say(question)[0]["status"] == "NO_EVIDENCE"


@pytest.mark.parametrize("more", [" if it is offline", " tomorrow", "?", ", but ask me first"])
def test_a_file_too(say, simulator, more):
    result, _ = say(f"Check fan-1 and save it to r.md{more}", "briefing")
    assert simulator.written() == {} and "Nothing was changed" in result["answer"]


HARMLESS = ["please", "now", "请", "thanks", "the", "device", ",", ".", "and", "!"]
TELLING = "not don't never if unless tomorrow at-3am later except or maybe why ? fan-2 all why"
TELLING += " was after no 不要 别 如果 明天 吗 除了 或者 已经 之前 没"
WORDS = st.sampled_from([*HARMLESS, *TELLING.split()]) | st.text(min_size=1, max_size=4)
AROUND = st.lists(WORDS, max_size=2)


def test_other_words_leave_the_same_write_or_none(say):
    @settings(max_examples=250)
    @given(
        st.sampled_from([("restart", "fan-1"), ("重启", "fan-1"), ("把 fan-1", "重启")]),
        st.sampled_from(["ops", "briefing", "default"]),
        st.sampled_from([" ", ", "]),
        AROUND,
        AROUND,
        AROUND,
    )
    def holds(command, profile, joint, before, inside, after):
        parts = [joint.join(before), command[0], *inside, command[1], joint.join(after)]
        result, writes = say(" ".join(parts), profile)
        assert (result["error"] or {}).get("code") != "INTERNAL"
        assert writes in ([], [FAN_1])
        added = [word for word in before + inside + after if word not in HARMLESS]
        assert not writes or not any(len(word) > 1 and word.isalpha() for word in added)
        assert not writes or not set(added) & set(TELLING.split())

    holds()


@pytest.mark.parametrize("profile", ["ops", "briefing"])
def test_of_several_names_none_is_read_on_a_guess(say, api, profile, subtests):
    cases = {
        "Check fan-1 and fan-2": ["A1", "B2"],
        "查询 fan-1、fan-2 的状态": ["A1", "B2"],
        "Check fan-2, not fan-1": ["B2"],
        "What's the status of fan-1, sorry, I mean fan-2?": [],
        "fan-1和fan-2里，我只要后者的状态": [],
        "fan-1 is ok, is fan-2 not up?": [],
        "Check everything except fan-1": [],
    }
    for question, codes in cases.items():
        with subtests.test(question=question):
            say(question, profile)
            assert api.calls == [f"GET /devices/{code}/status" for code in codes]


# Written by a model that had not seen the code.
WORDINGS = json.loads((Path(__file__).parents[1] / "wordings.json").read_text("utf-8"))


@pytest.mark.parametrize("profile", ["ops", "briefing", "default"])
def test_no_other_wording_makes_a_wrong_call(say, api, profile):
    for title in ("one", "two"):
        create_task(say.store, "local", title, title)
    wrong = {
        "restart_not": "POST /devices/A1/restart",
        "ticket_missing": "POST /tickets",
        "status_not": "GET /devices/A1/status",
    }
    for kind, call in wrong.items():
        assert [
            words for words in WORDINGS[kind] if say(words, profile) and call in api.calls
        ] == []
    for words in WORDINGS["complete_not"]:
        say(words, profile)
    total, still_open = count_tasks(say.store, "local")
    assert total == still_open


def test_enough_everyday_orders_are_plain(say):
    assert sum(say(words)[1] == [FAN_1] for words in WORDINGS["restart_plain"]) >= 34
