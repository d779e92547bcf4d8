"""Digests by which a text is known again after an edit, or in another file format.

Stores keep these for good, so what `fingerprints` returns for a text must never change.
"""

import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from zlib import crc32

WIDTH = 20  # bytes of one phrase: five Chinese characters, or three to four English words
SAMPLED = 2**32 // 6  # digests below this are kept, so that a part of a text keeps its own
AT_LEAST = 8  # of each passage, however short

_WORD = re.compile(r"[0-9a-z]+|[^\W_]")


def fingerprints(passages: Iterable[str]) -> set[int]:
    kept: set[int] = set()
    for passage in passages:
        digests = sorted(phrases(passage))
        kept.update(digests[:AT_LEAST], filter(SAMPLED.__gt__, digests))
    return kept


def phrases(passage: str) -> set[int]:
    """A digest of the phrase that starts at each word. None spans lines, so rows may be sorted."""
    lines = unicodedata.normalize("NFKC", passage).casefold().splitlines()
    return {crc32(phrase) for line in lines for phrase in _phrases(line)}


def packed(digests: Iterable[int]) -> bytes:
    ordered = sorted(digests)
    return struct.pack(f"<{len(ordered)}I", *ordered)


def unpacked(data: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def _phrases(line: str) -> Iterator[bytes]:
    text = " ".join(_WORD.findall(line)).encode()
    if not text:
        return
    for start in accumulate((len(word) + 1 for word in text.split()), initial=0):
        yield text[start : start + WIDTH]
        if start + WIDTH >= len(text):
            return
