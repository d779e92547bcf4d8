"""The words that a document may use where a person uses this one: "terminate" for "fired"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from fitting.lexicon.links import SERIES, Links, link
from fitting.lexicon.sources import key, senses, wordnet_pairs
from knowledge.terms import is_chinese

NEIGHBOURS, LEAST_COSINE, SUREST_NEIGHBOUR = 50, 0.35, 0.5
UNKNOWN_COSINE = 0.3
# How surely each of WordNet's relations stands for a word: at least, more if the senses are the
# usual ones, and more if the words' vectors are close.
RELATIONS = {
    "inflection": (0.9, 0, 0),
    "derivation": (0.4, 0.2, 0.25),
    "synonym": (0.2, 0.25, 0.35),
    "kind": (0.05, 0.2, 0.35),
}

Vectors = dict[str, np.ndarray]


def related_words(meaning: Vectors, usage: Vectors, wordnet: Path, names: dict[str, bool]) -> Links:
    """The two kinds of vector err in different ways, so their cosines are averaged."""
    blank = np.zeros_like(next(iter(usage.values())))
    joint = {w: np.r_[v, usage.get(w, blank)].astype(np.float32) for w, v in meaning.items()}

    def cosine(one: str, other: str) -> float:
        return float(joint[one] @ joint[other]) / 2 if one in joint else UNKNOWN_COSINE

    related: Links = defaultdict(dict)
    plain = [w for w in joint if not names.get(w) and not re.fullmatch(SERIES, w)]
    for chinese in (True, False):
        for one, other, close in _neighbours([w for w in plain if is_chinese(w) == chinese], joint):
            link(related, one, other, min(close - 0.2, SUREST_NEIGHBOUR))
    for one, other, relation, usual in wordnet_pairs(wordnet):
        if re.fullmatch("[a-z]+(_[a-z]+)?", one) and key(other) in joint:
            one, other = key(one), key(other)
            least, by_use, by_vector = RELATIONS[relation]
            sureness = least + by_use * usual**0.5 + by_vector * cosine(one, other)
            if (one in joint or " " in one) and sureness > 0.3:
                link(related, one, other, sureness)
    glossed = defaultdict(set)
    for word, name, _, stems in senses():
        if stems and len(word) > 1 and not name:
            glossed[tuple(stems)].add(word)
    for alike in glossed.values():
        for one, other in permutations(alike, 2):
            if other in joint:
                link(related, one, other, min(0.2 + 0.5 * cosine(one, other), 0.6))
    return related


def _neighbours(words: list[str], joint: Vectors) -> Iterator[tuple[str, str, float]]:
    matrix = np.array([joint[word] for word in words])
    for start in range(0, len(words), 1000):
        for word, row in zip(
            words[start:], matrix[start : start + 1000] @ matrix.T / 2, strict=False
        ):
            close = np.flatnonzero(row > LEAST_COSINE)
            for at in close[np.argsort(-row[close])][: NEIGHBOURS + 1]:
                yield word, words[at], float(row[at])
