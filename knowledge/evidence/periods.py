"""The days that a text speaks of: March 2026, 2025年, Q1, last month."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from knowledge.dates import dates_in

_YEAR = (
    r"(?<![0-9a-z$£€¥.,/-])((?:19|20)[0-9]{2})"
    r"(?:年度?|(?![0-9a-z%元块个件人米]|[.,/-][0-9]| ?(?:yuan|dollars|usd|hours|words)))"
)
_QUARTER = r"(?:(?P<before>[12][0-9]{3})年? ?)?(?:\bq(?P<n>[1-4])|第?(?P<han>[一二三四1-4])季度)"
_RELATIVE = (
    r"\b(?:this|(?<!the )last) (?P<unit>week|month|quarter|year)\b"
    r"|\b(?:today|yesterday)\b"
    r"|(?:本|这个?|(?<![上以])上个?)(?P<han>周|星期|月|季度)|[今去]年|[今昨]天"
)
_UNITS = {"周": "week", "星期": "week", "月": "month", "季度": "quarter", "年": "year", "天": "day"}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Period(NamedTuple):
    first: date
    last: date
    start: int  # of its words in the text
    end: int


def periods_in(normal: str, today: date | None, year: int | None = None) -> list[Period]:
    """In order. A month, day or quarter without its year is in `year`, or else is left out."""
    found: list[Period] = []
    relative = _relative(normal, today) if today else ()
    for period in (*_quarters(normal, year), *_dated(normal, year), *relative):
        if not any(other.start < period.end and period.start < other.end for other in found):
            found.append(period)
    return sorted(found, key=lambda period: period.start)


def days_of(year: int, month: int = 0, day: int = 0) -> tuple[date, date] | None:
    """The first and the last day of a year, a month or a day, if there is such a one."""
    try:
        first = date(year, month or 1, day or 1)
    except ValueError:
        return None
    return (first, first) if day else _months(12 * year + first.month - 1, 1 if month else 12)


def _quarters(normal: str, year: int | None) -> Iterator[Period]:
    for match in re.finditer(rf"{_QUARTER}(?: (?:of )?(?P<after>[12][0-9]{{3}}))?", normal):
        number = "一二三四1234".index(match["n"] or match["han"]) % 4
        if own := int(match["before"] or match["after"] or year or 0):
            yield Period(*_months(12 * own + 3 * number, 3), *match.span())


def _dated(normal: str, year: int | None) -> Iterator[Period]:
    for written in dates_in(normal):
        days = days_of(written.year or year or 0, written.month, written.day)
        if days and not written.is_ambiguous:
            yield Period(*days, written.start, written.end)
    for match in re.finditer(_YEAR, normal):
        yield Period(*_months(12 * int(match[1]), 12), *match.span())


def _relative(normal: str, today: date) -> Iterator[Period]:
    for match in re.finditer(_RELATIVE, normal):
        back = not match[0].startswith(("this", "today", "本", "这", "今"))
        unit = match["unit"] or _UNITS.get(match["han"] or match[0][-1], "day")
        if size := _MONTHS_IN.get(unit):
            month = (12 * today.year + today.month - 1) // size * size
            yield Period(*_months(month - back * size, size), *match.span())
        elif unit == "week":
            monday = today - timedelta(today.weekday() + 7 * back)
            yield Period(monday, monday + timedelta(6), *match.span())
        else:
            yield Period(today - timedelta(back), today - timedelta(back), *match.span())


def _months(first: int, count: int) -> tuple[date, date]:
    """Their first day and their last. Months are counted from year 0."""
    start, stop = (date(month // 12, month % 12 + 1, 1) for month in (first, first + count))
    return start, stop - timedelta(1)
