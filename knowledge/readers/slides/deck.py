"""What the formats of presentations share: which slides, shapes and notes are read, and how."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block, Heading, Omission, Text, placed, ranges
from knowledge.readers.headings import titled
from knowledge.readers.office.colours import UNKNOWN, WHITE_TEXT
from knowledge.readers.office.model import Body, Paragraph, Run
from knowledge.readers.office.numbering import Numbering
from knowledge.readers.office.walk import Walk
from knowledge.readers.options import Options

LARGE = 0.08  # of the slide; a smaller picture is a logo or an ornament
THICK = 0.2  # centimetres; text may stand on a wider line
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

    def touches(self, other: "Box") -> bool:
        across = self.left < other.right and other.left <= self.right
        return across and self.top < other.bottom and other.top <= self.bottom


class Shape(NamedTuple):
    box: Box
    role: Role = "other"
    body: Body = ()
    fill: str = UNKNOWN  # empty if it is transparent
    parts: Sequence["Shape"] = ()  # of a group, whose boxes are in its own units
    overflows: bool = False  # it is turned or thickly drawn, so its box does not bound it


class Slide(NamedTuple):
    shapes: Sequence[Shape]  # but not the hidden ones
    notes: Body
    hidden: bool
    ground: str
    backdrop: Sequence[Shape]  # those of its master, which are not read


def blocks(slides: Iterable[Slide], size: Box, options: Options) -> Iterator[Block]:
    hidden, pictures, walk = [], [], Walk()
    for number, slide in enumerate(slides, 1):
        limits.PAGES.check(number)
        if slide.hidden:
            hidden.append(number)
            continue
        place = Place(page=number)
        title, content = _content(slide, size, walk)
        if not title and content and all(it == _PICTURE for it in content):
            pictures.append(number)
        yield from titled(1, title, place)
        yield from _on_slide(content, place)
        if "notes" in options.include and (notes := list(walk.blocks(slide.notes, UNKNOWN))):
            yield Heading(2, "Speaker notes", place)
            yield from _on_slide(notes, place)
    if walk.whited:
        yield WHITE_TEXT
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


def paragraph(runs: list[Run], depth: int, role: Role) -> Paragraph:
    """It has a bullet if it is indented or in the slide's body, unless it introduces others."""
    text = "".join(str(it.content) for it in runs).rstrip()
    listed = (role == "body" or depth) and not text.endswith((":", "："))
    return Paragraph(runs, numbering=Numbering(), depth=depth) if listed else Paragraph(runs)


def _content(slide: Slide, size: Box, walk: Walk) -> tuple[str, list[Block]]:
    """Its title and the rest, without what was pushed off the slide."""
    title, content, pictured = None, list[Block](), False
    for shape in _in_order(it for it in slide.shapes if it.box.touches(size)):
        read = list(walk.blocks(shape.body, shape.fill or _ground(shape, slide)))
        if shape.role == "title" and title is None:
            title = " ".join(it.text for it in read if isinstance(it, Text))
        elif shape.role == "picture":
            pictured = True
            content += [_PICTURE] * (shape.box.area > LARGE * size.area)
        else:
            content += read
    return title or "", content or [_PICTURE] * (pictured and not title)


def _ground(shape: Shape, slide: Slide) -> str:
    """The slide's own, unless something painted may lie between."""
    for other in (it for it in (*slide.backdrop, *slide.shapes) if it.fill):
        # A placeholder may take its master's fill with it, wherever it is moved.
        anywhere = other.role == shape.role != "other" or not (any(other.box) and any(shape.box))
        if anywhere or other.overflows or shape.overflows or other.box.touches(shape.box):
            return UNKNOWN
    return slide.ground


def _in_order(shapes: Iterable[Shape]) -> Iterator[Shape]:
    for shape in sorted((it for it in shapes if it.role != "running"), key=lambda it: it.box):
        yield shape
        yield from _in_order(it._replace(fill=it.fill or UNKNOWN) for it in shape.parts)


def _on_slide(blocks: list[Block], place: Place) -> Iterator[Block]:
    """A slide has one heading, so no text on it is taken for another."""
    for block in (placed(it, place) for it in blocks):
        yield block._replace(literal=True) if isinstance(block, Text) else block
