"""An article or a clause by its number, whole, from the document that the question names."""

import re
from collections.abc import Sequence
from itertools import takewhile

from knowledge import document_names, sentences
from knowledge.evidence.concepts import concepts_of
from knowledge.evidence.lookups.clause_numbers import STEP, mention_in
from knowledge.evidence.lookups.outlines import MAX_READ, whole, whole_or_outline
from knowledge.evidence.lookups.titles import Naming, best, names_of, namings, the_one
from knowledge.evidence.matching import named_by
from knowledge.evidence.query import Query
from knowledge.evidence.quoting.distant_conditions import limiting_clauses
from knowledge.evidence.results import Finding
from knowledge.evidence.sections import clause_lines, section_of
from knowledge.evidence.wording import LIGHT
from knowledge.index.reader import Reader
from knowledge.index.tags import clause_tag, place_tags
from knowledge.normalising import HAN, normalise
from knowledge.passage import HEADING_SEPARATOR, Hit, Passage

CONSIDERED = 40  # passages with that number
NAMED = 0.75  # of a document's name, that a question must hold to mean it
_LAW = "(?:法|法典|条例|规定|办法|细则|解释|制度)[》 ]*$"
_PART = (
    rf"第?[(]?(?:[0-9]+|[{sentences.NUMERALS}]+)[)]?[款项]|\([0-9a-z]+\)|原文|全文|条文|\btext\b"
)


def clause_by_number(reader: Reader, query: Query) -> Finding | None:
    normal = normalise(query.text)
    if "一条" in normal and re.fullmatch(STEP, normal):
        return Finding()  # with no clause before it, 下一条 is not 第一条
    if not (mention := mention_in(normal)):
        return None
    rest = f"{mention.before} {re.sub(_PART, ' ', mention.after)}"
    words = [c.word for c in concepts_of(rest) if c.word not in LIGHT]
    document = _document(reader, query, rest, mention.before) if words else None
    # Whether the question says no more than which clause it wants.
    bare = not words or bool(document and (document.covered == 1 or not document.length))
    if not mention.plain and not (bare and (document or "." in mention.numbers[0])):
        return None
    passages = _numbered(
        reader, query, mention.numbers[0], document.opening.source if document else None
    )
    if not document and words:
        passages = [passage for passage in passages if _speaks_of(query, passage, words)]
    if not passages:  # "Section 508" may be only a name in some text
        missing = (bare and document) or re.search(_LAW, mention.before)
        return Finding() if missing else None
    firsts = {p.source: p for p in reversed(passages)}
    if not (first := the_one(reader, list(firsts.values()), query)):
        return Finding(closest=[Hit(firsts[source], 0) for source in sorted(firsts)][:3])
    if len(mention.numbers) == 1:
        return _clause(reader, first, mention.numbers[0])
    found = ((n, p) for n in mention.numbers for p in _numbered(reader, query, n, first.source)[:1])
    return Finding([quote for n, p in found for quote in _clause(reader, p, n).quotes])


def _numbered(reader: Reader, query: Query, number: str, source: str | None) -> list[Passage]:
    """The passages of clauses with this number, in their documents' order."""
    tags = [clause_tag(number), *query.scope.tags, *(place_tags(source) if source else ())]
    hits = reader.search({tags[0]: 1}, CONSIDERED, tags)
    passages = (passage for passage, _ in hits if source in (None, passage.source))
    return sorted(passages, key=lambda passage: passage.position)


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
    text = f"{document_names.path_words(passage.source)}\n{passage.heading}\n{passage.text}"
    return all(sureness >= 0.5 for sureness in named_by(text, concepts))


def _clause(reader: Reader, first: Passage, number: str) -> Finding:
    def is_under(passage: Passage) -> bool:
        return passage.heading.split(HEADING_SEPARATOR)[: depth + 1] == path[: depth + 1]

    path = first.heading.split(HEADING_SEPARATOR)
    if number in (numbers := list(map(document_names.clause_opened, path))):
        depth = numbers.index(number)
        start, stop = first.section
        passages = reader.document(first.source, start, stop + 1)
        if len(passages) == stop + 1 - start and is_under(passages[-1]):  # it has parts of its own
            passages = reader.document(first.source, start, start + MAX_READ)
            return whole_or_outline(list(takewhile(is_under, passages)))
        passages = list(takewhile(is_under, passages))
        lines = list(clause_lines(passages, number)) if "." in number else []  # 3.2 may follow 3.1
        quotes = lines or whole(passages).quotes
    else:
        following = (p for p in section_of(reader, first) if p.position >= first.position)
        quotes = list(clause_lines(following, number))
    return Finding([*quotes, *limiting_clauses(reader, quotes[-1], number)] if quotes else [])
