"""Rules out what is said of the wrong thing, however well its words fit the question."""

from collections.abc import Sequence
from itertools import pairwise
from operator import mul

from knowledge import terms
from knowledge.evidence import codes
from knowledge.evidence.concepts import Concept, concepts_of
from knowledge.evidence.editions import is_edition, same_work, wanted_edition
from knowledge.evidence.matching import Reading, dot, either, titles_of
from knowledge.evidence.places import contrast, holds, path_of, tokens_of
from knowledge.evidence.query import Query
from knowledge.evidence.wording import LIGHT
from knowledge.normalising import normalise, squashed

AS_GOOD = 0.15  # of the question, that the wanted edition may lack beside another


def bar(query: Query, readings: Sequence[Reading]) -> None:
    if query.codes:
        _follow_codes(query, readings)
    barred = [*_other_editions(query, readings), *_other_places(query, readings)]
    barred += [reading for reading in readings if _asks_of_another(query, reading)]
    if name := query.scope.unknown_file:
        barred += [r for r in readings if name not in squashed(r.passage.text + r.passage.heading)]
    for reading in barred:
        reading.barred = [True] * len(reading.barred)


def _follow_codes(query: Query, readings: Sequence[Reading]) -> None:
    """Bar what is about a neighbour. What is about the code names it, even if it says "it"."""
    titles = list(map(titles_of, readings))
    sentences = [[sentence.normal for sentence in reading.sentences] for reading in readings]
    unknown = not any(codes.subject("\n".join(t), query.codes, False) for t in titles + sentences)
    pieces = {piece for code in query.codes for piece in terms.words(code)}
    of_code = [float(concept.word in pieces) for concept in query.concepts]
    not_digits = [not (c.word in pieces and c.word.isdigit()) for c in query.concepts]
    for reading, above, texts in zip(readings, titles, sentences, strict=True):
        subjects = codes.subjects(query.codes, above, texts, strict=unknown)
        reading.barred = [subject is False for subject in subjects]
        for sentence, subject in zip(reading.sentences, subjects, strict=True):
            others = list(map(mul, sentence.named, not_digits))  # the 1 of T1 is not any 1
            sentence.named = either(others, of_code) if subject else others
        others = list(map(mul, reading.anywhere, not_digits))
        reading.anywhere = either(others, of_code) if any(subjects) else others


def _other_editions(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """An old edition still answers what the wanted one does not speak of: dated files may as well
    be the minutes of two meetings."""
    covers: dict[str, float] = {}
    for reading in readings:
        if is_edition(source := reading.passage.source):
            covers[source] = max(covers.get(source, 0), dot(query.topic, reading.anywhere))
    replaced = set()
    for source, cover in covers.items():
        able = [s for s in covers if covers[s] >= cover - AS_GOOD and same_work(source, s)]
        if len(able) > 1 and wanted_edition(able, query.text) != source:
            replaced.add(source)
    return [reading for reading in readings if reading.passage.source in replaced]


def _asks_of_another(query: Query, reading: Reading) -> bool:
    """Whether its heading is a question on the VPN password, where the email password is asked."""
    if not reading.heading.normal.endswith("?") or dot(query.asked, reading.heading.named) < 0.4:
        return False
    asked = [
        (c, n) for c, n, s in zip(query.concepts, reading.anywhere, query.asked, strict=True) if s
    ]
    qualified = {
        thing.key
        for (word, named), (thing, _) in pairwise(asked)
        if named < 0.7 and _qualifies(word, thing)
    }
    forms = {form for concept, _ in asked for form, sure in concept.forms.items() if sure >= 0.7}
    return any(
        thing.key in qualified and word.key not in forms and _qualifies(word, thing)
        for word, thing in pairwise(concepts_of(reading.heading.normal)[0] if qualified else ())
    )


def _qualifies(word: Concept, thing: Concept) -> bool:
    beside = 0 <= thing.start - word.start - len(word.word) <= 1
    return beside and word.word not in LIGHT and word.verb < 0.8 and len(word.word) > 1


def _other_places(query: Query, readings: Sequence[Reading]) -> list[Reading]:
    """Asked about 深圳/福利.md, 上海/福利.md does not answer, unless it speaks of 深圳 too."""
    paths = {reading.passage.source: path_of(reading.passage.source) for reading in readings}
    said = tokens_of(normalise(query.text))
    barred = []
    for one in (source for source, path in paths.items() if any(map(set(said).intersection, path))):
        for other, path in paths.items():
            own, others = contrast(paths[one], path)
            if own and holds(said, own) and not holds(said, others):
                texts = ((r, r.passage.text) for r in readings if r.passage.source == other)
                barred += [r for r, t in texts if not holds(tokens_of(normalise(t)), own)]
    return barred
