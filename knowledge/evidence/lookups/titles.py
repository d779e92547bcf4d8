"""Which document some words are the name of."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from knowledge import terms
from knowledge.document_names import edition_of, file_name, path_words
from knowledge.evidence.concepts import (
    Concept,
    concepts_asked,
    concepts_of,
    index_terms_of,
    searchable,
)
from knowledge.evidence.editions import same_work, wanted_edition
from knowledge.evidence.query import Query
from knowledge.index.reader import Reader
from knowledge.index.tags import OPENING
from knowledge.language import language_of
from knowledge.normalising import normalise, squashed
from knowledge.passage import HEADING_SEPARATOR, Passage

CONSIDERED = 16  # documents
SURE = 0.75
# What any document may be called, beside its own name.
_GENRES = frozenset(
    """doc docs document file guide page policies policy procedure process rule rules runbook
    制度 办法 政策 文件 文档 流程 规则 规定 页面""".split()  # noqa: SIM905
)


class Naming(NamedTuple):
    opening: Passage  # the document's first
    covered: float  # the share of the words asked that stand in its name or its folders
    filled: float  # the share of its name that they make up
    length: int  # of its name, if that stands letter for letter among them


def namings(reader: Reader, query: Query, words: str) -> list[Naming]:
    """For each document whose name may be meant, how well the words fit it."""
    normal = normalise(terms.identifier_words(words))
    concepts = concepts_asked(normal)[0]
    for concept in concepts:
        concept.widen()
    forms = (form for c in concepts for form, sure in c.forms.items() if sure >= SURE)
    asked = [*terms.index_terms("", words).split(), *(t for f in forms for t in index_terms_of(f))]
    hits = reader.search(dict.fromkeys(asked, 1), CONSIDERED, [OPENING, *query.scope.tags])
    return [
        max((_naming(passage, name, concepts, normal) for name in names_of(passage)), key=_fit)
        for passage, _ in hits
    ]


def names_of(opening: Passage) -> list[str]:
    """Its file's name and its title, normalised."""
    title = opening.heading.partition(HEADING_SEPARATOR)[0]
    names = [path_words(f"{file_name(opening.source)}."), terms.identifier_words(title)]
    names[0] = re.sub(r" [0-9]{4}$", "", names[0])
    return [normalise(name) for name in names]


def the_one(reader: Reader, passages: Sequence[Passage], query: Query) -> Passage | None:
    """Of passages from as many documents, the one that is meant.

    Editions and translations count as one document.
    """
    openings = {passage.source: passage for passage in passages}
    own = [s for s, p in openings.items() if language_of(p.text) == query.language]
    sources = own or list(openings)
    if len(sources) <= 1:
        return openings[sources[0]] if sources else None
    if not all(same_work(sources[0], other) for other in sources):
        return None
    return openings[wanted_edition(reader, sources, query.text).source]


def best(found: Sequence[Naming]) -> list[Naming]:
    top = max(map(_fit, found), default=None)
    return [naming for naming in found if _fit(naming) == top]


def _fit(naming: Naming) -> tuple[float, ...]:
    return round(naming.covered, 2), round(naming.filled, 2), naming.length


def _naming(opening: Passage, name: str, asked: Sequence[Concept], normal: str) -> Naming:
    edition = edition_of(opening.source).number
    asked = [c for c in asked if not (edition and c.word == str(edition[0]))]
    around = searchable(f"{name} {path_words(opening.source)}")
    held = {concept.word: concept.forms_in(around, SURE) for concept in asked}
    covered = [bool(forms) for word, forms in held.items() if forms or word not in _GENRES]
    # Chinese is cut into words in more than one way, so it is counted by its characters.
    said = {part for forms in held.values() for form in forms for part in _parts(form)}
    own = _parts_of_name(name) if said else []
    literal = squashed(name) in squashed(normal)
    return Naming(
        opening,
        covered=sum(covered) / (len(covered) or 1),
        filled=sum(part in said for part in own) / (len(own) or 1),
        length=len(squashed(name)) * literal,
    )


@lru_cache(maxsize=1024)
def _parts_of_name(name: str) -> list[str]:
    return [part for c in concepts_of(name) if c.word not in _GENRES for part in _parts(c.key)]


def _parts(form: str) -> list[str]:
    return list(form) if terms.is_chinese(form) else form.split()
