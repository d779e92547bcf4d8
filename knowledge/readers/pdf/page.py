"""Takes from PDFium what a reader sees on a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf import hidden_text, legibility
from knowledge.readers.pdf.annotations import Annotations, read_annotations
from knowledge.readers.pdf.drawing import Box, Drawing, read_drawing
from knowledge.readers.pdf.geometry import Layer, Piece
from knowledge.readers.pdf.letters import Letters
from knowledge.readers.pdf.pieces import gather, view_at, without_overprint
from knowledge.readers.symbols import drawn, symbol_font

SCAN = 0.15  # of the page; a picture as large may be a scan, and is worth recognising
FIGURE = 0.04  # a smaller one is a logo or an ornament
CAPTIONED = 0.04  # of a picture; with more text on it, it is a background or is read already
GARBAGE = 40  # letters of it that make a page worth recognising

_LEADER = re.compile(r" ?(?:[.·…_] ?){5,}|(?:… ?){3,}")


class Page(NamedTuple):
    layers: list[Layer]  # the upright text, then any that is turned
    marks: list[Piece]  # that stand for its pictures, unless they are recognised
    pictured: bool  # whether a picture or drawing could hold text
    garbled: bool  # whether much of its text is in a font that cannot be read


def read_page(page: PdfPage) -> Page:
    drawing, notes = read_drawing(page), read_annotations(page)
    letters = _as_seen(page, drawing, notes)
    count, bounds = len(letters), Box(*page.get_bbox())
    sample = (at for at in range(0, count, count // 32 + 1) if letters[at].strip())
    turns = Counter(round(letters.style(at).angle / 90) % 4 * 90 for at in sample)
    upright = max(turns, key=turns.__getitem__, default=page.get_rotation())
    # Invisible text over a scan is another program's OCR.
    recognised = 2 * sum(not it.opacity for it in drawing.texts) > len(drawing.texts)
    recognised = recognised and bool(drawing.pictures)
    waiting: list[tuple[int, Sequence[int]]] = [(upright, range(count))]
    layers, lost = [], 0
    for angle, indices in waiting:
        view = view_at(angle)
        level, walls = drawing.rules(view)
        pieces, across = gather(letters, indices, angle, level, walls)
        if angle == upright and (once := without_overprint(letters, pieces, angle)):
            pieces = gather(letters, once, angle, level, walls)[0]
        waiting += across.items() if angle == upright else ()
        left, top, right, bottom = view.on_rect(*bounds)
        pieces = [it for it in pieces if it.overlaps((left, right)) and top < it.middle < bottom]
        garbage = _garbage_fonts(letters, pieces)
        lost += sum(len(it.text) for it in pieces if it.font in garbage)
        pieces = [part for it in pieces for part in _legible(it, it.font in garbage)]
        turn = (angle - upright) % 360
        layers.append(Layer(top, bottom, pieces, level, walls, turn, recognised))
    layers[0].pieces.extend(_placed(box, it, upright, count) for box, it in notes.values if it)
    pictures = _bare_pictures(drawing, bounds)
    outlined = drawing.curves > 1500 and count < drawing.curves / 15
    pictured = outlined or sum(box.area for box in pictures) > SCAN * bounds.area
    large = [box for box in pictures if box.area > FIGURE * bounds.area]
    marks = [_placed(box, UNREAD, upright, count) for box in large]
    return Page(layers, marks, pictured, lost > min(GARBAGE, count / 3))


def _as_seen(page: PdfPage, drawing: Drawing, notes: Annotations) -> Letters:
    letters = Letters(page, drawing)
    symbols = {owner: font for owner, it in drawing.fonts.items() if (font := symbol_font(it))}
    for at, letter in enumerate(letters if symbols else ()):
        font = symbols.get(letters.owner(at), "")
        # Where the file maps a symbol to its true character, that stands.
        mapped = letter > "\xff" or font == "symbol" or letter in ("·", "\x02")
        if font and (not mapped or "\uf020" <= letter <= "\uf0ff"):
            letters[at] = shown if (shown := drawn(letter, font)) != UNREAD else "\ue000"
    for sign in legibility.unmapped(letters):
        if letters[sign] in "\r\n" or letters.box(sign).height < 0.1:  # it draws nothing
            letters[sign] = " "
    hidden_text.erase(page, letters, drawing, notes)
    return letters


def _garbage_fonts(letters: Letters, pieces: list[Piece]) -> set[str]:
    by_font = defaultdict[str, list[Piece]](list)
    for piece in pieces:
        bulleted = not piece.text[0].isalnum() and len(piece.text.partition(" ")[0]) <= 1
        if not bulleted:  # since the font may be only its bullet's
            by_font[piece.font].append(piece)
    return {
        font
        for font, set_in in by_font.items()
        if legibility.is_garbage(
            " ".join(it.text for it in set_in),
            all(pdfium.FPDFText_HasUnicodeMapError(letters.raw, it.order) for it in set_in[:5]),
        )
    }


def _legible(piece: Piece, garbage: bool) -> Iterator[Piece]:
    """Also parts it at a row of dots, which only leads the eye to the next column."""
    if garbage:
        yield piece._replace(text=UNREAD, spaces=())
        return
    if piece.text.isascii() and piece.text.isprintable() and not _LEADER.search(piece.text):
        yield piece
        return
    if legibility.has_own_bullet(piece.text):
        piece = piece._replace(text="•" + piece.text[1:])
    start, parts = 0, []
    for leader in _LEADER.finditer(piece.text):
        parts.append(piece.part(start, leader.start()))
        start = leader.end()
    for part in [*parts, piece.part(start, len(piece.text))] if parts else [piece]:
        if (shown := legibility.legible(part.text)) != part.text:
            part = part._replace(text=shown, spaces=part.spaces * (len(shown) == len(part.text)))
        if part.text:
            yield part


def _placed(box: Box, words: str, angle: int, order: int) -> Piece:
    """Text of which only the surrounding box is known."""
    left, top, right, bottom = view_at(angle).on_rect(*box)
    middle = top + min(bottom - top, 24) / 2
    right = min(right, left + 3 * len(words.encode()) + 6)
    return Piece(left, right, middle - 5, middle + 5, words, 10, False, order)


def _bare_pictures(drawing: Drawing, bounds: Box) -> list[Box]:
    """Those that are not the ground for text. A scanner may store its page in many strips."""
    boxes: list[Box] = []
    for box in sorted({it.box for it in drawing.pictures}, key=lambda it: (it.left, it.bottom)):
        if boxes and boxes[-1][::2] == box[::2] and box.bottom < boxes[-1].top + 1:
            boxes[-1] = boxes[-1]._replace(top=max(box.top, boxes[-1].top))
        else:
            boxes.append(box)
    large = [box for box in boxes if box.overlap(bounds) > 0.01 * bounds.area]
    return [
        box
        for box in large
        if sum(it.box.overlap(box) for it in drawing.texts) < CAPTIONED * box.area
        and not any(box.overlap(it.box) for it in drawing.texts if not it.opacity)
    ]
