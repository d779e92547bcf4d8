import pytest

from knowledge.evidence.results import Turn

LAWS = {
    "劳动合同法(2012-12-28).md": (
        "# 中华人民共和国劳动合同法\n\n## 第四章 解除\n\n"
        "第三十七条 劳动者提前三十日通知，可以解除合同。\n\n"
        "第三十八条 有下列情形之一的，劳动者可以解除合同：\n\n（一）未提供劳动保护的；\n\n"
        "（二）未及时支付报酬的。\n\n第三十九条 依照第三十八条的规定解除的，另行处理。\n\n"
        "## 第五章 附则\n\n第一百零二条 本法自公布之日起施行。"
    ),
    "劳动合同法实施条例.md": "# 劳动合同法实施条例\n\n第三十八条 本条例由国务院解释。",
    "劳动法.md": "# 劳动法\n\n第三十八条 每周至少休息一日。\n\n第四十条 节日应当放假。",
}
CONTRACT = (
    "# Supply agreement\n\n## 4. Payment\n\n4.1 Invoices are sent monthly, in arrears.\n\n"
    "4.2 Payment is due within 30 days, by transfer.\n\nLate payment bears interest.\n\n"
    "4.3 Prices are fixed, for a year.\n\n## Article IX\n\nEither side may end it in writing.\n\n"
    "## Section 12 Law\n\nEnglish law governs it."
)


@pytest.mark.parametrize(
    "question",
    [
        "劳动合同法第38条",
        "《劳动合同法》第三十八条说了什么？",
        "勞動合同法第３８條",
        "劳动合同法38条",
        "中华人民共和国劳动合同法 第四章第38条原文",
        "article 38 of 劳动合同法",
    ],
)
def test_an_article_comes_whole_and_alone(folder, question):
    found = folder(LAWS).find(question)
    assert found.enough
    assert [quote.text for quote in found.citations] == [
        "第三十八条 有下列情形之一的，劳动者可以解除合同：\n\n（一）未提供劳动保护的；\n\n"
        "（二）未及时支付报酬的。"
    ]


def test_the_name_picks_the_law_and_a_follow_up_keeps_it(folder):
    laws = folder(LAWS)
    assert "每周至少" in laws.shown("劳动法第三十八条")
    assert "国务院" in laws.shown("劳动合同法实施条例第38条")
    assert "施行" in laws.shown("第102条")
    assert "提前三十日" in laws.shown("那第37条呢？", "劳动合同法第38条")
    assert "另行处理" in laws.shown("下一条呢？", "劳动合同法第38条是什么？")
    assert "每周至少" in laws.shown("第38条呢？", "劳动法第40条")


@pytest.mark.parametrize(
    "question",
    ["劳动合同法第40条", "劳动法第37条", "民法典第39条", "劳动合同法实施细则第37条", "第38条"],
)
def test_no_other_article_stands_in(folder, question):
    assert folder(LAWS).shown(question) is None


def test_an_article_of_several_laws_offers_each(folder):
    assert {hit.passage.source for hit in folder(LAWS).find("第38条").closest} == set(LAWS)


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("clause 4.2", ["within 30 days", "interest"], ["monthly", "fixed"]),
        ("What does § 4.2 of the supply agreement say?", ["within 30 days"], ["fixed"]),
        ("what does 4.3 say", ["fixed"], ["30 days"]),
        ("section 4", ["monthly", "fixed"], ["writing"]),
        ("Art. 9", ["in writing"], ["English"]),
        ("section twelve", ["English law"], ["writing"]),
    ],
)
def test_a_clause_of_a_contract_in_any_spelling(folder, question, said, unsaid):
    shown = folder({"supply.md": CONTRACT}).shown(question)
    assert [words for words in said + unsaid if words in shown] == said


def test_a_pronoun_is_no_numeral_and_another_document_no_stand_in(folder):
    docs = folder({"supply.md": "# Supply\n\n## 1. Goods\n\nThey come on pallets."})
    assert "pallets" in docs.shown("rule I")
    assert docs.shown("is there a rule I should know") is None
    assert docs.shown("section 1 of the parking policy") is None


def test_a_number_that_counts_is_no_clause(folder):
    docs = folder(LAWS | {"短信.md": "# 短信\n\n每人每天最多可以发38条短信。"})
    assert docs.sources("每天可以发38条短信吗？") == {"短信.md"}


VENDORS = {
    f"contracts/vendor-{name}.md": f"# Agreement\n\nThe notice period is {days} days."
    for name, days in [("a", 30), ("b", 60)]
}
CITIES = {
    f"{city}/福利.md": f"# 福利\n\n餐补为每天{amount}元。"
    for city, amount in [("上海", 40), ("深圳", 35)]
}


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("What is the notice period in vendor-b.md?", "contracts/vendor-b.md"),
        ("contracts/Vendor-A.md notice period", "contracts/vendor-a.md"),
        ("What is the notice period for vendor B?", "contracts/vendor-b.md"),
        ("深圳的餐补是多少？", "深圳/福利.md"),
        ("请问上海/福利.md里餐补多少", "上海/福利.md"),
        ("深圳文件夹里的餐补是多少", "深圳/福利.md"),
    ],
)
def test_a_named_file_or_folder_answers_alone(folder, question, source):
    docs = folder(VENDORS | CITIES)
    assert docs.sources(question) == {source}
    assert not docs.find(question).conflicts


