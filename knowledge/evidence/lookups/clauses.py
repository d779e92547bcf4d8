"""An article or a clause by its number, however that is spelt: 第三十八条, 38条, Art. 38, § 4.2."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from knowledge import document_names, sentences
from knowledge.evidence.concepts import concepts_of
from knowledge.evidence.lookups.pages import MAX_READ, shown
from knowledge.evidence.lookups.titles import Naming, best, names_of, namings, the_one
from knowledge.evidence.matching import Matcher
from knowledge.evidence.query import Query
from knowledge.evidence.results import Finding
from knowledge.evidence.sections import section_of
from knowledge.evidence.wording import LIGHT
from knowledge.index.reader import Reader
from knowledge.index.tags import clause_tag, place_tags
from knowledge.normalising import HAN, normalise
from knowledge.passage import HEADING_SEPARATOR, Hit, Passage, Quote

CONSIDERED = 40  # passages with that number
NAMED = 0.75  # of a document's name, that a question must hold to mean it
_DOTTED = r"(?<![\w.$£€¥-])[0-9]{1,2}(?:\.[0-9]{1,2}){1,3}(?![0-9a-z%]|\.[0-9])"
_AFTER_WORD = r"$|\W\W|[^\w ]| (?:of|in|says?)\b"  # so that "a rule I should know" has no number
_BESIDE = (
    r"(?:那么?|and |what about |the )*(?:(?P<next>[下后]一|next )|[上前]一|previous )"
    r"(?:[条章]|one|article|clause|section|chapter)(?:呢|是什么)?\W*"
)
_LAW = "(?:法|法典|条例|规定|办法|细则|解释|制度)[》 ]*$"
_PART = (
    rf"第?[(]?(?:[0-9]+|[{sentences.NUMERALS}]+)[)]?[款项]|\([0-9a-z]+\)|原文|全文|条文|\btext\b"
)


class _Mention(NamedTuple):
    number: str
    before: str  # the question up to it
    after: str
    plain: bool  # whether it can only be a clause's, unlike 发3条短信 or 2.5 days


def clause_by_number(reader: Reader, query: Query) -> Finding | None:
    if not (mention := _beside_the_last(query) or _mention(normalise(query.text))):
        return None
    rest = f"{mention.before} {re.sub(_PART, ' ', mention.after)}"
    words = [c.word for c in concepts_of(rest)[0] if c.word not in LIGHT]
    document = _document(reader, query, rest, mention.before)
    if not words and query.before:
        earlier = normalise(query.before)
        document = _document(reader, query, earlier, re.split("[第0-9]", earlier)[0])
    # Whether the question says no more than which clause it wants.
    bare = not words or bool(document and (document.covered == 1 or not document.length))
    if not mention.plain and not (bare and (document or "." in mention.number)):
        return None
    passages = _numbered(reader, query, mention.number, document)
    if not document and words:
        passages = [passage for passage in passages if _speaks_of(query, passage, words)]
    if not passages:  # "Section 508" may be only a name in some text
        missing = (bare and document) or re.search(_LAW, mention.before)
        return Finding() if missing else None
    firsts = {p.source: p for p in sorted(passages, key=lambda p: -p.position)}
    if first := the_one(reader, list(firsts.values()), query):
        return _clause(reader, first, mention.number)
    return Finding(closest=[Hit(firsts[source], 0) for source in sorted(firsts)][:3])


def _mention(normal: str) -> _Mention | None:
    numbered = [
        match
        for match in re.finditer(document_names.CLAUSE, normal)
        if document_names.clause_number(match)
        and (
            not match[0][-1].isalpha()
            or match["han"]
            or re.match(_AFTER_WORD, normal[match.end() :])
        )
    ]
    if not numbered:
        dotted = re.search(_DOTTED, normal, re.ASCII)
        return dotted and _Mention(
            dotted[0], normal[: dotted.start()], normal[dotted.end() :], False
        )
    first, last = numbered[0], numbered[-1]  # of 第四章第38条, the narrower
    if last.start() > first.end() + 2 or (
        first is not last and first["level"] == last["level"] == "条"
    ):
        return None  # two clauses are compared
    plain = bool(last["word"]) or last[0].startswith(("第", "§", "条款"))
    return _Mention(
        document_names.clause_number(last), normal[: first.start()], normal[last.end() :], plain
    )


def _beside_the_last(query: Query) -> _Mention | None:
    """After a question on one article, "and the next one?"."""
    step = query.before and re.fullmatch(_BESIDE, normalise(query.text))
    if not step or not (last := _mention(normalise(query.before))):
        return None
    number = re.sub("[0-9]+$", lambda n: str(int(n[0]) + (1 if step["next"] else -1)), last.number)
    return last._replace(number=number)


def _numbered(reader: Reader, query: Query, number: str, document: Naming | None) -> list[Passage]:
    source = document.opening.source if document else ""
    tags = [clause_tag(number), *query.scope.tags, *place_tags(source) * bool(source)]
    hits = reader.search({tags[0]: 1}, CONSIDERED, tags)
    return [passage for passage, _ in hits if source in ("", passage.source)]


def _document(reader: Reader, query: Query, words: str, before: str) -> Naming | None:
    """The one that the words name, in full or, `before` the number, for short: 消法."""
    found = namings(reader, query, words)
    longest = max((naming.length for naming in found), default=0)
    fitting = [n for n in found if n.length == longest] if longest > 2 else []
    fitting = fitting or best([n for n in found if n.filled >= NAMED])
    if fitting and re.search(_LAW, before):  # 劳动合同法实施细则 is not 劳动合同法
        ending = before.rstrip("》 ")[-2:]
        fitting = [
            n
            for n in fitting
            if not n.length or any(ending in name for name in names_of(n.opening))
        ]
    if not fitting and (short := re.search(f"({HAN}{{2,8}}?)[的里中 ]*$", before)):
        pattern = ".*".join(re.sub("^(?:请问|根据|那么?)", "", short[1]))
        fitting = [n for n in found if re.search(pattern, names_of(n.opening)[0])]
        fitting = [n for n in fitting if names_of(n.opening)[0][-1] == short[1][-1]]
        shortest = min((len(names_of(n.opening)[0]) for n in fitting), default=0)
        fitting = [n for n in fitting if len(names_of(n.opening)[0]) == shortest]
    opening = the_one(reader, [naming.opening for naming in fitting], query)
    return next((naming for naming in fitting if naming.opening == opening), None)


def _speaks_of(query: Query, passage: Passage, words: Sequence[str]) -> bool:
    """Whether it holds the question's other words, so that they name no other document."""
    concepts = [concept for concept in query.concepts if concept.word in words]
    return all(sureness >= 0.5 for sureness in Matcher(concepts, {}).read(passage).anywhere)


def _clause(reader: Reader, first: Passage, number: str) -> Finding:
    def is_under(passage: Passage) -> bool:
        return passage.heading.split(HEADING_SEPARATOR)[: depth + 1] == path[: depth + 1]

    path = first.heading.split(HEADING_SEPARATOR)
    if number in (numbers := list(map(document_names.clause_opened, path))):
        depth = numbers.index(number)
        start = first.section[0]
        return shown(
            list(takewhile(is_under, reader.document(first.source, start, start + MAX_READ)))
        )
    following = (p for p in section_of(reader, first) if p.position >= first.position)
    return replace(shown([first]), quotes=list(_lines(following, number)))


def _lines(passages: Iterator[Passage], number: str) -> Iterator[Quote]:
    """From the line that opens a clause, to the next that opens one which is no part of it."""
    inside = False
    for passage in passages:
        for start, end in sentences.lines(passage.text):
            line = passage.text[start:end]
            opened = "" if sentences.marker_end(line) else document_names.clause_opened(line)
            if inside and opened and not opened.startswith(f"{number}."):
                return
            if inside := inside or opened == number:
                yield Quote(passage, start, end)
