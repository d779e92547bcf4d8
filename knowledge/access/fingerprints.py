"""Digests by which a text is known again after an edit, or in another file format.

Stores keep these for good, so what `fingerprints` returns for a text must never change.
"""

import re
import struct
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

WIDTH = 20  # bytes of one phrase: five Chinese characters, or three to four English words
SAMPLED = 2**32 // 6  # digests below this are kept, so that a part of a text keeps its own
AT_LEAST = 8  # of each passage, however short
SHORT = 500  # phrases

_WORD = re.compile(r"[0-9a-z]+|[^\W_]")
_BETWEEN_CELLS = re.compile(r" \| |\t")
_PHRASE = re.compile(rb" (?=(.{%d}))" % WIDTH)


class Fingerprints(NamedTuple):
    kept: set[int]  # all of a short text's, whose sample would be too small to go by
    sample: set[int]


def fingerprints(passages: Iterable[str]) -> Fingerprints:
    every, sample = set[int](), set[int]()
    for digests in map(phrases, passages):
        low = [digest for digest in digests if digest < SAMPLED]
        sample.update(low if len(low) >= AT_LEAST else sorted(digests)[:AT_LEAST])
        if len(every) <= SHORT:
            every |= digests
    return Fingerprints(every if len(every) <= SHORT else sample, sample)


def phrases(passage: str) -> set[int]:
    """A digest of the phrase that starts at each word. None spans lines, so they may be sorted."""
    digests: set[int] = set()
    for line in _lines(passage):
        if words := " ".join(
            _WORD.findall(unicodedata.normalize("NFKC", line).casefold())
        ).encode():
            digests.update(map(crc32, _PHRASE.findall(b" " + words)), [crc32(words[-WIDTH:])])
    return digests


def packed(digests: Iterable[int]) -> bytes:
    ordered = sorted(digests)
    return struct.pack(f"<{len(ordered)}I", *ordered)


def unpacked(data: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def _lines(passage: str) -> list[str]:
    """Wrapped lines are joined. A table's row is its values alone, whatever their order."""
    lines: list[str] = []
    prose = False
    for line in passage.splitlines():
        if len(cells := _BETWEEN_CELLS.split(line)) > 1:
            lines.append(" ".join(sorted(cell.split(": ", 1)[-1] for cell in cells)))
        elif prose and line.lstrip()[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line)
        prose = len(cells) == 1
    return lines
