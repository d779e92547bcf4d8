"""`youju ask` from outside: statuses, exit codes, stages and batches."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.harness import ROOT, python
from youju.batch import WORTH_SHARING


@pytest.fixture
def ask(youju):
    return lambda *arguments: youju("ask", "--json", *arguments).json


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("购买后多久可以申请退款？", "天"),
        ("定制商品可以退款吗？", "定制"),
        ("退款政策是什么？", "退款"),
        ("Can I get a refund on a custom item?", "custom"),
    ],
)
def test_the_samples_answer_with_exact_quotes(ask, question, quoted):
    result = ask(question)
    assert (result["status"], result["mode"], result["stage"]) == ("ANSWERED", "simulated", 5)
    assert quoted in result["citations"][0]["quote"]
    assert len(result["candidates"]) >= 5
    texts = {candidate["id"]: candidate["text"] for candidate in result["candidates"]}
    for citation in result["citations"]:
        assert citation["passage_id"] in result["context_ids"]
        assert citation["quote"] in texts[citation["passage_id"]]


def test_the_documents_do_not_know(youju):
    ran = youju("ask", "月球上的天气如何？", "--json")
    assert (ran.returncode, ran.json["status"], ran.json["citations"]) == (0, "NO_EVIDENCE", [])


def test_with_no_budget_there_are_only_candidates(ask):
    result = ask("--budget", 0)
    assert (result["status"], result["context_ids"], result["citations"]) == ("NO_EVIDENCE", [], [])
    assert result["candidates"]


def test_stage_one_is_marked_and_calls_nothing(ask):
    result = ask("--stage", 1)
    assert (result["status"], result["tool_calls"]) == ("DONE", 0)
    assert "模拟" in result["answer"] and result["notices"][0]["code"] == "NO_SOURCES"


def test_tasks_need_approval_and_belong_to_their_user(youju, ask):
    refused = youju("ask", "--json", "--stage", 2, "创建任务：复习工具调用")
    assert (refused.returncode, refused.json["status"]) == (3, "APPROVAL_REQUIRED")
    assert ask("--stage", 2)["data"] == {"count": 0}
    assert ask("创建任务：复习", "--approve")["data"] == {"task_id": "T1"}
    assert ask("Add a task: read", "--approve")["data"] == {"task_id": "T2"}
    assert ask("创建任务:复习", "--approve", "--user", "other")["data"] == {"task_id": "T1"}
    assert ask("完成任务 T2", "--approve")["status"] == "DONE"
    assert ask("complete task T2", "--approve", "--user", "other")["status"] == "REJECTED"
    assert [task["done"] for task in ask("列出任务")["data"]["tasks"]] == [False, True]


def test_one_request_id_makes_one_task_from_eight_processes(ask):
    same = ("--json", "--stage", 2, "--approve", "--request-id", "r1")
    with ThreadPoolExecutor(8) as pool:
        ran = list(pool.map(lambda _: python("local.py", "创建任务：复习", *same), range(8)))
    assert [each.json["data"] for each in ran] == [{"task_id": "T1"}] * 8
    assert ask("创建任务：另一件事", *same)["data"] == {"task_id": "T2"}


def test_a_preference_changes_the_layout_and_keeps_the_evidence(ask):
    usual, brief = ask(), ask("--remember", "简洁回答")
    assert len(brief["answer"]) < len(usual["answer"])
    assert brief["citations"] == usual["citations"]
    assert (ask()["memory"], ask("--stage", 3)["memory"]) == (["简洁回答"], [])
    assert ask("--remember", "不要简洁回答")["answer"] == usual["answer"]
    assert "old" not in ask("--remember", "old", "--remember-until", "2020-01-31")["memory"]


def test_forgetting_spares_other_users(ask):
    for user in ("a", "b"):
        ask("创建任务：复习", "--approve", "--remember", "简洁回答", "--user", user)
    gone = ask("有多少个任务", "--forget", "--user", "a")
    kept = ask("有多少个任务", "--user", "b")
    assert (gone["memory"], gone["data"]) == ([], {"count": 0})
    assert (kept["memory"], kept["data"]) == (["简洁回答"], {"count": 1})


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["--max-calls", 0], "LIMIT_REACHED", 3),
        ([" "], "REJECTED", 3),
        (["退" * 10_001], "REJECTED", 3),
        (["退款\udcff"], "REJECTED", 3),
        (["--knowledge", "missing"], "FAILED", 1),
        (["--config", "missing.toml"], "FAILED", 1),
        (["--data-dir", ".env"], "FAILED", 1),
    ],
)
def test_what_stops_a_run_is_still_one_result(youju, arguments, status, code):
    ran = youju("ask", "--json", *arguments)
    assert (ran.json["status"], ran.returncode) == (status, code)
    assert ran.json["error"]["message"] and ran.json["error"]["code"] != "INTERNAL"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--stage", 6],
        ["--budget", -1],
        ["--timeout", "nan"],
        ["--user", ""],
        ["--knowledge", ""],
        ["--as-of", "01/02/2026"],
        ["--stage", 3, "--remember", "x"],
        ["question", "--batch", "file"],
    ],
)
def test_a_wrong_command_line_exits_2(youju, arguments):
    ran = youju("ask", *arguments)
    assert (ran.returncode, ran.stdout) == (2, "")


def test_a_misspelt_setting_is_named(ask):
    Path("youju.toml").write_text('[[documents]]\nmatch = "*"\nreader = ["hr"]\n')
    assert "documents.0.reader: unknown key" in ask()["error"]["message"]


def test_a_damaged_store_is_reported_and_left_alone(ask):
    ask("创建任务：复习", "--approve")
    store = Path(".youju/store.db")
    store.write_bytes(b"not a database" * 100)
    assert ask("有多少个任务")["error"]["code"] == "STORE_DAMAGED"
    assert store.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_batch_gives_one_line_for_each_even_bad_ones(youju, encoding, newline):
    lines = [
        '{"id": "a", "question": "定制商品可以退款吗？\u2028", "note": 1}',
        "",
        "not json",
        '{"id": 7, "question": 5}',
        '{"id": "d", "question": "月球上的天气如何？", "history": null}',
    ]
    Path("in.jsonl").write_text("\n".join(lines), encoding, newline=newline)
    ran = youju("ask", "--batch", "in.jsonl")
    results = [json.loads(line) for line in ran.stdout.splitlines()]
    assert [r["status"] for r in results] == ["ANSWERED", "REJECTED", "REJECTED", "NO_EVIDENCE"]
    assert (ran.returncode, results[0]["id"], results[2]["id"]) == (0, "a", 7)
    assert "Line 3" in results[1]["error"]["message"]


def test_the_terminal_shows_sources_and_no_control_sequence(youju, simulator):
    simulator.write("a.md", "# Parking\n\nParking costs 5 dollars a day \x1b[2J\x9b.\n")
    ran = youju("ask", "How much does parking cost?", "--knowledge", simulator.docs)
    assert "[1] a.md:3" in ran.stdout and "simulated" in ran.stdout
    assert "\x1b" not in ran.stdout and "\x9b" not in ran.stdout


def test_nothing_is_written_outside_the_data_folder(ask):
    ask("创建任务：复习", "--approve", "--data-dir", "kept")
    assert sorted(path.name for path in Path().iterdir()) == [".env", "kept"]


def imported_by(*arguments):
    code = "import sys, youju.cli\ntry: youju.cli.main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    return set(ran.stdout.splitlines()[-1].split())


def test_help_imports_nothing_heavy():
    modules = imported_by("--help")
    assert "youju.cli" in modules
    assert not modules & {"agent_framework", "pydantic", "tantivy", "knowledge", "agent", "rich"}


def test_a_plain_question_imports_no_extra_and_no_other_reader(tmp_path):
    (tmp_path / "youju.toml").touch()
    modules = imported_by("ask", "--data-dir", tmp_path, "--config", tmp_path / "youju.toml")
    assert "agent_framework" in modules
    assert not modules & {"openai", "azure", "httpx", "rich", "numpy", "docx", "pypdfium2"}


def test_a_batch_that_writes_keeps_its_order(youju):
    questions = ["Create a task: one", "How many tasks do I have?"] * 3
    Path("in.jsonl").write_text("\n".join(json.dumps({"question": q}) for q in questions))
    lines = youju("ask", "--batch", "in.jsonl", "--approve").stdout.splitlines()
    assert [json.loads(line)["data"] for line in lines[1::2]] == [{"count": n} for n in (1, 2, 3)]


def test_a_long_batch_gives_what_a_short_one_does():
    questions = ["定制商品可以退款吗？", "月球上的天气如何？", None]
    lines = [json.dumps({"id": n, "question": questions[n % 3]}) for n in range(WORTH_SHARING)]

    def answered(count):
        Path("in.jsonl").write_text("\n".join(lines[:count]))
        ran = python("local.py", "--batch", "in.jsonl")
        assert (ran.returncode, ran.stderr) == (0, "")
        return [json.loads(line) for line in ran.stdout.splitlines()]

    short, long = answered(6), answered(len(lines))
    assert long[:6] == short
    assert [result["id"] for result in long] == list(range(len(lines)))


def test_without_a_question_each_stage_shows_what_it_adds(ask, simulator):
    documents, memory, files = (ask("--stage", stage) for stage in (3, 4, 5))
    assert len({each["answer"] for each in (documents, memory, files)}) == 3
    assert [each["trace"][0]["tool"] for each in (documents, files)] == ["search_docs", "read_file"]
    assert "--remember" in memory["notices"][0]["message"]
    brief = ask("--stage", 4, "--remember", "简洁回答")
    assert len(brief["answer"]) < len(memory["answer"])
    assert "简洁回答" in brief["notices"][-1]["message"]
    simulator.write("a.md", "One file.")
    assert ask("--stage", 5, "--knowledge", simulator.docs)["data"]["files"] == ["a.md"]


def test_forgetting_alone_asks_nothing(ask):
    result = ask("--forget")
    assert (result["status"], result["trace"]) == ("DONE", [])
    assert "erased" in result["answer"]


@pytest.mark.parametrize("words", ["hi", "谢谢", "Thanks a lot!", "你好呀"])
def test_small_talk_gets_a_short_reply(ask, words):
    result = ask(words)
    assert (result["status"], result["trace"]) == ("DONE", [])


def test_an_empty_folder_says_so(ask, simulator):
    result = ask("What is the fee?", "--knowledge", simulator.docs)
    assert [notice["code"] for notice in result["notices"]] == ["NO_DOCUMENTS"]
    assert result["answer"] == result["notices"][0]["message"]


def test_no_answer_comes_with_the_closest_sections(ask, simulator):
    simulator.write("parking.md", "# Parking\n\nVisitors park behind the main building.")
    result = ask(
        "How much is the parking fee for visitors per hour?", "--knowledge", simulator.docs
    )
    assert (result["status"], result["checked"]) == ("NO_EVIDENCE", None)
    assert [each["source"] for each in result["closest"]] == ["parking.md"]


@pytest.mark.parametrize(
    ("name", "question", "told"),
    [
        ("menu.pdf", "How much does parking cost?", False),
        ("parking-2027.pdf", "How much does parking cost?", True),
        ("menu.pdf", "What is for lunch?", True),
    ],
)
def test_an_unread_file_is_told_of_where_it_may_matter(ask, simulator, name, question, told):
    simulator.write("a.md", "# Parking\n\nParking costs 5 dollars a day.\n")
    simulator.write(name, "not a PDF")
    notices = ask(question, "--knowledge", simulator.docs)["notices"]
    assert [notice["code"] for notice in notices] == ["SKIPPED_FILES"] * told
