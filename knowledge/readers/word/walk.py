"""A document as it reads with all changes accepted: with text boxes and notes, without comments."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Heading,
    Nesting,
    Prose,
    Row,
    Table,
    Text,
    one_line,
    placed,
)
from knowledge.readers.office import drawingml
from knowledge.readers.office.colours import UNKNOWN, WHITE_TEXT
from knowledge.readers.office.equations import linear
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn
from knowledge.readers.tables.lines import flatten
from knowledge.readers.word import fields, inline
from knowledge.readers.word.elements import children, is_on, value
from knowledge.readers.word.grounds import Grounds, fill
from knowledge.readers.word.numbering import Numbering
from knowledge.readers.word.styles import Look, Styles

FULLEST_PAGE = 4500  # bytes of text

_INLINE = ("r", "oMath", "oMathPara", "sdt", "fldSimple")
# Markers that say only that this is an item. 第三条 or 2.1 may open a heading made by hand.
_PLAIN_ITEM = re.compile(r"(?:[-–•▪◦·●○■o]|\(?[0-9A-Za-z]{1,4}[.)]) ")

Notes = Mapping[tuple[str, str | None], Element]  # by their references' tag and id
_Attached = list[tuple[str, Element]]  # a paragraph's notes, text boxes and charts, with any mark


class Source(NamedTuple):
    """The parts of a DOCX, or what another format was turned into."""

    body: Element
    styles: Element = Element("")
    numbering: Element = Element("")
    notes: Notes | None = None
    part: Callable[[str], Element] = lambda key: Element("")  # such as a chart, by its id
    chunk: Callable[[str], Iterable[Block]] = lambda key: ()  # an inner document, by its id


class _Run(NamedTuple):
    span: Span
    bold: bool = False


def blocks(source: Source) -> Iterator[Block]:
    walk = _Walk(source)
    yield from walk.blocks(source.body, walk.grounds.page)
    if walk.whited:
        yield WHITE_TEXT


class _Walk:
    """Each `ground` is the colour behind the element that is being read."""

    def __init__(self, source: Source) -> None:
        self.source, self.notes = source, dict(source.notes or {})
        self.styles, self.numbering = Styles(source.styles), Numbering(source.numbering)
        self.grounds = Grounds(source.body, self.styles)
        self.fields, self.nesting = fields.Fields(), Nesting()
        self.cited, self.whited = 0, False
        # Word records where its pages broke. Without that, forced breaks can be trusted only
        # until a page would have overflowed.
        self.laid_out = source.body.find(".//lastRenderedPageBreak") is not None
        self.page: int | None = 1
        self.filled = 0

    def blocks(self, parent: Element, ground: str) -> Iterator[Block]:
        for child in children(parent, "p", "tbl", "altChunk", "oMathPara"):
            if child.tag == "altChunk":
                place, self.page = Place(), self.page if self.laid_out else None
                inner = self.source.chunk(child.get("id", ""))  # whose own title is not shown
                yield from (placed(it, place) for it in inner if getattr(it, "level", 1))
            elif child.tag == "oMathPara":
                yield Text(linear(child), Place(page=self.page), literal=True)
            elif child.tag == "p":
                yield from self._paragraph(child, ground)
            else:
                yield from self._table(child, ground)

    def _paragraph(self, paragraph: Element, ground: str) -> Iterator[Block]:
        if is_on(self.styles.setting(paragraph, "pPr/pageBreakBefore")):
            self._turn()
        spans, bold, place = [], True, None
        attached: _Attached = []
        for run in self._runs(paragraph, paragraph, ground, attached):
            if run.span.text.strip():
                place, bold = place or Place(page=self.page), bold and run.bold
            spans.append(run.span)
        text = written(spans)
        self.fields.end_paragraph()
        self.filled += max(len(text.encode()), 80)  # even an empty paragraph takes a line
        if self.filled > FULLEST_PAGE and not self.laid_out:
            self.page = None
        listed = text.rstrip()[-1:].isdigit() and self.styles.name(paragraph).startswith("toc ")
        if place and not listed:
            yield from self._prose(paragraph, text, place, bold)
        for mark, part in attached:
            for block in self._attached(part, self.grounds.page if mark else UNKNOWN):
                if mark and isinstance(block, Text):
                    block, mark = Text(f"{mark}: {block.text}", block.place, literal=True), ""
                yield block
        section = paragraph.find("pPr/sectPr")
        if section is not None and value(section, "type") != "continuous":
            self._turn()

    def _attached(self, part: Element, ground: str) -> Iterable[Block]:
        if part.tag in ("chart", "relIds"):
            root = self.source.part(part.get("id") or part.get("dm", ""))
            return drawingml.graphic(root, Place(page=self.page))
        return self.blocks(part, ground)

    def _runs(
        self, parent: Element, paragraph: Element, ground: str, attached: _Attached
    ) -> Iterator[_Run]:
        for child in children(parent, *_INLINE):
            if child.tag == "r":
                look = self.styles.look(paragraph, child)
                words = self._words(child, look, attached)
                shown = self.grounds.stand_in(look, paragraph, ground) if words.strip() else None
                self.whited = self.whited or shown == " "
                raised = value(look.get("vertAlign"), ".") == "superscript"
                yield _Run(Span(shown or words, raised), _has(look, "b"))
            elif child.tag.startswith("oMath"):
                yield _Run(Span(linear(child), apart=True))
            elif box := inline.control(child):
                yield _Run(Span(box))
            elif child.tag == "fldSimple" and not len(child):
                yield _Run(Span(fields.result(child.get("instr", ""))))
            else:
                yield from self._runs(child, paragraph, ground, attached)

    def _words(self, run: Element, look: Look, attached: _Attached) -> str:
        """A hidden run has none, but may still open a field or turn the page."""
        unseen = any(_has(look, it) for it in ("vanish", "strike", "dstrike"))
        font = look["rFonts"].get("ascii", "") if "rFonts" in look else ""
        words = ""
        for part in run:
            if part.tag == "fldChar":
                words += self.fields.mark(part)
            elif part.tag == "lastRenderedPageBreak" or part.get("type") == "page":
                self._turn(recorded=part.tag != "br")
                words += " " if part.tag == "br" else ""
            elif part.tag == "t":
                words += self.fields.text(drawn(part.text or "", font))
            elif part.tag == "instrText":
                self.fields.text(part.text or "")
            elif not unseen and part.tag != "rPr":
                words += self.fields.text(self._content(part, attached))
        return "" if unseen else words

    def _content(self, part: Element, attached: _Attached) -> str:
        """Of what a run may hold besides text."""
        if part.tag in inline.SIGNS:
            return inline.SIGNS[part.tag]
        if part.tag == "sym":
            return inline.symbol(part)
        if part.tag == "ruby":
            return "".join(it.text or "" for it in children(part, "t"))
        if (note := self.notes.pop((part.tag, part.get("id")), None)) is not None:
            self.cited += 1
            attached.append((f"[^{self.cited}]", note))
            return f"[^{self.cited}]"
        inner = list(children(part, "txbxContent", "chart", "relIds"))
        attached += [("", it) for it in inner]
        return UNREAD if not inner and inline.is_noticed(part) else ""

    def _turn(self, recorded: bool = False) -> None:
        if self.page and recorded == self.laid_out and self.filled:
            self.page, self.filled = self.page + 1, 0

    def _prose(self, paragraph: Element, text: str, place: Place, bold: bool) -> Iterator[Prose]:
        key = self.styles.setting(paragraph, "pPr/numPr/numId")
        depth = int(self.styles.setting(paragraph, "pPr/numPr/ilvl") or 0)
        text = self.numbering.label(key, depth) + text
        level = self.styles.heading_level(paragraph)
        if level is not None and "。" not in text:  # body text is often left in a heading's style
            self.nesting.end()
            yield Heading(level, text, place)
            return
        indent = ""
        if key and _PLAIN_ITEM.match(text) and not (bold and text[0].isdigit()):  # as 1. Scope is
            indent = self.nesting.indent(self.styles.list_level(paragraph))
        else:
            self.nesting.end()
        stands_out = bold or self.styles.setting(paragraph, "pPr/jc") == "center"
        for line in filter(None, map(one_line, text.split("\n"))):
            yield Text(indent + line, place, stands_out and not (indent or line.startswith("- ")))
            indent = ""

    def _table(self, table: Element, ground: str) -> Iterator[Block]:
        self.nesting.end()
        ground = self.grounds.of_table(table) or ground
        lines = [row for row in children(table, "tr") if row.find("trPr/del") is None]
        grid = [list(children(row, "tc")) for row in lines]
        if all(len(cells) < 2 for cells in grid):  # a frame around ordinary text
            for cell in (cell for cells in grid for cell in cells):
                yield from self.blocks(cell, fill(cell.find("tcPr/shd")) or ground)
            return
        rows: list[Row] = []
        for line, cells in zip(lines, grid, strict=True):
            texts = [""] * min(int(value(line, "trPr/gridBefore") or 0), 64)
            start, pages, stressed = self.page, [], set[int]()
            for cell in cells:
                self.page = start  # each cell starts where its row does, and may record its break
                text, bold = self._cell(cell, fill(cell.find("tcPr/shd")) or ground)
                pages.append(self.page)
                merge = value(cell, "tcPr/vMerge") or value(cell, "tcPr/vmerge")
                if merge not in (None, "restart") and rows:
                    text = rows[-1].at(len(texts))
                span = min(int(value(cell, "tcPr/gridSpan") or 1), 64)
                stressed.update(range(len(texts), len(texts) + span * bold))
                texts += [text] * span
            rows.append(Row(texts, Place(page=pages[0] if pages else start), stressed=stressed))
            self.page = None if None in pages else max(filter(None, pages), default=start)
        yield Table(rows, caption=value(table, "tblPr/tblCaption") or "")

    def _cell(self, cell: Element, ground: str) -> tuple[str, bool]:
        """Its text, and whether that is bold."""
        inner = (flatten(it) if isinstance(it, Table) else [it] for it in self.blocks(cell, ground))
        text = "\n".join(it.text for blocks in inner for it in blocks if isinstance(it, Prose))
        self.nesting.end()
        runs = ((p, r) for p in children(cell, "p") for r in children(p, "r") if r.findtext("t"))
        return text, bool(text) and all(_has(self.styles.look(*it), "b") for it in runs)


def _has(look: Look, name: str) -> bool:
    return name in look and is_on(look[name].get("val", "1"))
