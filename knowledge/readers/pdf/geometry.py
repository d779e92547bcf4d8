"""What stands on a page, and where. Units are points; y grows downwards."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import Row
from knowledge.sentences import opens_line

_GROUPED = re.compile(r"[-\ufffe]?\d{1,3}(?:,\d{3}){2,}(?:\.\d{1,4})?|-?\d{1,3},\d{3}\.\d\d")

Interval = tuple[float, float]


class Space(NamedTuple):
    """Between two words of a piece."""

    at: int  # in its text
    left: float
    right: float


class Piece(NamedTuple):
    """Text on one line. As it comes from the page, it has no wide gap inside."""

    left: float
    right: float
    top: float
    bottom: float
    text: str
    size: float  # of its font
    bold: bool
    order: int  # in which the file draws it
    spaces: tuple[Space, ...] = ()
    font: str = ""
    turned: bool = False  # it runs up or down, as a column's name may
    cells: tuple["Piece", ...] = ()  # of a line with wide gaps that is in no table on its page

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def ems(self) -> float:
        return (self.right - self.left) / self.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def extent(self) -> Interval:
        return self.left, self.right

    def overlaps(self, column: Interval, by: float = 0) -> bool:
        return self.left < column[1] - by and column[0] + by < self.right

    def over(self, columns: Iterable[Interval], by: float = 0) -> list[int]:
        """The columns that it reaches into by more than so much."""
        return [at for at, column in enumerate(columns) if self.overlaps(column, by)]

    def parted(self, spaces: Iterable[int]) -> list["Piece"]:
        """At these places in its text."""
        bounds = [-1, *sorted(spaces), len(self.text)]
        return [self.part(start + 1, stop) for start, stop in pairwise(bounds)]

    def part(self, start: int, stop: int) -> "Piece":
        """Some of its text. Where no space shows the place, it is estimated."""
        step = (self.right - self.left) / len(self.text)
        before = [it.right for it in self.spaces if it.at == start - 1]
        after = [it.left for it in self.spaces if it.at == stop]
        inner = [it._replace(at=it.at - start) for it in self.spaces if start < it.at < stop]
        return self._replace(
            left=before[0] if before else self.left + step * start,
            right=after[0] if after else self.left + step * stop,
            text=self.text[start:stop],
            spaces=tuple(inner),
        )


class Grid(NamedTuple):
    """A table's cells."""

    left: float
    right: float
    top: float
    bottom: float
    columns: list[Interval]
    rows: list[Row]
    names: list[str] | None = None  # of its columns: none if unknown, None if still among the rows


class Rule(NamedTuple):
    """A level or upright line."""

    at: float
    start: float
    stop: float


class Layer(NamedTuple):
    """All of a page's text that runs one way, turned so that it is level."""

    top: float
    bottom: float
    pieces: list[Piece]
    level: list[Rule]
    upright: list[Rule]
    turn: int = 0  # degrees from the page's main layer
    recognised: bool = False  # by OCR


class Region(NamedTuple):
    """A stretch of one column."""

    page: int
    items: list[Piece | Grid]
    recognised: bool


def lines(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """From top to bottom, each from left to right."""
    found: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda it: it.middle):
        if found and piece.middle - found[-1][0].middle < 0.55 * max(piece.size, found[-1][0].size):
            found[-1].append(piece)
        else:
            found.append([piece])
    return [sorted(line) for line in found]


def joined(line: list[Piece]) -> Piece:
    """A line's pieces as one, in the font of the longest."""
    if len(line) == 1:
        return line[0]
    text, spaces = line[0].text, list(line[0].spaces)
    for before, piece in pairwise(line):
        if piece.left - before.right > 0.15 * piece.size or (text[-1] + piece.text[0]).isdigit():
            spaces.append(Space(len(text), before.right, piece.left))
            text += " "
        spaces += (it._replace(at=it.at + len(text)) for it in piece.spaces)
        text += piece.text
    return max(line, key=lambda it: len(it.text))._replace(
        left=line[0].left,
        right=max(piece.right for piece in line),
        text=text,
        spaces=tuple(spaces),
        bold=all(piece.bold for piece in line),
    )


def cell_text(pieces: Sequence[Piece]) -> str:
    if len(pieces) == 1:
        return pieces[0].text.replace("\ufffe", "-")
    if any(piece.turned for piece in pieces):
        return unwrap("\n".join(it.text for it in sorted(pieces, key=lambda it: it.order)))
    texts = [joined(line).text for line in lines(pieces)]
    if len(texts) < 2 or _GROUPED.fullmatch("".join(texts)):  # a long figure in a narrow cell
        return "".join(texts).replace("\ufffe", "-")
    text = texts[0]
    for above, below in pairwise(texts):
        broken = re.search(r"\w[-–\ufffe]$", above)
        text += "" if broken else " " if opens_line(below, above) and not above.isalpha() else "\n"
        text += below
    return unwrap(text.replace("\ufffe", "-"))


def row_of(cells: Sequence[Sequence[Piece]]) -> Row:
    bold = {at for at, cell in enumerate(cells) if cell and all(it.bold for it in cell)}
    return Row([cell_text(it) for it in cells], Place(), stressed=bold)
