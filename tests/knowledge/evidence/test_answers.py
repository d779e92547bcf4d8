import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.evidence.results import Turn

REFUNDS = {
    "general.md": "# 退款政策\n\n普通商品签收后7天内可以退款。",
    "custom.md": "# 定制商品\n\n定制商品不支持退款。",
    "delivery.md": "# 配送\n\n订单满99元免运费。现货在48小时内发货。",
}


@pytest.mark.parametrize(
    ("question", "source", "said"),
    [
        ("购买后多久可以申请退款？", "zh/refund.md", "7天"),
        ("定制商品可以退款吗？", "zh/custom-goods.md", "不支持退款"),
        ("退款政策是什么？", "zh/refund.md", "7天"),
        ("Can I get a refund on a custom item?", "en/custom-goods.md", "cannot be refunded"),
        ("What is the refund policy?", "en/refund.md", "7 days"),
        ("reset password", "en/account.md", "Forgot Password"),
        ("运费", "zh/delivery.md", "8元"),
    ],
)
def test_the_samples_answer_in_the_language_of_the_question(shop, question, source, said):
    found = shop.find(question)
    assert found.enough
    assert found.quotes[0].passage.source == source
    assert said in found.quotes[0].text
    assert {quote.passage.source[:2] for quote in found.quotes} == {source[:2]}
    assert not found.conflicts


@pytest.mark.parametrize(
    "question",
    [
        "月球上的天气如何？",
        "What is the weather on the moon?",
        "退款要收多少手续费？",
        "",
        "？？",
        "the",
    ],
)
def test_the_samples_refuse_what_they_do_not_say(shop, question):
    assert shop.answer(question) is None


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("訂單滿ＮＴ＄５００免運費。", "订单满多少免运费？"),
        ("订单满500元免运费。", "訂單滿多少免運費？"),
    ],
)
def test_either_script_finds_the_other_and_is_quoted_as_written(folder, text, question):
    assert folder({"a.md": f"ﬁ㍿本店週一公休。{text}"}).answer(question) == text


def test_a_word_that_no_dictionary_has_is_found(folder):
    docs = folder(REFUNDS | {"store.md": "货架每周清点一次。入库前必须完成双签核验。"})
    assert docs.answer("双签是什么时候做？") == "入库前必须完成双签核验。"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("# 退款政策\n\n商品签收后7天内可以退款。", "退款要收多少手续费？"),
        ("# 退款政策\n\n商品签收后7天内可以退款。", "退款有手续费吗？"),
        ("# Refunds\n\nGoods can be refunded within 7 days.", "How much is the refund fee?"),
        ("# 年假\n\n员工每年有10天年假。", "病假有几天？"),
        ("# Parking\n\nStaff can park behind the office.", "How much does parking cost?"),
    ],
)
def test_the_same_topic_is_not_an_answer(folder, text, question):
    assert folder({"a.md": text}).answer(question) is None


def test_a_follow_up_keeps_the_topic_and_a_new_topic_drops_it(folder):
    docs, first = folder(REFUNDS), "普通商品多久能退？"
    assert docs.answer(first) == "普通商品签收后7天内可以退款。"
    assert docs.answer("那定制的呢？", first) == "定制商品不支持退款。"
    assert docs.answer("订单满多少免运费？", first) == "订单满99元免运费。"
    assert docs.answer("月球上的天气如何？", first) is None


def test_a_follow_up_asks_the_same_of_the_new_thing(shop):
    assert "10个工作日" in shop.answer("那定制商品呢？", "多久能做好？")
    assert "1 working day" in shop.answer("And express?", "How long does standard delivery take?")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("员工每年有10天年假。", "How many days of annual leave do employees get?"),
        ("Passwords expire every 90 days.", "密码多久过期？"),
        ("订单满99元免运费。", "买多少包邮"),
        ("Employees may work remotely on Fridays.", "Can I work from home?"),
        ("The warranty lasts two years.", "How long is the waranty?"),
        ("Check-out is at 11am.", "when is checkout"),
    ],
)
def test_other_words_for_the_same_thing_are_understood(folder, text, question):
    assert (
        folder({"a.md": text, "b.md": "食堂在三楼。The canteen is upstairs."}).answer(question)
        == text
    )


