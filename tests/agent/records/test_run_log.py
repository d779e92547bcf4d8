import asyncio
import json
import os
import shutil

from agent.request import Request
from youju.app import App

QUESTIONS = ["定制商品可以退款吗？", "月球上的天气如何？", " "]


def ask_in_turn(app):
    return asyncio.run(app.runner.ask_in_turn(Request(question=each) for each in QUESTIONS))


def test_runs_in_turn_are_all_on_disk_before_their_results_are_given(tmp_path, monkeypatch):
    with App(tmp_path) as app:
        app.sync()
        alone = [asyncio.run(app.runner.ask(Request(question=each))) for each in QUESTIONS]
        shutil.rmtree(tmp_path / "logs")
        synced = []
        monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_size))
        results = ask_in_turn(app)
    assert [{**each, "id": ""} for each in results] == [{**each, "id": ""} for each in alone]
    [log] = tmp_path.glob("logs/runs-*.jsonl")
    assert synced == [log.stat().st_size]
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line["run"] for line in lines] == [result["id"] for result in results]


def test_each_result_says_so_if_the_log_cannot_be_written(tmp_path):
    (tmp_path / "logs").write_text("a file, where the folder should be")
    with App(tmp_path) as app:
        results = ask_in_turn(app)
    assert [result["status"] for result in results] == ["ANSWERED", "NO_EVIDENCE", "REJECTED"]
    assert all(result["notices"][-1]["code"] == "NOT_LOGGED" for result in results)
