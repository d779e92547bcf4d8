"""Parses a page into what a reader sees of it, and notes the line of each block."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.readers.html import styles

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(HEADINGS) | {
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd"),
    *("details", "div", "dl", "dt", "figcaption", "figure", "footer", "header", "hr", "li"),
    *("main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
MOST_OPEN = 40  # elements of one name; the parser's time grows with their square

_NEVER_NESTED = {"br", "hr", "img", "input", "meta", "link", "col", "wbr", "source", "area", "p"}
_NEVER_NESTED |= {"li", "dd", "dt", "tr", "td", "th", "option", "html", "head", "body", "tbody"}
_EMPTY_IN_XHTML = ("title", "script", "style", "a", "span", "div", "textarea", "iframe")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(?=[\s/>])([^<>]*+>)?")
_UNSEEN = (
    "script, style, template, noscript, form button, rt, rp, del, s, strike, nav,"
    "dialog:not([open]), [role=navigation], [role=search], .headerlink, .hash-link"
)
# With these, as with a missing sheet, text may stand on something that its ancestors do not show.
_UNTOLD_GROUNDS = re.compile(
    r"(?i)@import(?![^;]{0,200}font)|z-index\s*:\s*-|color-scheme\s*:|@container|\) and \(max-w"
)

# Gives the text of the style sheets at these addresses.
Sheets = Callable[[list[str]], Iterable[str]]


def parse(markup: str, line: int, linked: Sheets) -> tuple[LexborHTMLParser, styles.Styled]:
    tree = LexborHTMLParser(_prepared(markup, line))
    links = tree.css("link[rel=stylesheet i]:not([media*=print], [href*='//fonts.'])")
    sheets = [*linked([it.attrs.get("href") or "" for it in links])]
    inner = [it.text() for it in tree.css("style:not([media=print])")]
    styled = styles.computed(tree, sheets + inner)
    missing = len(sheets) < len(links) or tree.css_first("script[src*=css]")  # which writes one
    columns = any(str(it.tag)[:3] == "col" and "background" in own for it, own in styled.values())
    if missing or columns or any(map(_UNTOLD_GROUNDS.search, sheets + inner)):
        for _, style in styled.values():
            style.pop("color", None)
    drop([*tree.css(_UNSEEN), *(it[0] for it in styled.values() if styles.is_unseen(*it))])
    return tree, styled


def drop(nodes: list[LexborNode]) -> None:
    for node in {it.mem_id: it for it in nodes}.values():
        if node.tag in ("td", "th"):  # which must keep its neighbours in their columns
            drop(list(node.iter(include_text=True)))
        elif node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def _prepared(markup: str, line: int) -> str:
    """With each block's line, which the parser does not keep, and with nesting bounded."""
    counted = 0
    depths: Counter[str] = Counter()

    def prepared(tag: re.Match[str]) -> str:
        nonlocal line, counted
        name, rest, closed = tag[2].lower(), tag[3] or "", ""
        if tag[1]:
            depths[name] = max(0, depths[name] - 1)
            return "" if depths[name] >= MOST_OPEN and rest else tag[0]  # it was closed early
        if rest.endswith("/>") and name not in _NEVER_NESTED:  # as XHTML closes an empty element
            rest = f"{rest[:-2]}></{name}>" if name in _EMPTY_IN_XHTML else rest
        elif name not in _NEVER_NESTED:
            depths[name] += 1
            closed = f"</{name}>" if depths[name] > MOST_OPEN else ""
        if name not in BLOCKS:
            return f"{closed}<{tag[2]}{rest}"
        line += markup.count("\n", counted, tag.start())
        counted = tag.start()
        below = name == "pre" and markup.startswith("\n", tag.end())  # which the parser drops
        return f"{closed}<{name} data-line={line + below} {rest}"

    return _TAG.sub(prepared, markup)
