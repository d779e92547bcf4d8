"""OpenDocument presentations."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.readers.blocks import Block
from knowledge.readers.office import package
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.opendocument import Properties, fill
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.slides.deck import Box, Role, Shape, Slide
from knowledge.readers.word.odt import Document

_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}
_ROLES: dict[str, Role] = {"title": "title", "outline": "body", "page-number": "running"}
_ROLES |= {"footer": "running", "header": "running", "date-time": "running"}
_NOT_DRAWN = ("notes", "forms", "par", "annotation", "theme")  # par is an animation
_USUAL_SIZE = Box(0, 0, 16, 28)


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        document = Document(archive)
        yield from deck.blocks(_slides(document), _size(document.common), options)


def _size(styles: Element) -> Box:
    masters = [it.get("page-layout-name") for it in styles.iterfind("master-styles/master-page")]
    layouts = (it for it in styles.iter("page-layout") if it.get("name") in masters)
    pages = (page for it in layouts for page in it.iterfind("*[@page-width]"))
    sizes = (Box(0, 0, _length(it, "page-height"), _length(it, "page-width")) for it in pages)
    return max(sizes, default=_USUAL_SIZE)


def _slides(document: Document) -> Iterator[Slide]:
    masters = {it.get("name"): it for it in document.common.iterfind("master-styles/master-page")}
    for page in document.content.iterfind("body/presentation/page"):
        master = masters.get(page.get("master-page-name"), Element(""))
        style = document.styles.properties("drawing-page", page.get("style-name"))
        inherited = document.styles.properties("drawing-page", master.get("style-name"))
        yield Slide(
            [_shape(document, it) for it in page if it.tag not in _NOT_DRAWN],
            list(document.body(page.findall("notes/frame[@class='notes']"))),
            style.get("visibility") == "hidden",
            fill(style) or fill(inherited) or WHITE,
            [_shape(document, it) for it in master if it.tag not in _NOT_DRAWN],
        )


def _shape(document: Document, shape: Element) -> Shape:
    top, left = _length(shape, "y"), _length(shape, "x")
    box = Box(top, left, top + _length(shape, "height"), left + _length(shape, "width"))
    turned = "transform" in shape.attrib
    if len(shape) and shape[0].tag == "image":
        return Shape(box, "picture", overflows=turned)
    family = "presentation" if shape.get("class") else "graphic"
    style = document.styles.properties(family, shape.get("style-name"), "graphic-properties")
    thick = _length(style, "stroke-width") > deck.THICK
    clear = style.get("fill") == "none" and shape.find("table") is None and not thick
    role, body = _ROLES.get(shape.get("class", ""), "other"), list(document.body([shape]))
    return Shape(box, role, body, "" if clear else fill(style) or UNKNOWN, (), thick or turned)


def _length(shape: Element | Properties, name: str) -> float:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(cm|mm|in|pt)", shape.get(name, ""))
    return float(found[1]) * _CENTIMETRES[found[2]] if found else 0
