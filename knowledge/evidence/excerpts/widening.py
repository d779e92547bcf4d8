"""Widens the sentences that answer to their section: a short one whole, a long one around them."""

from collections.abc import Iterable, Sequence

from knowledge.evidence.sections import Bond, Section, section_of, sentences_of
from knowledge.index.reader import Reader
from knowledge.passage import Quote
from knowledge.sentences import CELL_SEPARATOR, is_row

LONGEST = {Bond.PARAGRAPH: 1200, Bond.LIST: 2400, Bond.UNBREAKABLE: 4000}  # bytes, kept whole
ROOM = 1400  # bytes, up to which the first section is filled
SHORT_FURTHER = 900  # bytes; of a longer further section, only the quotes' paragraphs are shown
SHORT_TABLE = 12  # rows; of a longer one, only those that answer are shown
REACH = 5  # passages on either side of an answer


def widened(reader: Reader, quotes: Sequence[Quote], *, first: bool) -> list[Quote]:
    """The sentences to show, in order, for quotes of one section. Their own paragraphs and lists
    come whole; then, in the `first` section, others do while there is room."""
    passages = {quote.passage.position: quote.passage for quote in quotes}
    for passage in list(passages.values()):
        passages = {p.position: p for p in section_of(reader, passage, REACH)} | passages
    in_order = [passages[position] for position in sorted(passages)]
    text = "".join(passage.text for passage in in_order)
    is_short = len(text.encode(errors="replace")) <= (ROOM if first else SHORT_FURTHER)
    if is_short and CELL_SEPARATOR not in text:
        return [sentence for passage in in_order for sentence in sentences_of(passage)]
    section = Section(in_order)
    answering = [at for quote in quotes for at in section.holding(quote)]
    shown = {each for at in answering for each in _block(section, at)}
    room = ROOM - section.size(shown)
    edges = {1: answering[0], -1: answering[0]} if first or is_short else {}
    while edges:
        for step, at in list(edges.items()):  # by turns, what follows the answer and what led to it
            while at in shown:
                at += step
            inside = 0 <= at < len(section.sentences) and not _in_long_table(section, at)
            block = set(_block(section, at)) - shown if inside else set()
            if block and (size := section.size(block)) <= room:
                shown |= block
                edges[step], room = at, room - size
            else:
                del edges[step]
    return [section.sentences[at] for at in sorted(shown)]


def _block(section: Section, at: int) -> range:
    """The largest whole around a sentence that is not too long to show."""
    for bond, longest in LONGEST.items():
        block = section.around(at, bond)
        if section.size(block) <= longest and _rows(section, block) <= SHORT_TABLE:
            return block
    return range(at, at + 1)


def _in_long_table(section: Section, at: int) -> bool:
    table = section.around(at, Bond.PARAGRAPH)
    return bool(_rows(section, [at])) and _rows(section, table) > SHORT_TABLE


def _rows(section: Section, stretch: Iterable[int]) -> int:
    quotes = (section.sentences[at] for at in stretch)
    return sum(is_row(passage.text, start, end) for passage, start, end in quotes)
