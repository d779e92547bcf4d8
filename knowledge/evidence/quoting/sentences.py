"""Chooses the quotes: the likeliest sentence, then others while they are likely and fit."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress

from knowledge.evidence import rows
from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.matching import Reading, dot, either
from knowledge.evidence.places import contrast, path_of
from knowledge.evidence.query import Query
from knowledge.evidence.quoting.conditions import joined, with_conditions
from knowledge.evidence.quoting.figure_clause import gives_figure
from knowledge.evidence.sections import section_key
from knowledge.evidence.tiers import are_tiers, is_askers_tier, without_figures
from knowledge.passage import Quote

ANSWER_BYTES = 800  # past this, only what the best sentence depends on is quoted
WORTH_QUOTING = 0.1  # of the best sentence's chance, that a further one needs
BESIDE_PLAIN = 0.25  # the same, beside a plain answer
FURTHER_SECTION, MAX_SECTIONS = 0.15, 3  # the same, for a second section; twice that, for a third
LOOSE = 0.7  # a form less sure than this is only a related word
AS_WELL = 0.1  # of the question, that a sentence may lack and still answer as well as the best
FOR_FIGURE = 0.2  # the same, if it gives the figure that the best lacks
MOST, LITTLE = 0.8, 0.02  # of the question
PLAIN = 0.85  # of the question, that a plain answer covers


def likely(query: Query, candidates: Sequence[Candidate]) -> list[Sentence]:
    """The sentences worth quoting, best first."""
    options = [
        (candidate.chance * chance, Sentence(candidate.reading, at))
        for candidate in candidates
        for at, chance in enumerate(candidate.sentences)
        if chance
    ]
    if not options:
        return []
    options.sort(key=lambda option: -option[0])
    top, best = options[0]
    own = section_key(best.reading.passage)
    neighbours = [s for _, s in options[1:] if section_key(s.reading.passage) == own]
    surer = _askers_tier(query, best, neighbours)
    if surer := surer or next((s for s in neighbours if _outdoes(query, s, best)), None):
        options, best = [(top, surer), *(o for o in options if o[1] is not surer)], surer
    others = [(chance / top, s) for chance, s in options[1:] if chance >= WORTH_QUOTING * top]
    if _is_plain(query, best):
        least = dot(query.topic, best.named) - AS_WELL
        others = [
            (c, s) for c, s in others if c >= BESIDE_PLAIN and dot(query.topic, s.named) >= least
        ]
    sections, kept = {own}, [best]
    for share, other in others:
        section = section_key(other.reading.passage)
        opens = section not in sections
        if opens and (share < FURTHER_SECTION * len(sections) or _says_less(query, other, best)):
            continue
        if _adds(query, other, best):
            sections.add(section)
            kept.append(other)
    return kept


def counterparts(query: Query, likely: Sequence[Sentence]) -> list[Sentence]:
    """What the documents of other places, plans or parties say in the best sentence's stead, where
    the question names none of them: each is as much the answer."""
    best, *others = likely
    source, least = best.reading.passage.source, dot(query.topic, best.named) - AS_WELL
    found: dict[str, Sentence] = {}
    for other in others:
        theirs = other.reading.passage.source
        if theirs != source and dot(query.topic, other.named) >= least:
            same_heading = other.reading.heading.normal == best.reading.heading.normal
            is_parallel = same_heading and any(contrast(path_of(source), path_of(theirs)))
            if is_parallel or _differ_only_in_figures(best.part.normal, other.part.normal):
                found.setdefault(theirs, other)
    return list(found.values())


def _differ_only_in_figures(one: str, other: str) -> bool:
    return one != other and re.sub("[0-9.,]+", "", one) == re.sub("[0-9.,]+", "", other)


def _askers_tier(query: Query, best: Sentence, neighbours: Sequence[Sentence]) -> Sentence | None:
    """The row or rule that is for the asker's own figure, where the likeliest is for another."""
    if not neighbours or is_askers_tier(query, best.part.normal) is not False:
        return None
    words = without_figures(query)
    least = dot(words, best.named) - AS_WELL
    is_tier, *others = are_tiers([each.part.normal for each in (best, *neighbours)])
    fitting = [
        other
        for other, also in zip(neighbours, others, strict=True)
        if is_askers_tier(query, other.part.normal)
        and ((is_tier and also) or dot(words, other.named) >= least)
    ]
    # On the limit between two, the higher tier is the one that usually includes it.
    return max(fitting, key=lambda each: (each.reading.passage.position, each.at), default=None)


