"""PDF. A page is only letters at positions, so columns, tables and paragraphs are rebuilt."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2

from knowledge.readers import limits
from knowledge.readers.blocks import Block, Omission
from knowledge.readers.options import Options
from knowledge.readers.pdf import layout, recognised
from knowledge.readers.pdf.geometry import Layer
from knowledge.readers.pdf.page import read_page
from knowledge.readers.scans import Scans

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(path: Path, options: Options) -> Iterator[Block]:
    scans = Scans(path, options.ocr_cache)
    empty = True
    for block in layout.blocks(_pages(path, scans)):
        empty = False
        yield block
    if unread := list(scans.unread()):
        yield from unread
    elif empty:
        yield Omission("no text on any page", "所有页面都没有文字")


def _pages(path: Path, scans: Scans) -> Iterator[tuple[int, list[Layer]]]:
    with path.open("rb") as file:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise limits.locked() from error
            raise
        with closing(document):
            limits.PAGES.check(len(document))
            document.init_forms()
            for number, raw in enumerate(document, 1):
                with closing(raw):
                    layers, marks, pictured, garbled = read_page(raw)
                if (pictured or garbled) and (scan := scans.page(number)):
                    layers = [*([] if garbled else layers), recognised.layer_of(scan)]
                else:
                    layers[0].pieces.extend(marks)
                yield number, layers
