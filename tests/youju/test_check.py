import json

import pytest

from stand_ins.model import Http, verdicts

SOURCES = ["# Visits\nVisitors cannot enter the lab.", "Parking costs $5 a day."]
MIXED = "Visitors can enter the lab [1]. Parking costs $5 a day. [2]"


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / "visits.md", tmp_path / "parking.txt"]
    for path, text in zip(paths, SOURCES, strict=True):
        path.write_text(text)
    return paths


@pytest.fixture
def batch(youju, tmp_path):
    def run(*lines, options=()):
        path = tmp_path / "answers.jsonl"
        path.write_text("\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines))
        ran = youju("check", "--batch", path, *options)
        assert ran.returncode == 0
        return [json.loads(line) for line in ran.stdout.splitlines()]

    return run


def test_each_claim_is_printed_with_its_verdict_and_quote(youju, files):
    ran = youju("check", MIXED, *files)
    assert ran.returncode == 3
    assert ran.stdout.splitlines() == [
        "NOT SUPPORTED · it changes a source's negation, bound or period",
        "  Visitors can enter the lab.",
        f"  > {files[0]}: “Visitors cannot enter the lab.”",
        "",
        "supported · an exact quote",
        "  Parking costs $5 a day.",
        f"  > {files[1]}: “Parking costs $5 a day.”",
        "",
        "1 of 2 claims are supported.",
    ]
    assert youju("check", "Parking is $5 a day.", *files, "--json").json["supported"]


def test_wrong_command_lines_and_missing_files_are_named(youju, files):
    assert youju("check").returncode == youju("check", MIXED).returncode == 2
    ran = youju("check", MIXED, files[0], "gone.md")
    assert (ran.returncode, "gone.md" in ran.stderr) == (1, True)


def test_marks_name_sources_and_keep_their_numbers(batch):
    answers = [
        MIXED,
        "Parking costs $5 a day [1].",
        "Parking costs $5 a day [3].",
        "Parking is $5 a day.",
    ]
    mixed, other, unknown, unmarked = batch(*({"answer": a, "sources": SOURCES} for a in answers))
    assert mixed["answer"] == (
        "The source says (Visits): “Visitors cannot enter the lab.” [1] Parking costs $5 a day. [2]"
    )
    assert [c["verdict"] for r in (other, unknown) for c in r["claims"]] == [
        "figure",
        "unknown_source",
    ]
    assert (unmarked["supported"], unmarked["answer"]) == (True, "Parking is $5 a day.")


def test_code_and_tables_in_a_source_text_are_read_as_such(batch):
    source = "| City | Rate |\n|---|---|\n| Lyon | €120 |\n| Nice | €150 |\n\n```\nprint(a[1])\n```"
    answers = ["Lyon is €120.", "Lyon is €150.", "```\nprint(a[1])\n```", "```\nprint(a[2])\n```"]
    reports = batch(*({"answer": answer, "sources": [source]} for answer in answers))
    assert [report["supported"] for report in reports] == [True, False, True, False]
    assert reports[1]["claims"][0]["quotes"] == ["| Lyon | €120 |"]


def test_a_bad_line_gets_its_fault_and_the_batch_goes_on(batch):
    *bad, unsourced, good = batch(
        "{not json",
        {"id": 1, "answer": "x"},
        {"id": 2, "answer": " ", "sources": SOURCES},
        {"id": 3, "answer": "x" * 50_001, "sources": SOURCES},
        {"id": 4, "answer": "x", "sources": ["x"] * 101},
        {"id": 5, "answer": "x", "sources": ["x" * 1_000_001]},
        {"id": 6, "answer": "Parking is free.", "sources": [""]},
        {"id": 7, "answer": SOURCES[1], "sources": SOURCES, "other": True},
    )
    assert [(each["id"], each["supported"], each["error"]["code"]) for each in bad] == [
        *((id, False, "INVALID_REQUEST") for id in (None, 1, 2)),
        *((id, False, "TOO_LARGE") for id in (3, 4, 5)),
    ]
    assert "Line 2" in bad[1]["error"]["message"] and "sources" in bad[1]["error"]["message"]
    assert (unsourced["supported"], good["id"], good["supported"]) == (False, 7, True)


@pytest.mark.parametrize("model", ["openai", "foundry"])
def test_a_model_gives_a_second_opinion_only_when_it_is_named(batch, script, stand_in, model):
    line = {"answer": "Outsiders have to stay away from that room.", "sources": SOURCES}
    script.second_opinion = verdicts(lambda claim: True)
    assert not batch(line)[0]["supported"] and not script.opinions_asked
    assert batch(line, options=["--model", model])[0]["claims"][0]["verdict"] == "second_opinion"
    script.second_opinion = Http(200, "<html>")
    assert batch(line, options=["--model", model])[0]["claims"][0]["verdict"] == "wording"
