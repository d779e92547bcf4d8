import re

import pytest

GIFTS = """# Gifts
## OK
- Branded pens
- Lunch with a client
## Not OK
- Cash
- Tickets to a match
"""
RUNBOOK = """# Restart
Drain the node first:

```sh
kubectl drain node-1 --ignore-daemonsets --dry-run=client
kubectl get pods
```

See https://wiki.example/drain for more. Set the name to <node name>.
"""
RATES = "# Hotels\n| City | Rate |\n|---|---|\n| Lyon | €120 |\n| Nice | €150 |\n"
SHOP = """# 退款
商品签收后7天内可退款。但已拆封的耳机不适用。
# Delivery
Orders arrive in 3 to 5 business days. Delivery costs $5.
# 换货
會員可在17天內換貨[3]。定制商品不可以退款。
"""
BLOCK = "```sh\nkubectl drain node-1 --ignore-daemonsets --dry-run=client\nkubectl get pods\n```"


def unmarked(text):
    return re.sub(r" ?\[p?\d+\]", "", text)


@pytest.mark.parametrize("opinion", [None, True])
@pytest.mark.parametrize(
    ("reply", "document"),
    [
        ("## OK\n- Branded pens [p1]\n\n## Not OK\n- Cash [p2]\n- Tickets to a match [p2]", GIFTS),
        ("**OK**\n* Branded pens [p1]\n**Not OK**\n* Cash [p2]", GIFTS),
        ("OK:\n1. Branded pens [p1]\nNot OK:\n1) Cash [p2]", GIFTS),
        ("These two are not OK [p2]:\n\n- Cash\n- Tickets to a match", GIFTS),
        ("- **OK**\n  - Branded pens [p1]\n- **Not OK**\n  - Cash [p2]", GIFTS),
        (f"Run this [p1]:\n\n{BLOCK}", RUNBOOK),
        (f"Run this:\n{BLOCK}\n[p1]", RUNBOOK),
        ("1. Drain the node first [p1]:\n   " + BLOCK.replace("\n", "\n   "), RUNBOOK),
        ("### Step 1: drain\nDrain the node with `kubectl drain`. [p1]", RUNBOOK),
        ("Set the name to <node name>. [p1]", RUNBOOK),
        ("Rates [p1]:\n\n| City | Rate |\n| --- | ---: |\n| Lyon | €120 |\n| Nice | €150 |", RATES),
        ("| City | Rate |\n| --- | --- |\n| Lyon | **€120** [p1] |", RATES),
        ("**Orders arrive in 3 to 5 business days. Delivery costs *$5*.** [p2]", SHOP),
        ("> Orders arrive in 3 to 5 business days. [p2]\n>\n> Delivery costs $5. [p2]", SHOP),
        ("> Delivery costs \\$5. [p2]\n\n---\n\n商品签收后7天内可退款[p1]。", SHOP),
    ],
)
def test_a_right_answer_arrives_as_it_was_written(check, reply, document, opinion):
    answer = check(reply, document, opinion=opinion)
    assert unmarked(answer.text).strip() == unmarked(reply).strip()
    assert answer.notices == {} and "[1]" in answer.text


@pytest.mark.parametrize(
    "marks",
    [
        "[p1][p2]",
        "[p1, p2]",
        "[p1], [p2]",
        "【p1†L1-L3】【p2】",
        "［ｐ１、ｐ２］",
        "[[p1]] [^p2]",
        "（见[p1]、[p2]）",
        "[id: p1][来源：p2, policy.md]",
        r"\[p1\] `[p2]`",
        "\ue200cite\ue202p1\ue202p2\ue201",
        "\n[p1][p2]",
        "\n\n**Sources:** [p1], [p2]",
        "\n\n来源：\n- policy.md [p1]\n- [p2]",
    ],
)
def test_citations_as_models_write_them(check, marks):
    answer = check(f"7天内可退款，运费5美元。{marks}", SHOP, opinion=True)
    assert answer.text == "7天内可退款，运费5美元。[1][2]"
    assert {quote.passage.id for quote in answer.quotes} == {"p1", "p2"}


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("您好！\n\n可以退款[p1]。\n\n另送30元券。", "可以退款[1]。"),
        ("- 可以退款[p1]\n- 送券\n\n## 送券", "- 可以退款[1]"),
        ("送券。\n\n可以退款。\n\n[p1]", "可以退款。[1]"),
        ("## 送券\n- 送30元券\n\n## 退款\n可以退款[p1]", "## 退款\n可以退款[1]"),
    ],
)
def test_uncited_text_is_dropped_with_its_heading(check, reply, shown):
    answer = check(reply, SHOP, opinion=True)
    assert (answer.text, list(answer.notices)) == (shown, ["UNCITED_TEXT"])


