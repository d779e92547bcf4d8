import json

import pytest

from agent.check import Check
from agent.check.sources import Source
from agent.check.verdicts import Verdict

SHOP = """# 退款
商品签收后7天内可退款。但已拆封的耳机不适用。
# Delivery
Orders arrive in 3 to 5 business days. Ask help@shop.example. Delivery costs $5.
# RTX-210
保修期为两年。每人限购两件。
# 换货
會員可在17天內換貨。定制商品不可以退款。
"""


def verdicts(answer):
    return [each.verdict for each in answer.claims]


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("病假工资按70%支付。", "病假工资按七折支付。"),
        ("国庆节从10月1日开始放假。", "国庆节 10 月 1 日开始放假。"),
        ("连续工作满12个月的员工享受年休假。", "连续工作满一年的员工享受年休假。"),
        ("Payroll is run by 42labs each month.", "42labs runs payroll each month."),
        ("Give two weeks of notice.", "Give 14 days of notice."),
        ("Bags may weigh 1.5 kg.", "Bags may weigh 1500 g."),
        ("Meals are paid at $60 a day.", "For 4 days at $60, that is $240."),
        ("The fee is 5% of the price.", "The fee is 5% of $200, so $10."),
        ("You get 20 days of leave.", "Of your 20 days of leave, 16 days are left after 4 days."),
        ("Claims close after 30 days.", "Claims close 30 days after 1 March, on 31 March."),
        ("We offer the plans Basic and Plus.", "We offer two plans: Basic and Plus."),
        ("Contractors may not sign.", "No, contractors cannot sign."),
        ("No contractor may sign.", "Contractors may not sign."),
        ("Passwords need at least 8 characters.", "Passwords need no fewer than 8 characters."),
        ("报销金额不得超过500元。", "报销金额最多500元。"),
        ("Lyon: €120\n\nNice: €150", "Lyon is €120."),
        ("可以远程办公，试用期除外。", "除试用期外，可以远程办公。"),
        ("Keep the bottle below 25°C.", "Store the bottle below 25°C."),
    ],
)
def test_code_alone_keeps_a_right_claim(check, source, claim):
    question = "I paid $200 on 1 March, and was away for 4 days."
    assert verdicts(check(f"{claim} [p1]", source, question)) == [Verdict.CODE]


@pytest.mark.parametrize(
    ("source", "claim", "verdict"),
    [
        ("Meals are paid at $60 a day.", "For 4 days at $60, that is $260.", Verdict.FIGURE),
        ("Meals are paid at $60 a day.", "Meals come to $240.", Verdict.FIGURE),
        ("Meals are paid at $60 a day.", "For 5 days at $60, that is $300.", Verdict.FIGURE),
        ("Give 30 days of notice.", "Give a month of notice.", Verdict.FIGURE),
        ("Contractors may not sign.", "Contractors may sign.", Verdict.ALTERED),
        ("Contractors may not sign.", "Yes. Contractors are allowed to sign.", Verdict.ALTERED),
        ("Visitors cannot enter the lab.", "Visitors can enter the lab.", Verdict.ALTERED),
        ("Staff may park here.", "Staff may not park here.", Verdict.ALTERED),
        ("The deposit is non-refundable.", "The deposit is refundable.", Verdict.ALTERED),
        ("定制商品不可以退款。", "定制商品可以退款。", Verdict.ALTERED),
        ("访客不得进入机房。", "访客可以进入机房。", Verdict.ALTERED),
        ("Use at least 8 characters.", "Use at most 8 characters.", Verdict.ALTERED),
        ("Use 8 or more characters.", "Use up to 8 characters.", Verdict.ALTERED),
        ("密码不得少于8位。", "密码不得超过8位。", Verdict.ALTERED),
        ("The allowance is $30 a month.", "The allowance is $30 a year.", Verdict.ALTERED),
        ("补贴为每月300元。", "补贴为每年300元。", Verdict.ALTERED),
        ("Apply before the trip.", "Apply after the trip.", Verdict.ALTERED),
    ],
)
def test_no_second_opinion_rescues_what_code_refuses(check, source, claim, verdict):
    answer = check(f"{claim} [p1]", source, "I was away for 4 days.", opinion=True)
    assert (verdicts(answer), check.asked) == ([verdict], [])
    assert f"“{source}”" in answer.text and claim not in answer.text


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("连续工作1年以上的，享受年休假。", "连续工作不满1年的，不享受年休假。"),
        ("You cannot enter unless invited.", "You can enter only if invited."),
        (
            "Staff can work remotely, except on probation.",
            "On probation, staff can't work remotely.",
        ),
        ("Staff may sign. Contractors may not sign.", "Staff can sign."),
        ("Not allowed:\n- Accept cash", "Do not accept cash."),
        ("If it is not opened you can return it.", "You can return it unopened."),
        (
            "全体公民的假日逢周日要补假。部分公民的假日则不补假。",
            "全体公民的假日逢周日要补，部分公民的假日不补。",
        ),
        ("到期后符合条件的，可以退货，不符合条件的，可以换货。", "到期，符合条件的可以退货。"),
        ("You may submit a receipt.", "You don't need to submit a receipt."),
    ],
)
def test_a_right_claim_that_turns_the_words_round_is_left_to_the_second_opinion(
    check, source, claim
):
    assert verdicts(check(f"{claim} [p1]", source, opinion=True)) == [Verdict.SECOND_OPINION]


