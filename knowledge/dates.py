"""Dates, in the spellings that people use: those in a text, and one that is given as a setting."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from knowledge.errors import YoujuError
from knowledge.normalising import normalise
from knowledge.numerals import ALONE, SMALL, value_of

REPUBLIC_BEGAN = 1911  # 民国 years count from here

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?<![a-z])(?P<m>january|february|march|april|june|july|august|september|october|november"
    rf"|december|febr|sept|{_MONTHS.replace(' ', '|')})(?![a-z])"
)
_DAY = r"(?P<d>[0-3]?\d)(?:st|nd|rd|th)?(?![\d:%]|[.,]\d\d\d\b)"
# Each pattern has a cue that is quicker to look for, which also saves compiling most of them.
_DATES = (
    (r"\d[-/.]\d\d?[-/.]\d",
     r"(?<![\da-z./-])(?P<y>\d{4})([-/.])(?P<m>[01]?\d)\2(?P<d>[0-3]?\d)(?!\d)"),
    (r"\d[-/.]\d\d?[-/.]\d",
     r"(?<![\da-z./-])(?P<m>[0-3]?\d)([-/.])(?P<either>[0-3]?\d)\2(?P<y>\d{4})(?!\d)"),
    (r"\d{4}[-/][01]",
     r"(?<![\da-z./-])(?P<y>[12]\d{3})[-/](?P<m>0\d|1[0-2])(?![-/]?\d)"),
    ("月",
     rf"{ALONE}(?:(?:(?P<y>[\d〇零一二三四五六七八九]{{4}})|民国 ?(?P<republic>{SMALL})) ?年 ?)?"
     rf"(?P<m>{SMALL}) ?月份?(?: ?(?P<d>{SMALL}) ?(?:[日号]|(?=[-–~至到]{SMALL}[日号])))?"),
    (_MONTHS.replace(" ", "|"),
     rf"(?:(?<![\d.,:⁄]){_DAY}(?: of |[ -])?)?{_MONTH}"
     rf"(?(d)|(?:\.? (?:the )?{_DAY.replace('<d>', '<later>')})?)"
     r"(?:(?:\.?,? |,|-| of )(?P<y>[12]\d{3}|\d{4}$)(?!\d))?"),
)  # fmt: skip
_CLOCK = r"(?:t|\s+)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m|z|[+-]\d\d(?::?\d\d)?)?$"


class WrittenDate(NamedTuple):
    year: int  # 0 if it is left out, as is the day
    month: int
    day: int
    is_ambiguous: bool  # 1/5/2026 is in January in one country, and in May in another
    start: int
    end: int


def dates_in(normal: str) -> Iterator[WrittenDate]:
    """May overlap; of two that do, the first is right."""
    for cue, pattern in _DATES:
        if re.search(cue, normal):
            yield from filter(None, map(_date, re.finditer(pattern, normal)))


def parse_date(value: object) -> date:
    """Raises a YoujuError if it is no whole date, or could be two (01/02/2026)."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    shown = str(value)[:40]
    text, days = _as_in_prose(shown), set()
    for year, month, day, is_ambiguous, *span in dates_in(text):
        if span == [0, len(text)]:
            with suppress(ValueError):
                days.add(date(year, month, day))
                if is_ambiguous:
                    days.add(date(year, day, month))
    if len(days) > 1:
        first, second = sorted(days)
        raise YoujuError(
            "BAD_DATE",
            f"{shown!r} could mean {first} or {second}. Write the year first, as these are.",
            f"{shown!r} 可能是 {first}，也可能是 {second}。请按“年-月-日”书写。",
        )
    if not days:
        raise YoujuError(
            "BAD_DATE",
            f"{shown!r} is not a date. Write year, month and day, such as 2026-01-31.",
            f"{shown!r} 不是日期。请写明年、月、日，例如 2026-01-31。",
        )
    return days.pop()


def _as_in_prose(value: str) -> str:
    """Standing alone, a date may have any separators or none, its year first, and a time of day."""
    text = re.sub(_CLOCK, "", normalise(value).strip().replace("○", "〇"))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    if not text.isascii():
        parts = re.findall(r"(?:民国 ?)?[^ .,/\\_年月日号。-]+", text)
        return "{}年{}月{}日".format(*parts) if len(parts) == 3 else text
    parts = re.findall(r"\d+(?:st|nd|rd|th)?|[^\s\d.,/\\_-]+", text)
    if all(map(str.isdecimal, parts)):
        return "-".join(parts)
    return " ".join(sorted(parts, key=lambda part: len(part) == 4 and part.isdecimal()))


def _date(match: re.Match[str]) -> WrittenDate | None:
    parts, name = match.groupdict(), match["m"]
    year = int(value_of(parts["y"] or "0"))
    if parts.get("republic"):
        year = REPUBLIC_BEGAN + int(value_of(parts["republic"]))
    month = _MONTHS.split().index(name[:3]) + 1 if name[:3] in _MONTHS else int(value_of(name))
    day = int(value_of(parts.get("d") or parts.get("later") or parts.get("either") or "0"))
    if parts.get("either") and month > 12:
        month, day = day, month
    if not (1 <= month <= 12 and day <= 31):
        return None
    if name.isalpha() and name.isascii() and not year and _is_common_word(match, day):
        return None
    is_ambiguous = bool(parts.get("either")) and day <= 12 and day != month
    return WrittenDate(year, month, day, is_ambiguous, *match.span())


def _is_common_word(match: re.Match[str], day: int) -> bool:
    """As in "you may march" and "up to 5 may be returned"."""
    text, name = match.string, match["m"]
    if name == "may" and text.startswith((" be ", " not ", " have ", " apply"), match.end()):
        return True
    leads = ("in ", "of ", "from ", "until ", "by ", "since ", "to ", "early ", "late ")
    return (
        not day
        and (len(name) == 3 or name == "march")
        and not text.endswith(leads, 0, match.start())
    )
