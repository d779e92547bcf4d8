"""Which of a query's concepts each sentence of a passage names, and how surely."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul

from knowledge.document_names import file_name, path_words
from knowledge.evidence.concepts import Concept, probe, searchable
from knowledge.evidence.query import Query
from knowledge.evidence.sections import sentence_spans
from knowledge.evidence.shortenings import add_full_forms
from knowledge.language import Language, language_of
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Hit, Passage
from knowledge.sentences import Span
from knowledge.terms import spelt_out

Row = list[float]  # one number for each concept
Form = tuple[float, str, int]  # its sureness, its probe, and its concept's place in a row


def dot(shares: Sequence[float], named: Sequence[float]) -> float:
    total: float = sum(map(mul, shares, named))
    return total


def either(one: Row, other: Row) -> Row:
    return [a if a > b else b for a, b in zip(one, other, strict=True)]


@dataclass(slots=True)
class Part:
    """A sentence or a heading."""

    normal: str
    named: Row  # how surely it names each concept, from 0 to 1
    phrased: float  # the share of the question's phrases that it holds


@dataclass(slots=True)
class Reading:
    passage: Passage
    score: float  # the index's
    language: Language
    spans: list[Span]
    sentences: list[Part]
    title: Part  # the outer headings
    heading: Part  # the innermost
    above: Row  # named in either of those
    anywhere: Row
    phrased: float
    barred: list[bool]  # for each sentence, whether it is about the wrong thing


@lru_cache(maxsize=512)  # a conversation comes back to the same passages
def _parts(source: str, path: str, text: str) -> tuple[list[Span], list[str], list[str]]:
    """A passage's sentences; then its title, heading and sentences, normalised and searchable."""
    places = sentence_spans(text)
    title, _, heading = path.rpartition(HEADING_SEPARATOR)
    pieces = [title, heading, *(text[start:stop] for start, stop in places)]
    lines = "\n".join([piece.replace("\n", " ") for piece in pieces])
    normals = normalise(lines).split("\n")
    texts = [*normals]
    if spelt_out(lines) != lines:
        texts = [normalise(spelt_out(line)) for line in lines.split("\n")]
    texts[0] = f"{path_words(source)} {texts[0]}"
    return places, normals, list(map(searchable, texts))


class Matcher:
    def __init__(self, concepts: Sequence[Concept], phrases: Mapping[str, float]) -> None:
        self._width = len(concepts)
        self._phrases = [(probe(phrase), share) for phrase, share in phrases.items()]
        self._forms: list[Form] = sorted(  # the surest last
            (sureness, probe(form), at)
            for at, concept in enumerate(concepts)
            for form, sureness in concept.forms.items()
        )

    def narrow(self, text: str) -> None:
        """Forgets the forms that are not in this text, which holds all that will be read."""
        self._forms = self._held(text)

    def named(self, text: str) -> Row:
        """How surely any text names each concept."""
        return self._row(self._held(searchable(normalise(text))))

    def _held(self, text: str) -> list[Form]:
        return [form for form in self._forms if form[1] in text]

    def _row(self, forms: Sequence[Form]) -> Row:
        named = [0.0] * self._width
        for sureness, _, at in forms:
            named[at] = sureness
        return named

    def read(self, passage: Passage, score: float = 0) -> Reading:
        places, normals, texts = _parts(passage.source, passage.heading, passage.text)
        whole = "\n".join(texts)
        forms = self._held(whole)
        phrases = [phrase for phrase in self._phrases if phrase[0] in whole]
        parts = []
        for normal, text in zip(normals, texts, strict=True):
            named = [0.0] * self._width
            for sureness, form, at in forms:
                if form in text:
                    named[at] = sureness
            parts.append(Part(normal, named, sum([s for phrase, s in phrases if phrase in text])))
        return Reading(
            passage=passage,
            score=score,
            language=language_of(passage.text[:60]),
            spans=places,
            sentences=parts[2:],
            title=parts[0],
            heading=parts[1],
            above=either(parts[0].named, parts[1].named),
            anywhere=self._row(forms),
            phrased=sum([share for _, share in phrases]),
            barred=[False] * len(places),
        )


def read(query: Query, hits: Sequence[Hit]) -> list[Reading]:
    text = "\n".join([text for p, _ in hits for text in _parts(p.source, p.heading, p.text)[2]])
    asked = [concept for concept, share in zip(query.concepts, query.asked, strict=True) if share]
    add_full_forms(asked, text)
    matcher = Matcher(query.concepts, query.phrases)
    matcher.narrow(text)
    return [matcher.read(*hit) for hit in hits]


def titles_of(reading: Reading) -> list[str]:
    """What says which thing a passage is about, outermost first."""
    outer = reading.title.normal.split(HEADING_SEPARATOR)
    return [normalise(file_name(reading.passage.source)), *outer, reading.heading.normal]
