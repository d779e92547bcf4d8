"""What the formats of presentations share: which slides, shapes and notes are read, and how."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Heading,
    Nesting,
    Omission,
    Text,
    one_line,
    placed,
    ranges,
)
from knowledge.readers.headings import titled
from knowledge.readers.options import Options

LARGE = 0.08  # of the slide; a smaller picture is a logo or an ornament
_PICTURE = Text(UNREAD, Place())

Role = Literal["title", "body", "notes", "picture", "running", "other"]  # a footer is running


class Box(NamedTuple):
    top: float = 0
    left: float = 0
    bottom: float = 0
    right: float = 0

    @property
    def area(self) -> float:
        return (self.bottom - self.top) * (self.right - self.left)

    def touches(self, slide: "Box") -> bool:
        return self.top < slide.bottom and self.left < slide.right and min(self[2:]) >= 0


class Shape(NamedTuple):
    box: Box
    role: Role = "other"
    blocks: Sequence[Block] = ()  # their places are set later
    parts: Sequence["Shape"] = ()  # of a group, whose boxes are in its own units

    @property
    def texts(self) -> list[str]:
        return [one_line(it.text) for it in self.blocks if isinstance(it, Text)]


class Slide(NamedTuple):
    shapes: Sequence[Shape]  # but not the hidden ones
    notes: Sequence[Shape]
    hidden: bool = False


def blocks(slides: Iterable[Slide], size: Box, options: Options) -> Iterator[Block]:
    hidden, pictures = [], []
    for number, slide in enumerate(slides, 1):
        limits.PAGES.check(number)
        if slide.hidden:
            hidden.append(number)
            continue
        place = Place(page=number)
        title, content = _content(slide, size)
        if not title and content and all(it == _PICTURE for it in content):
            pictures.append(number)
        yield from titled(1, title, place)
        yield from (placed(block, place) for block in content)
        notes = [text for it in slide.notes if it.role == "notes" for text in it.texts]
        if notes and "notes" in options.include:
            yield Heading(2, "Speaker notes", place)
            yield from (Text(note, place, literal=True) for note in notes)
    if pictures:
        yield Omission(
            f"slide(s) {ranges(pictures)} hold only pictures; save as PDF to have them read by OCR",
            f"第 {ranges(pictures)} 张幻灯片只有图片，另存为 PDF 后可识别其中的文字",
            pictures,
        )
    if hidden:
        yield Omission(
            f"hidden slide(s) {ranges(hidden)} not read; unhide a slide to have it read",
            f"第 {ranges(hidden)} 张幻灯片已隐藏，未读取，取消隐藏后即可读取",
        )


def items(paragraphs: Iterable[tuple[str, int]], role: Role) -> list[Text]:
    """A shape's paragraphs, each given with its level from 0."""
    found, nesting = [], Nesting()
    for text, level in ((one_line(text), level) for text, level in paragraphs if text.strip()):
        if (role == "body" or level) and not text.endswith((":", "：")):
            text = f"{nesting.indent(level)}- {text}"
        elif not level:
            nesting.end()
        found.append(Text(text, Place(), literal=True))
    return found


def _content(slide: Slide, size: Box) -> tuple[str, list[Block]]:
    """Its title and the rest, without what was pushed off the slide."""
    shapes = list(_in_order(it for it in slide.shapes if it.box.touches(size)))
    title = next((it for it in shapes if it.role == "title"), Shape(Box()))
    content: list[Block] = []
    for shape in (it for it in shapes if it is not title and it.role != "running"):
        content += shape.blocks
        if shape.role == "picture" and shape.box.area > LARGE * size.area:
            content.append(_PICTURE)
    name = " ".join(title.texts)
    if not (name or content) and any(it.role == "picture" for it in shapes):
        content.append(_PICTURE)
    return name, content


def _in_order(shapes: Iterable[Shape]) -> Iterator[Shape]:
    for shape in sorted(shapes, key=lambda it: it.box):
        yield shape
        yield from _in_order(shape.parts)
