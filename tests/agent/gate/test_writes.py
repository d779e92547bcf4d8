"""Approvals from the outside, and writes that go wrong half way."""

import json
import re
import shlex
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from agent.gate import approvals
from agent.profiles import default
from knowledge.errors import YoujuError
from stand_ins.model import Http
from tests.harness import outcomes
from tools.task_tools import create_task

RESTART = "Restart sensor-a1"
POST = "POST /devices/A1-DEMO/restart"
CALL = ("call_api", {"operation": "restart_device", "device_code": "A1-DEMO"})


@pytest.fixture(autouse=True)
def set_up(simulator, api):
    simulator.write("guide.md", "sensor-a1 has device_code=A1-DEMO.\n")
    simulator.configure(api.settings())


@pytest.fixture
def file(simulator):
    return lambda **options: simulator.ask(RESTART, profile="ops", **options)["data"]["approval_id"]


@pytest.fixture
def command(youju, simulator):
    return lambda *arguments: youju("approvals", *arguments, *simulator.places)


def test_list_show_and_approve(file, command, api):
    id = file()
    assert [each["id"] for each in command("--json").json] == [id]
    shown = command("show", id).stdout
    assert f"POST {api.url}/devices/A1-DEMO/restart" in shown
    assert "device_code (from document, guide.md" in shown and api.calls == []
    ran = command("approve", id, "--json")
    assert (ran.returncode, ran.json["status"], api.calls) == (0, "DONE", [POST])
    again = command("approve", id, "--json")
    assert (again.returncode, again.json["error"]["code"]) == (3, "ALREADY_DECIDED")
    assert (command("--json").json, api.calls) == ([], [POST])
    assert command("list", "--all", "--json").json[0]["state"] == "done"


def test_a_denied_write_never_runs(file, command, simulator, api):
    denied = file(request_id="same")
    assert (command("deny", denied).returncode, command("approve", denied).returncode) == (0, 3)
    again = simulator.ask(RESTART, profile="ops", request_id="same", approve=True)
    assert (again["status"], api.calls) == ("REJECTED", [])


def test_expiry(file, command, api, monkeypatch):
    id, later = file(), approvals.time.time() + approvals.LIFETIME_SECONDS + 1
    monkeypatch.setattr(approvals.time, "time", lambda: later)
    assert (command("approve", id, "--json").json["error"]["code"], api.calls) == ("EXPIRED", [])


def test_only_approvers_approve(file, command, simulator, api):
    simulator.configure(api.settings(writing='approvers = ["leads"]'))
    id = file(approve=True)
    assert command("approve", id, "--json").json["error"]["code"] == "FORBIDDEN"
    assert command("show", id, "--user", "bob", "--json").json["error"]["code"] == "NOT_FOUND"
    shown = command("show", id, "--user", "lead").stdout
    assert api.calls == [] and "guide.md" in shown and "has device_code" in shown
    assert (command("approve", id, "--user", "lead").returncode, api.calls) == (0, [POST])


def test_an_earlier_request_does_not_get_round_new_approvers(file, simulator, api):
    file(request_id="r")
    simulator.configure(api.settings(writing='approvers = ["leads"]'))
    result = simulator.ask(RESTART, profile="ops", approve=True, request_id="r")
    assert (result["error"]["code"], api.calls) == ("ACTION_CHANGED", [])


def test_two_processes_approve_once(file, simulator, api):
    arguments = [sys.executable, "-m", "youju", "approvals", "approve", file(), *simulator.places]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: subprocess.run(arguments, capture_output=True), range(2)))
    assert (sorted(ran.returncode for ran in runs), api.calls) == ([0, 3], [POST])


def test_a_request_id_makes_a_write_happen_once(simulator, api):
    for _ in range(2):
        result = simulator.ask(RESTART, profile="ops", approve=True, request_id="r")
        assert (result["status"], api.calls) == ("DONE", [POST])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/restart", "/wipe"),
        ('method = "POST"', 'method = "POST"\nusers = ["leads"]'),
        ('method = "POST"', 'method = "POST"\napprovers = ["leads"]'),
        ('method = "POST"', 'response = { status = "string" }'),
        ("restart_device", "other"),
    ],
)
def test_an_approval_does_not_outlive_its_settings(file, simulator, api, old, new):
    id = file()
    simulator.configure(api.settings().replace(old, new))
    assert (simulator.approve(id)["status"], api.calls) == ("REJECTED", [])
    simulator.configure(api.settings())  # it was never claimed, so it is not lost
    assert simulator.approve(id)["status"] == "DONE"


