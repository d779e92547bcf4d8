"""Turns a file into passages. Each format has one module, imported when such a file is met."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from knowledge.errors import YoujuError
from knowledge.passage import Passage, Place
from knowledge.readers import limits
from knowledge.readers.blocks import (
    MARK,
    UNREAD,
    Block,
    FrontMatter,
    Heading,
    Omission,
    Prose,
    Table,
    ranges,
)
from knowledge.readers.blocks import Sheet as Sheet
from knowledge.readers.formats import FORMATS as FORMATS
from knowledge.readers.formats import blocks_of, reader_of
from knowledge.readers.formats import format_of as format_of
from knowledge.readers.options import DEFAULTS
from knowledge.readers.options import Options as Options

VERSION = 12  # raise it when the same file would give other passages

# Text with front matter has its own check, and in a table `readers` may be a column's name.
_MAY_SAY_READERS = ("markdown", "text", "workbook", "delimited", "records")
_ONLY_PICTURES = Omission(
    "only pictures; save it as PDF to have their text recognised (OCR)",
    "只有图片，另存为 PDF 后可识别其中的文字（OCR）",
)


class Document(NamedTuple):
    passages: list[Passage]
    front_matter: str = ""
    omitted: tuple[YoujuError, ...] = ()  # parts that were not read, such as scanned pages
    unrecognised: tuple[int, ...] = ()  # pages that wait for `ocr.recognise`


def read_document(path: Path, source: str, options: Options = DEFAULTS) -> Document:
    """Raises a YoujuError, which says why, if the file cannot be read."""
    from knowledge.readers.chunking import cut
    from knowledge.readers.front_matter import refuse_stray_readers
    from knowledge.readers.headings import with_headings

    with _explained(path):
        reader = reader_of(path)
        found = _Sorter(blocks_of(reader, path, options))
        passages = cut(with_headings(found), source)
    if reader not in _MAY_SAY_READERS:
        refuse_stray_readers("\n".join(f"{it.heading}\n{it.text}" for it in passages[:3]))
    explained = {page for it in found.omissions for page in it.pages}
    marks = [place for place in found.marks if place.page not in explained]
    omissions = found.omissions + ([_marked(marks)] if marks else [])
    waiting = tuple(page for it in omissions if it.waiting for page in it.pages)
    if omissions and not (passages or waiting):
        reason = found.omissions[0] if found.omissions else _ONLY_PICTURES
        raise YoujuError("NO_TEXT", reason.english, reason.chinese)
    omitted = tuple(YoujuError("PARTLY_READ", it.english, it.chinese) for it in omissions)
    return Document(passages, found.front_matter, omitted, waiting)


class _Sorter:
    """Passes on a reader's prose, with its tables as lines, and keeps what is not prose."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self.blocks = blocks
        self.front_matter = ""
        self.omissions: list[Omission] = []
        self.marks: list[Place] = []

    def __iter__(self) -> Iterator[Prose]:
        from knowledge.readers.tables.captions import captioned

        for block in captioned(self.blocks):
            if isinstance(block, FrontMatter):
                self.front_matter = block.text
            elif isinstance(block, Omission):
                if block not in self.omissions:  # each chapter of a book may give the same
                    self.omissions.append(block)
            elif isinstance(block, Table):
                from knowledge.readers.tables.lines import flatten

                yield from map(self._shown, flatten(block))
            elif block.text or isinstance(block, Heading):
                yield self._shown(block)

    def _shown(self, block: Prose) -> Prose:
        if UNREAD not in block.text:
            return block
        self.marks.append(block.place)
        return block._replace(text=re.sub(f"{UNREAD}(?: ?{UNREAD})*", MARK, block.text))


def _marked(places: list[Place]) -> Omission:
    english = chinese = ""
    for field, counted in ("page", "页"), ("row", "行"), ("line", "行"):
        if numbers := ranges(sorted({getattr(it, field) for it in places} - {None})):
            english, chinese = f" ({field}(s) {numbers})", f"（第 {numbers} {counted}）"
    return Omission(
        f"a picture, symbol, object or blacked-out text was not read: see {MARK}{english}",
        f"有图片、符号、对象或被涂黑的文字未能读取，已用 {MARK} 标出{chinese}",
    )


def read_rows(path: Path, encodings: Sequence[str] = ()) -> list[Sheet]:
    """The cells of a CSV file or of a workbook's visible sheets, as they stand."""
    with _explained(path):
        if (reader := reader_of(path)) in ("workbook", "delimited"):
            return list(import_module(f"{__name__}.{reader}").sheets(path, encodings))
    raise YoujuError(
        "UNSUPPORTED", "not a table; save it as CSV or XLSX", "不是表格文件，请另存为 CSV 或 XLSX"
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Whatever a parser raises becomes a YoujuError. Its words could hold a path or the text."""
    try:
        limits.FILE_SIZE.check(path.stat().st_size)
        yield
    except (YoujuError, ImportError):
        raise
    except MemoryError as error:
        raise limits.MEMORY.error() from error
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise YoujuError(
                "UNREADABLE",
                f"cannot be opened ({error.strerror})",
                f"无法打开（{error.strerror}）",
            ) from error
        raise limits.damaged() from error
