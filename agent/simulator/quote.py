"""Read the order, and have it priced."""

import re

from agent.outcome import Done, Outcome, Stopped
from agent.profiles.json_input import from_fields, from_json
from agent.run import Run
from agent.simulator.steps import Script, call
from agent.simulator.wording.orders import order_in
from tools.orders import Order, order_summary, quote_order
from tools.tool import Rejected

DESCRIBE = r"(?i)summar|describe|摘要|描述|概述|[总總][结結]"


def script(run: Run) -> Script[Outcome]:
    question = run.request.question
    try:
        order = from_json(Order, question) or from_fields(Order, order_in(question))
    except Rejected as refusal:
        return Stopped(refusal)
    yield from call(run, quote_order.name, **dict(order))
    if re.search(DESCRIBE, question):
        yield from call(run, order_summary.name, **dict(order))
    return Done()
