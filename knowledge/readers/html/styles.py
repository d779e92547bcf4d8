"""Applies the few properties of CSS that decide whether text is seen, and how."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]

_PROPERTY = re.compile(
    r"(?i)(?<![\w-])(display|visibility|text-decoration|opacity|font-size|vertical-align"
    r"|font-family|font-weight|mso-hide)(?:-line)?\s*:\s*([^;!]*)(!)?"
)
_TELLING = re.compile(r"(?i)display|visib|text-decoration|opacity|size\s*:\s*0|super|symbol|dings")
_ON_SCREEN = re.compile(r"(?i)@(?:layer|supports|media(?!.*(?:print|max-width|prefers|\bnot\b)))")
_FOLDED = re.compile(r"(?i)answer|accordion|collaps|panel|faq|region|until-found|\btab|toggle")


def declared(text: str) -> Style:
    return {name.lower(): it.strip().lower() + mark for name, it, mark in _PROPERTY.findall(text)}


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """Each selector with what it declares, on a wide screen."""
    applies: list[bool] = []
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->", "", sheet)
    selectors = ""
    for text, brace in re.findall(r"([^{}]*+)([{}]|$)", sheet):
        if brace == "{":
            selectors = text.rpartition(";")[2].strip()
            applies.append(not selectors.startswith("@") or bool(_ON_SCREEN.match(selectors)))
        elif applies:
            if all(applies) and _TELLING.search(text):
                yield from (
                    (it.strip(), declared(text)) for it in re.split(r",(?![^(]*\))", selectors)
                )
            applies.pop()


def _specificity(selector: str) -> tuple[int, ...]:
    return tuple(len(re.findall(it, selector)) for it in (r"#", r"[.\[:]", r"(?:^|[ >+~])[a-zA-Z]"))


def computed(tree: LexborHTMLParser, sheets: Iterable[str]) -> dict[int, tuple[LexborNode, Style]]:
    """The elements that any such property is set on, by their ids."""
    rules = sorted(
        (it for sheet in sheets for it in _rules(sheet)), key=lambda it: _specificity(it[0])
    )
    named = defaultdict[str, list[LexborNode]](list)  # by ".class" and "#id"
    for node in tree.css("[class], [id]") if rules else ():
        for sign, key in (".", "class"), ("#", "id"):
            for name in (node.attrs.get(key) or "").split():
                named[sign + name].append(node)
    matches: list[tuple[list[LexborNode], Style]] = [(tree.css("[hidden]"), {"display": "none"})]
    opened = set[str]()  # classes that a rule shows in some state, such as after a click
    for selector, style in rules:
        names = re.findall(r"[.#][\w-]+", re.sub(r"\(.*\)|\[.*\]", "", selector))
        if style.get("display", "none").rstrip("!") != "none" and (
            len(names) > 1 or ":" in selector
        ):
            opened.update(
                re.findall(r"\.([\w-]+)", selector.rpartition(" ")[2])
                if _is_state(selector)
                else ()
            )
        if selector in named:  # the usual kind, which needs no search of the page
            matches.append((named[selector], style))
        elif all(map(named.get, names)) and not re.search(r"::|:(?:before|after)", selector):
            try:
                matches.append((tree.css(selector), style))
            except SelectolaxError:
                continue  # a browser too ignores what it does not know
    matches += [([it], declared(it.attrs.get("style") or "")) for it in tree.css("[style]")]
    found: dict[int, tuple[LexborNode, Style]] = {}
    important = defaultdict[int, Style](dict)
    for nodes, style in matches:
        for node in nodes if style else ():
            own = found.setdefault(node.mem_id, (node, {}))[1]
            important[node.mem_id] |= {
                key: it[:-1] for key, it in style.items() if it.endswith("!")
            }
            own |= style | important[node.mem_id]
    for node, style in found.values():
        classes = (node.attrs.get("class") or "").split()
        if _FOLDED.search(str(node.attributes | {"style": ""})) or opened.intersection(classes):
            style.pop("display", None)  # it opens on a click
            style.pop("visibility", None)
    return found


def _is_state(selector: str) -> bool:
    return bool(
        re.search(r":(?:hover|checked|target|focus)|active|open|show|expanded|current", selector)
    )


def is_unseen(node: LexborNode, style: Style) -> bool:
    # A box with no size or opacity is mostly a trick of layout or animation. Text in it is not.
    shrunk = re.fullmatch(
        r"0(?:\.0+)?[a-z%]*", style.get("font-size", "") or style.get("opacity", "")
    )
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
        or "line-through" in style.get("text-decoration", "")
        or bool(shrunk and not any(it.is_element_node for it in node.iter()))
    )
