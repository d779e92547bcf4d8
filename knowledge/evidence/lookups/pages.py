"""A document by its name: whole if it is short, else its outline."""

import re
from collections.abc import Sequence
from itertools import compress

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.lookups.outlines import MAX_READ, outline, whole_or_outline
from knowledge.evidence.lookups.titles import best, namings, the_one
from knowledge.evidence.matching import dot
from knowledge.evidence.query import Query
from knowledge.evidence.results import Finding
from knowledge.evidence.wording import LIGHT
from knowledge.index.reader import Reader
from knowledge.index.tags import OPENING
from knowledge.normalising import normalise
from knowledge.passage import Passage

LONGEST_NAME = 8  # concepts
FILLED, FILLED_FOR_OUTLINE = 0.75, 0.5  # of a name, that the question must give
IN_TITLE = 0.6  # of the question, that some passage has in its title if it is a name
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
    asked = list(compress(query.concepts, query.asked))
    if len(asked) > LONGEST_NAME or any(query.story):
        return None
    request = re.fullmatch(_OUTLINE, normalise(query.text))
    name = request[request.lastgroup or 0].strip() if request else query.text
    names_only_a_path = query.scope.tags and (not name or all(c.word in LIGHT for c in asked))
    if names_only_a_path and (request or query.kind.name != "number"):  # not "how many rows"
        openings = [hit.passage for hit in reader.search({OPENING: 1}, MAX_READ, query.scope.tags)]
    elif request or _may_be_a_name(query, candidates):
        openings = _named(reader, query, name, FILLED_FOR_OUTLINE if request else FILLED)
    else:
        return None
    if len(openings) != 1:  # of a folder, how each document begins
        in_order = sorted(openings, key=lambda passage: passage.source)
        return outline(in_order, top_level=True) if openings else None
    passages = reader.document(openings[0].source, 0, MAX_READ)
    if request:
        return outline(passages, top_level=request.lastgroup in ("parts", "chapters"))
    finding = whole_or_outline(passages)
    # In one long section, the ranking finds a better part than its beginning.
    return finding if names_only_a_path or finding.layout != "sections" else None


def _may_be_a_name(query: Query, candidates: Sequence[Candidate]) -> bool:
    if query.kind.name not in ("keywords", "thing") or query.swaps:
        return False
    # A document's name is its path or its outermost heading.
    names = (r.title.named if r.title.normal else r.above for r in (c.reading for c in candidates))
    return any(dot(query.asked, named) >= IN_TITLE for named in names)


def _named(reader: Reader, query: Query, name: str, least: float) -> list[Passage]:
    """The opening of the one document that has this name, if there is one."""
    fitting = [n for n in namings(reader, query, name) if n.covered == 1 and n.filled >= least]
    opening = the_one(reader, [naming.opening for naming in best(fitting)], query)
    return [opening] if opening else []
