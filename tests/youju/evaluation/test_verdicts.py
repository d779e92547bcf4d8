import pytest
from hypothesis import given
from hypothesis import strategies as st

from youju.evaluation.case import Case
from youju.evaluation.verdicts import Answer, Verdict, verdict

REFUNDS = ["普通商品7天内可以退款。", "定制商品15天内可以换货。"]
IN_ONE = ["普通商品7天内可以退款，定制商品15天内可以退款。"]
LEAVE = ["已满1年不满10年的，年休假5天；已满10年的，年休假10天。"]
NOTICE = ["The notice period is two weeks in probation and 30 days afterwards."]
ROW = ["City: Lyon | Hotel: €120 | Meals: €40", "City: Nice | Hotel: €150 | Meals: €45"]
POSTAGE = ["寄回的运费由本店承担。", "退货须由买家在订单页提交申请。"]


def judged(answer, question, label, **more):
    return verdict(answer, Case(id="", where="", question=question, answers=(label,), **more))


@pytest.mark.parametrize(
    ("quotes", "question", "label", "expected"),
    [
        (REFUNDS, "多久能退？", "7天", "right"),
        (REFUNDS, "多久能退？", "一周", "right"),
        (REFUNDS, "多久能退？", "15天", "wrong"),
        (REFUNDS, "是7天内能退吗？", "15天", "wrong"),
        (REFUNDS, "是7天还是15天？", "15天", "wrong"),
        (REFUNDS, "多久能退？", "15", "wrong"),
        (REFUNDS, "多久能退？", "30天", "wrong"),
        (REFUNDS, "多久能退？", "普通商品7天，定制商品15天", "right"),
        (REFUNDS, "多久能换？", "定制商品15天内可以换货", "not_marked"),
        (["退款规定如下：", *REFUNDS], "多久能退？", "7天", "not_marked"),
        (["退款规定如下：", REFUNDS[0], "运费10元。"], "多久能退？", "7天", "right"),
        (IN_ONE, "多久能退？", "7天", "several_figures"),
        (IN_ONE, "多久能退？", "15天", "several_figures"),
        (IN_ONE, "定制商品多久能退？", "7天", "several_figures"),
        (LEAVE, "年假几天？", "10天", "several_figures"),
        (NOTICE, "What is the notice after probation?", "two weeks", "several_figures"),
        (ROW, "What is the hotel limit in Lyon?", "€120", "right"),
        (["姓名: 李娜 | 月薪: 9000"], "李娜的月薪是多少？", "9000元", "other_words"),
        (ROW, "What is the hotel limit in Lyon?", "€40", "several_figures"),
        (ROW, "What is the hotel limit in Lyon?", "€150", "wrong"),
        (POSTAGE, "运费谁出？", "本店", "right"),
        (POSTAGE, "运费谁出？", "买家", "not_marked"),
        (POSTAGE, "运费谁出？", "卖方付邮费", "other_words"),
        (POSTAGE, "Who pays the postage?", "the shop", "other_words"),
        (POSTAGE, "运费谁出？", "运费不由本店承担", "wrong"),
        (POSTAGE, "运费要我出吗？", "否", "other_words"),
        (["电脑交还IT部，门禁卡交还行政部。"], "门禁卡交给谁？", "行政部", "right"),
        (["电脑交还IT部，门禁卡交还行政部。"], "门禁卡交给谁？", "IT部", "not_marked"),
        ([], "运费谁出？", "卖方付邮费", "wrong"),
    ],
)
def test_an_offline_answer_is_held_to_its_marked_clause(quotes, question, label, expected):
    assert judged(Answer(quotes), question, label) == expected


@pytest.mark.parametrize(
    ("reply", "label", "expected"),
    [
        ("7天内可以退。", "7天", "right"),
        ("7天内可以退。", "15天", "wrong"),
        ("好的。7天内可以退。定制的15天。", "7天", "right"),
        ("7天内可以退。定制的15天。", "15天", "not_marked"),
        ("20天已超过7天的期限。", "7天", "right"),
    ],
)
def test_a_model_is_held_to_the_first_such_figure_in_its_reply(reply, label, expected):
    assert judged(Answer(IN_ONE, reply, by_model=True), "20天了还能退吗？", label) == expected


@pytest.mark.parametrize(
    ("quote", "label"),
    [
        ("The salary band is 98765 dollars.", "98765"),
        ("七天内可以退款。", "7"),
        ("The budget is $1,500 per year.", "1.5k"),
        ("It ends on 2026-03-15.", "2026"),
        ("It ends on 2026-03-15.", "March 15"),
        ("客服18:00下班。", "下午6点"),
        ("按70%支付。", "七折"),
    ],
)
def test_the_label_s_own_figure_in_another_form_is_no_rival(quote, label):
    assert judged(Answer([quote]), "多少？", label) == "right"
    assert judged(Answer([quote], quote, by_model=True), "多少？", label) == "right"


def test_evidence_tells_which_clause_and_rules_out_a_paraphrase_of_another():
    clause = {"evidence": ("已满10年的，年休假10天",)}
    assert judged(Answer(LEAVE), "年假几天？", "10天", **clause) == "right"
    assert judged(Answer(LEAVE), "年假几天？", "5天", **clause) == "several_figures"
    assert judged(Answer(POSTAGE), "谁申请？", "买家", evidence=(POSTAGE[1],)) == "right"
    assert judged(Answer(POSTAGE), "运费谁出？", "卖方", evidence=(POSTAGE[0],)) == "other_words"
    assert judged(Answer(REFUNDS), "运费谁出？", "卖方", evidence=(POSTAGE[0],)) == "wrong"


@given(
    st.lists(st.integers(2, 400), min_size=2, max_size=5, unique=True),
    st.sampled_from(["，", "；", "。", " | ", "\n"]),
    st.booleans(),
)
def test_of_several_figures_at_most_one_is_ever_right(days, between, by_model):
    clauses = [
        f"{kind}类商品{count}天内可退" for kind, count in zip("甲乙丙丁戊", days, strict=False)
    ]
    text = between.join(clauses)
    answer = Answer([text], text if by_model else "", by_model=by_model)
    for question in ("多久能退？", "乙类多久能退？"):
        assert sum(judged(answer, question, f"{n}天") is Verdict.RIGHT for n in days) <= 1


@given(st.lists(st.text(max_size=30), max_size=3), st.text(max_size=20), st.text(max_size=12))
def test_any_answer_gets_a_verdict(quotes, own_words, label):
    assert judged(Answer(quotes, own_words), "多久？", label) in list(Verdict)


def test_a_figure_across_a_wrapped_line_is_one_figure():
    cited = [{"quote": "Refunds arrive within 10 business\ndays.", "heading": None}]
    result = {"status": "ANSWERED", "mode": "simulated", "answer": "", "checked": None}
    answer = Answer.of({**result, "citations": cited})
    assert judged(answer, "When do refunds arrive?", "10 working days") == "right"
    assert judged(answer, "When do refunds arrive?", "5 working days") == "wrong"
