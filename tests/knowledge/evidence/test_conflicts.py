import pytest


@pytest.mark.parametrize(
    ("one", "other", "question"),
    [
        (
            "# 2025年差旅政策\n\n住宿标准为每晚500元。",
            "# 2026年差旅政策\n\n住宿标准为每晚600元。",
            "住宿标准是多少？",
        ),
        ("# 员工手册\n\n年假为5天。", "# 人事通知\n\n员工每年享有十天年假。", "年假有几天？"),
        ("退款须在7天内申请。", "退款须在15天内申请。", "退款政策是什么？"),
        ("2025年起，餐补为每天30元。", "2026年起，餐补调整为每天40元。", "餐补"),
        (
            "# Travel v1\n\nThe mileage rate is 45p per mile.",
            "# Travel v2\n\nMileage is paid at a rate of 50p per mile.",
            "What is the mileage rate?",
        ),
        ("The office opens at 9:00.", "The office opens at 8:30.", "办公室几点开门？"),
        (
            "| 城市 | 上限 |\n|-|-|\n| 北京 | 500元 |\n| 成都 | 300元 |",
            "| 城市 | 上限 |\n|-|-|\n| 北京 | 600元 |\n| 成都 | 300元 |",
            "北京的上限是多少？",
        ),
    ],
)
def test_documents_that_disagree_are_both_shown(folder, one, other, question):
    found = folder({"a.md": one, "b.md": other}).find(question)
    assert found.enough
    [pair] = found.conflicts
    assert {quote.passage.source for quote in pair} == {"a.md", "b.md"}
    assert set(pair) == set(found.quotes)


@pytest.mark.parametrize(
    ("one", "other", "question"),
    [
        ("退款须在7天内申请。", "退款须在七天内申请。", "多久可以退款？"),
        ("普通商品7天内可以退款。", "定制商品15天内可以退款。", "多久可以退款？"),
        ("# 退款\n\n商品7天内可以退款。", "# 定制\n\n定制商品15天内可以退款。", "多久可以退款？"),
        ("# 普通商品\n\n退款期限为7天。", "# 定制商品\n\n退款期限为15天。", "退款期限是多久？"),
        ("退款须在7天内申请。", "退款在3天内到账。", "退款要多久？"),
        ("# 北京\n\n餐补为每天30元。", "# 成都\n\n餐补为每天20元。", "餐补是多少？"),
        ("RTX-210 的保修期为两年。", "RTX-201 的保修期为半年。", "保修期多久？"),
        (
            "Standard delivery takes 5 days.",
            "Express delivery takes 2 days.",
            "How long does delivery take?",
        ),
    ],
)
def test_figures_for_different_things_are_no_conflict(folder, one, other, question):
    found = folder({"a.md": one, "b.md": other}).find(question)
    assert found.quotes
    assert not found.conflicts


def test_a_policy_out_of_force_is_no_rival(folder):
    old = "---\nexpires: 2025-12-31\n---\n住宿标准为每晚500元。"
    found = folder({"old.md": old, "new.md": "住宿标准为每晚600元。"}).find("住宿标准是多少？")
    assert [quote.text for quote in found.quotes] == ["住宿标准为每晚600元。"]
    assert not found.conflicts


def test_copies_are_cited_once_and_hide_no_rival(folder):
    copies = {f"copy{number}.md": "退款须在7天内申请。" for number in range(20)}
    copies["other.md"] = "# 售后\n\n退款须在7天内申请。"
    assert folder(copies).answer("多久可以退款？") == "退款须在7天内申请。"
    found = folder(copies | {"z.md": "# 售后服务通知\n\n退款须在30天内申请。"}).find(
        "多久可以退款？"
    )
    assert len(found.conflicts) == 1
    assert len(found.quotes) == 2


@pytest.mark.parametrize(("one", "other"), [("三十日", "30日"), ("一年", "12个月")])
def test_one_amount_in_two_spellings_is_no_conflict(folder, one, other):
    rule = "劳动者提前{}以书面形式通知用人单位，可以解除劳动合同。".format
    found = folder({"法.md": rule(one), "条例.md": rule(other)}).find(
        "解除劳动合同要提前多久通知？"
    )
    assert found.enough
    assert not found.conflicts


@pytest.mark.parametrize(
    ("files", "question"),
    [
        (
            {"us-stipend.md": "The stipend is $700.", "canada-stipend.md": "The stipend is $900."},
            "How much is the stipend?",
        ),
        (
            {
                "a.md": "辞职须提前30日通知。试用期内提前3日通知。",
                "b.md": "试用期内辞职须提前3日通知。",
            },
            "辞职须提前多久通知？",
        ),
        (
            {
                "a.md": "每次可上传5个文件。",
                "b.md": "审批表单的附件字段可上传图片、音频、视频和文档，列表类型支持10个文件。",
            },
            "可以上传几个文件？",
        ),
    ],
)
def test_another_party_case_or_matter_is_no_conflict(folder, files, question):
    found = folder(files).find(question)
    assert found.quotes
    assert not found.conflicts


@pytest.mark.parametrize(
    ("titles", "rule", "question"),
    [
        (("Leave", "Contractor handbook"), "Give {} days' notice to resign.", "notice to resign"),
        (("Basic plan", "Pro plan"), "The storage limit is {} GB.", "What is the storage limit?"),
        (("人事制度", "实习生须知"), "离职须提前{}日申请。", "离职要提前多久"),
    ],
)
def test_rules_for_different_people_or_plans_both_answer(folder, titles, rule, question):
    pages = zip("ab", titles, (30, 14), strict=True)
    found = folder({f"{n}.md": f"# {title}\n\n{rule.format(x)}" for n, title, x in pages}).find(
        question
    )
    assert {quote.passage.source for quote in found.marked} == {"a.md", "b.md"}
    assert not found.conflicts


def test_pages_that_only_their_titles_tell_apart_are_not_said_to_disagree(folder):
    rule = "# {}\n\nSessions time out after {}.".format
    pages = folder({"a.md": rule("VPN", "30 minutes"), "b.md": rule("Wiki", "90 minutes")})
    shown = pages.shown("When do sessions time out?")
    assert shown.startswith("Possible conflict")
    assert "### VPN" in shown and "### Wiki" in shown
    assert "conflict" not in pages.shown("When do VPN sessions time out?")
