"""A value in a known shape is used, another owner's is refused, and any other wording waits."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.doubted_values import is_doubted
from knowledge.evidence.results import Turn
from knowledge.names import named_in
from knowledge.readers import read_document
from knowledge.stated_values import statements
from tests.harness import outcomes

# Each gives A to the thing `a` and B to the thing `b`, under the parameter `p`.
KNOWN = [
    "{a} 的 {p}={A}。{b} 的 {p}={B}。",
    "{b} 的 {p} 为 {B}，{a} 的 {p} 为 {A}。",
    "{a}的{p}是{A}；{b}的{p}是{B}",
    "{a} has {p}={A}. {b} has `{p}={B}`.",
    "{a} uses {p} {A} and {b} uses {p} {B}.",
    "The {p} for {a} is {A}, while the {p} of {b} is {B}.",
    "- {a}'s {p} is {A}\n- {b}'s {p} is {B}",
    "## {a}\n\nMeasures heat.\n\n{p}: {A}\n\n## {b}\n\nReplaces {a}.\n\n{p}: {B}",
    "## {a}\n\n{p}: {A}\n\nIt cools the hall.\n\n## {b}\n\n{p}: {B}\n\nThe main exhaust fan.",
    "## {a}\n\n{p}：{A}\n\n安装在三楼。\n\n## 二、{b}\n\n- {p}：{B}\n- 负责人：王工\n- 间隔：5分钟",
    "## {a}\n\n{p}: {A}\n\nThe belt is new.\n\n## {b}\n\n{p}: {B}\n\n### Use\n\nPass the code.",
    "## {a}\n\n### 接口\n\n状态接口参数：{p}={A}\n\n## {b} 使用指南\n\n查询参数：\n\n- {p}：{B}",
    '## {a}\n\n- Place: hall\n- **{p}**: `{A}`\n\n## 2. {b}\n\n```\nport = 1\n{p} = "{B}"\n```',
    "## {a}\n|key|value|\n|-|-|\n|{p}|{A}|\n\n## {b}\n|项目|值|\n|-|-|\n|{p}|{B}|",
    "| thing | {p} | note |\n|---|---|---|\n| {a} | {A} | next to {b} |\n| {b} | {B} | {a} |",
    "| {p} | 位置 | 型号 |\n|---|---|---|\n| {A} | 一楼 | {a} |\n| {B} | 二楼 | {b} |",
    "| 序号 | 名字 | 备用 | {p} |\n|-|-|-|-|\n| 1 | {a} | {b} | {A} |\n| 2 | {b} | {a} | {B} |",
    "| field | {a} | {b} |\n|---|---|---|\n| {p} | {A} | {B} |",
    "| | {a} | {b} |\n|---|---|---|\n| {p} | {A} | {B} |",
]
# In none of these is B the value of `a`.
NOT_ITS_OWN = [
    "{a} 尚未分配 {p}。{b} 的 {p}={B}。",
    "{a} 已被 {b} 取代，后者的 {p}={B}。",
    "{b} 是 {a} 的备件，{p}={B}。",
    "{a} 旁边的锅炉 {p}={B}。",
    "{a} 的 {p} 是 {B} 吗？",
    "{a} 的 {p} 是 {B}，已作废。",
    "{a} sits next to {b} ({p}={B}).",
    "{a} is new; see {b}. Its {p} is {B}.",
    "The replacement for {a} has {p}={B}.",
    "It is false that {a} has {p}={B}.",
    "{a} has {p}={B} only in the test lab.",
    *(
        f"## {{a}}\n\n{text}"
        for text in [
            "The freezer opposite has {p}={B}",
            "Avoid {p}={B}",
            "Avoid: {p}={B}",
            "Upstream gateway {p}: {B}",
            "Upstream gateway:\n\n- port: 1\n- {p}: {B}",
            "**Upstream gateway**\n\n{p}: {B}",
            "### Upstream gateway\n\n{p}: {B}",
            "- freezer\n  - {p}: {B}",
            "1. Isolate the freezer.\n   - {p}: {B}",
            "name: {b}\n{p}: {B}",
            "```yaml\ngateway:\n  {p}: {B}\n```",
            "{p}={B}\nbelongs to the freezer.",
            "{p}: {B} (retired)",
            "It feeds the freezer. {p}={B}",
            "{p}: {B}\n\nThe line above is a template's, and is not this fan's.",
            "{p}: {B}\n\nIt cools the hall.\n\nSomebody pasted it from next door.",
            "{p}: {B}\n\nGone since March.",
            "{p}: {B}\n\nThat one cools the freezer.",
            "{p}: {B}\n\n（抄自隔壁）",
            "- {p}: {B}\n- Note: pasted by mistake",
            "- {p}: {B}\n- Retired: 2021",
            "{p}: {B}\ngood_through: 2020-12-31",
            "{p}: {B}\n\n### Erratum\n\nThe value above is a typo.",
            "What stands below is the freezer's.\n\n{p}: {B}",
            "|key|value|\n|-|-|\n|{p}|{B}|\n\nPasted from next door.",
            "旧版参数：{p}={B}",
            "| name | {p} |\n|-|-|\n| freezer | {B} |",
        ]
    ),
    "## {b} (next to {a})\n\n{p}: {B}",
    "| model | {p} | note |\n|---|---|---|\n| {a} | {B} | revoked |",
    "{a} has {p}={B}.\n\nThis no longer holds.",
    "{a} has {p}={B}. Or so we thought.",
    "## Boiler\n\nFeeds {a}.\n\n{p}={B}",
    "| model | {p} |\n|---|---|\n| {a} | N/A |\n| {b} | {B} |",
    "| model | backup | {p} |\n|---|---|---|\n| {b} | {a} | {B} |",
    "| thing | backup | {p} |\n|---|---|---|\n| {b} | x | X1 |\n| | {a} | {B} |",
    "| field | {a} | {b} |\n|---|---|---|\n| {p} | | {B} |",
]
CASTS = [
    ("sensor-a1", "sensor-a10", "device_code", "A1-DEMO", "A10-DEMO"),
    ("sensor-a1", "sensor-a1-pro", "device_code", "A1", "A1-PRO"),
    ("pump-7", "gateway-x2", "asset_tag", "77310", "77311"),
    ("TH200", "TH2000", "serialNo", "sn_8f2", "sn_8f3"),
    ("chiller-north", "chiller-south", "unit_id", "CH-01", "CH-02"),
    ("Boiler 3", "Boiler 31", "id", "B-003", "B-031"),
    ("Aurora", "Borealis", "station_ref", "QX-91", "ZK-17"),
    ("一号冷库", "十一号冷库", "device_code", "LK-01", "LK-11"),
    ("东区水泵", "西区水泵", "device_code", "SB-E", "SB-W"),
]


def stated(folder, guide, parameter):
    file = folder / "guide.md"
    file.unlink(missing_ok=True)  # overwriting waits for the disk
    file.write_text(f"# Guide\n\n{guide}\n", encoding="utf-8")
    passages = read_document(file, "guide.md").passages
    return [
        each
        for passage in passages
        for each in statements(parameter, passage)
        if not is_doubted(each, parameter, passages)
    ]


def values_of(name, found):
    named = named_in(f"查询 {name} 的状态", [each.owner for each in found])
    return {each.value for each in found if each.owner in named}


@pytest.mark.parametrize("layout", KNOWN)
def test_each_thing_gets_its_own_value(tmp_path, layout):
    for a, b, p, A, B in CASTS:
        found = stated(tmp_path, layout.format(a=a, b=b, p=p, A=A, B=B), p)
        assert (a, values_of(a, found), values_of(b, found)) == (a, {A}, {B})


@pytest.mark.parametrize("layout", NOT_ITS_OWN)
def test_a_thing_never_gets_anothers_value(tmp_path, layout):
    for a, b, p, _, B in CASTS:
        for one, other in [(a, b), (b, a)]:
            found = stated(tmp_path, layout.format(a=one, b=other, p=p, B=B), p)
            assert (one, B in values_of(one, found)) == (one, False)


@pytest.mark.parametrize(
    "guide",
    [
        "sensor-a1 的设备编码是 A1-DEMO。",
        "ＳＥＮＳＯＲ－Ａ１ 的設備編碼為 A1-DEMO。",
        "The device code of Sensor A1 is A1-DEMO.",
        "- sensor-a1: device_code=A1-DEMO",
        "| 型号 | 设备编号 |\n|---|---|\n| sensor-a1 | A1-DEMO |",
        "| rack | model | device_code |\n|-|-|-|\n| rack-12 | sensor-a1 | A1-DEMO |",
    ],
)
def test_labels_and_names_as_people_write_them(tmp_path, guide):
    assert values_of("sensor-a1", stated(tmp_path, guide, "device_code")) == {"A1-DEMO"}


PIECES = ["fan-1", "device_code", "A1", " has ", " 的 ", ": ", "=", " | ", "\n", "\n## ", "。", "("]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_value_found_stands_in_its_quote(tmp_path_factory, guide):
    for each in stated(
        tmp_path_factory.getbasetemp(), f"x {guide}".replace("\0", ""), "device_code"
    ):
        assert named_in(each.quote.text, [each.value])


GUIDE = """
## fan-1

