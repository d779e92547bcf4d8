import pytest

OFFICES = {
    f"{city}/办公室指南.md": f"# 办公室指南\n\n## 停车\n\n停车费每月{fee}元。"
    for city, fee in [("上海", 800), ("北京", 600)]
}
PAGES = OFFICES | {
    "payments.md": "# Payment gateway\n\n## Rollback\n\nTo roll back, run payctl rollback.",
    "支付网关.md": "# 支付网关\n\n## 重启\n\n重启前须先摘除流量。",
    "travel.md": "# Travel\n\n## Meals\n\nThe meal allowance is $55 per day.",
}


@pytest.mark.parametrize(
    ("question", "own", "source"),
    [
        ("How do I roll back the {} service?", "payment", "payments.md"),
        ("What is the {} allowance per day?", "food", "travel.md"),
        ("{}办公室停车费多少？", "北京", "北京/办公室指南.md"),
        ("{}的停车费每月多少钱", "上海", "上海/办公室指南.md"),
        ("{}网关怎么重启", "支付", "支付网关.md"),
    ],
)
def test_a_subject_that_no_document_holds_gets_no_other_ones_answer(folder, question, own, source):
    docs = folder(PAGES, threshold=0.001)  # so that no low confidence refuses first
    assert docs.find(question.format(own)).quotes[0].passage.source == source
    for other in ["search", "taxi"] if own.isascii() else ["深圳", "成都"]:
        found = docs.find(question.format(other))
        assert (found.enough, found.confidence) == (False, 0)


def test_a_page_for_any_service_answers_for_each(folder):
    page = "# Deploying\n\n## Rollback\n\nTo roll back a service, run ship rollback."
    assert folder({"a.md": page}).find("How do I roll back the search service?").confidence > 0


@pytest.mark.parametrize(
    "question",
    [
        "What is the late payment interest for Bluepeak?",
        "How long is parental leave in Austin?",
        "How much annual leave do Berlin staff get?",
        "育儿假有几天",
    ],
)
def test_another_party_place_or_kind_of_leave_is_no_answer(folder, question):
    files = {
        "contracts/bluepeak-supply.md": "# Supply from Bluepeak\n\nPayment is due in 45 days.",
        "contracts/northwind-msa.md": "# Northwind services\n\nLate payments bear 2% interest.",
        "london/office.md": "# Office\n\nStaff receive 27 days of annual leave.",
        "austin/office.md": "# Office\n\nStaff receive 18 days of annual leave.",
        "休假.md": "# 休假\n\n女员工生育享受产假158天。",
    }
    docs = folder(files, threshold=0.01)
    assert docs.answer(question) is None
    assert "2%" in docs.answer("What is the late payment interest for Northwind?")
    assert "18 days" in docs.answer("How long is annual leave in Austin?")


def test_a_number_of_days_and_a_clauses_number_are_no_kinds_of_leave(folder):
    docs = folder({"休假.md": "第九条 病假超过2天的，应当提供医院证明。"}, threshold=0.01)
    assert "医院证明" in docs.answer("请三天病假要医院证明吗")
