"""The things that a text speaks of, each with every way in which a passage may name it."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise

from knowledge import terms
from knowledge.evidence import lexicon, spelling
from knowledge.evidence.wording import GRAMMAR, LIGHT
from knowledge.normalising import HAN, normalise

LONE_CHARACTER = 0.65  # of a translation's sureness
JOINED = 0.95
LONGEST_IDIOM = 3  # words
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
    def thing(self) -> float:
        """From 0 to 1. A thing that a text lacks is just not there. A verb is often put in other
        words, and a number is mostly the asker's own: a $12 lunch."""
        return 0 if self.word[0].isdigit() else 1 - self.verb

    @property
    def is_name(self) -> bool:
        return self.entry.is_name or self.entry.zipf < 2.5

    @property
    def is_light(self) -> bool:
        """Whether people ask with it, and an answer need not repeat it."""
        return self.entry.is_chatter or self.word in LIGHT

    def widen(self) -> None:
        """Add its translations, synonyms, parts and other spellings."""
        # A lone character stands in many words: 带, for "bring", also in 带薪.
        lone = LONE_CHARACTER if self.key.isascii() else 1
        self.add({f: s * lone if len(f) == 1 else s for f, s in self.entry.links().items()})
        self.add(spelling.other_forms(self.word, self.key, self.entry.zipf))

    def forms_in(self, text: str, least: float) -> list[str]:
        """Those at least so sure that a `searchable` text holds."""
        return [form for form, sure in self.forms.items() if sure >= least and probe(form) in text]

    def add(self, forms: Mapping[str, float]) -> None:
        own = self.forms
        own |= {form: sureness for form, sureness in forms.items() if sureness > own.get(form, 0)}


def concepts_of(normal: str) -> list[Concept]:
    """A normalised text's words in order, but for those that are only grammar."""
    return [concept for run in _runs(normal, ()) for concept in run if concept.word not in GRAMMAR]


def concepts_asked(normal: str, used: Container[str] = ()) -> tuple[list[Concept], list[str]]:
    """The same with what their idioms mean, and the phrases: each word or character with the next.
    `used` holds the pairs of characters that the documents are known to use."""
    concepts, phrases, english = [], [], []
    for run in _runs(normal, used):
        concepts += run
        if not terms.is_chinese(run[0].word):
            english += run
            continue
        _share_idioms(run, "")
        text = "".join([" " if c.word in GRAMMAR and c.word[1:] else c.word for c in run])
        phrases += [pair for pair in terms.pairs(text) if " " not in pair and set(pair) - GRAMMAR]
    indexed = [concept for concept in english if concept.word not in terms.UNINDEXED]
    _share_idioms(indexed, " ")
    phrases += [f"{a.key} {b.key}" for a, b in pairwise(indexed) if not {a.word, b.word} <= GRAMMAR]
    for first, second in pairwise(english):  # "check in" and "wi-fi" are also written as one word
        may_join = second.word in _PARTICLES or second.word not in GRAMMAR
        if may_join and (first.word + second.word).isalpha():
            joined = terms.stem(first.word + second.word)
            phrases += [joined] * (second.word in _PARTICLES)
            if second.word not in GRAMMAR and lexicon.find(joined):
                first.add({joined: JOINED})
                second.add({joined: JOINED})
    return [concept for concept in concepts if concept.word not in GRAMMAR], phrases


def _runs(normal: str, used: Container[str]) -> Iterator[list[Concept]]:
    """The words of each run of Chinese together, and each other word alone."""
    for token in re.finditer(_TOKEN, normal):
        if terms.is_chinese(token[0]):
            words = _words(token[0], used)
            starts = accumulate(map(len, words), initial=token.start())
            yield list(map(_concept, words, words, starts))
        else:
            yield [_concept(token[0], terms.stem(token[0]), token.start())]


def _concept(word: str, key: str, start: int) -> Concept:
    return Concept(word, key, lexicon.find(key) or lexicon.UNKNOWN, start, {key: 1.0})


def _share_idioms(concepts: Sequence[Concept], space: str) -> None:
    """A few words together may have links of their own, as "let go" and 不想干 have."""
    for start, first in enumerate(concepts):
        words = first.key
        for stop, last in enumerate(concepts[start + 1 : start + LONGEST_IDIOM], start + 2):
            words += space + last.key
            if not lexicon.opens_a_word(words):
                break
            if entry := lexicon.find(words):
                for concept in concepts[start:stop]:
                    concept.add({**entry.related(), **entry.links()})


def _words(run: str, used: Container[str]) -> list[str]:
    """What the lexicon leaves in pieces may be one word: a name written by its sound, or two
    characters that the documents use together."""
    words: list[str] = []
    for word in lexicon.segment(run, used):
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


@lru_cache(maxsize=1 << 15)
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
