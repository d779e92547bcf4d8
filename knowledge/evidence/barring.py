"""Rules out what is said of the wrong thing, however well its words fit the question."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import eq, mul

from knowledge import terms
from knowledge.document_names import edition_of, squashed
from knowledge.evidence import codes, lexicon
from knowledge.evidence.concepts import Concept, concepts_of
from knowledge.evidence.editions import is_edition, same_work, wanted_edition
from knowledge.evidence.matching import Reading, dot, either, titles_of
from knowledge.evidence.query import Query
from knowledge.evidence.wording import LIGHT

AS_GOOD = 0.15  # of the question, that the wanted edition may lack beside another

Tokens = tuple[str, ...]  # words, and Chinese characters


def bar(query: Query, readings: Sequence[Reading]) -> None:
    if query.codes:
        _follow_codes(query, readings)
    barred = [*_other_editions(query, readings), *_other_places(query, readings)]
    barred += [reading for reading in readings if _asks_of_another(query, reading)]
    if name := query.scope.unknown_file:
        barred += [r for r in readings if name not in squashed(r.passage.text + r.passage.heading)]
    for reading in barred:
        reading.barred = [True] * len(reading.barred)


def _follow_codes(query: Query, readings: Sequence[Reading]) -> None:
    """Bar what is about a neighbour. What is about the code names it, even if it says "it"."""
    titles = list(map(titles_of, readings))
    sentences = [[sentence.normal for sentence in reading.sentences] for reading in readings]
    unknown = not any(codes.subject("\n".join(t), query.codes, False) for t in titles + sentences)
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


def _other_editions(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """An old edition still answers what the wanted one does not speak of: dated files may as well
    be the minutes of two meetings."""
    covers: dict[str, float] = {}
    for reading in readings:
        if is_edition(source := reading.passage.source):
            covers[source] = max(covers.get(source, 0), dot(query.topic, reading.anywhere))
    replaced = set()
    for source, cover in covers.items():
        able = [s for s in covers if covers[s] >= cover - AS_GOOD and same_work(source, s)]
        if len(able) > 1 and wanted_edition(able, query.text) != source:
            replaced.add(source)
    return [reading for reading in readings if reading.passage.source in replaced]


def _asks_of_another(query: Query, reading: Reading) -> bool:
    """Whether its heading is a question on the VPN password, where the email password is asked."""
    if not reading.heading.normal.endswith("?") or dot(query.asked, reading.heading.named) < 0.4:
        return False
    asked = [
        (c, n) for c, n, s in zip(query.concepts, reading.anywhere, query.asked, strict=True) if s
    ]
    qualified = {
        thing.key
        for (word, named), (thing, _) in pairwise(asked)
        if named < 0.7 and _qualifies(word, thing)
    }
    forms = {form for concept, _ in asked for form, sure in concept.forms.items() if sure >= 0.7}
    return any(
        thing.key in qualified and word.key not in forms and _qualifies(word, thing)
        for word, thing in pairwise(concepts_of(reading.heading.normal)[0] if qualified else ())
    )


def _qualifies(word: Concept, thing: Concept) -> bool:
    beside = 0 <= thing.start - word.start - len(word.word) <= 1
    return beside and word.word not in LIGHT and word.verb < 0.8 and len(word.word) > 1


def _other_places(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """Asked about 深圳/福利.md, 上海/福利.md does not answer, unless it speaks of 深圳 too."""
    paths = {reading.passage.source: _path(reading.passage.source) for reading in readings}
    said = _tokens(terms.normalise(query.text))
    barred = []
    for one in (source for source, path in paths.items() if any(map(set(said).intersection, path))):
        for other, path in paths.items():
            own, others = _contrast(paths[one], path)
            if own and _holds(said, own) and not _holds(said, others):
                texts = ((r, r.passage.text) for r in readings if r.passage.source == other)
                barred += [r for r, t in texts if not _holds(_tokens(terms.normalise(t)), own)]
    return barred


@lru_cache(maxsize=256)
def _path(source: str) -> tuple[Tokens, ...]:
    return tuple(map(_tokens, edition_of(source).work.split("/")))


def _tokens(normal: str) -> Tokens:
    return tuple(re.findall(f"{terms.HAN}|[a-z0-9]+", normal))


def _holds(text: Tokens, part: Tokens) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(text)} "


@lru_cache(maxsize=4096)
def _contrast(one: tuple[Tokens, ...], other: tuple[Tokens, ...]) -> tuple[Tokens, Tokens]:
    """What tells two paths apart, if they are alike but for that, or it is a proper name."""
    at = _shared(one, other)
    if at == min(len(one), len(other)):
        return (), ()
    name, rival = one[at], other[at]
    start = _shared(name, rival)
    end = _shared(name[start:][::-1], rival[start:][::-1])
    own, others = name[start : len(name) - end], rival[start : len(rival) - end]
    if not own or not others:
        return (), ()
    parallel = at + 1 < len(one) or 2 * (start + end) >= max(len(name), len(rival))
    if parallel and one[at + 1 :] == other[at + 1 :]:
        return (own, others) if len("".join(own)) > 1 else (name, rival)  # "b" alone is no name
    entries = lexicon.look_up(map("".join, (own, others)))
    return (own, others) if [e.is_name for e in entries.values()] == [True, True] else ((), ())


def _shared(one: Sequence[object], other: Sequence[object]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