def _outdoes(query: Query, other: Sentence, best: Sentence) -> bool:
    """Whether a neighbour of the likeliest sentence is plainly the better one to mark."""
    ours, theirs = other.named, best.named
    fits = dot(query.topic, ours) >= dot(query.topic, theirs) - FOR_FIGURE
    if fits and gives_figure(query, other.part.normal) > gives_figure(query, best.part.normal):
        return not _is_under_another_item(other.quote, best.quote)
    named = list(compress(zip(ours, theirs, strict=True), query.asked))
    # It has the very word, and the best only a related one: no other holiday stands in for 春节.
    surer = any(own == 1 and 0 < rival < LOOSE for own, rival in named)
    # "And the 201?" still asks for what the question before it did.
    resumes = query.swaps and dot(query.earlier, ours) > dot(query.earlier, theirs) + AS_WELL
    gives = query.kind.is_given_by
    return (
        (surer or resumes)
        and all(own >= rival for own, rival in named)
        and gives(other.part.normal) >= gives(best.part.normal)
    )


def _is_under_another_item(other: Quote, best: Quote) -> bool:
    first, last = sorted([other.start, best.start])
    is_nested = other.passage is best.passage and other.passage.text.endswith("  ", 0, other.start)
    return is_nested and bool(re.search(r"\n\S", other.passage.text[first : last + 1]))


def _is_plain(query: Query, best: Sentence) -> bool:
    """Whether it is the figure or the row asked for, beside which another would only mislead."""
    covers = dot(query.topic if query.swaps else query.asked, best.named) >= PLAIN
    is_exact = gives_figure(query, best.part.normal) or rows.is_row(best)
    return covers and is_exact and not any(query.story)


def _says_less(query: Query, other: Sentence, best: Sentence) -> bool:
    """Whether the best covers most of the question, and the other only a part of the same."""
    shares = query.asked if query.swaps else query.topic
    covers = dot(shares, best.named)
    together = dot(shares, either(other.named, best.named))
    return covers >= MOST and dot(shares, other.named) < covers and together < covers + LITTLE


def _adds(query: Query, other: Sentence, best: Sentence) -> bool:
    """A translation of the answer adds nothing, and nor does a row that fits the question less."""
    if rows.is_row(best) and rows.is_row(other) and rows.fits_less(query, other, best):
        return False
    same_document = other.reading.passage.source == best.reading.passage.source
    return same_document or other.reading.language == best.reading.language


def quote(needed: Iterable[Sentence], welcome: Iterable[Sentence]) -> list[Quote]:
    """Each sentence with its conditions; those that are only welcome, while there is room."""
    chosen: dict[str, tuple[Reading, set[int]]] = {}
    said: set[str] = set()
    room = ANSWER_BYTES
    for must, (reading, at) in [*((True, s) for s in needed), *((False, s) for s in welcome)]:
        passage, spans = reading.passage, reading.spans
        kept = chosen.get(passage.id, (reading, set()))[1]
        sections = {section_key(r.passage) for r, _ in chosen.values()} | {section_key(passage)}
        if not must and not kept and len(sections) > MAX_SECTIONS:
            continue
        if not must and at not in kept and spans[at][1] - spans[at][0] > room:
            continue
        new = [
            index
            for index in with_conditions(passage.text, spans, at)
            if index not in kept and not reading.barred[index]
        ]
        size = sum(len(passage.text[slice(*spans[index])].encode()) + 1 for index in new)
        normals = {reading.sentences[index].normal.replace(" ", "") for index in new}
        if not normals <= said and (must or size <= room):
            room -= size
            said |= normals
            chosen[passage.id] = reading, kept.union(new)
    return [
        q for reading, kept in chosen.values() for q in joined(reading.passage, reading.spans, kept)
    ]
