"""The things that a text speaks of, each with every way in which a passage may name it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from knowledge import terms
from knowledge.evidence import lexicon, spelling
from knowledge.evidence.wording import GRAMMAR, LIGHT
from knowledge.normalising import HAN, normalise

LONE_CHARACTER = 0.65  # of a translation's sureness
_TOKEN = f"{HAN}+|{terms.WORD}"
_NOT_CHINESE = re.compile("[a-z0-9\xdf-\u052f][!-\u052f]*")
_PARTICLES = frozenset({"in", "out", "up", "off", "on"})


@dataclass(slots=True)
class Concept:
    word: str  # as it was written, normalised
    key: str  # as it is indexed
    entry: lexicon.Entry
    start: int  # in the normalised text
    forms: dict[str, float]  # each with how surely it means this, from 0 to 1
    rarity: float = 1.0
    known: float = 0.0  # the surest of its forms that any passage holds
    counts: dict[str, int] = field(default_factory=dict)  # passages that hold each of those

    @property
    def verb(self) -> float:
        """From 0 to 1, how likely it is to be one."""
        return 1 if self.word.endswith(("ed", "ly")) else self.entry.verb

    @property
    def is_name(self) -> bool:
        return self.entry.is_name or self.entry.zipf < 2.5

    def widen(self) -> None:
        """Add its translations, synonyms, parts and other spellings."""
        # A lone character stands in many words: 带, for "bring", also in 带薪.
        lone = LONE_CHARACTER if self.key.isascii() else 1
        self.add({f: s * lone if len(f) == 1 else s for f, s in self.entry.links().items()})
        self.add(spelling.other_forms(self.word, self.key, self.entry.zipf))

    def add(self, forms: Mapping[str, float]) -> None:
        self.forms |= {f: sure for f, sure in forms.items() if sure > self.forms.get(f, 0)}


def concepts_of(normal: str, used: Container[str] = ()) -> tuple[list[Concept], list[str]]:
    """A normalised text's concepts in order, and its phrases: each word or character with the
    next. `used` holds the pairs of characters that the documents are known to use."""
    tokens = [(match[0], match.start()) for match in re.finditer(_TOKEN, normal)]
    runs = [token for token, _ in tokens if terms.is_chinese(token)]
    english = [token for token, _ in tokens if not terms.is_chinese(token)]
    keys = {word: terms.stem(word) for word in english}
    indexed = [word for word in english if word not in terms.UNINDEXED]
    phrases = [f"{keys[a]} {keys[b]}" for a, b in pairwise(indexed) if not {a, b} <= GRAMMAR]
    # "check in" and "wi-fi" are also written as one word.
    joined = {(a, b): terms.stem(a + b) for a, b in pairwise(english) if (a + b).isalpha()}
    possible = [word for run in runs for word in lexicon.possible_words(run)]
    entries = lexicon.look_up({*possible, *phrases, *keys.values(), *joined.values()})
    phrases += [word for (_, second), word in joined.items() if second in _PARTICLES]

    concepts = []
    for token, start in tokens:
        words = [token] if token in keys else _words(token, entries, used)
        for word in words:
            key = keys.get(word, word)
            if word not in GRAMMAR:
                entry = entries.get(key, lexicon.UNKNOWN)
                concepts.append(Concept(word, key, entry, start, {key: 1.0}))
            start += len(word)
        if token not in keys:
            pairs = terms.pairs("".join(" " if w in GRAMMAR and w[1:] else w for w in words))
            phrases += [pair for pair in pairs if " " not in pair and not set(pair) <= GRAMMAR]
    by_word = {concept.word: concept for concept in reversed(concepts)}
    for first, second in pairwise(indexed):
        # Two words may have links of their own, as "annual leave" and "from home" have.
        phrase = entries.get(f"{keys[first]} {keys[second]}", lexicon.UNKNOWN)
        shared = {**phrase.related(), **phrase.links()}
        if joined.get((first, second)) in entries and second not in GRAMMAR:
            shared[joined[first, second]] = 0.95
        for word in by_word.keys() & {first, second}:
            by_word[word].add(shared)
    return concepts, phrases


def _words(run: str, entries: dict[str, lexicon.Entry], used: Container[str]) -> list[str]:
    """What the lexicon leaves in pieces may be one word: a name written by its sound, or two
    characters that the documents use together."""
    words: list[str] = []
    for word in lexicon.segment(run, entries, used):
        last = words[-1] if words else ""
        both = last + word
        foreign = spelling.is_by_sound(both) and min(len(last), len(word)) == 1
        coined = both in used and GRAMMAR.isdisjoint(both) and LIGHT.isdisjoint(both)
        if last and (foreign or coined):
            words[-1] = both
        else:
            words.append(word)
    return words


def form_of(phrase: str) -> str:
    """A phrase as a concept's form: its Chinese if it has any, else its stems."""
    normal = normalise(phrase)
    stems = [terms.stem(word) for word in terms.words(normal) if word not in terms.UNINDEXED]
    return "".join(re.findall(HAN, normal)) or " ".join(stems)


def index_terms_of(form: str) -> list[str]:
    """The terms that every passage with this form is indexed by."""
    return terms.pairs(form) if len(form) > 2 and terms.is_chinese(form) else form.split()


def searchable(normal: str) -> str:
    """A normalised text as a string in which any `probe` is found by a plain substring test."""
    if normal.isascii():
        return f" {terms.stems_of(normal.split())} "
    return f" {terms.stems_of(_NOT_CHINESE.findall(normal))} {normal.replace(' ', '')}"


def probe(form: str) -> str:
    return form if terms.is_chinese(form) else f" {form} "