device_code: A1

## fan-2

device_code: B2

## fan-3

Poll it with device_code=C3.
"""
SEARCH = [("search_docs", {"query": "fan device_code"})]


def status(code):
    return [("call_api", {"operation": "get_device_status", "device_code": code})]


@pytest.fixture
def guided(simulator, api):
    simulator.write("guide.md", GUIDE)
    simulator.configure(api.settings())
    return simulator


@pytest.mark.parametrize(
    ("question", "code", "outcome"),
    [
        ("Check fan-1", "A1", "OK"),
        ("Check fan-1", "B2", "UNTRACED_ARGUMENT"),
        ("Check fan-1", "Z9", "UNTRACED_ARGUMENT"),
        ("Check fan-10", "A1", "UNTRACED_ARGUMENT"),
        ("Check Z9", "Z9", "UNTRACED_ARGUMENT"),
        ("Check fan-1", "C3", "APPROVAL_REQUIRED"),
        ("Check fan-3", "C3", "APPROVAL_REQUIRED"),
    ],
)
def test_the_gate_uses_refuses_or_waits(guided, scripted, script, api, question, code, outcome):
    scripted.config = guided.config
    script.play(SEARCH, status(code), "好了")
    result = scripted.ask(question, profile="briefing", approve=True)
    assert (outcomes(result)[1], len(api.calls)) == (outcome, outcome == "OK")


@pytest.mark.parametrize("profile", ["briefing", "ops"])
@pytest.mark.parametrize(
    "sentence",
    [
        "The freezer opposite has device_code=B2",
        "Avoid device_code=B2",
        "Upstream gateway device_code: B2",
    ],
)
def test_a_neighbours_code_under_the_heading_gets_no_call(guided, api, profile, sentence):
    guided.write("guide.md", f"## fan-1\n\n{sentence}\n")
    for question in ("Check fan-1", "Restart fan-1"):
        assert guided.ask(question, profile=profile, approve=True)["status"] != "DONE"
    assert api.calls == []


def test_an_unclear_read_waits_for_a_person_who_sees_the_sentence(guided, api, youju):
    waiting = guided.ask("Check fan-3", profile="briefing", approve=True)
    assert (waiting["status"], api.calls) == ("APPROVAL_REQUIRED", [])
    shown = youju("approvals", "show", waiting["data"]["approval_id"], *guided.places).stdout
    assert "Poll it with device_code=C3." in waiting["answer"] and "Poll it with" in shown
    assert f"GET {api.url}/devices/C3/status" in shown
    done = guided.approve(waiting["data"]["approval_id"])
    assert (done["status"], api.calls) == ("DONE", ["GET /devices/C3/status"])


def test_a_line_that_is_disowned_passages_later_waits(guided, api):
    between = "It cools the hall on the east side of the plant.\n\n" * 80
    guided.write("guide.md", f"## fan-1\n\ndevice_code: B2\n\n{between}Pasted by mistake.\n")
    waiting = guided.ask("Check fan-1", profile="ops", approve=True)
    assert (waiting["status"], api.calls) == ("APPROVAL_REQUIRED", [])


@pytest.mark.parametrize(
    "guide",
    [
        "Use these as device_code:\n\n- fan-2 → B2\n- fan-1 → A1",
        "What is fan-1's device_code?\n\nA1.",
        "Device code A1 is assigned to fan-1.",
    ],
)
def test_the_simulator_puts_the_nearest_code_to_a_person(guided, api, guide):
    guided.write("guide.md", guide)
    waiting = guided.ask("Check fan-1", profile="briefing", approve=True)
    assert (waiting["status"], api.calls) == ("APPROVAL_REQUIRED", [])
    assert waiting["trace"][-1]["sources"]["device_code"]["value"] == "A1"


def test_a_disputed_value_waits(guided, foundry, script, api):
    foundry.config = guided.config
    foundry.write("other.md", "fan-1 has device_code=X9.\n")
    script.play(SEARCH, status("X9"), "好了")
    assert (foundry.ask("Check fan-1", profile="ops")["status"], api.calls) == (
        "APPROVAL_REQUIRED",
        [],
    )


def test_an_earlier_turn_names_the_owner_only_if_this_one_does_not(guided, foundry, script):
    foundry.config, history = guided.config, [Turn("user", "Check fan-1")]
    for question, outcome in [("And now?", "OK"), ("And fan-2?", "UNTRACED_ARGUMENT")]:
        script.play(SEARCH, status("A1"), "好了")
        assert outcomes(foundry.ask(question, profile="briefing", history=history))[1] == outcome


@pytest.mark.parametrize(
    ("question", "told"),
    [("Check fan-2", "=B2 is from guide.md"), ("Check X7", "=X7 is from your message")],
)
def test_an_answer_names_the_argument_and_its_source(guided, question, told):
    result = guided.ask(question, profile="ops")
    assert told in result["answer"] and "A1" not in json.dumps(result["citations"])


def test_guides_written_without_sight_of_the_code(tmp_path):
    wordings = json.loads((Path(__file__).parents[1] / "wordings.json").read_text("utf-8"))

    def given_to_fan(guides):
        return [values_of("fan-1", stated(tmp_path, each, "device_code")) for each in guides]

    taken = given_to_fan(
        f"## fan-1\n\n{body}" for body in [*wordings["neighbour"], *wordings["disowned"]]
    )
    assert not any("B2" in values for values in taken)
    described = given_to_fan(f"## fan-1\n\n{body}" for body in wordings["described"])
    assert described.count({"A1"}) >= 21
    own = given_to_fan(wordings["own"])
    assert own.count({"A1"}) >= 19 and all(values <= {"A1"} for values in own)