def test_a_file_that_is_not_there_has_no_stand_in(folder):
    docs = folder(VENDORS | CITIES | {"setup.md": "List the owners in OWNERS.txt, one to a line."})
    assert docs.shown("What is the notice period in vendor-c.md?") is None
    assert docs.shown("北京的餐补是多少？") is None
    assert docs.sources("What do I list in OWNERS.txt?") == {"setup.md"}


def test_a_closed_file_cannot_be_named(folder):
    closed = {"pay.md": "---\nreaders: [hr]\n---\n# Pay\n\n第一条 Directors earn 900 a day."}
    docs = folder(VENDORS | closed)
    for question in ["What does pay.md say?", "pay", "第一条", "summarise pay"]:
        assert "900" not in repr(docs.find(question))


def test_places_that_differ_are_no_conflict_and_both_are_shown(folder):
    found = folder(CITIES).find("餐补是多少？")
    assert {excerpt.source for excerpt in found.excerpts} == set(CITIES)
    assert not found.conflicts


RUNBOOK = (
    "# KubePodCrashLooping\n\n## Meaning\n\nThe app dies and is restarted.\n\n## Diagnosis\n\n"
    "1. Read the events.\n2. Read the logs.\n3. Check the probes.\n\n## Mitigation\n\nRoll back."
)
RUNBOOKS = {
    "KubePodCrashLooping.md": RUNBOOK,
    "KubePodNotReady.md": "# KubePodNotReady\n\nThe pod has not started. It may be crash looping.",
    "settings.md": "# Settings\n\nSet max_retry_count to 5.\n\nSet idleTimeout to 60 seconds.",
}


@pytest.mark.parametrize(
    "question", ["kube pod crash looping", "KubePodCrashLooping", "kube_pod_crash_looping"]
)
def test_a_page_is_found_by_the_words_of_its_name_and_comes_in_order(folder, question):
    docs = folder(RUNBOOKS)
    shown = docs.shown(question)
    assert docs.sources(question) == {"KubePodCrashLooping.md"}
    places = [shown.index(words) for words in ["dies", "events", "logs", "probes", "Roll back"]]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("question", "said"),
    [("max retry count", "to 5"), ("maxRetryCount", "to 5"), ("idle timeout", "60 seconds")],
)
def test_an_identifier_is_found_by_its_words(folder, question, said):
    assert said in folder(RUNBOOKS).find(question).citations[0].text


TRAVEL = {
    "travel.md": "# Travel policy\n\n## Booking\n\nBook ahead. Use the portal.\n\n"
    "## Hotels\n\nThe limit is 120 a night. Keep the bill.\n\n## Meals\n\nYou get 40 a day. "
    "No wine.",
    "差旅制度.md": "# 差旅制度\n\n## 交通\n\n乘坐二等座。须提前申请。\n\n"
    "## 住宿\n\n每晚400元。凭票报销。",
    "leave.md": "# Leave\n\nAsk before you travel on leave.",
}


@pytest.mark.parametrize(
    ("question", "firsts"),
    [
        (
            "What does the travel policy say?",
            ["Book ahead.", "The limit is 120 a night.", "You get 40 a day."],
        ),
        ("summarize travel.md", ["Book ahead.", "The limit is 120 a night.", "You get 40 a day."]),
        ("差旅制度都讲了什么？", ["乘坐二等座。", "每晚400元。"]),
        ("差旅制度有哪几章？", ["乘坐二等座。", "每晚400元。"]),
        ("总结一下差旅制度", ["乘坐二等座。", "每晚400元。"]),
    ],
)
def test_an_outline_has_the_first_sentence_of_each_section(folder, question, firsts):
    found = folder(TRAVEL).find(question)
    assert found.enough
    assert [quote.text for quote in found.citations] == firsts


def test_a_subject_within_a_page_is_no_outline(folder):
    shown = folder(TRAVEL).shown("What does the travel policy say about hotels?")
    assert "Keep the bill" in shown and "Book ahead" not in shown
    assert folder(TRAVEL).shown("What does the parking policy say?") is None


def test_an_outline_names_the_sections_that_it_has_no_room_for(folder):
    parts = "".join(f"## Part {n}\n\nRule {n} holds. More.\n\n" for n in range(20))
    shown = folder({"guide.md": f"# Staff guide\n\n{parts}"}).shown("summarise the staff guide")
    assert "Rule 0 holds." in shown and "Part 19" in shown and "More" not in shown


def test_a_bare_number_follows_up_on_a_code(folder):
    docs = folder(
        {"a.md": "RTX-210 has a warranty of 2 years.\n\nRTX-201 has a warranty of 6 months."}
    )
    found = docs.find("And the 201?", "How long is the warranty of the RTX-210?")
    assert found.enough and found.citations[0].text == "RTX-201 has a warranty of 6 months."
    assert docs.shown("And the 305?", "How long is the warranty of the RTX-210?") is None


