"""A claim's words, each with its weight and the ways in which the sources may put it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from agent.check.reading import stem
from knowledge import terms
from knowledge.evidence import lexicon
from knowledge.evidence.wording import GRAMMAR
from knowledge.normalising import HAN, normalise

COMMONEST = 7.0  # on the Zipf scale: a word this common weighs nothing
LEAST_SURE = 0.5  # of a translation or a synonym

# They join an answer's sentences or sums, or point at its sources, and claim nothing themselves.
_CONNECTIVES = frozenset(
    """
    according accordingly additional additionally although based besides consequently details
    document documents etc example finally first following further furthermore generally hence
    here however important include includes including indeed information instance like mainly
    means mentioned moreover namely next note overall per please provided regarding said says
    second source specifically stated states still summary text therefore third though thus
    typically usually various while altogether equals leaves left remain remaining sum total
    例如 比如 譬如 比如说 首先 其次 最后 再次 另外 此外 同时 其中 包括 包含 主要 因此 因而
    从而 于是 总之 总的来说 综上所述 具体 具体来说 也就是说 即 之所以 是因为 原因 为了 不仅
    而且 并且 并 但 不过 然而 虽然 尽管 反而 则 却 接下来 接着 随后 根据 据 按照 依据 文档
    资料 规定 显示 表明 指出 提到 通常 一般 一般来说 等 等等 方面 情况 进行 通过 作为 具有
    属于 相关 有关 一定 已经 曾 曾经 分别 以下 如下 下列 注意 共 一共 总共 共计 合计 总计 剩
    还剩 剩余 除 外 一 部 句 款 种 中 上 下 内 时 后
    """.split()  # noqa: SIM905
)
_BOUNDS = {"fewer", "least", "less", "maximum", "minimum", "more", "most"}  # judged as qualifiers
_EMPTY = GRAMMAR | _CONNECTIVES | _BOUNDS
EMPTY_STEMS = frozenset(stem(word) for word in _EMPTY if word.isascii())
_TOKEN = rf"{HAN}+|{terms.WORD}"


@dataclass(slots=True)
class Word:
    text: str  # in English, its stem
    entry: lexicon.Entry
    weight: float  # the rarer, the more
    terms: frozenset[str]  # by which the sources have it, or something that means the same
    sureness: float = 1  # that these mean it: 1 for the word itself, 0 if the sources lack it

    def held_by(self, terms: Set[str]) -> float:
        return self.sureness if self.terms <= terms else 0.0


def weight_of(words: Sequence[Word]) -> float:
    return sum([word.weight for word in words])


def held(words: Sequence[Word], terms: Set[str]) -> float:
    """The weight of those words that a text with these terms has."""
    return sum([word.weight * word.sureness for word in words if word.terms <= terms])


def words_in(text: str, sources: Sequence[Set[str]]) -> list[Word]:
    """`sources` are the terms of each source."""
    return [
        word if any(map(word.terms.issubset, sources)) else _nearest_form(word, sources)
        for token in re.findall(_TOKEN, normalise(text))
        if token not in _EMPTY
        for word in _words_of(token)
    ]


@lru_cache(maxsize=1 << 13)
def _words_of(token: str) -> list[Word]:
    """An English word's stem, or the words of a run of Chinese."""
    if terms.is_chinese(token):
        return [_word(each) for each in lexicon.segment(token) if each not in _EMPTY]
    return [_word(stem(token))]


@lru_cache(maxsize=1 << 13)
def _word(text: str) -> Word:
    entry = lexicon.find(text) or lexicon.UNKNOWN
    return Word(text, entry, max(COMMONEST - entry.zipf, 0.0), _terms_of(text))


def _nearest_form(word: Word, sources: Sequence[Set[str]]) -> Word:
    def is_held(form: str) -> bool:
        return any(map(_terms_of(form).issubset, sources))

    found, best = word.terms, 0.0
    for form, sureness in word.entry.links().items():
        if sureness >= max(LEAST_SURE, best) and is_held(form):
            found, best = _terms_of(form), sureness
    if not best and terms.is_chinese(word.text):  # 休假 is half of 假期
        shared = frozenset(filter(is_held, word.text))
        found, best = shared or found, len(shared) / len(word.text) / 2
    return Word(word.text, word.entry, word.weight, found, best)


@lru_cache(maxsize=1 << 14)
def _terms_of(form: str) -> frozenset[str]:
    return frozenset(terms.pairs(form) or form if terms.is_chinese(form) else form.split())
