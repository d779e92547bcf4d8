from datetime import timedelta

import pytest

from agent.gate import approvals
from agent.gate.approvals import Action, claim, deny, find, finish, visible
from knowledge.errors import YoujuError

ACTION = {
    "user": "ann",
    "request_id": "r1",
    "profile": "briefing",
    "tool": "write_file",
    "arguments": {"path": "报告.md", "content": "a\0\ud800", "copies": 1},
    "sources": {"path": "the question"},
    "context": {"output_dir": "out", "target": "CREATE out/报告.md"},
    "approvers": (),
}


def ask(store, **changes):
    given = ACTION | changes
    covered = [given.pop(name) for name in ("user", "request_id", "tool", "arguments")]
    return approvals.request(store, Action(*covered, given["context"]["target"]), **given)


def refusal(function, *arguments):
    with pytest.raises(YoujuError) as caught:
        function(*arguments)
    return caught.value.code


def test_a_request_keeps_the_exact_action_for_a_day(store):
    approval = find(store, f" {ask(store).id.lower()} ", "ann", ())
    assert {name: getattr(approval, name) for name in ACTION} == ACTION
    assert (approval.state, approval.decided_by, approval.outcome) == ("pending", None, None)
    assert abs(approval.expires - approval.created - timedelta(days=1)) < timedelta(seconds=1)


def test_an_approval_covers_one_action_of_one_user(store):
    first = ask(store)
    assert ask(store, arguments=dict(reversed(ACTION["arguments"].items()))) == first
    others = [
        ask(store, user="bob"),
        ask(store, request_id="r2"),
        ask(store, tool="call_api"),
        ask(store, arguments=ACTION["arguments"] | {"copies": True}),
    ]
    assert len({approval.id for approval in [first, *others]}) == 5


@pytest.mark.parametrize(("ok", "state"), [(True, "done"), (False, "failed")])
def test_it_is_used_once_and_its_first_outcome_stands(store, ok, state):
    id = ask(store).id
    finish(store, id, {"early": True}, ok=True)
    claimed = claim(store, id, "ann", ())
    assert (claimed.state, claimed.decided_by, claimed.outcome) == ("running", "ann", None)
    finish(store, id, {"bytes": 3}, ok)
    finish(store, id, {"bytes": 4}, not ok)
    again = ask(store)
    assert (again.id, again.state, again.outcome) == (id, state, {"bytes": 3})
    assert refusal(claim, store, id, "ann", ()) == "ALREADY_DECIDED"
    assert refusal(deny, store, id, "ann", ()) == "ALREADY_DECIDED"


def test_a_stranger_cannot_tell_that_it_exists(store):
    for id in (ask(store).id, ask(store, request_id="r2", approvers=["leads"]).id, "A0"):
        for function in (find, claim, deny):
            assert refusal(function, store, id, "bob", ["ops", "lead"]) == "NOT_FOUND"
    assert visible(store, "bob", ["ops", "lead"], pending_only=False) == []


def test_a_limit_keeps_the_pending_then_the_newest_that_one_may_see(store):
    waiting, older, newest = (ask(store, request_id=n, approvers=["leads"]).id for n in "abc")
    for id in (older, newest):
        deny(store, id, "ann", ())
    ask(store, request_id="closed", approvers=["Leads"])
    found = visible(store, "bob", ["leads"], pending_only=False, limit=2)
    assert [each.id for each in found] == [waiting, newest]


def test_only_a_named_group_approves(store):
    approval = ask(store, approvers=("leads", "主管"))
    ask(store, request_id="private")
    assert visible(store, "bob", ["主管"]) == [approval]
    assert len(visible(store, "ann", ())) == 2
    assert refusal(claim, store, approval.id, "ann", ["ops"]) == "FORBIDDEN"
    claimed = claim(store, approval.id, "bob", ["主管"])
    assert (claimed.user, claimed.decided_by) == ("ann", "bob")


@pytest.mark.parametrize(("user", "groups"), [("bob", ["leads"]), ("ann", [])])
def test_an_approver_denies_or_the_requester_withdraws(store, user, groups):
    denied = deny(store, ask(store, approvers=["leads"]).id, user, groups)
    assert (denied.state, denied.decided_by) == ("denied", user)
    assert refusal(claim, store, denied.id, "bob", ["leads"]) == "ALREADY_DECIDED"
    assert visible(store, "ann", ()) == []
    assert visible(store, "ann", (), pending_only=False) == [denied]


def test_an_expired_approval_is_not_revived_by_asking_again(store, monkeypatch):
    monkeypatch.setattr(approvals, "LIFETIME_SECONDS", -1)
    id = ask(store).id
    monkeypatch.undo()
    assert ask(store).state == "expired"
    assert refusal(claim, store, id, "ann", ()) == "EXPIRED"
    assert visible(store, "ann", ()) == []


def test_of_racing_processes_one_claims_each_approval(store, race):
    ids = [ask(store, request_id=str(number)).id for number in range(20)]
    code = f"""
result = []
for id in {ids}:
    try:
        result.append(approvals.claim(store, id, 'ann', ()).state)
    except YoujuError as error:
        result.append(error.code)
"""
    for outcomes in zip(*race(3, code), strict=True):
        assert sorted(outcomes) == ["ALREADY_DECIDED", "ALREADY_DECIDED", "running"]


def test_a_crash_after_the_claim_leaves_it_spent_with_an_unknown_outcome(
    store, processes, monkeypatch
):
    id = ask(store).id
    with processes(1, f"approvals.claim(store, '{id}', 'ann', ()); os._exit(9)") as [child]:
        assert child.wait() == 9
    with pytest.raises(YoujuError, match="outcome is still unknown"):
        claim(store, id, "ann", ())
    monkeypatch.setattr(approvals, "RUNNING_SECONDS", 0)
    assert (ask(store).state, ask(store).outcome) == ("unknown", None)
    assert refusal(claim, store, id, "ann", ()) == "ALREADY_DECIDED"
