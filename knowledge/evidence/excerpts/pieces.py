"""The sentences shown of a section, as the fewest quotes that keep the answer apart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from knowledge.evidence.results import Excerpt, Piece
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote


def excerpt_of(shown: Sequence[Quote], leading: Sequence[Quote]) -> Excerpt:
    """What follows on is one piece, but a leading quote always stands alone."""
    runs: list[Piece] = []
    for quote in sorted(shown, key=lambda quote: (quote.passage.position, quote.start)):
        last = runs[-1].quote if runs else None
        if last and last.passage == quote.passage and _follows(last, quote):
            runs[-1] = runs[-1]._replace(quote=last._replace(end=max(last.end, quote.end)))
        else:
            runs.append(Piece(quote, not (_follows(last, quote) if last else _opens(quote))))
    pieces = [
        Piece(part, after_cut and not number)
        for run, after_cut in runs
        for number, part in enumerate(_parted(run, leading))
    ]
    first, last = pieces[0].quote.passage, pieces[-1].quote
    closes = _ends(last) and last.passage.position + 1 >= last.passage.section[1]
    return Excerpt(first.source, _heading(first, pieces), pieces, not closes)


def _heading(passage: Passage, pieces: Sequence[Piece]) -> str:
    """A list's lead-in ends its passages' heading. Where it is shown anyway, it is left out."""
    *above, last = passage.heading.split(HEADING_SEPARATOR)
    if not above or not last.endswith((":", "：")) or all(last not in q.text for q, _ in pieces):
        return passage.heading
    return HEADING_SEPARATOR.join([*above, *re.findall(r"^第\w+?条", last)])


def _parted(run: Quote, leading: Sequence[Quote]) -> Iterator[Quote]:
    edges = {edge for q in leading if overlap(run, q) for edge in (q.start, q.end)}
    inner = sorted(edge for edge in edges if run.start < edge < run.end)
    for start, end in pairwise([run.start, *inner, run.end]):
        text = run.passage.text[start:end]
        if text.strip():
            yield Quote(run.passage, end - len(text.lstrip()), start + len(text.rstrip()))


def by_importance(
    excerpts: Sequence[Excerpt], notes: Sequence[Quote], leading: Sequence[Quote]
) -> list[Quote]:
    """The leading quotes, the notes, then each section's other pieces, nearest its answer first."""
    ranked = [((len(leading), -1, 0.0), note) for note in notes]
    for number, excerpt in enumerate(excerpts):
        quotes = [piece.quote for piece in excerpt.pieces]
        ranks = [
            next((rank for rank, lead in enumerate(leading) if holds(lead, quote)), len(leading))
            for quote in quotes
        ]
        answer = ranks.index(min(ranks)) + 0.25  # what follows it, before what precedes it
        ranked += [
            ((rank, number, abs(at - answer)), quote)
            for at, (rank, quote) in enumerate(zip(ranks, quotes, strict=True))
        ]
    return [quote for _, quote in sorted(ranked, key=lambda pair: pair[0])]


def _follows(last: Quote, quote: Quote) -> bool:
    if last.passage == quote.passage:
        return not quote.passage.text[last.end : quote.start].strip()
    beside = last.passage.position + 1 == quote.passage.position
    return beside and _ends(last) and not quote.passage.text[: quote.start].strip()


def _opens(quote: Quote) -> bool:
    passage = quote.passage
    return passage.position <= passage.section[0] and not passage.text[: quote.start].strip()


def _ends(quote: Quote) -> bool:
    return not quote.passage.text[quote.end :].strip()


def overlap(one: Quote, other: Quote) -> bool:
    return one.passage == other.passage and one.start < other.end and other.start < one.end


def holds(whole: Quote, part: Quote) -> bool:
    return whole.passage == part.passage and whole.start <= part.start and part.end <= whole.end
