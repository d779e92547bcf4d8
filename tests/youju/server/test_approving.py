import re
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from tests.youju.server.serving import RESTART, refusal


def waiting(client, question, **fields):
    result = client.ask(question, **fields)
    assert result["status"] == "APPROVAL_REQUIRED"
    assert "youju approvals" not in str(result)
    return f"/v1/approvals/{result['data']['approval_id']}"


def test_a_write_waits_for_its_own_user(site):
    alice, bob = site.start().user("alice"), site.user("bob")
    url, denied = waiting(bob, "创建任务：写周报"), waiting(bob, "创建任务：不要这个")
    assert bob.get("/v1/tasks").json()["count"] == 0
    assert alice.get("/v1/approvals?decided=true").json() == []
    for reply in (alice.get(url), alice.post(f"{url}/approve"), alice.post(f"{url}/deny")):
        assert refusal(reply) == (404, "NOT_FOUND")

    assert bob.post(f"{url}/approve").json()["data"] == {"task_id": "T1"}
    assert bob.post(f"{denied}/deny").json()["state"] == "denied"
    for each in (url, denied):
        assert refusal(bob.post(f"{each}/approve")) == (409, "ALREADY_DECIDED")
    assert [task["title"] for task in bob.get("/v1/tasks").json()["tasks"]] == ["写周报"]


def test_an_approver_sees_the_action_but_no_question_or_closed_document(site, business):
    alice, lead = site.start().user("alice"), site.user("lead")
    url = waiting(alice, RESTART)
    assert alice.get(url).json()["sources"]["device_code"]["source"] == "hr/guide.md"
    assert refusal(alice.post(f"{url}/approve")) == (403, "FORBIDDEN")

    [seen] = lead.get("/v1/approvals").json()
    assert seen["arguments"] == {"operation": "restart_device", "device_code": "A1-DEMO"}
    assert (seen["sources"]["device_code"], seen["may_approve"]) == ({"from": "document"}, True)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lead.post, [f"{url}/approve"] * 4))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert business.calls == ["POST /devices/A1-DEMO/restart"]
    shown = str([seen, *(reply.json() for reply in replies), lead.get(url).json()])
    assert not any(text in shown for text in ("guide", "sensor-a1"))
    assert re.fullmatch(r"POST http://127.0.0.1:\d+/devices/A1-DEMO/restart", seen["target"])
    done = alice.get(url).json()
    assert (done["state"], done["decided_by"]) == ("done", "lead")
    assert "A1-DEMO" in done["report"]


def test_each_user_writes_files_in_a_folder_of_their_own(site, tmp_path):
    runner = site.start(output_dir=tmp_path / "out").app.runner
    users = ["bob", "Bob", "..", "a/b", "a_b", "张三"]
    with patch.object(runner, "ask", wraps=runner.ask) as ask:
        for user in users:
            site.user(user).ask("Hello")
    folders = [call.args[0].output_dir for call in ask.call_args_list]
    assert {folder.parent for folder in folders} == {tmp_path / "out"}
    assert len({folder.name.lower() for folder in folders}) == len(users)
