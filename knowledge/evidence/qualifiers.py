"""What is said of the meal allowance is no answer on the taxi allowance.

A qualifier is the word before a thing that says which one is meant. The asker's may well be another
word for the document's, so its absence counts only in a few plain shapes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

from knowledge.document_names import path_words
from knowledge.evidence import lexicon
from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.concepts import Concept, concepts_of
from knowledge.evidence.matching import Reading, dot
from knowledge.evidence.places import contrast, is_proper_name, path_of
from knowledge.evidence.query import Query
from knowledge.evidence.wording import FIGURE, LIGHT

SURE, RELATED = 0.7, 0.5  # how surely a text names a word: as itself, and in other words
MOST_ASKED = 5  # concepts; in a longer question, one missing word says little
# Things of which a team has several, each with its own name and its own pages.
_KINDS = frozenset(
    """api app application branch cluster database gateway office pipeline portal server service
    system warehouse 仓库 分公司 办公室 园区 工厂 平台 应用 数据库 服务 服务器 系统 网关 门店
    集群""".split()  # noqa: SIM905
)


def asks_of_another(query: Query, reading: Reading) -> bool:
    """Whether its heading is a question on the VPN password, where the email password is asked."""
    heading = reading.heading
    if not heading.normal.endswith("?") or dot(query.asked, heading.named) < 0.4:
        return False
    things = {t.key for word, t in _unnamed(query, reading.anywhere, SURE) if word.verb < 0.8}
    return any(
        thing.key in things and word.verb < 0.8 and _is_rival(query, word, thing)
        for word, thing in pairwise(concepts_of(heading.normal) if things else ())
    )


def is_of_another(query: Query, best: Sentence, candidates: Sequence[Candidate]) -> bool:
    """Whether the question names a subject that the best sentence's document never does, and that
    document speaks of another of its kind."""
    source = best.reading.passage.source
    own = [c.reading for c in candidates if c.reading.passage.source == source]
    named = [max(column) for column in zip(*(reading.anywhere for reading in own), strict=True)]
    if _is_anothers_page(query, best.reading, named, candidates):
        return True
    solid = (c.word not in LIGHT for c in compress(query.concepts, query.asked))
    return sum(solid) <= MOST_ASKED and any(
        _names_a_rival(query, best.part.normal, thing)
        or (_is_one_of_a_kind(query, word, thing) and not _speaks_of_any(own, thing))
        for word, thing in _unnamed(query, named, RELATED)
    )


def _is_anothers_page(
    query: Query, reading: Reading, named: Sequence[float], candidates: Sequence[Candidate]
) -> bool:
    """Whether its path has a proper name, and the question has another: a place, where there are
    上海/福利.md and 北京/福利.md, or the name on the contract beside Northwind's."""
    asked = zip(query.concepts, query.asked, named, strict=True)
    missing = [concept for concept, share, sureness in asked if share and sureness < RELATED]
    source = reading.passage.source
    others = {candidate.reading.passage.source for candidate in candidates} - {source}
    if any(is_proper_name((concept.word,)) for concept in missing):
        apart = (contrast(path_of(source), path_of(other))[0] for other in others)
        return any(map(is_proper_name, apart))
    if not (rare := [concept.word for concept in missing if concept.is_name]):
        return False
    folder = source.rpartition("/")[0]
    beside = " ".join(path_words(other) for other in others if other.rpartition("/")[0] == folder)
    return any(word in beside for word in rare) and any(
        concept.is_name and concept.word not in beside and not _sureness(query, concept)
        for concept in concepts_of(path_words(source))
    )


def _names_a_rival(query: Query, sentence: str, thing: Concept) -> bool:
    """As its subject or, anywhere, as a set term: annual leave, 产假. One that names several gives
    only examples, and what stands before a Chinese verb is no qualifier."""
    if sentence.count(thing.word) != 1 or (thing.verb == 1 and not thing.word.isascii()):
        return False
    concepts = concepts_of(sentence)
    pairs = [pair for pair in pairwise(concepts) if pair[1].key == thing.key]
    rivals = [word for word, same in pairs if _is_rival(query, word, same)]
    compounds = (c for c in concepts if c.word != thing.word and c.word.endswith(thing.word))
    return (
        (bool(rivals) and rivals[0] is concepts[0])
        or bool(lexicon.look_up(f"{word.key} {thing.key}" for word in rivals))
        or any(not c.word.isascii() and _sureness(query, c) < SURE for c in compounds)
    )


def _unnamed(query: Query, named: Sequence[float], least: float) -> Iterator[tuple[Concept, ...]]:
    """The question's qualifiers that a text lacks, each with its thing."""
    asked = [
        (c, n) for c, n, share in zip(query.concepts, named, query.asked, strict=True) if share
    ]
    for (word, sureness), (thing, _) in pairwise(asked):
        if sureness < least and _qualifies(word, thing):
            yield word, thing


def _qualifies(word: Concept, thing: Concept) -> bool:
    beside = 0 <= thing.start - word.start - len(word.word) <= 1
    plain = word.word not in LIGHT and len(word.word) > 1 and word.word.isalpha()
    return beside and plain and not re.match(f"第?(?:{FIGURE})", word.word)  # 三天 names no kind


def _is_rival(query: Query, word: Concept, thing: Concept) -> bool:
    return _qualifies(word, thing) and _sureness(query, word) < SURE


def _sureness(query: Query, word: Concept) -> float:
    """That it means one of the question's words."""
    return max(concept.forms.get(word.key, 0) for concept in query.concepts)


def _is_one_of_a_kind(query: Query, word: Concept, thing: Concept) -> bool:
    """As in "restart the search service", but not "restart service"."""
    if word.word.isascii() and thing.word.isascii():
        return thing.word in _KINDS and bool(
            re.search(rf"(?i)\b(?:the|our) {word.word}", query.text)
        )
    return thing.word in _KINDS and word is query.concepts[0]


def _speaks_of_any(readings: Sequence[Reading], thing: Concept) -> bool:
    general = rf"(?:\b(?:an?|any|each|every|your) |所有|任何|[每各]个?){thing.word}|{thing.word}s\b"
    return any(re.search(general, part.normal) for r in readings for part in r.sentences)
