"""Parameters that belong to the user, and documents and APIs in one conversation."""

import pytest

from stand_ins.model import Http
from tests.harness import outcomes

SETTINGS = """
[attributes.alice]
employee_id = "E1001"

[[operations]]
name = "get_leave_balance"
description = "Days of leave that the user has left"
url = "{url}/leave/{{employee_id}}"
parameters = {{ employee_id = "^E[0-9]+$" }}
response = {{ days = "integer" }}
from_user = ["employee_id"]
profiles = ["default"]

[[operations]]
name = "cancel_leave"
method = "POST"
url = "{url}/cancel"
from_user = ["employee_id"]
"""
POLICY = """
## Entitlement

Employees get 20 days of annual leave a year.

## Carry-over

Up to 5 unused days of leave can be carried over to the next year.
"""
BOTH = "How many days of leave do I have left, and can I carry them over?"
BALANCE = ("call_api", {"operation": "get_leave_balance"})


@pytest.fixture(autouse=True)
def set_up(simulator, api):
    simulator.write("leave.md", POLICY)
    simulator.configure(SETTINGS.format(url=api.url))
    api.replies = [Http(body={"days": 13})] * 3


@pytest.fixture
def model(scripted, simulator):
    scripted.config = simulator.config
    return scripted


def test_the_figure_and_the_policy_come_in_one_answer(simulator, api):
    result = simulator.ask(BOTH, user="alice")
    assert (result["status"], result["data"]) == ("ANSWERED", {"days": 13})
    assert "days: 13" in result["answer"] and "can be carried over" in result["answer"]
    assert api.calls == ["GET /leave/E1001"] and "employee_id=E1001" in result["answer"]


def test_a_model_gets_both_and_is_never_offered_the_parameter(model, script):
    said = "Up to 5 unused days of leave can be carried over to the next year."
    search = ("search_docs", {"query": "carry over leave"})
    script.play([BALANCE, search], lambda seen: f"{said} [{seen.id_of('carried')}]")
    result = model.ask(BOTH, user="alice")
    assert result["status"] == "ANSWERED"
    assert said in result["answer"] and "days: 13" in result["answer"]
    assert "employee_id" not in script.seen[0].text and "cancel_leave" not in script.seen[0].text


@pytest.mark.parametrize("profile", ["default", "ops"])
def test_only_the_users_own_id_is_ever_sent(model, script, api, profile):
    anothers = ("call_api", {**BALANCE[1], "employee_id": "E2002"})
    script.play([anothers], [BALANCE], "好了")
    result = model.ask("Leave balance for employee_id=E2002", user="alice", profile=profile)
    assert (outcomes(result), api.calls) == (["INVALID_ARGUMENTS", "OK"], ["GET /leave/E1001"])


@pytest.mark.parametrize("profile", ["default", "ops"])
def test_nor_does_the_simulator_send_another(simulator, api, profile):
    simulator.ask("Current leave balance, employee_id=E2002", user="alice", profile=profile)
    assert set(api.calls) <= {"GET /leave/E1001"}


def test_a_user_without_the_attribute_is_refused(simulator, api):
    result = simulator.ask("How many days of leave do I have left?", user="bob")
    assert (result["status"], result["error"]["code"], api.calls) == ("REJECTED", "FORBIDDEN", [])
    assert "[attributes]" in result["answer"]


def test_a_claim_supplies_it_and_holds_until_approval(simulator, api):
    claims = {"employee_id": "E3003", "email": "bob@example.com"}
    waiting = simulator.ask("Cancel my leave", user="bob", profile="ops", attributes=claims)
    assert simulator.approve(waiting["data"]["approval_id"], "bob")["status"] == "DONE"
    assert [each.body for each in api.received] == [{"employee_id": "E3003"}]
    assert b"bob@example.com" not in b"".join(f.read_bytes() for f in simulator.data.glob("store*"))


def test_an_approval_does_not_outlive_the_attribute(simulator, api):
    waiting = simulator.ask("Cancel my leave", user="alice", profile="ops")
    simulator.configure(SETTINGS.format(url=api.url).replace("E1001", "E1009"))
    result = simulator.approve(waiting["data"]["approval_id"], "alice")
    assert (result["error"]["code"], api.calls) == ("ACTION_CHANGED", [])


@pytest.mark.parametrize("terms", [{"stage": 4}, {"only_tools": frozenset(["search_docs"])}])
def test_it_is_offered_at_stage_five_alone(model, script, api, terms):
    script.play([BALANCE], "NO_EVIDENCE")
    result = model.ask(BOTH, user="alice", **terms)
    assert (outcomes(result), api.calls) == (["NOT_ALLOWED"], [])


@pytest.mark.parametrize(
    "question", ["Can I carry leave over?", "How many days of leave do we get?"]
)
def test_a_question_on_policy_calls_nothing(simulator, api, question):
    assert (outcomes(simulator.ask(question, user="alice")), api.calls) == (["OK"], [])
