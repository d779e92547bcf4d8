import pytest

LEAVE = """# Annual leave

| Years of service | Days of leave |
|-|-|
| Less than 2 years | 10 |
| 2 to 5 years | 15 |
| More than 5 years | 20 |
"""
PURCHASES = """# Approval of purchases

- Purchases up to $500 are approved by the team lead.
- Purchases over $500 and up to $5,000 are approved by the department head.
- Purchases over $5,000 are approved by the board.

# Volume discounts

- 10 to 49 seats: 5% discount
- 50 to 199 seats: 12% discount
- 200 seats or more: 20% discount

# Paperwork

Purchases over $75 need a receipt. Purchases over $2,000 need three quotes.
"""
RULES = """# 报销审批

- 单笔报销2000元（含）以下的，由部门经理审批。
- 单笔报销超过2000元、不超过5万元的，由财务总监审批。
- 单笔报销超过5万元的，由董事长审批。

# 迟到

迟到10分钟以内的，口头提醒。迟到超过10分钟不超过60分钟的，扣款50元。迟到超过60分钟的，按旷工处理。
"""


@pytest.fixture(scope="module")
def docs(folder):
    return folder({"leave.md": LEAVE, "purchases.md": PURCHASES, "制度.md": RULES})


def test_of_two_rules_with_the_same_tiers_it_is_the_one_in_the_unit_asked_for(folder):
    rules = (
        "# 带薪假\n\n## 第三条\n\n累计工作满1年不满10年的，带薪假5天；满10年的，带薪假10天。\n\n"
        "## 第四条\n\n累计工作满10年不满20年的职工，请病假16个月以上的，不享受当年的带薪假。"
    )
    [marked] = folder({"a.md": rules}).find("工作满16年带薪假几天").marked
    assert "10天" in marked.text


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("I have worked here for 1 year. How much annual leave do I get?", ": 10"),
        ("I have worked here for 3 years. How much annual leave do I get?", ": 15"),
        ("How much annual leave with 96 months of service?", ": 20"),
        ("Who approves a purchase of $5,000?", "department head"),
        ("Who approves a purchase of $5,001?", "board"),
        ("Does a $300 purchase need three quotes?", "three quotes"),
        ("What discount do we get on 75 seats?", "12%"),
        ("What discount do we get on 250 seats?", "20%"),
        ("报销800元谁审批", "部门经理"),
        ("报销6.5万谁审批", "董事长"),
        ("报销两万五谁审批", "财务总监"),
        ("迟到半小时怎么处理", "扣款50元"),
    ],
)
def test_the_askers_own_figure_picks_the_rule_that_is_marked(docs, question, wanted):
    found = docs.find(question)
    assert found.enough and [wanted in quote.text for quote in found.marked] == [True]
