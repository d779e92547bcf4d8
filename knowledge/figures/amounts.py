"""Numbers with their units, in folded text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from knowledge import numerals
from knowledge.figures.figure import Figure
from knowledge.figures.idioms import is_idiom, is_numbering, is_sure
from knowledge.figures.units import (
    NO_UNIT,
    PERCENT,
    Unit,
    counted_at,
    currency_before,
    is_named,
    unit_after,
    unit_of_label,
)
from knowledge.numerals import ARABIC, CHINESE, value_of, written

_HALF = Decimal("0.5")
_IMPLIED = {"a": Decimal(1), "an": Decimal(1), "half": _HALF, "半": _HALF}
_TIMES = {"once": 1, "twice": 2}
_STARTERS = {*numerals.ENGLISH, *_IMPLIED, *_TIMES}
_PARTS = {"half": 2, "半": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10, "成": 10}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "bn": 10**9}

_NUMBER = rf"(?P<chinese>{CHINESE})|(?P<digits>{ARABIC}|(?<![^ $])\.\d{{1,9}})|[a-z]+|半"
_PART = r"[ -]?(half|third|fifth|tenth|quarter(?=s? of)|半|成(?![员本功为立年人长绩交]))s?(?![a-z])"
_AND_A_HALF = r"[ -]and[ -]a[ -]half| ?1⁄2"
# Between an amount and the "a year" that makes it a rate: "3 visits", "$5 per seat".
_BEFORE_RATE = (
    r"(?: \w{3,20}s| (?:of|per)(?: (?!for|after|in|within|over|than|and|or)[a-z]{2,20}){1,3})? "
)
_THROUGH = ("-", "–", "—", "~", "〜", "至", "到", "to", "-to-")
_BESIDE = ("、", "/", "(", "或", "或者", "or", "and")


@dataclass(slots=True)
class _Amount:
    value: Decimal
    start: int
    end: int
    unit: Unit = NO_UNIT
    scale: int = 1  # the 万 of 5万, which the 3 of 3至5万 shares
    sure: bool = True


def amounts(text: str) -> Iterator[Figure]:
    found: list[_Amount] = []
    for match in re.finditer(_NUMBER, text):
        if match.lastgroup or match[0] in _STARTERS:
            last_end = found[-1].end if found else -1
            found += _read(text, match, last_end) if match.start() >= last_end else []
    for first, second in reversed(list(pairwise(found))):
        _share(first, second, text[first.end : second.start].strip())
    return (_figure(text, amount) for amount in found)


def _read(text: str, match: re.Match[str], last_end: int) -> list[_Amount]:
    word, (start, end) = match[0], match.span()
    if word in _TIMES:
        return [_Amount(Decimal(_TIMES[word]), start, end, Unit("time"), sure=word == "twice")]
    if word in _IMPLIED:
        return _implied(text, match, last_end)
    if not match["chinese"]:
        end = numerals.english_end(text, word, end)
    numeral = text[start:end]
    amount = _Amount(value_of(numeral), start, end, scale=numerals.scale_of(numeral))
    if is_numbering(text, start, end):
        amount.sure = False
        return [amount]
    if not _add_fraction(text, amount):
        _add_unit(text, amount)
        if is_idiom(text, start, end, amount.unit):
            return []
        amount.sure = is_sure(text, start, end, amount.unit)
    _add_sign(text, amount, last_end)
    if len(word) == 2 and numerals.is_spelt_out(word) and amount.unit.name != "折":
        sure = is_named(amount.unit.name)  # 两三天 is two or three days, 五一 a holiday
        return [
            _Amount(value_of(word[0]), start, start + 1, amount.unit, sure=sure),
            _Amount(value_of(word[1]), start + 1, amount.end, amount.unit, sure=sure),
        ]
    return [amount]


def _implied(text: str, match: re.Match[str], last_end: int) -> list[_Amount]:
    """Read "a week", "half an hour" and 半年."""
    word, (start, end) = match[0], match.span()
    if word == "half" and (article := re.compile(r"[ -]an?\b").match(text, end)):
        end = article.end()
    part = Decimal("0.25") if text.endswith("quarter of ", 0, start) else 1
    amount = _Amount(_IMPLIED[word] * part, start, end)
    _add_unit(text, amount)
    if amount.unit.dimension != "duration" or amount.unit.name in ("second", "quarter"):
        return [_Amount(Decimal(50), *match.span(), PERCENT, sure=False)] if word == "half" else []
    rate = last_end >= 0 and re.compile(_BEFORE_RATE).fullmatch(text, last_end, start)
    is_part = text.endswith(tuple("上下前后"), 0, start + (word != "半"))
    if is_part or (rate and word in ("a", "an")):
        return []  # 上半年, "$5 a month"
    return [amount]


def _add_fraction(text: str, amount: _Amount) -> bool:
    """Read 百分之二十, 三分之一, 1/3, "two thirds", 一半 and 三成, all as percentages."""
    top, bottom = amount.value, Decimal(0)
    if of := re.compile("分之|(?<=百)分(?=百)").match(text, amount.end):
        if match := re.compile(_NUMBER).match(text, of.end()):
            top, bottom = value_of(match[0]), top
    elif match := re.compile(r"[/⁄]([2-9]|10)(?![\d/]|\.\d)").match(text, amount.end):
        bottom = Decimal(match[1]) if top < int(match[1]) else bottom
    elif match := re.compile(_PART).match(text, amount.end):
        bottom = Decimal(_PARTS[match[1]]) if top < _PARTS[match[1]] else bottom
    if not (match and bottom):
        return False
    amount.value, amount.unit, amount.end = top * 100 / bottom, PERCENT, match.end()
    return True


def _add_unit(text: str, amount: _Amount) -> None:
    _add_half(text, amount, _AND_A_HALF)
    currency = currency_before(text, amount.start)
    short = re.compile(r"(?:k|m|bn?)(?![a-z/])").match(text, amount.end)
    if short and (currency or short[0] == "k"):
        amount.value, amount.end = amount.value * _SHORT_SCALES[short[0]], short.end()
    unit, end = unit_after(text, amount.end)
    if currency:
        amount.unit, amount.start = currency
        if unit.dimension == "money":  # the exact name counts: 新台币500元, $5 HKD
            amount.end = end
            amount.unit = unit if amount.unit.name == "USD" and unit.name != "CNY" else amount.unit
    elif unit.name:
        amount.value += _HALF if "个半" in text[amount.end : end] else 0
        amount.unit, amount.end = unit, end
        if unit.dimension == "duration":
            _add_half(text, amount, _AND_A_HALF + "|半")
    elif labelled := unit_of_label(text, amount.start):
        amount.unit, amount.value = labelled[0], amount.value * labelled[1]
    else:
        amount.unit = counted_at(text, amount.end, plural=amount.value != 1)


def _add_half(text: str, amount: _Amount, pattern: str) -> None:
    if half := re.compile(pattern).match(text, amount.end):
        amount.value, amount.end = amount.value + _HALF, half.end()


def _add_sign(text: str, amount: _Amount, last_end: int) -> None:
    before = text[max(0, amount.start - 7) : amount.start]
    sign = re.search(
        r"(?:零下|(?<![\d胜担])负|minus |−|(?<=[ (:=为是于])-|(?<![a-z\d])(-))$", before
    )
    if not sign or (sign[1] and amount.unit.dimension != "temperature"):
        return
    start = amount.start - len(sign[0])
    in_range = last_end >= 0 and sign[0] == "-" and not text[last_end:start].strip()
    if not in_range:
        amount.value, amount.start = -amount.value, start


def _share(first: _Amount, second: _Amount, joint: str) -> None:
    """In 3至5万元 and $5-10 the two ends have one unit."""
    if joint not in _THROUGH + _BESIDE:
        return
    if first.unit == NO_UNIT and second.sure:
        first.unit, first.sure = second.unit, True
    elif joint in _THROUGH and second.unit.dimension == "count" and not is_named(second.unit.name):
        second.unit = first.unit
    if first.unit == second.unit and first.scale == 1 and first.value * second.scale < second.value:
        first.value, first.scale = first.value * second.scale, second.scale


def _figure(text: str, amount: _Amount) -> Figure:
    value, (unit, dimension), start, end = amount.value, amount.unit, amount.start, amount.end
    may_be_year = 1000 <= value < 2200 and (unit in ("year", "second") or not is_named(unit))
    if may_be_year and re.fullmatch(r"[\d〇零一二三四五六七八九]{4}(?: ?年|s)?", text[start:end]):
        return Figure("date", written(value), "", "date", start, end)
    before = text[max(0, start - 3) : start]
    if text[end - 1] == "日" and re.search(r"(?:月的?|\0[-–~至到、]) ?$", before):
        unit, dimension = "号", "count"  # 每月5日 is the fifth, not five days
    elif unit == "折" and value >= 10:  # 85折 is 8.5折
        value /= 10
    elif unit in ("year", "hour") and value - int(value) == _HALF:  # 半年 is "six months"
        value, unit = (value * 12, "month") if unit == "year" else (value * 60, "minute")
    return Figure("number", written(value), unit, dimension, start, end, amount.sure)
