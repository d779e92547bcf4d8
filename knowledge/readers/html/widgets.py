"""The text that stands for what is not text: pictures, icons, controls and formulas."""

import re

from selectolax.lexbor import LexborNode

from knowledge.line_breaks import one_line
from knowledge.readers.blocks import UNREAD
from knowledge.readers.symbols import TICKED, UNTICKED

_TAGS = {"img", "svg", "input", "select", "math", "iframe", "object", "embed", "canvas"}
_ICONS = {"✓": r"check|tick|\byes\b", "✗": r"times|xmark|cross|close|\bno\b|\bx\b"}


def is_widget(node: LexborNode) -> bool:
    return node.tag in _TAGS or bool(node.tag in ("i", "span") and not node.child and node.attrs)


def shown(node: LexborNode, in_cell: bool) -> str:
    attributes = {name: it or "" for name, it in node.attributes.items()}
    if node.tag == "math":
        return f" {_formula(node)} "
    if node.tag == "select":
        chosen = node.css_first("option[selected]") or node.css_first("option")
        return f" {chosen.text()} " if chosen else ""
    if node.tag == "input":
        kind = attributes.get("type", "text").lower()
        if kind in ("checkbox", "radio"):
            return f" {TICKED if 'checked' in attributes else UNTICKED} "
        typed = kind in ("text", "number", "date", "time", "email", "tel", "url")
        return f" {attributes.get('value', '')} " * typed
    title = node.css_first("title") if node.tag == "svg" else None
    names = (attributes.get(it) for it in ("alt", "aria-label", "title"))
    if name := next(filter(None, names), title.text() if title else ""):
        return f" {name} "
    if node.tag in ("svg", "i", "span"):  # an icon, which says something only in a cell
        icons = (sign for sign, it in _ICONS.items() if re.search(it, attributes.get("class", "")))
        return next(icons, UNREAD if node.tag != "span" else "") * in_cell
    spacer = {attributes.get("width"), attributes.get("height")} & {"0", "1", "2"}
    return "" if spacer or ("alt" in attributes and not in_cell) else UNREAD


def _formula(node: LexborNode) -> str:
    parts = [_formula(it) for it in node.iter() if not str(it.tag).startswith("annotation")]
    if not parts:
        return one_line(node.text())
    enclosed = [it if re.fullmatch(r"[\w.]*", it) else f"({it})" for it in parts]
    signs = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^"}
    if sign := signs.get(node.tag or ""):
        return enclosed[0] + "".join(map("".join, zip(sign, enclosed[1:], strict=False)))
    if node.tag in ("msqrt", "mroot"):
        return f"√({' '.join(parts)})" if node.tag == "msqrt" else f"root({', '.join(parts[::-1])})"
    return " ".join(parts)
