"""Passages that were looked up, as they are shown: whole, or as an outline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from knowledge.evidence.results import Finding
from knowledge.evidence.sections import section_key, sentences_of
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import is_code, is_exception, marker_end

WHOLE_BYTES, WHOLE_PASSAGES = 4000, 16
MAX_READ = 2000  # passages of a document, or documents of a folder
MAX_PARTS = 16  # of an outline, if the document has larger ones


def whole(passages: Sequence[Passage]) -> Finding:
    return Finding([Quote(passage, 0, len(passage.text)) for passage in passages])


def whole_or_outline(passages: Sequence[Passage]) -> Finding:
    return whole(passages) if _is_short(passages) else outline(passages)


def outline(passages: Sequence[Passage], *, top_level: bool = False) -> Finding:
    """The first sentence of each section or, if there are very many, of each chapter."""
    parts = [(first.heading, first) for first in _firsts(passages, section_key)]
    if len(parts) == 1 and not _is_short(passages):  # it has no outline, so show how it begins
        return replace(whole(passages[:1]), layout="sections")
    most, fewest = (0, 2) if top_level else (MAX_PARTS, 3)
    for depth in range(max(heading.count(HEADING_SEPARATOR) for heading, _ in parts), 0, -1):
        larger = _firsts([first for _, first in parts], partial(_chapter, depth=depth))
        if len(parts) <= most or len(larger) < fewest:
            break
        parts = [(_chapter(first, depth)[1], first) for first in larger]
    quotes = [quote for _, first in parts if (quote := _opening(first))]
    return (
        Finding(quotes, layout="outline", parts=parts) if parts[1:] and quotes else whole(passages)
    )


def _is_short(passages: Sequence[Passage]) -> bool:
    size = sum(len(passage.text.encode()) for passage in passages)
    return size <= WHOLE_BYTES and len(passages) <= WHOLE_PASSAGES


def _firsts(passages: Sequence[Passage], key: Callable[[Passage], object]) -> list[Passage]:
    return [next(run) for _, run in groupby(passages, key)]


def _chapter(passage: Passage, depth: int) -> tuple[str, str]:
    return passage.source, HEADING_SEPARATOR.join(passage.heading.split(HEADING_SEPARATOR)[:depth])


def _opening(passage: Passage) -> Quote | None:
    """Its first sentence of prose, without a bullet, and with an exception that follows it."""
    prose = [q for q in sentences_of(passage) if not is_code(passage.text, q.start, q.end)]
    if not prose:
        return None
    first, last = prose[0], prose[:2][-1]
    text = first.text[marker_end(first.text) :].lstrip() or first.text
    same_line = "\n" not in passage.text[first.end : last.start]
    limited = same_line and is_exception(passage.text, last.start, last.end)
    return Quote(passage, first.end - len(text), last.end if limited else first.end)
