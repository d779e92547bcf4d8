"""Reads a document's model as a person sees it: its pages, headings, lists, notes and tables."""

import re
from collections.abc import Iterator

from knowledge.line_breaks import one_line
from knowledge.passage import Place
from knowledge.readers.blocks import Block, Heading, Prose, Row, Table, Text, list_indent, placed
from knowledge.readers.office.colours import BLACK, UNKNOWN, WHITE, WHITE_TEXT, stand_in
from knowledge.readers.office.model import BODY_TEXT, Body, Cell, Event, Grid, Inset, Paragraph
from knowledge.readers.spans import Span, written
from knowledge.readers.tables.lines import flatten

FULLEST_PAGE = 4500  # bytes of text
REACH = 30  # paragraphs from its anchor that a shape behind the text may cover: about a page
WATERMARK = "PowerPlusWaterMark"  # starts the name of a header's pale word, which is no ground

# Markers that say only that this is an item. 第三条 or 2.1 may open a heading made by hand.
_PLAIN_ITEM = re.compile(r"(?:[-–•▪◦·●○■o]|\(?[0-9A-Za-z]{1,4}[.)]) ")


def document(body: Body, paper: str = WHITE, laid_out: bool = False) -> Iterator[Block]:
    """`laid_out` says that the file records each page's end, and not only the forced ones."""
    paragraphs = list(_paragraphs(body))
    for at, anchor in enumerate(paragraphs):
        if any(run.content is Event.BACKDROP for run in anchor.runs):
            for near in paragraphs[max(0, at - REACH) : at + REACH]:
                near.shading = near.shading or UNKNOWN
    walk = Walk(paper, laid_out)
    yield from walk.blocks(body, paper)
    if walk.whited:
        yield WHITE_TEXT


