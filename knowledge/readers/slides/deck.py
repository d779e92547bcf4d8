"""What the formats of presentations share: which slides and notes are read, and how."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block, Heading, Omission, Text, one_line, ranges
from knowledge.readers.headings import titled
from knowledge.readers.options import Options

LARGE = 0.08  # of the slide; a smaller picture is a logo or an ornament


class Slide(NamedTuple):
    title: str
    blocks: list[Block]
    notes: list[str]
    hidden: bool = False


def blocks(slides: Iterable[Slide], options: Options) -> Iterator[Block]:
    hidden, pictures = [], []
    for number, slide in enumerate(slides, 1):
        limits.PAGES.check(number)
        if slide.hidden:
            hidden.append(number)
            continue
        place = Place(page=number)
        if not slide.title and {getattr(it, "text", "") for it in slide.blocks} == {UNREAD}:
            pictures.append(number)
        yield from titled(1, one_line(slide.title), place)
        yield from slide.blocks
        if "notes" in options.include and any(map(str.strip, slide.notes)):
            yield Heading(2, "Speaker notes", place)
            yield from (Text(one_line(note), place, literal=True) for note in slide.notes)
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


def item(text: str, place: Place, listed: bool) -> Iterator[Text]:
    if text := one_line(text):
        marker = "- " if listed and not text.endswith((":", "：")) else ""
        yield Text(marker + text, place, literal=True)
