"""Asks the index for the passages that may hold the answer."""

from math import sqrt

from knowledge import terms
from knowledge.codes import joined_codes
from knowledge.document_names import file_name
from knowledge.evidence.concepts import index_terms_of
from knowledge.evidence.editions import is_edition
from knowledge.evidence.query import EARLIER, STORY, Query
from knowledge.evidence.rarity import worth
from knowledge.index.reader import Reader
from knowledge.index.reader import rarity as idf
from knowledge.normalising import normalise
from knowledge.passage import Hit

DEPTH = 16  # passages that are read closely
COPIES = 4  # how much deeper to look when copies of one text crowd the others out
MAX_TERMS = 36
MAX_POSTINGS = 30_000  # common terms cost the engine the most and tell it the least
PHRASE, CODE = 0.4, 2.0  # beside a word of the question
CHARACTER = 0.2, 0.7  # the least and the most for a single Chinese character


def retrieve(reader: Reader, query: Query, depth: int = DEPTH) -> list[Hit]:
    weights = term_weights(query)
    counts = reader.frequencies(weights)
    chosen: dict[str, float] = {}
    postings = 0
    for term in sorted(filter(counts.get, weights), key=lambda t: -weights[t] / counts[t] ** 0.3):
        postings += counts[term]
        if len(chosen) == MAX_TERMS or (postings > MAX_POSTINGS and len(chosen) >= 3):
            break
        chosen[term] = weights[term]
    hits = reader.search(chosen, depth, query.scope.tags)
    distinct = without_copies(query, hits)
    if len(hits) == depth and len(distinct) <= depth // 2:
        hits = reader.search(chosen, COPIES * depth, query.scope.tags)
        distinct = without_copies(query, hits)[:depth]
    return distinct


def without_copies(query: Query, hits: list[Hit]) -> list[Hit]:
    """Copies differ in their files' names, which matter only where they may be all that says
    which code a text is about, or which edition it is."""
    if len({hit.passage.text for hit in hits}) == len(hits):
        return hits
    distinct: dict[tuple[str, str, str], Hit] = {}
    for hit in hits:
        name = file_name(hit.passage.source)
        telling = name if query.codes or is_edition(hit.passage.source) else ""
        heading = hit.passage.heading.removeprefix(name)
        distinct.setdefault((heading, hit.passage.text, telling), hit)
    return list(distinct.values())


def term_weights(query: Query) -> dict[str, float]:
    weights = {phrase: PHRASE for phrase in query.phrases if " " not in phrase}
    if query.codes:  # as typed too, since unit-a1 is indexed by its a1
        spellings = " ".join([*sorted(query.codes), normalise(query.text)])
        weights |= dict.fromkeys(joined_codes(spellings), CODE)
    for concept, part in zip(query.concepts, _parts(query), strict=True):
        # Many forms of one concept must not outweigh the other concepts.
        crowd = sqrt(max(1, sum([sureness**2 for sureness in concept.forms.values()]) - 1))
        own = concept.counts.get(concept.key, 0)
        for form, count in concept.counts.items():
            sureness = concept.forms[form]
            needed = index_terms_of(form)
            weight = (1 if sureness == 1 else sureness**1.5 / crowd) / sqrt(len(needed))
            if len(form) == 1 and terms.is_chinese(form):
                weight = min(max(weight, CHARACTER[0]), CHARACTER[1])
            if count < own:  # a rare synonym is no better a sign
                weight *= idf(own, query.size) / idf(count, query.size)
            for term in needed:
                if part * weight > weights.get(term, 0):
                    weights[term] = part * weight
    return weights


def _parts(query: Query) -> list[float]:
    """Each concept's part in the search, rarity aside, since the engine adds its own."""
    earlier = [share / c.rarity for share, c in zip(query.earlier, query.concepts, strict=True)]
    scale = EARLIER * (0.25 + 0.75 * query.leaning) / (max(earlier, default=0) or 1)
    return [
        worth(concept) * max(asked > 0, STORY * (story > 0), scale * before)
        for concept, asked, story, before in zip(
            query.concepts, query.asked, query.story, earlier, strict=True
        )
    ]
