"""OpenDocument presentations."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.readers.blocks import Block
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.slides.deck import Box, Role, Shape, Slide
from knowledge.readers.word.odt import Converter

_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}
_ROLES: dict[str, Role] = {"title": "title", "notes": "notes", "page-number": "running"}
_ROLES |= {"footer": "running", "header": "running", "date-time": "running"}
_USUAL_SIZE = Box(0, 0, 16, 28)


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        converter = Converter(archive)
        yield from deck.blocks(_slides(converter), _size(converter.common), options)


def _size(styles: Element) -> Box:
    masters = [it.get("page-layout-name") for it in styles.iterfind("master-styles/master-page")]
    layouts = (it for it in styles.iter("page-layout") if it.get("name") in masters)
    pages = (page for it in layouts for page in it.iterfind("*[@page-width]"))
    sizes = (Box(0, 0, _length(it, "page-height"), _length(it, "page-width")) for it in pages)
    return max(sizes, default=_USUAL_SIZE)


def _slides(converter: Converter) -> Iterator[Slide]:
    for page in converter.content.iterfind("body/presentation/page"):
        style = converter.styles.properties("drawing-page", page.get("style-name"))
        yield Slide(
            [_shape(converter, it) for it in page],
            [_shape(converter, it) for it in page.iterfind("notes/frame")],
            style.get("visibility") == "hidden",
        )


def _shape(converter: Converter, shape: Element) -> Shape:
    top, left = _length(shape, "y"), _length(shape, "x")
    box = Box(top, left, top + _length(shape, "height"), left + _length(shape, "width"))
    if len(shape) and shape[0].tag == "image":
        return Shape(box, "picture")
    return Shape(box, _ROLES.get(shape.get("class", ""), "other"), list(converter.blocks([shape])))


def _length(shape: Element, name: str) -> float:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(cm|mm|in|pt)", shape.get(name, ""))
    return float(found[1]) * _CENTIMETRES[found[2]] if found else 0
