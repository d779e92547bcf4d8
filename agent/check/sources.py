"""A source as the check reads it: statements, each under its headings and its lead-in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest

# On Python 3.11 the standard one has one lock for all sources, so a long check would stall all.
from propcache.api import cached_property

from agent.check.clauses import Clause, clauses_of
from knowledge.figures import Figure, Stated, amount_of, figures
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Passage, Place, Quote, code_spans
from knowledge.sentences import (
    CELL_SEPARATOR,
    Span,
    is_exception,
    is_finished,
    is_row,
    marker_end,
    spans,
)
from knowledge.terms import terms_of

FEW = 64  # statements, that are all compared with a claim; of more, a shortlist is
LONGEST_SENT = 12_000  # characters
LONGEST_KEPT = 2_000  # characters of a passage; its statements take up to 300 bytes for each


@dataclass(eq=False)
class Statement:
    """A sentence, a table's row or a code block."""

    quote: Quote
    text: str  # without its bullet or its fences
    captions: tuple[str, ...]  # its headings and lead-in, outer first
    above: Clause  # these as one text
    is_listed: bool  # an item, a row or code
    code: str | None  # a block's lines
    previous: "Statement | None"  # these two are under the same heading
    next: "Statement | None" = None

    @cached_property
    def own_terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.own_terms | self.above.terms

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.text)

    @cached_property
    def is_exception(self) -> bool:
        """Whether it limits the statement before it."""
        return is_exception(self.quote.passage.text, self.quote.start, self.quote.end)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def amounts(self) -> set[object]:
        return set(map(amount_of, self.figures))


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
        return [statement for passage in self.passages for statement in _statements_of(passage)]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset().union(*(statement.terms for statement in self.statements))

    @cached_property
    def spaced(self) -> str:
        """Its text and file names, with one space between any two words."""
        names = dict.fromkeys(passage.source for passage in self.passages)
        return " ".join([*self.text.split(), *names])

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
        return Stated(self.text, "\n".join(dict.fromkeys(filter(None, about))))

    def excerpts(self, nearest: Sequence[Statement]) -> list[str]:
        """Its passages or, if they are too long to send with each claim, what is around these."""
        if len(self.text) <= LONGEST_SENT:
            return [f"{each.heading}\n{each.text}".strip() for each in self.passages]
        own = [each for each in nearest if each.quote.passage in self.passages]
        around = [s for each in own for s in (each.previous, each, each.next) if s]
        return ["\n".join([*each.captions, each.text]) for each in dict.fromkeys(around)]

    def shortlist(self, wanted: frozenset[str]) -> Sequence[Statement]:
        """The statements worth comparing, so that the work does not grow with a long source."""
        if len(self.statements) <= FEW:
            return self.statements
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
            for term in statement.terms:
                found[term].append(statement)
        return found


def wording_of(text: str) -> str:
    """The same for two texts that differ only in markup, spacing, width, case or the last stop."""
    bare = " ".join(re.sub(r"[*_`\\\[\]()“”\"‘’']", "", normalise(text)).split())
    return re.sub(r" (?:(?![a-z\d])|(?<![a-z\d] ))", "", bare).strip(".。;:|")


def _statements_of(passage: Passage) -> Iterable[Statement]:
    """Many answers cite the same passages, and reading those is a third of a check."""
    return _kept(passage) if len(passage.text) <= LONGEST_KEPT else _statements(passage)


@lru_cache(maxsize=64)
def _kept(passage: Passage) -> list[Statement]:
    return list(_statements(passage))


def _statements(passage: Passage) -> Iterator[Statement]:
    text = passage.text
    places, blocks = _places(text)
    path = [(0, name) for name in passage.heading.split(HEADING_SEPARATOR) if name]
    lead_in = parent = ""
    in_list, last_end = False, 0
    last: Statement | None = None
    columns: list[str] = []
    for start, end in places:
        words = text[start:end]
        new_line = not last_end or bool(text[last_end:start].strip(" "))
        last_end = end
        if new_line and (signs := re.match("#{1,6} ", words)):
            level = len(signs[0])
            path = [*(each for each in path if each[0] < level), (level, words[level:].strip())]
            lead_in, parent, last = "", "", None
            continue
        if new_line:
            in_list = start in blocks or marker_end(words) > 0 or is_row(text, start, end)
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
        above = last.above if last and last.captions == captions else Clause("\n".join(captions))
        quote = Quote(passage, start, end)
        own = blocks.get(start) or words[marker_end(words) :].strip()
        statement = Statement(quote, own, captions, above, in_list, blocks.get(start), last)
        if last:
            last.next = statement
        yield (last := statement)
        introduces = words.rstrip("*").endswith((":", "："))
        if not in_list:
            lead_in, parent = words * (introduces or not is_finished(words)), ""
        elif introduces:
            parent = words[marker_end(words) :]


def _places(text: str) -> tuple[list[Span], dict[int, str]]:
    """Where each statement is, and the lines of those that are code, by their start."""
    places: list[Span] = []
    blocks: dict[int, str] = {}
    done = 0
    for first, last in code_spans(text):
        places += [(done + start, done + end) for start, end in spans(text[done:first])]
        places.append((first, last))
        blocks[first], done = "\n".join(text[first:last].split("\n")[1:-1]).rstrip(), last
    places += [(done + start, done + end) for start, end in spans(text[done:])]
    return places, blocks