def test_the_outline_of_a_long_law_goes_by_its_chapters(folder):
    chapters = (
        f"## 第{c}章 事项\n\n"
        + "".join(f"第{c * 10 + n}条 规则如此。另有细则。\n\n" for n in range(8))
        for c in range(1, 6)
    )
    found = folder({"消防法.md": "# 消防法\n\n" + "".join(chapters)}).find("消防法说了什么")
    assert [quote.text[:4] for quote in found.citations] == [f"第{c}0条" for c in range(1, 6)]


def test_the_chapters_of_a_short_rule_are_listed_when_they_are_asked_for(folder):
    assert folder(LAWS).shown("劳动合同法有哪几章？").split("\n\n")[::2] == [
        "### 中华人民共和国劳动合同法",
        "- *第四章 解除*：第三十七条 劳动者提前三十日通知，可以解除合同。 [1]\n"
        "- *第五章 附则*：第一百零二条 本法自公布之日起施行。 [2]",
    ]


def test_a_page_is_named_once_above_its_sections(folder):
    shown = folder(RUNBOOKS).shown("kube pod crash looping")
    assert [line for line in shown.split("\n") if line.startswith("#")] == [
        "### KubePodCrashLooping",
        *(f"#### {name}" for name in ("Meaning", "Diagnosis", "Mitigation")),
    ]


def test_the_folder_is_named_where_it_alone_tells_two_files_apart(folder):
    assert folder(CITIES).shown("深圳的餐补是多少？").startswith("### 福利 (深圳/福利.md)")
    shown = folder(CITIES).shown("餐补是多少？")
    assert "**餐补为每天40元。**" in shown and "**餐补为每天35元。**" in shown


@pytest.mark.parametrize(
    ("question", "articles"),
    [
        ("劳动合同法第37条和第39条", ["三十七", "三十九"]),
        ("劳动合同法第三十七、三十八条", ["三十七", "三十八"]),
        ("劳动合同法37-39条", ["三十七", "三十八", "三十九"]),
        ("articles 38 and 39 of 劳动合同法", ["三十八", "三十九"]),
    ],
)
def test_several_articles_come_together(folder, question, articles):
    found = folder(LAWS).find(question)
    assert [quote.text.split("条")[0][1:] for quote in found.citations] == articles


def test_follow_ups_walk_through_a_law(folder):
    laws = folder(LAWS)
    assert "另行处理" in laws.shown("再下一条", "劳动合同法第37条", "下一条呢？")
    assert "未提供劳动保护" in laws.shown("那第38条呢", "劳动合同法第37条", "第39条呢")
    assert "未提供劳动保护" in laws.shown("上一条", "劳动合同法第39条")
    assert "fixed" in folder({"a.md": CONTRACT}).shown("and the next one?", "clause 4.2")
    first = "提前多久通知可以解除合同？"
    history = [Turn("user", first), Turn("assistant", laws.shown(first))]
    found = laws.view.search("下一条呢？", history, budget=None, top_k=None)
    assert found.citations[0].text.startswith("第三十八条 有下列情形")
    assert folder({"a.md": "第一条 总则如此。"}).shown("下一条呢？", "天气如何") is None


@pytest.mark.parametrize(
    "question",
    ["what sections are in guide.md", "list the sections of the staff guide", "summarise guide.md"],
)
def test_an_outline_nests_as_its_document_does(folder, question):
    page = "# Staff guide\n\n## Pay\n\nIt is monthly.\n\n### Bonus\n\nYou need:\n\n- a year"
    shown = folder({"guide.md": page + "\n\n## Leave\n\n1. Ask first."}).shown(question)
    bonus = ["  - *Bonus*: You need: … [2]"] * question.startswith("summarise")
    assert shown.split("\n")[4:] == [
        "- *Pay*: It is monthly. [1]",
        *bonus,
        f"- *Leave*: Ask first. [{2 + len(bonus)}]",
    ]


def test_a_clause_comes_with_the_next_one_if_that_limits_it(folder):
    page = "# Terms\n\n4.1 It runs a year.\n\n4.2 Either may end it.\n\n{}\n\n4.4 Fees stand."
    exception = "4.3 Clause 4.2 does not apply in the first month."
    shown = folder({"a.md": page.format(exception)}).shown("clause 4.2")
    assert shown == f"### Terms\n\n4.2 Either may end it.\n\n{exception} [1]"


def test_a_clause_comes_with_its_own_exception_and_no_other(folder):
    page = (
        "# Terms\n\n1.1 Fees are due.\n\n1.2 Clause 1.10 does not apply abroad.\n\n"
        "1.3 Notwithstanding clause 1.1, these pay nothing:\n\n(a) charities.\n\n1.4 Tax is added."
    )
    docs = folder({"a.md": page})
    shown = docs.shown("clause 1.1")
    assert "charities" in shown and "abroad" not in shown and "Tax" not in shown
    assert "Tax" not in docs.shown("clause 1.3")
