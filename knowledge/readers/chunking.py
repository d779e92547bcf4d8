"""Cuts a document's blocks into passages, within their headings and between sentences."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from io import StringIO
from pathlib import PurePosixPath

from knowledge import sentences
from knowledge.line_breaks import one_line
from knowledge.passage import ADDED_BREAK, HEADING_SEPARATOR, Passage, Place, count_lines
from knowledge.readers import limits
from knowledge.readers.blocks import CAPTION, GROUP, MARK, UNIT, Code, Heading, Prose, Text
from knowledge.readers.cut_points import LONGEST_HEADING, SIZE, Splitter, clip

LONGEST_RUN = 1_000_000  # characters that are split at once, which bounds the memory it takes
LONGEST_CODE = 3000  # characters; a longer block is cut between lines, and each part is fenced
WIDEST_GAP = 6  # lines; text further apart than this is not one passage


def cut(blocks: Iterable[Prose], source: str) -> list[Passage]:
    passages: list[Passage] = []
    seen: dict[str, int] = {}  # the same text under the same heading still needs its own id
    name = PurePosixPath(source).stem.encode(errors="replace").decode()
    untitled = [name] if any(map(str.isalpha, name)) else []  # 价格表.csv has no other title
    for headings, section in _sections(blocks):
        titled = headings and headings[0].level not in (CAPTION, UNIT, GROUP)
        names = [it.text for it in headings]
        path = list(dict.fromkeys(names if titled else untitled + names))
        parts = [it for it in _cut_section(section) if it[1].replace(MARK, "").strip()]
        extent = (len(passages), len(passages) + len(parts))
        for at, (lead, text, place, recognised) in enumerate(parts, len(passages)):
            heading = HEADING_SEPARATOR.join([*path, lead] if lead else path)
            digest = key = _digest(f"{source}\0{heading}\0{text}")
            if repeats := seen.get(key):
                digest = _digest(f"{key}{repeats}")
            seen[key] = (repeats or 0) + 1
            known = (f"p{digest}", source, heading, text, place, at)
            passages.append(Passage(*known, recognised=recognised, section=extent))
    return passages


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def _sections(blocks: Iterable[Prose]) -> Iterator[tuple[list[Heading], list[Text]]]:
    """The text under each heading path. A heading with nothing under it is text itself."""
    stack: list[Heading] = []
    section: list[Text] = []
    bare: Heading | None = None
    total = 0
    for block in blocks:
        if not isinstance(block, Heading):
            limits.TEXT_SIZE.check(total := total + len(block.text))
            section += _fenced(block) if isinstance(block, Code) else [block]
            bare = None
            continue
        if section:
            yield stack[:], section
            section = []
        elif bare and block.level <= bare.level:
            yield stack[:-1], [_as_text(bare)]
        while stack and stack[-1].level >= block.level:
            stack.pop()
        bare = None
        if title := one_line(block.text):  # an empty one only closes those before it
            stack.append(block if clip(title) == block.text else block._replace(text=clip(title)))
            if len(title) > LONGEST_HEADING:
                section.append(_as_text(block._replace(text=title)))
            else:
                bare = stack[-1]
    if bare:
        section.append(_as_text(stack.pop()))
    if section:
        yield stack[:], section


def _as_text(heading: Heading) -> Text:
    return Text(heading.text, heading.place, recognised=heading.recognised)


def _fenced(code: Code) -> Iterator[Text]:
    text = "\n".join(line.rstrip() for line in code.text.expandtabs(4).split("\n"))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    opening, place = fence + code.language, code.place
    if code.fenced and len(text) <= LONGEST_CODE:
        yield Text(f"{opening}\n{text}\n{fence}", place.below(-1))
        return
    start = 0
    while start < len(text):
        stop = start + LONGEST_CODE
        if stop < len(text):
            breaks = (text.rfind(it, stop - LONGEST_CODE // 2, stop) + 1 for it in ("\n\n", "\n"))
            stop = next(filter(None, breaks), stop)
        if part := text[start:stop].rstrip():
            yield Text(ADDED_BREAK.join([opening, part, fence]), place)
        start, place = stop, place.below(text.count("\n", start, stop))


def _cut_section(section: list[Text]) -> Iterator[tuple[str, str, Place, bool]]:
    if len(section) == 1 and len(section[0].text.encode()) <= SIZE:
        yield "", section[0].text, section[0].place, section[0].recognised
        return
    splitter = Splitter()
    for text, first, rows in _runs(section):
        counted, place = 0, first.place
        for start, end, lead in splitter.split(text, rows):
            place = place.below(count_lines(text, counted, start))
            counted = start
            yield lead, text[start:end], place, first.recognised


def _runs(section: list[Text]) -> Iterator[tuple[str, Text, set[int]]]:
    """Neighbouring blocks as one text, with the first of them and where its table rows start."""
    text, rows = StringIO(), set[int]()
    first = last = section[0]
    for block in section:
        joint = _joint(last, block) if text.tell() else ""
        if joint is None or text.tell() > LONGEST_RUN:
            yield text.getvalue(), first, rows
            text, rows, first, joint = StringIO(), set(), block, ""
        text.write(joint)
        if block.row:
            rows.add(text.tell())
        text.write(block.text)
        last = block
    yield text.getvalue(), first, rows


def _joint(above: Text, block: Text) -> str | None:
    """A line feed for each line or row since the last block; None if they cannot be joined."""
    line, page, sheet, row = block.place
    last = above.place.below(count_lines(above.text))
    if (page, sheet, block.recognised) != (last.page, last.sheet, above.recognised):
        return None
    if not (line or row):
        return "\n" if block.row or sentences.marker_end(block.text.lstrip(" ")) else "\n\n"
    gap = (line or row or 0) - (last.line or last.row or 0)
    alone = block.row or block.text.startswith("```") or above.text.endswith("```")
    return ("\n" * gap or (ADDED_BREAK if alone else "\t")) if 0 <= gap <= WIDEST_GAP else None
