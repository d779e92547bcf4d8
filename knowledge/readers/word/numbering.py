"""The bullet or number that Word draws before a paragraph, such as 第三条."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from knowledge.readers.symbols import drawn
from knowledge.readers.word.elements import is_on, value

_DIGITS = "零一二三四五六七八九"
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Numbering:
    def __init__(self, numbering: Element) -> None:
        self.lists = {it.get("numId"): it for it in numbering.iterfind("num")}
        self.designs = {it.get("abstractNumId"): it for it in numbering.iterfind("abstractNum")}
        self.counts: dict[str | None, dict[int, int]] = defaultdict(dict)  # by design, then depth
        self.begun: set[tuple[str | None, int]] = set()

    def label(self, key: str | None, depth: int) -> str:
        """Of the next item at this depth of this list. Asking advances the count."""
        design = value(self.lists.get(key), "abstractNumId")
        if design not in self.designs:
            return ""
        levels = {int(it.get("ilvl", 0)): it for it in self.designs[design].iterfind("lvl")}
        levels |= {int(it.get("ilvl", 0)): it for it in self.lists[key].iterfind("lvlOverride/lvl")}
        if value(levels.get(depth), "numFmt") == "bullet":
            return _bullet(levels[depth])
        counts = self.counts[design]
        restart = value(self.lists[key], f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (key, depth) not in self.begun:
            counts[depth] = int(restart) - 1
        self.begun.add((key, depth))
        counts[depth] = counts.get(depth, int(value(levels.get(depth), "start") or 1) - 1) + 1
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)

        def written(slot: re.Match[str]) -> str:
            at = int(slot[1]) - 1
            legal = is_on(value(levels.get(depth), "isLgl"))
            number = counts.get(at, int(value(levels.get(at), "start") or 1))
            return _written(number, "" if legal else value(levels.get(at), "numFmt") or "")

        label = re.sub(r"%(\d)", written, value(levels.get(depth), "lvlText") or "")
        return label + " " * (label[-1:] not in "、）")


def _bullet(level: Element) -> str:
    """A box or a cross says something that other bullets do not."""
    fonts = [it.get("ascii", "") for it in level.iterfind("rPr/rFonts")]
    sign = drawn(value(level, "lvlText") or "", "".join(fonts))
    return f"- {sign} " if sign in (*"☐☑☒✗✘",) else "- "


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
