"""Gathers a page's letters into pieces of text, as seen from one side of the page."""

import ctypes
import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from struct import Struct

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from knowledge.line_breaks import is_wide
from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.geometry import Piece, Rule, Space, lines
from knowledge.readers.pdf.letters import Letters
from knowledge.readers.spans import after_raised, raised

GAP = 0.55  # of a line's height; a wider space may part two columns


def view_at(angle: int) -> PdfMatrix:
    """Turns the page so that text at this angle is level, with y growing downwards."""
    return PdfMatrix().rotate(angle).scale(1, -1)


def gather(
    letters: Letters,
    indices: Iterable[int],
    angle: int,
    level: list[Rule],
    walls: list[Rule],
) -> tuple[list[Piece], dict[int, list[int]]]:
    """Letters until a gap, a ruled line or another line; and by angle those that run across."""
    pieces: list[Piece] = []
    across: dict[int, list[int]] = {}
    spaces: list[Space] = []
    words = space = ""
    first = last = 0
    left = right = top = bottom = 0.0
    high = False  # whether the last letter was raised
    stroke: Rule | None = None
    box, handle, view = pdfium.FS_RECTF(), letters.raw, view_at(angle)
    get_box = pdfium.FPDFText_GetLooseCharBox  # looked up once, since it is called for each letter
    pointer, edges_of = ctypes.pointer(box), Struct("4f").unpack
    band, crossed = (0.0, 0.0), False  # the last letter's top and bottom; whether a line runs there

    def finish() -> None:
        if words:
            opening, closing = letters.style(first), letters.style(last)
            size = max(opening.size, closing.size) or bottom - top or 1
            edges, bold = (left, right, top, bottom), opening.bold and closing.bold
            pieces.append(Piece(*edges, words, size, bold, first, tuple(spaces), opening.font))
        spaces.clear()

    def rise(at: int) -> float:
        """Of a letter's baseline over the last one's. In some fonts, boxes do not show it."""
        before, after = (view.on_point(*letters.origin(it))[1] for it in (last, at))
        return float(before - after)

    for at in indices:
        if not (letter := letters[at]):
            continue
        if letter.isspace():
            space = " "
            continue
        get_box(handle, at, pointer)
        x0, y0, x1, y1 = edges_of(box)
        x0, y0, x1, y1 = view.on_rect(x0, y1, x1, y0) if angle else (x0, -y0, x1, -y1)
        follows = -0.9 < x0 - right < 0.9 and y0 == top and y1 == bottom
        if follows and words and not (space or high or crossed):
            words, right, last = words + letter, x1, at  # as most letters are: a short cut
            continue
        gap, height = x0 - right, bottom - top
        middle = (y0 + y1) / 2
        beside = words and top < middle < bottom and -height < gap < GAP * height
        if band != (y0, y1):
            band = y0, y1
            crossed = bool(_through(level, y0, y1))
        if crossed and letter != UNREAD and (stroke := _stroke(level, stroke, x0, x1, y0, y1)):
            right = x1 if beside else right  # struck out, as a tracked deletion is printed
            continue
        if beside and (gap < 1 or not _walled(walls, right, x0, middle)):
            invented = space and pdfium.FPDFText_IsGenerated(handle, at - 1)
            if invented and gap < _narrowest_space(words, letters[at - 1], letter) * height:
                space = ""
            elif space and gap < 0.08 * height and (words[-1] + letter).strip(",.").isdigit():
                space = ""  # only the typesetter's, since it takes no room
            if space or (gap > 0.3 * height and letter.isdigit() and words[-1].isdigit()):
                spaces.append(Space(len(words), right, x0))
                letter, high = " " + letter, False
            elif (
                y1 < bottom - 0.2 * height
                and y1 - y0 < 0.9 * height
                and (high or rise(at) > 0.15 * height)
            ):
                if not high:
                    letter = _first_raised(words, letter, "".join(letters[at : at + 4]))
                high = True
            elif high or (y1 > bottom + 0.2 * height and rise(at) < -0.15 * height):
                if y1 - y0 > 1.2 * height:  # after a note's number
                    top, bottom = y0, y1
                letter, high = after_raised(words, letter), False
            words, space, right, last = words + letter, "", max(right, x1), at
            continue
        tilt = (letters.style(at).angle - angle) % 360
        if 10 < tilt < 350:
            if tilt % 90 < 10 or tilt % 90 > 80:  # slanting text is a watermark
                turned = across.setdefault((angle + 90 * round(tilt / 90)) % 360, [])
                turned += [at - 1, at] if space and letters[at - 1].isspace() else [at]
            continue
        finish()
        words, space, first, last, high = letter, "", at, at, False
        left, top, right, bottom = x0, y0, x1, y1
    finish()
    return pieces, across


def without_overprint(letters: Letters, pieces: list[Piece], angle: int) -> list[int]:
    """The letters by their places, each once, if many are drawn twice; else nothing.

    Some programs make bold that way, or print a page in bands and the lines between them twice.
    """
    ordered = sorted(pieces, key=lambda it: (round(it.bottom), it.left))
    crossing = (a.right > b.left + 2 and abs(a.bottom - b.bottom) < 1 for a, b in pairwise(ordered))
    if sum(crossing) < 2 or " " not in letters:
        return []
    view, blank, placed = view_at(angle), letters.index(" "), []
    for at, letter in enumerate(letters):
        if letter.strip(" \r\n_") and round(letters.style(at).angle - angle) % 360 == 0:
            left, _, right, bottom = view.on_rect(*letters.box(at, loose=True))
            placed.append(Piece(left, right, bottom - 1, bottom, letter, 3, False, at))
    found, twice = [], 0
    for line in lines(placed):
        last = line[0]
        found += [blank, last.order]
        for it in line[1:]:
            if it.text == last.text and it.left - last.left < 0.4 * (it.right - it.left):
                twice += 1
            else:
                found += [blank, it.order] if it.left - last.right > 1 else [it.order]
                last = it
    return found if twice > 4 else []


def _narrowest_space(words: str, invented: str, letter: str) -> float:
    """PDFium invents a line break at a raised letter, and a space wherever Chinese has room."""
    if (is_wide(words[-1]) or is_wide(letter)) and not re.fullmatch("第.{1,8}[章节節条條]", words):
        return 0.4
    return 0 if invented == " " else 0.1


def _first_raised(words: str, letter: str, ahead: str) -> str:
    """With what sets it apart from the words before. `ahead` starts with the letter."""
    alone = letter if letter.isdigit() and not ahead[:2].isdigit() else ahead[:2]
    shown = after_raised(words, alone) if re.match(r"\d+⁄", ahead) else raised(words, alone)
    return shown.removesuffix(alone[1:])


def _through(level: list[Rule], top: float, bottom: float) -> list[Rule]:
    """The lines at the height of a letter's middle."""
    first, last = (bisect_left(level, (top + it * (bottom - top),)) for it in (0.35, 0.7))
    return level[first:last]


def _stroke(
    level: list[Rule], last: Rule | None, left: float, right: float, top: float, bottom: float
) -> Rule | None:
    """The line through a letter, if it starts there or struck the letter before."""
    for rule in _through(level, top, bottom):
        starts = rule == last or left - rule.start < 0.4 * (bottom - top)
        if starts and rule.start < (left + right) / 2 < rule.stop:
            return rule
    return None


def _walled(walls: list[Rule], left: float, right: float, y: float) -> bool:
    between = walls[bisect_left(walls, (left - 0.5,)) : bisect_left(walls, (right + 0.5,))]
    return any(wall.start < y < wall.stop for wall in between)