@pytest.mark.parametrize(
    ("source", "claim", "passes"),
    [
        ("Pay is bi-weekly.", "工资每两周发一次。", True),
        ("Rinse for 15 minutes.", "Rinse for a quarter of an hour.", True),
        ("Year: 2019 | Hours used in all: 1668", "We used 1,668 hours in 2019.", True),
        ("Year: 2019 | Hours used in all: 1668", "We used 1,668 days in 2019.", False),
        ("Over 80 hours needs approval.", "That is over 80 hours, as 8 full-time years are.", True),
        ("按工资的300%支付。", "It is paid at three times the wage.", True),
        ("按工资的300%支付。", "按两倍工资支付。", False),
        ("The rate is 45p a mile.", "It is £0.45 a mile.", True),
        ("Versions:\n- 3.12.12", "It supports Python 3.12.12.", True),
        ("Your manager approves days off.", "Your manager approves Friday off.", True),
        ("The office closes on Mondays.", "It closes on Fridays, not on Mondays.", False),
        ("Divide by 2087 hours, not 2080 hours.", "Divide by 2087 hours rather than 2080.", True),
        ("三包期和包修期自开票之日起算。", "两个期限都从开票之日起算。", True),
        ("须有证人在场。", "须有两个证人在场。", False),
        ("每晚上限450元。", "住一晚最高450元。", True),
        ("每晚上限450元。", "住一周最高450元。", False),
        ("Rest 11 hours between shifts.", "两个班次之间要休息11小时。", True),
        ("MFA is required.", "MFA (2FA) is required.", True),
        ("MFA is required.", "MFA (3FA) is required.", False),
        ("Pay is monthly.", "工资每两周发一次。", False),
        ("每年减除六万元。", "每年6万元，按12个月折算为5000元。", True),
        ("每年减除六万元。", "每年6万元，即每月5000元。", True),
        ("每年减除六万元。", "每年6万元，即每月6000元。", False),
        ("每年减除六万元。", "每年6万元，12个月内申请。", False),
        ("满1年不满10年的，年休假5天。", "工作8年可休5天。", True),
        ("满1年不满10年的，年休假5天。", "工作8年可休8天。", False),
    ],
)
def test_figures_that_follow_from_the_source_and_the_calendar(check, source, claim, passes):
    assert (
        not check(f"{claim} [p1]", source, "工作8年了，周五呢？2fa呢？", opinion=True).notices
    ) is passes


@pytest.mark.parametrize(
    ("source", "claim", "instead"),
    [
        ("- Lyon: €120\n- Nice: €150", "Lyon is €150.", "Lyon: €120"),
        ("北京每晚500元。\n\n成都每晚350元。", "成都每晚500元。", "成都每晚350元。"),
        ("Dogs get 10 mg. Cats get 5 mg.", "Give cats 10 mg.", "Cats get 5 mg."),
        ("可以远程办公，试用期除外。", "所有员工都可以远程办公。", "可以远程办公，试用期除外。"),
        ("Drivers must wear a vest.", "Drivers may wear a vest.", "Drivers must wear a vest."),
        ("Staff buy black shoes.", "Staff buy white shoes.", "Staff buy black shoes."),
        ("Refunds go to the card.", "Refunds come with a free voucher.", "Refunds go to the card."),
        ("Records cannot be restored.", "可以，记录能够恢复。", "Records cannot be restored."),
    ],
)
def test_code_alone_replaces_a_claim_that_the_source_does_not_make(check, source, claim, instead):
    answer = check(f"{claim} [p1]", source)
    assert verdicts(answer) == [Verdict.WORDING]
    assert f"“{instead}”" in answer.text


