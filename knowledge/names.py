"""Whether a name or a value stands, whole, in a text: sensor-a1 is not in sensor-a10."""

import re
from collections.abc import Iterable
from itertools import pairwise

from knowledge.codes import AFTER, BEFORE
from knowledge.normalising import fold, squashed

NUMERAL = "[0-9零一二三四五六七八九十百两]"


def whole(value: str) -> str:
    """A pattern for exactly this value, where it is no part of a longer one."""
    return _bounded(value, re.escape(value))


def named_in(text: str, names: Iterable[str]) -> list[str]:
    """In the text's order, however each is cased or hyphenated. One that stands only inside
    another of the names is not named: 水泵 in 东区水泵."""
    text, letters = fold(text), squashed(text)
    found = [
        (*match.span(), name)
        for name in set(names)
        if squashed(name) and squashed(name) in letters
        for match in re.finditer(spellings(name), text, re.IGNORECASE)
    ]
    outermost = [
        name
        for start, end, name in sorted(found)
        if not any(s <= start and end <= e and e - s > end - start for s, e, _ in found)
    ]
    return list(dict.fromkeys(outermost))


def is_same(one: str, other: str) -> bool:
    alike = squashed(one) and squashed(one) == squashed(other)
    return bool(alike and re.fullmatch(spellings(one), fold(other), re.IGNORECASE))


def spellings(name: str) -> str:
    """A pattern for a name in folded text, however it is hyphenated."""
    name = fold(name)
    runs = re.findall(r"[0-9]+|[A-Za-z]+|[^-_\s]", name)
    pattern = re.escape(runs[0])
    for left, right in pairwise(runs):
        pattern += "[-_ ]" + "?" * (not (left + right).isdecimal()) + re.escape(right)
    return _bounded(name, pattern) + r"(?! ?[0-9])" * name[-1].isalpha()  # fan is not fan 2


def _bounded(name: str, pattern: str) -> str:
    before = BEFORE if name[0].isascii() else f"(?<!{NUMERAL})" * bool(re.match(NUMERAL, name))
    return before + pattern + AFTER * name[-1].isascii()
