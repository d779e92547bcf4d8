"""A passage's terms: those of its words, and tags by which it can be looked up exactly.

A tag begins with a sign that no word's term has.
"""

import re
from functools import lru_cache

from knowledge import document_names
from knowledge.normalising import squashed
from knowledge.passage import HEADING_SEPARATOR, Passage
from knowledge.terms import compact_terms, spelt_out, written_out

OPENING = "^"  # on the first passage of each document
LONGEST = 60  # characters of a name that count
# Without a heading, only these lines open a clause: "3." is more often a step.
_NUMBERED_LINE = re.compile(r"\n((?:\d+\.\d|[第§]|Art|ART|Sec|SEC|Cla|CLA|Rule).{0,40})")


def place_tag(name: str) -> str:
    """On every passage of a file or folder of this name."""
    return f"@{squashed(name)[:LONGEST]}"


def place_tags(source: str) -> list[str]:
    return list(
        dict.fromkeys(map(place_tag, [*source.split("/")[:-1], document_names.file_name(source)]))
    )


def work_tag(source: str) -> str:
    """On the first passage of each edition of a document."""
    return f"={squashed(document_names.edition_of(source).work)[-LONGEST:]}"


def clause_tag(number: str) -> str:
    """On each passage where a clause of this number begins, or that stands under its heading."""
    return f"#{number}"


def terms_of(passage: Passage) -> str:
    """Separated by spaces, with repeats."""
    return written_out(*compact_terms_of(passage))


def compact_terms_of(passage: Passage) -> tuple[str, str]:
    heading, tags = _of_section(passage.source, passage.heading)
    if lines := _NUMBERED_LINE.findall(f"\n{passage.text}"):
        tags += _clause_tags(lines)
    if not passage.position:
        tags += f" {OPENING} {work_tag(passage.source)}"
    words, runs = compact_terms(heading, passage.text)
    return f"{words}{tags} ", runs


@lru_cache(maxsize=64)
def _of_section(source: str, heading: str) -> tuple[str, str]:
    path, tags = _of_document(source)
    said = spelt_out(heading).lower() if path else ""
    words = " ".join([*[word for word in path if word not in said], heading])
    return words, tags + _clause_tags(heading.split(HEADING_SEPARATOR))


def _clause_tags(lines: list[str]) -> str:
    numbers = filter(None, map(document_names.clause_opened, lines))
    return "".join([f" {clause_tag(number)}" for number in numbers])


@lru_cache(maxsize=64)
def _of_document(source: str) -> tuple[list[str], str]:
    return document_names.path_words(source).split(), " ".join(place_tags(source))
