"""PDF. A page is only letters at positions, so columns, tables and paragraphs are rebuilt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Omission, Text, ranges
from knowledge.readers.options import Options
from knowledge.readers.pdf import columns, flow, ruled
from knowledge.readers.pdf.geometry import Piece
from knowledge.readers.pdf.page import Page, read_page
from knowledge.readers.pdf.running import running_lines

STAMP = 60  # bytes; so little text on a picture is a scanner's stamp or a caption

_LOOKALIKES = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\ufb00-\ufb06]")  # radicals and ligatures
_UNMAPPED = re.compile("[\x00\x01\x03-\x1f\ud800-\uf8ff\ufffd\uffff]")
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(path: Path, options: Options) -> Iterator[Block]:
    regions: list[tuple[int, list[columns.Item]]] = []
    margins: list[tuple[float, float, list[Piece]]] = []
    sizes: Counter[float] = Counter()
    scans: list[int] = []
    asides: dict[str, int] = {}
    for number, page in enumerate(_pages(path), 1):
        text = "".join(piece.text for piece in page.pieces)
        garbled = len(_UNMAPPED.findall(text)) > len(text) / 3
        if garbled or (page.pictured and len(text.encode(errors="replace")) < STAMP):
            scans.append(number)
        pieces = [] if garbled else [it for it in map(_legible, page.pieces) if it.text]
        for piece in pieces:
            sizes[piece.size] += len(piece.text)
        found = list(columns.regions(ruled.with_tables(pieces, page.level, page.upright)))
        regions += [(number, region) for region in found]
        lines = [item for region in found for item in region if isinstance(item, Piece)]
        margins.append((page.top, page.bottom, lines))
        asides.setdefault(_UNMAPPED.sub("", page.sideways), number)
    body_size = max(sizes, key=sizes.__getitem__, default=1)
    running = running_lines(margins, body_size)
    for number, items in regions:
        items[:] = [
            it for it in items if not (isinstance(it, Piece) and (number - 1, it) in running)
        ]
    yield from (Text(text, Place(page=number), literal=True) for text, number in asides.items())
    yield from flow.blocks(regions, body_size)
    if scans:
        yield Omission(
            f"no readable text on page(s) {ranges(scans)}: a scan or picture, and there is no OCR",
            f"第 {ranges(scans)} 页没有可读取的文字：是扫描件或图片，不支持文字识别（OCR）",
        )
    elif not sizes:
        yield Omission("no text on any page", "所有页面都没有文字")


def _pages(path: Path) -> Iterator[Page]:
    with path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise limits.locked() from error
            raise
        with closing(document):
            limits.PAGES.check(len(document))
            for page in document:
                with closing(page):
                    yield read_page(page)


def _lookalike(match: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", match[0])
    if plain < "\u2f00" and not plain.isascii():  # NFKC leaves ⻄ and ⻩
        from knowledge.terms import normalise

        return normalise(plain) or plain
    return plain


def _legible(piece: Piece) -> Piece:
    """With the characters that a reader sees, where the font stores others that look the same."""
    text = re.sub("^[\uf000-\uf8ff]", "•", piece.text).replace("\x02", "\ufffe")
    text = _LOOKALIKES.sub(_lookalike, text)
    return piece._replace(text=_UNMAPPED.sub("", text).strip())
