"""A word's translations and synonyms.

CC-CEDICT says which words may translate each other. A multilingual model says which of those
senses are the usual ones, and adds weaker links to words that are merely close.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import permutations, product
from pathlib import Path

import numpy as np

from fitting.lexicon.sources import key, senses
from knowledge.terms import is_chinese

EVERYDAY = Path(__file__).with_name("synonyms.txt")
EVERYDAY_WORD, EVERYDAY_PART = 0.851, 0.701  # odd, so that these links are known and always kept
NEIGHBOURS = 12
TRANSLATIONS, SYNONYMS = 10, 5  # links kept for each word
SERIES = (
    r"[第周]?[一二两三四五六七八九十百千万]+[天日周月年个次]?|(星期|礼拜|周)[一二三四五六日天]|\w+day"
    r"|two|three|four|five|six|seven|eight|nine|ten|first|second|third|\w+teen"
)

Links = defaultdict[str, dict[str, float]]


def verbs() -> dict[str, float]:
    """For each word, the share of its senses that are verbs."""
    uses = defaultdict(list)
    for word, _, verb, stems in senses():
        uses[word].append(verb)
        if len(stems) == 1 or (verb and len(stems) == 2):
            uses[stems[0]].append(verb)
    return {word: sum(flags) / len(flags) for word, flags in uses.items()}


def link(links: Links, one: str, other: str, strength: float) -> None:
    links[one][other] = max(strength, links[one].get(other, 0))


def dictionary_links(links: Links, vector: dict[str, np.ndarray]) -> dict[str, bool]:
    """Adds translations, and synonyms that share one. Gives the words, and which are only names."""

    def closeness(one: str, other: str, unknown: float) -> float:
        if one not in vector or other not in vector:
            return unknown
        return float(np.clip((vector[one] @ vector[other] - 0.35) / 0.5, 0, 1))

    names: dict[str, bool] = {}
    alike = defaultdict(set)
    for word, name, _, stems in senses():
        names[word] = name and names.get(word, True)
        if not 0 < len(stems) <= 4:
            continue
        if len(stems) == 2:
            link(links, word, " ".join(stems), 0.9)
            link(links, " ".join(stems), word, 0.85 if word in vector else 0.75)
        for part in stems:
            close = closeness(word, part, 0.5)
            whole = len(stems) == 1
            strength = 0.55 + 0.4 * close if whole else 0.52 - 0.07 * len(stems) + 0.4 * close
            link(links, word, part, max(strength, 0.7 * name))
            link(links, part, word, strength * (0.85 if len(word) == 1 else 1))
        if not name and word in vector:
            alike[" ".join(stems)].add(word)
            if len(stems) == 1:
                alike[word].add(stems[0])
    for group in alike.values():
        for one, other in permutations(group, 2):
            if (close := closeness(one, other, 0)) > 0.3:
                link(
                    links,
                    one,
                    other,
                    (0.2 + 0.6 * close) * (0.75 if min(map(len, (one, other))) == 1 else 1),
                )
    return names


def neighbour_links(links: Links, vector: dict[str, np.ndarray], names: dict[str, bool]) -> None:
    """Adds close words. A word that is close to everything has to be closer still."""
    sides = [[word for word in vector if is_chinese(word) == side] for side in (True, False)]
    nearest = {}
    for rows in sides:
        for columns in sides:
            matrix = np.array([vector[word] for word in columns]).T
            for start in range(0, len(rows), 2000):
                block = rows[start : start + 2000]
                cosines = np.array([vector[word] for word in block]) @ matrix
                for word, row in zip(block, cosines, strict=True):
                    best = np.argpartition(-row, NEIGHBOURS)[:NEIGHBOURS]
                    nearest[word, is_chinese(columns[0])] = {columns[i]: row[i] for i in best}
    crowd = {place: min(found.values()) for place, found in nearest.items()}
    for (word, side), found in nearest.items():
        across = side != is_chinese(word)
        for other, cosine in found.items():
            lead = cosine - (crowd[word, side] + crowd[other, is_chinese(word)]) / 2
            # Monday is close to Tuesday, and Beijing to Shanghai, but no answer for it.
            if cosine < 0.6 or any(names.get(w) or re.fullmatch(SERIES, w) for w in (word, other)):
                continue
            strength = min(cosine - 0.5 + 1.5 * lead, 0.75) if across else cosine - 0.55 + lead
            link(links, word, other, float(strength if across else min(strength, 0.55)))


def part_links(links: Links, words: Iterable[str], listed: Container[str]) -> None:
    """A Chinese word that CC-CEDICT lacks is translated by its parts: 黑豹 by 豹."""
    for word in words:
        if is_chinese(word) and word not in listed:
            for part in (word[:-1], word[1:], word[:2], word[-2:]):
                if part in listed and len(word) - len(part) <= len(part):
                    for other, strength in list(links[part].items()):
                        if not is_chinese(other) and strength > 0.7:
                            link(links, word, other, strength * (0.7 if len(part) > 1 else 0.5))


def everyday_links(links: Links, zipf: dict[str, float]) -> None:
    for line in EVERYDAY.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            alike, cases = ([*map(key, part.split())] for part in line.partition(">")[::2])
            zipf |= {word: 3.5 for word in alike if word not in zipf}
            for one, other in permutations(alike, 2):
                link(links, one, other, EVERYDAY_PART if len(other) == 1 else EVERYDAY_WORD)
            for general, case in product(alike, cases):
                link(links, general, case, EVERYDAY_PART)
                link(links, case, general, EVERYDAY_PART)


def likeliest(word: str, found: dict[str, float], zipf: dict[str, float]) -> dict[str, float]:
    """A few links in each language."""
    usable = [other for other in found if other != word and found[other] >= 0.25]
    usable.sort(key=lambda other: (-found[other] - 0.12 * min(zipf.get(other, 2), 4.5), other))
    same = [other for other in usable if is_chinese(other) == is_chinese(word)]
    foreign = [other for other in usable if other not in same]
    return {
        other: found[other]
        for side, most in ((foreign, TRANSLATIONS), (same, SYNONYMS))
        for at, other in enumerate(side)
        if at < most or found[other] in (EVERYDAY_WORD, EVERYDAY_PART)
    }
