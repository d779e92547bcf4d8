import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from youju.evaluation.case_files import read_cases
from youju.evaluation.label_checks import Names
from youju.question_files import cells


@pytest.fixture
def read(tmp_path):
    def read(text, name="cases.csv", encoding="utf-8", **columns):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_cases(tmp_path / name, **columns)[:2]

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("question,answer\n退款期限是多久？,7天\n", "utf-8"),
        ("ANSWER; Question \r\n7天;退款期限是多久？\r\n", "utf-8-sig"),
        ("问题\n\n序号,问题（必填）,标准答案*\n,,\n1,退款期限是多久？, 7天 \n", "gb18030"),
        ("問題\t答案\n退款期限是多久？\t7天\n問題\t答案\n", "utf-16"),
        ("问题/Question,答案 Answer\n退款期限是多久？,7天\n", "utf-8"),
        ("question,answer,expected_answer\n退款期限是多久？,some bot said 9天,7天\n", "utf-8"),
    ],
)
def test_tables_as_people_save_them(read, text, encoding):
    cases, problems = read(text, encoding=encoding)
    assert [(case.question, case.answers) for case in cases] == [("退款期限是多久？", ("7天",))]
    assert problems == []


@pytest.mark.parametrize(
    "headers",
    [
        "员工问题,正确答案,备注",
        "員工的提問,HR給出的答案,问题类型",
        "Employee question,Answer given by HR,Question category",
        "userQuestion,the_expected_answer,answer",
        "问题描述,人工标准答案,机器人回答",
        "问题(员工原话) Question asked,答案要点,答案是否正确",
        "常见问题,参考回答,问题编号",
        "Test question,Our answer,Answer source",
    ],
)
@pytest.mark.parametrize("title", ["", "员工常见问题\n\n", "问题\n"])
def test_a_header_that_plainly_holds_the_word_is_taken_and_named(read, title, headers):
    cases, problems = read(f"{title}{headers}\n有问题找谁,看答案,x\n")
    assert [(case.question, case.answers) for case in cases] == [("有问题找谁", ("看答案",))]
    assert f"{headers.split(',')[0]!r} was read as the question" in problems[0]


@pytest.mark.parametrize(
    ("headers", "named"),
    [
        ("原始问题,改写问题,答案", "'原始问题', '改写问题' could hold the question"),
        ("question,IT answer,HR answer", "'IT answer', 'HR answer' could hold the answer"),
        ("问题类型,内容,答案", "Headers found: '问题类型', '内容', '答案'"),
    ],
)
def test_in_doubt_the_headers_are_named_and_an_option_settles_it(read, headers, named):
    text = f"{headers}\na,b,c\n"
    with pytest.raises(YoujuError, match=r"--\w+-column") as raised:
        read(text)
    assert named in str(raised.value)
    _, question, answer = headers.upper().split(",")
    [case], problems = read(text, question=question, answer=answer)
    assert (case.question, case.answers, problems) == ("b", ("c",), [])


@pytest.mark.parametrize("option", ["question", "answer"])
def test_an_option_that_names_no_column_is_refused(read, option):
    with pytest.raises(YoujuError, match="'question', 'answer'"):
        read("question,answer\na,b\n", **{option: "reply"})


@pytest.mark.parametrize(
    "header", ["Chatbot answer", "答案（系统生成）", "答案所在文档", "Answered by"]
)
def test_a_machine_s_answer_or_a_column_about_the_answer_is_no_label(read, header):
    [case], _ = read(f"问题,{header}\na,b\n")
    assert not case.labelled


def test_the_keys_of_json_lines_are_chosen_once_for_the_file(read):
    lines = [
        {"员工问题": "a", "answer": "x", "bot_answer": "y"},
        {"员工问题": "b", "bot_answer": "y"},
    ]
    cases, _ = read("\n".join(map(json.dumps, lines)), "cases.jsonl")
    assert [(case.question, case.answers) for case in cases] == [("a", ("x",)), ("b", ())]


def test_a_workbook_with_titles_several_sheets_and_typed_cells(tmp_path):
    with Workbook(tmp_path / "cases.xlsx") as book:
        book.add_worksheet("说明").write(0, 0, "请填写后两页")
        first, second = book.add_worksheet("售后"), book.add_worksheet("HR")
        first.write(0, 0, "售后测试集")
        first.write_row(2, 1, ["问题", "答案1", "答案2"])
        first.write_row(3, 1, ["几天？", 7, "一周"])
        first.write_row(4, 1, ["几个？", 0])
        second.write_row(0, 0, ["Answer", "Question"])
        second.write(1, 0, datetime.date(2026, 3, 1), book.add_format({"num_format": "d/m/yy"}))
        second.write(2, 0, 0.05, book.add_format({"num_format": "0%"}))
        second.write_column(1, 1, ["When?", "Rate?"])
    cases, problems, _ = read_cases(tmp_path / "cases.xlsx")
    assert [case.answers for case in cases] == [("7", "一周"), ("0",), ("2026-03-01",), ("5%",)]
    assert [case.id for case in cases][1:3] == ["售后 row 5", "HR row 2"]
    assert problems == ["Sheet 说明 has no question column, and was left out."]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("7天|一周", ("7天", "一周")),
        ("7 days / a week", ("7 days", "a week")),
        ('["a|b", 7]', ("a|b", "7")),
        (["a", "b"], ("a", "b")),
        (0, ("0",)),
        ("30元/次", ("30元/次",)),
        ("方式: 加急 | 附加费: 20元", ("方式: 加急 | 附加费: 20元",)),
        *((blank, ()) for blank in (" ", None, [], "N/A", "-")),
    ],
)
def test_answers(read, answer, expected):
    [case], _ = read(json.dumps({"question": "q", "answer": answer}), "cases.jsonl")
    assert (case.answers, case.labelled) == (expected, bool(expected))


