"""Listing and reading documents, and reducing a long one."""

import json
import os
import re

import pytest

from agent.simulator.files import file_request
from stand_ins.model import Http
from tests.harness import outcomes, python

FILLER = "".join(f"## Part {n}\n\n{'Nothing of note happens here. ' * 15}\n\n" for n in range(60))
LONG = f"{FILLER}## Warranty\n\nThe warranty lasts 26 months.\n"
READ_LONG = [("read_file", {"path": "long.md"})]


@pytest.fixture(autouse=True)
def documents(simulator):
    simulator.write("refund.md", "# 退款\n\n退款须在7天内申请[3]。\n")
    simulator.write("zh/配送 说明.md", "订单在48小时内发货。\n")
    simulator.write("hr/salary.md", "---\nreaders: [hr]\n---\n工资是秘密。\n")


@pytest.mark.parametrize(
    ("question", "path"),
    [
        *((q, "") for q in ("列出文档", "有哪些文档？", "知识库里有什么文件", "请列出所有文档")),
        *((q, "") for q in ("List the documents", "What documents do you have?", "show all files")),
        *((q, "zh") for q in ("列出 zh 目录下的文件", "zh 文件夹里有哪些文档", "List files in zh")),
        *(
            (q, "zh/a.md")
            for q in ("读取zh/a.md", "打开文件 zh/a.md 的内容", "zh/a.md 里写了什么？")
        ),
        *((q, "a.md") for q in ("Read a.md.", "show me the contents of a.md", "What's in `a.md`?")),
        ("阅读《配送 说明.md》", "配送 说明.md"),
        ("读取 文件管理.md", "文件管理.md"),
        ("Which documents do I need for a refund?", None),
        ("退款需要哪些文件？", None),
        ("How do I open a .zip file?", None),
        ("Show me how to install node.js", None),
        ("查看 example.com", None),
    ],
)
def test_phrasings(question, path):
    found = file_request(question)
    assert (found and found[1]["path"]) == path


def test_listing_is_shallow_capped_and_permitted(simulator):
    result = simulator.ask("有哪些文档？")
    assert result["data"] == {"files": ["refund.md"], "folders": ["zh/"], "truncated": False}
    assert (result["status"], "hr" in json.dumps(result)) == ("DONE", False)
    assert "hr/" in simulator.ask("有哪些文档？", groups=frozenset(["hr"]))["answer"]
    for n in range(101):
        simulator.write(f"many/{n}.txt", "x")
    data = simulator.ask("List all files")["data"]
    assert (len(data["files"]), data["truncated"]) == (100, True)


def test_a_listing_on_the_way_to_a_document_is_no_result(foundry, script):
    steps = [("list_doc_files", {})], [("read_file", {"path": "refund.md"})]
    script.play(*steps, "NO_EVIDENCE")
    result = foundry.ask("运费是多少？")
    assert (result["status"], result["data"]) == ("NO_EVIDENCE", None)


def test_a_read_is_cited_once(simulator):
    result = simulator.ask("读取 refund.md")
    assert (result["status"], result["citations"][0]["source"]) == ("ANSWERED", "refund.md")
    assert result["answer"].count("7天") == 1
    assert simulator.ask("读取 refund.md", budget=0)["status"] == "NO_EVIDENCE"
    assert simulator.ask("读取 refund.md", stage=4)["trace"][0]["tool"] == "search_docs"


@pytest.mark.parametrize("question", ["读取 {}/salary.md", "列出 {} 目录下的文件"])
def test_forbidden_looks_like_missing(simulator, question):
    forbidden, missing = (simulator.ask(question.format(name)) for name in ("hr", "xx"))
    assert {**forbidden, "id": ""} == {**missing, "id": ""}
    assert forbidden["status"] == "NO_EVIDENCE"


