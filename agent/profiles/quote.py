"""A price quote. The total that is shown is worked out twice, and never by a model."""

from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from itertools import permutations
from typing import NamedTuple

from agent.outcome import Done, Outcome, Stopped
from agent.profiles.conclusion import missing_call
from agent.profiles.json_question import from_json
from agent.profiles.profile import Profile
from agent.request import Ask
from agent.run import Call, Origin, Run
from knowledge.errors import YoujuError
from knowledge.figures import Figure, figures
from tools.orders import Order, order_summary, quote_order
from tools.tool import Rejected, Tool

CURRENCIES = ("CNY", "USD", "EUR", "GBP")  # of a hundred cents


class Number(NamedTuple):
    field: str | None  # that its unit or its label gives it to
    value: Decimal  # in cents, or in percent off
    figure: Figure

    def states(self, wanted: tuple[str, int]) -> bool:
        return self.field in (None, wanted[0]) and self.value == wanted[1]


class Quote(Profile):
    rules = """
- quote_order for every quote, with exactly the user's numbers: the price in cents, and 0 for no \
discount. The application shows the total, so reply with one word.
- order_summary only when the user also asks for a description.
"""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.given = from_json(Order, run.request.question)

    def tools(self) -> list[Tool]:
        return [quote_order, order_summary]

    def trace(self, call: Call) -> dict[str, Origin]:
        arguments, question = call.arguments, self.run.request.question
        assert isinstance(arguments, Order)
        if not (arguments == self.given if self.given else _has_just(question, arguments)):
            raise Rejected(
                "ALTERED_ARGUMENTS",
                "The call's numbers are not exactly the user's, so it was not made.",
                "调用中的数字与用户给出的不完全一致，因此没有执行。",
            )
        return {name: Origin("user", str(value)) for name, value in arguments}

    async def read(self, text: str, ask: Ask | None) -> Outcome:
        return Done()

    def conclude(self, draft: Outcome) -> Outcome:
        quoted = [call for call in self.run.calls_to(quote_order.name) if call.data]
        for call in quoted:
            assert isinstance(call.arguments, Order)
            if call.data != {"total_cents": expected_total(call.arguments)}:
                error = YoujuError(
                    "VERIFICATION_FAILED",
                    "The total did not match the one worked out from your input, so none is given.",
                    "总价与按你的输入重新计算的结果不一致，因此不予给出。",
                )
                call.data, call.error = None, error
        outcome = super().conclude(draft)
        if quoted or isinstance(outcome, Stopped):
            return outcome
        error = missing_call(quote_order.name)
        return Stopped(error, text=error.message.say(self.run.language))


def expected_total(order: Order) -> int:
    """In decimal arithmetic, so that it shares no mistake with the tool's integers."""
    gross = Decimal(order.unit_price_cents) * order.quantity
    net = gross - gross * Decimal(order.discount_percent) / 100
    return int(net.quantize(Decimal(1), ROUND_HALF_UP))


def numbers_in(message: str) -> list[Number]:
    found = []
    for figure in figures(message, doubtful=True):
        if figure.kind != "number":
            continue
        value, before = Decimal(figure.value), message[: figure.start].rstrip('"=:： ')
        field = next((name for name in Order.model_fields if before.endswith(name)), None)
        if figure.dimension == "percent":
            field, value = "discount_percent", 100 - value * 10 if figure.unit == "折" else value
        elif figure.dimension == "money" or message[: figure.end].endswith("分"):
            field, value = "unit_price_cents", value * (100 if figure.unit in CURRENCIES else 1)
        found.append(Number(field, value, figure))
    return found


def _has_just(message: str, order: Order) -> bool:
    """Whether the order's numbers stand in the message, and no other number does."""
    numbers = numbers_in(message)
    wanted = [(name, value) for name, value in order if value or name != "discount_percent"]
    sure = [each for each in numbers if each.figure.sure]
    sure = [each for each in sure if each.value or len(wanted) == 3]  # "0% off"
    spare = list({each.value: each for each in numbers if not each.figure.sure}.values())[:3]
    return len(sure) <= len(wanted) and any(
        Counter(sure) <= Counter(chosen) and all(map(Number.states, chosen, wanted))
        for chosen in permutations([*sure, *spare], len(wanted))
    )
