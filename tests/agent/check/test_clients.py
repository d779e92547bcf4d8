"""The check within a whole run, on both real clients."""

import pytest

from stand_ins.model import Http, verdicts
from tests.harness import Product

GIFTS = "# Gifts\n## OK\n- Branded pens\n## Not OK\n- Cash\n- Match tickets"
BLOCK = "```sh\nkubectl drain node-1 --ignore-daemonsets\n```"
TABLE = "| City | Rate |\n| --- | --- |\n| Lyon | €120 |\n| Nice | €150 |"
DOSES = "Store it in a cool place. Dogs get 10 mg. Cats get 5 mg."
MEALS = "Meals are paid at $60 a day."


@pytest.fixture(params=["foundry", "openai"])
def answer(request, tmp_path, script, stand_in):
    """The result, when the model finds `source` and writes `reply` with {0}, {1} for its ids."""
    product = Product(tmp_path, request.param, script)

    def run(source, reply, question="What is the rule for 4 days?", **options):
        product.write("rule.md", f"# Rule\n\n{source}".replace("# Gifts\n", ""))

        def write(seen):
            passages = sorted(seen.passages, key=lambda each: source.find(each["text"][:6]))
            return reply.format(*(f"[{each['id']}]" for each in passages))

        script.play([("search_docs", {"query": "rule"})], write)
        return product.ask(question, stage=3, **options)

    run.product = product
    return run


def notices(result):
    return [notice["code"] for notice in result["notices"]]


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        (GIFTS, "## OK\n- Branded pens {0}\n\n## Not OK\n- Cash {1}\n- Match tickets {1}"),
        (f"Drain the node:\n\n{BLOCK}", f"Run this {{0}}:\n\n{BLOCK}"),
        (TABLE, f"The rates {{0}}:\n\n{TABLE}"),
        ("病假工资按70%支付，自10月1日起。", "自 10 月 1 日起，病假工资按七折支付。{0}"),
        ("满12个月的员工由42labs发放奖金。", "满一年的员工，奖金由 42labs 发放。{0}"),
        (MEALS, "For 4 days at $60, that is $240. {0}"),
    ],
)
@pytest.mark.parametrize("has_opinion", [False, True])
def test_a_right_answer_arrives_whole(answer, script, source, reply, has_opinion):
    if has_opinion:
        script.second_opinion = verdicts(lambda claim: True)
    result = answer(source, reply)
    assert (result["status"], result["notices"]) == ("ANSWERED", [])
    assert result["answer"] == reply.format("[1]", "[2]")


@pytest.mark.parametrize(
    ("source", "false", "instead"),
    [
        (BLOCK, "```sh\nkubectl drain node-1 --force\n```\n", "--ignore-daemonsets"),
        (MEALS, "For 4 days at $60, that is $260.", MEALS),
        ("Contractors may not sign.", "Contractors may sign.", "Contractors may not sign."),
        ("Use at least 8 characters.", "Use at most 8 characters.", "at least 8"),
        ("It is $30 a month.", "It is $30 a year.", "$30 a month"),
        ("- Lyon: €120\n- Nice: €150", "Lyon is €150.", "Lyon: €120"),
        ("可以远程办公，试用期除外。", "所有员工都可以远程办公。", "试用期除外"),
        (DOSES, "Cats get 10 mg.", "Cats get 5 mg."),
    ],
)
def test_a_false_claim_gives_way_to_the_source(answer, source, false, instead):
    result = answer(source, false + "{0}")
    assert (result["status"], notices(result)) == ("ANSWERED", ["CITATION_CHECK_FAILED"])
    assert instead in result["answer"] and result["checked"]["replaced"] == 1
    assert false.strip() not in str(result)
    assert "Nice" not in result["answer"] and "Dogs" not in result["answer"]


def test_a_partial_answer_says_what_is_not_stated(answer):
    result = answer("The fee is $5.", "The fee is $5. {0}\nNO_EVIDENCE: the deadline")
    assert (result["status"], notices(result)) == ("ANSWERED", ["PARTLY_ANSWERED"])
    assert result["answer"].endswith("Not stated in the documents: the deadline.")


def test_the_second_opinion_is_no_tool_call_and_counts_in_usage(answer, script):
    script.second_opinion = verdicts(lambda claim: "fridge" in claim)
    result = answer(DOSES, "A fridge will do. It keeps for ever. {0}")
    assert result["answer"].startswith("A fridge will do.") and "for ever" not in str(result)
    assert (result["tool_calls"], result["usage"]["total_tokens"]) == (1, 45)
    assert result["checked"]["second_opinion"] == 1
    assert [seen.tools for seen in script.opinions_asked] == [[]]


@pytest.mark.parametrize("reply", [Http(400), Http(delay=30), "Yes.", [("search_docs", "{}")]])
def test_without_a_second_opinion_code_decides_and_there_is_no_outage(answer, script, reply):
    script.second_opinion = reply
    result = answer(MEALS, "Meals are $60 a day. {0}", timeout=6)
    assert (result["mode"], result["fallback"]) == (answer.product.mode, None)
    assert (result["status"], result["checked"]["code"]) == ("ANSWERED", 1)


def test_the_second_opinion_can_be_turned_off(answer, script):
    answer.product.configure("[check]\nsecond_opinion = false")
    assert answer(MEALS, "Meals are $60 a day. {0}")["checked"]["code"] == 1
    assert not script.opinions_asked


def test_some_rows_are_not_passed_off_as_all(answer, script):
    rows = "".join(f"A-{n},{'late' if n % 3 == 0 else 'sent'}\n" for n in range(300))
    answer.product.write("orders.csv", f"Order,Status\n{rows}")
    question = "Which orders are late?"
    script.second_opinion = verdicts(lambda claim: True)
    script.play(
        [("search_docs", {"query": question})],
        lambda seen: f"Order A-3 is late. [{seen.id_of('A-3 ')}]",
    )
    first, second = answer.product.ask(question, stage=3)["answer"].split("\n\n")
    assert "100 of 300" in first and second == "Order A-3 is late. [1]"
