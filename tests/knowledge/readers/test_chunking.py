import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.passage import Place
from knowledge.readers.blocks import Text
from knowledge.readers.chunking import cut
from knowledge.readers.cut_points import SIZE, STRETCHED


def filler(count, start=0):
    return "".join(f"这是第{number}句无关的说明文字。" for number in range(start, start + count))


def test_passages_stay_within_their_headings(read):
    found = read("a.md", "# 退款\n\n总则。\n\n## 定制\n\n不退。\n\n# 配送\n\n三天。\n")
    assert [(it.heading, it.text, it.place.line, it.position) for it in found.passages] == [
        ("退款", "总则。", 3, 0),
        ("退款 > 定制", "不退。", 7, 1),
        ("配送", "三天。", 11, 2),
    ]


def test_a_heading_with_nothing_under_it_can_be_quoted(read):
    found = read("a.md", "# 须知\n\n## 禁止吸烟\n\n## 其他\n\n无。\n")
    assert found["禁止吸烟"].passage.heading == "须知"


def test_a_file_without_headings_is_titled_by_its_name(read):
    assert read("价格表.txt", "每件五元。").passages[0].heading == "价格表"


def test_every_sentence_knows_its_line(read):
    lines = [f"Rule {number} is this." + "\n" * (number % 9) for number in range(200)]
    text = "\n".join(lines)
    found = read("a.md", text)
    assert len(found.quotes) == 200
    assert all(text.split("\n")[it.place.line - 1] == it.text for it in found.quotes)
    assert all(len(it.text.encode()) <= SIZE for it in found.passages)


@pytest.mark.parametrize("between", ["", "\n\n"])
def test_a_rule_is_never_cut_from_its_exception(read, between):
    for count in range(40):
        text = f"{filler(count)}签收后7天内可退款。{between}但已拆封的耳机不适用。{filler(20, 50)}"
        assert "耳机" in read("a.md", text)["7天内"].passage.text


def test_later_parts_of_a_list_carry_its_introduction(read):
    items = "".join(f"- 第{number}类不能退的商品\n" for number in range(80))
    found = read("a.md", f"# 退款\n\n{filler(17)}\n\n以下商品不能退：\n\n{items}\n其他都能退。")
    assert "以下商品不能退：" in found["第0类"].passage.text
    assert found["第79类"].passage.heading == "退款 > 以下商品不能退："


@pytest.mark.parametrize(
    ("before", "heading"),
    [("Fees are as follows.", "T > Fees are as follows."), ("We reply the following day.", "T")],
)
def test_a_table_carries_the_sentence_before_only_if_that_introduces_it(read, before, heading):
    rows = "".join(f"| town {it} | {it if it % 9 else ''} |\n" for it in range(100))
    found = read("a.md", f"# T\n\n{before}\n\n| To | Fee |\n|-|-|\n{rows}")
    assert found["town 98"].passage.heading == heading


def test_ids_survive_edits_elsewhere_and_differ_for_repeated_text(read):
    rest = "# 乙\n\n同样的话。\n\n# 乙\n\n同样的话。\n\n# 丙\n\n"
    before = {it.id for it in read("a.md", rest + filler(400, 5)).passages}
    after = {it.id for it in read("a.md", "# 甲\n\n新的。\n\n" + rest + filler(405)).passages}
    assert len(before) > 20
    assert len(before - after) <= 3
    assert len({it.id for it in read("a.md", rest).passages}) == 3


WORDS = [
    "退款",
    "但",
    "。",
    "，",
    ". ",
    " ",
    "\n",
    "- ",
    " | ",
    "：",
    "x" * 400,
    "字" * 150,
    " " * 900,
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS)).map("".join).map(str.strip).filter(bool)))
def test_cutting_loses_nothing_and_keeps_to_the_size(paragraphs):
    passages = cut([Text(text, Place()) for text in paragraphs], "a")
    assert "".join("".join(it.text for it in passages).split()) == "".join(
        "".join(paragraphs).split()
    )
    assert all(0 < len(it.text.encode()) <= STRETCHED for it in passages)
    assert len({it.id for it in passages}) == len(passages)


def test_a_passage_knows_the_extent_of_its_section(read):
    first, *long, last = read("a.md", f"# A\n\n一。\n\n# B\n\n{filler(90)}\n\n# C\n\n三。").passages
    assert len(long) > 1
    assert (first.section, last.section) == ((0, 1), (last.position, last.position + 1))
    assert {it.section for it in long} == {(1, last.position)}