class Walk:
    """Each `ground` is the colour behind what is being read."""

    def __init__(self, paper: str = UNKNOWN, laid_out: bool = False) -> None:
        self.paper, self.laid_out = paper, laid_out
        self.depths: list[int] = []  # of the open list items, which may skip some
        self.notes = 0
        self.whited = False  # whether white text was left out
        self.page: int | None = 1
        self.filled = 0

    def blocks(self, body: Body, ground: str) -> Iterator[Block]:
        self.depths = []
        for item in body:
            if isinstance(item, Paragraph):
                yield from self._paragraph(item, ground)
            elif isinstance(item, Grid):
                yield from self._table(item, ground)
            elif isinstance(item, Event):
                self._follow(item)
            else:
                yield placed(item, Place(page=self.page))

    def _follow(self, event: Event) -> None:
        if event is Event.LOST_PAGES:
            self.page = None
        elif event is Event.NEW_PAGE and self.page and self.filled:
            self.page, self.filled = self.page + 1, 0

    def _paragraph(self, paragraph: Paragraph, ground: str) -> Iterator[Block]:
        spans, insets, bold, place = [], [], True, None
        for content, look in paragraph.runs:
            if isinstance(content, Event):
                self._follow(content)
            elif look.unseen:
                continue
            elif isinstance(content, Inset):
                self.notes += content.is_note
                mark = f"[^{self.notes}]" if content.is_note else ""
                insets.append((mark, content.body))
                spans.append(Span(mark))
            else:
                # Automatic ink turns white on dark shading, but not on a highlight.
                ink = look.ink or (look.highlight and BLACK)
                if ink and content.strip() and not look.outlined:
                    behind = look.highlight or look.shading or paragraph.shading or ground
                    shown = stand_in(ink, behind)
                    content, self.whited = shown or content, self.whited or shown == " "
                if content.strip():
                    place, bold = place or Place(page=self.page), bold and look.bold
                spans.append(Span(content, look.raised, look.apart))
        text = written(spans)
        self.filled += max(len(text.encode()), 80)  # even an empty paragraph takes a line
        if self.filled > FULLEST_PAGE and not self.laid_out:
            self.page = None  # it would have overflowed, so forced breaks no longer tell
        in_contents = paragraph.style.startswith("toc ") and text.rstrip()[-1:].isdigit()
        if text.strip() and not in_contents:
            yield from self._prose(paragraph, text, place or Place(page=self.page), bold)
        for mark, body in insets:
            yield from self._inset(mark, body)

    def _inset(self, mark: str, body: Body) -> Iterator[Block]:
        outer = self.depths
        for block in self.blocks(body, self.paper if mark else UNKNOWN):
            if mark and isinstance(block, Text):
                block, mark = Text(f"{mark}: {block.text}", block.place, literal=True), ""
            yield block
        self.depths = outer

    def _prose(self, paragraph: Paragraph, text: str, place: Place, bold: bool) -> Iterator[Prose]:
        if paragraph.numbering:
            text = paragraph.numbering.label(paragraph.depth or 0) + text
        named = re.fullmatch(r"title|(?:heading|标题|標題) ?(\d)", paragraph.style)
        level = int(named[1] or 0) if named else paragraph.outline
        if level < BODY_TEXT and "。" not in text:  # body text is often left in a heading's style
            self.depths = []
            yield Heading(level, text, place)
            return
        indent = ""
        titles = bold and text[0].isdigit()  # as 1. Scope does
        if paragraph.depth is not None and _PLAIN_ITEM.match(text) and not titles:
            # Word's own styles, such as List Bullet 2, are each a list of one level.
            named = re.fullmatch(r"list (?:bullet|number) (\d)", paragraph.style)
            depth = paragraph.depth or (int(named[1]) - 1 if named else 0)
            self.depths = [*(it for it in self.depths if it < depth), depth]
            indent = list_indent(len(self.depths))
        else:
            self.depths = []
        stands_out = bold or paragraph.centred
        for line in filter(None, map(one_line, text.split("\n"))):
            yield Text(indent + line, place, stands_out and not (indent or line.startswith("- ")))
            indent = ""

    def _table(self, grid: Grid, ground: str) -> Iterator[Block]:
        if all(cell.joins == "left" for cells in grid.rows for cell in cells[1:]):
            for cell in (cells[0] for cells in grid.rows if cells):  # a frame around ordinary text
                yield from self.blocks(cell.body, cell.fill or ground)
        else:
            rows: list[Row] = []
            for cells in grid.rows:
                rows.append(self._row(cells, rows[-1] if rows else None, ground))
            yield Table(rows, caption=grid.caption)
        self.depths = []

    def _row(self, cells: list[Cell], above: Row | None, ground: str) -> Row:
        texts: list[str] = []
        start, pages, stressed = self.page, [], set[int]()
        for at, cell in enumerate(cells):
            if cell.joins == "left" and at:
                text, bold = texts[-1], at - 1 in stressed
            else:
                self.page = start  # each cell starts where its row does, and may record its break
                text, bold = self._cell(cell, ground)
                pages.append(self.page)
            texts.append(above.at(at) if above and cell.joins == "above" else text)
            if bold:
                stressed.add(at)
        self.page = None if None in pages else max(filter(None, pages), default=start)
        return Row(texts, Place(page=pages[0] if pages else start), stressed=stressed)

    def _cell(self, cell: Cell, ground: str) -> tuple[str, bool]:
        """Its text, and whether that is bold."""
        blocks = self.blocks(cell.body, cell.fill or ground)
        inner = (flatten(it) if isinstance(it, Table) else [it] for it in blocks)
        text = "\n".join(it.text for lines in inner for it in lines if isinstance(it, Prose))
        runs = (run for it in _paragraphs(cell.body) for run in it.runs)
        worded = (it for it in runs if isinstance(it.content, str) and it.content.strip())
        return text, bool(text) and all(it.look.bold for it in worded)


def _paragraphs(body: Body) -> Iterator[Paragraph]:
    for item in body:
        if isinstance(item, Paragraph):
            yield item
        elif isinstance(item, Grid):
            yield from (it for row in item.rows for cell in row for it in _paragraphs(cell.body))
