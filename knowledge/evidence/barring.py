"""Rules out what is said of the wrong thing, however well its words fit the question."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import mul

from knowledge import terms
from knowledge.evidence import codes
from knowledge.evidence.concepts import concepts_of
from knowledge.evidence.editions import is_edition, stated_start, wanted_edition
from knowledge.evidence.matching import Reading, dot, either, titles_of
from knowledge.evidence.places import contrast, holds, path_of, tokens_of
from knowledge.evidence.qualifiers import asks_of_another
from knowledge.evidence.query import Query
from knowledge.index.reader import Reader
from knowledge.index.tags import work_tag
from knowledge.normalising import normalise, squashed

QUARTERS = frozenset({"q1", "q2", "q3", "q4"})
NAMED = 0.7  # of what a follow-up swaps in
AS_GOOD = 0.15  # of the question, that the wanted edition may lack beside another


def bar(reader: Reader, query: Query, readings: Sequence[Reading]) -> None:
    if query.codes:
        _follow_codes(query, readings)
    _follow_editions(reader, query, readings)
    barred = _other_places(query, readings) + _before_the_swap(query, readings)
    barred += [reading for reading in readings if asks_of_another(query, reading)]
    if name := query.scope.unknown_file:
        barred += [r for r in readings if name not in squashed(r.passage.text + r.passage.heading)]
    for reading in barred:
        reading.barred = [True] * len(reading.barred)


def _before_the_swap(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """Asked "and meals?", the passage that answered on hotels fits the conversation best."""
    if not query.swaps:
        return []
    silent = [reading for reading in readings if not dot(query.asked, reading.anywhere)]
    return silent if any(dot(query.asked, r.anywhere) > NAMED for r in readings) else []


def _follow_codes(query: Query, readings: Sequence[Reading]) -> None:
    """Bar what is about a neighbour. What is about the code names it, even if it says "it"."""
    titles = list(map(titles_of, readings))
    sentences = [[sentence.normal for sentence in reading.sentences] for reading in readings]
    unknown = not any(codes.subject("\n".join(t), query.codes, False) for t in titles + sentences)
    unknown &= not query.codes <= QUARTERS  # which a table of dates need not name
    pieces = {piece for code in query.codes for piece in terms.words(code)}
    of_code = [float(concept.word in pieces) for concept in query.concepts]
    not_digits = [not (c.word in pieces and c.word.isdigit()) for c in query.concepts]
    for reading, above, texts in zip(readings, titles, sentences, strict=True):
        subjects = codes.subjects(query.codes, above, texts, strict=unknown)
        reading.barred = [subject is False for subject in subjects]
        for sentence, subject in zip(reading.sentences, subjects, strict=True):
            others = list(map(mul, sentence.named, not_digits))  # the 1 of T1 is not any 1
            sentence.named = either(others, of_code) if subject else others
        others = list(map(mul, reading.anywhere, not_digits))
        reading.anywhere = either(others, of_code) if any(subjects) else others


def _follow_editions(reader: Reader, query: Query, readings: Sequence[Reading]) -> None:
    """Bar all editions but the one wanted, which speaks for the date asked about. Another still
    answers what that does not speak of: dated files may as well be the minutes of two meetings."""
    works = defaultdict(list)
    for reading in readings:
        if is_edition(reading.passage.source):
            works[work_tag(reading.passage.source)].append(reading)
    for editions in works.values():
        if len(sources := {reading.passage.source for reading in editions}) == 1:
            continue
        wanted, dated_by = wanted_edition(reader, sources, query.text)
        _credit(query, editions, dated_by)
        best = max(editions, key=lambda reading: dot(query.topic, reading.anywhere))
        least = dot(query.topic, best.anywhere) - AS_GOOD
        able = {r.passage.source for r in editions if dot(query.topic, r.anywhere) >= least}
        if wanted and wanted not in able and not _rewrites(reader, wanted, best, editions):
            wanted = wanted_edition(reader, able, query.text).source
        for reading in editions:
            looks_back = not wanted and dated_by in normalise(reading.passage.text)
            if reading.passage.source != wanted and not looks_back:
                reading.barred = [True] * len(reading.barred)


def _rewrites(reader: Reader, wanted: str, old: Reading, editions: Sequence[Reading]) -> bool:
    """Whether it took effect, as minutes never do, and has its own text for the old section."""
    headings = {r.heading.normal for r in editions if r.passage.source == wanted and r.title.normal}
    return old.heading.normal in headings and bool(stated_start(reader, wanted))


def _credit(query: Query, readings: Sequence[Reading], words: str) -> None:
    """Count these words of the question as named by the passages' headings."""
    keys = {concept.key for concept in concepts_of(words)}
    named = [float(concept.key in keys) for concept in query.concepts]
    for concept in compress(query.concepts, named):
        concept.known = 1.0
    for reading in readings:
        reading.above = either(reading.above, named)
        reading.anywhere = either(reading.anywhere, named)


def _other_places(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """Asked about 深圳/福利.md, 上海/福利.md does not answer, unless it speaks of 深圳 too."""
    paths = {reading.passage.source: path_of(reading.passage.source) for reading in readings}
    said = tokens_of(normalise(query.text))
    barred, shared = [], set(said).intersection
    for one in [source for source, path in paths.items() if any(map(shared, path))]:
        for other, path in paths.items():
            own, others = contrast(paths[one], path)
            if own and holds(said, own) and not holds(said, others):
                texts = ((r, r.passage.text) for r in readings if r.passage.source == other)
                barred += [r for r, t in texts if not holds(tokens_of(normalise(t)), own)]
    return barred
