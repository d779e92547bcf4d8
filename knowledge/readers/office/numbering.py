"""The bullet or number that is drawn before a paragraph, such as 第三条."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_DIGITS = "零一二三四五六七八九"
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Level(NamedTuple):
    kind: str = "bullet"  # as DOCX names it
    pattern: str = ""  # in which %1 stands for the number of the outermost level
    start: int = 1
    legal: bool = False  # whether it writes every level's number in digits


@dataclass
class Numbering:
    """One list. Each of these is by depth, and a depth without a level has bullets."""

    levels: dict[int, Level] = field(default_factory=dict)
    counts: dict[int, int] = field(default_factory=dict)
    restarts: dict[int, int] = field(default_factory=dict)

    def varied(self, levels: dict[int, Level], restarts: dict[int, int]) -> "Numbering":
        """Another list, which counts on with this one unless it restarts."""
        return Numbering(self.levels | levels, self.counts, restarts)

    def label(self, depth: int) -> str:
        """Of the next item at this depth. Asking advances the count."""
        level = self.levels.get(depth, Level())
        if level.kind == "bullet":  # a box or a cross says something that other bullets do not
            return f"- {level.pattern} " if level.pattern in (*"☐☑☒✗✘",) else "- "
        following = self.counts.get(depth, level.start - 1) + 1
        self.counts[depth] = self.restarts.pop(depth, following)
        for deeper in range(depth + 1, 9):
            self.counts.pop(deeper, None)

        def written(slot: re.Match[str]) -> str:
            kind, _, start, _ = self.levels.get(at := int(slot[1]) - 1, Level())
            return _written(self.counts.get(at, start), "" if level.legal else kind)

        label = re.sub(r"%(\d)", written, level.pattern)
        return label + " " * (label[-1:] not in "、）")


def _written(number: int, kind: str) -> str:
    if kind in ("none", "bullet"):
        return ""
    if kind == "decimalZero":
        return f"{number:02}"
    if kind == "ideographTraditional" and 0 < number <= 10:
        return "甲乙丙丁戊己庚辛壬癸"[number - 1]
    if not 0 < number < 1000:
        return str(number)
    if kind.startswith(("chinese", "taiwanese", "japanese", "ideographDigital")):
        digits = zip(f"{number:03}", ("百", "十", ""), strict=True)
        text = "".join(_DIGITS[int(it)] + (unit if it != "0" else "") for it, unit in digits)
        return re.sub("^一十", "十", text.strip("零"))
    text = str(number)
    if kind.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif kind.endswith("Roman"):
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    elif kind.startswith("decimalEnclosedCircle") and number <= 20:
        text = chr(ord("①") + number - 1)
    return text.upper() if kind.startswith("upper") else text
