"""Puts the evidence together: widens a finding to its sections, and fits it to the budget."""

from collections.abc import Iterable, Sequence

from knowledge.evidence.editions import other_editions
from knowledge.evidence.excerpts.pieces import by_importance, excerpt_of, holds, overlap
from knowledge.evidence.excerpts.widening import widened
from knowledge.evidence.notes import governing_notes
from knowledge.evidence.results import Evidence, Excerpt, Finding, Piece
from knowledge.evidence.sections import SectionKey, section_key
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K
from knowledge.index.reader import Reader
from knowledge.passage import Hit, Passage, Quote

MAX_NOTED = 4  # documents whose governing notes are looked for
# Where no limit is set, an exact look-up has room for all its rows or parts.
EXACT_BUDGET, EXACT_TOP_K = 20_000, 30


def assemble(
    reader: Reader, finding: Finding, *, budget: int | None, top_k: int | None, threshold: float
) -> Evidence:
    sections: dict[SectionKey, list[Quote]] = {}
    for quote in finding.quotes:
        sections.setdefault(section_key(quote.passage), []).append(quote)
    shown = list(sections.values())
    if finding.layout == "sections":
        shown = [widened(reader, some, first=not at) for at, some in enumerate(shown)]
    enough = finding.confidence >= threshold
    sources = list(dict.fromkeys(source for source, _ in sections))[: MAX_NOTED if enough else 1]
    notes = [note for source in sources for note in governing_notes(reader, source)]

    wanted = [*finding.quotes[:1], *notes, *finding.quotes, *(q for some in shown for q in some)]
    context = _context(finding, [quote.passage for quote in wanted], budget, top_k)
    scores = dict(finding.hits)
    candidates = [Hit(p, scores.get(p, 0.0)) for p in dict.fromkeys([*scores, *context])]
    if not wanted or wanted[0].passage not in context:  # a lesser sentence is no stand-in
        return Evidence(candidates, context, [], 0.0, False, [], finding.closest)
    in_context = {passage.id for passage in context}

    def given(quotes: Iterable[Quote]) -> list[Quote]:
        return [quote for quote in quotes if quote.passage.id in in_context]

    quotes, marked = given(finding.quotes), given(finding.marked)
    leading = [*marked, *quotes] if finding.layout == "sections" or finding.tally else marked
    notes = [note for note in given(notes) if not any(overlap(note, q) for q in marked)]
    excerpts = {
        key: excerpt_of(rest, leading)._replace(aside=own[0] in finding.asides)
        for (key, own), some in zip(sections.items(), shown, strict=True)
        if (rest := [q for q in given(some) if not any(holds(note, q) for note in notes)])
    }
    in_order = _outline(finding.parts, excerpts) or list(excerpts.values())
    if finding.layout == "exact" and (finding.tally or quotes == finding.quotes):
        in_order = list(map(_uncut, in_order))
    older, newer, newest_from = other_editions(reader, quotes[0].passage.source)
    return Evidence(
        candidates=candidates,
        context=context,
        quotes=quotes,
        confidence=finding.confidence,
        enough=enough,
        conflicts=[pair for pair in finding.conflicts if len(given(pair)) == 2],
        closest=finding.closest,
        layout=finding.layout,
        excerpts=in_order,
        notes=notes,
        citations=by_importance(list(excerpts.values()), notes, leading),
        marked=marked,
        figure=marked[0] if finding.gives_figure else None,
        older=older,
        newer=newer,
        newest_from=newest_from,
        tally=finding.tally,
    )


def _context(
    finding: Finding, wanted: Sequence[Passage], budget: int | None, top_k: int | None
) -> list[Passage]:
    """The passages wanted, then other hits, as far as they fit. Of an exact look-up, only the first
    so many: a later row that happens to fit would hide the gap."""
    context: dict[str, Passage] = {}
    used = 0
    exact = wanted if finding.layout != "sections" else ()
    for at, passage in enumerate([*wanted, *(hit.passage for hit in finding.hits)]):
        if passage.id in context:
            continue
        is_exact = at < len(exact)
        room, most = (EXACT_BUDGET, EXACT_TOP_K) if is_exact else (DEFAULT_BUDGET, DEFAULT_TOP_K)
        room, most = room if budget is None else budget, top_k or most
        if used + len(passage.text) <= room and len(context) < most:
            context[passage.id] = passage
            used += len(passage.text)
        elif is_exact:
            break
    return list(context.values())


def _uncut(excerpt: Excerpt) -> Excerpt:
    """What stands around a whole clause is no part of it, and a tally says which rows are shown."""
    return excerpt._replace(pieces=[Piece(quote) for quote, _ in excerpt.pieces], goes_on=False)


def _outline(
    parts: Sequence[tuple[str, Passage]], excerpts: dict[SectionKey, Excerpt]
) -> list[Excerpt]:
    """Every part is named, even where there is no room for its first sentence."""
    return [
        excerpts.get(section_key(first), Excerpt(first.source, "", []))._replace(heading=heading)
        for heading, first in parts
    ]