@pytest.mark.parametrize(
    "label",
    [
        *({"答案": word} for word in ("无答案", "無答案。", "NO_EVIDENCE", "no evidence")),
        {"answerable": False, "answers": []},
        {"Expected Status": "no_evidence"},
    ],
)
def test_refusals(read, label):
    [case], _ = read(json.dumps({"问题": "q", **label}), "cases.jsonl")
    assert case.wants_refusal and case.labelled and not case.answers


def test_a_row_is_unlabelled_until_it_says_which_answer_is_right(read):
    cases, _ = read(
        "question,answer,source,status,tools\n"
        "a,,refund.md,ANSWERED,search_docs\nb,,,,count_tasks\nc,,,,none\nd,,,REJECTED,\n"
    )
    assert [case.labelled for case in cases] == [False, True, True, True]


def test_a_status_column_about_the_labelling_is_not_a_label(read):
    cases, [problem] = read("question,answer,Status\na,7天,Done\nb,8天,已审核\n")
    assert [case.status for case in cases] == [None, None]
    assert "expected status" in problem


def test_repeated_and_missing_ids_lose_no_row(read):
    cases, problems = read("id,question,answer\n1,a,x\n1,b,y\n,c,z\n,,orphan\n")
    assert [case.id for case in cases] == ["1 (row 2)", "1 (row 3)", "row 4"]
    assert "row 5" in problems[0] and "more than once (1)" in problems[1]


def test_history_in_a_cell(read):
    [case], _ = read(
        '问题,答案,历史\n那定制的呢？,15天,"用户：多久能退？\n助手：7天。\n耳机除外。"\n'
    )
    assert case.history == (Turn("user", "多久能退？"), Turn("assistant", "7天。\n耳机除外。"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("cases.csv", "", "no cases"),
        ("cases.csv", "name,reply\na,b\n", "`question`"),
        ("cases.csv", "question,expected status\na,maybe\n", "row 2, expected status: 'maybe'"),
        ("cases.csv", 'question,history\na,"[{""role"": "\n', "row 2, history"),
        ("cases.jsonl", '{"question": "a"}\n{"question": \n', "line 2 is not valid JSON"),
        ("cases.jsonl", '{"question": "\\ud800"}', "line 1 is not valid JSON"),
        ("cases.jsonl", '{"question": ["a"]}', "line 1, question: must be text"),
        ("cases.json", "[" * 100_000, "not valid JSON"),
        ("cases.json", "[1]", "item 1 must be a JSON object"),
        ("cases.xlsx", "PK\x03\x04 cut short", "Cannot read"),
        ("cases.md", "# Cases", "CSV, XLSX or JSON lines"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(read, name, text, cause):
    with pytest.raises(YoujuError) as raised:
        read(text, name)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("label", "found"),
    [
        ("zh/Refund.md", ["zh/Refund.md"]),
        ("REFUND.MD", ["zh/Refund.md", "en/refund.md"]),
        ("C:\\docs\\en\\refund.md", ["en/refund.md"]),
        ("./en/refund.md:12", ["en/refund.md"]),
        ("《退款政策》", ["退款政策.pdf"]),
        ("退款政策.pdf 第3页", ["退款政策.pdf"]),
        ("fund.md", []),
        ("fr/refund.md", []),
    ],
)
def test_sources_as_people_name_them(label, found):
    assert Names(["zh/Refund.md", "en/refund.md", "退款政策.pdf"]).find(label) == found


TEXT = st.text(st.sampled_from('a7天 |/;:\n[]"user：'), min_size=1, max_size=12)


@given(st.lists(TEXT), st.sampled_from([cells.ANSWERS, cells.EVIDENCE, cells.ITEMS]))
def test_any_items_survive_a_cell(texts, separator):
    items = cells.items([texts], separator)
    assert cells.items([cells.cell_of(items, separator, " | ")], separator) == items


@given(st.lists(st.builds(Turn, st.sampled_from(["user", "assistant"]), TEXT)))
def test_any_history_survives_a_cell(history):
    assert cells.turns(cells.history_cell(history)) == tuple(history)
