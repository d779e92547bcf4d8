"""A claim beside the sources that it cites: its words, its figures and their nearest statements."""

from collections.abc import Sequence
from heapq import nlargest

from propcache.api import cached_property

from agent.check.claims import Claim
from agent.check.clauses import Clause, clauses_of
from agent.check.sources import Source, Statement, wording_of
from agent.check.weighted_words import Word, held, words_in
from knowledge.figures import Figure, amount_of, figures
from knowledge.language import language_of
from knowledge.sentences import marker_end, spans
from knowledge.terms import terms_of

NEAREST = 5
ALIKE = 0.7
CAPTION_SHARE = 0.5  # of a word's weight, where it stands in the claim's heading or lead-in


class Comparison:
    def __init__(self, claim: Claim, sources: Sequence[Source], question: str) -> None:
        self.claim, self.sources, self.question = claim, sources, question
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
        return figures(self.claim.text, doubtful=True)

    @cached_property
    def amounts(self) -> set[object]:
        return {amount_of(figure) for figure in self.figures if figure.sure}

    @cached_property
    def wording(self) -> str:
        """Its text with spaces for its figures, which have a stricter check."""
        letters = list(self.claim.text)
        for figure in self.figures:
            if figure.sure:
                letters[figure.start : figure.end] = " " * (figure.end - figure.start)
        return "".join(letters)

    @cached_property
    def clauses(self) -> dict[Clause, list[Word]]:
        clauses, known = clauses_of(self.claim.text), self._known
        return {each: words_in(self.wording[each.start : each.end], known) for each in clauses}

    @cached_property
    def words(self) -> list[Word]:
        return [word for words in self.clauses.values() for word in words]

    @cached_property
    def above(self) -> Clause:
        return Clause("\n".join(caption.text for caption in self.claim.captions))

    @cached_property
    def caption_words(self) -> list[Word]:
        return words_in(self.above.text, self._known)

    @property
    def _known(self) -> list[frozenset[str]]:
        return [source.terms for source in self.sources]

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.claim.text)

    @cached_property
    def nearest(self) -> list[Statement]:
        """Those on the claim's subject, best first. Its figures are left out: they may be wrong."""
        wanted = frozenset().union(*(word.terms for word in self.words if word.sureness))
        statements = [each for source in self.sources for each in source.shortlist(wanted)]
        return nlargest(NEAREST, statements, key=lambda s: (self.cover(s), self._likeness(s)))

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
            above = held(self.caption_words, statement.terms) if self.claim.captions else 0
            self._covers[statement] = held(self.words, statement.terms) + CAPTION_SHARE * above
        return self._covers[statement]

    def _likeness(self, statement: Statement) -> float:
        return len(self.terms & statement.own_terms) / (len(statement.own_terms) + 1)
