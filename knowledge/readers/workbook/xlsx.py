"""The formatting of an XLSX file's sheets."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from xml.etree.ElementTree import Element
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD
from knowledge.readers.office import drawingml, package
from knowledge.readers.office.colours import BLACK, UNKNOWN, WHITE
from knowledge.readers.office.package import TRUE
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn
from knowledge.readers.workbook.filters import COMPARISONS, Filter, Rule
from knowledge.readers.workbook.formatting import (
    MOST_COLUMNS,
    MOST_ROWS,
    PLAIN,
    Area,
    Formatting,
    Look,
    look,
)

SPARSE = 500_000  # cells; calamine makes room for all between the first and the last
# The colours that are named by their place in the theme, or in the old palette.
_NUMBERED = {("theme", "0"): WHITE, ("theme", "1"): BLACK, ("indexed", "1"): WHITE}
_NUMBERED |= {("indexed", "9"): WHITE, ("indexed", "0"): BLACK, ("indexed", "8"): BLACK}


def read(archive: ZipFile) -> tuple[dict[str, Formatting], BytesIO | None]:
    """By each visible sheet's name; and a copy of the file, if calamine is to read that instead."""
    book = package.related(archive)["officeDocument"]
    parts, about = package.related(archive, book), package.parse(archive, book)
    looks = _looks(package.parse(archive, parts.get("styles")))
    strings = _styled_strings(archive, parts.get("sharedStrings"))
    sheets, closed_up = {}, {}
    for entry in about.iter("sheet"):
        part = parts.get(entry.get("id", ""), "")
        if entry.get("state", "visible") != "visible" or part not in archive.NameToInfo:
            continue
        scan = _Scan(looks, strings)
        found = sheets[entry.get("name", "")] = scan.sheet(archive, part)
        found.stale = about.find("calcPr[@fullCalcOnLoad='1']") is not None
        for other in set(package.related(archive, part).values()) & archive.NameToInfo.keys():
            if "/tables/" in other:  # which has a filter of its own
                scan.sheet(archive, other)
            elif re.search(r"/drawing\d*\.xml", other):
                found.boxes += _boxes(package.parse(archive, other))
        if found.kept:
            closed_up[part] = _closed_up(archive.read(part), *found.kept)
    if not closed_up:
        return sheets, None
    with ZipFile(copy := BytesIO(), "w") as file:
        for name in archive.namelist():
            file.writestr(name, closed_up.get(name) or archive.read(name))
    copy.seek(0)
    return sheets, copy


def _is_set(parent: Element, path: str) -> bool:
    return any(it.get("val", "1") in TRUE for it in parent.findall(path))


def _looks(styles: Element) -> dict[str, Look]:
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {it.attrib["numFmtId"]: it.attrib["formatCode"] for it in styles.iterfind("numFmts/*")}
    fonts, fills = (dict(enumerate(styles.iterfind(it))) for it in ("fonts/font", "fills/fill"))
    found = {}
    for index, style in enumerate(styles.iterfind("cellXfs/xf")):
        font = fonts.get(int(style.get("fontId", 0)), Element(""))
        found[str(index)] = look(
            codes.get(style.get("numFmtId", ""), ""),
            bold=_is_set(font, "b"),
            struck=_is_set(font, "strike"),
            font="".join(it.get("val", "") for it in font.findall("name")),
            ink=_colour(font.find("color")),
            fill=_fill(fills.get(int(style.get("fillId", 0)), Element(""))),
        )
    return {index: it for index, it in found.items() if it != PLAIN}


def _colour(colour: Element | None) -> str:
    if colour is None:
        return ""
    if float(colour.get("tint", 0)):
        return UNKNOWN
    numbered = (_NUMBERED[it] for it in colour.items() if it in _NUMBERED)
    return colour.get("rgb", "")[-6:] or next(numbered, UNKNOWN)


def _fill(fill: Element) -> str:
    if (solid := fill.find("patternFill[@patternType='solid']/fgColor")) is not None:
        return _colour(solid)
    plain = all(it.tag == "patternFill" and it.get("patternType", "none") == "none" for it in fill)
    return "" if plain else UNKNOWN


def _styled_strings(archive: ZipFile, part: str | None) -> dict[str, str]:
    """Those shared strings that have a struck, raised or symbol part, as they are seen."""
    if part not in archive.NameToInfo or not re.search(
        rb'strike[ /]|superscript|val="(?:Symbol|W\w+dings)', archive.read(part)
    ):
        return {}
    found = {}
    strings = (it for it in package.elements(archive, part) if it.tag == "si")
    for index, string in enumerate(strings):
        if string.find("r") is not None:
            found[str(index)] = written(_spans(string))
        string.clear()
    return found


def _spans(string: Element) -> Iterator[Span]:
    for run in (it for it in string.iterfind("r") if not _is_set(it, "rPr/strike")):
        font = "".join(it.get("val", "") for it in run.findall("rPr/rFont"))
        raised = run.find("rPr/vertAlign[@val='superscript']") is not None
        yield Span(drawn(run.findtext("t", ""), font), raised)


