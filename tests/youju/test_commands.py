import io
import json
from pathlib import Path

import pytest

from youju.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_explains_itself(youju, command):
    ran = youju(command, "--help")
    assert ran.returncode == 0 and ran.stdout.startswith(f"usage: youju {command}")


def test_index_counts_changes_and_names_what_it_skipped(youju, simulator):
    simulator.write("a.md", "Parking is free.")
    simulator.write("b.pdf", "not a PDF")
    first = youju("index", "--json", "--knowledge", simulator.docs).json
    assert (first["added"], first["passages"]) == (1, 1)
    assert [(file["source"], bool(file["reason"])) for file in first["skipped"]] == [
        ("b.pdf", True)
    ]
    (simulator.docs / "a.md").unlink()
    second = youju("index", "--knowledge", simulator.docs).stdout
    assert "1 removed" in second and "b.pdf: " in second


def test_search_says_why_and_keeps_to_permissions(youju, simulator):
    simulator.write("hr/pay.md", "Salary is paid monthly.")
    simulator.configure('[[documents]]\nmatch = "hr/**"\nreaders = ["hr"]\n[users]\nin = ["hr"]')
    search = ("search", "salary", "--knowledge", simulator.docs, "--config", simulator.config)
    [hit] = youju(*search, "--user", "in", "--json").json["candidates"]
    assert (hit["source"], [word.lower() for word in hit["matched"]]) == ("hr/pay.md", ["salary"])
    assert "hr/pay.md:1" in youju(*search, "--user", "in").stdout
    assert youju(*search).stdout == "No passage matches.\n"


def test_chat_carries_the_conversation_and_syncs_each_turn(youju, simulator, monkeypatch):
    def typed():
        simulator.write("general.md", "# 普通商品退款\n\n普通商品签收后7天内可以退款。")
        yield "普通商品多久能退款？"
        simulator.write("custom.md", "# 定制商品退款\n\n定制商品签收后3天内可以退款。")
        yield "那定制的呢？"
        yield "exit"

    lines = typed()
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    ran = youju("chat", "--json", "--knowledge", simulator.docs)
    sources = [json.loads(line)["citations"][0]["source"] for line in ran.stdout.splitlines()]
    assert sources == ["general.md", "custom.md"]


def test_chat_refuses_a_line_in_another_encoding_and_goes_on(youju, monkeypatch):
    typed = "退款多久到账？\n".encode("gbk") + b"Can I get a refund on a custom item?\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
    results = map(json.loads, youju("chat", "--json").stdout.splitlines())
    assert [result["status"] for result in results] == ["REJECTED", "ANSWERED"]