PLANS = """| Plan | Searches | Uploads | Disk |
| --- | --- | --- | --- |
| Basic | 300 | 20 | 5 GB |
| Studio | 900 | 70 | 40 GB |
"""
TIERS = "入职不满2年的，奖励3天；满2年不满8年的，奖励6天；满8年的，奖励9天。"
LEAVE = "| Service | Days of leave |\n|-|-|\n| 2 to 5 years | 15 |\n| More than 5 years | 20 |"
PHONES = "| Model | Price |\n|-|-|\n| Nova Pro | $799 |\n| Nova Pro Max | $999 |"
LIMITS = "# Limits\n\n| City | Meals (USD) | Taxi (USD) |\n|-|-|-|\n| Madrid | 50 | 25 |"
PARCELS = "Parcels over 5 kg and up to 20 kg ship for $17; parcels over 20 kg ship for $40."
TICKETS = "| Age | Ticket price |\n|-|-|\n| 18-64 | $21 |\n| 65 and over | $12 |"
HOSTS = "| Host | CPU | Memory |\n|-|-|-|\n| Small | 2 vCPU | 16 GB |\n| Big | 8 vCPU | 32 GB |"
GRANTS = "The grant is $400 for staff who rent a desk and $650 for staff who work from home."


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (PLANS, "Studio has 900 searches.", "Studio has 70 searches."),
        (PLANS, "Basic has a disk of 5 GB.", "Basic has a disk of 40 GB."),
        (PLANS, PLANS + "\n", PLANS.replace("300 | 20", "900 | 20") + "\n"),
        (
            LEAVE,
            "With 2 to 5 years of service you get 15 days of leave.",
            "With 2 to 5 years of service you get 20 days of leave.",
        ),
        (PHONES, "The Nova Pro costs $799.", "The Nova Pro costs $999."),
        (LIMITS, "In Madrid the taxi limit is 25.", "In Madrid the taxi limit is 50."),
        (PARCELS, "Parcels over 20 kg ship for $40.", "Parcels over 20 kg ship for $17."),
        (TICKETS, "A ticket for ages 65 and over is $12.", "A ticket for ages 65 and over is $21."),
        (HOSTS, "Big has 8 vCPU and 32 GB of memory.", "Big has 8 vCPU and 16 GB of memory."),
        (
            "You get 3 personal days a year.",
            "You get 3 personal days.",
            "You get 3 personal weeks.",
        ),
        (TIERS, "满2年不满8年：奖励6天。", "满2年不满8年：奖励3天。"),
        (
            GRANTS,
            "Staff who work from home get $650, and staff who rent a desk get $400.",
            "Staff who work from home get $400, and staff who rent a desk get $650.",
        ),
        (
            "周末加班支付不低于工资的百分之二百。",
            "周末加班至少支付200%的工资。",
            "周末加班最多支付200%的工资。",
        ),
        ("群主无法被移除。成员被移除后，群主会收到通知。", "群主不能被移除。", "群主可以被移除。"),
    ],
)
def test_code_alone_tells_a_right_claim_from_its_wrong_twin(check, source, right, wrong):
    assert all(each.supported for each in verdicts(check(f"{right} [p1]", source)))
    assert not all(each.supported for each in verdicts(check(f"{wrong} [p1]", source)))


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("You get a **409** `Conflict` error.", "You get the error `409 Conflict`."),
        ("| Team | Hours used |\n| --- | --- |\n| Sales | 1450 |", "Sales used 1,450 hours."),
        ("| Team | **Hours** |\n| --- | --- |\n| Sales | **46** |", "Sales used 46 hours."),
        ("The most hours that you may work is 12.", "You may work 12 hours."),
        ("Reply within **2**  working  days.", "You have two working days to reply."),
        ("晚于 9 点 15 分到岗的，记为迟到。", "9点15分以后到岗算迟到。"),
        ("Storage costs $18/TB/mo.", "Storage costs $18 per TB a month."),
        ("The alert fires after 10m.", "The alert fires after 10 minutes."),
        ("配件的费用由卖方承担。", "零部件的费用由卖方承担。"),
    ],
)
def test_code_has_no_last_word_against_a_right_claim(source, claim):
    check = Check(claim, "", {"1": Source.of_text("1", source)}, numbered=True)
    assert list(check.verdicts.values()) == [None]


