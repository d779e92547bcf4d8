"""Plain text. Its headings are found by their looks, in `headings`."""

import re
from collections.abc import Iterator
from pathlib import Path

from knowledge import sentences
from knowledge.passage import Place
from knowledge.readers import front_matter
from knowledge.readers.blocks import Block, FrontMatter, Heading, Text
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options

_RULE = re.compile(r"([-=*_~—])\1{2,}+")
_HASHES = re.compile(r"(#{1,6}) +(.+)")
_TITLE = re.compile(r"(?:[^\d,.!?:;，。！？：；|]|20\d\d){2,40}")


def read(path: Path, options: Options) -> Iterator[Block]:
    matter, text = front_matter.split(read_text(path, options.encodings))
    yield FrontMatter(matter)
    yield from blocks(text)


def blocks(text: str) -> Iterator[Block]:
    if _is_tabbed(text):  # as a spreadsheet saves "Unicode text"
        from knowledge.readers.delimited import table

        yield from table(text)
        return
    if re.search(r"\n\|[ :]*---[ :-]*\|", text):  # a table, so Markdown in all but name
        from knowledge.readers import markdown

        yield from markdown.blocks(text)
        return
    text = text.replace("\t", " ")
    for number, (line, (start, stop)) in enumerate(sentences.numbered_lines(text, 1)):
        paragraph, place = text[start:stop], Place(line)
        if paragraph[0] == ">" and "\n>" in paragraph and sentences.is_finished(paragraph):
            paragraph = re.sub("(?m)^>[> ]*", "", paragraph)  # the margin of a quoted mail
        below = text[stop : stop + 8].lstrip(" ")
        if _RULE.fullmatch(paragraph):
            continue
        if hashes := _HASHES.fullmatch(paragraph):
            yield Heading(len(hashes[1]), hashes[2], place)
        elif below.startswith(("\n===", "\n---")) and _TITLE.fullmatch(paragraph):
            yield Heading(1 if "=" in below else 2, paragraph, place)
        elif number == 0 and below.startswith("\n\n") and _is_title(paragraph):
            yield Heading(0, paragraph, place)
        else:
            capitals = re.fullmatch(r"[A-Z][A-Z &]{4,60}", paragraph)
            yield Text(paragraph, place, bold=bool(capitals))


def _is_tabbed(text: str) -> bool:
    lines = [line for line in text[:10_000].split("\n")[:50] if line.strip()]
    cells = [line.count("\t") for line in lines if "\t" in line.strip()]
    listed = any(sentences.marker_end(line.replace("\t", " ")) for line in lines)
    return len(cells) > max(1, 0.6 * len(lines)) and len(set(cells[:-1])) == 1 and not listed


def _is_title(line: str) -> bool:
    numbered = line.startswith("第") or sentences.marker_end(line)
    return not numbered and bool(_TITLE.fullmatch(line))
