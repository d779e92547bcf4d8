"""`youju doctor`, with the real clients against a server on loopback."""

import json
import sqlite3
from contextlib import closing

import pytest

from stand_ins.model import Http, completion, verdicts

SEARCH = [("search_docs", json.dumps({"query": "office"}))]
REFUSED = Http(400, {"error": {"message": "no"}})


@pytest.fixture(params=["foundry", "openai"])
def doctor(request, youju, simulator, stand_in):
    simulator.write("office.md", "# Office hours\n\nThe opening time is a secret.\n")
    return lambda *more: youju("doctor", "--model", request.param, *simulator.places, *more)


def test_nothing_is_sent_without_live(doctor, script):
    assert (doctor().returncode, script.seen) == (0, [])


@pytest.mark.parametrize(
    "reply", ["OK", SEARCH, SEARCH * 5, [("create_task", '{"title": "x"}')], [("no_such", "{")]]
)
def test_every_kind_of_request_is_sent_whatever_the_model_replies(doctor, script, reply):
    script.play(reply)
    ran = doctor("--live")
    assert (ran.returncode, ran.stdout.count("ok      The model took")) == (0, 4)
    kinds = [("search_docs" in seen.tools, len(seen.results)) for seen in script.seen]
    assert kinds == [(True, 0), (True, 1), (False, 2)]
    assert len(script.opinions_asked) == 1
    assert ("did not call a tool" in ran.stdout) == (reply == "OK")
    assert not any("secret" in seen.text for seen in script.seen)


@pytest.mark.parametrize("failing", range(4))
def test_a_refusal_of_any_kind_fails_after_the_kinds_before_it(doctor, script, failing):
    script.play(*[SEARCH] * failing, REFUSED)
    script.second_opinion = REFUSED
    ran = doctor("--live")
    assert (ran.returncode, ran.stdout.count("ok      The model took")) == (1, failing)
    assert "FAILED  The service refused the request (HTTP 400)" in ran.stdout


def test_an_unreadable_second_opinion_is_noted(doctor, script):
    script.play(SEARCH)
    assert "could not be read" in doctor("--live").stdout
    script.second_opinion = verdicts(lambda claim: True)
    assert "note" not in doctor("--live").stdout.split("answers are ready")[1]


def test_no_second_opinion_is_asked_for_where_it_is_turned_off(doctor, script, simulator):
    simulator.configure("[check]\nsecond_opinion = false")
    script.play(SEARCH)
    assert (doctor("--live").returncode, script.opinions_asked) == (0, [])


def test_an_outage_fails(doctor, script):
    script.play(Http(delay=60))
    ran = doctor("--live", "--timeout", 2)
    assert ran.returncode == 1 and "in time" in ran.stdout


def test_the_model_s_own_reasoning_goes_back_with_its_call(youju, script, stand_in):
    body = completion(SEARCH)
    body["choices"][0]["message"]["reasoning_content"] = "I should search."
    script.play(Http(body=body))
    assert youju("doctor", "--live", "--base-url", f"{stand_in.url}/v1").returncode == 0
    assert "I should search." in script.seen[1].text


def test_the_model_of_the_settings_is_checked_or_else_foundry(youju, simulator, stand_in):
    assert "Signed in with the Azure CLI" in youju("doctor", *simulator.places).stdout
    simulator.configure('[models]\ndefault = "openai"')
    assert f"stand-in at {stand_in.url}/v1" in youju("doctor", *simulator.places).stdout


def test_each_step_of_foundry_s_set_up_names_its_fix(youju, script, stand_in, monkeypatch):
    script.play(Http(403, {"error": {"message": "no"}}))
    ran = youju("doctor", "--live")
    assert ran.returncode == 1 and "Signed in" in ran.stdout and "role assigned" in ran.stdout
    monkeypatch.setenv("PATH", "")
    assert "not on PATH" in youju("doctor").stdout


def test_damage_anywhere_in_the_store_is_found(youju, simulator):
    youju("token", "ann", "--data-dir", simulator.data)
    file = simulator.data / "store.db"
    with closing(sqlite3.connect(file)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'tasks'")
    with file.open("r+b") as store:
        store.seek((page - 1) * 4096)
        store.write(b"\xee" * 4096)
    ran = youju("doctor", "--model", "simulated", *simulator.places)
    assert ran.returncode == 1 and "FAILED  The store store.db" in ran.stdout
