"""PPTX: each slide's title, text, tables, charts and diagrams."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Table, Text
from knowledge.readers.office import drawingml, package
from knowledge.readers.office.package import TRUE
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.slides.deck import Box, Role, Shape, Slide
from knowledge.readers.tables.spanned import Cell, SpannedRows

_SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")
_ROLES: dict[str, Role] = {"title": "title", "ctrTitle": "title", "body": "body", "obj": "body"}
_ROLES |= {"ftr": "running", "dt": "running", "sldNum": "running", "hdr": "running"}


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        presentation = _Presentation(archive)
        yield from deck.blocks(presentation.slides(), presentation.size, options)


class _Presentation:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.main = package.related(archive)["officeDocument"]
        self.root = package.parse(archive, self.main)
        height, width = _pair(self.root.find("sldSz"), "cy", "cx") or (1 << 40, 1 << 40)
        self.size = Box(0, 0, height, width)
        self.placeholders = cache(self._placeholders)
        self.parts: dict[str, str] = {}  # that the slide at hand refers to

    def slides(self) -> Iterator[Slide]:
        listed = package.related(self.archive, self.main)
        for entry in self.root.iterfind("sldIdLst/sldId"):
            part = listed[entry.attrib["id"]]
            slide = package.parse(self.archive, part)
            self.parts = package.related(self.archive, part)
            shapes = [it for tree in slide.iterfind("cSld/spTree") for it in self._shapes(tree)]
            page = package.parse(self.archive, self.parts.get("notesSlide"))
            said = (it for it in page.iter("sp") if _placeholder(it) == "body")
            notes = [Shape(Box(), "notes", _items(it, "notes")) for it in said]
            yield Slide(shapes, notes, slide.get("show", "1") not in TRUE)

    def _shapes(self, group: Element) -> Iterator[Shape]:
        for shape in (it for child in group for it in (child, *child.findall("Choice/*"))):
            hidden = any(it.get("hidden") in TRUE for it in shape.findall("*/cNvPr"))
            if shape.tag in _SHAPES and not hidden:
                role = "picture" if shape.tag == "pic" else _ROLES.get(_placeholder(shape), "other")
                blocks = [*_items(shape, role), *self._graphics(shape)]
                yield Shape(self._box(shape), role, blocks, list(self._shapes(shape)))

    def _placeholders(self, layout: str | None) -> list[Element]:
        master = package.related(self.archive, layout).get("slideMaster") if layout else None
        parts = (package.parse(self.archive, it) for it in (layout, master))
        return [shape for part in parts for shape in part.iter("sp")]

    def _box(self, shape: Element) -> Box:
        """A placeholder that has none of its own takes its layout's."""
        sources, own = [shape], shape.find("*/nvPr/ph")
        if own is not None:
            inherited = self.placeholders(self.parts.get("slideLayout"))
            same_index = f"*/nvPr/ph[@idx='{own.get('idx')}']"
            sources += [it for it in inherited if it.find(same_index) is not None]
            sources += [it for it in inherited if _placeholder(it) == _placeholder(shape)]
        for frame in (it for at in sources for it in [*at.findall("xfrm"), *at.findall("*/xfrm")]):
            corner, size = _pair(frame.find("off"), "y", "x"), _pair(frame.find("ext"), "cy", "cx")
            if corner and size:
                return Box(*corner, corner[0] + size[0], corner[1] + size[1])
        return Box()

    def _graphics(self, shape: Element) -> Iterator[Block]:
        for content in shape.iterfind("graphic/graphicData/*"):
            if content.tag == "tbl":
                yield _table(content)
            elif content.tag in ("chart", "relIds"):
                part = self.parts.get(content.get("id") or content.get("dm", ""))
                yield from drawingml.graphic(package.parse(self.archive, part), Place())
            else:
                yield Text(UNREAD, Place())


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int] | None:
    return None if element is None else (int(element.get(first, 0)), int(element.get(second, 0)))


def _placeholder(shape: Element) -> str:
    """Its type, if it is one."""
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _items(shape: Element, role: Role) -> list[Text]:
    paragraphs = shape.findall("txBody/p")
    levels = (sum(int(it.get("lvl", 0)) for it in each.iterfind("pPr")) for each in paragraphs)
    return deck.items(zip(map(drawingml.text_of, paragraphs), levels, strict=True), role)


def _table(table: Element) -> Table:
    grid = SpannedRows()
    for row in table.iterfind("tr"):
        grid.start_row(Place())
        for cell in row.iterfind("tc"):
            if cell.get("hMerge") not in TRUE and cell.get("vMerge") not in TRUE:
                text = "\n".join(map(drawingml.text_of, cell.iterfind("txBody/p")))
                grid.add(Cell(text, int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1))))
    return Table(grid.rows())
