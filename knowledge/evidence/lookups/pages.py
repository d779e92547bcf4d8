"""A document by its name: whole if it is short, else its outline."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.lookups.titles import best, namings, the_one
from knowledge.evidence.matching import dot
from knowledge.evidence.query import Query
from knowledge.evidence.results import Finding
from knowledge.evidence.sections import section_key, sentences_of
from knowledge.evidence.wording import LIGHT
from knowledge.index.reader import Reader
from knowledge.index.tags import OPENING
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import is_code, is_exception, marker_end

WHOLE_BYTES, WHOLE_PASSAGES = 4000, 16
MAX_READ = 2000  # passages of a document, or documents of a folder
MAX_PARTS = 16  # of an outline, if the document has larger ones
LONGEST_NAME = 8  # concepts
_OUTLINE = (
    r"\W*(?:what(?: does| do) (?P<says>.*?) ?(?:say|cover|contain|state|include)"
    r"|(?:what(?: are)?|which|how many|list|show(?: me)?)(?: the)? (?:sections|chapters|headings)"
    r"(?: (?:does|are|there|in|of)\b)*(?P<parts>.*?)(?: have)?"
    r"|(?P<chapters>.*?)(?:(?:一?共|都)?(?:有|包括|分为?)?(?:哪[几些]|几|多少)个?(?:章节?|部分)|的?目录)"
    r"|what(?:'?s| is| are)(?: covered)? in\b(?P<inside>.*?)|what(?:'?s| is) (?P<about>.*) about"
    r"|(?:[a-z' ]{0,20} )?(?:summari[sz]e|(?:overview|outline|summary|contents) of)"
    r" ?(?P<summary>.*?)"
    r"|(?P<zh>.*?)[里中]?(?:都|主要|大概)*(?:[说讲写]了?|规定了|有)(?:的是|些)?(?:什么|啥|哪些)(?:内容)?"
    r"|(?P<contents>.*?)的?(?:主要内容|大纲|概要|摘要)(?:是什么|有哪些)?"
    r"|[请帮我]*(?:总结|概括|概述|介绍)一?下?(?P<summarise>.*?))[\s?.!。]*"
)


def page_by_name(reader: Reader, query: Query, candidates: Sequence[Candidate]) -> Finding | None:
    if len([share for share in query.asked if share]) > LONGEST_NAME or any(query.story):
        return None
    outline = re.fullmatch(_OUTLINE, normalise(query.text))
    name = outline[outline.lastgroup or 0] if outline else query.text
    most = 0 if outline and outline.lastgroup in ("parts", "chapters") else MAX_PARTS
    solid = any(
        share and c.word not in LIGHT for c, share in zip(query.concepts, query.asked, strict=True)
    )
    if (
        query.scope.tags
        and query.kind.name != "number"
        and (not solid or (outline and not name.strip()))
    ):
        return _place(reader, query, most if outline else None)
    if not outline and not _may_be_a_name(query, candidates):
        return None
    least = 0.5 if outline else 0.75
    fitting = [n for n in namings(reader, query, name) if n.covered == 1 and n.filled >= least]
    if not (opening := the_one(reader, [naming.opening for naming in best(fitting)], query)):
        return None
    passages = reader.document(opening.source, 0, MAX_READ)
    if not outline and len(passages) > WHOLE_PASSAGES and opening.section[1] >= len(passages):
        return None  # one long section has no outline, and the ranking finds its best part
    if not outline:
        return shown(passages)
    return _outline(passages, most)


def shown(passages: Sequence[Passage]) -> Finding:
    """Whole, if they are short; else their outline."""
    return whole(passages) if _is_short(passages) else _outline(passages)


def _is_short(passages: Sequence[Passage]) -> bool:
    size = sum(len(passage.text.encode()) for passage in passages)
    return size <= WHOLE_BYTES and len(passages) <= WHOLE_PASSAGES


def whole(passages: Sequence[Passage]) -> Finding:
    return Finding([Quote(passage, 0, len(passage.text)) for passage in passages])


def _outline(passages: Sequence[Passage], most: int = MAX_PARTS) -> Finding:
    """The first sentence of each section or, if there are more than the `most`, of each chapter."""
    parts = [(own[0].heading, own[0]) for own in _runs(passages, section_key)]
    if len(parts) == 1:  # with no outline, a long text shows how it begins
        return (
            whole(passages)
            if _is_short(passages)
            else replace(whole(passages[:1]), layout="sections")
        )
    for depth in range(max(heading.count(HEADING_SEPARATOR) for heading, _ in parts), 0, -1):
        firsts = [first for _, first in parts]
        larger = _runs(firsts, partial(_chapter, depth=depth))
        if len(parts) <= most or len(larger) < (3 if most else 2):
            break
        parts = [(_chapter(own[0], depth)[1], own[0]) for own in larger]
    quotes = [quote for _, first in parts if (quote := _opening(first))]
    return Finding(quotes, layout="outline", parts=parts) if quotes else whole(passages)


def _runs(passages: Sequence[Passage], key: Callable[[Passage], object]) -> list[list[Passage]]:
    return [list(run) for _, run in groupby(passages, key)]


def _chapter(passage: Passage, depth: int) -> tuple[str, str]:
    return passage.source, HEADING_SEPARATOR.join(passage.heading.split(HEADING_SEPARATOR)[:depth])


def _may_be_a_name(query: Query, candidates: Sequence[Candidate]) -> bool:
    if query.kind.name not in ("keywords", "thing") or query.swaps:
        return False
    return any(dot(query.asked, c.reading.above) >= 0.6 for c in candidates)


def _place(reader: Reader, query: Query, most: int | None) -> Finding | None:
    """The file that the question names, or how each document of its folder begins."""
    hits = reader.search({OPENING: 1}, MAX_READ, query.scope.tags)
    openings = sorted((hit.passage for hit in hits), key=lambda passage: passage.source)
    if len(openings) == 1:
        passages = reader.document(openings[0].source, 0, MAX_READ)
        return shown(passages) if most is None else _outline(passages, most)
    return _outline(openings, most=0) if openings else None


def _opening(passage: Passage) -> Quote | None:
    """Its first sentence of prose, without a bullet, and with an exception that follows it."""
    prose = [q for q in sentences_of(passage) if not is_code(passage.text, q.start, q.end)]
    if not prose:
        return None
    first, last = prose[0], prose[:2][-1]
    text = first.text[marker_end(first.text) :].lstrip() or first.text
    limited = "\n" not in passage.text[first.end : last.start] and is_exception(
        passage.text, *last[1:]
    )
    return Quote(passage, first.end - len(text), last.end if limited else first.end)