def test_users_add_their_own_synonyms(folder):
    files = {"a.md": "星火计划的名额为20人。", "b.md": "The Atlas portal closes at 6pm."}
    synonyms = [["星火计划", "管培生项目"], ["Atlas portal", "timesheet system"]]
    plain, taught = folder(files), folder(files, synonyms=synonyms)
    for question, name in [
        ("管培生项目有多少人？", "a.md"),
        ("When does the timesheet system close?", "b.md"),
    ]:
        assert plain.answer(question) is None
        assert taught.answer(question) == files[name]


def test_the_threshold_decides_but_leaves_the_quotes(folder):
    found = folder(REFUNDS, threshold=1.0).find("普通商品多久能退？")
    assert found.quotes
    assert not found.enough


def test_no_budget_gives_candidates_and_nothing_else(shop):
    found = shop.find("定制商品可以退款吗？", budget=0)
    assert len(found.candidates) >= 5
    assert (found.context, found.quotes, found.enough, found.confidence) == ([], [], False, 0)


def test_a_lesser_passage_does_not_stand_in_for_one_that_is_too_long(folder):
    docs = folder(
        {
            "a.md": "定制商品在签收后15天内可以申请退款，" + "详见合同附件" * 9 + "。",
            "b.md": "商品可换。",
        }
    )
    found = docs.find("定制商品多久可以退款？", budget=20)
    assert [passage.source for passage in found.context] == ["b.md"]
    assert not found.enough


def test_the_question_is_found_at_the_end_of_a_long_message_and_history(shop):
    story = "I have shopped with you for years and my whole family likes the store. " * 140
    history = [Turn("user", story), Turn("assistant", story)] * 200
    question = story + "How long is the password reset link valid?"
    found = shop.view.search(question, history, budget=4000, top_k=5)
    assert "30 minutes" in found.quotes[0].text


PIECES = [
    "退款",
    "定制",
    "多久",
    "吗",
    "refund",
    "how much",
    "RTX-2",
    "？",
    ". ",
    "\n",
    "\ud800",
    "\0",
    "́",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join), min_size=1, max_size=3
    ),
    st.integers(0, 600),
    st.integers(1, 20),
)
def test_any_question_gives_evidence_that_holds_together(shop, turns, budget, top_k):
    found = shop.find(*turns, budget=budget, top_k=top_k)
    assert len(found.context) <= top_k
    assert sum(len(passage.text) for passage in found.context) <= budget
    assert set(found.context) <= {hit.passage for hit in found.candidates}
    assert all(quote.passage in found.context and quote.text.strip() for quote in found.quotes)
    assert len(set(found.quotes)) == len(found.quotes)
    assert 0 <= found.confidence <= 1
    assert found.enough == (found.confidence >= 0.5)
    scores = [hit.score for hit in found.candidates]
    assert scores == sorted(scores, reverse=True)


def test_a_noun_that_asks_for_a_span_is_answered_by_any_figure(folder):
    text = "The maintenance window is Sunday 02:00."
    assert folder({"a.md": text}).answer("What is the maintenance window?") == text


def test_the_digits_of_a_code_match_no_other_number(shop):
    assert shop.answer("删除任务 T1") is None


def test_a_story_does_not_draw_the_answer_into_the_other_language(shop):
    found = shop.find("My neighbour moved to a farm last spring. How much is express delivery?")
    assert {quote.passage.source[:2] for quote in found.quotes} == {"en"}


def test_two_things_that_are_each_mentioned_do_not_answer_for_each_other(folder):
    docs = folder({"a.md": "# 加班\n\n加班须经主管批准。", "b.md": "# 婚假\n\n婚假为10天。"})
    assert docs.answer("加班需要谁批准？") == "加班须经主管批准。"
    assert docs.answer("婚假需要谁批准？") is None


