"""Days of the week and times of day, in folded text."""

import re
from collections.abc import Iterator

from knowledge.figures.figure import Figure
from knowledge.numerals import ALONE, SMALL, value_of

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = (
    rf"(?<![a-z])({'|'.join(_WEEKDAYS)})s?(?![a-z])"
    r"|(?<![\d一两二三四五六七八九十])(?:周|星期|礼拜)([一二三四五六日]|(?<!周)天)(?![次天个十百常]|小时)"
)
_PERIOD = "凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|夜间|早|晚"
_TIME = (
    rf"(?:(?P<period>{_PERIOD}) ?)?{ALONE}(?<!\d:)(?P<h>{SMALL})"
    r"(?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?!\d)"
    rf"| ?(?P<mark>[点时])(?:(?P<part>半|[一三]刻)| ?(?P<zh>{SMALL}) ?分|(?P<two>\d\d)|[钟整])?"
    r"|(?= ?[ap]\.?m\b)| o['’]clock)(?: ?(?P<half>[ap])\.?m\b)?"
)


def weekdays(text: str) -> Iterator[Figure]:
    if any(cue in text for cue in ("day", "周", "星期", "礼拜")):
        for match in re.finditer(_WEEKDAY, text):
            day = match[1] or _WEEKDAYS["一二三四五六日".find(match[2])]
            yield Figure("date", day, "", "date", *match.span())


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