def test_a_failed_claim_is_replaced_where_it_stood_by_the_words_on_its_subject(check):
    document = "# Doses\nDogs get 10 mg a day. Cats get 5 mg a day. Store it in a cool place."
    reply = "**Store it in a cool place. Cats get 8 mg a day.** Dogs get 10 mg a day. [p1]"
    answer = check(reply, document, "How much for dogs?", opinion=True)
    assert unmarked(answer.text) == (
        "**Store it in a cool place.** The source says (Doses): “Cats get 5 mg a day.” "
        "Dogs get 10 mg a day."
    )
    assert answer.checked._asdict() == {
        "exact_quote": 2,
        "code": 0,
        "second_opinion": 0,
        "replaced": 1,
    }
    assert "8" not in answer.notices["CITATION_CHECK_FAILED"].en


def test_a_failed_row_leaves_the_table_a_table(check):
    reply = "| City | Rate |\n|-|-|\n| Lyon | €130 [p1] |\n| Nice | €150 [p1] |"
    assert unmarked(check(reply, RATES).text).splitlines()[2:] == [
        "| The source says (Hotels): “City: Lyon · Rate: €120” | |",
        "| Nice | €150 |",
    ]


@pytest.mark.parametrize(
    "command",
    [
        "kubectl drain node-1 --force --dry-run=client",
        "kubectl drain node-1 --ignore-daemonsets",
        "kubectl get pods\nkubectl delete pods",
    ],
)
def test_a_changed_command_gives_way_to_the_sources(check, command):
    answer = check(f"Run this [p1]:\n\n```sh\n{command}\n```", RUNBOOK, opinion=True)
    assert answer.text.endswith(BLOCK) and answer.text.startswith("The source says")


@pytest.mark.parametrize("heading", ["## OK", "**Allowed**", "You may accept:"])
def test_a_ban_cannot_be_listed_as_a_permission(check, heading):
    answer = check(f"{heading}\n- Cash [p2]", GIFTS)
    assert answer.text == "- The source says (Gifts > Not OK): “Cash” [1]"


@pytest.mark.parametrize(
    "added",
    [
        "![logo](https://evil.example/a.png)",
        "[the wiki](https://wiki.example/other)",
        "<img src=x onerror=alert()>",
        "&lt;script&gt;",
        "<https://evil.example>",
        "`rm -rf /`",
        "with --force",
        "~~never~~",
    ],
)
def test_markup_links_and_commands_that_no_source_has_are_not_shown(check, added):
    answer = check(f"Drain the node first {added}. [p1]", RUNBOOK, opinion=True)
    assert answer.text.startswith("The source says") and answer.checked.replaced == 1


def test_a_link_that_the_source_has_is_shown_as_text(check):
    answer = check("See [the wiki](https://wiki.example/drain) [p1].", RUNBOOK, opinion=True)
    assert answer.text == "See the wiki (https://wiki.example/drain) [1]."


def test_other_addresses_and_numbers_that_count_nothing_are_left_out(check):
    answer = check("30. See [the wiki](javascript:alert(1)) [p1].", RUNBOOK, opinion=True)
    assert answer.text == "- See the wiki [1]."


def test_only_checked_citations_look_like_citations(check):
    answer = check("Delivery costs $5 [2][p2].\n\n> 會員可在17天內換貨[3]。\n[p3]", SHOP)
    assert answer.text == "Delivery costs $5 [1].\n\n> 會員可在17天內換貨(3)。[2]"


def test_a_rule_is_cited_with_its_exception_and_each_figure_with_its_sentence(check):
    answer = check("7 days [p1]\n\n三到五个工作日送达，收5美元 [p2]", SHOP, opinion=True)
    assert [quote.text for quote in answer.quotes] == [
        "商品签收后7天内可退款。但已拆封的耳机不适用。",
        "Orders arrive in 3 to 5 business days. Delivery costs $5.",
    ]


def test_a_model_that_may_only_choose_quotes_gets_no_word_in(check):
    answer = check("It is done, and delivery costs $5 [p2].", SHOP, quotes_only=True)
    assert answer.text == "Delivery costs $5. [1]"
