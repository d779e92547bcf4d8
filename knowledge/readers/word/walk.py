"""A document as it reads with all changes accepted: with text boxes and notes, without comments."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Code,
    Heading,
    Prose,
    Row,
    Table,
    Text,
    one_line,
    placed,
)
from knowledge.readers.office import drawingml
from knowledge.readers.office.equations import linear
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn
from knowledge.readers.tables.lines import flatten
from knowledge.readers.word import runs
from knowledge.readers.word.runs import children
from knowledge.readers.word.styles import Styles, is_on, value

FULLEST_PAGE = 4500  # bytes of text

_INLINE = ("r", "oMath", "oMathPara", "sdt", "fldSimple")


class Source(NamedTuple):
    body: Element
    styles: Styles
    notes: dict[tuple[str, str | None], Element] | None = None  # by their references' tag and id
    part: Callable[[str], Element] = lambda key: Element("")  # such as a chart, by its id
    chunk: Callable[[str], Iterable[Block]] = lambda key: ()  # an inner document, by its id


class _Run(NamedTuple):
    span: Span
    bold: bool = False


def blocks(source: Source) -> Iterator[Block]:
    return _Walk(source).blocks(source.body)


class _Walk:
    def __init__(self, source: Source) -> None:
        self.source, self.styles, self.notes = source, source.styles, source.notes or {}
        self.fields = runs.Fields()
        self.cited = 0
        # Word records where its pages broke. Without that, forced breaks can be trusted only
        # until a page would have overflowed.
        self.laid_out = source.body.find(".//lastRenderedPageBreak") is not None
        self.page: int | None = 1
        self.filled = 0

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in children(parent, "p", "tbl", "altChunk", "oMathPara"):
            if child.tag == "altChunk":
                place, self.page = Place(), self.page if self.laid_out else None
                inner = self.source.chunk(child.get("id", ""))  # whose own title is not shown
                yield from (placed(it, place) for it in inner if getattr(it, "level", 1))
            elif child.tag == "oMathPara":
                yield Text(linear(child), Place(page=self.page), literal=True)
            else:
                yield from self._paragraph(child) if child.tag == "p" else self._table(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        if is_on(self.styles.setting(paragraph, "pPr/pageBreakBefore")):
            self._turn()
        spans, bold, place = [], True, None
        attached: list[tuple[str, Element]] = []  # notes, text boxes and charts, each with its mark
        for run in self._runs(paragraph, paragraph, attached):
            if run.span.text.strip():
                place, bold = place or Place(page=self.page), bold and run.bold
            spans.append(run.span)
        text = written(spans)
        self.fields.open[:] = [it for it in self.fields.open if it.computed]  # else never closed
        self.filled += max(len(text.encode()), 80)  # even an empty paragraph takes a line
        if self.filled > FULLEST_PAGE and not self.laid_out:
            self.page = None
        listed = text.rstrip()[-1:].isdigit() and self.styles.name(paragraph).startswith("toc ")
        if place and not listed:
            yield from self._prose(paragraph, self.styles.label(paragraph) + text, place, bold)
        for mark, part in attached:
            for block in self._attached(part):
                if mark and isinstance(block, Text):
                    block, mark = Text(f"{mark}: {block.text}", block.place, literal=True), ""
                yield block
        section = paragraph.find("pPr/sectPr")
        if section is not None and value(section, "type") != "continuous":
            self._turn()

    def _attached(self, part: Element) -> Iterable[Block]:
        if part.tag == "chart":
            return drawingml.chart(self.source.part(part.get("id", "")), Place(page=self.page))
        if part.tag == "relIds":
            return drawingml.diagram(self.source.part(part.get("dm", "")), Place(page=self.page))
        return self.blocks(part)

    def _runs(
        self, parent: Element, paragraph: Element, attached: list[tuple[str, Element]]
    ) -> Iterator[_Run]:
        for child in children(parent, *_INLINE):
            if child.tag == "r":
                yield self._run(child, self.styles.look(paragraph, child), attached)
            elif child.tag.startswith("oMath"):
                yield _Run(Span(linear(child), apart=True))
            elif box := runs.control(child):
                yield _Run(Span(box))
            elif child.tag == "fldSimple" and not len(child):
                yield _Run(Span(runs.result(child.get("instr", ""))))
            else:
                yield from self._runs(child, paragraph, attached)

    def _run(
        self, run: Element, look: dict[str, Element], attached: list[tuple[str, Element]]
    ) -> _Run:
        def setting(name: str, attribute: str = "val", usual: str = "1") -> str | None:
            return look[name].get(attribute, usual) if name in look else None

        unseen = any(is_on(setting(it)) for it in ("vanish", "strike", "dstrike"))
        words = ""
        for part in run:
            if part.tag == "fldChar":
                words += self.fields.mark(part)
            elif part.tag == "lastRenderedPageBreak" or part.get("type") == "page":
                self._turn(recorded=part.tag != "br")
                words += " " * (part.tag == "br")
            elif part.tag == "t":
                words += self.fields.text(drawn(part.text or "", setting("rFonts", "ascii") or ""))
            elif part.tag == "instrText":
                self.fields.text(part.text or "")
            elif not unseen and part.tag != "rPr":
                words += self.fields.text(self._content(part, attached))
        ink, marker = setting("color") or "auto", setting("highlight")
        blacked = marker == "black" and ink in ("auto", "000000")
        if words.strip() and (blacked or (ink != "auto" and ink == setting("shd", "fill"))):
            words = UNREAD
        raised = setting("vertAlign") == "superscript"
        return _Run(Span("" if unseen else words, raised), is_on(setting("b")))

    def _content(self, part: Element, attached: list[tuple[str, Element]]) -> str:
        """Of what a run may hold besides text."""
        if part.tag in runs.SIGNS:
            return runs.SIGNS[part.tag]
        if part.tag == "sym":
            return runs.symbol(part)
        if part.tag == "ruby":
            return "".join(it.text or "" for it in children(part, "t"))
        if (note := self.notes.pop((part.tag, part.get("id")), None)) is not None:
            self.cited += 1
            attached.append((f"[^{self.cited}]", note))
            return f"[^{self.cited}]"
        inner = list(children(part, "txbxContent", "chart", "relIds"))
        attached += [("", it) for it in inner]
        return UNREAD if not inner and runs.is_noticed(part) else ""

    def _turn(self, recorded: bool = False) -> None:
        if self.page and recorded == self.laid_out and self.filled:
            self.page, self.filled = self.page + 1, 0

    def _prose(self, paragraph: Element, text: str, place: Place, bold: bool) -> Iterator[Prose]:
        level = self.styles.level(paragraph)
        if level is not None and "。" not in text:  # body text is often left in a heading's style
            yield Heading(level, text, place)
            return
        centred = self.styles.setting(paragraph, "pPr/jc") == "center"
        for line in filter(None, map(one_line, text.split("\n"))):
            yield Text(line, place, (bold or centred) and not line.startswith("- "))

    def _table(self, table: Element) -> Iterator[Block]:
        lines = [row for row in children(table, "tr") if row.find("trPr/del") is None]
        grid = [list(children(row, "tc")) for row in lines]
        if all(len(cells) < 2 for cells in grid):  # a frame around ordinary text
            for cells in grid:
                for cell in cells:
                    yield from self.blocks(cell)
            return
        rows: list[Row] = []
        for line, cells in zip(lines, grid, strict=True):
            texts = [""] * min(int(value(line, "trPr/gridBefore") or 0), 64)
            start, pages, stressed = self.page, [], set[int]()
            for cell in cells:
                self.page = start  # each cell starts where its row does, and may record its break
                text, bold = self._cell(cell)
                pages.append(self.page)
                merge = value(cell, "tcPr/vMerge") or value(cell, "tcPr/vmerge")
                if merge not in (None, "restart") and rows:
                    text = "".join(rows[-1].cells[len(texts) : len(texts) + 1])
                span = min(int(value(cell, "tcPr/gridSpan") or 1), 64)
                stressed.update(range(len(texts), len(texts) + span * bold))
                texts += [text] * span
            rows.append(Row(texts, Place(page=pages[0] if pages else start), stressed=stressed))
            self.page = None if None in pages else max(filter(None, pages), default=start)
        yield Table(rows, caption=value(table, "tblPr/tblCaption") or "")

    def _cell(self, cell: Element) -> tuple[str, bool]:
        """Its text, and whether that is bold."""
        inner = (flatten(it) if isinstance(it, Table) else [it] for it in self.blocks(cell))
        texts = [it for blocks in inner for it in blocks if isinstance(it, Heading | Text | Code)]
        text = "\n".join(it.text for it in texts)
        looks = (
            self.styles.look(p, r)
            for p in children(cell, "p")
            for r in children(p, "r")
            if r.findtext("t")
        )
        return text, bool(text) and all(
            "b" in it and is_on(it["b"].get("val", "1")) for it in looks
        )
