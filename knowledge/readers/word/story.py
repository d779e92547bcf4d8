"""A body, note or text box of .doc or RTF, in which a table is only a run of paragraphs."""

from bisect import bisect_left
from collections.abc import Sequence

from knowledge.readers.office.model import Cell, Grid, Item, Paragraph

IN_LINE = 100  # twips; the edges of cells that are this close count as one

Edged = tuple[int, Cell]  # a cell, after where its right edge is


class Story:
    def __init__(self) -> None:
        self.body: list[Item] = []
        self._rows: list[list[Edged]] = []
        self._cells: list[list[Paragraph]] = [[]]

    def add(self, paragraph: Paragraph, in_table: bool = False) -> None:
        if in_table:
            self._cells[-1].append(paragraph)
            return
        if self._rows:
            self.body.append(_grid(self._rows))
        self.body += [*(it for cell in self._cells for it in cell), paragraph]
        self._rows, self._cells = [], [[]]

    def end_cell(self) -> None:
        self._cells.append([])

    def end_row(self, declared: Sequence[Edged]) -> None:
        """`declared` are its cells without their content, as far as the file describes them."""
        row = []
        for at, content in enumerate(self._cells[:-1]):
            right, cell = declared[at] if at < len(declared) else (1000 * (at + 1), Cell())
            row.append((right, cell._replace(body=content)))
        self._rows.append(row)
        self._cells = [[]]


def _grid(rows: list[list[Edged]]) -> Grid:
    """Rows that each have their own edges, in common columns."""
    edges: list[int] = []
    for edge in sorted({right for row in rows for right, _ in row}):
        if not edges or edge > edges[-1] + IN_LINE:
            edges.append(edge)
    grid = Grid([[] for _ in rows])
    for row, cells in zip(rows, grid.rows, strict=True):
        for right, cell in row:
            cells += cell.across(bisect_left(edges, right - IN_LINE) + 1 - len(cells))
    return grid
