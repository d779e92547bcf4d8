"""What a search is given and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from knowledge.passage import Hit, Passage, Quote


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


class Tally(NamedTuple):
    """What code worked out over a whole table."""

    matching: int
    rows: int
    extreme: Literal["largest", "smallest", None] = None  # if the rows shown are only those
    column: str = ""  # of the extreme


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
    excerpts: list[Excerpt] = field(default_factory=list)
    notes: list[Quote] = field(default_factory=list)  # which govern their whole page
    citations: list[Quote] = field(default_factory=list)  # all of both, most important first
    marked: list[Quote] = field(default_factory=list)  # those that answer
    figure: Quote | None = None  # the one that gives a figure that was asked for
    older: list[str] = field(default_factory=list)  # earlier editions of the document that answers
    newer: list[str] = field(default_factory=list)
    tally: Tally | None = None
