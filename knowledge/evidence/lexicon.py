"""What is known of words apart from any document: how common they are, and what else says the same.

fitting/lexicon builds the file; data/NOTICE.md credits its sources.
"""

import json
import sqlite3
import struct
import threading
from collections.abc import Container, Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).parent / "data" / "lexicon.sqlite"
LONGEST_WORD = 6  # Chinese characters
RELATED = struct.Struct("<HB")  # a word's number, and a percentage

_NUMBERED = "SELECT word FROM json_each(?) CROSS JOIN numbered ON number = value"
_LOOK_UP = "SELECT words.* FROM json_each(?) CROSS JOIN words ON word = value"
_lock = threading.Lock()


class Entry(NamedTuple):
    """A Simplified Chinese word, an English stem, or two stems with a space between them."""

    zipf: float = 1.5  # log10 of its uses in a billion words
    is_name: bool = False
    verb: float = 0  # the share of its senses that are verbs
    written_links: str = ""
    packed_related: bytes = b""

    def links(self) -> Mapping[str, float]:
        """Translations, then synonyms, each with how surely it means the same, from 0 to 1."""
        return _parse(self.written_links)

    def related(self) -> Mapping[str, float]:
        """Likewise, the many words that may stand in its place. They help to find a passage, but
        prove nothing: "fired" has "terminate", and also "flame"."""
        return _unpack(self.packed_related) if self.packed_related else {}


UNKNOWN = Entry()


@lru_cache(maxsize=2048)
def _parse(written: str) -> Mapping[str, float]:
    links = (link.split("=") for link in written.split(",") if link)
    return {word: int(percent) / 100 for word, percent in links}


@lru_cache(maxsize=512)
def _unpack(packed: bytes) -> Mapping[str, float]:
    numbers, percents = zip(*RELATED.iter_unpack(packed), strict=True)
    with _lock:
        rows = _database().execute(_NUMBERED, [json.dumps(numbers)]).fetchall()
    return {word: percent / 100 for (word,), percent in zip(rows, percents, strict=True)}


@cache
def _database() -> sqlite3.Connection:
    address = f"{PATH.absolute().as_uri()}?mode=ro&immutable=1"
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    database.execute("PRAGMA mmap_size = 67108864")
    return database


def look_up(words: Iterable[str]) -> dict[str, Entry]:
    if not (wanted := list(words)):
        return {}
    with _lock:
        rows = _database().execute(_LOOK_UP, [json.dumps(wanted, ensure_ascii=False)]).fetchall()
    return {
        word: Entry(zipf / 10, bool(name), verb / 10, *linked)
        for word, zipf, name, verb, *linked in rows
    }


def possible_words(run: str) -> list[str]:
    return [
        run[start:stop]
        for start in range(len(run))
        for stop in range(start + 1, min(start + LONGEST_WORD, len(run)) + 1)
    ]


def segment(run: str, entries: Mapping[str, Entry], used: Container[str]) -> list[str]:
    """A run of Chinese characters as its likeliest words. Those `used` in the documents are
    likelier than in the language at large: 开发票 is 开 发票 in a shop."""
    costs, starts = [0.0], [0]  # for each prefix: its best reading, and that one's last word
    for stop in range(1, len(run) + 1):
        start = stop - 1
        cost = costs[start] + 9 - entries.get(run[start], UNKNOWN).zipf
        for earlier in range(max(0, stop - LONGEST_WORD), stop - 1):
            if (word := run[earlier:stop]) in entries:
                longer = costs[earlier] + 9 - entries[word].zipf - 1.5 * (word in used)
                if longer < cost:
                    cost, start = longer, earlier
        costs.append(cost)
        starts.append(start)
    words, stop = [], len(run)
    while stop:
        words.append(run[starts[stop] : stop])
        stop = starts[stop]
    return words[::-1]
