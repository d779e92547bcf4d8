"""Turns a file into passages. Each format has one module, imported when such a file is met."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from knowledge.faults import Fault
from knowledge.passage import Passage
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Code, FrontMatter, Heading, Omission, Prose, Table, Text
from knowledge.readers.formats import FORMATS as FORMATS
from knowledge.readers.formats import format_of as format_of
from knowledge.readers.options import DEFAULTS
from knowledge.readers.options import Options as Options

VERSION = 3  # raise it when the same file would give other passages


class Document(NamedTuple):
    passages: list[Passage]
    front_matter: str = ""
    omitted: tuple[Fault, ...] = ()  # parts that were not read, such as scanned pages
    unrecognised: tuple[int, ...] = ()  # pages that wait for `ocr.recognise`


class Sheet(NamedTuple):
    name: str  # "" for CSV
    rows: list[tuple[int, list[str]]]  # each with its number, from 1; empty rows are left out


def read_document(path: Path, source: str, options: Options = DEFAULTS) -> Document:
    """Raises a Fault, which says why, if the file cannot be read."""
    from knowledge.cutting import cut
    from knowledge.readers.outline import with_headings

    matter = ""
    omitted: list[Fault] = []

    def prose(blocks: Iterator[Block]) -> Iterator[Prose]:
        nonlocal matter
        for block in blocks:
            if isinstance(block, Heading) or (isinstance(block, Text | Code) and block.text):
                yield block
            elif isinstance(block, Table):
                from knowledge.readers.tables import flatten

                yield from flatten(block)
            elif isinstance(block, FrontMatter):
                matter = block.text
            elif isinstance(block, Omission):
                omitted.append(Fault("PARTLY_READ", *block))

    reader = format_of(path)
    with _explained(path):
        blocks = import_module(f"{__name__}.{reader}").read(path, options)
        passages = cut(with_headings(prose(blocks)), source)
    if omitted and not passages:
        raise Fault("NO_TEXT", *omitted[0].message)
    return Document(passages, matter, tuple(omitted))


def read_rows(path: Path, encodings: Sequence[str] = ()) -> list[Sheet]:
    """The cells of a CSV file or of a workbook's visible sheets, as they stand."""
    reader = format_of(path)
    if reader not in ("workbook", "delimited"):
        raise Fault(
            "UNSUPPORTED",
            "not a table; save it as CSV or XLSX",
            "不是表格文件，请另存为 CSV 或 XLSX",
        )
    with _explained(path):
        return list(import_module(f"{__name__}.{reader}").sheets(path, encodings))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Whatever a parser raises becomes a Fault. Its own words could hold a path or the text."""
    try:
        limits.FILE_SIZE.check(path.stat().st_size)
        yield
    except (Fault, ImportError):
        raise
    except MemoryError as error:
        raise limits.MEMORY.fault() from error
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise Fault(
                "UNREADABLE",
                f"cannot be opened ({error.strerror})",
                f"无法打开（{error.strerror}）",
            ) from error
        raise limits.damaged(type(error).__name__) from error
