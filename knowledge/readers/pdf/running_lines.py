"""Finds running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from knowledge.readers.pdf.geometry import Layer, Piece, joined, lines
from knowledge.readers.tables.captions import is_caption, is_unit
from knowledge.sentences import is_finished

MARGIN = 0.12  # of the page's height
EDGE = 0.05

_ADDRESS = re.compile("(?:https?|file)://|about:blank")
_PRINTED = re.compile(r"[\d/.-]{6,10},?\D{0,2}\d+:\d\d\D{0,4}")  # a date and a time
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\s]*(?:page|p\.|第)?\s*\d{1,4}\s*[页頁]?\s*(?:(?:[/,，]|of|共)+\s*共?\s*\d+\s*[页頁]?)?[-–—\s]*"
)


def with_whole_footer(layer: Layer) -> Layer:
    """A text with 2/5 to its right is no table's row. A browser's is left out, with its header."""
    edge = EDGE * (layer.bottom - layer.top)
    foot = next(reversed(lines(it for it in layer.pieces if it.middle > layer.bottom - edge)), [])
    if len(foot) != 2 or foot[1].text.isdigit() or not _PAGE_NUMBER.fullmatch(foot[1].text):
        return layer
    pieces = [it for it in layer.pieces if it not in foot]
    if not _ADDRESS.match(foot[0].text.replace(" ", "")):
        return layer._replace(pieces=[*pieces, joined(foot)])
    head = (it for it in pieces if it.middle < layer.top + edge)
    below = next((it.bottom for it in head if _PRINTED.fullmatch(it.text.replace(" ", ""))), None)
    return layer._replace(pieces=[it for it in pieces if below is None or it.middle > below])


def running_lines(pages: list[tuple[int, Layer]], body_size: float) -> set[tuple[int, Piece]]:
    """Those that recur in the margins, each after its page's number. Each piece is a whole line."""
    found: set[tuple[int, Piece]] = set()
    recurring: dict[tuple[bool, str], set[tuple[int, Piece]]] = defaultdict(set)
    margins: Counter[str] = Counter()  # how often each wording stands there, whatever its figures
    for index, (top, bottom, texts, *_) in pages:
        margin = MARGIN * (bottom - top)
        for line in texts:
            above = line.middle < top + margin
            in_margin = above or line.middle > bottom - margin
            if in_margin and not (is_caption(line.text) or is_unit(line.text)):
                outermost = all((it.middle >= line.middle) == above or it is line for it in texts)
                if outermost and _PAGE_NUMBER.fullmatch(line.text):
                    found.add((index, line))
                margins[re.sub(r"\d+", "", line.text)] += 1
                for pattern in _patterns(line, index, body_size):
                    recurring[above, pattern].add((index, line))
    for (_, pattern), lines_alike in recurring.items():
        first, *others = sorted(lines_alike)
        # Odd and even pages may differ, and each chapter may have its own.
        enough = 2 if "\0" in pattern else min(max(2, 0.4 * len(pages)), 4)
        count = len({index for index, _ in lines_alike})
        if count >= enough and not ("\0" in pattern and _is_content(pattern, count, margins)):
            found.update(others)
            # The title, which later pages repeat, and a note under each page are read once.
            if first[1].size <= 1.15 * body_size and not _is_note(first[1], pattern):
                found.add(first)
    # What is all that a page says is its content, whatever it looks like.
    for index, layer in pages:
        if all((index, line) in found for line in layer.pieces):
            found -= {(index, line) for line in layer.pieces if is_finished(line.text)}
    return found


def _is_note(line: Piece, pattern: str) -> bool:
    return "\0" not in pattern and (is_finished(line.text) or len(line.text.encode()) > 90)


def _is_content(pattern: str, count: int, margins: Counter[str]) -> bool:
    """A figure may rise with the page by chance. A page's number is called so, or stands apart."""
    before, _, after = pattern.split("\0")
    if re.search(r"(?i)(?:page|pg|p|seite|sheet|第)\.? ?$", before) or re.match(r" ?[页頁]", after):
        return False
    at_an_end = re.fullmatch(r"\W*|/\d{1,3}", after) or not re.search(r"\w", before)
    regular = count >= 0.8 * margins[re.sub(r"\d+", "", before + after)]
    stated = re.search(r"[:：$€£¥] ?$", before) or after.startswith("%")
    return not (regular and not stated and (at_an_end or count > 4))


def _patterns(line: Piece, index: int, body_size: float) -> Iterator[str]:
    """Its text, and its text with any one number counted from the page's own."""
    yield line.text
    if line.size <= 1.1 * body_size and not is_finished(line.text):
        for number in re.finditer(r"\d{1,4}", line.text):
            offset = int(number[0]) - index
            yield f"{line.text[: number.start()]}\0{offset}\0{line.text[number.end() :]}"
