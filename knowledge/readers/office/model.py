"""What every word processor's file and every slide is parsed into, to be read by `walk`.

A colour is as in `colours`. An empty one is automatic, or lets what lies behind it show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from knowledge.readers.blocks import Block
from knowledge.readers.office.numbering import Numbering

BODY_TEXT = 10  # the outline level below those of headings

Joins = Literal["", "left", "above"]  # the neighbour that a cell is merged into


class Event(Enum):
    NEW_PAGE = auto()
    LOST_PAGES = auto()  # from here on, it is not known which page text is on
    BACKDROP = auto()  # a picture or shape that may lie behind the text


class Look(NamedTuple):
    bold: bool = False
    raised: bool = False
    apart: bool = False  # an equation, which must not run into a figure beside it
    unseen: bool = False  # hidden, struck or deleted
    outlined: bool = False  # or shadowed, and so seen on any ground
    ink: str = ""
    highlight: str = ""
    shading: str = ""


class Inset(NamedTuple):
    """A text box, chart or footnote, which is read after the paragraph that it belongs to."""

    body: "Body"
    is_note: bool = False


Content = str | Inset | Event


class Run(NamedTuple):
    content: Content
    look: Look = Look()


@dataclass
class Paragraph:
    runs: list[Run]
    style: str = ""  # its name in Word, in lower case
    outline: int = BODY_TEXT  # from 1, in a heading
    numbering: Numbering | None = None
    depth: int | None = None  # from 0, in a list
    centred: bool = False
    shading: str = ""


class Cell(NamedTuple):
    body: "Body" = ()
    fill: str = ""
    joins: Joins = ""

    def across(self, columns: int) -> list["Cell"]:
        return [self, *[Cell(joins="left")] * (columns - 1)]


class Grid(NamedTuple):
    rows: list[list[Cell]]  # with a cell in each column
    caption: str = ""


Item = Paragraph | Grid | Event | Block  # a block, such as a chart's table, is read as it is
Body = Sequence[Item]
