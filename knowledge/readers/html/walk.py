"""Gathers the text of HTML elements into blocks."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from knowledge.passage import Place
from knowledge.readers.blocks import Code, Heading, Prose, Table, Text, list_marker, unwrap
from knowledge.readers.html import widgets
from knowledge.readers.html.parsing import BLOCKS, HEADINGS
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn, symbol_font
from knowledge.readers.tables.spanned import Cell, SpannedRows


class Walk:
    """It keeps its own stack, since old pages nest without end."""

    def __init__(self, line: int, in_cell: bool = False) -> None:
        self.in_cell = in_cell
        self.line = self.start = line
        self.parts: list[Span] = []
        self.marker = self.language = ""
        self.numbers: list[int | None] = []  # the next number of each open list
        self.inside = {"b": 0, "a": 0, "pre": 0, "h": 0, "sup": 0}
        self.letters = self.bold = self.linked = self.links = 0  # of the block being read
        self.pictured = 0

    def blocks(self, root: LexborNode) -> Iterator[Prose | Table]:
        stack: list[LexborNode | str] = ["body", *reversed(list(root.iter(include_text=True)))]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                yield from self._tag(node, -1)
            elif node.is_text_node:
                self._text(node.text_content or "")
            elif node.is_element_node and (tag := node.tag):
                yield from self._tag(tag, 1)
                self._open(tag, node)
                if tag == "table" and (table := _table(node)):
                    yield table
                elif (shown := self._stand_in(tag, node)) is not None:
                    self._text(shown)
                    linked = not (node.attrs.get("src") or "").startswith("data:")
                    if tag in ("img", "iframe") and linked and not self.in_cell:
                        self.pictured += len(shown.strip())
                    stack.append(tag)
                else:
                    stack += [tag, *reversed(list(node.iter(include_text=True)))]

    def _stand_in(self, tag: str, node: LexborNode) -> str | None:
        """The text of an element that is not read by its content."""
        if tag in widgets.TAGS or (tag in ("i", "span") and not node.child and node.attrs):
            return widgets.shown(node, self.in_cell)
        if tag in ("span", "font") and symbol_font(font := node.attrs.get("face") or ""):
            return drawn(node.text(), font)
        if tag == "span" and "data-raised" in node.attrs:
            self.inside["sup"] += 1
            self._text(node.text())
            self.inside["sup"] -= 1
            return ""
        return None

    def _tag(self, tag: str, step: int) -> Iterator[Prose]:
        """At an element's start (1) or end (-1)."""
        if self.inside["pre"] and tag != "pre":
            if (tag, step) in (("br", 1), ("div", -1)):
                self.parts.append(Span("\n"))
        elif tag in HEADINGS or (tag in BLOCKS and not self.inside["h"]):
            yield from self._flush(int(tag[1]) if tag in HEADINGS and step < 0 else 0)
        elif tag == "br":
            self._text(" ")
        kind = "h" if tag in HEADINGS else "b" if tag in ("strong", "summary", "dt") else tag
        if kind in self.inside:
            self.inside[kind] += step
        if step < 0 and tag in ("ol", "ul"):
            self.numbers.pop()
        elif step < 0 and tag == "li":
            self.marker = ""

    def _open(self, tag: str, node: LexborNode) -> None:
        self.line = _number(node, "data-line", self.line)
        if tag in ("ol", "ul"):
            self.numbers.append(_number(node, "start", 1) if tag == "ol" else None)
        elif tag == "li":
            number = self.numbers[-1] if self.numbers else None
            number = None if number is None else _number(node, "value", number)
            self.marker = list_marker(number, len(self.numbers))
            if number is not None:
                self.numbers[-1] = number + 1
        elif tag == "pre":
            self.language = _language(node)
        elif tag == "a":
            self.links += 1

    def _text(self, text: str) -> None:
        if letters := len(text.strip()):
            if not self.letters:
                self.start = self.line + text.count("\n", 0, len(text) - len(text.lstrip()))
            self.letters += letters
            self.bold += letters * bool(self.inside["b"])
            self.linked += letters * bool(self.inside["a"])
        self.parts.append(Span(text, raised=bool(self.inside["sup"])))
        self.line += text.count("\n")

    def _flush(self, level: int) -> Iterator[Prose]:
        # A picture that stands alone and is only linked to is another file, not this one's text.
        worded = self.letters > (0 if level else self.pictured)
        if worded and (self.links < 3 or self.linked < 0.9 * self.letters):
            text, place = written(self.parts), Place(self.start)
            if self.inside["pre"]:
                yield Code(re.sub(r"^\s*\n", "", text).rstrip(), place, self.language)
            elif level:
                yield Heading(level, unwrap(text), place)
            else:
                bold = self.bold == self.letters
                yield Text(self.marker + unwrap(text), place, bold, bool(self.marker))
            self.marker = ""
        self.parts = []
        self.letters = self.bold = self.linked = self.links = self.pictured = 0


def _language(pre: LexborNode) -> str:
    """Highlighters name it in a class of the block, of its <code> or of a wrapper."""
    nodes = [pre.css_first("code"), pre, pre.parent, pre.parent and pre.parent.parent]
    classes = " ".join(node.attrs.get("class") or "" for node in nodes if node)
    named = re.search(r"\b(?:lang|language|highlight)-(?:source-)?([\w+#]+)", classes)
    return named[1] if named else ""


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attrs.get(attribute) or ""
    return int(value) if value.isdecimal() else default


def _table(node: LexborNode) -> Table | None:
    """A table of data; None for one that only lays the page out."""
    if node.attrs.get("role") == "presentation" or len(node.css("table, h1, h2, h3")) > 1:
        return None
    grid = SpannedRows()
    for row in node.css("tr"):
        line = _number(row, "data-line", 1)
        grid.start_row(Place(line))
        for cell in (it for it in row.iter() if it.tag in ("td", "th")):
            grid.add(_cell(cell, line))
    rows = grid.rows()
    if all(len(row.cells) < 2 for row in rows):
        return None
    # In a form, each name stands to the left of its value.
    form = all(set(row.stressed) == set(range(0, len(row.cells), 2)) for row in rows)
    heads = len(node.css("thead tr"))
    caption = node.css_first("caption")
    return Table(rows, 0 if form else heads or None, caption.text() if caption else "")


def _cell(node: LexborNode, line: int) -> Cell:
    inner = [it for it in Walk(line, in_cell=True).blocks(node) if not isinstance(it, Table)]
    bold = bool(inner) and all(isinstance(it, Text) and it.bold for it in inner)
    across, down = _number(node, "colspan", 1), _number(node, "rowspan", 1)
    return Cell(" ".join(it.text for it in inner), across, down, node.tag == "th" or bold)
