"""Price and describe an order. Money is whole cents throughout."""

from pydantic import Field

from knowledge.language import Message
from knowledge.validation import Strict
from tools.context import Context
from tools.tool import Data, Tool

MAX_PRICE = 10**12  # so that a total stays exact in any reader of JSON

TOTAL = Message(
    "Total: {total_cents} cents ({quantity} × {unit_price_cents} cents, less {discount_percent}%; "
    "the total is rounded once, and half a cent rounds up).",
    "总价：{total_cents} 分（{unit_price_cents} 分 × {quantity} 件，减 {discount_percent}%；"
    "只对总价四舍五入到分）。",
)
SUMMARY = Message(
    "Order: {quantity} at {unit_price_cents} cents each, {discount_percent}% off.",
    "订单：{quantity} 件，单价 {unit_price_cents} 分，优惠 {discount_percent}%。",
)


class Order(Strict):
    unit_price_cents: int = Field(ge=0, le=MAX_PRICE)
    quantity: int = Field(ge=1, le=1000)
    discount_percent: int = Field(ge=0, le=100)


def _quote(context: Context, order: Order) -> Data:
    hundredths = order.unit_price_cents * order.quantity * (100 - order.discount_percent)
    return {"total_cents": (hundredths + 50) // 100}


quote_order = Tool(
    "quote_order",
    "Work out an order's total in cents, rounded half up. Use it for every price or quote.",
    Order,
    _quote,
    report=lambda order, data, language: TOTAL.say(language, **dict(order), **data),
)
order_summary = Tool(
    "order_summary",
    "Describe an order in words. Use it only when a description is asked for: it gives no total.",
    Order,
    lambda context, order: {"summary": SUMMARY.say("en", **dict(order))},
    report=lambda order, data, language: SUMMARY.say(language, **dict(order)),
)
