"""Parts a line into what could be a table's cells."""

import re
from itertools import pairwise

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.geometry import Piece, joined
from knowledge.readers.symbols import TICKED, UNTICKED
from knowledge.readers.tables.cell_kinds import is_quantity
from knowledge.sentences import marker_end

Line = list[Piece]

_NOTHING = rf"(?i:[-–—−.…·*#†‡/x×{UNREAD}]{{1,3}}|n[./]?[ad]\.?|nil|\((?:[a-z]|na|[-–—])\))"
_BLANK = re.compile(rf"[$€£¥]? ?{_NOTHING} ?%?")
_BOXES = (TICKED, UNTICKED)
_OPENERS = ("$", "€", "£", "¥", "￥", "(", "$(", "$ (", "<", ">")


def is_value(text: str) -> bool:
    """A figure, or a sign that stands where one is missing."""
    return is_quantity(text) or bool(_BLANK.fullmatch(text))


def cells_of(line: Line) -> Line:
    cells: Line = []
    for piece in line:
        last = cells[-1] if cells else None
        gap = (piece.left - last.right) / piece.size if last else 0
        if last and last.text in _OPENERS and is_value(piece.text) and gap < 10:
            cells[-1] = piece._replace(text=last.text + piece.text, spaces=())
        elif last and gap < (2 if last.text in _BOXES and piece.text[0].isalnum() else 0.7):
            # A box and its label, or what only a change of height parted, as in a formula.
            cells[-1] = joined([last, piece])
        else:
            cells.append(piece)
    if len(cells) == 2 and _is_marker(cells[0].text) and not is_quantity(cells[1].text):
        return [joined(cells)]
    return [part for cell in cells for part in _figures_apart(cell)]


def _is_marker(text: str) -> bool:
    """A bullet or a clause's number is set off from its text, yet is no column."""
    numbered = re.fullmatch(r"第.{1,8}[章节条]|\d+(\.\d+)+", text)
    return marker_end(f"{text} ") >= len(text) or text == "−" or bool(numbered)


def _figures_apart(cell: Piece) -> Line:
    """In a tight table, no more than a space parts one figure from the next."""
    if not cell.spaces or not is_value(cell.text[cell.spaces[-1].at + 1 :]):
        return [cell]
    stops = [it.at for it in cell.spaces] + [len(cell.text)]
    words = [cell.text[start + 1 : stop] for start, stop in pairwise([-1, *stops])]
    cuts: list[int] = []
    at = len(words) - 1
    while at and is_value(words[at]):
        space, before, word = cell.spaces[at - 1], words[at - 1], words[at]
        narrow = space.right - space.left < 0.45 * cell.size
        thousands = re.fullmatch(r"\D?\d{1,3}", before) and re.match(r"\d{3}(?!\d)", word)
        joint = not (is_quantity(word) and is_quantity(before)) or word[0] == "("
        if before in _OPENERS:
            at -= 1
            cuts += [stops[at - 1]] if at else []
        elif not (narrow and (thousands or (joint and is_value(before)))):
            cuts.append(space.at)
        at = max(0, at - 1)
    if not is_value(words[0]) and words[0] not in _OPENERS and len(cuts) < 3:
        return [cell]  # a name that ends in a number or two
    return cell.parted(cuts)
