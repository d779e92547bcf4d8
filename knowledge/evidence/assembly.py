"""Puts the evidence together, from what a ranking or a look-up has settled on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from knowledge.evidence.editions import other_editions
from knowledge.evidence.notes import governing_notes
from knowledge.evidence.results import Evidence, Excerpt, Piece, Tally
from knowledge.evidence.sections import SectionKey, section_key
from knowledge.evidence.widening import widened
from knowledge.index.reader import Reader
from knowledge.passage import Hit, Passage, Quote

ROOM, FURTHER_ROOM = 1400, 500  # bytes, up to which the first section and the others are filled
MAX_NOTED = 4  # documents whose governing notes are looked for


@dataclass(frozen=True, slots=True)
class Finding:
    hits: list[Hit]  # best first
    confidence: float = 0.0
    quotes: list[Quote] = field(default_factory=list)  # most important first
    marked: list[Quote] = field(default_factory=list)  # within those
    gives_figure: bool = False  # whether the first marked gives a figure that was asked for
    exact: bool = False  # whether the quotes are all that is to be shown
    headings: list[Passage] = field(
        default_factory=list
    )  # of sections to name, if there is no room
    closest: list[Hit] = field(default_factory=list)
    conflicts: list[tuple[Quote, Quote]] = field(default_factory=list)
    tally: Tally | None = None


def assemble(
    reader: Reader, finding: Finding, *, budget: int, top_k: int, threshold: float
) -> Evidence:
    sections: dict[SectionKey, list[Quote]] = {}
    for quote in finding.quotes:
        sections.setdefault(section_key(quote.passage), []).append(quote)
    shown = [
        quotes if finding.exact else widened(reader, quotes, FURTHER_ROOM if number else ROOM)
        for number, quotes in enumerate(sections.values())
    ]
    documents = list({q.passage.source: q.passage for q in finding.quotes}.values())[:MAX_NOTED]
    notes = [note for passage in documents for note in governing_notes(reader, passage)]

    wanted = [*finding.quotes[:1], *notes, *finding.quotes, *(q for some in shown for q in some)]
    scores = dict(finding.hits)
    passages = dict.fromkeys([*(quote.passage for quote in wanted), *scores])
    context = _within(passages, budget, top_k, unbroken=finding.exact)
    candidates = [Hit(p, scores.get(p, 0.0)) for p in dict.fromkeys([*scores, *context])]
    if not wanted or wanted[0].passage not in context:  # a lesser sentence is no stand-in
        return Evidence(candidates, context, [], 0.0, False, [], finding.closest)

    def given(quotes: Iterable[Quote]) -> list[Quote]:
        return [quote for quote in quotes if quote.passage in context]

    quotes, marked = given(finding.quotes), given(finding.marked)
    leading = marked if finding.exact else [*marked, *quotes]
    notes = [note for note in given(notes) if not any(_overlap(note, q) for q in marked)]
    shown = [[q for q in given(some) if not any(_holds(n, q) for n in notes)] for some in shown]
    excerpts = [_excerpt(sentences, leading) for sentences in shown if sentences]
    named = [p for p in finding.headings if p not in context]
    older, newer = other_editions(reader, quotes[0].passage.source)
    return Evidence(
        candidates=candidates,
        context=context,
        quotes=quotes,
        confidence=finding.confidence,
        enough=finding.confidence >= threshold,
        conflicts=[pair for pair in finding.conflicts if len(given(pair)) == 2],
        closest=finding.closest,
        excerpts=[*excerpts, *(Excerpt(p.source, p.heading, []) for p in named)],
        notes=notes,
        citations=_by_importance(excerpts, notes, leading),
        marked=marked,
        figure=marked[0] if finding.gives_figure else None,
        older=older,
        newer=newer,
        tally=finding.tally,
    )


def _within(
    passages: Iterable[Passage], budget: int, top_k: int, *, unbroken: bool
) -> list[Passage]:
    """With `unbroken`, the first so many, and no later one that happens to fit."""
    context: list[Passage] = []
    for passage in passages:
        if len(passage.text) <= budget and len(context) < top_k:
            context.append(passage)
            budget -= len(passage.text)
        elif unbroken:
            break
    return context


def _excerpt(shown: Sequence[Quote], leading: Sequence[Quote]) -> Excerpt:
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
    return Excerpt(first.source, first.heading, pieces, not closes)


def _parted(run: Quote, leading: Sequence[Quote]) -> Iterator[Quote]:
    edges = {edge for q in leading if _overlap(run, q) for edge in (q.start, q.end)}
    inner = sorted(edge for edge in edges if run.start < edge < run.end)
    for start, end in pairwise([run.start, *inner, run.end]):
        text = run.passage.text[start:end]
        if text.strip():
            yield Quote(run.passage, end - len(text.lstrip()), start + len(text.rstrip()))


def _by_importance(
    excerpts: Sequence[Excerpt], notes: Sequence[Quote], leading: Sequence[Quote]
) -> list[Quote]:
    """The leading quotes, the notes, then each section's other pieces, nearest its answer first."""
    ranked = [((len(leading), -1, 0.0), note) for note in notes]
    for number, excerpt in enumerate(excerpts):
        quotes = [piece.quote for piece in excerpt.pieces]
        ranks = [
            next((rank for rank, lead in enumerate(leading) if _holds(lead, quote)), len(leading))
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


def _overlap(one: Quote, other: Quote) -> bool:
    return one.passage == other.passage and one.start < other.end and other.start < one.end


def _holds(whole: Quote, part: Quote) -> bool:
    return whole.passage == part.passage and whole.start <= part.start and part.end <= whole.end
