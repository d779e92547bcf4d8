"""The properties of a DOCX's paragraphs, runs and tables, with what they inherit from styles."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from knowledge.readers.office.colours import BLACK, HIGHLIGHTS, UNKNOWN, WHITE, alike
from knowledge.readers.office.model import Look

Properties = dict[str, Element]  # by their tags

_OFF = ("0", "false", "off")


def value(element: Element | None, path: str = ".") -> str:
    """A setting's value. One that is merely present is on."""
    found = None if element is None else element.find(path)
    return "" if found is None else found.get("val", "1")


def is_on(setting: str) -> bool:
    return bool(setting) and setting not in _OFF


class Styles:
    def __init__(self, styles: list[Element]) -> None:
        self._styles = {style.get("styleId"): style for style in styles}
        self._inherited = cache(self._inherit)

    def name(self, style: str) -> str:
        return value(self._styles.get(style), "name").lower()

    def properties(self, element: Element, kind: str) -> Properties:
        """Its own, over its style's. `kind` is "p" for a paragraph and "r" for a run."""
        own = _own(element, kind)
        return self._inherited(value(own.get(f"{kind}Style")), kind) | own

    def of_run(self, run: Element, paragraph_style: str) -> Properties:
        return self._inherited(paragraph_style, "r") | self.properties(run, "r")

    def table_fill(self, table: Element) -> str:
        """What its cells have unless they say otherwise. A style may shade only some of them."""
        styles = self._lineage(value(table, "tblPr/tblStyle"))
        fills = (fill(it) for style in styles for it in style.iter("shd"))
        styled = any(it and not alike(it, WHITE) for it in fills)
        return UNKNOWN if styled else fill(table.find("tblPr/shd"))

    def _inherit(self, name: str, kind: str) -> Properties:
        styles = reversed(list(self._lineage(name)))
        return {tag: it for style in styles for tag, it in _own(style, kind).items()}

    def _lineage(self, name: str) -> Iterator[Element]:
        for _ in range(10):  # a damaged file may base styles on each other
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")


def _own(element: Element, kind: str) -> Properties:
    """A list and a depth in it are inherited each alone, so they count as two."""
    settings = (it for holder in element.findall(f"{kind}Pr") for it in holder)
    return {it.tag: it for each in settings for it in (each if each.tag == "numPr" else [each])}


def look(run: Properties) -> Look:
    on = {tag for tag, it in run.items() if it.get("val") not in _OFF and it.find("noFill") is None}
    return Look(
        bold="b" in on,
        raised=value(run.get("vertAlign")) == "superscript",
        unseen=bool(on & {"vanish", "strike", "dstrike"}),
        outlined=bool(on & {"outline", "shadow", "emboss", "imprint", "glow", "textOutline"}),
        ink=value(run.get("color")).replace("auto", ""),
        highlight=HIGHLIGHTS.get(value(run.get("highlight")), ""),
        shading=fill(run.get("shd")),
    )


def fill(shading: Element | None) -> str:
    if shading is None or (pattern := shading.get("val", "clear")) == "nil":
        return ""
    if pattern == "solid":
        return shading.get("color", "auto").replace("auto", BLACK)
    return shading.get("fill", "").replace("auto", "") if pattern == "clear" else UNKNOWN
