"""A day, in the spellings that people use for one."""

import re
import unicodedata
from datetime import date, datetime

from knowledge.errors import YoujuError

_MONTHS = "january february march april may june july august september october november december"
_CLOCK = r"(?:t|\s+)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m|z|[+-]\d\d(?::?\d\d)?)?$"
_DIGITS = dict(zip("〇○零一二三四五六七八九", "000123456789", strict=True))


def parse_date(value: object) -> date:
    """Raises a YoujuError if it is no whole date, or could be two (01/02/2026)."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    shown = str(value)[:40]
    days = set()
    for year, month, day in _readings(_plain(shown)):
        try:
            days.add(date(year, month, day))
        except (ValueError, OverflowError):
            continue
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


def _plain(text: str) -> str:
    """With ASCII digits, and without a time of day or the endings of 1st and 2nd."""
    text = unicodedata.normalize("NFKC", text).lower().strip()
    text = "".join(_DIGITS.get(character, character) for character in text)
    text = re.sub(r"(\d?)十(\d?)", lambda ten: (ten[1] or "1") + (ten[2] or "0"), text)
    text = re.sub(r"^民[国國]\s*(\d+)", lambda year: str(int(year[1]) + 1911), text)
    return re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", re.sub(_CLOCK, "", text))


def _readings(text: str) -> list[tuple[int, int, int]]:
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        text = "-".join(compact.groups())
    parts = re.findall(r"\d+|[^\s\d.,/\\_年月日号號–—-]+", text)
    years = [part for part in parts if part.isdecimal() and len(part) == 4]
    if len(parts) != 3 or len(years) != 1:
        return []
    first, second = (part for part in parts if part not in years)
    orders = [(first, second), (second, first)]
    if parts[0] in years and second.isdecimal():
        orders.pop()  # nobody writes year, day, month
    return [(int(years[0]), _month(month), int(day)) for month, day in orders if day.isdecimal()]


def _month(word: str) -> int:
    if word.isdecimal():
        return int(word)
    names = enumerate(_MONTHS.split(), 1)
    return next((number for number, name in names if len(word) > 2 and name.startswith(word)), 0)
