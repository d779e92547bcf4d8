import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.final_result import failure
from agent.request import Request
from agent.result import Status
from knowledge.errors import YoujuError
from youju.evaluation.case import Case
from youju.evaluation.comparison import sign_test
from youju.evaluation.label_matching import says, share_quoted
from youju.evaluation.scoring import score
from youju.evaluation.summary import rate
from youju.evaluation.tuning import Point, tune

RULE = "普通商品购买后七天内可以申请退款，商品须未经使用。"
DAYS = ("2026-03-15", "2026/3/15", "15/03/2026", "3/15/2026", "15.03.2026", "15 Mar 2026")
OTHER = "退款须在订单页提交。"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (RULE, "7天"),
        (RULE, "７天以内"),
        (RULE, "7"),
        (RULE, "购买后7天内可退款。"),
        (RULE, "可以，7天内"),
        ("Refunds take up to seven days.", "7天"),
        ("You can request a refund within 7 days of purchase.", "Within 7 days of the purchase"),
        *(("新规自2026年3月15日起施行。", day) for day in DAYS),
        ("定制商品开始制作后不支持退款。", "定制商品制作后不可退款"),
        ("送达时间: 3至5个工作日", "3-5个工作日"),
        ("注销须满足：\n- 没有未完成的订单\n- 账户余额为零", "账户余额为零；没有未完成的订单"),
    ],
)
def test_a_label_is_found(text, label):
    assert says(text, label)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("17天内可以退款。", "7天"),
        ("十七天内可以退款。", "七天"),
        ("7小时内可以退款。", "7天"),
        (RULE, "购买后30天内可以申请退款"),
        (RULE, "购买后7天内不可以申请退款"),
        (RULE, "7天，运费由买家承担"),
        ("定制商品不可以退款。", "可以退款"),
        ("定制商品不可以退款。", "定制商品可以退款"),
        ("Gift cards are not refundable.", "refundable"),
        ("寄回的运费由本店承担。", "寄回的运费由买家承担"),
        ("Press start.", "art"),
        ("运费由买家先行垫付，验收合格并开具发票之后，其余费用由本店承担。", "运费由本店承担"),
        ("Alice reports to Bob.", "Bob reports to Alice"),
        (
            "The return postage on a faulty item is paid by the shop.",
            "The return postage on a faulty item is paid by the buyer.",
        ),
        ("换货为7天，退款为30天。", "退款为7天"),
    ],
)
def test_a_label_is_not_found(text, label):
    assert not says(text, label)


@given(st.integers(1, 9999), st.integers(1, 9999))
def test_a_figure_matches_itself_alone(stated, labelled):
    assert says(f"须在{stated}天内申请。", f"{labelled}天") == (stated == labelled)


@given(st.text(max_size=30), st.text(min_size=1, max_size=12))
def test_any_text_can_be_compared_and_nothing_says_nothing(text, label):
    assert says(text, label) in (True, False)
    assert not says("", label) and not share_quoted("", (label,))


def test_evidence_may_differ_at_its_edges_but_not_in_its_figure():
    evidence = ("The warranty on the RTX-210 covers parts and labour for 24 months from delivery",)
    assert share_quoted(evidence[0][4:].upper(), evidence) == 1
    assert share_quoted(evidence[0].replace("24", "36"), evidence) == 0


def result(*, quote=None, answer=None, shown=(RULE, OTHER), cut=(), **fields):
    """With an `answer` of its own, it is a model's."""
    place = dict.fromkeys(["heading", "line", "page", "sheet", "row", "version"], None)
    place |= {"recognised": False, "source": "a.md", "effective": None, "expires": None}
    return {
        **failure(Request(question="q"), YoujuError("", "")),
        "status": Status.ANSWERED if quote else Status.NO_EVIDENCE,
        "answer": answer or (f"根据文档：\n{quote}[1]" if quote else "文档中没有找到答案。"),
        "citations": [{"quote": quote, **place}] if quote else [],
        "candidates": [{"id": text, "text": text, **place} for text in (*shown, *cut)],
        "context_ids": list(shown),
        "trace": [{"tool": "search_docs", "outcome": "OK"}],
        "error": None,
        "mode": "openai" if answer else "simulated",
        **fields,
    }


def attempt(given, question="多久能退？", **label):
    return score(Case(id="1", where="row 2", question=question, **label), given, 0)


@pytest.mark.parametrize("label", [{"answers": ("7天",)}, {"evidence": (RULE,)}])
@pytest.mark.parametrize(
    ("given", "lost"),
    [
        (result(quote=RULE), None),
        (result(quote=OTHER, shown=[OTHER]), "not_retrieved"),
        (result(shown=[OTHER], cut=[RULE]), "cut_by_budget"),
        (result(quote=OTHER), "wrong_sentence"),
        (result(), "wrongly_refused"),
        (result(shown=[], trace=[]), "wrong_tool"),
        (result(notices=[{"code": "CITATION_CHECK_FAILED"}]), "failed_check"),
        (result(status=Status.LIMIT_REACHED), "wrong_status"),
        (result(status=Status.FAILED), "no_reply"),
        (result(quote=RULE, fallback="down"), "no_reply"),
    ],
)
def test_each_miss_says_where_it_was_lost(given, label, lost):
    scored = attempt(given, **label)
    assert (scored.right, scored.lost) == (lost is None, lost)


