"""The terms by which text is indexed and found: English stems, numbers, codes, Chinese n-grams.

Chinese is not cut into words. Characters and their pairs also find words that no dictionary has.
"""

import codecs
import re
import threading
import unicodedata
from array import array
from functools import lru_cache
from operator import add

import Stemmer

from knowledge.codes import joined_codes
from knowledge.normalising import HAN, normalise, simplified

VERSION = 6  # raise it when `index_terms` changes, so that indexes are rebuilt

WORD = r"[a-z\xdf-\xf6\xf8-\u052f]+|[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?"
CAMEL_CASE = (
    r"(?<![A-Za-z])(?=[A-Za-z]*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z]{4,80}+(?![A-Za-z])"
)
_HUMP = re.compile("[A-Z](?:(?<=[a-z].)|[A-Z][a-z]{2})")
_HAN_RUN = f"({HAN}{HAN}*+)"
# The characters of everyday Chinese, which normalising only simplifies. The gap is for 妳.
_PLAIN = "[\u4e00-\u59b2\u59b4-\u9fff]"
_PLAIN_RUN = f"({_PLAIN}{_PLAIN}*+)"
_IRREGULAR = "\0"
_WRAPPED = re.compile(f"\n(?<={HAN}\n)(?={HAN})")
UNINDEXED = frozenset({"a", "an", "and", "are", "for", "in", "is", "of", "that", "the", "to"})
_STEMMER, _STEMMER_LOCK = Stemmer.Stemmer("english", 0), threading.Lock()


def is_chinese(term: str) -> bool:
    return term[0] >= "\u0530"


def words(normal: str) -> list[str]:
    """The words and numbers of normalised text, other than Chinese."""
    return re.findall(WORD, normal)


def stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    if not word.isascii():
        word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))  # café is cafe
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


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
    return written_out(*compact_terms(heading, text))


def compact_terms(heading: str, text: str) -> tuple[str, str]:
    """The terms other than Chinese, each with a space after it; and the runs of Chinese, whose
    terms would take four times the room.

    Most text can be normalised a token at a time, and tokens repeat, which halves the work.
    """
    if "\n" in text and not text.isascii():
        text = _WRAPPED.sub("", text)
    text = f"{heading}\n{text}"
    tokens, runs = _split(_PLAIN_RUN, text)
    words = "".join(map(_terms_of_token, tokens))
    if _IRREGULAR not in words:
        return words, runs and simplified(runs)
    tokens, runs = _split(_HAN_RUN, normalise(spelt_out(text)))
    return "".join([f"{stems} " for stems in map(_stems, tokens) if stems]), runs


def written_out(words: str, runs: str) -> str:
    """Writes "ab a bc b c" by copying slices, several times faster than making each term."""
    if not runs:
        return words
    characters = array("I", codecs.utf_32_le_encode(runs)[0])
    written = array("I", b" \0\0\0") * (5 * len(characters))
    written[0:-5:5] = characters[:-1]
    written[1:-5:5] = characters[1:]
    written[3::5] = characters
    return words + codecs.utf_32_le_decode(written)[0]


def count_terms(words: str, runs: str) -> int:
    """As many as are written out: each character, and a pair between any two neighbours."""
    return words.count(" ") + (2 * len(runs) - runs.count(" ") - 1 if runs else 0)


def terms_of(text: str) -> frozenset[str]:
    return frozenset(index_terms("", text).split())


@lru_cache(maxsize=1 << 16)
def _stems(token: str) -> str:
    bare = token.strip(",.;:!?()\"'")
    if bare.isascii() and (bare.isalpha() or bare.isdigit()):  # most are, and need no pattern
        return "" if bare in UNINDEXED else stem(bare)
    kept = [stem(word) for word in words(token) if word not in UNINDEXED]
    if compound := re.fullmatch(r"\W*([a-z]+)-([a-z]+)\W*", token):  # check-in is also checkin
        kept.append(stem(compound[1] + compound[2]))
    return " ".join(kept if token.isalpha() else kept + joined_codes(token))


def _split(run: str, text: str) -> tuple[list[str], str]:
    """The tokens outside the runs that a pattern matches, and the runs."""
    parts = [text] if text.isascii() else re.split(run, text)
    return " ".join(parts[::2]).split(), " ".join(parts[1::2])


@lru_cache(maxsize=1 << 16)
def _terms_of_token(token: str) -> str:
    """Of one as it was written. Kana, a radical or an invisible sign may join a run beside it."""
    normal = normalise(spelt_out(token))
    if not normal or _IRREGULAR in token or (not normal.isascii() and re.search(HAN, normal)):
        return _IRREGULAR
    return "".join([f"{stems} " for stems in map(_stems.__wrapped__, normal.split()) if stems])
