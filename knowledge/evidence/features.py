"""The named measures by which passages and sentences are ranked.

Most are a cover: the share of the question's weight that some stretch of text names.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import compress, islice
from math import log, log1p, sqrt
from operator import ior, mul

from knowledge.evidence.concepts import Concept, searchable
from knowledge.evidence.matching import Part, Reading, Row, dot, either
from knowledge.evidence.query import Query, shares
from knowledge.evidence.wording import AMOUNT_KINDS, FIGURE_KINDS
from knowledge.sentences import marker_end

Features = dict[str, float]

LOOSELY = 0.4  # a form less sure than this hardly names a concept
BESIDE = {"zh": 4, "en": 20}  # characters on either side of a figure
MAX_FIGURES = 4  # that are looked at in a sentence
USUAL_LENGTH = 6  # the logarithm of a passage's bytes

_STEPS = r"(?m)^(?:1[.)、]|```)"
REMEDY = "mitigat|remed|resol|solution|fix|steps|procedure|how to|处理|处置|解决|步骤|流程"
_ARTICLE = r"第.{1,9}条|(?:article|section) [0-9]"


def of_passages(query: Query, readings: Sequence[Reading]) -> list[Features]:
    topic, kind = query.topic, query.kind.name
    top = max(reading.score for reading in readings) or 1
    # A concept that few of these passages name is what tells them apart.
    spread = map(sum, zip(*(reading.anywhere for reading in readings), strict=True))
    telling = shares([share / sqrt(1 + n) for share, n in zip(topic, spread, strict=True)])
    uncommon = shares(
        [s / c.rarity * _oddity(c) for s, c in zip(topic, query.concepts, strict=True)]
    )
    evenly = shares([share > 0 for share in topic])
    many_words = log1p(sum(map(bool, topic)))
    scores = sum([reading.score**3 for reading in readings]) or 1  # cubed, so that the best count
    documents = defaultdict(list)
    for reading in readings:
        documents[reading.passage.source].append(reading)
    found: list[Features] = []
    bests = []
    for reading in readings:
        passage, parts, above = reading.passage, reading.sentences, reading.above
        rows = [part.named for part in parts]
        amounts = reading.gives if kind in AMOUNT_KINDS else [False] * len(parts)
        below = [share * (1 - named) for share, named in zip(topic, above, strict=True)]
        added = [dot(below, row) + 0.15 * gives for row, gives in zip(rows, amounts, strict=True)]
        at = added.index(max(added))
        best = either(rows[at], above)
        bests.append(dot(topic, best))
        own = documents[passage.source]
        near = [r for r in own if abs(r.passage.position - passage.position) < 3]
        beside = [r.score for r in near if abs(r.passage.position - passage.position) == 1]
        mentions = map(sum, zip(*rows, strict=True))
        length = log1p(len(passage.text.encode())) - USUAL_LENGTH
        found.append(
            {
                "score": reading.score / top,
                "covers": dot(topic, reading.anywhere),
                "words_named": dot(evenly, [named > LOOSELY for named in reading.anywhere]),
                "length": length,
                "length_for_many_words": length * many_words,
                "document_share": sum([r.score**3 for r in own]) / scores,
                "score_beside": max([0, *beside]) / top,
                "nearby": dot(topic, named_in(near)),
                "title": dot(topic, reading.title.named),
                "heading": dot(topic, reading.heading.named),
                "heading_filled": _filled(query, reading.heading),
                "uncommon_words": dot(uncommon, reading.anywhere),
                "repeated": dot(topic, [n / (n + 1) for n in mentions]),
                "phrases": reading.phrased,
                "best_telling": dot(telling, best),
                "best_with_last": dot(topic, either(best, rows[at - 1])) if at else bests[-1],
                "best_gives_amount": amounts[at],
                "best_length": log1p(len(parts[at].normal.encode())),
                "gives_kind": any(reading.gives),
                "figure_beside": max([0, *[_beside(query, p) for p in compress(parts, amounts)]]),
                "gives_steps": kind == "method" and bool(re.search(_STEPS, passage.text)),
                "heads_remedy": kind == "method"
                and bool(re.search(REMEDY, reading.heading.normal)),
                "story_heading": dot(query.story, above),
                "earlier": query.leaning and query.leaning * dot(query.earlier, reading.anywhere),
            }
        )
    return list(map(ior, found, _of_language(query, readings, bests)))


def _beside(query: Query, part: Part) -> float:
    """How much of the question stands right by a figure of the kind asked for: 年休假5天."""
    if query.kind.name not in AMOUNT_KINDS or not any(part.named):
        return 0
    text, covers = part.normal, [0.0]
    reach = BESIDE["en" if text.isascii() else "zh"]
    figures = (f for f in re.finditer(query.kind.given, text) if re.search(query.unit, f[0]))
    for figure in islice(figures, MAX_FIGURES):
        near = searchable(text[max(0, figure.start() - reach) : figure.end() + reach])
        rows = zip(query.concepts, part.named, strict=True)
        named = [bool(sureness and concept.forms_in(near, sureness)) for concept, sureness in rows]
        covers.append(dot(query.asked, named))
    return max(covers) ** 3  # a part of the question says little


def _oddity(concept: Concept) -> float:
    """How uncommon it is in the language at large. A lone character is seldom the point."""
    return max(0.2, 7 - concept.entry.zipf) * (1 if len(concept.key) > 1 else 0.5)


def named_in(readings: Sequence[Reading]) -> Row:
    return reduce(either, [reading.anywhere for reading in readings])


def _filled(query: Query, heading: Part) -> float:
    """How much of a heading is the question's own words, as in a list of usual questions."""
    if not any(heading.named):
        return 0
    named = zip(query.concepts, heading.named, strict=True)
    size = sum([len(concept.word) + concept.word.isascii() for concept, n in named if n >= 0.5])
    return min(1, size / (len(heading.normal) + 1))


