"""DOCX as it reads with all changes accepted: with text boxes and footnotes, without comments."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers import package
from knowledge.readers.blocks import Block, Heading, Omission, Prose, Row, Table, Text, one_line
from knowledge.readers.options import Options
from knowledge.readers.tables import flatten
from knowledge.readers.word_styles import Styles, is_on, value

FULLEST_PAGE = 4500  # bytes of text

# Fallback repeats a text box for old versions of Word, and rt is a reading aid above a character.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt")
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        main = package.related(archive)["officeDocument"]
        parts = package.related(archive, main)
        kinds = ("styles", "numbering", "footnotes", "endnotes")
        styles, numbering, footnotes, endnotes = (
            package.parse(archive, parts.get(kind)) for kind in kinds
        )
        document = package.parse(archive, main)
    notes = {(f"{note.tag}Reference", note.get("id")): note for note in [*footnotes, *endnotes]}
    blocks = list(_Walk(document, Styles(styles, numbering), notes).blocks(document))
    yield from blocks
    if not blocks and "image" in parts:
        yield Omission("only pictures, and there is no OCR", "只有图片，不支持文字识别（OCR）")
    if "aFChunk" in parts:
        yield Omission(
            "holds embedded content that was not read; open it in Word and save it again",
            "含有未能读取的嵌入内容，请用 Word 打开后重新保存",
        )


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest elements of these kinds, through content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _children(child, *tags)


class _Walk:
    def __init__(
        self, document: Element, styles: Styles, notes: dict[tuple[str, str | None], Element]
    ) -> None:
        self.styles, self.notes = styles, notes
        self.cited = 0
        # Word records where its pages broke. Without that, forced breaks can be trusted only
        # until a page would have overflowed.
        self.laid_out = document.find(".//lastRenderedPageBreak") is not None
        self.page: int | None = 1
        self.filled = 0

    def blocks(self, parent: Element) -> Iterator[Prose | Table]:
        for child in _children(parent, "p", "tbl"):
            yield from self._paragraph(child) if child.tag == "p" else self._table(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Prose | Table]:
        if is_on(self.styles.setting(paragraph, "pPr/pageBreakBefore")):
            self._turn()
        text, bold, place = "", True, None
        attached: list[tuple[str, Element]] = []  # notes and text boxes, each with its mark
        for run in _children(paragraph, "r"):
            if any(is_on(value(run, f"rPr/{it}")) for it in ("vanish", "strike", "dstrike")):
                continue
            words = self._run(run, attached)
            if value(run, "rPr/vertAlign") == "superscript" and (text[-1:] + words[:1]).isdigit():
                words = "^" + words  # 10³ is not 103
            if words.strip():
                place = place or Place(page=self.page)
                bold = bold and self.styles.is_bold(paragraph, run)
            text += words
        self.filled += max(len(text.encode()), 80)  # even an empty paragraph takes a line
        if self.filled > FULLEST_PAGE and not self.laid_out:
            self.page = None
        if place and not self.styles.name(paragraph).startswith("toc "):
            yield from self._prose(paragraph, self.styles.label(paragraph) + text, place, bold)
        for mark, part in attached:
            for block in self.blocks(part):
                if mark and isinstance(block, Text):
                    block, mark = Text(f"{mark}: {block.text}", block.place, literal=True), ""
                yield block
        section = paragraph.find("pPr/sectPr")
        if section is not None and value(section, "type") != "continuous":
            self._turn()

    def _run(self, run: Element, attached: list[tuple[str, Element]]) -> str:
        words = ""
        for part in run:
            words += (part.text or "") if part.tag == "t" else _SIGNS.get(part.tag, "")
            if part.tag == "lastRenderedPageBreak" or part.get("type") == "page":
                self._turn(recorded=part.tag != "br")
            elif (note := self.notes.pop((part.tag, part.get("id")), None)) is not None:
                self.cited += 1
                words += f"[^{self.cited}]"
                attached.append((f"[^{self.cited}]", note))
            elif part.tag == "ruby":
                words += "".join(it.text or "" for it in _children(part, "t"))
            else:
                attached += [("", box) for box in _children(part, "txbxContent")]
        return words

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

    def _table(self, table: Element) -> Iterator[Prose | Table]:
        lines = [row for row in _children(table, "tr") if row.find("trPr/del") is None]
        grid = [list(_children(row, "tc")) for row in lines]
        if all(len(cells) < 2 for cells in grid):  # a frame around ordinary text
            for cells in grid:
                for cell in cells:
                    yield from self.blocks(cell)
            return
        rows: list[Row] = []
        for line, cells in zip(lines, grid, strict=True):
            texts = [""] * min(int(value(line, "trPr/gridBefore") or 0), 64)
            start, pages = self.page, []
            for cell in cells:
                self.page = start  # each cell starts where its row does, and may record its break
                text = self._cell(cell)
                pages.append(self.page)
                if value(cell, "tcPr/vMerge") not in (None, "restart") and rows:
                    text = "".join(rows[-1].cells[len(texts) : len(texts) + 1])
                texts += [text] * min(int(value(cell, "tcPr/gridSpan") or 1), 64)
            rows.append(Row(texts, Place(page=pages[0] if pages else start)))
            self.page = None if None in pages else max(filter(None, pages), default=start)
        yield Table(rows, caption=value(table, "tblPr/tblCaption") or "")

    def _cell(self, cell: Element) -> str:
        inner = (flatten(it) if isinstance(it, Table) else [it] for it in self.blocks(cell))
        return "\n".join(block.text for blocks in inner for block in blocks)