def test_refusals_are_scored_both_ways():
    assert attempt(result(), status=Status.NO_EVIDENCE).scores["refused_right"] == 1
    assert attempt(result(quote=RULE), status=Status.NO_EVIDENCE).lost == "wrongly_answered"
    assert attempt(result(), answers=("7天",)).scores["not_refused"] == 0


@pytest.mark.parametrize(
    ("question", "label", "given"),
    [
        ("退款的期限？", "退款", result(quote=RULE)),
        ("是30天吗？", "30天", result(quote=RULE, answer="30天已超过7天的期限。[1]")),
        ("有吗？", "没有", result()),
        ("几次？", "1", result(quote=OTHER)),
        ("几次？", "2", result(quote="2. 提交申请。")),
        ("依据什么？", "文档", result(quote=OTHER)),
        ("Can I?", "No", result(quote="You can if you have no open orders.")),
        ("可以退吗？", "可以", result(quote="定制商品不可以退款。")),
    ],
)
def test_echoes_refusals_marks_and_fixed_phrases_earn_nothing(question, label, given):
    assert attempt(given, question, answers=(label,)).right is False


def test_a_choice_that_the_question_offers_counts_when_the_documents_say_it():
    assert attempt(result(quote=RULE), "是7天还是30天？", answers=("7天",)).right


def test_yes_and_no_go_by_the_reply_s_opening_or_by_evidence():
    reply = result(quote=RULE, answer="Yes, within a week. [1]")
    assert attempt(reply, answers=("是",)).right
    assert not attempt(reply, answers=("no",)).right
    assert attempt(result(quote=RULE), answers=("yes",), evidence=(RULE,)).right


def test_support_and_conditions_are_measured_beside_accuracy():
    label = {"answers": ("7天",), "conditions": ("未经使用", "耳机不适用"), "sources": ("b.md",)}
    scores = attempt(result(quote=RULE), **label).scores
    assert (scores["accuracy"], scores["citation_support"], scores["conditions_kept"]) == (
        1,
        0,
        0.5,
    )


def test_the_right_fact_by_other_tools_is_a_miss():
    assert attempt(result(quote=RULE), answers=("7天",), tools=()).lost == "wrong_tool"


def test_statistics_agree_with_the_tables():
    eight_of_ten = rate([1] * 8 + [0] * 2)
    assert (eight_of_ten.low, eight_of_ten.high) == (0.4902, 0.9433)
    assert (rate([0]).low, rate([1] * 5).high) == (0, 1)
    assert (sign_test(9, 1), sign_test(0, 0)) == (pytest.approx(0.0215, abs=1e-4), 1)


def test_tuning_finds_the_gap_between_answers_and_refusals():
    points = [Point(0.9, True, False)] * 10 + [Point(0.7, False, True)] * 10
    tuning = tune(points, 0.5)
    assert 0.75 < tuning.threshold < 0.85
    assert (tuning.accuracy_fitted, tuning.gain) == (1, 0.5)
    assert tune(points, 0.72).threshold == 0.72


def test_a_gain_that_rests_on_one_case_does_not_survive_cross_validation():
    tuning = tune([Point(0.9, True, False)] * 19 + [Point(0.7, False, True)], 0.5)
    assert tuning.accuracy_fitted > tuning.accuracy_current
    assert tuning.gain == 0


@pytest.mark.parametrize("quote", [RULE, "1. 登录。\n2. 提交申请。", "Seven days.[3] Not more."])
def test_an_answer_or_quote_pasted_as_the_label_is_right_for_that_answer_alone(quote):
    liked = result(quote=quote)
    assert attempt(liked, answers=(liked["answer"],)).right
    assert attempt(liked, answers=(quote,)).right
    assert not attempt(result(quote=OTHER), answers=(liked["answer"],)).right


def test_a_reply_with_a_failed_claim_is_right_only_by_the_claims_that_passed():
    def scored(own):
        failed = {"notices": [{"code": "CITATION_CHECK_FAILED"}]}
        checked = {"exact_quote": 0, "code": 1, "second_opinion": 0, "replaced": 1}
        given = result(quote=RULE, answer=f"{own}[1] 原文：“{RULE}” [1]", checked=checked, **failed)
        return attempt(given, answers=("7天",))

    assert scored("7天内可以退。").right
    assert (scored("可以退。").lost, "rescued" in scored("可以退。").guards) == (
        "failed_check",
        True,
    )
