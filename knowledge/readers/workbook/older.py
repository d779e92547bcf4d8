"""The formatting of XLS and ODS files, and the cells of Excel 2003's XML."""

from collections import defaultdict
from collections.abc import Iterator
from io import StringIO
from itertools import product
from pathlib import Path
from struct import unpack_from
from typing import Any
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.office import package
from knowledge.readers.spans import Span, written
from knowledge.readers.workbook.formatting import PLAIN, Formatting, Look, look

_FILTERED, _END = 0x009B, 0x000A  # records of an XLS sheet


def xls(path: Path) -> dict[str, Formatting]:
    import xlrd

    data = path.read_bytes()
    try:
        book = xlrd.open_workbook(
            None,
            StringIO(),
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        raise (limits.locked() if "encrypted" in str(error) else limits.damaged()) from error
    with book:
        looks = {}
        for index, style in enumerate(book.xf_list):
            font, code = (
                book.font_list[style.font_index],
                book.format_map[style.format_key].format_str,
            )
            looks[index] = look(code or "", font.weight > 500, bool(font.struck_out), font.name)
        return {it.name: _xls_sheet(book, it, looks) for it in book if not it.visibility}


def _xls_sheet(book: Any, sheet: Any, looks: dict[int, Look]) -> Formatting:
    found = Formatting(merges=[((a, c), (b - 1, d - 1)) for a, b, c, d in sheet.merged_cells])
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            if (
                sheet.cell_value(row, column) != ""
                and (it := looks.get(sheet.cell_xf_index(row, column), PLAIN)) != PLAIN
            ):
                found.looks[row, column] = it
    for cell, runs in sheet.rich_text_runlist_map.items():
        text = str(sheet.cell_value(*cell))
        spans = [Span(text[: runs[0][0]])]
        for (start, index), (stop, _) in zip(runs, [*runs[1:], (None, 0)], strict=True):
            font = book.font_list[index]
            spans += [Span(text[start:stop], font.escapement == 1)] * (not font.struck_out)
        found.texts[cell] = written(spans)
    found.hidden_columns = {at for at, it in sheet.colinfo_map.items() if it.hidden or not it.width}
    if not _is_filtered(book.mem, book._sh_abs_posn[sheet.number]):  # xlrd itself does not say
        found.hidden_rows = {at for at, it in sheet.rowinfo_map.items() if it.hidden}
    book.unload_sheet(sheet.number)
    return found


def _is_filtered(stream: bytes, at: int) -> bool:
    kind = 0
    while kind not in (_FILTERED, _END) and at + 4 <= len(stream):
        kind, size = unpack_from("<2H", stream, at)
        at += 4 + size
    return kind == _FILTERED


def ods(archive: ZipFile) -> dict[str, Formatting]:
    sheets, found = defaultdict[str, Formatting](Formatting), Formatting()
    looks: dict[str | None, Look] = {}
    row = width = count = 0
    for element in package.elements(archive, "content.xml"):
        hidden = element.get("visibility") == "collapse"  # a filter says "filter"
        if element.tag == "style":
            font = {name: it for part in element for name, it in part.items()}
            struck = font.get("text-line-through-style", "none") != "none"
            looks[element.get("name")] = look(
                "", font.get("font-weight") == "bold", struck, font.get("font-name", "")
            )
        elif element.tag == "table":
            sheets[element.get("name", "")], found, row, width = found, Formatting(), 0, 0
        elif element.tag == "table-column":
            columns = range(width, width := width + _repeats(element, "columns"))
            found.hidden_columns.update(columns[: 1 << 14] if hidden else ())
        elif element.tag == "table-row":
            rows = range(row, row := row + _repeats(element, "rows"))
            found.hidden_rows.update(rows[: 1 << 20] if hidden else ())
            limits.CELLS.check(
                count := count
                + len(rows)
                * sum(_repeats(it, "columns") for it in element if "value-type" in it.attrib)
            )
            _ods_row(element, rows, looks, found)
            element.clear()
    return sheets


def _repeats(element: Element, what: str) -> int:
    return int(element.get(f"number-{what}-repeated", 1))


def _ods_row(row: Element, rows: range, looks: dict[str | None, Look], found: Formatting) -> None:
    column = 0
    for cell in row:
        columns = range(column, column := column + _repeats(cell, "columns"))
        own = looks.get(cell.get("style-name"), PLAIN)
        if cell.get("value-type") in ("percentage", "currency"):
            own = own._replace(
                number_format=f'0" {cell.get("currency")}"' if "currency" in cell.attrib else "0%"
            )
        if own != PLAIN and "value-type" in cell.attrib:
            found.looks |= dict.fromkeys(product(rows, columns), own)
        down, across = (int(cell.get(f"number-{it}-spanned", 1)) for it in ("rows", "columns"))
        if down * across > 1:
            found.merges.append(
                ((rows[0], columns[0]), (rows[0] + down - 1, columns[0] + across - 1))
            )


def spreadsheet_xml(
    path: Path,
) -> Iterator[tuple[str, dict[int, dict[int, str]] | None, Formatting]]:
    """Each sheet's name, its cells by row and column unless it is hidden, and its formatting."""

    def indexed(parent: Element, tag: str, span: str) -> Iterator[tuple[int, Element]]:
        at = 0
        for child in parent.iterfind(tag):
            at = int(child.get("Index", at + 1)) - 1
            yield at, child
            at += 1 + int(child.get(span, 0))

    for sheet in package.parse_file(path).iterfind("Worksheet"):
        found, grid = Formatting(), dict[int, dict[int, str]]()
        found.hidden_columns = {
            at for at, it in indexed(sheet, "Table/Column", "Span") if it.get("Hidden") == "1"
        }
        for row, line in indexed(sheet, "Table/Row", "Span"):
            found.hidden_rows.update([row] if line.get("Hidden") == "1" else [])
            for column, cell in indexed(line, "Cell", "MergeAcross"):
                text = "".join(part for data in cell.iterfind("Data") for part in data.itertext())
                grid.setdefault(row, {})[column] = text.removesuffix("T00:00:00.000")
                last = row + int(cell.get("MergeDown", 0)), column + int(cell.get("MergeAcross", 0))
                found.merges += [((row, column), last)] * (last != (row, column))
        hidden = "Hidden" in sheet.findtext("WorksheetOptions/Visible", "")
        yield sheet.get("Name", ""), None if hidden else grid, found
