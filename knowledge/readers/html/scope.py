"""What an element hands down to its content: its weight, its font, and its colour and ground."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from knowledge.readers.html.parsing import HEADINGS
from knowledge.readers.html.styles import OBSCURING, Styled
from knowledge.readers.office.colours import BLACK, UNKNOWN, WHITE
from knowledge.readers.symbols import symbol_font

_CLEAR = (None, "none", "transparent", "static")


class Scope(NamedTuple):
    bold: bool = False
    linked: bool = False
    raised: bool = False
    heading: int = 0
    language: str | None = None  # in a code block
    font: str = ""  # if it is one of symbols
    ink: str = ""
    ground: str = WHITE

    def within(self, node: LexborNode, styled: Styled) -> "Scope":
        """That of a child's content."""
        tag, scope = node.tag or "", self
        if tag in ("b", "strong", "summary", "dt"):
            scope = scope._replace(bold=True)
        elif tag == "a":
            scope = scope._replace(linked=True, ink="")
        elif tag == "sup":
            scope = scope._replace(raised=True)
        elif tag in HEADINGS:
            scope = scope._replace(heading=int(tag[1]))
        elif tag == "pre":
            scope = scope._replace(language=_language(node))
        return scope._styled(styled[node.mem_id][1]) if node.mem_id in styled else scope

    def down_to(self, node: LexborNode, styled: Styled, top: LexborNode | None = None) -> "Scope":
        """The same for any descendant of `top`, whose scope this is, or of the page."""
        if (parent := node.parent) is None or (top is not None and parent.mem_id == top.mem_id):
            return self.within(node, styled)
        return self.down_to(parent, styled, top).within(node, styled)

    def _styled(self, style: dict[str, str]) -> "Scope":
        ground = self.ground if style.get("background") in _CLEAR else _colour(style["background"])
        font = style.get("font-family", self.font).partition(",")[0].strip("'\"")
        return self._replace(
            raised=self.raised or style.get("vertical-align") == "super",
            font=symbol_font(font),
            ink=_colour(style["color"]) if "color" in style else self.ink,
            ground=ground if all(style.get(it) in _CLEAR for it in OBSCURING) else UNKNOWN,
        )


def _colour(value: str) -> str:
    if digits := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", value := value.lower()):
        return digits[1] if len(digits[1]) == 6 else "".join(it * 2 for it in digits[1])
    if parts := re.fullmatch(r"rgb\((\d+)[, ]+(\d+)[, ]+(\d+)\)", value):
        return "".join(f"{int(it):02x}" for it in parts.groups())
    return {"white": WHITE, "black": BLACK}.get(value, UNKNOWN)


def _language(pre: LexborNode) -> str:
    """Highlighters name it in a class of the block, of its <code> or of a wrapper."""
    nodes = [pre.css_first("code"), pre, pre.parent, pre.parent and pre.parent.parent]
    classes = " ".join(node.attrs.get("class") or "" for node in nodes if node)
    named = re.search(r"\b(?:lang|language|highlight)-(?:source-)?([\w+#]+)", classes)
    return named[1] if named else ""
