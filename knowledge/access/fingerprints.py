"""Digests by which a text is known again after an edit, or in another file format.

Stores keep these for good. A rebuild renews only those of the files that are still there, so a
change to what `fingerprints` returns forgets the closed text that has been deleted or edited.
"""

import re
import struct
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from knowledge.normalising import normalise

WIDTH = 20  # bytes of one phrase: five Chinese characters, or three to four English words
SAMPLED = 2**32 // 6  # digests below this are kept, so that a part of a text keeps its own
AT_LEAST = 8  # of each passage, however short
OWNERS = 4  # cells of words that each figure of a row is digested with
SHORT = 500  # phrases

_WORD = re.compile(r"[0-9a-z]+|[^\W_]")
_BETWEEN_CELLS = re.compile(r" \| |\t")
_FIGURE = re.compile(r"(?=.*\d).{1,24}")
_PHRASE = re.compile(rb"(?s) (?=(.{%d}+))" % WIDTH)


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
    for line in _unwrapped(passage):
        digests.update(_of_row(_BETWEEN_CELLS.split(line)) if _is_row(line) else _of_text(line))
    return digests


def packed(digests: Iterable[int]) -> bytes:
    ordered = sorted(digests)
    return struct.pack(f"<{len(ordered)}I", *ordered)


def unpacked(data: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def _is_row(line: str) -> bool:
    return " | " in line or "\t" in line


def _unwrapped(passage: str) -> list[str]:
    lines: list[str] = []
    prose = False
    for line in passage.splitlines():
        follows_prose, prose = prose, not _is_row(line)
        if follows_prose and prose and line.lstrip()[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _of_text(text: str) -> list[int]:
    words = " ".join(_WORD.findall(normalise(text))).encode()
    return [*map(crc32, _PHRASE.findall(b" " + words)), crc32(words[-WIDTH:])] if words else []


def _of_row(cells: list[str]) -> list[int]:
    """Headers, the choice and order of columns, and the spelling of a number make no difference.

    A figure alone could be anybody's, so it is digested with the words that stand beside it.
    """
    values = [cell.split(": ", 1)[-1].strip() for cell in cells]
    texts = [_of_text(value) for value in values if not _FIGURE.fullmatch(value)]
    figures = [
        re.sub(r"\D", "", value).strip("0").encode() for value in filter(_FIGURE.fullmatch, values)
    ]
    owners = [text[-1] for text in texts if text][:OWNERS]
    if not owners:
        return [crc32(b" ".join(sorted(figures)))] if figures else []
    return [*chain(*texts), *(crc32(figure, owner) for figure in figures for owner in owners)]
