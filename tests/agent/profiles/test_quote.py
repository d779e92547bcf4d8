import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.profiles import quote
from agent.simulator.quote import order_in
from tools.orders import MAX_PRICE, Order, quote_order


def order(price=500, quantity=2, discount=10, **more):
    return {"unit_price_cents": price, "quantity": quantity, "discount_percent": discount, **more}


@pytest.mark.parametrize(
    ("given", "total"), [(order(), 900), (order(5, 1, 50), 3), (order(333, 1000, 100), 0)]
)
def test_the_total_is_rounded_half_up(simulator, given, total):
    result = simulator.ask(json.dumps(given), profile="quote")
    assert (result["status"], result["data"]) == ("DONE", {"total_cents": total})


def test_other_input_is_rejected(simulator, subtests):
    cases = [
        *map(json.dumps, [order(quantity=n) for n in (0, 1001, True, "2", 2.0, None)]),
        *map(json.dumps, [order(-1), order(discount=101), order(tax=1), {"quantity": 2}, [1, 2]]),
        json.dumps(order())[:-1] + ', "quantity": 3}',
        '{"unit_price_cents": ',
        "how much is it?",
    ]
    for question in cases:
        with subtests.test(question=question):
            result = simulator.ask(question, profile="quote")
            assert (result["status"], result["tool_calls"], result["data"]) == ("REJECTED", 0, None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("单价500分，数量2，折扣10%", order()),
        ("单价 5 元，买两件，打九折，一共多少钱？", order()),
        ("12.5元一件，买20件，85折", order(1250, 20, 15)),
        ("unit_price_cents=500 quantity=2 discount_percent=10", order()),
        ("Quote 2 items at $5.00 each with 10% off", order()),
        ("3 widgets at 1,999 cents", order(1999, 3, 0)),
        (f"请报价 {json.dumps(order())}", order()),
        ("2 items at $5, no discount", order(discount=0)),
        ("2 items at $5, discount_percent=true", None),
        ("两件商品，单价五元，九折", order()),
        ("单价一百二十元，十五件，八五折", order(12000, 15, 15)),
        ("two mugs at five dollars, ten percent off", order()),
        ("twenty-five items at $5", order(500, 25, 0)),
        ("two hundred items at $5", order(500, 200, 0)),
        ("2 items at two fifty dollars", None),
        ("2 items at $5 with ten off", None),
        ("2件，单价五块五", None),
        ("2 items at 5", None),
        ("$5 each, and I am in room 12", None),
        ("stainless cups, 2 at $5", order(discount=0)),
        ("2 items at $5 plus 10% tax", None),
        ("单价5元，2件，半价", None),
        ("2 items at $5 and 3 items at $6", None),
    ],
)
def test_words_are_understood_wholly_or_not_at_all(words, expected):
    assert order_in(words) == expected


def test_a_description_comes_with_the_total(simulator):
    result = simulator.ask("Summarise 2 items at $5 with 10% off", profile="quote")
    assert [step["tool"] for step in result["trace"]] == ["quote_order", "order_summary"]


def test_the_verifier_catches_a_wrong_tool(simulator, monkeypatch):
    wrong = replace(quote_order, function=lambda context, order: {"total_cents": 901})
    monkeypatch.setattr(quote, "quote_order", wrong)
    result = simulator.ask(json.dumps(order()), profile="quote")
    assert (result["status"], result["data"]) == ("FAILED", None)
    assert "901" not in result["answer"]


@given(st.integers(0, MAX_PRICE), st.integers(1, 1000), st.integers(0, 100))
def test_the_tool_and_the_verifier_agree(price, quantity, discount):
    each = Order(**order(price, quantity, discount))
    assert quote_order.function(None, each) == {"total_cents": quote.expected_total(each)}


@pytest.mark.parametrize(
    ("words", "proposed", "status"),
    [
        ("Mugs are $5 apiece; we want 2, and get 10% back", order(), "DONE"),
        ("单价五元，两件，打九折，一共多少？", order(), "DONE"),
        ("2 mugs, $5 apiece", order(discount=0), "DONE"),
        ("2 mugs, $5 apiece", order(5, 2, 0), "REJECTED"),
        ("2 mugs, $5 apiece, 10% off", order(discount=0), "REJECTED"),
        ("2 mugs, $5 apiece, 10% off", order(500, 10, 2), "REJECTED"),
    ],
)
def test_a_model_reads_any_wording_and_keeps_its_numbers(foundry, script, words, proposed, status):
    script.play([("quote_order", proposed)], "OK")
    assert foundry.ask(words, profile="quote")["status"] == status
