"""Tells a row that a filter hid, which is read, from one that someone hid, which is not.

Excel saves both alike. So a hidden row that the filter would show was hidden by hand.
"""

import operator
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

# As XLSX names them, in the order in which XLS numbers them from 1.
COMPARISONS = {
    "lessThan": operator.lt,
    "equal": operator.eq,
    "lessThanOrEqual": operator.le,
    "greaterThan": operator.gt,
    "notEqual": operator.ne,
    "greaterThanOrEqual": operator.ge,
}


@dataclass
class Rule:
    """What one column is filtered by. One that holds nothing is of another kind, such as colour."""

    values: set[str] = field(default_factory=set)  # that were ticked in its list, in lower case
    conditions: list[tuple[str, str]] = field(default_factory=list)  # a comparison and its value
    needs_all: bool = False

    def surely_shows(self, text: str) -> bool:
        text = text.casefold()
        held = [_holds(text, comparison, it.casefold()) for comparison, it in self.conditions]
        return text in self.values or (any(held) and (all(held) or not self.needs_all))


@dataclass
class Filter:
    rows: range
    left: int  # its first column
    rules: dict[int, Rule] = field(default_factory=lambda: defaultdict(Rule))  # counted from `left`

    def may_hide(self, row: int, cells: dict[int, str]) -> bool:
        return row in self.rows and not all(
            rule.surely_shows(cells.get(self.left + at, "")) for at, rule in self.rules.items()
        )


def _holds(text: str, comparison: str, value: str) -> bool:
    with suppress(ValueError):
        return bool(COMPARISONS[comparison](float(text), float(value)))
    pattern = value.strip().replace("[", "[[]")  # only * and ? are wildcards
    matches = fnmatchcase(text, pattern)
    return matches if comparison == "equal" else comparison == "notEqual" and not matches