def _boxes(drawing: Element) -> Iterator[tuple[int, str]]:
    for anchor in drawing:
        top, bottom = (int(anchor.findtext(f"{it}/row", "0")) for it in ("from", "to"))
        yield from ((top, drawingml.text_of(paragraph)) for paragraph in anchor.iter("p"))
        if anchor.find(".//pic") is not None and bottom - top > 4:  # a smaller one is a logo
            yield top, UNREAD


class _Scan:
    """One pass over a sheet's XML, which is too large to hold as a tree."""

    def __init__(self, looks: dict[str, Look], strings: dict[str, str]) -> None:
        self.looks, self.strings, self.found = looks, strings, Formatting()
        self.cell: dict[str, str] = {}
        self.row = self.column = -1
        self.rule = Rule()  # the filter's, for the column at hand
        self.rows, self.columns = set[int](), set[int]()  # that hold a value
        self.parser = ParserCreate()

    def sheet(self, archive: ZipFile, part: str) -> Formatting:
        self.parser = ParserCreate()
        self.parser.StartElementHandler = self._start
        with archive.open(part) as file:
            self.parser.ParseFile(file)
        used = len(self.rows) * len(self.columns)
        if self.rows and (max(self.rows) + 1) * (max(self.columns) + 1) > SPARSE + 4 * used:
            self.found.kept = sorted(self.rows), sorted(self.columns)
        return self.found

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.cell = attributes
            name = attributes.get("r")
            self.column = _column(name.rstrip("0123456789")) if name else self.column + 1
        elif tag in ("v", "is"):
            self.rows.add(self.row)
            self.columns.add(self.column)
            if found := self.looks.get(self.cell.get("s", "0")):
                self.found.looks[self.row, self.column] = found
            if (
                self.cell.get("t") == "e"
            ):  # an error, which may have been pasted without its formula
                self.found.formulas.append((self.row, self.column))
            elif self.strings and self.cell.get("t") == "s":
                self.parser.CharacterDataHandler = self._string
        elif tag == "f":
            if self.cell.get("t") != "str":
                self.found.formulas.append((self.row, self.column))
        elif tag == "row":
            limits.CELLS.check(len(self.rows) * len(self.columns))
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if attributes.get("hidden") in TRUE or attributes.get("ht") == "0":
                self.found.hidden_rows.add(self.row)
        elif tag != "t":
            self._layout(tag, attributes)

    def _string(self, index: str) -> None:
        self.parser.CharacterDataHandler = None
        if index in self.strings:
            self.found.texts[self.row, self.column] = self.strings[index]

    def _layout(self, tag: str, attributes: dict[str, str]) -> None:
        found = self.found
        if tag == "col" and (attributes.get("hidden") in TRUE or attributes.get("width") == "0"):
            first, last = int(attributes["min"]), min(int(attributes["max"]), MOST_COLUMNS)
            found.hidden_columns.update(range(first - 1, last))
        elif tag == "mergeCell":
            found.merges.append(_area(attributes["ref"]))
        elif tag in ("conditionalFormatting", "table"):
            found.recoloured += map(
                _area, attributes.get("sqref", attributes.get("ref", "")).split()
            )
        elif tag == "autoFilter" and "ref" in attributes:
            (top, left), (bottom, _) = _area(attributes["ref"])
            found.filters.append(Filter(range(top + 1, bottom + 1), left))
        elif found.filters:
            self._filter(tag, attributes)

    def _filter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "filterColumn":  # which may only hide its button
            self.column = int(attributes.get("colId", 0))
        elif tag in (
            "filters",
            "customFilters",
            "top10",
            "dynamicFilter",
            "colorFilter",
            "iconFilter",
        ):
            self.rule = self.found.filters[-1].rules[self.column]
            self.rule.needs_all = attributes.get("and") in TRUE
            if attributes.get("blank") in TRUE:
                self.rule.values.add("")
        elif tag == "filter":
            self.rule.values.add(attributes.get("val", "").casefold())
        elif tag == "customFilter" and (it := attributes.get("operator", "equal")) in COMPARISONS:
            self.rule.conditions.append((it, attributes.get("val", "")))


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)


def _area(reference: str) -> Area:
    named = re.findall(r"([A-Z]+)\$?(\d+)", reference)
    corners = [(int(row) - 1, _column(letters)) for letters, row in named]
    return (corners[0], corners[-1]) if corners else ((0, 0), (MOST_ROWS, 0))


def _closed_up(sheet: bytes, rows: list[int], columns: list[int]) -> bytes:
    """With its values side by side, so that one stray cell does not make a million rows."""
    new_rows = {str(row + 1): str(at + 1) for at, row in enumerate(rows)}
    new_columns = {_letters(column): _letters(at) for at, column in enumerate(columns)} | {"": ""}

    def moved(found: re.Match[str]) -> str:
        return f"{found[1]}{new_columns.get(found[2], 'A')}{new_rows.get(found[3], '1')}"

    text = re.sub(r"<(?:\w+:)?dimension [^>]*/>", "", sheet.decode())
    return re.sub(r'(<(?:\w+:)?(?:c|row)\b[^>]*? r=")([A-Z]*)(\d+)', moved, text).encode()
