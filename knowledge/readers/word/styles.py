"""What a Word paragraph or run inherits from its styles."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from knowledge.readers.word.elements import value

Look = dict[str, Element]  # properties by their tags


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iterfind("style")}
        self._looks: dict[str | None, Look] = {}

    def name(self, paragraph: Element) -> str:
        style = next(self.based_on(value(paragraph, "pPr/pStyle")), None)
        return (value(style, "name") or "").lower()

    def find(self, paragraph: Element, path: str) -> Element | None:
        """The paragraph's own property, else the one that it inherits."""
        line = (paragraph, *self.based_on(value(paragraph, "pPr/pStyle")))
        return next((found for it in line if (found := it.find(path)) is not None), None)

    def setting(self, paragraph: Element, path: str) -> str | None:
        return value(self.find(paragraph, path), ".")

    def look(self, paragraph: Element, run: Element) -> Look:
        """A run's own properties, over its style's, over its paragraph's."""
        inherited = self._inherited(value(paragraph, "pPr/pStyle"))
        if (own := run.find("rPr")) is None:
            return inherited
        return inherited | self._inherited(value(own, "rStyle")) | {it.tag: it for it in own}

    def heading_level(self, paragraph: Element) -> int | None:
        name = self.name(paragraph)
        if named := re.fullmatch(r"title|(?:heading|标题|標題) ?(\d)", name):
            return int(named[1] or 0)
        outline = int(self.setting(paragraph, "pPr/outlineLvl") or 9)
        return outline + 1 if outline < 9 else None

    def list_level(self, paragraph: Element) -> int:
        """From 0. Word's own styles, such as List Bullet 2, are each a list of one level."""
        named = re.fullmatch(r"list (?:bullet|number) (\d)", self.name(paragraph))
        own = int(self.setting(paragraph, "pPr/numPr/ilvl") or 0)
        return own or (int(named[1]) - 1 if named else 0)

    def based_on(self, name: str | None) -> Iterator[Element]:
        """The style, and those that it inherits from."""
        for _ in range(10):  # a damaged file may base styles on each other
            if not name or (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")

    def _inherited(self, name: str | None) -> Look:
        if name not in self._looks:
            line = reversed(list(self.based_on(name)))
            self._looks[name] = {it.tag: it for style in line for it in style.iterfind("rPr/*")}
        return self._looks[name]
