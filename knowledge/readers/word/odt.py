"""OpenDocument text, and the text in a presentation's frames."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.office import package
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.opendocument import Properties, Styles, fill, ink, is_bold, is_struck
from knowledge.readers.options import Options
from knowledge.readers.symbols import TICKED, UNTICKED
from knowledge.readers.word import elements
from knowledge.readers.word.elements import element
from knowledge.readers.word.walk import Source, blocks

_UNSEEN = {"annotation", "tracked-changes", "table-of-content", "ruby-text", "title", "desc"}
_UNSEEN |= {"forms", "notes", "number", "note-citation", "hidden-paragraph"}
_SIGNS = {"s": "tab", "tab": "tab", "line-break": "br", "soft-page-break": "lastRenderedPageBreak"}
_NUMBERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBERS |= {
    "一": "chinese",
    "①": "decimalEnclosedCircle",
    "甲": "ideographTraditional",
    "": "none",
}


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        converter = Converter(archive)
        yield from converter.blocks(converter.content.findall("body/text"))


class Converter:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.content = package.parse(archive, "content.xml")
        self.common = common = package.parse_optional(archive, "styles.xml")
        defined = [*common.iterfind("styles/*"), *self.content.iterfind("automatic-styles/*")]
        self.styles = Styles(defined)
        self.outline = common.find("styles/outline-style")
        self.controls = {it.get("id"): it for it in self.content.iterfind(".//forms//*[@id]")}
        self.numbering = Element("numbering")
        self.lists: dict[str | None, str] = {}  # the last numbering of each list style
        self.notes: dict[tuple[str, str | None], Element] = {}
        self.keys = map(str, count(1))
        layouts = common.iterfind("automatic-styles/page-layout/page-layout-properties")
        # A slide's ground comes from its master and its shapes, which are not looked into.
        self.on_paper = self.content.find("body/text") is not None and not any(
            fill(it.attrib) not in ("", WHITE) for it in layouts
        )

    def blocks(self, parents: list[Element]) -> Iterator[Block]:
        self.numbering, self.lists = Element("numbering"), {}
        body = element("body", *self._blocks(element("", *parents), {}))
        if not self.on_paper:
            body.append(element("background", color=UNKNOWN))
        return blocks(Source(body, numbering=self.numbering, notes=self.notes))

    def _blocks(self, parent: Element, listed: dict[str, str]) -> Iterator[Element]:
        for child in parent:
            if child.tag in _UNSEEN or child.get("display") == "none":
                continue
            if child.tag in ("p", "h"):
                yield self._paragraph(child, listed)
                listed = {}  # only an item's first paragraph has its number
            elif child.tag == "list":
                yield from self._list(child, None, 0)
            elif child.tag == "table":
                yield self._table(child)
            elif child.tag == "frame" and child.find("text-box") is None:
                yield from self._object(child)
            elif child.tag == "soft-page-break":
                yield elements.paragraph([elements.run(Element(_SIGNS[child.tag]), {})], {})
            else:
                yield from self._blocks(child, listed)

    def _paragraph(self, source: Element, listed: dict[str, str]) -> Element:
        name = source.get("style-name")
        style = self.styles.properties("paragraph", name)
        letters = self.styles.properties("paragraph", name, "text-properties")
        look = listed | {"shd": fill(style)}
        if source.tag == "h":
            look["outlineLvl"] = str(int(source.get("outline-level", 1)) - 1)
            if not listed and self.outline is not None and source.get("is-list-header") != "true":
                self.lists["\0"] = self.lists.get("\0") or self._numbering(self.outline)
                look |= {"numPr/numId": self.lists["\0"], "numPr/ilvl": look["outlineLvl"]}
        look |= {"jc": "center"} if style.get("text-align") == "center" else {}
        look |= {"pageBreakBefore": "1"} if style.get("break-before") == "page" else {}
        hidden = source.find(".//hidden-paragraph[@is-hidden='true']") is not None
        return elements.paragraph([] if hidden else list(self._runs(source, letters)), look)

    def _runs(self, parent: Element, style: Properties) -> Iterator[Element]:
        look = _look(style)
        yield elements.run(re.sub(r"\s+", " ", parent.text or ""), look)
        for child in parent:
            drawn = self.styles.properties("graphic", child.get("style-name"))
            if drawn.get("run-through") == "background":
                yield elements.run(elements.floating_shape(), {})
            if (content := self._content(child)) is not None:
                yield elements.run(content, look)
            elif child.tag not in _UNSEEN and child.get("is-hidden") != "true":
                own = self.styles.properties("text", child.get("style-name"))
                yield from self._runs(child, style | own)
            yield elements.run(re.sub(r"\s+", " ", child.tail or ""), look)

    def _content(self, part: Element) -> str | Element | None:
        """What stands in a paragraph and is not its text."""
        if part.tag in _SIGNS:
            return Element(_SIGNS[part.tag])
        if part.tag == "note":
            key = next(self.keys)
            self.notes["footnoteReference", key] = element("", *self._blocks(part, {}))
            return element("footnoteReference", id=key)
        if part.tag == "frame" and part.find("text-box") is None and not self._chart(part):
            return Element("object")
        if part.tag in ("frame", "custom-shape", "rect", "g"):
            return element("pict", element("txbxContent", *self._blocks(element("", part), {})))
        if part.tag == "fieldmark" and "CHECKBOX" in part.get("type", ""):
            return UNTICKED if part.find("param[@value='true']") is None else TICKED
        if (control := self.controls.get(part.get("control"))) is not None:
            if control.tag not in ("checkbox", "radio"):
                return control.get("current-value", "")
            states = control.get("current-state"), control.get("current-selected")
            ticked = "checked" in states or "true" in states
            return f"{TICKED if ticked else UNTICKED} {control.get('label', '')}"
        return None

    def _chart(self, frame: Element) -> list[Element]:
        """The table behind it, if it is one."""
        folders = (it.get("href", "").removeprefix("./") for it in frame.iterfind("object"))
        parts = (package.parse_optional(self.archive, f"{it}/content.xml") for it in folders)
        return [table for part in parts for table in part.iterfind("body/chart//table")]

    def _object(self, frame: Element) -> Iterator[Element]:
        tables = frame.findall("table") or self._chart(frame)
        yield from map(self._table, tables)
        if not tables:
            yield elements.paragraph([elements.run(Element("object"), {})], {})

    def _list(self, source: Element, key: str | None, depth: int) -> Iterator[Element]:
        name = source.get("style-name")
        if key is None:
            continues = source.get("continue-numbering") == "true" or source.get("continue-list")
            style = self.styles.find("list-style", name)
            key = self.lists[name] = (continues and self.lists.get(name)) or self._numbering(style)
        for item in source:
            look = {"numPr/numId": key, "numPr/ilvl": str(depth)} if item.tag == "list-item" else {}
            for child in item:
                if child.tag == "list":
                    yield from self._list(child, key, depth + 1)
                else:
                    yield from self._blocks(element("", child), look)
                    look = look if child.tag in ("number", "soft-page-break") else {}

    def _numbering(self, style: Element) -> str:
        key = next(self.keys)
        design = element("abstractNum", abstractNumId=key)
        design.extend(elements.level(depth, "bullet", "", 1) for depth in range(10))
        for level in style.iterfind("*[@num-format]"):
            depth = int(level.get("level", 1))
            first = depth - int(level.get("display-levels", 1)) + 1
            slots = ".".join(f"%{it}" for it in range(first, depth + 1))
            pattern = level.get("num-prefix", "") + slots + level.get("num-suffix", "")
            kind = _NUMBERS.get(level.get("num-format", "")[:1], "decimal")
            start = int(level.get("start-value", 1))
            design.append(elements.level(depth - 1, kind, pattern, start))
        use = element("num", element("abstractNumId", val=key), numId=key)
        self.numbering.extend([design, use])
        return key

    def _table(self, source: Element) -> Element:
        rows: list[list[elements.Cell]] = []
        for row in [*source.iterfind("*/table-row"), *source.iterfind("table-row")]:
            ground = self._fill("table-row", row) or self._fill("table", source)
            rows.append(self._cells(row, ground))
            limits.CELLS.check(len(rows) * len(rows[-1]))
        return elements.table(rows)

    def _cells(self, row: Element, ground: str) -> list[elements.Cell]:
        cells: list[elements.Cell] = []
        spanned = 0  # columns that the last cell still covers
        for cell in (it for it in row if it.tag.endswith("table-cell")):
            for _ in range(min(int(cell.get("number-columns-repeated", 1)), 64)):
                right = 1000 * len(cells)
                if cell.tag.startswith("covered"):
                    cells.append(elements.Cell(right, "left" if spanned > 0 else "above", []))
                    spanned -= 1
                else:
                    own = self._fill("table-cell", cell) or ground
                    cells.append(elements.Cell(right, "", list(self._blocks(cell, {})), own))
                    spanned = int(cell.get("number-columns-spanned", 1)) - 1
        return cells

    def _fill(self, family: str, part: Element) -> str:
        return fill(self.styles.properties(family, part.get("style-name")))


def _look(style: Properties) -> dict[str, str]:
    flags = {
        "vanish": style.get("display") == "none",
        "strike": is_struck(style),
        "b": is_bold(style),
        "outline": style.get("text-outline") == "true"
        or style.get("text-shadow", "none") != "none",
    }
    look = {name: "1" for name, on in flags.items() if on}
    if re.match("super|[1-9]", style.get("text-position", "")):
        look["vertAlign"] = "superscript"
    font = re.sub(r"(?<! )\d$", "", style.get("font-name", ""))
    return look | {"color": ink(style), "shd": fill(style), "rFonts": font}
