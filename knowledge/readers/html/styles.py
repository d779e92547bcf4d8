"""Applies the few properties of CSS that decide whether text is seen, and how."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]
Styled = dict[int, tuple[LexborNode, Style]]  # by the identity of each element

MOST_NESTED = 100  # selectors of an outer rule, which multiply those of an inner one
# These paint behind or around the letters, or may move them onto a picture.
OBSCURING = {"background-image", "text-shadow", "box-shadow", "-webkit-text-stroke", "filter"}
OBSCURING |= {"position", "transform", "grid-area", "grid-row", "margin", "margin-top"}

_PROPERTY = re.compile(
    r"(?i)(?<![\w-])(?!margin[\w-]*\s*:\s*+[^-])(display|visibility|text-decoration|opacity"
    rf"|font-size|vertical-align|font-family|mso-hide|color|background|{'|'.join(OBSCURING)})"
    r"(?:-line|-width|(?<=background)-color)?\s*:\s*([^;!]*)(!)?"
)
_ON_SCREEN = re.compile(r"(?i)@(?:layer|supports|media(?!.*(?:print|max-w|width *<|prefers|not )))")
_STATE = re.compile(r":(?:hover|checked|target|focus)|active|open|show|expanded|current")
_ZERO = re.compile(r"0(?:\.0+)?[a-z%]*")
_GENERATED = re.compile(r"::|:(?:before|after)")
_FOLDED = re.compile(r"(?i)answer|accordion|collaps|panel|faq|region|until-found|\btab|toggle")


def declared(text: str) -> Style:
    return {name.lower(): it.strip().lower() + mark for name, it, mark in _PROPERTY.findall(text)}


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """Each selector with what it declares, on a wide screen."""
    nesting = [[""]]  # the selectors of each open block; none if it does not apply
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", "", sheet)
    for text, brace in re.findall(r"([^{}]*+)([{}]|$)", sheet):
        own, _, head = text.rpartition(";") if brace == "{" else (text, "", "")
        if style := declared(own):
            yield from ((selector, style) for selector in nesting[-1] if selector)
        if brace == "{":
            nesting.append(_selectors(head.strip(), nesting[-1]))
        elif len(nesting) > 1:
            nesting.pop()


def _selectors(head: str, outer: list[str]) -> list[str]:
    if head.startswith("@"):
        return outer if _ON_SCREEN.match(head) else []
    own = (it.strip() if "&" in it else f"& {it.strip()}" for it in re.split(r",(?![^(]*\))", head))
    return [it.replace("&", parent).strip() for it in own for parent in outer[:MOST_NESTED]]


def _specificity(selector: str) -> tuple[int, ...]:
    return tuple(len(re.findall(it, selector)) for it in (r"#", r"[.\[:]", r"(?:^|[ >+~])[a-zA-Z]"))


def computed(tree: LexborHTMLParser, sheets: Iterable[str]) -> Styled:
    """The elements that any such property is set on."""
    rules = [rule for sheet in sheets for rule in _rules(sheet)]
    rules.sort(key=lambda it: _specificity(it[0]))
    found: Styled = {}
    important = defaultdict[int, Style](dict)
    for nodes, style in _cascade(tree, rules):
        insisted = {key: it[:-1] for key, it in style.items() if it.endswith("!")}
        for node in nodes if style else ():
            important[node.mem_id] |= insisted
            found.setdefault(node.mem_id, (node, {}))[1].update(style | important[node.mem_id])
    opened = {name for rule in rules for name in _opened_by(*rule)}
    for node, style in (it for it in found.values() if it[1].keys() & {"display", "visibility"}):
        classes = (node.attrs.get("class") or "").split()
        if _FOLDED.search(str(node.attributes | {"style": ""})) or opened.intersection(classes):
            style.pop("display", None)  # it opens on a click
            style.pop("visibility", None)
    return found


def _cascade(
    tree: LexborHTMLParser, rules: list[tuple[str, Style]]
) -> Iterator[tuple[list[LexborNode], Style]]:
    """Elements with what is declared for them, from the weakest declaration to the strongest."""
    yield tree.css("[hidden]"), {"display": "none"}
    yield tree.css("mark, button, [background]"), {"background-image": "its own"}
    for attribute, name in ("color", "color"), ("bgcolor", "background"), ("face", "font-family"):
        yield from (([it], {name: it.attrs[attribute] or ""}) for it in tree.css(f"[{attribute}]"))
    named = defaultdict[str, list[LexborNode]](list)  # by ".class" and "#id"
    for node in tree.css("[class], [id]") if rules else ():
        for sign, key in (".", "class"), ("#", "id"):
            for name in (node.attrs.get(key) or "").split():
                named[sign + name].append(node)
    for selector, style in rules:
        if selector in named:  # the usual kind, which needs no search of the page
            yield named[selector], style
        elif all(map(named.get, _names(selector))) and not _GENERATED.search(selector):
            with suppress(SelectolaxError):  # a browser too ignores what it does not know
                yield tree.css(selector), style
    for node in tree.css("[style]"):
        yield [node], declared(node.attrs.get("style") or "")


def _names(selector: str) -> list[str]:
    """The classes and ids that a page must have for it to match."""
    plain = re.sub(r"(?<!\\)(?:\(.*\)|\[.*\])", "", selector)
    return [it.replace("\\", "") for it in re.findall(r"[.#](?:[\w-]|\\.)+", plain)]


def _opened_by(selector: str, style: Style) -> list[str]:
    """The classes that this rule shows in some state, such as after a click."""
    shows = style.get("display", "none").rstrip("!") != "none"
    if shows and _STATE.search(selector) and (len(_names(selector)) > 1 or ":" in selector):
        return [it[1:] for it in _names(selector.rpartition(" ")[2]) if it[0] == "."]
    return []


def is_unseen(node: LexborNode, style: Style) -> bool:
    # A box with no size or opacity is mostly a trick of layout or animation. Text in it is not.
    shrunk = any(_ZERO.fullmatch(style.get(it, "")) for it in ("font-size", "opacity"))
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
        or "line-through" in style.get("text-decoration", "")
        or (shrunk and not any(it.is_element_node for it in node.iter()))
    )
