"""What calamine does not tell of a sheet: how its cells look, and which of them are hidden."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.readers.symbols import symbol_font

Cell = tuple[int, int]  # row and column, from 0
Merge = tuple[Cell, Cell]  # first and last


class Look(NamedTuple):
    number_format: str = ""  # only one such as 0.0%, 00000 or 0"kg"
    stressed: bool = False  # bold, as a header is
    unseen: bool = False  # struck out, or in a format that shows nothing
    blacked: bool = False
    font: str = ""  # only a symbol font


PLAIN = Look()


@dataclass
class Formatting:
    looks: dict[Cell, Look] = field(default_factory=dict)
    texts: dict[Cell, str] = field(default_factory=dict)  # of cells with raised or struck parts
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)  # by hand, and not by a filter
    hidden_columns: set[int] = field(default_factory=set)
    formulas: list[Cell] = field(default_factory=list)  # but not those that gave text
    stale: bool = False  # the program that wrote it left the formulas for Excel to calculate
    boxes: list[tuple[int, str]] = field(default_factory=list)  # their paragraphs, after their rows
    # Where calamine is given the sheet without its empty stretches: the rows and columns kept.
    kept: tuple[list[int], list[int]] | None = None
    filters: list["Filter"] = field(default_factory=list)


class Filter(NamedTuple):
    rows: range
    wanted: dict[int, Collection[str] | None]  # by column; None for a rule other than a list

    def may_hide(self, row: int, cells: dict[int, str]) -> bool:
        """Whether it could be why the row is not shown."""
        return row in self.rows and any(
            wanted is None or cells.get(column, "").casefold() not in wanted
            for column, wanted in self.wanted.items()
        )


def look(code: str, stressed: bool, struck: bool, font: str, blacked: bool = False) -> Look:
    unseen = struck or (bool(code) and not code.strip(";"))
    return Look(_telling(code), stressed, unseen, blacked, symbol_font(font))


def _telling(code: str) -> str:
    """The number format without its padding and colours, if it changes what a number means."""
    code = re.sub(r"\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|\\", r"\1", code.partition(";")[0])
    scaled = re.search(r'[0#],(?![0#])|!|"\."', code)  # shown in thousands, so its unit is not ours
    return code if not scaled and re.search(r'^00+$|[%$€£¥￥]|0 ?"[^"]*\w', code) else ""
