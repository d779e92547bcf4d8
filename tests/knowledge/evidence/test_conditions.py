import pytest

from knowledge.evidence.matched_terms import matched_terms
from knowledge.passage import Passage, Place

RULE = "商品签收后7天内可退款。"
ENGLISH = "Goods can be refunded within 7 days."


@pytest.mark.parametrize(
    "rest",
    [
        "但已拆封的耳机不适用。",
        "\n\n已拆封的耳机除外。",
        "款项原路退回。已拆封的耳机不在此列范围内。",
        "已拆封的耳机不支持退款。",
        "\n\n以下商品除外：\n\n- 内衣\n- 已拆封的耳机",
        "\n\n## 例外情况\n\n已拆封的耳机和内衣不能退。",
        "\n\n## 发货\n\n48小时内发货。\n\n## 其他\n\n发票随货寄出。已拆封的耳机不予退款。",
    ],
)
def test_the_exception_comes_with_the_rule(folder, rest):
    said = folder({"a.md": f"# 售后\n\n## 期限\n\n{RULE}{rest}"}).answer("多久可以退款？")
    assert said.startswith(RULE)
    assert "已拆封的耳机" in said
    assert "发货" not in said
    assert "发票" not in said


@pytest.mark.parametrize(
    "rest",
    [
        " This does not apply to opened headphones.",
        "\n\nHowever, opened headphones stay sold.",
        "\n\n## Exclusions\n\nWe never take back:\n\n- underwear\n- opened headphones",
    ],
)
def test_the_exception_comes_with_an_english_rule(folder, rest):
    docs = folder({"a.md": f"# Shop\n\n## Period\n\n{ENGLISH}{rest}"})
    said = docs.answer("How long do I have to get a refund?")
    assert said.startswith(ENGLISH)
    assert "opened headphones" in said


def test_an_exception_that_is_asked_about_brings_its_rule(folder):
    text = RULE + "但已拆封的耳机不适用。"
    assert folder({"a.md": text}).answer("拆封的耳机能退吗？") == text


def test_a_list_of_conditions_is_quoted_whole(shop):
    for question in ["怎么注销账户？", "账户有余额可以注销吗？"]:
        said = shop.answer(question)
        assert "没有未完成的订单" in said
        assert "余额为零" in said


def test_a_personal_question_gets_the_conditions_of_eligibility(folder):
    page = (
        "# Bicycle grant\n\n## Overview\n\nYou can get a grant of £200 towards a bicycle.\n\n"
        "## Eligibility\n\nThese must be true:\n\n- you are over 18\n- you live in the city\n"
    )
    said = folder({"a.md": page, "b.md": "# Bins\n\nBins are emptied on Mondays."}).answer(
        "I have a new job across town and the bus is slow. Can I get a grant for a bicycle?"
    )
    assert "£200" in said
    assert "over 18" in said


def test_a_plain_answer_is_not_padded(shop):
    assert shop.answer("重置链接多久有效？") == "重置链接在30分钟内有效。"
    assert (
        shop.answer("加急配送的附加费是多少？")
        == "配送方式: 加急配送 | 送达时间: 1个工作日 | 附加费: 20元"
    )


PASSAGE = Passage(
    "p1", "a.md", "售后", f"本店周一休息。{RULE}但耳机不适用。\n\n运费为8元。", Place(), 0
)


def test_matched_terms_say_why_a_passage_was_found():
    assert matched_terms("退款的邮费和天气", PASSAGE) == ["退款", "邮费 → 运费"]


CARS = "# 用车规定\n\n第一条 公务用车须提前两天申请。\n\n第二条 {}\n\n第三条 {}"
SERVICE, REPAIRS = "车辆每半年保养一次。", "紧急抢修不适用{}规定。".format


@pytest.mark.parametrize("question", ["公务用车提前几天申请", "用车规定第一条"])
@pytest.mark.parametrize(
    ("articles", "limits"),
    [
        ((REPAIRS("前条"), SERVICE), True),
        ((SERVICE, REPAIRS("第一条")), True),
        ((SERVICE, REPAIRS("前条")), False),
        ((REPAIRS("第十一条"), SERVICE), False),
    ],
)
def test_a_later_article_comes_with_the_one_that_it_limits(folder, question, articles, limits):
    shown = folder({"a.md": CARS.format(*articles)}).shown(question)
    assert "两天" in shown and "保养" not in shown
    assert ("抢修" in shown) == limits
