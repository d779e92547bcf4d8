"""Works out what lies behind a run of text in Word, and so whether it can be seen."""

from functools import cached_property
from xml.etree.ElementTree import Element

from knowledge.readers.office.colours import BLACK, UNKNOWN, WHITE, alike, stand_in
from knowledge.readers.word.elements import is_on, value
from knowledge.readers.word.styles import Look, Styles

REACH = 30  # paragraphs from its anchor that a shape behind the text may cover: about a page

# Those of the highlighter, in the order in which .doc numbers them from 1.
COLOURS = {"black": BLACK, "blue": "0000ff", "cyan": "00ffff", "green": "00ff00"}
COLOURS |= {"magenta": "ff00ff", "red": "ff0000", "yellow": "ffff00", "white": WHITE}
COLOURS |= {"darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000"}
COLOURS |= {"darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000"}
COLOURS |= {"darkGray": "808080", "lightGray": "c0c0c0", "none": ""}

_OUTLINES = ("outline", "shadow", "emboss", "imprint", "glow")


class Grounds:
    def __init__(self, document: Element, styles: Styles) -> None:
        self._document, self._styles = document, styles
        page = document.find("background")
        plain = page is None or (not len(page) and alike(page.get("color", WHITE), WHITE))
        self.page = WHITE if plain else UNKNOWN

    def of_table(self, table: Element) -> str:
        """What its cells have unless they say otherwise. A style may shade only some of them."""
        styles = self._styles.based_on(value(table, "tblPr/tblStyle"))
        fills = (fill(it) for style in styles for it in style.iter("shd"))
        styled = any(it and not alike(it, WHITE) for it in fills)
        return UNKNOWN if styled else fill(table.find("tblPr/shd"))

    def stand_in(self, look: Look, paragraph: Element, outer: str) -> str | None:
        """What shows in place of a run's text, if that does not. `outer` is behind it all."""
        ink, marker = value(look.get("color"), "."), value(look.get("highlight"), ".") or ""
        marker = COLOURS.get(marker, marker)
        if ink in (None, "", "auto"):  # which turns white on dark shading, but not on a highlight
            return stand_in(BLACK, marker) if marker else None
        shading = fill(look.get("shd")) or fill(self._styles.find(paragraph, "pPr/shd"))
        shown = stand_in(str(ink), marker or shading or outer)
        if shown is None or any(is_on(value(look.get(it), ".")) for it in _OUTLINES):
            return None
        return None if not (marker or shading) and paragraph in self._backed else shown

    @cached_property
    def _backed(self) -> set[Element]:
        """The paragraphs that may stand on a picture or shape, as a cover's title does."""
        paragraphs = list(self._document.iter("p"))
        anchors = (at for at, it in enumerate(paragraphs) if any(map(_lies_behind, it.iter())))
        return {it for at in anchors for it in paragraphs[max(0, at - REACH) : at + REACH]}


def fill(shading: Element | None) -> str:
    """Its colour; nothing if what is under it shows."""
    if shading is None or (pattern := shading.get("val", "clear")) == "nil":
        return ""
    if pattern == "solid":
        return shading.get("color", "auto").replace("auto", BLACK)
    return shading.get("fill", "").replace("auto", "") if pattern == "clear" else UNKNOWN


def _lies_behind(drawing: Element) -> bool:
    return drawing.get("behindDoc") in ("1", "true") or "z-index:-" in drawing.get("style", "")
