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
from knowledge.readers.workbook.filters import COMPARISONS
from knowledge.readers.workbook.worksheet import (
    MOST_COLUMNS,
    MOST_ROWS,
    PLAIN,
    Area,
    Filter,
    Font,
    Look,
    Run,
    Worksheet,
    look,
)

SPARSE = 500_000  # cells; calamine makes room for all between the first and the last
# The colours that are named by their place in the theme, or in the old palette.
_NUMBERED = {("theme", "0"): WHITE, ("theme", "1"): BLACK, ("indexed", "1"): WHITE}
_NUMBERED |= {("indexed", "9"): WHITE, ("indexed", "0"): BLACK, ("indexed", "8"): BLACK}
_FILTERS = ("filters", "customFilters", "top10", "dynamicFilter", "colorFilter", "iconFilter")


def read(archive: ZipFile) -> tuple[dict[str, Worksheet], BytesIO | None]:
    """By each visible sheet's name; and a copy of the file, if calamine is to read that instead."""
    book = package.related(archive)["officeDocument"]
    parts, about = package.related(archive, book), package.parse(archive, book)
    looks = _looks(package.parse(archive, parts.get("styles")))
    strings = dict(_runs(archive, parts.get("sharedStrings")))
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


def _looks(styles: Element) -> dict[str, Look]:
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {it.attrib["numFmtId"]: it.attrib["formatCode"] for it in styles.iterfind("numFmts/*")}
    fonts = dict(enumerate(map(_font, styles.iterfind("fonts/font"))))
    fills = dict(enumerate(map(_fill, styles.iterfind("fills/fill"))))
    found = {
        str(index): look(
            codes.get(style.get("numFmtId", ""), ""),
            fonts.get(int(style.get("fontId", 0)), Font()),
            fills.get(int(style.get("fillId", 0)), ""),
        )
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
    }
    return {index: it for index, it in found.items() if it != PLAIN}


def _font(font: Element) -> Font:
    """A style's, or that of a part of a cell's text."""
    stated = {it.tag: it.get("val", "1") for it in font}
    return Font(
        stated.get("name") or stated.get("rFont", ""),
        _colour(font.find("color")),
        bold=stated.get("b") in TRUE,
        struck=stated.get("strike") in TRUE,
        raised=stated.get("vertAlign") == "superscript",
    )


def _colour(colour: Element | None) -> str:
    """One that is not known still differs from others, as a filter by colour needs."""
    if colour is None:
        return ""
    unknown = f"{UNKNOWN}{sorted(colour.items())}"
    if float(colour.get("tint", 0)):
        return unknown
    numbered = (_NUMBERED[it] for it in colour.items() if it in _NUMBERED)
    return colour.get("rgb", "")[-6:] or next(numbered, unknown)


def _fill(fill: Element) -> str:
    if (solid := fill.find("patternFill[@patternType='solid']/fgColor")) is not None:
        return _colour(solid)
    plain = all(it.tag == "patternFill" and it.get("patternType", "none") == "none" for it in fill)
    return "" if plain else UNKNOWN


def _runs(archive: ZipFile, part: str | None) -> Iterator[tuple[str, list[Run]]]:
    """Those shared strings that have several fonts, each after its number."""
    if part not in archive.NameToInfo or not re.search(b"[<:]r>", archive.read(part)):
        return
    strings = (it for it in package.elements(archive, part) if it.tag == "si")
    for index, string in enumerate(strings):
        if runs := string.findall("r"):
            fonts = (next(map(_font, it.findall("rPr")), None) for it in runs)
            yield str(index), [(it.findtext("t", ""), next(fonts)) for it in runs]
        string.clear()


def _boxes(drawing: Element) -> Iterator[tuple[int, str]]:
    for anchor in drawing:
        top, bottom = (int(anchor.findtext(f"{it}/row", "0")) for it in ("from", "to"))
        yield from ((top, drawingml.text_of(paragraph)) for paragraph in anchor.iter("p"))
        if anchor.find(".//pic") is not None and bottom - top > 4:  # a smaller one is a logo
            yield top, UNREAD


