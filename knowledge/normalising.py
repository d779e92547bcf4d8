"""One form for text that reads the same, whatever its width, case or Chinese script.

The index holds terms made from it, and the store fingerprints. Raise `terms.VERSION` when
`normalise` changes, which renews both for the files that are still there.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

# Chinese, and with it any script that is not European. A range of 27,000 characters would take
# milliseconds to compile, each time that it stands in a pattern.
HAN = r"[^\W\x00-\u052f]"

_FULL_WIDTH = tuple(zip("，：；（）！？", ",:;()!?", strict=True))
# PDF fonts often give radicals for the characters that they look like, and NFKC leaves these.
_LOOKALIKES = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻯⻰⻱⻲⻳妳‐‑–—−",
        "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿竜龙龟亀龟你-----",
        strict=True,
    )
)
_ODD = re.compile("[\u2e80-\u2eff\u0300-\u036f\xad\u200b-\u200d\ufeff\0\ud800-\udfff妳‐‑–—−]")
# Though GB2312 has them. The last four change only in some words, such as 回覆.
_ALSO_TRADITIONAL = re.compile("[乾吒夥後徵拚捱摺於榘菸薹袷醣麴麽沈藉覆哩]")
_PUNCTUATION = {"’": "'", "–": "–", "—": "—"}  # as `fold` has it: a dash joins no two names


def normalise(text: str) -> str:
    """Half-width, lower-case and Simplified, without accents that stand alone or soft hyphens."""
    if text.isascii():
        return text.lower()
    return simplified(_ODD.sub(lambda odd: _LOOKALIKES.get(odd[0], ""), caseless(text)))


def simplified(text: str) -> str:
    """Only the last step."""
    return text if _is_simplified(text) else _simplifier().convert(text)


def caseless(text: str) -> str:
    """Only the first step, width and case: for paths, where two scripts are two files."""
    for wide, narrow in _FULL_WIDTH:  # the usual cases, after which NFKC only has to check
        text = text.replace(wide, narrow)
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=256)
def fold(text: str) -> str:
    """Normalised one character at a time, so that each keeps its place. It keeps its case too."""
    return text if text.isascii() else "".join(map(_folded, text))


def squashed(text: str) -> str:
    """Only the letters and digits of a name, since people type the rest as they please."""
    return re.sub(r"[\W_]+", "", normalise(text))


@lru_cache(maxsize=1 << 14)
def _folded(character: str) -> str:
    plain = _PUNCTUATION.get(character) or normalise(character)
    plain = plain.upper() if character.isupper() else plain
    return plain if len(plain) == 1 else character


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def _is_simplified(text: str) -> bool:
    """True of most Simplified text, and several times quicker than converting it to find out."""
    try:
        text.encode("gb2312")
    except UnicodeEncodeError:
        return not re.search(HAN, text)
    return not _ALSO_TRADITIONAL.search(text)
