"""Which of a query's concepts each sentence of a passage names, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import mul

from knowledge.document_names import file_name, path_words
from knowledge.evidence.concepts import Concept, probe, searchable
from knowledge.evidence.query import Query
from knowledge.evidence.sections import sentence_spans
from knowledge.evidence.shortenings import add_full_forms
from knowledge.evidence.wording import Kind
from knowledge.index.reader import REMEMBERED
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
    if not any(other):  # as most headings are
        return one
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
    gives: list[bool]  # for each sentence, whether it gives the kind of thing asked for
    barred: list[bool]  # and whether it is about the wrong thing


@lru_cache(maxsize=REMEMBERED)
def _parts(source: str, path: str, text: str) -> tuple[list[Span], list[str], list[str]]:
    """A passage's sentences; then its title, heading and sentences, normalised and searchable."""
    places = sentence_spans(text)
    title, _, heading = path.rpartition(HEADING_SEPARATOR)
    pieces = [title, heading, *[text[start:stop] for start, stop in places]]
    lines = "\n".join([piece.replace("\n", " ") for piece in pieces])
    normals = normalise(lines).split("\n")
    texts = [*normals]
    if spelt_out(lines) != lines:
        texts = [normalise(spelt_out(line)) for line in lines.split("\n")]
    texts[0] = f"{path_words(source)} {texts[0]}"
    return places, normals, list(map(searchable, texts))


def read(query: Query, hits: Sequence[Hit]) -> list[Reading]:
    parts = [_parts(passage.source, passage.heading, passage.text) for passage, _ in hits]
    everything = "\n".join([text for *_, texts in parts for text in texts])
    add_full_forms(list(compress(query.concepts, query.asked)), everything)
    forms = _forms_in(everything, query.concepts)
    phrases = [(probe(phrase), share) for phrase, share in query.phrases.items()]
    width, readings = len(query.concepts), []
    for (passage, score), (places, normals, texts) in zip(hits, parts, strict=True):
        whole = "\n".join(texts)
        held = [form for form in forms if form[1] in whole]
        phrased = [phrase for phrase in phrases if phrase[0] in whole]
        title, heading, *sentences = [
            Part(normal, _row(held, text, width), _share(phrased, text))
            for normal, text in zip(normals, texts, strict=True)
        ]
        readings.append(
            Reading(
                passage=passage,
                score=score,
                language=language_of(passage.text[:60]),
                spans=places,
                sentences=sentences,
                title=title,
                heading=heading,
                above=either(title.named, heading.named),
                anywhere=_row(held, whole, width),
                phrased=_share(phrased, whole),
                gives=_giving(query.kind, normals[2:]),
                barred=[False] * len(places),
            )
        )
    return readings


def named_by(text: str, concepts: Sequence[Concept]) -> Row:
    """How surely any text names each concept."""
    text = searchable(normalise(text))
    return _row(_forms_in(text, concepts), text, len(concepts))


def _forms_in(text: str, concepts: Sequence[Concept]) -> list[Form]:
    """The surest last."""
    english = text.encode("ascii", "ignore").decode()  # far quicker to search than mixed text
    return sorted(
        [
            (sureness, probe(form), at)
            for at, concept in enumerate(concepts)
            for form, sureness in concept.forms.items()
            if form in (english if form.isascii() else text)
        ]
    )


def _row(forms: Sequence[Form], text: str, width: int) -> Row:
    named = [0.0] * width
    for sureness, form, at in forms:
        if form in text:
            named[at] = sureness
    return named


def _share(phrases: Sequence[tuple[str, float]], text: str) -> float:
    return sum([share for phrase, share in phrases if phrase in text]) if phrases else 0


def _giving(kind: Kind, sentences: Sequence[str]) -> list[bool]:
    """One that opens a list gives what the list does."""
    if not kind.given:
        return [False] * len(sentences)
    gives = list(map(kind.is_given_by, sentences))
    following = zip(sentences, gives, [*gives[1:], False], strict=True)
    return [own or (after and sentence.endswith(":")) for sentence, own, after in following]


def titles_of(reading: Reading) -> list[str]:
    """What says which thing a passage is about, outermost first."""
    outer = reading.title.normal.split(HEADING_SEPARATOR)
    return [normalise(file_name(reading.passage.source)), *outer, reading.heading.normal]
