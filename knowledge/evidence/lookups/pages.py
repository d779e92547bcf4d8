"""A document by its name: whole if it is short, else its outline."""

import re
from collections.abc import Sequence
from itertools import groupby

from knowledge.evidence.assembly import Finding
from knowledge.evidence.candidates import Candidate
from knowledge.evidence.lookups.titles import best, namings, the_one
from knowledge.evidence.matching import dot
from knowledge.evidence.query import Query
from knowledge.evidence.sections import section_key, sentences_of
from knowledge.evidence.wording import LIGHT
from knowledge.index.reader import Reader
from knowledge.index.tags import OPENING
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote

WHOLE_BYTES, WHOLE_PASSAGES = 2400, 10
MAX_READ = 400  # passages of a document, or documents of a folder
MAX_PARTS = 16  # of an outline, if the document has larger ones
LONGEST_NAME = 8  # concepts
_OUTLINE = (
    r"\W*(?:what(?: does| do) (?P<says>.*?) ?(?:say|cover|contain|state|include)"
    r"|(?:what|which) (?:sections|chapters) (?:does|are in) (?P<parts>.*?)(?: have)?"
    r"|(?P<chapters>.*?)(?:都?有|包括|分)哪[几些]个?(?:章节?|部分)"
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
    solid = any(
        share and c.word not in LIGHT for c, share in zip(query.concepts, query.asked, strict=True)
    )
    if (
        query.scope.tags
        and query.kind.name != "number"
        and (not solid or (outline and not name.strip()))
    ):
        return _place(reader, query, whole=not outline)
    if not outline and not _may_be_a_name(query, candidates):
        return None
    least = 0.5 if outline else 1
    fitting = [n for n in namings(reader, query, name) if n.covered == 1 and n.filled >= least]
    if not (opening := the_one([naming.opening for naming in best(fitting)], query)):
        return None
    passages = reader.document(opening.source, 0, MAX_READ)
    if not outline and len(passages) > WHOLE_PASSAGES and opening.section[1] >= len(passages):
        return None  # one long section has no outline, and the ranking finds its best part
    return shown(passages, whole=not outline)


def shown(passages: Sequence[Passage], *, whole: bool = True) -> Finding:
    """All of one section or, with `whole`, of a few short ones; else each one's first sentence."""
    sections = [next(section) for _, section in groupby(passages, section_key)]
    size = sum(len(passage.text.encode()) for passage in passages)
    if len(sections) == 1 or (whole and size <= WHOLE_BYTES and len(passages) <= WHOLE_PASSAGES):
        quotes = [Quote(passage, 0, len(passage.text)) for passage in passages]
        return Finding([], 1.0, quotes, exact=True)
    sections = _main_parts(sections)
    quotes = [_opening(passage) for passage in sections]
    return Finding([], 1.0, quotes, exact=True, headings=sections)


def _main_parts(sections: list[Passage]) -> list[Passage]:
    """Of very many sections, the first of each chapter."""
    for depth in range(max(p.heading.count(HEADING_SEPARATOR) for p in sections), 0, -1):
        paths = [(p.source, *p.heading.split(HEADING_SEPARATOR)[:depth]) for p in sections]
        firsts = [p for at, p in enumerate(sections) if not at or paths[at] != paths[at - 1]]
        if len(sections) <= MAX_PARTS or len(firsts) < 3:
            break
        sections = firsts
    return sections


def _may_be_a_name(query: Query, candidates: Sequence[Candidate]) -> bool:
    if query.kind.name not in ("keywords", "thing") or query.swaps:
        return False
    return any(dot(query.asked, c.reading.above) >= 0.6 for c in candidates)


def _place(reader: Reader, query: Query, *, whole: bool) -> Finding | None:
    """The file that the question names, or how each document of its folder begins."""
    hits = reader.search({OPENING: 1}, MAX_READ, query.scope.tags)
    openings = sorted((hit.passage for hit in hits), key=lambda passage: passage.source)
    if len(openings) == 1:
        return shown(reader.document(openings[0].source, 0, MAX_READ), whole=whole)
    return shown(openings, whole=False) if openings else None


def _opening(passage: Passage) -> Quote:
    """Its first sentence. One that only leads in to a list says nothing without the next."""
    first, *rest = sentences_of(passage)
    return first._replace(end=rest[0].end) if rest and first.text.endswith((":", "：")) else first
