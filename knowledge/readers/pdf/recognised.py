"""Turns what OCR found on a page into a layer, like those of a page that was typed."""

from collections.abc import Sequence

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.geometry import Layer, Piece, Rule, Space
from knowledge.readers.scan_cache import Scan, Word


def layer_of(scan: Scan) -> Layer:
    """The height of a box tells a font's size only roughly, so all but the largest are alike."""
    heights = sorted(word[3] - word[2] for word in scan.words for _ in word[4])
    usual = heights[len(heights) // 2] if heights else 0
    pieces = []
    scale = 10 / (usual or 10)
    for order, (left, right, top, bottom, text) in enumerate(_rejoined(scan.words, usual)):
        if bottom - top > 2 * max(right - left, usual):  # it runs up the margin
            text, bottom = UNREAD, top + usual
        size = 14 if bottom - top > 1.3 * usual else 10
        edges = (scale * left, scale * right, scale * top, scale * bottom)
        step = (edges[1] - edges[0]) / len(text)  # where its spaces are is only estimated
        spaces = [(at, edges[0] + step * (at + 0.5)) for at, it in enumerate(text) if it == " "]
        estimated = tuple(Space(at, x - 1.5, x + 1.5) for at, x in spaces)
        pieces.append(Piece(*edges, text, size, False, order, estimated))
    level, upright = (
        sorted(Rule(*(scale * it for it in rule)) for rule in rules)
        for rules in (scan.level, scan.upright)
    )
    return Layer(0, scale * scan.height, pieces, level, upright, recognised=True)


def _rejoined(words: Sequence[Word], height: float) -> list[Word]:
    """Chinese punctuation leaves most of its square empty, which is no gap between columns."""
    found: list[Word] = []
    for left, right, top, bottom, text in words:
        if found and found[-1][4].endswith(tuple("，。、；")):
            start, stop, last_top, _, before = found[-1]
            if top == last_top and 0 <= left - stop < 1.3 * height:
                found.pop()
                left, text = start, before + text
        found.append((left, right, top, bottom, text))
    return found
