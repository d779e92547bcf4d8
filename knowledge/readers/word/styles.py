"""What a Word paragraph's style and numbering make of it: a heading, and a label such as 第三条."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from knowledge.readers.symbols import drawn

_DIGITS = "零一二三四五六七八九"
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def value(element: Element | None, path: str) -> str | None:
    """A setting's value. One that is merely present is on."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "1")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self.styles = {style.get("styleId"): style for style in styles.iterfind("style")}
        self.lists = {it.get("numId"): it for it in numbering.iterfind("num")}
        self.designs = {it.get("abstractNumId"): it for it in numbering.iterfind("abstractNum")}
        self.counts: dict[str | None, dict[int, int]] = defaultdict(dict)  # by design, then depth
        self.looks: dict[str | None, dict[str, Element]] = {}
        self.begun: set[tuple[str | None, int]] = set()

    def name(self, paragraph: Element) -> str:
        return (value(self._style(value(paragraph, "pPr/pStyle")), "name") or "").lower()

    def setting(self, paragraph: Element, path: str) -> str | None:
        """The paragraph's own setting, else the one that it inherits."""
        return next((it for at in self._line(paragraph) if (it := value(at, path))), None)

    def look(self, paragraph: Element, run: Element) -> dict[str, Element]:
        """A run's properties by their tags: its own, over its style's, over its paragraph's."""
        inherited = self._inherited(value(paragraph, "pPr/pStyle"))
        if (own := run.find("rPr")) is None:
            return inherited
        return inherited | self._inherited(value(own, "rStyle")) | {it.tag: it for it in own}

    def _inherited(self, name: str | None) -> dict[str, Element]:
        if name not in self.looks:
            line = reversed(list(self._based_on(name)))
            self.looks[name] = {it.tag: it for style in line for it in style.iterfind("rPr/*")}
        return self.looks[name]

    def level(self, paragraph: Element) -> int | None:
        name = self.name(paragraph)
        if named := re.fullmatch(r"title|(?:heading|标题|標題) ?(\d)", name):
            return int(named[1] or 0)
        outline = int(self.setting(paragraph, "pPr/outlineLvl") or 9)
        return outline + 1 if outline < 9 else None

    def label(self, paragraph: Element) -> str:
        """The bullet or number that Word draws before it. Asking advances the count."""
        key = self.setting(paragraph, "pPr/numPr/numId")
        depth = int(self.setting(paragraph, "pPr/numPr/ilvl") or 0)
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

    def _style(self, name: str | None) -> Element | None:
        return self.styles.get(name) if name else None

    def _line(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        yield from self._based_on(value(paragraph, "pPr/pStyle"))

    def _based_on(self, name: str | None) -> Iterator[Element]:
        style = self._style(name)
        for _ in range(10):  # a damaged file may base styles on each other
            if style is not None:
                yield style
                style = self._style(value(style, "basedOn"))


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
