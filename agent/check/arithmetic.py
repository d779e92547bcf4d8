"""Redoes the one step of arithmetic by which a claim may have reached a figure."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations, permutations

from knowledge.figures import Figure

MAX_OPERANDS = 8
MAX_ADDED = 4

# What everybody knows of the calendar and the clock may be an operand too.
_CONSTANTS = {("12", "month"), ("52", "week"), ("7", "day"), ("24", "hour"), ("60", "minute")}
_RATES = {("yearly", "monthly"): 12, ("yearly", "quarterly"): 4, ("quarterly", "monthly"): 3}


def is_constant(figure: Figure) -> bool:
    return (figure.value, figure.unit) in _CONSTANTS


def rates_between(periods: Set[str]) -> list[Figure]:
    """The 12 that a claim need not name to turn a sum for a year into one for a month."""
    rates = (rate for pair, rate in _RATES.items() if periods >= set(pair))
    return [Figure("number", str(rate), "倍", "count", 0, 0) for rate in rates]


def operands_of(result: Figure, named: Sequence[Figure]) -> tuple[Figure, ...]:
    """Those of the claim's other figures that give this one. None, if no sum of them does."""
    nearest = sorted(named, key=lambda figure: abs(figure.start - result.start))[:MAX_OPERANDS]
    numbers = [figure for figure in nearest if figure.kind == "number"]
    if result.kind == "date":
        starts = (figure for figure in nearest if figure.kind == "date")
        pairs = ((start, span) for start in starts for span in numbers)
        return next((pair for pair in pairs if result.value in _days_from(*pair)), ())
    if result.kind != "number":
        return ()
    wanted = Decimal(result.value)
    for one, other in permutations(numbers, 2):
        if any(_rounds_to(value, wanted) for value in _results(one, other, result)):
            return one, other
    alike = [figure for figure in numbers if _adds_to(figure, result)]
    sums = (added for size in range(2, MAX_ADDED + 1) for added in combinations(alike, size))
    return next((added for added in sums if sum(Decimal(f.value) for f in added) == wanted), ())


def _results(one: Figure, other: Figure, result: Figure) -> Iterator[Decimal]:
    """What the two give, in the unit of the result."""
    left, right = Decimal(one.value), Decimal(other.value)
    if other.dimension == "percent" and one.dimension != "percent":
        share = right / {"%": 100, "折": 10, "‰": 1000}.get(other.unit, 100)
        if _adds_to(one, result):
            yield from (left * share, left * (1 - share), left * (1 + share))
    elif one.unit == other.unit and one.unit:
        if _adds_to(one, result):
            yield left - right
        elif right and result.dimension in ("count", "percent"):
            yield left / right * (100 if result.unit == "%" else 1)
    elif _adds_to(one, result):
        yield from (left * right, left / right if right else left)
        if not (one.unit and other.unit):
            yield left - right


def _adds_to(figure: Figure, result: Figure) -> bool:
    """In "4 + 3 = 7 days" the units are left out."""
    return figure.unit == result.unit or not (figure.unit and result.unit)


def _rounds_to(value: Decimal, wanted: Decimal) -> bool:
    """Exactly, or to the cent."""
    with suppress(ArithmeticError):
        return wanted in (value, value.quantize(Decimal("0.01"), ROUND_HALF_UP))
    return False


def _days_from(start: Figure, span: Figure) -> list[str]:
    """The dates that lie so many days or weeks before and after. Some count the first day."""
    days = {"day": 1, "week": 7}.get(span.unit, 0) * Decimal(span.value)
    has_year = start.value[0] != "-"
    with suppress(ValueError, OverflowError):
        first = date.fromisoformat(start.value if has_year else f"2001{start.value[1:]}")
        ends = [str(first + timedelta(int(n))) for n in (days, days - 1, -days) if days]
        return [f"-{end[4:]}" for end in ends] + ends * has_year
    return []
