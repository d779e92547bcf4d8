"""Finds the letters that nobody sees: covered, the colour of their ground, or a watermark.

The order and colours of the drawing say which letters to suspect. The rendered page then says
which of them show, so that clipping and blending need not be worked out here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from pypdfium2 import PdfPage

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.annotations import Annotations
from knowledge.readers.pdf.drawing import Box, Drawing, Mark
from knowledge.readers.pdf.letters import Letters
from knowledge.readers.pdf.rendering import ALIKE, DARK, Rendering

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


def erase(page: PdfPage, letters: Letters, drawing: Drawing, notes: Annotations) -> None:
    """Each letter that is not seen becomes nothing, or a mark if it is blacked out."""
    bounds = Box(*page.get_bbox())
    gone = _watermarks(drawing, bounds) | {
        it.address
        for it in drawing.texts
        if not it.opacity and not any(it.box.overlap(under.box) for under in drawing.pictures)
    }
    suspects = _suspects(drawing, notes.covers, bounds)
    others = [it for it in drawing.fonts if it not in suspects]
    rendered = cache(lambda: Rendering(page, bounds, others))
    scanned = {it.address: it.box for it in _scanned(drawing, bounds)}
    bars = cache(lambda owner, angle: rendered().bars(scanned[owner], 45 < abs(angle) < 135))
    found: dict[int, str] = {}
    barred: list[int] = []
    for at, letter in enumerate(letters if gone or suspects or scanned else ()):
        owner = letters.owner(at)
        if owner in gone:
            found[at] = ""
            continue
        if owner in scanned and letter.strip():
            own = bars(owner, letters.style(at).angle)
            barred += [at] if own and _is_barred(letters.box(at, loose=True), own) else []
        if owner in suspects and letter.strip():
            box = letters.box(at)
            covers = [it for it in suspects[owner] if it.box.covers(box)]
            shade = rendered().plain_shade(box, covers[-1].box) if covers else None
            if shade is not None and shade <= max(DARK, *(it.shade + ALIKE for it in covers)):
                found[at] = UNREAD if shade < 0.9 else ""
    for at, shown in (found | dict.fromkeys(_whole_words(letters, barred), UNREAD)).items():
        letters[at] = shown
    for at in range(len(letters) if notes.withdrawn else 0):
        box = letters.box(at)
        for withdrawn, shown in notes.withdrawn:
            if withdrawn.covers(box) and letters[at].strip():
                letters[at] = shown


def _scanned(drawing: Drawing, bounds: Box) -> list[Mark]:
    """The text that another program's OCR laid over a scan or under it.

    It may have been laid before the scan was blacked out.
    """
    pictures = _Strips(drawing.pictures, bounds)

    def is_scan(picture: Mark, text: Mark) -> bool:
        return (not text.opacity or picture.order > text.order) and picture.box.covers(text.box)

    texts = drawing.texts if drawing.pictures else ()
    return [text for text in texts if any(is_scan(it, text) for it in pictures.touching(text.box))]


def _is_barred(letter: Box, bars: list[Box]) -> bool:
    x, y = (letter.left + letter.right) / 2, (letter.bottom + letter.top) / 2
    return any(it.left <= x <= it.right and it.bottom <= y <= it.top for it in bars)


def _whole_words(letters: Letters, indices: list[int]) -> set[int]:
    """With the rest of their words and figures, since OCR places a letter only roughly."""
    found = set(indices)
    for at, step in product(indices, (-1, 1)):
        while (
            (at := at + step) not in found and 0 <= at < len(letters) and "!" <= letters[at] <= "~"
        ):
            found.add(at)
    return found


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
            whole = [it for it in grounds if it.box.covers(text.box, 0.9)]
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
        large = box.height > 1.5 * LARGE and seen(text) > 0.7
        if (crossed or large) and (text.opacity < 1 or not any(grounds.touching(box))):
            looks.add((text.shade, text.opacity, box.height > LARGE))
    return {it.address for it in pale if (it.shade, it.opacity, it.box.height > LARGE) in looks}
