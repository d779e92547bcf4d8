"""The characters of a page, each with its place and its style."""

import ctypes
import math
import re
from typing import NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from knowledge.readers.pdf.drawing import Box, Drawing, Point, address

_BOLD = re.compile(r"(?i)bold|black|heavy|-medi\b|cmbx")


class Style(NamedTuple):
    size: float  # as it is drawn
    bold: bool
    font: str
    angle: float  # degrees


class Letters(list[str]):
    """A page's characters, by the numbers that PDFium gives them. One that is not seen is empty."""

    def __init__(self, page: PdfPage, drawing: Drawing) -> None:
        self._text, self._fonts = page.get_textpage(), drawing.fonts
        self._styles: dict[int, Style] = {}  # by text object
        self.raw, count = self._text.raw, self._text.count_chars()
        super().__init__(self._text.get_text_range())
        if len(self) != count:
            codes = (pdfium.FPDFText_GetUnicode(self.raw, at) for at in range(count))
            self[:] = [chr(min(code, 0x10FFFF)) for code in codes]
            for at in range(count - 1):  # a character beyond U+FFFF may come in two halves
                if "\ud800" <= self[at] < "\udc00" <= self[at + 1] < "\ue000":
                    pair = "".join(self[at : at + 2]).encode("utf-16", "surrogatepass")
                    self[at : at + 2] = pair.decode("utf-16"), ""

    def owner(self, at: int) -> int:
        """The address of its text object."""
        return address(pdfium.FPDFText_GetTextObject(self.raw, at))

    def style(self, at: int) -> Style:
        text = pdfium.FPDFText_GetTextObject(self.raw, at)
        if (owner := address(text)) not in self._styles:
            font, matrix = self._fonts.get(owner, ""), pdfium.FS_MATRIX()
            pdfium.FPDFText_GetMatrix(self.raw, at, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(self.raw, at)) * math.hypot(matrix.c, matrix.d)
            # Chinese fonts seldom have a bold face, so their outlines are stroked instead.
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
            bold = mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(font))
            angle = math.degrees(math.atan2(matrix.b, matrix.a))
            self._styles[owner] = Style(round(size, 1), bold, font, angle)
        return self._styles[owner]

    def box(self, at: int, loose: bool = False) -> Box:
        """Around its ink or, if `loose`, all the room that its font gives it."""
        return Box(*self._text.get_charbox(at, loose))

    def origin(self, at: int) -> Point:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self.raw, at, x, y)
        return x.value, y.value
