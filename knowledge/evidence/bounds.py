"""The bounds that a text sets on an amount or a date: over $500, 3月以后, last month."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from knowledge.evidence.periods import periods_in
from knowledge.figures import Figure, amount_of, figures

Value = Decimal | int  # an amount, or a day's ordinal

REACH = 50  # characters around a figure, in which its bound is worded
_NO_FIGURE = r"(?! (?:to |than )?[$£€¥]?[0-9])"  # "and up to $900" sets a bound of its own
# For each sign, the words before a figure and the words after one. The first that fits counts.
_RANGE = {
    "≥": ("between", r"to|[-–~到至]"),
    "≤": (r"to|(?<=.)[-–~到至]", "之?间"),
}
_OF_AMOUNTS = {
    "≥": (
        r"at least|not? less than|>=|≥|不[低少小]于|至少|(?<![不未])满",
        f"(?:or|and) (?:more|above|over|up|older){_NO_FIGURE}|[及或]?以上",
    ),
    "≤": (
        r"at most|up to|not? more than|<=|≤|不[高多大]于|不超过",
        f"(?:or|and) (?:less|fewer|under|below){_NO_FIGURE}|[及或]?以[下内]",
    ),
    ">": (r"over|above|exceed(?:s|ing)?|(?:more|greater|higher|larger) than|>|超过|[高多大]于", ""),
    "<": (r"under|below|(?:less|fewer|lower|smaller) than|<|[低少小]于|不到|不足|[不未]满", ""),
}
_OF_DAYS = {
    "≥": ("since|on or after", "起|以来|至今|onwards?"),
    "≤": ("until|up to|by|on or before|截[至止]到?", "为止"),
    ">": ("after|later than|晚于", "[之以]?后"),
    "<": ("before|earlier than|prior to|早于", "[之以]?前"),
}
_YEARS = r"(?<![0-9$])(?:19|20)[0-9]{2} ?(?:and|to|-|~|到|至) ?(?:19|20)[0-9]{2}(?![0-9])"
_HOLDS: dict[str, Callable[[Value, Value, Value], bool]] = {
    "≥": lambda value, least, most: value >= least,
    "≤": lambda value, least, most: value <= most,
    ">": lambda value, least, most: value > most,
    "<": lambda value, least, most: value < least,
    "=": lambda value, least, most: least <= value <= most,
}


class Bound(NamedTuple):
    sign: str
    least: Value  # the two differ for a period
    most: Value
    said: str
    start: int  # of all its words in the text
    end: int
    figure: Figure | None = None  # of an amount

    def admitted(self, values: Mapping[str, Value]) -> set[str]:
        holds = _HOLDS[self.sign]
        return {cell for cell, value in values.items() if holds(value, self.least, self.most)}

    def is_met(self, amount: Decimal) -> bool:
        """By an amount in the unit that `amount_of` gives for its figure."""
        limit = Decimal(amount_of(self.figure)[0]) if self.figure else self.least
        return _HOLDS[self.sign](amount, limit, limit)


def amount_bounds(normal: str) -> Iterator[Bound]:
    # Four digits may be a year. "Over 2000" is none, and "between 2024 and 2025" is no amount.
    signs = [_OF_AMOUNTS] if re.search(_YEARS, normal) else [_OF_AMOUNTS, _RANGE]
    for figure in figures(normal):
        said = normal[figure.start : figure.end]
        is_amount = figure.kind == "number" or (figure.kind == "date" and said.isdecimal())
        if is_amount and (signed := _signed(normal, figure.start, _end_of(figure, normal), signs)):
            value = Decimal(figure.value)
            yield Bound(signed[0], value, value, said, *signed[1:], figure)


def day_bounds(normal: str, today: date, year: int | None) -> Iterator[Bound]:
    for first, last, start, end in periods_in(normal, today, year):
        sign, start, end = _signed(normal, start, end, [_OF_DAYS, _RANGE]) or ("=", start, end)
        edges = {"≥": [first], "<": [first], "≤": [last], ">": [last]}.get(sign, [first, last])
        said = " – ".join(dict.fromkeys(map(str, edges)))
        yield Bound(sign, first.toordinal(), last.toordinal(), said, start, end)


def _end_of(figure: Figure, normal: str) -> int:
    """After the noun that it counts, as in "200 seats or more"."""
    counts = figure.dimension == "count" and figure.unit
    noun = re.compile(f" {figure.unit}s?").match(normal, figure.end) if counts else None
    return noun.end() if noun else figure.end


def _signed(
    normal: str, start: int, end: int, tables: list[dict[str, tuple[str, str]]]
) -> tuple[str, int, int] | None:
    """The sign that the words around a figure give it, and where they all start and end."""
    first = max(0, start - REACH)
    ahead, behind = normal[first:start], normal[end : end + REACH]
    if _RANGE in tables and re.search(r"\bbetween (?:(?! and ).)* and $", ahead):
        return "≤", start, end
    for sign, (before, after) in (item for table in tables for item in table.items()):
        lead = re.search(f"(?!(?<=[a-z])[a-z])(?:{before}) ?$", ahead)
        tail = after and re.match(f"(?:\\(含\\))? ?(?:{after})(?![a-z])", behind)
        if lead or tail:
            return sign, first + lead.start() if lead else start, end + (tail.end() if tail else 0)
    return None
