"""HTML: what a reader sees of the page's own content, without its navigation."""

import re
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Code, Heading, Prose, Row, Table, Text, unwrap
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(_HEADINGS) | {
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd"),
    *("details", "div", "dl", "dt", "figcaption", "figure", "footer", "header", "hr", "li"),
    *("main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_UNSEEN = (
    "script, style, template, noscript, svg, iframe, select, form button, textarea, rt, del, s,"
    "strike, nav, [role=navigation], [role=search], .headerlink, .hash-link"
)
_HIDDEN = "[hidden], [style*='display:none' i], [style*='display: none' i]"
_FOLDED = re.compile(
    r"(?i)answer|accordion|collaps|panel|faq|region|until-found"
)  # opens on a click
_AROUND = (
    "footer, aside, header, [role=banner], [role=contentinfo], [role=complementary],"
    "#footer, .footer, .breadcrumb, .breadcrumbs, .cookie-banner"
)
_MENUS = "ul, [class*=nav], [class*=menu], [class*=sidebar], [id*=nav], [id*=menu], [id*=sidebar]"


def read(path: Path, options: Options) -> Iterator[Block]:
    tree = _parse(read_text(path, options.encodings), 1)
    root = tree.css_first("main, [role=main]")
    if root is None and (root := tree.body):
        own = {node.mem_id for node in root.css("article :is(header, footer, aside)")}
        _drop([it for it in root.css(_AROUND) if it.mem_id not in own and not it.css_first("h1")])
        _drop([node for node in root.css(_MENUS) if _is_menu(node)])
    if root is None:
        return
    blocks = list(_Walk(1).blocks(root))
    title = tree.css_first("title")
    if title and blocks and not root.css_first("h1"):
        yield Heading(0, title.text(), Place(1))
    yield from blocks


def fragment(markup: str, line: int) -> Iterator[Block]:
    """HTML that stands in another format's file, from that line."""
    if body := _parse(markup, line).body:
        yield from _Walk(line).blocks(body)


def _parse(markup: str, line: int) -> LexborHTMLParser:
    counted = 0

    def with_line(tag: re.Match[str]) -> str:  # the parser itself keeps no positions
        nonlocal line, counted
        line += markup.count("\n", counted, tag.start())
        counted = tag.start()
        name = tag[1].lower()
        # The parser drops a line feed that comes straight after <pre>.
        below = name == "pre" and re.compile(r"[^<>]*>\n").match(markup, tag.end())
        return f"{tag[0]} data-line={line + bool(below)} " if name in _BLOCKS else tag[0]

    tree = LexborHTMLParser(re.sub(r"<(\w+)(?=[\s/>])", with_line, markup))
    hidden = [it for it in tree.css(_HIDDEN) if not _FOLDED.search(str(it.attributes))]
    _drop(tree.css(_UNSEEN) + hidden)
    return tree


def _drop(nodes: list[LexborNode]) -> None:
    for node in nodes:
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def _is_menu(node: LexborNode) -> bool:
    links = node.css("a[href]")
    linked = sum(len(link.text(strip=True)) for link in links)
    return len(links) > (node.tag == "ul") and linked > 0.8 * len(node.text(strip=True))


class _Walk:
    """Gathers text into blocks. It keeps its own stack, since old pages nest without end."""

    def __init__(self, line: int) -> None:
        self.line = self.start = line
        self.parts: list[str] = []
        self.marker = self.language = ""
        self.numbers: list[int | None] = []  # the next number of each open list
        self.inside = {"b": 0, "a": 0, "pre": 0, "h": 0}
        self.letters = self.bold = self.linked = self.links = 0  # of the block being read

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
                else:
                    stack += [tag, *reversed(list(node.iter(include_text=True)))]

    def _tag(self, tag: str, step: int) -> Iterator[Prose]:
        """At an element's start (1) or end (-1)."""
        if self.inside["pre"] and tag != "pre":
            if (tag, step) in (("br", 1), ("div", -1)):
                self.parts.append("\n")
        elif tag in _HEADINGS or (tag in _BLOCKS and not self.inside["h"]):
            yield from self._flush(int(tag[1]) if tag in _HEADINGS and step < 0 else 0)
        elif tag == "br":
            self._text(" ")
        kind = "h" if tag in _HEADINGS else "b" if tag in ("strong", "summary", "dt") else tag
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
            self.marker = "- " if number is None else f"{number}. "
            if number is not None:
                self.numbers[-1] = number + 1
        elif tag == "pre":
            self.language = _language(node)
        elif tag == "a":
            self.links += 1
        elif tag == "sup" and self.parts and self.parts[-1][-1:].isdigit():
            self.parts.append("^" * node.text()[:1].isdigit())  # 10³ is not 103

    def _text(self, text: str) -> None:
        if letters := len(text.strip()):
            if not self.letters:
                self.start = self.line + text.count("\n", 0, len(text) - len(text.lstrip()))
            self.letters += letters
            self.bold += letters * bool(self.inside["b"])
            self.linked += letters * bool(self.inside["a"])
        self.parts.append(text)
        self.line += text.count("\n")

    def _flush(self, level: int) -> Iterator[Prose]:
        if self.letters and (self.links < 3 or self.linked < 0.9 * self.letters):
            text, place = "".join(self.parts), Place(self.start)
            if self.inside["pre"]:
                yield Code(re.sub(r"^\s*\n", "", text).rstrip(), place, self.language)
            elif level:
                yield Heading(level, unwrap(text), place)
            else:
                bold = self.bold == self.letters
                yield Text(self.marker + unwrap(text), place, bold, bool(self.marker))
            self.marker = ""
        self.parts = []
        self.letters = self.bold = self.linked = self.links = 0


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
    rows: list[Row] = []
    tags: list[set[str | None]] = []
    hanging: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell covers
    count = 0
    for at, row in enumerate(node.css("tr")):
        line = _number(row, "data-line", 1)
        cells = {column: text for column, (last, text) in hanging.items() if last >= at}
        own = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        column = 0
        for cell in own:
            inner = _Walk(line).blocks(cell)
            text = " ".join(block.text for block in inner if not isinstance(block, Table))
            for _ in range(min(_number(cell, "colspan", 1), 100) or 1):
                while column in cells:
                    column += 1
                cells[column] = text
                hanging[column] = (at + _number(cell, "rowspan", 1) - 1, text)
        width = max(cells, default=-1) + 1
        limits.CELLS.check(count := count + width)
        rows.append(Row([cells.get(column, "") for column in range(width)], Place(line)))
        tags.append({cell.tag for cell in own})
    if all(len(row.cells) < 2 for row in rows):
        return None
    labelled = all(kinds == {"th", "td"} for kinds in tags)  # names down the side, none on top
    marked = (
        tags[0] == {"th"}
        and tags[1:2] != [{"th"}]
        and len(set(rows[0].cells)) == len(rows[0].cells)
    )
    caption = node.css_first("caption")
    return Table(rows, 0 if labelled else 1 if marked else None, caption.text() if caption else "")
