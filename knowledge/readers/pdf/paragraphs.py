"""Joins a document's lines into paragraphs, and finds its headings by their size."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from knowledge import sentences
from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Heading, Text
from knowledge.readers.headings import BY_HAND, is_numbered, is_title, titled
from knowledge.readers.pdf.geometry import Piece
from knowledge.readers.tables.captions import is_caption, is_unit

HEADING_SIZE = 1.13  # times the body's


@dataclass
class Paragraph:
    page: int
    recognised: bool
    lines: list[Piece]
    edge: float  # the right one of its last line's column
    sequel: "Paragraph | None" = None  # its rest, on the next page


def add_line(parts: Sequence[object], line: Paragraph, first: bool, body: float) -> bool:
    """Whether a paragraph among the document's parts so far took this one line.

    `first` says that it opens a column, and `body` is the size of the document's usual font.
    """
    piece = line.lines[0]
    # At the top of a column, the paragraph to go on with may stand before some footnotes.
    earlier = (it for it in parts[:-7:-1] if not (first and _is_footnote(it, piece, body)))
    last = next(earlier, None)
    if not isinstance(last, Paragraph) or last.recognised != line.recognised:
        return False
    if not _runs_on(last, piece, first, body):
        return False
    if last.page != line.page:
        last.sequel = line
        return False
    last.lines.append(piece)
    last.edge = line.edge
    return True


def vocabulary(paragraphs: Iterable[Paragraph]) -> set[str]:
    """Their words, but for those at the ends of lines, which may be broken."""
    lines = (line.text.lower() for it in paragraphs for line in it.lines)
    return {word for line in lines for word in re.findall(r"[a-z]+(?:-[a-z]+)*", line)[1:-1]}


def blocks(part: Paragraph, words: set[str], body: float) -> Iterator[Heading | Text]:
    text, place, size = _text(part.lines, words), Place(page=part.page), part.lines[0].size
    unfinished = len(part.lines) <= 2 and not re.search(r"[。.]$|。", text)
    if size > HEADING_SIZE * body and UNREAD not in text and (is_title(text) or unfinished):
        # The larger the further out, and of two the same size the numbered one.
        level = BY_HAND - 2 * round(12 * size / body) - is_numbered(text)
        yield from (it._replace(recognised=part.recognised) for it in titled(level, text, place))
        return
    if part.sequel and part.sequel.page > part.page + 1:  # over a page that was not read
        text += " " + UNREAD
    elif part.sequel:  # half a sentence can say the opposite, so it is finished here
        whole = _text(part.lines + part.sequel.lines, words)
        text = whole[: next(end for _, end in sentences.spans(whole) if end >= len(text) - 1)]
    yield Text(text, place, all(line.bold for line in part.lines), recognised=part.recognised)


def _is_footnote(part: object, line: Piece, body: float) -> bool:
    return isinstance(part, Paragraph) and part.lines[0].size < 0.92 * min(line.size, body)


def _runs_on(paragraph: Paragraph, line: Piece, new_column: bool, body: float) -> bool:
    above, size = paragraph.lines[-1], line.size
    if line.text == UNREAD and sentences.is_finished(above.text):
        return False
    if abs(above.size - size) > 0.1 * size or sentences.opens_line(line.text, above.text):
        return False
    if (is_caption(line.text) and line.bold) or (is_unit(line.text) and line.text[0] in "([（单單"):
        return False
    finished = sentences.is_finished(above.text) or above.text.endswith((":", "："))
    pitch = line.middle - above.middle
    if len(paragraph.lines) > 1 and (usual := above.middle - paragraph.lines[-2].middle) > 0:
        near = pitch < (1.3 if finished else 1.6) * usual
    else:
        near = pitch < (1.9 if finished else 2.6) * size
    if (finished and new_column) or not (near or new_column):
        return False
    if not finished and (line.text[0].islower() or above.text[-1] in ",，、\ufffe"):
        return True
    title = len(paragraph.lines) == 1 and is_title(above.text)
    if above.bold != line.bold and (line.bold or title):
        return False
    if size > HEADING_SIZE * body and not finished and pitch < 1.5 * size:
        return not new_column  # a heading of two lines
    # A line was wrapped if the next word would not have fitted on it.
    word = re.match(r"[!-~]*", line.text)
    needed = (0.55 * len(word[0] if word else "") + (1 if finished else 3)) * size
    indented = finished and line.left > above.left + 0.8 * size
    full = paragraph.edge - above.right < max(needed, 0 if finished else 0.15 * above.ems * size)
    return full and above.ems > 10 and not indented


def _text(lines: list[Piece], words: set[str]) -> str:
    """`words` are the document's, which tell a word that was broken from one with a hyphen."""

    def mend(broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2]
        prefix = head in ("non", "self", "e")
        compound = prefix or f"{head}-{tail}" in words or {head, tail} <= words
        hyphen = (compound and head + tail not in words) or not (head.isalpha() and tail.islower())
        return broken[1] + "-" * hyphen + tail

    text = "\n".join(line.text for line in lines)
    text = re.sub(r"(?<!\w)(\w++)[-\ufffe]\n(\w+)", mend, text) if len(lines) > 1 else text
    return unwrap(text.replace("\ufffe", "-"))
