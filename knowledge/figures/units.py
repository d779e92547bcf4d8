"""Finds a number's unit in folded text: after it, before it, or in the name of its column."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from knowledge.figures.unit_names import MEASURE_WORDS, NAMES
from knowledge.numerals import ENGLISH, scale_of

# After a number, these are not the thing that it counts.
_PARTICLES = "的至到和与或及是为在以左上之等了时后前内可不并而被由也就都比对起"
# What may stand between a number and its unit: the "th" of "7th day", the 多个 of 30多个月.
_GAP = r"(?:st|nd|rd|th)?[)*_+]{0,3}\s{0,3}(?:- ?)?(?:[多余几]?个半?多? ?|[多余几整])?"
_ADJECTIVES = (
    r"(?:more|full|whole|single|extra|additional) "
    r"|(?:(?!(?:and|for|the|per|within|over|after|few|many|several|some) )"
    r"[a-z-]{2,15}[a-rt-z] ){1,2}?"
    r"(?=(?:business |working )?(?:minute|hour|day|week|month|year)s\b)"
)


class Unit(NamedTuple):
    name: str
    dimension: str = "count"


NO_UNIT = Unit("")
PERCENT = Unit("%", "percent")


@cache
def units() -> dict[str, Unit]:
    table = {word: Unit(word) for word in MEASURE_WORDS}
    for dimension, lines in NAMES.items():
        for line in lines.strip().splitlines():
            names = line.strip().split(", ")
            table |= dict.fromkeys(map(str.lower, names), Unit(names[0], dimension))
    return table


def is_named(unit: str) -> bool:
    """Whether it is a unit of its own, unlike 个 and the nouns that `counted_at` gives."""
    return unit != "个" and unit.lower() in units()


def unit_at(text: str, start: int) -> tuple[Unit, int] | None:
    """The longest name of a unit that begins at `start`, and where it ends."""
    ahead = text[start : start + 21].replace("-", " ")
    for name, unit in _by_initial().get(ahead[:1], ()):
        size = len(name)
        if ahead.startswith(name) and not (_in_word(name[-1]) and _in_word(ahead[size : size + 1])):
            return unit, start + size
    return None


@cache
def _by_initial() -> dict[str, list[tuple[str, Unit]]]:
    """The names and their plurals, the longest first."""
    names = {f"{name}s": unit for name, unit in units().items() if name[1:]} | units()
    found = defaultdict(list)
    for name in sorted(names, key=len, reverse=True):
        found[name[0]].append((name, names[name]))
    return found


def unit_after(text: str, end: int) -> tuple[Unit, int]:
    """The unit of a number that stops at `end`, and where that unit ends."""
    gap = re.compile(_GAP).match(text, end)
    assert gap  # all of it is optional
    found = unit_at(text, gap.end())
    if "个" in gap[0] and (not found or found[0].dimension not in ("duration", "percent")):
        return Unit("个"), gap.end()  # 3个元素 is no money
    words = None if found else re.compile(_ADJECTIVES).match(text, gap.end())
    if words and ENGLISH.isdisjoint(words[0].split()):
        found = unit_at(text, words.end())  # "15 paid vacation days"
    return found or (NO_UNIT, end)


def currency_before(text: str, end: int) -> tuple[Unit, int] | None:
    """The currency that is named just before `end`, as in NT$500 and 人民币500, and its start."""
    end -= text[end - 1 : end] == " "
    for start in range(max(0, end - 3), end):
        name = text[start:end]
        if (unit := units().get(name)) and unit.dimension == "money":
            leads = name[-1] in "$¥€£₩₹币" or name in (unit.name.lower(), "rmb", "ntd")
            if leads and not (_in_word(name[0]) and _in_word(text[start - 1 : start])):
                return unit, start
    return None


def unit_of_label(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit and scale of a cell at `start`: "Fee (USD): 5", 金额(万元): 5, 天数: 7."""
    if ":" not in text[max(0, start - 2) : start]:
        return None
    label = text[max(0, start - 40) : start].rstrip(": ")
    named = re.search(
        r"(?:\((?:in |单位:)?|/)([万亿]?)([^()]+)\)?$|()([天月年周次人件]|小时)[数限]$", label
    )
    if named:
        found = unit_at(named[2] or named[4], 0)
        unit = found[0] if found else NO_UNIT
        scale = scale_of(named[1] or named[0].rstrip("s)"))
        return (unit, scale) if found or scale > 1 else None
    plural = re.search(r"\b(?:business |working )?(?:day|hour|minute|week|month|year)(?=s$)", label)
    return (units()[plural[0]], 1) if plural else None


def counted_at(text: str, start: int, *, plural: bool) -> Unit:
    """What a number without a unit counts: the "coupon" of "3 coupons", the 国 of 三国."""
    following = text[start : start + 1]
    if "一" <= following <= "鿿" and following not in _PARTICLES:
        return Unit(following)
    noun = re.compile(r" (?!(?:was|has|does|and|per|for|the)\b)([a-z]{2,20}[^\Wisu])(s?)\b").match(
        text, start
    )
    return Unit(noun[1]) if noun and bool(noun[2]) == plural else NO_UNIT


def _in_word(character: str) -> bool:
    return "a" <= character <= "z"