def test_a_file_is_approved_without_the_options_that_asked(youju, simulator, tmp_path):
    question, out = "Check sensor-a1 and save it to r.md", tmp_path / "out"
    ran = youju(
        "ask", question, "--profile", "briefing", "--output-dir", out, "--json", *simulator.places
    )
    approve = (
        "approvals",
        "approve",
        ran.json["data"]["approval_id"],
        "--data-dir",
        simulator.data,
    )
    out.mkdir()
    (out / "r.md").write_text("mine")
    assert (youju(*approve).returncode, (out / "r.md").read_text()) == (3, "mine")
    (out / "r.md").unlink()
    assert youju(*approve).returncode == 0 and "offline" in (out / "r.md").read_text()


@pytest.mark.parametrize(
    ("reply", "state"), [(Http(delay=60), "unknown"), (Http(503), "unknown"), (Http(409), "failed")]
)
def test_a_write_is_never_retried_and_doubt_is_told(file, command, simulator, api, reply, state):
    simulator.configure(api.settings(timeout=1))
    id, api.replies = file(), [reply]
    result = simulator.approve(id)
    assert (result["status"], api.calls) == ("FAILED", [POST])
    assert ("may or may not" in result["answer"]) == (state == "unknown")
    assert command("show", id, "--json").json["state"] == state


def test_a_write_that_hangs_past_the_deadline_may_have_happened(simulator, command, monkeypatch):
    release = threading.Event()
    hung = replace(create_task, function=lambda context, arguments: release.wait(60))
    monkeypatch.setattr(default.Default, "tools", lambda self: [hung])
    result = simulator.ask("Create a task: x", approve=True, timeout=1.5)
    release.set()
    assert result["status"] == "LIMIT_REACHED" and "may or may not" in result["answer"]
    assert command("show", *result["data"]["unconfirmed"], "--json").json["state"] == "unknown"


def test_a_write_is_reported_even_if_the_store_then_fails(simulator, api, monkeypatch):
    def fail(*arguments):
        raise YoujuError("STORE_UNAVAILABLE", "gone")

    monkeypatch.setattr(approvals, "finish", fail)
    result = simulator.ask(RESTART, profile="ops", approve=True)
    assert (result["status"], api.calls) == ("DONE", [POST])


def test_no_fallback_after_a_write(foundry, simulator, script, api):
    foundry.config = simulator.config
    script.play(
        [("search_docs", {"query": "sensor-a1"})], [CALL], Http(429, {}, {"retry-after": 99})
    )
    result = foundry.ask(RESTART, profile="ops", approve=True)
    assert (result["status"], result["mode"]) == ("APPROVAL_REQUIRED", "foundry")
    assert (result["fallback"], outcomes(result), api.calls) == (
        None,
        ["OK", "APPROVAL_REQUIRED"],
        [],
    )


@pytest.mark.parametrize("rounds", range(3))
def test_the_fallback_goes_on_from_the_models_reads_under_the_same_gate(
    foundry, simulator, script, api, rounds
):
    foundry.config = simulator.config
    status = json.dumps({"device_code": "A1-DEMO", "operation": "get_device_status"}, indent=1)
    steps = [[("search_docs", {"query": "sensor-a1"})], [("call_api", status)]]
    script.play(*steps[:rounds], Http(429, {}, {"retry-after": 99}))
    result = foundry.ask("Check sensor-a1, and save it to r.md", profile="briefing", approve=True)
    assert (result["status"], result["mode"]) == ("APPROVAL_REQUIRED", "simulated")
    assert (api.calls, foundry.written()) == (["GET /devices/A1-DEMO/status"], {})
    assert "FALLBACK" in [notice["code"] for notice in result["notices"]]