class _Scan:
    """One pass over a sheet's XML, which is too large to hold as a tree."""

    def __init__(self, looks: dict[str, Look], strings: dict[str, list[Run]]) -> None:
        self.looks, self.strings, self.found = looks, strings, Worksheet()
        self.cell: dict[str, str] = {}
        self.row = self.column = -1
        self.filtered: Area = range(0), range(0)
        self.rows, self.columns = set[int](), set[int]()  # that hold a value
        self.parser = ParserCreate()

    def sheet(self, archive: ZipFile, part: str) -> Worksheet:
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
            if self.cell.get("t") == "e":  # an error, which may be pasted without its formula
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
            self.found.runs[self.row, self.column] = self.strings[index]

    def _layout(self, tag: str, attributes: dict[str, str]) -> None:
        found = self.found
        if tag == "col" and (attributes.get("hidden") in TRUE or attributes.get("width") == "0"):
            first, last = int(attributes["min"]), min(int(attributes["max"]), MOST_COLUMNS)
            found.hidden_columns.update(range(first - 1, last))
        elif tag == "mergeCell":
            found.merges.append(_area(attributes["ref"]))
        elif tag in ("conditionalFormatting", "table", "picture"):  # the last is behind all cells
            areas = attributes.get("sqref") or attributes.get("ref", f"A1:XFD{MOST_ROWS}")
            found.recoloured += map(_area, areas.split())
        elif tag == "autoFilter":
            self.filtered = _area(attributes.get("ref", ""))
        elif tag == "filterColumn":  # which may only hide its button
            self.column = self.filtered[1].start + int(attributes.get("colId", 0))
        elif tag in _FILTERS:
            found.filters.append(Filter(self.filtered[0][1:], self.column))
        if found.filters:
            _add_to_filter(found.filters[-1], tag, attributes)


def _add_to_filter(rule: Filter, tag: str, stated: dict[str, str]) -> None:
    """A rule such as "last month" or "the top ten" is saved with the bounds that it had."""
    match tag, stated:
        case "filters", {"blank": "1" | "true"}:
            rule.values.add("")
        case "filter", {"val": value}:
            rule.values.add(value.casefold())
        case "dateGroupItem", _:  # a year, month or day that was ticked
            parts = (stated[it].zfill(2) for it in ("year", "month", "day") if it in stated)
            rule.conditions.append(("equal", "-".join(parts) + "*"))
        case "customFilters", {"and": "1" | "true"}:
            rule.needs_all = True
        case "customFilter", _ if (how := stated.get("operator", "equal")) in COMPARISONS:
            rule.conditions.append((how, stated.get("val", "")))
        case "dynamicFilter", {"val": first, "maxVal": stop}:
            rule.conditions = [("greaterThanOrEqual", first), ("lessThan", stop)]
            rule.needs_all = True
        case "dynamicFilter", {"type": "aboveAverage" | "belowAverage" as kind, "val": mean}:
            rule.conditions = [("greaterThan" if kind == "aboveAverage" else "lessThan", mean)]
        case "top10", {"filterVal": last}:
            top = stated.get("top", "1") in TRUE
            rule.conditions = [("greaterThanOrEqual" if top else "lessThanOrEqual", last)]
        case "colorFilter", _:
            rule.by_colour = True


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)


def _area(reference: str) -> Area:
    named = re.findall(r"([A-Z]+)\$?(\d+)", reference) or [("A", 1), ("A", MOST_ROWS)]
    (left, top), (right, bottom) = named[0], named[-1]
    return range(int(top) - 1, int(bottom)), range(_column(left), _column(right) + 1)


def _closed_up(sheet: bytes, rows: list[int], columns: list[int]) -> bytes:
    """With its values side by side, so that one stray cell does not make a million rows."""
    new_rows = {str(row + 1): str(at + 1) for at, row in enumerate(rows)}
    new_columns = {_letters(column): _letters(at) for at, column in enumerate(columns)} | {"": ""}

    def moved(found: re.Match[str]) -> str:
        return f"{found[1]}{new_columns.get(found[2], 'A')}{new_rows.get(found[3], '1')}"

    text = re.sub(r"<(?:\w+:)?dimension [^>]*/>", "", sheet.decode())
    return re.sub(r'(<(?:\w+:)?(?:c|row)\b[^>]*? r=")([A-Z]*)(\d+)', moved, text).encode()
