import json

import pytest

from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from youju.batch import Case, read_batch
from youju.evaluation.case_files import read_cases

ASKED = [{"id": "a", "question": "多久可以退款？"}, {"id": "b", "question": "And shipping?"}]
LINES = [json.dumps(each, ensure_ascii=False) for each in ASKED]


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="questions.jsonl", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ("\r".join(LINES), "a.jsonl", "gb18030"),
        ("".join(f"\ufeff{line}\n\n" for line in LINES), "joined", "utf-8"),
        (json.dumps(ASKED, indent=2), "a.json", "utf-16"),
        ("常见问题\n\n编号;员工问题\na;多久可以退款？\n;\nb;And shipping?\n", "a.csv", "utf-8-sig"),
    ],
)
def test_a_batch_and_an_evaluation_read_the_same_files(saved, text, name, encoding):
    path = saved(text, name, encoding)
    for cases in (read_batch(path), read_cases(path).cases):
        assert [{"id": case.id, "question": case.question} for case in cases] == ASKED


def test_a_single_object_may_take_many_lines(saved):
    assert read_batch(saved(json.dumps(ASKED[1], indent=2))) == [Case("b", "And shipping?")]


def test_other_fields_are_ignored_whatever_their_names_and_values(saved):
    others = {"id2": 9, "Question": "x", "HR answer": [{}], "IT answer": float("nan"), "status": 3}
    line = json.dumps({**others, "id": 1, "question": "q", "history": float("nan")})
    assert read_batch(saved(line)) == [Case(1, "q")]


def test_a_bad_line_keeps_its_id_and_costs_no_other(saved):
    turn = {"role": "user", "content": "p"}
    lines = [[1], {"id": 2}, {"id": 3, "question": "q", "history": [{"role": "system"}]}]
    text = "\n".join(map(json.dumps, [*lines, {"question": "q", "history": [turn]}]))
    *bad, good = read_batch(saved(text))
    assert [(case.id, str(case.error)[:16]) for case in bad] == [
        (None, "Line 1 must be a"),
        (2, "Line 2, question"),
        (3, "Line 3, history:"),
    ]
    assert good == Case(None, "q", (Turn("user", "p"),))


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (json.dumps(ASKED, indent=2)[:-5], "a.json", "not valid JSON: EOF .* at line 9"),
        ("name,reply\na,b\n", "a.csv", "'name', 'reply'"),
    ],
)
def test_a_file_with_no_question_to_be_had_is_refused_whole(saved, text, name, cause):
    with pytest.raises(YoujuError, match=cause):
        read_batch(saved(text, name))
