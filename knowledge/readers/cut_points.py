"""Chooses where to cut a text that is too long for one passage."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from knowledge import sentences
from knowledge.line_breaks import unwrap
from knowledge.passage import code_spans
from knowledge.readers.blocks import MARK

SIZE = 700  # bytes of UTF-8, which hold about as much in Chinese as in English
STRETCHED = 1000  # to keep a sentence or a row whole, or a rule with its exception
LONGEST_HEADING = 200  # characters

_BREAKS = ("；", "; ", "，", ", ", "、", " ")
_LINK_TARGET = re.compile(r" \(\w+://\S*\)")  # as the readers write it after a link's text


class _Piece(NamedTuple):
    """A sentence, and what a cut just before it would mean."""

    start: int
    end: int
    size: int  # bytes from the start of its run to its end
    ease: int  # 0 parts what belongs together; 1 sentences; 2 lines; 3 paragraphs
    lead: str  # the sentence that introduces its list or table


def clip(text: str) -> str:
    return text if len(text) <= LONGEST_HEADING else text[:LONGEST_HEADING] + "…"


class Splitter:
    """Splits one section's text, and remembers what introduces the list or table at hand."""

    def __init__(self) -> None:
        self.listing = False  # whether the current line is an item or a row
        self.last = ""  # the last sentence that was in neither

    def split(self, text: str, rows: set[int]) -> Iterator[tuple[int, int, str]]:
        """Each passage's start, end and lead. `rows` are where table rows start."""
        for first, last in _choose(text, self._pieces(text, rows)):
            yield first.start, last.end, first.lead

    def _pieces(self, text: str, rows: set[int]) -> list[_Piece]:
        pieces: list[_Piece] = []
        size = done = 0
        for start, end, code in _sentences(text):
            gap = text[done:start]
            ease = 3 if gap.count("\n") > 1 else 2 if "\n" in gap or "\t" in gap else 1
            if ease > 1 or not pieces:
                item = sentences.marker_end(text, start) > start
                ease = self._new_line(ease, code or start in rows, item)
            limiting = not code and start not in rows and sentences.is_exception(text, start, end)
            if limiting or text[done - 1 : done] in (":", "："):
                ease = 0
            for part, stop in [(start, end)] if code else _fit(text, start, end):
                size += len(text[done:stop].encode())
                pieces.append(_Piece(part, stop, size, ease, self.last if self.listing else ""))
                done, ease = stop, 1
            if not self.listing:
                self.last = text[start : min(end, start + 2 * LONGEST_HEADING)]
        return pieces

    def _new_line(self, ease: int, row: bool, item: bool) -> int:
        was_listing, self.listing = self.listing, row or item
        if was_listing or not self.listing:
            return 2 if self.listing else ease
        introduces = not row or sentences.introduces_table(self.last)
        introduces = introduces and self.last != MARK
        self.last = clip(_LINK_TARGET.sub("", unwrap(self.last))) if introduces else ""
        return 0 if introduces else ease


def _sentences(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each sentence or whole code block, and whether it is code."""
    done = 0
    for start, end in [*code_spans(text), (len(text), len(text))]:
        yield from ((done + a, done + b, False) for a, b in sentences.spans(text[done:start]))
        if end > start:
            yield start, end, True
        done = end


def _fit(text: str, start: int, end: int) -> Iterator[sentences.Span]:
    """A sentence, in parts if it is too long for any passage."""
    while end - start > STRETCHED // 4 and (
        end - start > STRETCHED or len(text[start:end].encode()) > STRETCHED
    ):
        window = text[start : start + SIZE].encode()[:SIZE].decode(errors="ignore")
        breaks = (window.rfind(mark, len(window) // 2) + 1 for mark in _BREAKS)
        part = window[: next(filter(None, breaks), len(window))]
        if part.strip():
            yield start, start + len(part.rstrip())
        start += len(part)
        while text[start].isspace():
            start += 1
    yield start, end


def _choose(text: str, pieces: list[_Piece]) -> Iterator[tuple[_Piece, _Piece]]:
    """The first and last sentence of each passage."""
    sizes = [piece.size for piece in pieces]

    def merit(index: int) -> tuple[bool, bool, int, int]:
        piece, size = pieces[index], sizes[index - 1] - used
        # Among equals the text itself decides, so cuts and ids recover soon after an edit.
        draw = crc32(text[piece.start : min(piece.end, piece.start + 80)].encode())
        return (
            piece.ease > 0,
            size <= SIZE,
            piece.ease if size > SIZE // 3 else 0,
            (draw if SIZE // 2 < size <= SIZE else -abs(size - SIZE)),
        )

    first = used = 0
    while first < len(pieces):
        stop = len(pieces)
        if sizes[-1] - used > SIZE:
            reach = max(first + 1, bisect_right(sizes, used + STRETCHED, first))
            best = max(range(first + 1, min(reach + 1, stop)), key=merit, default=stop)
            if reach < stop or (best < stop and pieces[best].ease):
                stop = best
        yield pieces[first], pieces[stop - 1]
        first, used = stop, sizes[stop - 1]
