"""PPTX: each slide's title, text, tables, charts and diagrams."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.readers.blocks import UNREAD, Block
from knowledge.readers.office import drawingml, package
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.model import Cell, Grid, Item, Joins, Paragraph, Run
from knowledge.readers.office.numbering import Level, Numbering
from knowledge.readers.office.package import TRUE, Part
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.slides.deck import Box, Role, Shape, Slide

_SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")
_COLOUR_MAPS = ("clrMapOvr/overrideClrMapping", "clrMap")
_ROLES: dict[str, Role] = {"title": "title", "ctrTitle": "title", "body": "body", "obj": "body"}
_ROLES |= {"ftr": "running", "dt": "running", "sldNum": "running", "hdr": "running"}

_NUMBERS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman"}
_NUMBERS |= {"romanUc": "upperRoman", "circle": "decimalEnclosedCircle", "ea1": "chinese"}


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        main = package.main(archive)
        height, width = _pair(main.root.find("sldSz"), "cy", "cx") or (1 << 40, 1 << 40)
        yield from deck.blocks(_slides(main), Box(0, 0, height, width), options)


def _slides(main: Part) -> Iterator[Slide]:
    layouts: dict[str | None, _Layout] = {}
    for entry in main.root.iterfind("sldIdLst/sldId"):
        slide = main.open(entry.attrib["id"])
        if (name := slide.related.get("slideLayout")) not in layouts:
            layouts[name] = _Layout(slide.open("slideLayout"))
        yield layouts[name].slide(slide)


class _Layout:
    """What a layout and its master give their slides: colours, a backdrop and placeholders."""

    def __init__(self, layout: Part) -> None:
        master = layout.open("slideMaster")
        self.pages = (layout.root, master.root)
        self.placeholders = [it for page in self.pages for it in page.iter("sp") if _kind(it)]
        self.theme = master.open("theme").root.findall("themeElements/clrScheme/*")
        self.scheme: dict[str, str] = {}  # the named colours of the slide at hand
        self.backdrop = [it for part in (layout, master) for it in self._shapes(part.root, part)]

    def slide(self, part: Part) -> Slide:
        pages = (part.root, *self.pages)  # the first that sets something decides
        colours = {name.tag: _colour(it, {}) for name in self.theme for it in name}
        maps = (it for page in pages for path in _COLOUR_MAPS for it in page.iterfind(path))
        aliases = next(maps, Element("")).items()
        self.scheme = colours | {alias: colours.get(name, UNKNOWN) for alias, name in aliases}
        grounds = (self._fill(it) or UNKNOWN for page in pages for it in page.iterfind("cSld/bg/*"))
        said = (it for it in part.open("notesSlide").root.iter("sp") if _kind(it) == "body")
        return Slide(
            list(self._shapes(part.root, part)),
            [paragraph for it in said for paragraph in self._text(it)],
            part.root.get("show", "1") not in TRUE,
            next(grounds, WHITE),
            self.backdrop,
        )

    def _shapes(self, group: Element, part: Part) -> Iterator[Shape]:
        members = group.findall("cSld/spTree/*") or group
        for shape in (it for child in members for it in (child, *child.findall("Choice/*"))):
            hidden = any(it.get("hidden") in TRUE for it in shape.findall("*/cNvPr"))
            if shape.tag in _SHAPES and not hidden:
                role = "picture" if shape.tag == "pic" else _ROLES.get(_kind(shape), "other")
                body = [*self._text(shape, role), *self._graphics(shape, part)]
                inner = list(self._shapes(shape, part))
                lines = (int(it.get("w", 0)) / 360_000 for it in shape.iterfind("spPr/ln"))
                thick = any(it > deck.THICK for it in lines)
                turned = any(it.get("rot", "0") != "0" for it in shape.iterfind("*/xfrm"))
                fill = UNKNOWN if thick else self._shape_fill(shape)
                yield Shape(self._box(shape), role, body, fill, inner, thick or turned)

    def _text(self, holder: Element, role: Role = "other") -> list[Paragraph]:
        paragraphs, lists = [], dict[int, Numbering]()  # those that are open, by their depths
        for source in holder.iterfind("txBody/p"):
            depth = sum(int(it.get("lvl", 0)) for it in source.iterfind("pPr"))
            made = deck.paragraph(list(drawingml.runs(source, self._fill)), depth, role)
            number = source.find("pPr/buAutoNum")
            own = {} if number is None else {depth: _level(number, depth)}
            if made.runs:
                lists = {at: it for at, it in lists.items() if at < depth or it.levels == own}
            if own:
                made.numbering, made.depth = lists.setdefault(depth, Numbering(own)), depth
            paragraphs.append(made)
        return paragraphs

    def _graphics(self, shape: Element, part: Part) -> Iterator[Item]:
        for content in shape.iterfind("graphic/graphicData/*"):
            if content.tag == "tbl":
                rows = (row.iterfind("tc") for row in content.iterfind("tr"))
                yield Grid([[Cell(self._text(it), joins=_joins(it)) for it in row] for row in rows])
            elif content.tag in ("chart", "relIds"):
                yield from drawingml.graphic(content, part)
            else:
                yield Paragraph([Run(UNREAD)])

    def _box(self, shape: Element) -> Box:
        """A placeholder that has none of its own takes its layout's."""
        sources, own = [shape], shape.find("*/nvPr/ph")
        if own is not None:
            same_index = f"*/nvPr/ph[@idx='{own.get('idx')}']"
            sources += [it for it in self.placeholders if it.find(same_index) is not None]
            sources += [it for it in self.placeholders if _kind(it) == _kind(shape)]
        for frame in (it for at in sources for it in [*at.findall("xfrm"), *at.findall("*/xfrm")]):
            corner, size = _pair(frame.find("off"), "y", "x"), _pair(frame.find("ext"), "cy", "cx")
            if corner and size:
                return Box(*corner, corner[0] + size[0], corner[1] + size[1])
        return Box()

    def _shape_fill(self, shape: Element) -> str:
        if (own := shape.find("spPr")) is None or shape.tag == "pic":
            return UNKNOWN
        styled = any(it.get("idx") != "0" for it in shape.iterfind("style/fillRef"))
        return self._fill(own) or (UNKNOWN if styled and own.find("noFill") is None else "")

    def _fill(self, properties: Element) -> str:
        plain = properties.get("idx") == "1001"  # as the first of a theme's grounds is
        if (solid := properties.find("*" if plain else "solidFill/*")) is not None:
            return _colour(solid, self.scheme)
        others = ("gradFill", "blipFill", "pattFill", "grpFill")
        return UNKNOWN if any(it.tag in others for it in properties) else ""


def _colour(colour: Element, scheme: dict[str, str]) -> str:
    name = colour.get("lastClr") or colour.get("val", "")
    if len(colour):  # which makes it lighter, darker or transparent
        return UNKNOWN
    return WHITE if name == "white" else scheme.get(name, name)


def _level(number: Element, depth: int) -> Level:
    """Its type is such as arabicPeriod or alphaLcParenBoth."""
    name = number.get("type", "")
    kind = next((it for start, it in _NUMBERS.items() if name.startswith(start)), "decimal")
    pattern = f"{'(' * ('Both' in name)}%{depth + 1}{')' * ('Paren' in name)}"
    return Level(kind, pattern + "." * ("Period" in name), int(number.get("startAt", 1)))


def _joins(cell: Element) -> Joins:
    return "left" if cell.get("hMerge") in TRUE else "above" if cell.get("vMerge") in TRUE else ""


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int] | None:
    return None if element is None else (int(element.get(first, 0)), int(element.get(second, 0)))


def _kind(shape: Element) -> str:
    """Its type, if it is a placeholder."""
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")
