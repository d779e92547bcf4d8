"""Lays out the cells of formats in which each says how many columns and rows it spans."""

from typing import NamedTuple

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Row

WIDEST = 100  # columns that one cell may span


class Cell(NamedTuple):
    text: str
    across: int = 1
    down: int = 1
    stressed: bool = False


class SpannedRows:
    """Each cell takes the first free column of the row, and stands in all that it covers."""

    def __init__(self) -> None:
        self._rows: list[tuple[Place, dict[int, Cell]]] = []  # each one's cells by their columns
        self._free = self._count = 0

    def start_row(self, place: Place) -> None:
        above = self._rows[-1][1] if self._rows else {}
        self._free, self._count = 0, self._count + max(above, default=0) + 1
        limits.CELLS.check(self._count)
        hanging = {at: it._replace(down=it.down - 1) for at, it in above.items() if it.down > 1}
        self._rows.append((place, hanging))

    def add(self, cell: Cell) -> None:
        cells = self._rows[-1][1]
        for _ in range(min(cell.across, WIDEST) or 1):
            while self._free in cells:
                self._free += 1
            cells[self._free] = cell

    def has_room(self, width: int) -> bool:
        return bool(self._rows) and len(self._rows[-1][1]) < width

    def rows(self) -> list[Row]:
        return [_row(place, cells) for place, cells in self._rows]


def _row(place: Place, cells: dict[int, Cell]) -> Row:
    texts = [cells[at].text if at in cells else "" for at in range(max(cells, default=-1) + 1)]
    return Row(texts, place, stressed={at for at, cell in cells.items() if cell.stressed})
