"""The few kinds of block that every reader yields."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from knowledge.passage import Place

# Stands for what could not be read, so that its neighbours cannot fuse. Passages show it as MARK.
UNREAD = "\ufffc"
MARK = "[…]"
INDENT = "    "  # of a list within a list
CAPTION, TITLE, UNIT, GROUP, ROW = range(100, 105)  # heading levels in a table, inside all others


class Heading(NamedTuple):
    level: int  # the lower, the further out
    text: str
    place: Place
    recognised: bool = False  # by OCR


class Text(NamedTuple):
    """A paragraph, or a list item with its marker."""

    text: str
    place: Place
    bold: bool = False  # all of it, so it may be a heading made by hand
    literal: bool = False  # never a heading, whatever it looks like
    row: bool = False  # of a table
    recognised: bool = False  # by OCR


class Code(NamedTuple):
    text: str
    place: Place  # of its first line, below any fence
    language: str = ""
    fenced: bool = False  # whether fences take lines of the file


class Row(NamedTuple):
    cells: list[str]  # a merged cell's text stands in each cell that it covers
    place: Place
    group: str = ""  # the headings within the table that it stands under, where the format shows
    recognised: bool = False  # by OCR
    stressed: Collection[int] = ()  # the cells that are bold, or marked as headers
    ragged: bool = False  # its cells do not fit the columns, so none may be given a name

    def at(self, column: int) -> str:
        """That cell's text. Rows may differ in length."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many different texts it holds, so a merged cell counts once."""
        return len(set(self.cells) - {""})


class Table(NamedTuple):
    rows: list[Row]
    header_rows: int | None = None  # None where the format does not say
    caption: str = ""
    unit: str = ""  # the note that says what its figures are counted in


class Sheet(NamedTuple):
    """A table's cells as they stand, for callers that want rows and not passages."""

    name: str  # "" for CSV
    rows: list[tuple[int, list[str]]]  # each with its number, from 1; empty rows are left out


class FrontMatter(NamedTuple):
    text: str


class Omission(NamedTuple):
    """A part of the file that was not read, and why."""

    english: str
    chinese: str
    pages: Collection[int] = ()  # whose marks it explains
    waiting: bool = False  # for OCR to read those pages


Prose = Heading | Text | Code
Block = Prose | Table | FrontMatter | Omission


def placed(block: Block, place: Place) -> Block:
    """A block of an inner document, at its place in the outer one."""
    if isinstance(block, Table):
        return block._replace(rows=[row._replace(place=place) for row in block.rows])
    return block._replace(place=place) if isinstance(block, Heading | Text | Code) else block


def list_indent(depth: int) -> str:
    """As Markdown nests its lists. The outermost has depth 1."""
    return INDENT * min(depth - 1, 5)


def list_marker(number: int | None, depth: int) -> str:
    return list_indent(depth) + ("- " if number is None else f"{number}. ")


def ranges(numbers: Iterable[int]) -> str:
    """Rising page numbers in short: 1-3, 7."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ", ".join("-".join(map(str, run)) for run in runs[:20]) + "…" * (len(runs) > 20)
