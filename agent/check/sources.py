"""A source as the check reads it: statements, each under its headings and its lead-in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest

from propcache.api import cached_property

from agent.check.reading import Reading, read
from agent.check.weighted_words import Word
from knowledge.figures import Stated
from knowledge.line_breaks import unwrap, without_wrapping
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Passage, Place, Quote
from knowledge.sentences import (
    CELL_SEPARATOR,
    is_code,
    is_exception,
    is_finished,
    is_row,
    marker_end,
    spans,
)

FEW = 64  # statements, that are all compared with a claim; of more, a shortlist is
LONGEST_SENT = 12_000  # characters
LONGEST_KEPT = 2_000  # characters of a passage; its statements take up to 300 bytes for each


@dataclass(eq=False)
class Statement(Reading):
    """A sentence, a table's row or a code block."""

    quote: Quote
    text: str  # on one line, without its bullet or emphasis; or code without its fences
    captions: tuple[str, ...]  # its headings and lead-in, outer first
    above: Reading  # these as one text
    is_listed: bool  # an item, a row or code
    code: str | None  # a block's lines
    previous: "Statement | None"  # these two are under the same heading
    next: "Statement | None" = None

    @cached_property
    def all_terms(self) -> frozenset[str]:
        """With those of its captions."""
        return self.terms | self.above.terms

    @cached_property
    def is_exception(self) -> bool:
        """Whether it limits the statement before it."""
        return is_exception(self.quote.passage.text, self.quote.start, self.quote.end)


class Source:
    """What one citation names: a passage, or all those of a file."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.text = "\n\n".join(f"{each.heading}\n{each.text}".strip() for each in passages)

    @classmethod
    def of_text(cls, id: str, text: str) -> "Source":
        return cls([Passage(id, "", "", text, Place(1), 0)])

    @cached_property
    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        for passage in self.passages:
            found += _kept(passage) if len(passage.text) <= LONGEST_KEPT else _statements(passage)
        return found

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset().union(*[statement.all_terms for statement in self.statements])

    @cached_property
    def spaced(self) -> str:
        """Its text with and without its markup, and its file names, with single spaces."""
        names = dict.fromkeys(passage.source for passage in self.passages)
        return " ".join([*self.text.split(), *_unmarked(self.text).split(), *names])

    @cached_property
    def by_wording(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self.statements:
            found[wording_of(statement.text)].append(statement)
        return found

    @cached_property
    def stated(self) -> Stated:
        """All that a model is shown of a passage may be repeated."""
        about: list[str | None] = []
        for each in self.passages:
            about += [each.source, each.place.sheet, each.effective, each.expires]
            about += [each.version, f"v{each.version}"] if each.version else []
            about += [f"page {each.place.page}页"] if each.place.page else []
        # Rows with their columns' names, and sentences whose spacing may hide a unit.
        texts = (each.text for each in self.statements if each.text not in each.quote.text)
        whole = without_wrapping(_as_read(self.text))
        return Stated(whole, "\n\n".join([*texts, *dict.fromkeys(filter(None, about))]))

    def excerpts(self, nearest: Sequence[Statement]) -> list[str]:
        """Its passages or, if they are too long to send with each claim, what is around these."""
        if len(self.text) <= LONGEST_SENT:
            return [f"{each.heading}\n{each.text}".strip() for each in self.passages]
        own = [each for each in nearest if each.quote.passage in self.passages]
        around = [s for each in own for s in (each.previous, each, each.next) if s]
        return ["\n".join([*each.captions, each.text]) for each in dict.fromkeys(around)]

    def shortlist(self, words: Sequence[Word]) -> Sequence[Statement]:
        """The statements worth comparing, so that the work does not grow with a long source."""
        if len(self.statements) <= FEW:
            return self.statements
        wanted = {term for word in words if word.sureness for term in word.terms}
        scores = Counter[Statement]()
        for term in sorted(wanted & self.terms):
            holders = self._holders[term]
            for statement in holders[:FEW]:
                scores[statement] += FEW // len(holders) + 1
        return nlargest(FEW // 4, scores, key=scores.__getitem__) or self.statements[:1]

    @cached_property
    def _holders(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in self.statements:
            for term in statement.all_terms:
                found[term].append(statement)
        return found


def wording_of(text: str) -> str:
    """The same for two texts that differ only in markup, spacing, width, case or the last stop."""
    bare = " ".join(re.sub(r"[*_`\\\[\]()“”\"‘’']", "", normalise(text)).split())
    return re.sub(r" (?:(?![a-z\d])|(?<![a-z\d] ))", "", bare).strip(".。;:|")


# Many answers cite the same passages, and reading those is a third of a check.
@lru_cache(maxsize=64)
def _kept(passage: Passage) -> list[Statement]:
    return list(_statements(passage))


def _statements(passage: Passage) -> Iterator[Statement]:
    text = passage.text
    path = [(0, name) for name in passage.heading.split(HEADING_SEPARATOR) if name]
    lead_in = parent = ""
    in_list, last_end = False, 0
    last: Statement | None = None
    columns: list[str] = []
    for start, end in spans(text):
        words = text[start:end]
        code = "\n".join(words.split("\n")[1:-1]).rstrip() if is_code(text, start, end) else None
        new_line = not last_end or bool(text[last_end:start].strip(" "))
        last_end = end
        if new_line and (signs := re.match("#{1,6} ", words)):
            level = len(signs[0])
            path = [*(each for each in path if each[0] < level), (level, words[level:].strip())]
            lead_in, parent, last = "", "", None
            continue
        if new_line:
            in_list = code is not None or marker_end(words) > 0 or is_row(text, start, end)
        if words.startswith("|"):  # a table that no reader has turned into named cells
            cells = [cell.strip() for cell in words.strip("|").split("|")]
            is_row_of_data, columns = columns and words.strip("|-: "), columns or cells
            if not is_row_of_data:
                continue
            words = CELL_SEPARATOR.join(map("{}: {}".format, columns, cells))
        else:
            columns = []
        names = [name for _, name in path]
        captions = (*names, *filter(None, [lead_in, parent] * in_list))
        quote, above = Quote(passage, start, end), read("\n".join(captions))
        own = code or unwrap(_as_read(words[marker_end(words) :]))
        statement = Statement(quote, own, captions, above, in_list, code, last)
        if last:
            last.next = statement
        yield (last := statement)
        introduces = words.rstrip("*").endswith((":", "："))
        if not in_list:
            lead_in, parent = words * (introduces or not is_finished(words)), ""
        elif introduces:
            parent = words[marker_end(words) :]


def _unmarked(text: str) -> str:
    return re.sub(r"(`|\*\*)([^`*\n]+)\1", r"\2", text)


def _as_read(text: str) -> str:
    """Also without italics and a quotation's margin. In a command, those signs would matter."""
    italic = r"(?<![A-Za-z\d*_])([*_])([^\s*_](?:[^*_\n]*[^\s*_])?)\1(?![A-Za-z\d*_])"
    return re.sub(italic, r"\2", re.sub(r"\n *>[> ]*", "\n", _unmarked(text)))
