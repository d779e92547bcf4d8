"""What is known of words apart from any document: how common they are, and what else says the same.

The file is text, so that git keeps only the lines that a rebuild changes. It has one word a line,
in order, and is searched where it lies. fitting/lexicon builds it; data/NOTICE.md gives the credit.
"""

import mmap
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from math import inf
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).parent / "data" / "lexicon.tsv"
PAGE = 2048  # bytes, which is more than any line has


class Entry(NamedTuple):
    """A Simplified Chinese word, an English stem, or a few stems with spaces between them."""

    zipf: float = 1.5  # log10 of its uses in a billion words; 0 for several words, an idiom
    is_name: bool = False
    is_chatter: bool = False  # it carries no topic: "honestly", 其实
    verb: float = 0  # the share of its senses that are verbs
    written_links: str = ""
    written_related: str = ""

    def links(self) -> Mapping[str, float]:
        """Translations, then synonyms, each with how surely it means the same, from 0 to 1."""
        return _parse(self.written_links)

    def related(self) -> Mapping[str, float]:
        """Likewise, the many words that may stand in its place. They help to find a passage, but
        prove nothing: "fired" has "terminate", and also "flame"."""
        return _parse(self.written_related)


UNKNOWN = Entry()


def look_up(words: Iterable[str]) -> dict[str, Entry]:
    return {word: entry for word in words if (entry := find(word))}


def entries() -> Iterator[tuple[str, Entry]]:
    return map(_read, PATH.read_bytes().splitlines()[1:])


def find(word: str) -> Entry | None:
    first, entry = _first_opening(word)
    return entry if first == word else None


def opens_a_word(characters: str) -> bool:
    return bool(_first_opening(characters)[1])


@lru_cache(maxsize=1 << 15)
def _first_opening(characters: str) -> tuple[str, Entry | None]:
    """The first word that opens with these. A word comes before all that are longer."""
    text, opening = _text(), f"\n{characters}".encode(errors="replace")
    page = bisect_right(range(1, len(text) // PAGE), opening + b"\t", key=_first_word)
    start = text.find(opening, page * PAGE, (page + 2) * PAGE + len(opening)) + 1
    return _read(text[start : text.find(b"\n", start)]) if start and characters else ("", None)


@cache
def _first_word(page: int) -> bytes:
    """With the line feed before it and the tab after it."""
    start = _text().find(b"\n", page * PAGE)
    return _text()[start : _text().find(b"\t", start) + 1]


@cache
def _text() -> mmap.mmap:
    with PATH.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _read(line: bytes) -> tuple[str, Entry]:
    word, zipf, name, chatter, verb, links, related = line.decode().split("\t")
    return word, Entry(float(zipf), name == "1", chatter == "1", float(verb), links, related)


@lru_cache(maxsize=2048)
def _parse(written: str) -> Mapping[str, float]:
    """From "90:dismiss,let go;55:flame", where the numbers are percentages."""
    groups = (group.split(":") for group in written.split(";") if group)
    return {word: int(percent) / 100 for percent, words in groups for word in words.split(",")}


def segment(run: str, used: Container[str] = ()) -> list[str]:
    """A run of Chinese characters as its likeliest words. Those `used` in the documents are
    likelier than in the language at large: 开发票 is 开 发票 in a shop."""
    # For each prefix: the cost of its best reading, and where that one's last word starts.
    costs, starts = [0.0] + [inf] * len(run), [0] * (len(run) + 1)
    for start in range(len(run)):
        for word, zipf in _words_at(run, start):
            stop = start + len(word)
            cost = costs[start] + 9 - zipf - 1.5 * (len(word) > 1 and word in used)
            if cost < costs[stop]:
                costs[stop], starts[stop] = cost, start
    words, stop = [], len(run)
    while stop:
        words.append(run[starts[stop] : stop])
        stop = starts[stop]
    return words[::-1]


def _words_at(run: str, start: int) -> Iterator[tuple[str, float]]:
    yield run[start], (find(run[start]) or UNKNOWN).zipf
    for stop in range(start + 2, len(run) + 1):
        first, entry = _first_opening(word := run[start:stop])
        if not entry:
            return
        if first == word and entry.zipf:
            yield word, entry.zipf