@pytest.mark.parametrize(
    "path", ["../out.md", "zh/../../out.md", "{tmp}/out.md", "C:\\out.md", "link.md", "up/out.md"]
)
def test_a_path_that_leads_out_is_refused(simulator, tmp_path, path):
    (tmp_path / "out.md").write_text("outside words")
    (simulator.docs / "link.md").symlink_to(tmp_path / "out.md")
    (simulator.docs / "up").symlink_to(tmp_path)
    result = simulator.ask(f"Read {path.format(tmp=tmp_path)}")
    assert result["status"] == "REJECTED" and "outside words" not in json.dumps(result)


def test_a_model_reads_only_known_formats(scripted, script):
    scripted.write("keys.pem", "secret words")
    script.play([("read_file", {"path": name}) for name in ("keys.pem", "a\0.md", "/x.md")], "OK")
    assert outcomes(scripted.ask("Read keys.pem")) == ["PATH_REFUSED"] * 3


def test_the_simulator_reduces_by_extracting(simulator):
    simulator.write("long.md", LONG)
    result = simulator.ask("Read long.md and tell me about the warranty")
    assert "26 months" in result["answer"] and len(result["context_ids"]) < 20
    assert result["notices"][0]["code"] == "REDUCED"
    [log] = simulator.data.glob("logs/reductions-*.jsonl")
    assert "months" not in log.read_text() and result["context_ids"][0] in log.read_text()


def condensing(note, answer):
    """A model that reads, writes `note` on the warranty when asked to condense, and answers."""

    def step(seen):
        if seen.tools:
            return f"{answer} [{seen.passages[-1]['id']}]" if seen.results else READ_LONG
        last = re.findall(r"p[0-9a-f]{12}", seen.text)[-1]
        return (
            (note if isinstance(note, Http) else note.format(id=last))
            if "26 months" in seen.text
            else "NONE"
        )

    return step


def test_a_models_notes_are_checked_against_the_originals(foundry, script):
    foundry.write("long.md", LONG)
    script.play(condensing("[{id}] warranty: 99 months\n[p000000000000] x", "It lasts 99 months"))
    result = foundry.ask("How long is the warranty?")
    assert [passage["text"] for passage in script.seen[-1].passages] == ["warranty: 99 months"]
    assert "99" not in result["answer"] and "26 months" in result["answer"]
    assert (result["tool_calls"], len(result["context_ids"])) == (1, 1)
    assert result["usage"]["total_tokens"] == 15 * len(script.seen) == 60


@pytest.mark.parametrize("note", [Http(400), Http(delay=60), "no ids here"])
def test_a_failed_step_gives_marked_excerpts(foundry, script, note):
    foundry.write("long.md", LONG)
    script.play(condensing(note, "It lasts 26 months"))
    result = foundry.ask("How long is the warranty?", timeout=8)
    assert (result["status"], result["mode"]) == ("ANSWERED", "foundry")
    assert script.seen[-1].results[0]["data"]["partial"] is True
    assert [notice["code"] for notice in result["notices"]] == ["PARTIAL"]


def test_a_plain_question_loads_no_action(simulator):
    ran = python("local.py", "退款", *simulator.places, env={**os.environ, "PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"^import '([\w.]+)'", ran.stderr, re.MULTILINE))
    actions = {
        "httpx",
        "knowledge.stated_values",
        "agent.loop.reduction",
        "agent.simulator.command_grammar",
    }
    assert "agent.gate" in loaded and not actions & loaded


@pytest.mark.parametrize(("topic", "told"), [("parking", False), ("lunch", True)])
def test_a_partly_read_file_is_told_of_only_where_its_quote_has_a_gap(simulator, topic, told):
    lunch = "== Lunch\n\nLunch costs 8 dollars a day, with image:dish.png[] included.\n"
    simulator.write("parking.adoc", f"== Parking\n\nParking costs 5 dollars a day.\n\n{lunch}")
    result = simulator.ask(f"How much does {topic} cost?")
    assert result["status"] == "ANSWERED"
    assert [notice["code"] for notice in result["notices"]] == ["SKIPPED_FILES"] * told
