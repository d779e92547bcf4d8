"""Read the order, and have it priced. Every number must find its place, or it is not understood."""

from decimal import Decimal

from agent.outcome import Done, Outcome, Stopped
from agent.profiles.json_question import from_fields, from_json
from agent.profiles.quote import numbers_in
from agent.run import Run
from agent.simulator.filler_words import has
from agent.simulator.scripting import Script, call
from knowledge.normalising import fold
from tools.orders import Order, order_summary, quote_order
from tools.tool import Rejected

LONGEST = 500  # characters

DESCRIBE = r"summar|describe|摘要|描述|概述|总结"
QUANTITY = (
    r"(?:数量|quantity|qty|[x×*买]|buy|order|quote|for)(?:[ :=是为]|is|of)*#|# ?(?:[x×*@]|at\b)"
)
JUST_ONE = r"(?<!each )\bone\b|(?<![元块分])一[件个台本套只箱](?!\d|报价)"
OFF = r"(?<![无没有不])(?<!不打)折|优惠|减|便宜|off\b|\bless|(?<!no )(?<!out )(?<!out a )discount"
NOT_READ = (  # what changes a price, and is no number of its own
    r"[元块][一二两三四五六七八九](?![共件个台份本套只箱盒瓶张])|半价|half|税|运费|tax|shipping"
    r"|(?<!\w)-\d|(?:总价|共|total(?: of)?)\W*[\d.,]+ ?(?:[元块分,.]|cents|$)"
)


def script(run: Run) -> Script[Outcome]:
    question = run.request.question
    try:
        order = from_json(Order, question) or from_fields(Order, order_in(question))
    except Rejected as refusal:
        return Stopped(refusal)
    yield from call(run, quote_order.name, **dict(order))
    if has(DESCRIBE, fold(question)):
        yield from call(run, order_summary.name, **dict(order))
    return Done()


def order_in(question: str) -> dict[str, int | float] | None:
    text = fold(question)
    if len(text) > LONGEST or has(NOT_READ, text):
        return None
    numbers: dict[str, Decimal] = {}
    for field, value, figure in (each for each in numbers_in(question) if each.figure.sure):
        is_labelled = has(QUANTITY, f"{text[: figure.start]}#{text[figure.end :]}")
        counts = figure.dimension == "count" and figure.unit
        field = field or ("quantity" if counts or is_labelled else None)
        if not field or field in numbers:
            return None
        numbers[field] = value
    if has(JUST_ONE, text):
        numbers.setdefault("quantity", Decimal(1))
    has_both = {"unit_price_cents", "quantity"} <= numbers.keys()
    if not has_both or ("discount_percent" in numbers) != has(OFF, text):
        return None
    exact = {name: int(n) if n == int(n) else float(n) for name, n in numbers.items()}
    return {"discount_percent": 0, **exact}
