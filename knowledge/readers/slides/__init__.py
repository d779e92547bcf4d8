"""PPTX: each slide's title, text, tables, charts and diagrams."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Row, Table, Text
from knowledge.readers.office import drawingml, package
from knowledge.readers.options import Options
from knowledge.readers.slides import deck

_SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")
_RUNNING = ("ftr", "dt", "sldNum", "hdr")
_TRUE = ("1", "true")


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        yield from deck.blocks(_Presentation(archive).slides(), options)


class _Presentation:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.main = package.related(archive)["officeDocument"]
        self.root = package.parse(archive, self.main)
        self.width, self.height = _pair(self.root.find("sldSz"), "cx", "cy") or (1 << 40, 1 << 40)
        self.placeholders = cache(self._placeholders)
        self.parts: dict[str, str] = {}  # that the slide at hand refers to

    def slides(self) -> Iterator[deck.Slide]:
        listed = package.related(self.archive, self.main)
        for number, entry in enumerate(self.root.iterfind("sldIdLst/sldId"), 1):
            part = listed[entry.attrib["id"]]
            slide, self.parts = (
                package.parse(self.archive, part),
                package.related(self.archive, part),
            )
            shapes = [it for tree in slide.iterfind("cSld/spTree") for it in self._seen(tree)]
            title = next((it for it in shapes if _role(it) in ("title", "ctrTitle")), None)
            place = Place(page=number)
            notes = package.parse(self.archive, self.parts.get("notesSlide")).iter("sp")
            blocks = [
                block for it in shapes if it is not title for block in self._blocks(it, place)
            ]
            name = "" if title is None else _text(title)
            if not (blocks or name) and any(it.tag == "pic" for it in shapes):
                blocks.append(Text(UNREAD, place))
            yield deck.Slide(
                name,
                blocks,
                [drawingml.text_of(p) for it in notes if _role(it) == "body" for p in it.iter("p")],
                slide.get("show") in ("0", "false"),
            )

    def _placeholders(self, layout: str | None) -> list[Element]:
        master = package.related(self.archive, layout).get("slideMaster") if layout else None
        return [
            it for part in (layout, master) for it in package.parse(self.archive, part).iter("sp")
        ]

    def _box(self, shape: Element) -> tuple[int, int, int, int]:
        """Its top, left, width and height. A placeholder has them from its layout."""
        sources, own = [shape], shape.find("*/nvPr/ph")
        if own is not None:
            inherited = self.placeholders(self.parts.get("slideLayout"))
            sources += [
                it for it in inherited if it.find(f"*/nvPr/ph[@idx='{own.get('idx')}']") is not None
            ]
            sources += [it for it in inherited if _role(it) == _role(shape)]
        for frame in (it for at in sources for it in [*at.findall("xfrm"), *at.findall("*/xfrm")]):
            corner, size = _pair(frame.find("off"), "y", "x"), _pair(frame.find("ext"), "cx", "cy")
            if corner and size:
                return *corner, *size
        return 0, 0, 0, 0

    def _seen(self, group: Element) -> Iterator[Element]:
        """Its shapes from top to bottom, but for those hidden or pushed off the slide."""
        found = [
            it for child in group for it in (child, *child.findall("Choice/*")) if it.tag in _SHAPES
        ]
        for shape in sorted(found, key=self._box):
            top, left, width, height = self._box(shape)
            on_slide = -height <= top < self.height and -width <= left < self.width
            hidden = any(it.get("hidden") in _TRUE for it in shape.findall("*/cNvPr"))
            if not hidden and (on_slide or group.tag == "grpSp"):
                yield from self._seen(shape) if shape.tag == "grpSp" else [shape]

    def _blocks(self, shape: Element, place: Place) -> Iterator[Block]:
        role = _role(shape)
        for paragraph in shape.iterfind("txBody/p") if role not in _RUNNING else ():
            nested = any(it.get("lvl", "0") != "0" for it in paragraph.findall("pPr"))
            yield from deck.item(
                drawingml.text_of(paragraph), place, role in ("body", "obj") or nested
            )
        for content in shape.iterfind("graphic/graphicData/*"):
            if content.tag == "tbl":
                yield _table(content, place)
            elif content.tag in ("chart", "relIds"):
                part = self.parts.get(content.get("id") or content.get("dm", ""))
                read = drawingml.chart if content.tag == "chart" else drawingml.diagram
                yield from read(package.parse(self.archive, part), place)
            else:
                yield Text(UNREAD, place)
        _, _, width, height = self._box(shape)
        if shape.tag == "pic" and width * height > deck.LARGE * self.width * self.height:
            yield Text(UNREAD, place)


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int] | None:
    return None if element is None else (int(element.get(first, 0)), int(element.get(second, 0)))


def _role(shape: Element) -> str:
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _text(shape: Element) -> str:
    return "\n".join(map(drawingml.text_of, shape.iterfind("txBody/p")))


def _table(table: Element, place: Place) -> Table:
    rows: list[Row] = []
    for line in table.iterfind("tr"):
        cells: list[str] = []
        for at, cell in enumerate(line.iterfind("tc")):
            if cell.get("hMerge") in _TRUE and cells:
                cells.append(cells[-1])
            elif cell.get("vMerge") in _TRUE and rows:
                cells.append("".join(rows[-1].cells[at : at + 1]))
            else:
                cells.append(_text(cell))
        rows.append(Row(cells, place))
    return Table(rows)
