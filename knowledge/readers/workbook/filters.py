"""Tells a row that a filter hid, which is read, from one that someone hid, which is not.

Excel saves both alike. So a hidden row that the filter would show was hidden by hand.
"""

import operator
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from fnmatch import fnmatchcase
from typing import Any

from knowledge.readers.workbook.worksheet import PLAIN, Filter, Worksheet

# As XLSX names them, in the order in which XLS numbers them from 1.
COMPARISONS = {
    "lessThan": operator.lt,
    "equal": operator.eq,
    "lessThanOrEqual": operator.le,
    "greaterThan": operator.gt,
    "notEqual": operator.ne,
    "greaterThanOrEqual": operator.ge,
}


def hidden_by_hand(sheet: Worksheet) -> set[int]:
    hidden = sheet.hidden_rows & sheet.values.keys()
    for it in sheet.filters:
        inside = {row for row in hidden if row in it.rows}
        shown = _by_colour(sheet, it) if it.by_colour else _by_value(sheet, it, inside)
        hidden -= inside.difference(shown)
    return hidden


def _by_value(sheet: Worksheet, rule: Filter, rows: set[int]) -> Iterator[int]:
    for row in rows:
        value = sheet.value(row, rule.column)
        text = sheet.text(value, row, rule.column).casefold()
        held = [_holds(value, text, how, it.casefold()) for how, it in rule.conditions]
        if text in rule.values or (any(held) and (all(held) or not rule.needs_all)):
            yield row


def _holds(value: Any, text: str, comparison: str, bound: str) -> bool:
    if isinstance(value, date):  # which a filter knows by its number
        value = (datetime.fromisoformat(str(value)) - datetime(1899, 12, 30)) / timedelta(1)
    with suppress(ValueError, TypeError):
        return bool(COMPARISONS[comparison](float(value), float(bound)))
    pattern = bound.strip().replace("[", "[[]")  # only * and ? are wildcards
    matches = fnmatchcase(text, pattern)
    return matches if comparison == "equal" else comparison == "notEqual" and not matches


def _by_colour(sheet: Worksheet, rule: Filter) -> list[int]:
    """The rows with the colours of one that shows. None if all have: a condition colours them."""
    looks = {row: sheet.looks.get((row, rule.column), PLAIN) for row in sheet.values}
    colours = {row: (it.font.ink, it.fill) for row, it in looks.items() if row in rule.rows}
    shown = {it for row, it in colours.items() if row not in sheet.hidden_rows}
    alike = [row for row, it in colours.items() if it in shown]
    return alike if len(alike) < len(colours) else []
