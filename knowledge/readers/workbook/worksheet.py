"""A sheet: its values, how its cells look, and which of them are hidden."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from knowledge.readers.office.colours import BLACK, UNKNOWN, WHITE, stand_in
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn, symbol_font
from knowledge.readers.workbook.number_formats import shown, telling

MOST_ROWS, MOST_COLUMNS = 1 << 20, 1 << 14  # that a sheet can have

Cell = tuple[int, int]  # row and column, from 0
Area = tuple[range, range]  # rows and columns


class Font(NamedTuple):
    name: str = ""
    ink: str = ""  # empty where it is automatic, as a fill is
    bold: bool = False
    struck: bool = False
    raised: bool = False


class Look(NamedTuple):
    number_format: str = ""  # only one such as 0.0%, 00000 or 0"kg"
    font: Font = Font(ink=BLACK)  # with a name only if it is a symbol font
    fill: str = WHITE
    blank: bool = False  # its format shows nothing


PLAIN = Look()
Run = tuple[str, Font | None]  # part of a cell's text, with its font unless that is the cell's


def look(code: str, font: Font, fill: str) -> Look:
    """`code` is the number format."""
    coloured = re.search(r"(?i)\[(?:[a-z]{3,7}|color ?\d+)]", code)  # as in 0;[Red]-0
    font = font._replace(name=symbol_font(font.name), ink=font.ink or BLACK)
    fill = UNKNOWN + fill if coloured else fill or WHITE  # so that its text counts as seen
    return Look(telling(code), font, fill, bool(code) and not code.strip(";"))


@dataclass
class Filter:
    """What a column is filtered by. One of an unknown kind is empty, and may hide any row."""

    rows: range
    column: int
    values: set[str] = field(default_factory=set)  # that were ticked in its list, in lower case
    conditions: list[tuple[str, str]] = field(default_factory=list)  # a comparison and its value
    needs_all: bool = False
    by_colour: bool = False


@dataclass
class Worksheet:
    name: str = ""
    columns: Sequence[int] = ()  # those that the rows' values are in
    values: dict[int, list[Any]] = field(default_factory=dict)  # by row, if it holds something
    looks: dict[Cell, Look] = field(default_factory=dict)
    runs: dict[Cell, list[Run]] = field(default_factory=dict)  # read in place of their values
    merges: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)  # by hand or by a filter
    hidden_columns: set[int] = field(default_factory=set)
    filters: list[Filter] = field(default_factory=list)
    # Where a table's style or a condition may give cells other colours than their own.
    recoloured: list[Area] = field(default_factory=list)
    formulas: list[Cell] = field(default_factory=list)  # but not those that gave text
    stale: bool = False  # the program that wrote it left the formulas for Excel to calculate
    boxes: list[tuple[int, str]] = field(default_factory=list)  # their paragraphs, after their rows
    # Where calamine is given the sheet without its empty stretches: the rows and columns kept.
    kept: tuple[list[int], list[int]] | None = None
    whited: bool = False  # whether `seen` has left out white text

    def merge(self, top: int, left: int, down: int, across: int) -> None:
        if down * across > 1:
            self.merges.append((range(top, top + down), range(left, left + across)))

    def value(self, row: int, column: int) -> Any:
        present = row in self.values and column in self.columns
        return self.values[row][self.columns.index(column)] if present else ""

    def text(self, value: Any, row: int, column: int) -> str:
        """As it stands, whatever its font."""
        if isinstance(value, str):
            return value
        return shown(value, self.looks.get((row, column), PLAIN).number_format)

    def seen(self, value: Any, row: int, column: int) -> str:
        """As a person sees it."""
        cell = row, column
        own, runs = self.looks.get(cell, PLAIN), self.runs.get(cell)
        text = value if isinstance(value, str) else shown(value, own.number_format)
        if own is PLAIN and not runs:
            return text
        if own.blank or (own.font.struck and not runs):
            return ""
        if not (runs or own.font.name or stand_in(own.font.ink, own.fill)):
            return text
        fonts = ((part, font or own.font) for part, font in runs or [(text, None)])
        return written(self._span(*it, cell, own) for it in fonts if not it[1].struck).strip()

    def _span(self, text: str, font: Font, cell: Cell, own: Look) -> Span:
        instead = stand_in(font.ink or own.font.ink, own.fill) if text.strip() else None
        if instead and not any(cell[0] in it[0] and cell[1] in it[1] for it in self.recoloured):
            self.whited = self.whited or instead.isspace()
            return Span(instead)
        return Span(drawn(text, font.name), font.raised)
