"""CSV and TSV, with whichever separator the file was saved with."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from knowledge.faults import Fault
from knowledge.passage import Place
from knowledge.readers import Sheet, limits
from knowledge.readers.blocks import Block, Row, Table
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options

SEPARATORS = "\t;,|，"  # in a tie the earlier wins, since 1,5 may be a number
_END = "\0"  # never in decoded text, so only an open quotation mark can swallow it


def read(path: Path, options: Options) -> Iterator[Block]:
    yield table(read_text(path, options.encodings))


def table(text: str) -> Table:
    return Table([Row(cells, Place(line)) for line, _, cells in _records(text)])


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
            raise Fault(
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
