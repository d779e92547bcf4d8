"""OpenDocument text, and the text in a presentation's frames."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block
from knowledge.readers.office import package, walk
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.model import Cell, Content, Event, Grid, Inset, Item, Paragraph, Run
from knowledge.readers.office.numbering import Level, Numbering
from knowledge.readers.office.opendocument import Properties, Styles, fill, look
from knowledge.readers.options import Options
from knowledge.readers.symbols import check_box, drawn
from knowledge.readers.word import fields

_UNSEEN = {"annotation", "tracked-changes", "table-of-content", "ruby-text", "title", "desc"}
_UNSEEN |= {"forms", "notes", "number", "note-citation", "hidden-paragraph"}
_IN_TABLE = ("table-row", "soft-page-break")
_SIGNS: dict[str, Content] = {"s": " ", "tab": " ", "line-break": "\n"}
_SIGNS |= {"soft-page-break": Event.NEW_PAGE}
_NUMBERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBERS |= {"一": "chinese", "①": "decimalEnclosedCircle", "甲": "ideographTraditional"}


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        document = Document(archive)
        body = list(document.body(document.content.findall("body/text")))
    layouts = document.common.iterfind("automatic-styles/page-layout/page-layout-properties")
    plain = all(fill(it.attrib) in ("", WHITE) for it in layouts)
    plain = plain and not any(map(document.lies_behind, document.common.findall(".//header//*")))
    laid_out = document.content.find(".//soft-page-break") is not None
    return walk.document(body, WHITE if plain else UNKNOWN, laid_out)


class Document:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.content = package.parse(archive, "content.xml")
        self.common = package.parse_optional(archive, "styles.xml")
        defined = [*self.common.iterfind("*/*"), *self.content.iterfind("automatic-styles/*")]
        self.styles = Styles(defined)
        outline = self.common.find("styles/outline-style")
        self.outline = None if outline is None else _numbering(outline)
        self.controls = {it.get("id"): it for it in self.content.iterfind(".//forms//*[@id]")}
        self.lists: dict[str | None, Numbering] = {}  # the last one in each style

    def body(self, parts: Iterable[Element]) -> Iterator[Item]:
        for part in parts:
            if part.tag in _UNSEEN or part.get("display") == "none":
                continue
            if part.tag in ("p", "h"):
                yield self._paragraph(part)
            elif part.tag == "list":
                yield from self._list(part, self._numbering(part), 0)
            elif part.tag == "table":
                yield self._table(part)
            elif part.tag == "frame" and part.find("text-box") is None:
                yield from map(self._table, tables := self._tables(part))
                yield from [] if tables else [Paragraph([Run(UNREAD)])]
            elif part.tag == "soft-page-break":
                yield Event.NEW_PAGE
            else:
                yield from self.body(part)

    def lies_behind(self, shape: Element) -> bool:
        style = self.styles.properties("graphic", shape.get("style-name"))
        return style.get("run-through") == "background" and walk.WATERMARK not in str(shape.attrib)

    def _paragraph(self, source: Element) -> Paragraph:
        name = source.get("style-name")
        style = self.styles.properties("paragraph", name)
        made = Paragraph([], centred=style.get("text-align") == "center", shading=fill(style))
        if style.get("break-before") == "page":
            made.runs.append(Run(Event.NEW_PAGE))
        if source.find(".//hidden-paragraph[@is-hidden='true']") is None:
            letters = self.styles.properties("paragraph", name, "text-properties")
            made.runs += self._runs(source, letters)
        if source.tag == "h":
            made.outline = int(source.get("outline-level", 1))
            if source.get("is-list-header") != "true":
                made.numbering, made.depth = self.outline, made.outline - 1
        return made

    def _runs(self, parent: Element, style: Properties) -> Iterator[Run]:
        shown, font = look(style), re.sub(r"(?<! )\d$", "", style.get("font-name", ""))

        def words(text: str | None) -> Run:
            return Run(drawn(re.sub(r"\s+", " ", text or ""), font), shown)

        yield words(parent.text)
        for child in parent:
            name = child.get("style-name")
            if self.lies_behind(child):
                yield Run(Event.BACKDROP)
            if (content := self._content(child)) is not None:
                yield Run(content, shown)
            elif child.tag not in _UNSEEN and child.get("is-hidden") != "true":
                yield from self._runs(child, style | self.styles.properties("text", name))
            yield words(child.tail)

    def _content(self, part: Element) -> Content | None:
        """What stands in a paragraph and is not its text."""
        if part.tag == "frame" and part.find("text-box") is None and not self._tables(part):
            return UNREAD
        if part.tag in ("note", "frame", "custom-shape", "rect", "g"):
            return Inset(list(self.body([part])), is_note=part.tag == "note")
        if part.tag == "fieldmark":  # a form field from Word
            if "CHECKBOX" in part.get("type", ""):
                return check_box(part.findall("param[@value='true']"))
            entries = [it.get("value", "") for it in part if it.get("name") == "Dropdown_ListEntry"]
            chosen = (it.get("value", 0) for it in part if it.get("name") == "Dropdown_Selected")
            return fields.choice(entries, int(next(chosen, -1))) or UNREAD
        if (control := self.controls.get(part.get("control"))) is not None:
            if control.tag not in ("checkbox", "radio"):
                return control.get("current-value", "")
            states = {control.get("current-state"), control.get("current-selected")}
            return f"{check_box(states & {'checked', 'true'})} {control.get('label', '')}"
        return _SIGNS.get(part.tag)

    def _tables(self, frame: Element) -> list[Element]:
        """The one that it shows, or the one behind its chart."""
        folders = (it.get("href", "").removeprefix("./") for it in frame.iterfind("object"))
        parts = (package.parse_optional(self.archive, f"{it}/content.xml") for it in folders)
        charted = (table for part in parts for table in part.iterfind("body/chart//table"))
        return frame.findall("table") or list(charted)

    def _numbering(self, source: Element) -> Numbering:
        name = source.get("style-name")
        continues = source.get("continue-numbering") == "true" or source.get("continue-list")
        if not (continues and name in self.lists):
            self.lists[name] = _numbering(self.styles.find("list-style", name))
        return self.lists[name]

    def _list(self, source: Element, numbering: Numbering, depth: int) -> Iterator[Item]:
        for entry in source:
            labelled = entry.tag != "list-item"  # only an item's first paragraph has its number
            for child in entry:
                if child.tag == "list":
                    yield from self._list(child, numbering, depth + 1)
                    continue
                for item in self.body([child]):
                    if isinstance(item, Paragraph) and not labelled:
                        item.numbering, item.depth, labelled = numbering, depth, True
                    yield item

    def _table(self, source: Element) -> Grid:
        rows: list[list[Cell]] = []
        parts = (it for child in source for it in (child, *child))  # header rows are grouped
        for before, row in pairwise([source, *(it for it in parts if it.tag in _IN_TABLE)]):
            if row.tag == "table-row":
                ground = self._fill("table-row", row) or self._fill("table", source)
                rows.append(list(self._cells(row, ground)))
                limits.CELLS.check(len(rows) * len(rows[-1]))
                if before.tag == "soft-page-break" and rows[-1]:
                    rows[-1][0] = rows[-1][0]._replace(body=[Event.NEW_PAGE, *rows[-1][0].body])
        return Grid(rows)

    def _cells(self, row: Element, ground: str) -> Iterator[Cell]:
        spanned = 0  # columns that the last cell still covers
        for cell in (it for it in row if it.tag.endswith("table-cell")):
            for _ in range(min(int(cell.get("number-columns-repeated", 1)), 64)):
                if cell.tag.startswith("covered"):
                    yield Cell(joins="left" if spanned > 0 else "above")
                    spanned -= 1
                else:
                    yield Cell(list(self.body(cell)), self._fill("table-cell", cell) or ground)
                    spanned = int(cell.get("number-columns-spanned", 1)) - 1

    def _fill(self, family: str, part: Element) -> str:
        return fill(self.styles.properties(family, part.get("style-name")))


def _numbering(style: Element) -> Numbering:
    levels = {}
    for level in style.iterfind("*[@num-format]"):
        depth = int(level.get("level", 1))
        first = depth - int(level.get("display-levels", 1)) + 1
        slots = ".".join(f"%{it}" for it in range(first, depth + 1))
        pattern = level.get("num-prefix", "") + slots + level.get("num-suffix", "")
        sample = level.attrib["num-format"][:1]
        kind = _NUMBERS.get(sample, "decimal") if sample else "none"
        levels[depth - 1] = Level(kind, pattern, int(level.get("start-value", 1)))
    return Numbering(levels)
