"""A section: a heading path, the sentences under it, and where they may be parted."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from knowledge import sentences
from knowledge.document_names import clause_of_line
from knowledge.index.reader import REMEMBERED, Reader
from knowledge.passage import Passage, Quote

REACH = 100  # passages on either side of one, past which a section is not read

SectionKey = tuple[str, int]


class Bond(IntEnum):
    """What holds a sentence to the one before it."""

    NONE = 0
    PARAGRAPH = 1  # or table
    LIST = 2
    UNBREAKABLE = 3  # one step or item, a lead-in and what it opens, a rule and its exception


def section_key(passage: Passage) -> SectionKey:
    return passage.source, passage.section[0]


def section_of(reader: Reader, passage: Passage, reach: int = REACH) -> list[Passage]:
    first, stop = passage.section
    start, stop = max(first, passage.position - reach), min(stop, passage.position + reach + 1)
    return [passage] if stop - start <= 1 else reader.document(passage.source, start, stop)


@lru_cache(maxsize=REMEMBERED)
def sentence_spans(text: str) -> list[sentences.Span]:
    return sentences.spans(text) or [(0, len(text))]


def sentences_of(passage: Passage) -> list[Quote]:
    return [Quote(passage, *span) for span in sentence_spans(passage.text)]


def clause_lines(passages: Iterable[Passage], number: str) -> Iterator[Quote]:
    """From the line that opens a clause, to the next that opens one which is no part of it."""
    inside = False
    for passage in passages:
        for start, end in sentences.lines(passage.text):
            opened = clause_of_line(passage.text[start:end])
            if inside and opened and not opened.startswith(f"{number}."):
                return
            if inside := inside or opened == number:
                yield Quote(passage, start, end)


class Section:
    """Passages of one section, in order: all of them, or stretches of a long one."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.sentences = [sentence for passage in passages for sentence in sentences_of(passage)]
        self._bonds = list(_bonds(self.sentences))

    def size(self, stretch: Iterable[int]) -> int:
        """In bytes, which hold about as much in Chinese as in English."""
        return sum(len(self.sentences[at].text.encode(errors="replace")) + 1 for at in stretch)

    def around(self, at: int, bond: Bond) -> range:
        """A sentence, with all that is held to it by this bond or a stronger one."""
        start, stop = at, at + 1
        while start and self._bonds[start] >= bond:
            start -= 1
        while stop < len(self._bonds) and self._bonds[stop] >= bond:
            stop += 1
        return range(start, stop)

    def holding(self, quote: Quote) -> Iterator[int]:
        for at, (passage, start, end) in enumerate(self.sentences):
            if passage.id == quote.passage.id and start < quote.end and quote.start < end:
                yield at


def _bonds(quotes: Sequence[Quote]) -> Iterator[Bond]:
    listing = False  # whether the sentence before is in a list
    for last, (passage, start, end) in zip([None, *quotes], quotes, strict=False):
        text = passage.text
        gap = text[last.end : start] if last and last.passage is passage else "\n\n"
        same_line = "\n" not in gap and "\t" not in gap
        item = not same_line and sentences.marker_end(text, start) > start
        row = sentences.is_row(text, start, end)
        under_item = listing and not item and not row and (gap.count("\n") < 2 or gap[-1] == " ")
        code = sentences.is_code(text, start, end)
        limiting = not row and sentences.is_exception(text, start, end)
        if not last or passage.position > last.passage.position + 1:
            yield Bond.NONE
        elif item and listing and not last.text.endswith((":", "：")):
            yield Bond.LIST
        elif item or code or under_item or limiting or last.text.endswith((":", "：")):
            yield Bond.UNBREAKABLE
        else:
            yield Bond.PARAGRAPH if gap.count("\n") < 2 or row else Bond.NONE
        listing = item or under_item or (listing and code)