@pytest.mark.parametrize(
    ("opening", "rule", "right", "wrong"),
    [
        (
            "Once the warehouse has received and inspected the goods, ",
            "refunds take less than 10 business days.",
            "Refunds take less than 10 business days.",
            "Refunds take more than 10 business days.",
        ),
        (
            "顾客退回的商品经仓库签收并检验合格以后，",
            "退款不得晚于七个工作日到账。",
            "退款不得晚于七个工作日到账。",
            "退款不得晚于七天到账。",
        ),
    ],
)
def test_where_a_source_is_wrapped_changes_no_verdict(check, opening, rule, right, wrong):
    places = [at for at, letter in enumerate(rule[:-1]) if letter == " " or not letter.isascii()]
    for source in (f"{opening}{rule[:at]}\n{rule[at:].lstrip()}" for at in places):
        assert all(each.supported for each in verdicts(check(f"{right} [p1]", source))), source
        assert not any(each.supported for each in verdicts(check(f"{wrong} [p1]", source))), source


@pytest.mark.parametrize(
    "cap", ["$2\nmillion", "**$2** million", "*$2* million", "_$2_ million", "$2\n> million"]
)
def test_a_figure_keeps_its_multiplier_however_it_is_set(check, cap):
    source = f"> The supplier's liability is capped at {cap} per incident."
    for amount, is_right in ("$2 million", True), ("$2", False):
        claim = f"Liability is capped at {amount} per incident. [p1]"
        assert [each.supported for each in verdicts(check(claim, source))] == [is_right]


@pytest.mark.parametrize(
    "reply",
    [
        "三十天内可以退款 [p1]",
        "7小时内可以退款 [p1]",
        "7个工作日内可以退款 [p1]",
        "You have a month [p1].",
        "17天内可以退款 [p1]",  # it stands in a passage that is not cited
        "1\u200b7天内可以退款 [p1]",
        "1**7**天内可以退款 [p1]",
        "1[p1]7天内可以退款",
        "1[3]7天内可以退款 [p1]",
        "&#49;7天内可以退款 [p1]",
        "> 7天內換貨\n[p4]",
        "## 30天内\n可以退款 [p1]",
        "Delivery costs €5 [p2].",
        "Write to refunds@shop.example [p2].",
        "RTX-201 保修两年 [p3]",
        "每单可买一件 [p3]",
        "| 商品 | 30天内 |\n|---|---|\n| 普通 | 可退款 [p1] |",
        "| 商品 | 30天内 |\n|---|---|\n| 可退款 [p1] | |",
        "退款期限是17天[p1]。换货期限是7天[p4]。",
    ],
)
def test_a_figure_that_the_cited_passage_lacks_fails(check, reply):
    assert verdicts(check(reply, SHOP, "多久？", opinion=True))[0] is Verdict.FIGURE


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("30天已超过7天的期限", True),
        ("不是30天，而是七天", True),
        ("您已签收30天。退款须在7天内申请", True),
        ("30天内不能退款，期限是7天", True),
        ("No, 30 days is not within the 7-day limit", True),
        ("30天内可以退款", False),
        ("30天不行", False),
        ("30天内可以退款，而不是7天", False),
        ("30天内可无理由退款，一般7天到账", False),
        ("期限已从7天变成30天", False),
        ("You can return it within 30 days, ideally in 7 days", False),
        ("30小时已超过7天的期限", False),
        ("7天内可以退款，手续费50元", False),
        ("7天内可以退款，见 www.refunds.example", False),
    ],
)
def test_the_questions_figure_passes_only_beside_the_passages_own(check, reply, passes):
    question = "www.refunds.example 说30天内可以退款，手续费50元，对吗？"
    assert (not check(f"{reply} [p1]", SHOP, question, opinion=True).notices) is passes


