"""The measures by which an answer is given or refused."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log1p
from operator import mul

from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.features import Features, named_in
from knowledge.evidence.matching import Reading, Row, dot
from knowledge.evidence.query import Query
from knowledge.evidence.rarity import rarity
from knowledge.evidence.rows import key_is_missing
from knowledge.evidence.sections import section_key
from knowledge.evidence.wording import FIGURE_KINDS

TINY, FEW = 30, 8  # passages in a folder that is half tiny, and in one that is as tiny as any
VERB = 0.8  # of a word's senses
WHOLE = 0.75  # of the question
SURE = 0.7  # a form less sure helps to find a passage, but is little proof that it answers


def answer_features(query: Query, ranked: Sequence[Candidate]) -> Features:
    """Empty if there is no sentence to answer with."""
    if not ranked or not any(ranked[0].sentences):
        return {}
    best, reading = ranked[0], ranked[0].reading
    sentence = Sentence(reading, best.sentences.index(max(best.sentences)))
    if key_is_missing(query, sentence, ranked):
        return {}
    source, section = reading.passage.source, section_key(reading.passage)
    # Another passage that names all the same is a copy or a conflict, and no cause for doubt.
    whole = dot(query.asked, sentence.named) >= WHOLE
    twins = [whole and c.reading.anywhere == reading.anywhere for c in ranked]
    kin, near, others = [], [], []
    for candidate, twin in zip(ranked, twins, strict=True):
        if twin or candidate.reading.passage.source == source:
            kin.append(candidate)
        elif candidate.reading.language in (reading.language, query.language):
            others.append(candidate.reading)
        if twin or section_key(candidate.reading.passage) == section:
            near.append(candidate)
    rival = max([dot(query.topic, other.anywhere) for other in others], default=0)
    last = min(candidate.reading.score for candidate in ranked) * (len(ranked) > FEW)
    wants_figure = query.kind.name in FIGURE_KINDS
    gives = reading.gives[sentence.at]
    return {
        # How far it stands out.
        "merit": best.merit,
        "section_chance": sum(candidate.chance for candidate in near),
        "document_chance": sum(candidate.chance for candidate in kin),
        "sentence_chance": max(best.sentences),
        "lead": dot(query.topic, reading.anywhere) - rival,
        "score_last": last / (reading.score or 1),
        # Whether it is the kind of thing asked for.
        "gives_figure": wants_figure and gives,
        "plain_figure": wants_figure and gives and _names_each_thing(query, sentence),
        "lacks_figure": wants_figure and not gives,
        "passage_lacks_figure": wants_figure and not best.features["gives_kind"],
        **{name: best.features[name] for name in ("heading_filled", "phrases", "earlier")},
        **_covers(query, sentence, named_in([candidate.reading for candidate in kin])),
        **_of_question(query),
        **_of_language(query, reading, ranked),
        **_in_a_tiny_folder(query, reading.anywhere, wants_figure and not gives),
    }


def _names_each_thing(query: Query, sentence: Sentence) -> bool:
    """It may lack only light words, and a verb of one character: 放, in 春节放几天."""
    things = [
        sureness
        for c, share, sureness in zip(query.concepts, query.asked, sentence.named, strict=True)
        if share and not c.is_light and (len(c.word) > 1 or c.verb < VERB)
    ]
    return min(things, default=0) >= SURE and sentence.reading.language == query.language


def _covers(query: Query, sentence: Sentence, document: Row) -> Features:
    """What of the question the sentence, its passage, its document and the index hold or miss."""
    rarest, concepts = rarity(0, 0, query.size), query.concepts
    mass = [c.rarity * bool(s) / rarest for c, s in zip(concepts, query.asked, strict=True)]
    things = [weight * c.thing for weight, c in zip(mass, concepts, strict=True)]
    names = [weight > 0 and c.is_name for weight, c in zip(things, concepts, strict=True)]
    numbers = [weight * c.word[0].isdigit() for weight, c in zip(mass, concepts, strict=True)]
    passage, index = sentence.reading.anywhere, [concept.known for concept in concepts]
    known_things = [
        weight * (sureness == 1) for weight, sureness in zip(things, index, strict=True)
    ]
    return {
        "sentence_covers_mass": log1p(dot(mass, sentence.named)),
        "sentence_misses_mass": log1p(dot(mass, _absent(sentence.named))),
        "passage_covers_surely": dot(query.asked, [sureness >= SURE for sureness in passage]),
        "passage_misses_qualifier": max(_qualifiers_missed(query, things, passage), default=0),
        "passage_misses_number": max(map(mul, numbers, _absent(passage))),
        "passage_misses_known_thing": max(map(mul, known_things, _absent(passage))),
        "document_covers": dot(query.topic, document),
        "document_covers_mass": log1p(dot(mass, document)),
        "document_misses_mass": log1p(dot(mass, _absent(document))),
        "index_covers": dot(query.topic, index),
        "index_misses_thing": max(map(mul, things, _absent(index))),
        "index_misses_name": max(map(mul, names, _absent(index))),
    }


def _qualifiers_missed(query: Query, weights: Row, named: Row) -> Iterator[float]:
    """The weight of "parental", where a passage has only the "leave" that follows it."""
    absent = _absent(named)
    for at, (word, thing) in enumerate(pairwise(query.concepts)):
        if 0 <= thing.start - word.start - len(word.word) <= 1:
            yield weights[at] * absent[at] * named[at + 1]


def _absent(named: Row) -> Row:
    return [min(1, 1.25 * (1 - sureness)) ** 2 for sureness in named]


def _of_question(query: Query) -> Features:
    return {
        "concepts": log1p(sum(map(bool, query.asked))),
        "one_concept": max(query.topic) > WHOLE,
        "chinese": query.language == "zh",
        "light_words": dot(query.asked, [concept.is_light for concept in query.concepts]),
        "only_keywords": query.kind.name == "keywords",
        "leaning": query.leaning,
        "swaps": query.swaps,
        "wants_fact": query.kind.name in ("person", "place", "thing"),
        "folder_size": log1p(max(query.size, FEW)),
    }


def _of_language(query: Query, reading: Reading, ranked: Sequence[Candidate]) -> Features:
    """An answer in another language is suspect where the question's own had passages to offer."""
    foreign = reading.language != query.language
    native = sum([c.reading.language == query.language for c in ranked]) / len(ranked)
    return {
        "foreign": foreign,
        "foreign_misses_word": foreign * max(map(mul, query.asked, _absent(reading.anywhere))),
        "foreign_among_native": foreign * native,
        "tiny_foreign": _tininess(query) * foreign,
        "tiny_foreign_among_native": (query.size < 2 * TINY) * foreign * (native > 0),
    }


def _tininess(query: Query) -> float:
    """From 0 to 1. A tiny folder's counts say little, and its best passage has few rivals."""
    return TINY / (TINY + max(query.size, FEW))


def _in_a_tiny_folder(query: Query, named: Row, lacks_figure: bool) -> Features:
    tiny, concepts = _tininess(query), query.concepts
    unsure = [
        concept
        for concept, share, sureness in zip(concepts, query.asked, named, strict=True)
        if share and sureness < SURE and not concept.is_light
    ]
    things = [concept.thing * min(1, len(concept.word) / 2) for concept in unsure]
    unknown = [(concept.known < SURE) * (1 + concept.thing) / 2 for concept in concepts]
    return {
        "unsure_words": log1p(len(unsure)),
        "tiny_folder": tiny,
        "tiny_covers_surely": tiny * dot(query.asked, [sureness >= SURE for sureness in named]),
        "tiny_misses_word": tiny * max(map(mul, query.asked, _absent(named))),
        "tiny_misses_thing": tiny * max(things, default=0),
        "tiny_unknown": tiny * dot(query.asked, unknown),
        "tiny_lacks_figure": tiny * lacks_figure,
        "tiny_wants_ruling": tiny * (query.kind.name == "yes_no"),
    }
