"""Finds the letters that nobody sees: covered, the colour of their ground, or a watermark.

The order and colours of the drawing say which letters to suspect. The rendered page then says
which of them show, so that clipping and blending need not be worked out here.
"""

import ctypes
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage, PdfTextPage

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.drawing import Box, Drawing, Mark, address

ALIKE = 0.08  # shades closer than this cannot be told apart
DARK = 0.35
PALE = 0.55
LARGE = 20  # points of height
STRIP = 20  # points; marks are looked up by the level strips that they touch


class _Strips:
    def __init__(self, marks: Sequence[Mark], page: Box) -> None:
        self.page, self.marks = page, defaultdict[int, list[Mark]](list)
        for mark in marks:
            for strip in self._of(mark.box):
                self.marks[strip].append(mark)

    def _of(self, box: Box) -> range:
        bottom, top = max(box.bottom, self.page.bottom), min(box.top, self.page.top)
        return range(int(bottom // STRIP), int(top // STRIP) + 1)

    def touching(self, box: Box) -> Iterator[Mark]:
        for strip in self._of(box):
            for mark in self.marks.get(strip, ()):
                near = mark.box.left < box.right and box.left < mark.box.right
                if near and mark.box.bottom < box.top and box.bottom < mark.box.top:
                    yield mark


def unseen(page: PdfPage, text: PdfTextPage, drawing: Drawing, notes: list[Mark]) -> dict[int, str]:
    """What stands for each letter that is not seen, by its index: a mark if it is blacked out.

    `notes` are the annotations that lie over the page.
    """
    bounds = Box(*page.get_bbox())
    gone = _watermarks(drawing, bounds) | {
        it.address
        for it in drawing.texts
        if not it.opacity and not any(it.box.overlap(under.box) for under in drawing.pictures)
    }
    suspects = _suspects(drawing, notes, bounds)
    if not (gone or suspects):
        return {}
    found: dict[int, str] = {}
    picture = None
    others = [it.address for it in drawing.texts if it.address not in suspects]
    for at in range(text.count_chars()):
        owner = address(pdfium.FPDFText_GetTextObject(text.raw, at))
        if owner in gone:
            found[at] = ""
        elif owner in suspects:
            box = Box(*text.get_charbox(at))
            covers = [it for it in suspects[owner] if it.box.overlap(box) > 0.5 * box.area]
            if (
                covers
                and box.area
                and not _blank(text, at)
                and (picture := picture or _Picture(page, bounds, others))
            ):
                shade = picture.plain_shade(box, covers[-1].box)
                if shade is not None and shade <= max(DARK, *(it.shade + ALIKE for it in covers)):
                    found[at] = UNREAD if shade < 0.9 else ""
    return found


def _blank(text: PdfTextPage, at: int) -> bool:
    return chr(min(pdfium.FPDFText_GetUnicode(text.raw, at), 0xFFFF)).isspace()


def _suspects(drawing: Drawing, notes: list[Mark], bounds: Box) -> dict[int, list[Mark]]:
    """For each text object, what may hide some of it."""
    # A picture's colour is not known, and a stamp lets text through, so only a dark one counts.
    pictures = [it._replace(shade=0) for it in drawing.pictures]
    paper = Mark(bounds, -1, shade=1)
    shapes = _Strips(drawing.fills + pictures + notes, bounds)
    suspects = {}
    last_cover = max((it.order for it in drawing.fills + pictures + notes), default=0)
    dark_ground = any(it.shade < DARK + ALIKE for it in drawing.fills)
    for text in drawing.texts:
        if text.opacity and text.shade < DARK and text.order > last_cover and not dark_ground:
            continue  # as nearly all text is
        near = list(dict.fromkeys(shapes.touching(text.box))) if shapes.marks else []
        if not text.opacity:  # the text layer of a scan, which only a later shape can hide
            near = [it for it in near if it not in pictures]
        covers = [it for it in near if it.order > text.order and it.opacity > 0.9]
        if text.opacity:
            grounds = sorted((it for it in near if it.order < text.order), key=lambda it: it.order)
            whole = [it for it in grounds if it.box.overlap(text.box) > 0.9 * text.box.area]
            grounds = grounds[grounds.index(whole[-1]) :] if whole else [paper, *grounds]
            covers += [
                it for it in grounds if abs(it.shade - text.shade) < ALIKE and it not in pictures
            ]
        else:
            covers += [it for it in near if it.shade < DARK and it.order < text.order]
        if covers:
            suspects[text.address] = covers
    return suspects


def _watermarks(drawing: Drawing, bounds: Box) -> set[int]:
    """Pale text that crosses other text, or is large on bare paper, and all that looks like it."""

    def seen(mark: Mark) -> float:
        return 1 - mark.opacity * (1 - mark.shade)

    pale = [it for it in drawing.texts if PALE < seen(it) < 0.99]
    if not pale:
        return set()
    dark = _Strips([it for it in drawing.texts if seen(it) <= PALE], bounds)
    grounds = _Strips([it for it in drawing.fills + drawing.pictures if it.shade < PALE], bounds)
    looks = set()
    for text in pale:
        box = text.box
        crossed = sum(it.box.overlap(box) for it in set(dark.touching(box))) > 0.15 * box.area
        large = box.top - box.bottom > 1.5 * LARGE and seen(text) > 0.7
        if (crossed or large) and (text.opacity < 1 or not any(grounds.touching(box))):
            looks.add((text.shade, text.opacity, box.top - box.bottom > LARGE))
    return {
        it.address
        for it in pale
        if (it.shade, it.opacity, it.box.top - it.box.bottom > LARGE) in looks
    }


class _Picture:
    """The page as it is rendered, in grey."""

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
        left = max(letter.left - 0.5, cover.left + 1, self.bounds.left) - self.bounds.left
        right = min(letter.right + 0.5, cover.right - 1) - self.bounds.left
        top = self.bounds.top - min(letter.top + 1, cover.top - 1, self.bounds.top)
        bottom = self.bounds.top - max(letter.bottom - 1, cover.bottom + 1)
        first, last = int(left * self.scale), min(int(right * self.scale) + 1, self.bitmap.width)
        rows = range(int(top * self.scale), min(int(bottom * self.scale) + 1, self.bitmap.height))
        stride = self.bitmap.stride
        pixels = b"".join(self.pixels[row * stride + first : row * stride + last] for row in rows)
        return min(pixels) / 255 if pixels and max(pixels) - min(pixels) < 255 * ALIKE else None
