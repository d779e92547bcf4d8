"""The page as it is drawn, in grey, to see whether a letter shows."""

import ctypes
import re
from functools import reduce
from operator import and_

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from knowledge.readers.pdf.drawing import Box

ALIKE = 0.08  # shades closer than this cannot be told apart
DARK = 0.35
BAR = 0.7  # of a line's height; no stroke of a letter is so wide
_IS_DARK = bytes(level < 255 * DARK for level in range(256))


class Rendering:
    def __init__(self, page: PdfPage, bounds: Box, without: list[int]) -> None:
        """`without` is other text, which may have been typed over what was whited out."""
        self.bounds = bounds
        self.scale = min(2, 3000 / max(page.get_size()))
        turn = -page.get_rotation() % 360
        texts = [ctypes.cast(it, pdfium.FPDF_PAGEOBJECT) for it in without]
        for text in texts:
            pdfium.FPDFPageObj_SetIsActive(text, False)
        self.bitmap = page.render(self.scale, turn, may_draw_forms=False, grayscale=True)
        for text in texts:
            pdfium.FPDFPageObj_SetIsActive(text, True)
        self.pixels = bytes(self.bitmap.buffer)

    def plain_shade(self, letter: Box, cover: Box) -> float | None:
        """The shade where the cover lies on the letter, or None if something shows there."""
        # Around a full stop or a dash, a little of the ground must be in view too.
        left, bottom, right, top = letter
        around = Box(left - 0.5, bottom - 1, right + 0.5, top + 1)
        pixels = b"".join(self._rows(around.within(cover, 1)))
        return min(pixels) / 255 if pixels and max(pixels) - min(pixels) < 255 * ALIKE else None

    def bars(self, line: Box, sideways: bool) -> list[Box]:
        """Each stretch along a line of text that is solid black, as no letter is."""
        left, bottom, right, top = line
        size = right - left if sideways else top - bottom
        along, across = -size, 0.3 * size  # only its middle is looked at, and a little further on
        x, y = (across, along) if sideways else (along, across)
        band = Box(left + x, bottom + y, right - x, top - y).within(self.bounds)
        rows = self._rows(band)
        rows = [bytes(it) for it in zip(*rows, strict=True)] if sideways else rows
        if not rows:
            return []
        dark = (int.from_bytes(row.translate(_IS_DARK)) for row in rows)
        solid = reduce(and_, dark).to_bytes(len(rows[0]))
        runs = re.finditer(b"\1{%d,}" % max(2, BAR * size * self.scale), solid)
        stretches = [(it.start() / self.scale, it.end() / self.scale) for it in runs]
        if sideways:
            return [Box(left, band.top - b, right, band.top - a) for a, b in stretches]
        return [Box(band.left + a, bottom, band.left + b, top) for a, b in stretches]

    def _rows(self, box: Box) -> list[bytes]:
        left, right = (it - self.bounds.left for it in (box.left, box.right))
        top, bottom = (self.bounds.top - it for it in (box.top, box.bottom))
        first = max(0, int(left * self.scale))
        last = max(first, min(int(right * self.scale) + 1, self.bitmap.width))
        stop = min(int(bottom * self.scale) + 1, self.bitmap.height)
        starts = (row * self.bitmap.stride for row in range(max(0, int(top * self.scale)), stop))
        return [self.pixels[start + first : start + last] for start in starts]
