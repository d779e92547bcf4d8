"""OpenDocument presentations."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers.blocks import Block, Text, placed
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.word.odt import Converter

SLIDE = 28 * 16  # cm², roughly
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}
_APART = ("title", "footer", "header", "date-time", "page-number")


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        yield from deck.blocks(_slides(Converter(archive)), options)


def _slides(converter: Converter) -> Iterator[deck.Slide]:
    def texts(frames: list[Element]) -> list[str]:
        return [it.text for it in converter.blocks(frames) if isinstance(it, Text)]

    for number, page in enumerate(converter.content.iterfind("body/presentation/page"), 1):
        shapes = [it for it in page if it.get("class") not in _APART and not _is_ornament(it)]
        shapes.sort(key=lambda it: (_length(it, "y"), _length(it, "x")))
        yield deck.Slide(
            " ".join(texts(page.findall("frame[@class='title']"))),
            [placed(it, Place(page=number)) for it in converter.blocks(shapes)],
            texts(page.findall("notes/frame[@class='notes']")),
            converter.properties("drawing-page", page.get("style-name")).get("visibility")
            == "hidden",
        )


def _length(shape: Element, name: str) -> float:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(cm|mm|in|pt)", shape.get(name, ""))
    return float(found[1]) * _CENTIMETRES[found[2]] if found else 0


def _is_ornament(shape: Element) -> bool:
    small = _length(shape, "width") * _length(shape, "height") < deck.LARGE * SLIDE
    return small and [it.tag for it in shape][:1] == ["image"]
