"""CSV and TSV, with whichever separator the file was saved with."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Omission, Row, Sheet, Table, ranges
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options

SEPARATORS = "\t;,|，"  # in a tie the earlier wins, since 1,5 may be a number
_END = "\0"  # never in decoded text, so only an open quotation mark can swallow it


def read(path: Path, options: Options) -> Iterator[Block]:
    return table(read_text(path, options.encodings))


def table(text: str) -> Iterator[Block]:
    rows = [Row(cells, Place(line)) for line, _, cells in _records(text)]
    gaps = [at for at in range(1, len(rows)) if _is_apart(rows[at - 1], rows[at])]
    parts = pairwise([0, *gaps, len(rows)] if rows else [])  # each may be a table of its own
    rows = [row for start, stop in parts for row in _with_ragged(rows[start:stop])]
    lines = ranges(row.place.line or 0 for row in rows if row.ragged)
    yield Table(rows)
    if lines:
        yield Omission(
            f"line(s) {lines} have more cells than there are columns, so their values have no "
            "names; put a cell that holds the separator in quotation marks",
            f"第 {lines} 行的单元格比列多，其中的值未标注列名，请给含有分隔符的单元格加上引号",
        )


def _is_apart(above: Row, row: Row) -> bool:
    """Whether the one above is a title, or an empty line stands between them."""
    next_line = (above.place.line or 0) + 1 + "".join(above.cells).count("\n")
    return len(above.cells) < 2 or (row.place.line or 0) > next_line


def _with_ragged(rows: list[Row]) -> Iterator[Row]:
    """Marks those that have more cells than the header."""
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    width = next(len(row.cells) for row in rows if len(row.cells) >= usual)
    for row in rows:
        ragged = usual > 1 and any(map(str.strip, row.cells[width:]))
        yield row._replace(ragged=True) if ragged else row


def sheets(path: Path, encodings: Sequence[str]) -> Iterator[Sheet]:
    records = _records(read_text(path, encodings))
    yield Sheet("", [(number, cells) for _, number, cells in records])


def _records(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each row that holds something, after its line and its number as a spreadsheet counts."""
    csv.field_size_limit(limits.TEXT_SIZE.most * limits.MB)
    if declared := re.match(r'(?i)"?sep=(.)"?\n', text):
        text = text[declared.end() - 1 :]
    sample = text[: 1 << 16]
    separator = declared[1] if declared else max(SEPARATORS, key=lambda it: _fit(sample, it))
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO takes 4 bytes a letter
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line, count = 1, 0
    for number, cells in enumerate(reader, 1):
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise YoujuError(
                "DAMAGED",
                f"a quotation mark on line {line} is never closed",
                f"第 {line} 行的引号没有闭合",
            )
        count += len(cells)
        limits.CELLS.check(count)
        if any(map(str.strip, cells)):
            yield line, number, list(map(sys.intern, cells))  # most columns repeat their values
        line = reader.line_num + 1


def _fit(sample: str, separator: str) -> float:
    """How many rows this separator gives the same number of cells."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 200)
    widths = [len(row) for row in rows if row]
    agreeing = max(Counter(width for width in widths if width > 1).values(), default=0)
    # A Chinese comma is far more often punctuation, so it has to fit every row.
    return 0 if separator == "，" and agreeing < len(widths) else agreeing