def test_the_answer_to_a_like_question_on_another_thing_is_none(folder):
    docs = folder(REFUNDS | {"a.md": "# How do I reset my VPN password?\n\nCall the help desk."})
    assert docs.answer("how can i reset the vpn password") == "Call the help desk."
    assert docs.answer("How do I reset my email password?") is None


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Staff who are terminated keep their pension.", "Do I keep my pension if I get fired?"),
        ("# 业主大会\n\n业主大会每年召开一次。", "业主会多久开一次？"),
        ("# Repositories\n\nA repository holds 5 GB.", "How many GB does a repo hold?"),
    ],
)
def test_everyday_words_find_formal_ones(folder, text, question):
    others = {"b.md": "Staff who retire keep their badge.", "c.md": "理事会每月召开一次。"}
    assert folder(others | {"a.md": text}).answer(question) == text.split("\n")[-1]


@pytest.mark.parametrize(
    "question",
    [
        "Can I pay with PayPal?",
        "Do you ship to Canada?",
        "工资几号发",
        "Can I bring my dog to work?",
    ],
)
def test_the_other_language_is_no_stand_in(shop, question):
    assert shop.answer(question) is None


def test_in_a_long_list_a_related_item_never_stands_in_for_the_one_asked(folder):
    days = ["元旦", "春节", "清明节", "劳动节", "端午节", "中秋节", "国庆节"]
    items = [
        f"- {day}，放假{n}天（{'具体日期由人事部另行通知，' * 3}以通知为准）；"
        for n, day in enumerate(days, 1)
    ]
    docs = folder({"a.md": "# 放假\n\n全体员工放假的节日：\n\n" + "\n".join(items)})
    for day, item in zip(days, items, strict=True):
        assert docs.find(f"{day}放几天").citations[0].text == item


def test_an_hour_in_words_is_a_time(folder):
    text = "The sauna closes at nine in the evening."
    assert folder({"a.md": f"# House\n\n{text}"}).answer("When does the sauna close?") == text


OFFICE = {
    "leave.md": "# 休假办法\n\n## 第七条\n\n员工年休假天数按累计工龄确定：\n\n"
    "（一）满1年不满10年的，6天；\n\n（二）满10年的，11天。\n\n## 第八条\n\n病假须提供医院证明。",
    "conduct.md": "# Conduct\n\n## Other jobs\n\nOutside employment requires written approval.\n\n"
    "## Expenses\n\nExpenses are reimbursed within 45 days.",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("年假有几天啊", "员工年休假天数"),
        ("can I have a side job?", "Outside employment"),
        ("how soon are expences reimbursed?", "45 days"),
    ],
)
def test_a_lead_in_an_idiom_and_a_slip_are_understood(folder, question, expected):
    assert expected in folder(OFFICE).answer(question)


def test_a_figure_of_the_right_kind_for_another_thing_is_no_answer(folder):
    docs = folder(
        {
            "a.md": "# Shipping\n\nThe shipping fee is $8.",
            "b.md": "# Repairs\n\nBring a faulty item to any shop for repair.",
        }
    )
    assert docs.answer("How much is the repair fee?") is None
    assert "$8" in docs.answer("How much is the shipping fee?")


def test_the_figure_that_stands_by_the_thing_is_the_one(folder):
    formula = "调休假按（在岗天数÷365天）×全年应当享受的调休假天数折算。"
    docs = folder({"a.md": f"## 折算\n\n{formula}\n\n## 标准\n\n正式员工每年享有调休假6天。"})
    assert "6天" in docs.find("调休假几天").quotes[0].text


def test_a_quoted_mail_is_shown_without_its_margin(folder):
    mail = "行政部写道：\n> 各位同事好。公司班车自下月起每天早上七点四十分从\n> 地铁站北口发车。\n"
    assert "七点四十分从地铁站北口" in folder({"a.txt": mail}).shown("班车几点发车")
