"""Gathers the text of HTML elements into blocks."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import Block, Code, Heading, Prose, Table, Text, list_marker
from knowledge.readers.html import widgets
from knowledge.readers.html.parsing import BLOCKS, HEADINGS
from knowledge.readers.html.scope import Scope
from knowledge.readers.html.styles import Styled
from knowledge.readers.office.colours import WHITE_TEXT, stand_in
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn
from knowledge.readers.tables.spanned import Cell, SpannedRows


class Walk:
    """It keeps its own stack, since old pages nest without end."""

    def __init__(self, styled: Styled, line: int, in_cell: bool = False) -> None:
        self.styled, self.in_cell, self.whited = styled, in_cell, False
        self.line = self.start = line
        self.numbers: list[int | None] = []  # the next number of each open list
        self.marker, self.parts = "", list[Span]()  # of the block being read, as are these counts
        self.letters = self.bold = self.linked = self.links = self.pictured = 0

    def page(self, root: LexborNode) -> Iterator[Block]:
        yield from self._blocks(root, Scope().down_to(root, self.styled))
        if self.whited:
            yield WHITE_TEXT

    def _blocks(self, root: LexborNode, scope: Scope) -> Iterator[Prose | Table]:
        stack: list[tuple[LexborNode | str, Scope]] = [("body", scope)]  # a name is a block's end
        stack += reversed([(it, scope) for it in root.iter(include_text=True)])
        while stack:
            node, scope = stack.pop()
            if isinstance(node, str):
                yield from self._close(node, scope)
            elif node.is_text_node:
                text = node.text_content or ""
                self._text(drawn(text, scope.font) if scope.font else text, scope)
            elif node.is_element_node and (tag := node.tag):
                inner = scope.within(node, self.styled)
                if tag in BLOCKS:
                    yield from self._open(tag, node, scope)
                    stack.append((tag, inner))
                self.links += tag == "a"
                if tag == "table" and (table := self._table(node, inner)):
                    yield table
                elif widgets.is_widget(node):
                    self._text(shown := widgets.shown(node, self.in_cell), scope._replace(ink=""))
                    linked = not (node.attrs.get("src") or "").startswith("data:")
                    if tag in ("img", "iframe") and linked and not self.in_cell:
                        self.pictured += len(shown.strip())
                else:
                    stack += reversed([(it, inner) for it in node.iter(include_text=True)])

    def _open(self, tag: str, node: LexborNode, outer: Scope) -> Iterator[Prose]:
        if outer.language is None and (tag in HEADINGS or not outer.heading):
            yield from self._flush(outer)
        elif tag == "br":
            self.parts.append(Span(" " if outer.language is None else "\n"))
        self.line = _number(node, "data-line", self.line)
        if tag in ("ol", "ul"):
            self.numbers.append(_number(node, "start", 1) if tag == "ol" else None)
        elif tag == "li":
            number = self.numbers[-1] if self.numbers else None
            number = None if number is None else _number(node, "value", number)
            self.marker = list_marker(number, len(self.numbers))
            if number is not None:
                self.numbers[-1] = number + 1

    def _close(self, tag: str, inner: Scope) -> Iterator[Prose]:
        if inner.language is not None and tag != "pre":
            self.parts.append(Span("\n" * (tag == "div")))
        elif tag in HEADINGS or not inner.heading:
            yield from self._flush(inner)
        if tag in ("ol", "ul"):
            self.numbers.pop()
        elif tag == "li":
            self.marker = ""

    def _text(self, text: str, scope: Scope) -> None:
        breaks = text.count("\n")
        if scope.ink and text.strip() and (shown := stand_in(scope.ink, scope.ground)):
            text, self.whited = shown, self.whited or shown == " "
        if letters := len(text.strip()):
            if not self.letters:
                self.start = self.line + text.count("\n", 0, len(text) - len(text.lstrip()))
            self.letters += letters
            self.bold += letters * scope.bold
            self.linked += letters * scope.linked
        self.parts.append(Span(text, scope.raised))
        self.line += breaks

    def _flush(self, scope: Scope) -> Iterator[Prose]:
        # A picture that stands alone and is only linked to is another file, not this one's text.
        worded = self.letters > (0 if scope.heading else self.pictured)
        if worded and (self.links < 3 or self.linked < 0.9 * self.letters):
            text, place = written(self.parts), Place(self.start)
            if scope.language is not None:
                yield Code(re.sub(r"^\s*\n", "", text).rstrip(), place, scope.language)
            elif scope.heading:
                yield Heading(scope.heading, unwrap(text), place)
            else:
                bold = self.bold == self.letters
                yield Text(self.marker + unwrap(text), place, bold, bool(self.marker))
            self.marker = ""
        self.parts = []
        self.letters = self.bold = self.linked = self.links = self.pictured = 0

    def _table(self, node: LexborNode, scope: Scope) -> Table | None:
        """A table of data; None for one that only lays the page out."""
        if node.attrs.get("role") == "presentation" or len(node.css("table, h1, h2, h3")) > 1:
            return None
        grid = SpannedRows()
        for row in node.css("tr"):
            line, inner = _number(row, "data-line", 1), scope.down_to(row, self.styled, node)
            grid.start_row(Place(line))
            for cell in (it for it in row.iter() if it.tag in ("td", "th")):
                grid.add(self._cell(cell, line, inner.within(cell, self.styled)))
        rows = grid.rows()
        if all(len(row.cells) < 2 for row in rows):
            return None
        # In a form, each name stands to the left of its value.
        form = all(set(row.stressed) == set(range(0, len(row.cells), 2)) for row in rows)
        heads = len(node.css("thead tr"))
        caption = node.css_first("caption")
        return Table(rows, 0 if form else heads or None, caption.text() if caption else "")

    def _cell(self, node: LexborNode, line: int, scope: Scope) -> Cell:
        walk = Walk(self.styled, line, in_cell=True)
        inner = [it for it in walk._blocks(node, scope) if not isinstance(it, Table)]
        self.whited = self.whited or walk.whited
        bold = bool(inner) and all(isinstance(it, Text) and it.bold for it in inner)
        across, down = _number(node, "colspan", 1), _number(node, "rowspan", 1)
        return Cell(" ".join(it.text for it in inner), across, down, node.tag == "th" or bold)


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attrs.get(attribute) or ""
    return int(value) if value.isdecimal() else default
