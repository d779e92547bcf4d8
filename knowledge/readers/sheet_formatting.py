"""What calamine does not tell of a workbook: number formats, formulas and text boxes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from io import StringIO
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from knowledge.readers import limits, package

Cell = tuple[int, int]  # row and column, from 0
Merge = tuple[Cell, Cell]  # first and last


class Formatting(NamedTuple):
    formats: dict[Cell, str]  # only those such as 0.0%, 00000 and 0"kg"
    merges: list[Merge] | None = None  # None where calamine knows them
    formulas: Sequence[Cell] = ()  # but not those that gave text, which may rightly be empty
    stale: bool = False  # the program that wrote it left the formulas for Excel to calculate
    boxes: Sequence[tuple[int, str]] = ()  # each paragraph of a text box, after its row


@contextmanager
def opened(path: Path) -> Iterator[Callable[[str], Formatting]]:
    """Gives each sheet's formatting by its name. The content decides the format, not the suffix."""
    if package.is_old_office(path):
        yield lambda name: _xls(path, name)
        return
    with package.open_package(path) as archive:
        yield _ods(archive).__getitem__ if "content.xml" in archive.namelist() else _xlsx(archive)


def _telling(code: str) -> str:
    """The number format without its padding and colours, if it changes what a number means."""
    code = re.sub(r"\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|\\", r"\1", code.partition(";")[0])
    scaled = re.search(r'[0#],(?![0#])|!|"\."', code)  # shown in thousands, so its unit is not ours
    return code if not scaled and re.search(r'^00+$|[%$€£¥￥]|0 ?"[^"]*\w', code) else ""


def _xlsx(archive: ZipFile) -> Callable[[str], Formatting]:
    book = package.related(archive)["officeDocument"]
    parts = package.related(archive, book)
    about = package.parse(archive, book)
    sheets = {it.get("name"): it.get("id", "") for it in about.iter("sheet")}
    stale = about.find("calcPr[@fullCalcOnLoad='1']") is not None
    styles = package.parse(archive, parts.get("styles"))
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {it.attrib["numFmtId"]: it.attrib["formatCode"] for it in styles.iterfind("numFmts/*")}
    telling = {
        str(index): code
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
        if (code := _telling(codes.get(style.get("numFmtId", ""), "")))
    }

    def formatting(name: str) -> Formatting:
        sheet = parts[sheets[name]]
        formats, formulas = _scan(archive, sheet, telling)
        boxes = [
            (int(anchor.findtext("from/row", "0")), "".join(paragraph.itertext()))
            for anchor in package.parse(archive, package.related(archive, sheet).get("drawing"))
            for paragraph in anchor.iter("p")
        ]
        return Formatting(formats, None, formulas, stale, boxes)

    return formatting


def _scan(
    archive: ZipFile, sheet: str, telling: dict[str, str]
) -> tuple[dict[Cell, str], list[Cell]]:
    """Formats and formulas. Refuses a vast sheet before calamine makes room for it all."""
    formats, formulas = {}, []
    cell: dict[str, str] = {}
    row = column = widest = -1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal cell, row, column, widest
        tag = tag.rpartition(":")[2]
        if tag == "c":
            cell = attributes
            column = _column(cell["r"].rstrip("0123456789")) if "r" in cell else column + 1
        elif tag in ("v", "is"):
            widest = max(widest, column)
            limits.CELLS.check((row + 1) * (widest + 1))
            if code := telling.get(cell.get("s", "0")):
                formats[row, column] = code
        elif tag == "f" and cell.get("t") != "str":
            formulas.append((row, column))
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1

    parser = ParserCreate()
    parser.StartElementHandler = start
    with archive.open(sheet) as file:
        parser.ParseFile(file)
    return formats, formulas


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _xls(path: Path, name: str) -> Formatting:
    import xlrd

    with xlrd.open_workbook(path, StringIO(), formatting_info=True, on_demand=True) as book:
        codes = [_telling(book.format_map[it.format_key].format_str or "") for it in book.xf_list]
        if not any(codes):
            return Formatting({})
        sheet = book.sheet_by_name(name)
        cells = product(range(sheet.nrows), range(sheet.ncols))
        return Formatting({at: code for at in cells if (code := codes[sheet.cell_xf_index(*at)])})


def _ods(archive: ZipFile) -> dict[str, Formatting]:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise limits.locked()
    sheets: dict[str, Formatting] = defaultdict(lambda: Formatting({}, []))
    formats: dict[Cell, str] = {}
    merges: list[Merge] = []
    row = count = 0
    for element in package.elements(archive, "content.xml"):
        if element.tag == "table":
            sheets[element.get("name", "")] = Formatting(formats, merges)
            formats, merges, row = {}, [], 0
        elif element.tag == "table-row":
            rows = range(row, row + int(element.get("number-rows-repeated", 1)))
            column = 0
            for cell in element:
                columns = range(column, column + int(cell.get("number-columns-repeated", 1)))
                count += len(rows) * len(columns) * ("value-type" in cell.attrib)
                limits.CELLS.check(count)
                if cell.get("value-type") == "percentage":
                    formats |= dict.fromkeys(product(rows, columns), "0%")
                down, across = (
                    int(cell.get(f"number-{it}-spanned", 1)) for it in ("rows", "columns")
                )
                if down * across > 1:
                    merges.append(((row, column), (row + down - 1, column + across - 1)))
                column = columns.stop
            row = rows.stop
            element.clear()
    return sheets
