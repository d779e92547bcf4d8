"""The terms by which text is indexed and found: English stems, numbers, codes, Chinese n-grams.

Chinese is not cut into words. Characters and their pairs also find words that no dictionary has.
"""

import re
import threading
import unicodedata
from array import array
from functools import cache, lru_cache
from operator import add
from typing import Any

import Stemmer

VERSION = 5  # raise it when `index_terms` changes, so that indexes are rebuilt

# Chinese, and with it any script that is not European. A range of 27,000 characters would take
# milliseconds to compile, each time that it stands in a pattern.
HAN = r"[^\W\x00-\u052f]"
WORD = r"[a-z\xdf-\xf6\xf8-\u052f]+|[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?"
CAMEL_CASE = (
    r"(?<![A-Za-z])(?=[A-Za-z]*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z]{4,80}+(?![A-Za-z])"
)
_HUMP = re.compile("[A-Z](?:(?<=[a-z].)|[A-Z][a-z]{2})")
_HAN_RUN = re.compile(f"({HAN}{HAN}*)")
_WRAPPED = re.compile(f"\n(?<={HAN}\n)(?={HAN})")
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
_ALSO_TRADITIONAL = re.compile("[乾吒夥後徵拚捱摺於榘菸薹袷醣麴麽]")  # though GB2312 has them
UNINDEXED = frozenset({"a", "an", "and", "are", "for", "in", "is", "of", "that", "the", "to"})
_STEMMER, _STEMMER_LOCK = Stemmer.Stemmer("english", 0), threading.Lock()


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def normalise(text: str) -> str:
    """One form for text that reads the same, whatever its width, case or Chinese script."""
    if text.isascii():
        return text.lower()
    for wide, narrow in _FULL_WIDTH:  # the usual cases, after which NFKC only has to check
        text = text.replace(wide, narrow)
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _ODD.sub(lambda odd: _LOOKALIKES.get(odd[0], ""), text)
    return text if _is_simplified(text) else _simplifier().convert(text)


def _is_simplified(text: str) -> bool:
    """True of most Simplified text, and several times quicker than converting it to find out."""
    try:
        text.encode("gb2312")
    except UnicodeEncodeError:
        return not _HAN_RUN.search(text)
    return not _ALSO_TRADITIONAL.search(text)


def is_chinese(term: str) -> bool:
    return term[0] >= "\u0530"


def words(normal: str) -> list[str]:
    """The words and numbers of normalised text, other than Chinese."""
    return re.findall(WORD, normal)


def stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    if not word.isascii():
        word = _ODD.sub("", unicodedata.normalize("NFD", word))  # café is cafe
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def joined_codes(normal: str) -> list[str]:
    """Letters with the digits after them, so that RTX-210 and rtx210 are one term."""
    return ["".join(code) for code in re.findall("(?<![a-z])([a-z]+)[-_]?([0-9]+)", normal)]


def pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:]))


def stems_of(tokens: list[str]) -> str:
    """The stems and codes in normalised tokens, which may still have their punctuation."""
    return " ".join(filter(None, map(_stems, tokens)))


def identifier_words(identifier: str) -> str:
    """KubeAPIDown is Kube API Down."""
    return re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", identifier)


def spelt_out(text: str) -> str:
    """Followed by the words of its CamelCase identifiers. Those of snake_case need no help."""
    if not _HUMP.search(text):
        return text
    return " ".join([text, *map(identifier_words, re.findall(CAMEL_CASE, text))])


def index_terms(heading: str, text: str) -> str:
    """The terms of a passage's words, separated by spaces, with repeats."""
    if "\n" in text and not text.isascii():
        text = _WRAPPED.sub("", text)
    normal = normalise(spelt_out(f"{heading}\n{text}"))
    if normal.isascii():
        return stems_of(normal.split())
    parts = _HAN_RUN.split(normal)
    stems = stems_of(" ".join(parts[::2]).split())
    return f"{stems} {_characters_and_pairs(' '.join(parts[1::2]))}"


@lru_cache(maxsize=1 << 16)
def _stems(token: str) -> str:
    bare = token.strip(",.;:!?()\"'")
    if bare.isascii() and bare.isalpha():  # most are, and need no pattern
        return "" if bare in UNINDEXED else stem(bare)
    kept = [stem(word) for word in words(token) if word not in UNINDEXED]
    if compound := re.fullmatch(r"\W*([a-z]+)-([a-z]+)\W*", token):  # check-in is also checkin
        kept.append(stem(compound[1] + compound[2]))
    return " ".join(kept if token.isalpha() else kept + joined_codes(token))


def _characters_and_pairs(runs: str) -> str:
    """Writes "ab a bc b c" by copying slices, several times faster than making each term."""
    characters = array("I", runs.encode("utf-32-le"))
    written = array("I", " ".encode("utf-32-le")) * (5 * len(characters))
    written[0:-5:5] = characters[:-1]
    written[1:-5:5] = characters[1:]
    written[3::5] = characters
    return written.tobytes().decode("utf-32-le")
