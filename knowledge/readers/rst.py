"""reStructuredText, through docutils. What Sphinx adds to it is read for its words."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Code, Heading, Table, Text, list_marker
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options
from knowledge.readers.spans import Span, written
from knowledge.readers.tables.spanned import Cell, SpannedRows

# A document may not read other files, fetch addresses or stop the parser.
_SETTINGS = {"file_insertion_enabled": False, "raw_enabled": False, "syntax_highlight": "none"}
_SETTINGS |= {"report_level": 5, "halt_level": 5, "line_length_limit": 1 << 30}
_UNSEEN = (nodes.comment, nodes.target, nodes.substitution_definition, nodes.pending, nodes.meta)
_DIRECTIVE = re.compile(r"\.\. +([\w:.-]+?) ?::(.*)((?:\n +:[\w-]+:.*)*)")
_ROLE = re.compile(r"(?s)^:[\w:+-]+:`[~!]?(.*?)(?:\s*<[^<>]*>)?`$")
# The most that docutils is given of a paragraph: to a sentence's end, or else to a space.
_STRETCH = re.compile(r"(?s).{1,3000}\Z|.{1500,3000}(?:\.\s|。)|.{1500,3000}\s|.{3000}")
_NAVIGATION = re.compile(r"toctree|index|highlight|.*module|raw|todo.*|tabularcolumns|.*author")
_FROM_ELSEWHERE = re.compile(r".*include|auto.*|.*-table|graphviz|mermaid|uml")


def read(path: Path, options: Options) -> Iterator[Block]:
    return _blocks(read_text(path, options.encodings), 0, 0)


def _blocks(text: str, offset: int, level: int) -> Iterator[Block]:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("", settings)
    Parser(inliner=_inliner()).parse(text, document)
    return _Walk(document, offset).blocks(document, level)


def _inliner() -> Any:
    """Docutils' time grows with the square of a paragraph's length, so it is given stretches."""
    inliner = states.Inliner()  # which cannot be subclassed: it looks only at its own class
    parse = inliner.parse

    def in_stretches(text: str, *context: Any) -> tuple[list[Any], list[Any]]:
        return [node for it in _STRETCH.findall(text) for node in parse(it, *context)[0]], []

    inliner.parse = in_stretches
    return inliner


class _Walk:
    def __init__(self, document: Any, offset: int) -> None:
        self.substitutions, self.offset = document.substitution_defs, offset
        self.line, self.marker = 1, ""

    def place(self, node: Any, shift: int = 0) -> Place:
        self.line = max(1, node.line + shift) if node.line else self.line
        return Place(self.offset + self.line)

    def blocks(self, parent: Any, level: int, lists: int = 0) -> Iterator[Block]:
        """`level` counts the sections that it stands in, and `lists` the lists."""
        for at, node in enumerate(parent.children):
            if isinstance(node, _UNSEEN):
                continue
            if isinstance(node, nodes.system_message):
                yield from self._unknown(node, level)
            elif isinstance(node, nodes.title) and isinstance(parent, nodes.section):
                yield Heading(level, self.text(node), self.place(node, -1))
            elif isinstance(node, nodes.literal_block | nodes.doctest_block | nodes.math_block):
                yield Code(node.astext(), self.place(node), "".join(node["classes"][1:2]))
            elif isinstance(node, nodes.table):
                yield self._table(node)
            elif isinstance(node, nodes.label):
                self.marker = f"[^{node.astext()}]: "
            elif isinstance(node, nodes.field_name):
                self.marker = f"{self.text(node)}: "
            elif isinstance(node, nodes.TextElement | nodes.image):
                marker, self.marker = self.marker, ""
                bold = isinstance(node, nodes.term | nodes.rubric | nodes.title)
                yield Text(marker + self.text(node), self.place(node), bold, bool(marker))
            elif isinstance(node, nodes.list_item):
                counted = isinstance(parent, nodes.enumerated_list)
                number = parent.get("start", 1) + at if counted else None
                self.marker = list_marker(number, lists + 1)
                yield from self.blocks(node, level, lists + 1)
            else:
                if isinstance(node, nodes.Admonition) and node.tagname != "admonition":
                    self.marker = f"{node.tagname.capitalize()}: "
                yield from self.blocks(node, level + isinstance(node, nodes.section), lists)

    def text(self, node: Any) -> str:
        return unwrap(written(self._spans(node, 0)))

    def _spans(self, node: Any, depth: int) -> Iterator[Span]:
        if isinstance(node, nodes.problematic):  # a role of Sphinx's, such as :ref:`words <label>`
            yield Span(_ROLE.sub(r"\1", node.astext()))
        elif isinstance(node, nodes.substitution_reference):
            known = self.substitutions.get(node["refname"]) if depth < 2 else None
            yield from [Span(UNREAD)] if known is None else self._spans(known, depth + 1)
        elif isinstance(node, nodes.image):
            yield Span(node.get("alt") or UNREAD)
        elif isinstance(node, nodes.footnote_reference):
            yield Span(f"[^{node.astext()}]")
        elif isinstance(node, nodes.Text | nodes.superscript):
            yield Span(node.astext(), raised=isinstance(node, nodes.superscript))
        elif not isinstance(node, nodes.system_message):
            for child in node.children:
                yield from self._spans(child, depth)
                yield Span("\n" * (not isinstance(child, nodes.Inline | nodes.Text)))

    def _unknown(self, message: Any, level: int) -> Iterator[Block]:
        """What docutils could not parse comes back as written."""
        source = "".join(it.astext() for it in message.findall(nodes.literal_block))
        place = Place(self.offset + message.get("line", self.line))
        if not (directive := _DIRECTIVE.match(source)):
            if source and message["level"] > 2:  # such as a table whose borders do not line up
                yield Code(source, place)
            return
        name, argument = directive[1], directive[2].strip()
        body, below = textwrap.dedent(source[directive.end() :]), directive[0].count("\n")
        if _FROM_ELSEWHERE.fullmatch(name):
            yield Text(UNREAD, place)
        elif name in ("code", "code-block", "sourcecode"):
            yield Code(body.strip("\n"), place.below(below + 2), argument)
        elif not _NAVIGATION.fullmatch(name):
            label = f"{name} " if name.startswith(("version", "deprecated")) else ""
            yield Text(label + argument * (name != "only"), place, literal=True)
            yield from _blocks(body, (place.line or 1) + below - 1, level)

    def _table(self, table: Any) -> Table:
        parts = [it for group in table.children for it in group.children]
        sections = [it for it in parts if isinstance(it, nodes.thead | nodes.tbody)]
        grid = SpannedRows()
        for row in (row for section in sections for row in section.children):
            grid.start_row(self.place(next(row.findall(nodes.paragraph), table)))
            for entry in row.children:
                across, down = 1 + entry.get("morecols", 0), 1 + entry.get("morerows", 0)
                grid.add(Cell(self.text(entry), across, down))
        depth = len(sections[0].children) if isinstance(sections[0], nodes.thead) else None
        titles = (self.text(it) for it in table.children if isinstance(it, nodes.title))
        return Table(grid.rows(), depth, "".join(titles))
