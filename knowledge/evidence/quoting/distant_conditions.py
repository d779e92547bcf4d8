"""What another passage of the document adds: a rule's conditions, or a symptom's remedy."""

import re
from collections.abc import Iterator, Sequence

from knowledge.document_names import clause_of_line, clause_opened, names_clause
from knowledge.evidence.candidates import Candidate, Sentence
from knowledge.evidence.features import REMEDY
from knowledge.evidence.matching import Reading, dot, read
from knowledge.evidence.query import Query, shares
from knowledge.evidence.quoting.conditions import limits_a_rule, with_conditions
from knowledge.evidence.sections import clause_lines
from knowledge.evidence.wording import FIGURE, RULE
from knowledge.index.reader import Reader
from knowledge.passage import HEADING_SEPARATOR, Hit, Passage, Quote
from knowledge.sentences import is_exception, lines

FOLLOWING = 4  # passages after the rule that are read even if the search did not find them
SHORT_SECTION = 500  # bytes
MAX_PASSAGES = 2
_EXCEPTIONS = (
    r"例外|除外|不适用|不適用|不予|不支持|不可|特殊情|限制"
    r"|exception|exclusion|restriction|not (?:covered|eligible|included|qualify)"
)
_CONDITIONS = r"条件|條件|资格|資格|适用范围|適用範圍|eligib|conditions|who can|who qualifies"
_CLAUSE_BEFORE = r"前一?[条條](?!件)|上一[条條]|(?i:preceding|previous) (?i:article|clause|section)"
_SYMPTOM = r"\W*(?:meaning|symptoms?|impact|(?:告警|故障|问题)?(?:含义|现象|症状|影响))\W*"


def remedy(reader: Reader, query: Query, best: Sentence) -> Sentence | None:
    """Who asks what to do describes the symptom, so the words fit its section and not the steps."""
    own, heading = best.reading.passage, best.reading.heading
    wants_steps = query.kind.name == "method" and not dot(query.asked, heading.named)
    if wants_steps and re.fullmatch(_SYMPTOM, heading.normal):
        page = own.heading.rpartition(HEADING_SEPARATOR)[0] + HEADING_SEPARATOR
        for passage in reader.document(own.source, own.position + 1, own.position + 3 * FOLLOWING):
            below = passage.heading.removeprefix(page)
            if below != passage.heading and re.search(REMEDY, below.lower()):
                return Sentence(read(query, [Hit(passage, 0)])[0], 0)
    return None


def limiting_clauses(reader: Reader, rule: Quote, number: str = "") -> Iterator[Quote]:
    """Those soon after a clause that limit it, and name it by its number or as the one before."""
    own, heading = rule.passage, rule.passage.heading.rpartition(HEADING_SEPARATOR)[2]
    opening = own.text[own.text.rfind("\n", 0, rule.start) + 1 :]
    if not (number := number or clause_of_line(opening) or clause_opened(heading)):
        return
    for passage in reader.document(own.source, own.position, own.position + 1 + FOLLOWING):
        text, is_next = passage.text, passage.position == own.section[1]
        for start, end in lines(text) if limits_a_rule(text, (0, len(text))) else ():
            line, is_later = text[start:end], passage.position > own.position or start >= rule.end
            names_it = names_clause(line, number) or (is_next and re.search(_CLAUSE_BEFORE, line))
            if is_later and names_it and limits_a_rule(text, (start, end)):
                is_numbered = (its_own := clause_of_line(line)) not in ("", number)
                yield from (
                    clause_lines([passage], its_own)
                    if is_numbered
                    else [Quote(passage, start, len(text))]
                )


def distant_conditions(
    reader: Reader, query: Query, rule: Sentence, candidates: Sequence[Candidate]
) -> list[Sentence]:
    if not re.search(RULE, rule.part.normal) and not re.search(FIGURE, rule.part.normal):
        return []
    found = (
        [Sentence(reading, at) for at in _limiting(query, rule, reading) if not reading.barred[at]]
        for reading in _nearby(reader, query, rule, candidates)
    )
    return [sentence for group in list(filter(None, found))[:MAX_PASSAGES] for sentence in group]


def _nearby(
    reader: Reader, query: Query, rule: Sentence, candidates: Sequence[Candidate]
) -> Iterator[Reading]:
    source, after = rule.reading.passage.source, rule.reading.passage.position + 1
    found = {
        c.reading.passage.id: c.reading for c in candidates if c.reading.passage.source == source
    }
    yield from (reading for reading in found.values() if reading is not rule.reading)
    for passage in reader.document(source, after, after + FOLLOWING):
        if passage.id not in found and (_continues(rule, passage) or _announces(query, passage)):
            yield from read(query, [Hit(passage, 0)])


def _limiting(query: Query, rule: Sentence, reading: Reading) -> Sequence[int]:
    passage, spans, own = reading.passage, reading.spans, rule.reading.passage
    if _continues(rule, passage):
        return range(1 if passage.heading == own.heading else len(spans))
    # What the question and the rule have in common is the subject that an exception must name.
    subject = shares([s * (n >= 0.9) for s, n in zip(query.asked, rule.part.named, strict=True)])
    naming = [dot(subject, sentence.named) for sentence in reading.sentences]
    # A section of exceptions speaks for all that stands under its parent heading.
    parent = passage.heading.rpartition(HEADING_SEPARATOR)[0]
    if _announces(query, passage) and own.heading.startswith(parent):
        if max(naming) >= 0.5:
            return [naming.index(max(naming))]
        related = abs(passage.position - own.position) == 1 or dot(subject, reading.above) >= 0.5
        if related and len(passage.text.encode()) <= SHORT_SECTION:
            return range(len(spans))
    about = (at for at, share in enumerate(naming) if share >= 0.75)
    return [at for at in about if limits_a_rule(passage.text, spans[at])][:1]


def _continues(rule: Sentence, passage: Passage) -> bool:
    """Whether only a page break or a long list parted it from the rule."""
    own, spans = rule.reading.passage, rule.reading.spans
    if passage.position != own.position + 1:
        return False
    if passage.heading == own.heading:
        ends_page = len(spans) - 1 in with_conditions(own.text, spans, rule.at)
        return ends_page and is_exception(passage.text, 0, len(passage.text))
    return rule.part.normal.endswith(":") and passage.heading.endswith(rule.quote.text)


def _announces(query: Query, passage: Passage) -> bool:
    """Whether its heading promises exceptions or, where leave is asked for, conditions."""
    heading = passage.heading.rpartition(HEADING_SEPARATOR)[2].lower()
    asks_leave = query.kind.name == "yes_no"
    return bool(re.search(_EXCEPTIONS, heading) or (asks_leave and re.search(_CONDITIONS, heading)))
