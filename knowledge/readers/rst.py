"""reStructuredText, through docutils. What Sphinx adds to it is read for its words."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Code, Heading, Row, Table, Text, unwrap
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options
from knowledge.readers.symbols import Span, written

# A document may not read other files, fetch addresses or stop the parser.
_SETTINGS = {"file_insertion_enabled": False, "raw_enabled": False, "syntax_highlight": "none"}
_SETTINGS |= {"report_level": 5, "halt_level": 5, "line_length_limit": 1 << 30}
_UNSEEN = (nodes.comment, nodes.target, nodes.substitution_definition, nodes.pending, nodes.meta)
_DIRECTIVE = re.compile(r"\.\. +([\w:.-]+?) ?::(.*)((?:\n +:[\w-]+:.*)*)")
_NAVIGATION = re.compile(r"toctree|index|highlight|.*module|raw|todo.*|tabularcolumns|.*author")
_FROM_ELSEWHERE = re.compile(r".*include|auto.*|.*-table|graphviz|mermaid|uml")


def read(path: Path, options: Options) -> Iterator[Block]:
    return _blocks(read_text(path, options.encodings), 0, 0)


def _blocks(text: str, offset: int, level: int) -> Iterator[Block]:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("", settings)
    Parser().parse(text, document)
    return _Walk(document, offset).blocks(document, level)


class _Walk:
    def __init__(self, document: Any, offset: int) -> None:
        self.substitutions, self.offset = document.substitution_defs, offset
        self.line, self.marker = 1, ""

    def place(self, node: Any, shift: int = 0) -> Place:
        self.line = max(1, node.line + shift) if node.line else self.line
        return Place(self.offset + self.line)

    def blocks(self, parent: Any, level: int) -> Iterator[Block]:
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
            elif isinstance(node, nodes.label | nodes.field_name):
                self.marker = (
                    f"{self.text(node)}: " if node.tagname != "label" else f"[^{node.astext()}]: "
                )
            elif isinstance(node, nodes.TextElement | nodes.image):
                marker, self.marker = self.marker, ""
                bold = isinstance(node, nodes.term | nodes.rubric | nodes.title)
                yield Text(marker + self.text(node), self.place(node), bold, bool(marker))
            else:
                if isinstance(node, nodes.list_item):
                    counted = isinstance(parent, nodes.enumerated_list)
                    self.marker = f"{parent.get('start', 1) + at}. " if counted else "- "
                elif isinstance(node, nodes.Admonition) and node.tagname != "admonition":
                    self.marker = f"{node.tagname.capitalize()}: "
                yield from self.blocks(node, level + isinstance(node, nodes.section))

    def text(self, node: Any) -> str:
        return unwrap(written(self._spans(node, 0)))

    def _spans(self, node: Any, depth: int) -> Iterator[Span]:
        if isinstance(node, nodes.problematic):  # a role of Sphinx's, such as :ref:`words <label>`
            yield Span(
                re.sub(r"(?s)^:[\w:+-]+:`[~!]?(.*?)(?:\s*<[^<>]*>)?`$", r"\1", node.astext())
            )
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
        rows, hanging = (
            [],
            dict[int, tuple[int, str]](),
        )  # by column: the last row that a cell covers
        sections = [
            it
            for group in table.children
            for it in group.children
            if it.tagname in ("thead", "tbody")
        ]
        for at, row in enumerate(row for section in sections for row in section.children):
            cells = {column: text for column, (last, text) in hanging.items() if last >= at}
            free = (column for column in range(1000) if column not in cells)
            for entry in row.children:
                for column in [next(free) for _ in range(1 + entry.get("morecols", 0))]:
                    cells[column] = self.text(entry)
                    hanging[column] = at + entry.get("morerows", 0), cells[column]
            place = self.place(next(row.findall(nodes.paragraph), table))
            rows.append(Row([cells[column] for column in sorted(cells)], place))
        depth = len(sections[0].children) if sections[0].tagname == "thead" else None
        return Table(
            rows, depth, "".join(self.text(it) for it in table.children if it.tagname == "title")
        )
