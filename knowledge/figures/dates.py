"""Dates, days of the week and times of day, in folded text."""

import re
from collections.abc import Iterator

from knowledge.figures.figure import Figure
from knowledge.numerals import value_of

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = (
    r"(?<![a-z])(?P<m>january|february|march|april|june|july|august|september|october|november"
    rf"|december|sept|{_MONTHS.replace(' ', '|')})(?![a-z])"
)
_DAY = r"(?P<d>[0-3]?\d)(?:st|nd|rd|th)?(?![\d:%]|[.,]\d\d\d\b)"
_SMALL = r"[\d一二三四五六七八九十廿卅两零]{1,3}"
_ALONE = r"(?<![\d.⁄一二三四五六七八九十两百千万第])"
# Each pattern has a cue that is quicker to look for, which also saves compiling most of them.
_DATES = (
    (r"\d[-/.]\d\d?[-/.]\d",
     r"(?<![\da-z./-])(?P<y>[12]\d{3})([-/.])(?P<m>[01]?\d)\2(?P<d>[0-3]?\d)(?!\d)"),
    (r"\d[-/.]\d\d?[-/.]\d",
     r"(?<![\da-z./-])(?P<m>[0-3]?\d)([-/.])(?P<either>[0-3]?\d)\2(?P<y>[12]\d{3})(?!\d)"),
    (r"\d{4}[-/][01]",
     r"(?<![\da-z./-])(?P<y>[12]\d{3})[-/](?P<m>0\d|1[0-2])(?![-/]?\d)"),
    ("月",
     rf"{_ALONE}(?:(?P<y>[\d〇零一二三四五六七八九]{{4}}) ?年 ?)?(?P<m>{_SMALL}) ?月份?"
     rf"(?: ?(?P<d>{_SMALL}) ?(?:[日号]|(?=[-–~至到]{_SMALL}[日号])))?"),
    (_MONTH,
     rf"(?:(?<![\d.,:⁄]){_DAY}(?: of |[ -])?)?{_MONTH}"
     rf"(?(d)|(?:\.? (?:the )?{_DAY.replace('<d>', '<later>')})?)"
     r"(?:(?:\.?,? |,|-| of )(?P<y>[12]\d{3})(?!\d))?"),
)  # fmt: skip
_WEEKDAY = (
    rf"(?<![a-z])({'|'.join(_WEEKDAYS)})s?(?![a-z])"
    r"|(?<![\d一两二三四五六七八九十])(?:周|星期|礼拜)([一二三四五六日]|(?<!周)天)(?![次天个十百常]|小时)"
)
_PERIOD = "凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|夜间|早|晚"
_TIME = (
    rf"(?:(?P<period>{_PERIOD}) ?)?{_ALONE}(?<!\d:)(?P<h>{_SMALL})"
    r"(?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?!\d)"
    rf"| ?(?P<mark>[点时])(?:(?P<part>半|[一三]刻)|(?P<zh>{_SMALL})分|(?P<two>\d\d)|[钟整])?"
    r"|(?= ?[ap]\.?m\b)| o['’]clock)(?: ?(?P<half>[ap])\.?m\b)?"
)


def dates(text: str) -> Iterator[Figure]:
    """May overlap; of two that do, the first is right."""
    for cue, pattern in _DATES:
        if re.search(cue, text):
            yield from filter(None, map(_date, re.finditer(pattern, text)))
    if any(cue in text for cue in ("day", "周", "星期", "礼拜")):
        for match in re.finditer(_WEEKDAY, text):
            day = match[1] or _WEEKDAYS["一二三四五六日".find(match[2])]
            yield Figure("date", day, "", "date", *match.span())


def _date(match: re.Match[str]) -> Figure | None:
    parts = match.groupdict()
    year, name = parts["y"] and int(value_of(parts["y"])), parts["m"]
    month = _MONTHS.split().index(name[:3]) + 1 if name[:3] in _MONTHS else int(value_of(name))
    day = int(value_of(parts.get("d") or parts.get("later") or parts.get("either") or "0"))
    if parts.get("either") and month > 12:
        month, day = day, month
    elif parts.get("either") and day <= 12 and day != month:
        # 1/5/2026 is January in one country and May in another, so it equals only itself.
        return Figure("date", f"{month}/{day}/{year}", "", "date", *match.span())
    if not (1 <= month <= 12 and day <= 31):
        return None
    if name.isalpha() and name.isascii() and not year and _is_common_word(match, day):
        return None
    value = f"{year or '-'}-{month:02}" + (f"-{day:02}" if day else "")
    return Figure("date", value, "", "date", *match.span())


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


def times(text: str) -> Iterator[Figure]:
    if not re.search(r"\d:\d|[点时]|[\d ][ap]\.?m\b|clock", text):
        return
    period, last_end = "", 0
    for match in re.finditer(_TIME, text):
        in_range = text[last_end : match.start()].strip() in ("至", "到", "-", "~")
        period = match["period"] or match["half"] or (period if in_range else "")
        hour = int(value_of(match["h"]))
        minute = {"半": 30, "一刻": 15, "三刻": 45}.get(match["part"]) or int(
            value_of(match["m"] or match["zh"] or match["two"] or "0")
        )
        # Without more to go on, 一点, 三点 and 一时 are "a little", "three points" and "a while".
        vague = not (period or match["h"].isdecimal()) and match[0][-1] in "点时"
        if hour > 24 or minute > 59 or (vague and (hour < 6 or _is_decimal(text, match.end()))):
            continue
        hour = _of_24(hour, period)
        value = f"{hour:02}:{minute:02}" + (f":{match['s']}" if int(match["s"] or 0) else "")
        last_end = match.end()
        yield Figure("time", value, "", "time", *match.span())


def _of_24(hour: int, period: str) -> int:
    if hour == 12:
        return 0 if period in ("a", "凌晨", "晚上", "晚间", "夜间", "晚") else 12
    late = period in ("p", "下午", "傍晚", "晚上", "晚间", "晚") or (period == "中午" and hour < 3)
    return hour + 12 if hour < 12 and (late or (period == "夜间" and hour > 5)) else hour


def _is_decimal(text: str, end: int) -> bool:
    return text[end - 1] == "点" and text.startswith(tuple("零一二三四五六七八九"), end)