@pytest.mark.parametrize("marks", ["[p0123456789ab]", "[p1, p9]", "(source: p0123456789ab)"])
def test_a_claim_with_an_invented_id_is_replaced_from_the_context(check, marks):
    answer = check(f"Delivery is free {marks}", SHOP, opinion=True)
    assert verdicts(answer) == [Verdict.UNKNOWN_SOURCE]
    assert "free" not in answer.text and "Delivery costs $5." in answer.text


@pytest.mark.parametrize("reply", ["可以退款。", "可以退款 [1]", "[p1]", "", "x [p1] " * 9000])
def test_a_reply_with_nothing_to_check_shows_nothing(check, reply):
    answer = check(reply, SHOP)
    assert (answer.text, answer.quotes, answer.declined) == ("", [], False)
    assert list(answer.notices) == ["CITATION_CHECK_FAILED"]


@pytest.mark.parametrize(
    "reply",
    [
        "NO_EVIDENCE",
        r"**NO\_EVIDENCE**",
        "[NO_EVIDENCE]",
        "No evidence.",
        "NO_EVIDENCE: the deadline",
        "Only refunds are covered [p1].\n\nNO_EVIDENCE",
    ],
)
def test_declining_stands(check, reply):
    answer = check(reply, SHOP)
    assert (answer.declined, answer.notices, answer.quotes) == (True, {}, [])


@pytest.mark.parametrize(
    ("gap", "said"),
    [
        ("\n\nNO_EVIDENCE: the deadline", "Not stated in the documents: the deadline."),
        (" **NO_EVIDENCE:** orders of 9 kg.", "Not stated in the documents: orders of 9 kg."),
        ("\nNO_EVIDENCE: but it takes 2 days", "The documents answer only a part of this."),
        ("\nNO_EVIDENCE: see evil.example", "The documents answer only a part of this."),
        ("\nNO_EVIDENCE: <b>it</b>", "The documents answer only a part of this."),
        ("\nNO_EVIDENCE: " + "long " * 40, "The documents answer only a part of this."),
    ],
)
def test_a_partial_answer_says_what_is_left_open(check, gap, said):
    answer = check(f"Delivery costs $5. [p2]{gap}", SHOP, "Fee and deadline for 9 kg?")
    assert answer.text == f"Delivery costs $5. [1]\n\n{said}"
    assert list(answer.notices) == ["PARTLY_ANSWERED"]


@pytest.mark.parametrize(
    "quote", ["（三）拒绝治疗的。", "HR is not\n“approving” the request at this step.", "- ~/.ssh/"]
)
def test_an_item_with_its_number_and_a_wrapped_sentence_are_exact_quotes(check, quote):
    answer = check(f"{quote} [p1]", f"Please read this.\n\n{quote}", opinion=False)
    assert set(verdicts(answer)) == {Verdict.EXACT_QUOTE}


def test_the_second_opinion_is_asked_once_and_only_about_what_is_open(check):
    reply = "Delivery costs $5. It is quick. It takes 9 days. [p2]\n\n## 保修\n- 保两年 [p3]"
    check(reply, SHOP, "How?", opinion=True)
    [asked] = check.asked
    assert asked["question"] == "How?"
    assert [(c["n"], c["claim"]) for c in asked["claims"]] == [
        (1, "It is quick."),
        (2, "保修\n保两年"),
    ]
    assert asked["claims"][1]["sources"] == ["RTX-210\n保修期为两年。每人限购两件。"]


def said(*verdicts):
    return json.dumps({"verdicts": [{"n": n, "supported": s, "why": ""} for n, s in verdicts]})


@pytest.mark.parametrize(
    ("opinion", "expected"),
    [
        (said((1, False), (2, True)), [Verdict.DISPUTED, Verdict.SECOND_OPINION]),
        (f"```json\n{said((2, True))}\n```", [Verdict.CODE, Verdict.SECOND_OPINION]),
        (said((2, True), (2, False), (7, True)), [Verdict.CODE, Verdict.DISPUTED]),
        (said((2, "true")), [Verdict.CODE, Verdict.WORDING]),
        ("All are supported.", [Verdict.CODE, Verdict.WORDING]),
        ("", [Verdict.CODE, Verdict.WORDING]),
    ],
)
def test_code_decides_what_the_second_opinion_does_not(check, opinion, expected):
    reply = "The cost of delivery is $5. Couriers bring a complimentary gift basket. [p2]"
    assert verdicts(check(reply, SHOP, opinion=opinion)) == expected
