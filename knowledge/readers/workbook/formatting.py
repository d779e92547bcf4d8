"""What calamine does not tell of a sheet: how its cells look, and which of them are hidden."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.readers.office.colours import BLACK, WHITE, stand_in
from knowledge.readers.symbols import symbol_font
from knowledge.readers.workbook.filters import Filter

MOST_ROWS, MOST_COLUMNS = 1 << 20, 1 << 14  # that a sheet can have

Cell = tuple[int, int]  # row and column, from 0
Area = tuple[Cell, Cell]  # its first cell and its last


class Look(NamedTuple):
    number_format: str = ""  # only one such as 0.0%, 00000 or 0"kg"
    stressed: bool = False  # bold, as a header is
    unseen: bool = False  # struck out, or in a format that shows nothing
    stand_in: str | None = None  # what shows instead, where the text has the colour of its ground
    font: str = ""  # only a symbol font


PLAIN = Look()


@dataclass
class Formatting:
    looks: dict[Cell, Look] = field(default_factory=dict)
    texts: dict[Cell, str] = field(default_factory=dict)  # of cells with raised or struck parts
    merges: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)  # by hand or by a filter
    hidden_columns: set[int] = field(default_factory=set)
    formulas: list[Cell] = field(default_factory=list)  # but not those that gave text
    stale: bool = False  # the program that wrote it left the formulas for Excel to calculate
    boxes: list[tuple[int, str]] = field(default_factory=list)  # their paragraphs, after their rows
    # Where calamine is given the sheet without its empty stretches: the rows and columns kept.
    kept: tuple[list[int], list[int]] | None = None
    filters: list[Filter] = field(default_factory=list)
    # Where a table's style or a condition may give cells other colours than their own.
    recoloured: list[Area] = field(default_factory=list)

    def is_recoloured(self, row: int, column: int) -> bool:
        return any(
            top <= row <= bottom and left <= column <= right
            for (top, left), (bottom, right) in self.recoloured
        )


class Worksheet(NamedTuple):
    name: str
    columns: Sequence[int]  # those that the rows' cells are in
    grid: dict[int, list[str]]  # the rows that hold something, by their index
    formatting: Formatting
    unknown: Sequence[int] = ()  # the rows, from 1, where a formula has no value


def look(code: str, *, bold: bool, struck: bool, font: str, ink: str, fill: str) -> Look:
    """`code` is the number format. `ink` and `fill` are empty where they are automatic."""
    unseen = struck or (bool(code) and not code.strip(";"))
    coloured = re.search(r"(?i)\[(?:[a-z]{3,7}|color ?\d+)]", code)  # as in 0;[Red]-0
    shown = None if coloured else stand_in(ink or BLACK, fill or WHITE)
    return Look(_telling(code), bold, unseen, shown, symbol_font(font))


def _telling(code: str) -> str:
    """The number format without its padding and colours, if it changes what a number means."""
    code = re.sub(r"\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|\\", r"\1", code.partition(";")[0])
    scaled = re.search(r'[0#],(?![0#])|!|"\."', code)  # shown in thousands, so its unit is not ours
    return code if not scaled and re.search(r'^00+$|[%$€£¥￥]|0 ?"[^"]*\w', code) else ""
