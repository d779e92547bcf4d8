"""Documents that say the like of different places or parties: 上海/福利.md and 深圳/福利.md."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq

from knowledge.document_names import edition_of
from knowledge.evidence import lexicon
from knowledge.normalising import HAN
from knowledge.terms import stem

Tokens = tuple[str, ...]  # words, and Chinese characters


@lru_cache(maxsize=4096)
def path_of(source: str) -> tuple[Tokens, ...]:
    return tuple(map(tokens_of, edition_of(source).work.split("/")))


def tokens_of(normal: str) -> Tokens:
    return tuple(re.findall(f"{HAN}|[a-z0-9]+", normal))


def holds(text: Tokens, part: Tokens) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(text)} "


@lru_cache(maxsize=4096)
def contrast(one: tuple[Tokens, ...], other: tuple[Tokens, ...]) -> tuple[Tokens, Tokens]:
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
    return (own, others) if is_proper_name(own) and is_proper_name(others) else ((), ())


@lru_cache(maxsize=1024)
def is_proper_name(tokens: Tokens) -> bool:
    """The lexicon marks only Chinese names, so an English word is one if its translation is."""
    word = stem("".join(tokens)) if tokens else ""
    entry = lexicon.find(word) or lexicon.UNKNOWN
    translation = list(entry.links())[:1] if word.isascii() else []
    return entry.is_name or any(each.is_name for each in lexicon.look_up(translation).values())


def _shared(one: Sequence[object], other: Sequence[object]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