def _of_language(query: Query, readings: Sequence[Reading], bests: Row) -> list[Features]:
    """Words match less surely across languages. That is made up for, unless a passage in the
    question's own language says about as much: then the other is likely its translation."""
    foreign = [reading.language != query.language for reading in readings]
    own = max([best for best, other in zip(bests, foreign, strict=True) if not other], default=0)
    native = [r.anywhere for r, other in zip(readings, foreign, strict=True) if not other]
    least = 0.2 if any(query.story) else 0.55  # no sentence covers much of a story
    enough = own >= least or any(dot(query.asked, named) >= 0.8 for named in native)
    return [
        {
            "native_suffices": other * (suffices := enough and best - own < 0.2),
            "translated": other * (not suffices) * min(1, max(0, 0.5 + 4 * (best - own))),
            "foreign_alone": other * (1 - own) ** 2,
        }
        for best, other in zip(bests, foreign, strict=True)
    ]


def of_sentences(query: Query, reading: Reading) -> list[Features]:
    topic, parts, text = query.topic, reading.sentences, reading.passage.text
    spread = map(sum, zip(reading.above, *(part.named for part in parts), strict=True))
    scarce = [1 / max(1, n) for n in spread]
    telling = list(map(mul, topic, scarce))
    earlier = [query.leaning * share for share in map(mul, query.earlier, scarce)]
    own = [dot(topic, part.named) for part in parts]
    told = [dot(telling, part.named) for part in parts]
    gives = reading.gives
    best, best_told, best_phrased = max(own), max(told), max([part.phrased for part in parts])
    shared = {
        "has_history": any(query.earlier),
        "wants_figure": query.kind.name in FIGURE_KINDS,
        "sentences": log(len(parts)),
        "in_article": bool(re.match(_ARTICLE, reading.heading.normal)),  # of a law: read whole
    }
    return [
        {
            **shared,
            "own": own[at],
            "asked": dot(query.asked, part.named),
            "with_heading": dot(topic, either(part.named, reading.above)),
            "behind_best": best - own[at],
            "telling": told[at],
            "telling_of_best": told[at] / (best_told or 1),
            "phrases_behind": best_phrased - part.phrased,
            "earlier": dot(earlier, part.named),
            "gives_kind": gives[at] / (sum(gives) or 1),
            "figure_beside": gives[at] and _beside(query, part),
            "lacks_kind": any(gives) and not gives[at],
            "length": log1p(len(part.normal.encode())),
            "introduces": part.normal.endswith(":"),
            "is_item": marker_end(text, start) > start,
            "is_first": not at,
            "asks": part.normal.endswith("?"),
            "has_link": "http" in part.normal,
        }
        for at, (part, (start, _)) in enumerate(zip(parts, reading.spans, strict=True))
    ]
