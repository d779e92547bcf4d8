"""A claim beside the sources that it cites: its words, its figures and their nearest statements."""

from collections.abc import Sequence
from typing import NamedTuple

from propcache.api import cached_property

from agent.check.claims import Claim
from agent.check.reading import Reading, read
from agent.check.sources import Source, Statement, wording_of
from agent.check.weighted_words import Word, held, words_in
from knowledge.figures import Figure, amount_of, figures
from knowledge.language import language_of
from knowledge.sentences import Span, marker_end, spans

NEAREST = 5
ALIKE = 0.7
CAPTION_SHARE = 0.5  # of a word's weight, where it stands in the claim's heading or lead-in


class Clause(NamedTuple):
    span: Span
    reading: Reading
    words: list[Word]
    numbers: list[Figure]


class Comparison:
    def __init__(self, claim: Claim, sources: Sequence[Source], question: str) -> None:
        self.claim, self.sources, self.question = claim, sources, question
        self.own = Reading(claim.text)
        self.above = read("\n".join(caption.text for caption in claim.captions))
        self._covers: dict[Statement, float] = {}

    @cached_property
    def quoted(self) -> Statement | None:
        """The statement that it repeats whole, under no caption but that statement's own."""
        text = self.claim.text
        if whole := self._stating(text):
            return whole
        if self.claim.block.kind != "paragraph" or len(places := spans(text)) < 2:
            return None
        sentences = [self._stating(text[start:end]) for start, end in places]  # "No. It is not."
        return sentences[-1] if all(sentences) else None

    def _stating(self, text: str) -> Statement | None:
        captions = {wording_of(caption.text) for caption in self.claim.captions}
        wording = wording_of(text if self.claim.block.kind == "code" else text[marker_end(text) :])
        for source in self.sources:
            for statement in source.by_wording.get(wording, ()):
                if not captions or captions <= set(map(wording_of, statement.captions)):
                    return statement
        return None

    @cached_property
    def figures(self) -> list[Figure]:
        """The doubtful ones too."""
        return figures(self.claim.text, doubtful=True)

    @cached_property
    def amounts(self) -> set[object]:
        return {amount_of(figure) for figure in self.figures if figure.sure}

    @cached_property
    def wording(self) -> Reading:
        """Its text with spaces for its figures, which have a stricter check."""
        letters = list(self.claim.text)
        for figure in self.figures:
            if figure.sure:
                letters[figure.start : figure.end] = " " * (figure.end - figure.start)
        return Reading("".join(letters)) if self.amounts else self.own

    @cached_property
    def clauses(self) -> list[Clause]:
        numbers = [each for each in self.figures if each.sure and each.kind == "number"]
        return [
            Clause(
                (start, end),
                reading,
                self._words_in(self.wording.text[start:end]),
                [number for number in numbers if start <= number.start < end],
            )
            for (start, end), reading in self.own.clauses.items()
        ]

    @cached_property
    def words(self) -> list[Word]:
        return [word for clause in self.clauses for word in clause.words]

    @cached_property
    def _caption_words(self) -> list[Word]:
        return self._words_in(self.above.text)

    def _words_in(self, text: str) -> list[Word]:
        return words_in(text, [source.terms for source in self.sources])

    @cached_property
    def nearest(self) -> list[Statement]:
        """Those on the claim's subject, best first. Its figures are left out: they may be wrong."""
        statements = [each for source in self.sources for each in source.shortlist(self.words)]
        return sorted(statements, key=self._nearness, reverse=True)[:NEAREST]

    @cached_property
    def alike(self) -> list[Statement]:
        """The nearest statement, and those that hold almost as much of the claim."""
        least = ALIKE * self.cover(self.nearest[0])
        return [each for each in self.nearest if self.cover(each) >= least]

    @cached_property
    def languages(self) -> str:
        """The one language of the claim and its nearest statement, or "translated"."""
        own = language_of(self.claim.text)
        return own if own == language_of(self.nearest[0].text) else "translated"

    def cover(self, statement: Statement) -> float:
        """The weight of the claim's words that a statement holds, with its captions."""
        if statement not in self._covers:
            terms = statement.all_terms
            above = held(self._caption_words, terms) if self.claim.captions else 0
            self._covers[statement] = held(self.words, terms) + CAPTION_SHARE * above
        return self._covers[statement]

    def _nearness(self, statement: Statement) -> tuple[float, float]:
        likeness = len(self.own.terms & statement.terms) / (len(statement.terms) + 1)
        return self.cover(statement), likeness
