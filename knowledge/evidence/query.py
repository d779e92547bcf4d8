"""A question and its history, as weighted concepts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from operator import mul

from knowledge import terms
from knowledge.evidence import wording
from knowledge.evidence.codes import codes_asked, with_code_swapped
from knowledge.evidence.concepts import Concept, concepts_asked, probe, searchable
from knowledge.evidence.message import READ, question_and_story, shortened
from knowledge.evidence.rarity import rarity, weigh
from knowledge.evidence.results import Turn
from knowledge.evidence.scope import Scope, scope_of
from knowledge.evidence.settings import SearchSettings
from knowledge.index.reader import Reader
from knowledge.language import Language, language_of
from knowledge.normalising import HAN, normalise

MAX_ASKED, MAX_STORY, MAX_EARLIER, MAX_PHRASES = 24, 20, 16, 48
MAX_TURNS = 6
# The worth of a word beside one in the question, and the most that all such words may weigh.
STORY, STORY_MASS = 0.4, 12
EARLIER, EARLIER_MASS = 0.6, 8
FADE = 0.6  # for each question further back
VAGUE = 5.5  # on the Zipf scale: so common a word is related to everything
REPLY = 0.3  # for a word of the last reply
SELF_SUFFICIENT = 7  # a question whose words weigh this much leans half on those before it

Weights = dict[str, float]  # by a concept's key


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # the sentences that ask, as written
    told: str  # the rest of the message
    language: Language
    concepts: list[Concept]
    # The share of each concept in four things. Each list adds up to 1, or is all 0.
    asked: list[float]
    story: list[float]  # the other sentences of the message
    earlier: list[float]  # the turns before it
    topic: list[float]  # the question, with as much of the other two as it needs
    phrases: dict[str, float]  # of the question, with their shares
    kind: wording.Kind
    unit: str  # a pattern that a figure in the unit asked for matches
    codes: frozenset[str]
    leaning: float  # from 0 to 1, how much it needs the turns before it to be understood
    swaps: bool  # whether it only swaps a part of the last question: "and for custom items?"
    size: int  # passages in the index
    scope: Scope
    before: str  # the question before it, if any
    questions: list[str]  # of the last few turns, ending with its own text


def build_query(
    reader: Reader, question: str, history: Sequence[Turn], settings: SearchSettings
) -> Query:
    questions = [shortened(text) for role, text in history[-MAX_TURNS:] if role == "user"]
    last = "".join(questions[-1:])
    scope, question = scope_of(reader, shortened(question, READ))
    text, story_text = question_and_story(with_code_swapped(question, last))
    normal, story_normal = normalise(_known_names(reader, text)), normalise(story_text)
    kind, (start, stop) = wording.kind_of(normal)
    counts = reader.frequencies(terms.pairs("".join(re.findall(HAN, normal))))
    used = set(filter(counts.get, counts))
    found, phrases = concepts_asked(f"{normal[:start]}{'?' * (stop - start)}{normal[stop:]}", used)
    phrases = phrases[:MAX_PHRASES]

    by_key: dict[str, Concept] = {}
    asked = _admit(by_key, [(concept, 1) for concept in found], MAX_ASKED)
    story = _admit(by_key, [(concept, 1) for concept in concepts_asked(story_normal)[0]], MAX_STORY)
    earlier = _admit(by_key, _earlier(history), MAX_EARLIER)
    concepts = list(by_key.values())
    for concept in concepts:
        if concept.key in asked or concept.key in story or earlier[concept.key] >= 1:
            concept.widen()
        if concept.key in asked and not concept.is_light and concept.entry.zipf < VAGUE:
            concept.add(concept.entry.related())
    _keep_apart(concepts, asked)
    if settings.synonyms:
        _add_synonyms(concepts, settings, f"{normal} {story_normal} {normalise(last)}")
    weigh(reader, concepts)

    rows = [[w.get(c.key, 0) * c.rarity for c in concepts] for w in (asked, story, earlier)]
    own, told, before = map(sum, rows)
    swaps = bool(earlier and re.search(wording.SWAP, normal)) and len(asked) <= 3
    leaning = 1.0 if swaps else _leaning(normal, own) if earlier else 0.0
    if swaps and kind.name in ("keywords", "thing"):
        kind = wording.kind_of(normalise(last))[0]
    rows = list(map(shares, rows))
    masses = own, min(STORY * told, STORY_MASS), EARLIER * leaning * min(before, EARLIER_MASS)
    phrase_rarities = {p: sqrt(rarity(counts.get(p, 0), 4, reader.size)) for p in phrases}
    return Query(
        text=text,
        told=story_text,
        language=language_of(text),
        concepts=concepts,
        asked=rows[0],
        story=rows[1],
        earlier=rows[2],
        topic=shares([sum(map(mul, masses, column)) for column in zip(*rows, strict=True)]),
        phrases=dict(zip(phrase_rarities, shares(list(phrase_rarities.values())), strict=True)),
        kind=kind,
        unit=wording.unit_of(normal),
        codes=codes_asked(text) or codes_asked(story_text + last * (leaning > 0.5)),
        leaning=leaning,
        swaps=swaps,
        size=reader.size,
        scope=scope,
        before=last,
        questions=[*questions, text],
    )


def shares(weights: Sequence[float]) -> list[float]:
    total = sum(weights) or 1
    return [weight / total for weight in weights]


def _known_names(reader: Reader, text: str) -> str:
    """A CamelCase identifier is taken by its words, if the documents hold only those."""

    def known(name: re.Match[str]) -> str:
        words = terms.identifier_words(name[0])
        whole, *parts = reader.frequencies(terms.index_terms("", name[0]).split()).values()
        return words if all(parts) and not whole else name[0]

    return re.sub(terms.CAMEL_CASE, known, text)


def _earlier(history: Sequence[Turn]) -> list[tuple[Concept, float]]:
    weighted = []
    worth = 1.0
    for role, content in reversed(history[-MAX_TURNS:]):
        if role == "user" or worth == 1:
            concepts = concepts_asked(normalise(shortened(content)))[0]
            weighted += [(concept, worth if role == "user" else REPLY) for concept in concepts]
        if role == "user":
            worth *= FADE
    return weighted


def _admit(by_key: dict[str, Concept], found: list[tuple[Concept, float]], most: int) -> Weights:
    """Add the most telling of those found to `by_key`, and give their weights."""
    weights: Weights = {}
    first: dict[str, Concept] = {}
    for concept, weight in found:
        first.setdefault(concept.key, concept)
        weights[concept.key] = min(weights.get(concept.key, 0) + weight, 1.5 if weight < 1 else 1)
    kept = sorted(weights, key=lambda key: weights[key] * (first[key].entry.zipf - 7.5))[:most]
    by_key |= {key: first[key] for key in first if key in kept and key not in by_key}
    return {key: weights[key] for key in kept}


def _keep_apart(concepts: list[Concept], asked: Weights) -> None:
    """One word must not stand for two that the question tells apart: courier and delivery."""
    surest: dict[str, float] = {}
    for concept in (concept for concept in concepts if concept.key in asked):
        surest |= {f: sure for f, sure in concept.forms.items() if sure > surest.get(f, 0)}
    for concept in concepts:
        concept.forms = {
            form: sureness
            for form, sureness in concept.forms.items()
            if form == concept.key
            or (form not in asked and (concept.key not in asked or sureness >= surest[form] - 0.1))
        }


def _add_synonyms(concepts: list[Concept], settings: SearchSettings, normal: str) -> None:
    text = searchable(normal)
    for group in settings.synonym_forms:
        for used in (probe(form) for form in group if probe(form) in text):
            for concept in concepts:
                if probe(concept.key) in used or used in concept.key:
                    concept.forms |= dict.fromkeys(group, 1.0)


def _leaning(normal: str, weight: float) -> float:
    points_back = bool(re.search(wording.POINTER, normal))
    return min(1, 0.4 * points_back + 1 / (1 + (weight / SELF_SUFFICIENT) ** 2))