def test_help_in_a_chat_is_no_follow_up(youju, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Can I get a refund on a custom item?\n/help\n"))
    ran = youju("chat", "--json")
    assert len(ran.stdout.splitlines()) == 1 and "/new" in ran.stderr


def test_whoever_forgets_to_name_their_folder_is_told(youju, simulator):
    simulator.write("leave.md", "Staff get 15 days of leave.")
    assert "sample" not in youju("ask", "How much leave?").stderr
    assert "sample" not in youju("ask", "How much leave?", "--knowledge", simulator.docs).stderr
    assert "sample documents" in youju("ask", "How much leave?").stderr


@pytest.mark.parametrize("question", ["How many tasks do I have?", "How long do refunds take?"])
def test_forgetting_is_reported_whether_or_not_the_question_searches(youju, question):
    alone = youju("ask", "--forget", "--json").json["answer"]
    notices = youju("ask", question, "--forget", "--json").json["notices"]
    assert [notice["message"] for notice in notices] == [alone]


def test_replay_indents_the_whole_of_an_answer(youju):
    Path("calls.jsonl").write_text('{"input": "Can I get a refund on a custom item?"}')
    _, *answer, _ = youju("replay", "calls.jsonl").stdout.splitlines()
    assert len(answer) > 1 and all(line.startswith("  ") for line in answer)


def test_a_backup_restores_elsewhere_and_overwrites_nothing(youju):
    youju("ask", "Create a task: read", "--approve")
    assert "1 task," in youju("backup", "saved").stdout
    saved = Path("saved").read_bytes()
    assert youju("backup", "saved").returncode == 1
    assert youju("backup", "--restore", "saved").returncode == 1
    assert youju("backup", "--restore", "saved", "--data-dir", "new").returncode == 0
    assert youju("ask", "--stage", 2, "--json", "--data-dir", "new").json["data"] == {"count": 1}
    assert Path("saved").read_bytes() == saved


def test_a_restore_revives_no_token_and_no_approval(youju):
    secret = youju("token", "bob").stdout.strip()
    asked = youju("ask", "Create a task: read", "--request-id", "r1", "--json")
    approval = asked.json["data"]["approval_id"]
    youju("backup", "saved")
    assert youju("approvals", "approve", approval).returncode == 0
    youju("token", "--revoke", secret)
    new = "--data-dir", "new"
    restored = youju("backup", "--restore", "saved", *new).stdout
    assert "approvals ended: 1. Tokens revoked: 1." in restored
    assert youju("approvals", "approve", approval, *new).returncode != 0
    youju("ask", "Create a task: read", "--request-id", "r1", "--approve", *new)
    assert youju("ask", "--stage", 2, "--json", *new).json["data"] == {"count": 0}
    assert [token["state"] for token in youju("token", "--list", "--json", *new).json] == [
        "revoked"
    ]


def test_a_backup_of_a_data_folder_that_does_not_exist_is_an_error(youju):
    failed = youju("backup", "saved", "--data-dir", "typo")
    assert failed.returncode == 1 and "typo does not exist" in failed.stderr
    assert not Path("saved").exists() and not Path("typo").exists()


def test_a_file_is_moved_into_place_once_a_scanner_lets_go(youju, monkeypatch):
    replace, refused = Path.replace, set()

    def busy_at_first(draft, path):
        if draft not in refused:
            refused.add(draft)
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", busy_at_first)
    assert youju("token", "bob").returncode == youju("backup", "saved").returncode == 0
    assert Path("saved").exists()


@pytest.mark.services
def test_one_command_moves_the_store_to_postgres(youju, postgres_url, monkeypatch):
    youju("ask", "Create a task: read", "--approve")
    youju("token", "bob")
    youju("ask", "Create a task: write")
    assert youju("backup", "--to-postgres").returncode == 2
    monkeypatch.setenv("YOUJU_STORE_URL", postgres_url)
    assert youju("backup", "--to-postgres").returncode == 0
    assert youju("token", "--list", "--json").json[0]["state"] == "active"
    assert "pending" in youju("approvals").stdout
    assert youju("ask", "--stage", 2, "--json", "--data-dir", "new").json["data"] == {"count": 1}


def test_leaving_a_group_holds_on_the_next_turn(youju, simulator, monkeypatch):
    rule = '[[documents]]\nmatch = "**"\nreaders = ["hr"]\n[users]\n'
    simulator.write("pay.md", "Salary is paid monthly.")
    simulator.configure(rule + 'local = ["hr"]')

    def typed():
        yield "When is salary paid?"
        simulator.configure(rule)
        yield "When is salary paid?"
        yield "exit"

    lines = typed()
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    ran = youju("chat", "--json", "--knowledge", simulator.docs, "--config", simulator.config)
    assert [len(json.loads(line)["candidates"]) for line in ran.stdout.splitlines()] == [1, 0]


def test_rules_that_appear_during_a_chat_are_not_ignored(youju, monkeypatch):
    def typed():
        yield "How do I reset my password?"
        Path("youju.toml").write_text('[[documents]]\nmatch = "**"\nreaders = ["staff"]')
        yield "How do I reset my password?"
        yield "exit"

    lines = typed()
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    results = map(json.loads, youju("chat", "--json").stdout.splitlines())
    assert [result["status"] for result in results] == ["ANSWERED", "FAILED"]


@pytest.mark.parametrize("folder", ["系统", "财务", "目录"])
def test_a_rule_saved_as_gbk_never_leaves_its_folder_open(youju, simulator, folder):
    simulator.write(f"{folder}/pay.md", "Salary is paid monthly.")
    Path("youju.toml").write_text(f'[[documents]]\nmatch = "{folder}/**"\nreaders = ["hr"]', "gbk")
    ran = youju("ask", "When is salary paid?", "--knowledge", simulator.docs, "--json")
    assert ran.json["candidates"] == []
