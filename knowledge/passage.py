"""A passage, the unit that is indexed, shown to a model and cited; and a quote from one."""

import re
from typing import NamedTuple

HEADING_SEPARATOR = " > "
# A line break that the file does not have, such as the one after a fence that we added.
ADDED_BREAK = "\t\n"


def count_lines(text: str, start: int = 0, end: int | None = None) -> int:
    """How many of its file's lines or rows a passage's text goes down by."""
    return text.count("\n", start, end) - text.count(ADDED_BREAK, start, end)


def code_spans(text: str) -> list[tuple[int, int]]:
    """Where each code block of a passage's text starts and ends, with its fences."""
    return [block.span() for block in re.finditer(r"(?ms)^(`{3,}+)[^`\n]*\n.*?^\1(?!`)", text)]


class Place(NamedTuple):
    """Where to look in a file. All count from 1; a slide is a page."""

    line: int | None = None
    page: int | None = None
    sheet: str | None = None
    row: int | None = None

    def below(self, lines: int) -> "Place":
        line, page, sheet, row = self
        return Place(line and line + lines, page, sheet, row and row + lines)


class Passage(NamedTuple):
    id: str  # "p" and twelve hex digits; survives edits elsewhere in the file
    source: str  # the path under the knowledge folder, with forward slashes
    heading: str  # the heading path, outermost first
    text: str
    place: Place
    position: int  # its order in the document, from 0
    version: str | None = None  # these three are its document's; the dates are ISO
    effective: str | None = None
    expires: str | None = None
    recognised: bool = False  # read from a picture by OCR, so a figure may be misread
    section: tuple[int, int] = (0, 0)  # its section's first position, and one past the last


class Hit(NamedTuple):
    passage: Passage
    score: float


class Quote(NamedTuple):
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def place(self) -> Place:
        """A passage's text keeps one line for each line or row of its file."""
        return self.passage.place.below(count_lines(self.passage.text, 0, self.start))
