"""Tells a number from a numeral that is only a list's numbering or a manner of speaking.

Each function takes folded text and the place of a numeral in it.
"""

import re

from knowledge.figures.units import Unit, is_named, unit_at
from knowledge.numerals import ORDINALS, value_of

_BEFORE_ONE = (
    *("总有", "最后", *"统唯同这那每任某之单逐专另哪"),
    *("no ", "each ", "any ", "which ", "this ", "the "),
)
_AFTER_ONE = (
    *("次性", "年一度", "年四季", "天天", "部分", "本正", *"度块角毛"),
    *(" of ", " another", " day,"),
)
_WORDS = ("万一", "千万", "万万", "一一", "百", "千", "万", "亿", "零", "陆", "伍", "拾")
_PHRASES = ("十分", "四周", "四季", "三角", "五角大", "五角星", "二元论", "三位一体", "三天两头")
_LIMIT = (
    r"(?:最多|至多|至少|最少|只|仅|限|超过|only|at most|at least|up to|than|m of)[^,，。.;]{0,4}$"
)


def is_numbering(text: str, start: int, end: int) -> bool:
    """As in "2. Pay", 二、付款 and （2）付款."""
    if end - start > 2 or not re.compile(r"[.)、](?![\d一二三四五六七八九十])").match(text, end):
        return False
    before = ("\n" + text[:start]) if start < 12 else text[start - 12 : start]
    if re.search(r"\n[ >#*-]*\(?$", before):
        return True
    if text[end] == "." or value_of(text[start:end]) > 12:
        return False
    unit = unit_at(text, end + 1 + text.startswith(" ", end + 1))  # "seven (7) days" is a figure
    return bool(re.search(r"[:;。] ?\(?$", before)) or (before.endswith("(") and not unit)


def is_idiom(text: str, start: int, end: int, unit: Unit) -> bool:
    """As in 一般, 统一, 十分, 万一, 大陆 and "one of"."""
    numeral = text[start:end]
    if numeral in ("一", "one"):
        before = text.endswith(_BEFORE_ONE, 0, start) and not text.endswith("每单", 0, start)
        in_word = numeral == "一" and unit.name not in ("", "个") and not is_named(unit.name)
        in_word = in_word and not text.endswith("第", 0, start)
        return before or in_word or text.startswith(_AFTER_ONE, end)
    if numeral[0] in "十百千万" and text.endswith(("几", "数"), 0, start) and len(numeral) < 3:
        return numeral.strip("十百千万") == ""  # 数十人, but not 人数十二
    if numeral in _WORDS:
        amount = unit.dimension in ("money", "percent", "duration") or (
            numeral == "零" and unit.dimension != "count"  # 零度, but not 零件
        )
        return not amount or text.endswith(tuple("大队(:/"), 0, start)
    return text.startswith(_PHRASES, start) and not (
        text.startswith("十分钟", start) or re.match("四周[内后前的]", text[start : start + 3])
    )


def is_sure(text: str, start: int, end: int, unit: Unit) -> bool:
    """False where it may or may not be meant as a number: 一个, 三星, "first", "the two"."""
    numeral, before = text[start:end], text[max(0, start - 12) : start]
    measured = unit.dimension != "count"
    if numeral in ORDINALS:
        return ORDINALS[numeral] > 3 or (measured and numeral != "first")
    if numeral in ("一", "one"):
        ordinal = before.endswith(tuple("第上下"))
        return (measured and not (ordinal and unit.name in ("day", "year", "week"))) or bool(
            unit.name and re.search(_LIMIT, before)
        )
    if numeral[-1].isdecimal() or measured:
        return True
    if before.endswith(("the ", "these ", "those ", "这", "那")):
        return len(numeral) > 1 and numeral != "two"
    ordinal = before.endswith("第") and not text.startswith((",", "，", ":"), end)
    return len(numeral) > 1 or is_named(unit.name) or unit.name == "个" or ordinal
