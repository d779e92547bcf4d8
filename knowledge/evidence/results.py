"""What a search is given, what it settles on, and what it gives back."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from knowledge.passage import Hit, Passage, Quote

Operation = Literal["count", "sum", "average", "largest", "smallest", "earliest", "latest"]
# Sections around the sentences that answer; exactly what was looked up; or how each part begins.
Layout = Literal["sections", "exact", "outline"]


class Turn(NamedTuple):
    role: Literal["user", "assistant"]
    content: str


class Piece(NamedTuple):
    quote: Quote
    after_cut: bool = False  # whether text of the section was left out just before it


class Excerpt(NamedTuple):
    """What is shown of one section."""

    source: str
    heading: str
    pieces: list[Piece]  # in the document's order; none where an outline has only room for a name
    goes_on: bool = False  # whether text was left out after the last
    aside: bool = False  # whether it only may help, beside the answer and what limits that


class Tally(NamedTuple):
    """What code worked out over a whole table."""

    matching: int
    rows: int
    filters: list[str]  # such as "Status = late"
    operation: Operation | None = None  # on a column of the rows that match
    column: str = ""
    value: str = ""
    blank: int = 0  # rows that match, and have no value in that column
    tied: int = 0  # rows that have the largest, smallest, earliest or latest value


@dataclass(frozen=True, slots=True)
class Finding:
    """What a ranking or a look-up has settled on, before it is fitted to the budget."""

    quotes: list[Quote] = field(default_factory=list)  # most important first; none, to refuse
    confidence: float = 1.0
    layout: Layout = "exact"
    marked: list[Quote] = field(default_factory=list)  # within the quotes
    gives_figure: bool = False  # whether the first marked gives a figure that was asked for
    asides: list[Quote] = field(default_factory=list)  # of the quotes, those that only may help
    parts: list[tuple[str, Passage]] = field(default_factory=list)  # of an outline, by heading
    conflicts: list[tuple[Quote, Quote]] = field(default_factory=list)
    tally: Tally | None = None
    is_one_row: bool = False  # ranking shows it with its section, and so leads where they agree
    hits: list[Hit] = field(default_factory=list)  # best first
    closest: list[Hit] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Evidence:
    candidates: list[Hit]  # best first; five or more where that many match
    context: list[Passage]  # the whole candidates that fit the budget, best first
    quotes: list[Quote]  # the few sentences that answer, with their conditions and exceptions
    confidence: float  # from 0 to 1, that they do answer
    enough: bool  # whether that passes the threshold
    conflicts: list[tuple[Quote, Quote]]  # among the quotes: documents in force that disagree
    closest: list[Hit] = field(default_factory=list)  # each of another section; no answer

    # The answer as a person reads it. Every quote here is from the context.
    layout: Layout = "sections"
    excerpts: list[Excerpt] = field(default_factory=list)
    notes: list[Quote] = field(default_factory=list)  # which govern their whole page
    citations: list[Quote] = field(default_factory=list)  # all of both, most important first
    marked: list[Quote] = field(default_factory=list)  # those that answer
    figure: Quote | None = None  # the one that gives a figure that was asked for
    older: list[str] = field(default_factory=list)  # earlier editions of the document that answers
    newer: list[str] = field(default_factory=list)  # both, newest first
    newest_from: date | None = None  # the day on which the newest edition says that it takes effect
    tally: Tally | None = None
