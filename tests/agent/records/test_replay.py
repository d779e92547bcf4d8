import json

import pytest

QUESTION = "多久可以退款？"


@pytest.fixture
def replay(youju, simulator):
    simulator.write("refund.md", "# 退款\n\n7天内可以退款。\n")
    return lambda *more: youju("replay", *more, *simulator.places)


def rows(ran):
    return [json.loads(line) for line in ran.stdout.splitlines()]


def test_it_shows_what_changed(replay, simulator):
    simulator.ask("不记录这个问题")
    simulator.ask(QUESTION, record=True)
    assert [row["changed"] for row in rows(replay("--json"))] == [False]
    simulator.write("refund.md", "# 退款\n\n9天内可以退款。\n")
    shown = replay().stdout
    assert "- refund.md: 7天" in shown and "+ refund.md: 9天" in shown and "1 changed" in shown
    assert rows(replay("--json", "--user", "bob")) == []


def test_a_replay_never_writes(replay, simulator, youju):
    simulator.ask("创建任务：复习", approve=True, record=True)
    [row] = rows(replay("--json"))
    assert row["calls"] == ["create_task READ_ONLY"]
    assert simulator.ask("现在有多少个任务？")["data"] == {"count": 1}
    assert youju("approvals", "--json", *simulator.places).json == []


def test_a_recording_is_redacted_truncated_and_forgotten(replay, simulator, youju):
    def kept():
        return b"".join(f.read_bytes() for f in simulator.data.rglob("*") if f.is_file())

    secrets = (
        '{"api_key": "hunter 1", "x": "Authorization: Bearer hunter2"} 密码是hunter3 token=hunter4'
    )
    simulator.ask(f"marker {secrets} {'long ' * 1000} tail-end", record=True)
    assert b"marker" in kept() and b"hunter" not in kept() and b"tail-end" not in kept()
    assert "truncated" in rows(replay("--json"))[0]["note"]
    youju("ask", "--forget", *simulator.places)
    assert b"marker" not in kept()


@pytest.mark.parametrize("layout", ["{}\n\n{}\r\n", "[{},\n {}]"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_stored_calls(replay, tmp_path, layout, encoding):
    calls = (json.dumps({"input": text}, ensure_ascii=False) for text in (QUESTION, ""))
    (tmp_path / "calls").write_text(layout.format(*calls), encoding=encoding)
    ran = replay(tmp_path / "calls", "--json")
    assert (ran.returncode, [row.get("status") for row in rows(ran)]) == (0, ["ANSWERED", None])


@pytest.mark.parametrize(
    "call", ['{"input": 1}', '{"input": null}', '{"input": "", "x": 1}', "{}", '"x"', '{"input": "']
)
def test_any_other_call_is_refused(replay, tmp_path, call):
    (tmp_path / "calls").write_text(f'{{"input": "fine"}}\n{call}')
    ran = replay(tmp_path / "calls")
    assert (ran.returncode, ran.stdout) == (3, "") and "call 2" in ran.stderr