@pytest.mark.parametrize(
    "guide",
    [
        "sensor-a1 has device_code=B2.\n",
        "sensor-a1 has device_code=A1-DEMO. Do not restart it.\n",
        "---\nreaders: [leads]\n---\nsensor-a1 has device_code=A1-DEMO.\n",
        "---\nexpires: 2020-01-01\n---\nsensor-a1 has device_code=A1-DEMO.\n",
    ],
)
@pytest.mark.parametrize(
    ("question", "profile"), [(RESTART, "ops"), ("Check sensor-a1 and save it", "briefing")]
)
def test_an_approval_does_not_outlive_its_passage(simulator, api, guide, question, profile):
    id = simulator.ask(question, profile=profile)["data"]["approval_id"]
    simulator.write("guide.md", guide)
    result = simulator.approve(id)
    assert (result["status"], result["error"]["code"]) == ("REJECTED", "SOURCE_CHANGED")
    assert POST not in api.calls and simulator.written() == {}


@pytest.mark.parametrize("seen_by", [("approve",), ("show",), ()])
def test_expired_stays_expired_when_the_clock_goes_back(file, command, api, monkeypatch, seen_by):
    id, later = file(), approvals.time.time() + approvals.LIFETIME_SECONDS + 1
    with monkeypatch.context() as patch:
        patch.setattr(approvals.time, "time", lambda: later)
        command(*seen_by, *[id] * len(seen_by))
    assert (command("approve", id, "--json").json["error"]["code"], api.calls) == ("EXPIRED", [])


@pytest.mark.parametrize("allowed", [False, True])
def test_whoever_asked_approves_only_if_the_operation_allows(simulator, command, api, allowed):
    terms = f'approvers = ["leads"]\nself_approval = {json.dumps(allowed)}'
    simulator.configure(api.settings(writing=terms))
    id = simulator.ask(RESTART, profile="ops", user="lead")["data"]["approval_id"]
    assert command("approve", id, "--user", "lead").returncode == (0 if allowed else 3)
    simulator.ask(RESTART, profile="ops", user="lead", approve=True)
    assert api.calls == [POST, POST] * allowed


@pytest.mark.parametrize("terms", ["", 'approvers = ["leads"]'])
def test_the_printed_commands_work_as_printed(youju, simulator, api, terms, monkeypatch, tmp_path):
    simulator.configure(api.settings(writing=terms))
    asked = ("ask", RESTART, "--profile", "ops", "--user", "ann lee", *simulator.places)
    show, approve = map(shlex.split, re.findall("`youju (.*?)`", youju(*asked).stdout))
    monkeypatch.chdir(tmp_path / "data")
    assert f"POST {api.url}/devices/A1-DEMO/restart" in youju(*show).stdout
    assert (youju(*approve).returncode, api.calls) == (0, [POST])
    assert "Outcome: The API accepted restart_device" in youju(*show, "--user", "ann lee").stdout


def test_an_approver_is_not_shown_a_closed_document(simulator, command, api):
    simulator.configure(api.settings(writing='approvers = ["leads"]'))
    for sentence, code in [("sensor-a1 has", 0), ("Restart sensor-a1 with", 3)]:
        simulator.write("guide.md", f"---\nreaders: [hr]\n---\n{sentence} device_code=A1-DEMO.\n")
        waiting = simulator.ask(RESTART, profile="ops", groups=frozenset(["hr"]))
        id = waiting["data"]["approval_id"]
        shown, ran = (command(verb, id, "--user", "lead", "--json") for verb in ("show", "approve"))
        assert (ran.returncode, api.calls) == (code, [POST])
        assert "guide.md" not in shown.stdout + ran.stdout and sentence not in ran.stdout


def test_erasing_leaves_an_approver_their_record(file, command, youju, simulator, api):
    simulator.configure(api.settings(writing='approvers = ["leads"]'))
    approved, _ = file(), file()
    command("approve", approved, "--user", "lead")
    youju("ask", "--forget", *simulator.places)
    [kept] = command("list", "--all", "--json", "--user", "lead").json
    assert (kept["id"], kept["arguments"]) == (approved, {"operation": "restart_device"})
    assert command("list", "--all", "--json").json == []
    assert b"A1-DEMO" not in b"".join(each.read_bytes() for each in simulator.data.glob("store*"))
