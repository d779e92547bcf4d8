"""Whether two sentences speak of the same thing, so that their figures ought to agree."""

import re
from functools import lru_cache

from knowledge.evidence.candidates import Sentence
from knowledge.evidence.codes import codes_in
from knowledge.evidence.concepts import Concept, concepts_of
from knowledge.evidence.matching import titles_of
from knowledge.evidence.places import contrast, path_of
from knowledge.evidence.wording import FIGURE, LIGHT
from knowledge.normalising import normalise

ALIKE = 0.6  # of the shorter sentence's words, that the other must share
ADDED = 4  # words that even a short sentence's longer twin may add
_EDITION = r"(?:v|ver|version|rev|fy|q|policy|copy)[0-9.]+|.*(?:19|20)[0-9]{2,6}"
# Those who have rules of their own, beside the rules for all staff or all customers.
_PARTY = (
    r"\b(?:contractor|intern(?=s?\b)|student|apprentice|volunteer|freelance|temporary|part.time"
    r"|executive|probation|reseller|wholesale|vip)|实习|外包|兼职|临时|派遣|试用期|高管|学生|经销商"
)
_GENRE = r" ?(?:政策|制度|手册|办法|规定|通知|说明|须知|poli|hand|guid|rule|noti|manu)"


def same_subject(one: Sentence, other: Sentence) -> bool:
    if any(contrast(*(path_of(s.reading.passage.source) for s in (one, other)))):
        return False
    texts = one.part.normal, other.part.normal
    titles = _titles(one), _titles(other)
    if _products(texts[0], titles[0]) != _products(texts[1], titles[1]):
        return False
    if _parties(texts[0], titles[0]) != _parties(texts[1], titles[1]):
        return False
    first, second = map(_words, texts)
    own, others = _apart(first, second), _apart(second, first)
    shorter, unshared = min((len(first), len(own)), (len(second), len(others)))
    apart = max(len(own), len(others)) > max(ADDED, (1 - ALIKE) * max(len(first), len(second)))
    if apart or unshared > (1 - ALIKE) * shorter or _contrast(texts, own, others):
        return False
    first, second = map(_words, titles)
    own_title, other_title = _apart(first, second), _apart(second, first)
    # A word that one document alone has, in its title too, narrows it: custom goods, not all goods.
    narrowed = _keys(own) & _keys(own_title) or _keys(others) & _keys(other_title)
    return not narrowed and not _contrast(titles, own_title, other_title)


def _titles(sentence: Sentence) -> str:
    """Its folders and headings; not its file's name, by which two copies of one rule differ."""
    folders = normalise(sentence.reading.passage.source).split("/")[:-1]
    return "\n".join([*folders, *titles_of(sentence.reading)[1:]])


def _products(text: str, titles: str) -> set[str]:
    return {code for code in codes_in(text) or codes_in(titles) if not re.fullmatch(_EDITION, code)}


def _parties(text: str, titles: str) -> set[str]:
    return set(re.findall(_PARTY, f"{titles}\n{text}"))


@lru_cache(maxsize=16)  # the best sentence is held against several
def _words(normal: str) -> list[Concept]:
    return [
        concept
        for concept in concepts_of(normal)
        if len(concept.word) > 1
        and concept.word not in LIGHT
        and not re.match(FIGURE, concept.word)
    ]


def _keys(words: list[Concept]) -> set[str]:
    return {word.key for word in words}


def _apart(words: list[Concept], others: list[Concept]) -> list[Concept]:
    """Those that the others lack, even as a synonym."""
    keys = _keys(others)
    return [
        word
        for word in words
        if word.key not in keys and all(word.entry.links().get(key, 0) < 0.6 for key in keys)
    ]


def _contrast(texts: tuple[str, str], own: list[Concept], others: list[Concept]) -> bool:
    """Different names, or different words before the same one: standard and custom goods."""
    if any(word.entry.is_name for word in own) and any(word.entry.is_name for word in others):
        return True
    return bool(_qualified(texts[0], own) & _qualified(texts[1], others))


def _qualified(text: str, words: list[Concept]) -> set[str]:
    following = (re.match(r"[^\W\da-z]{2}| [a-z]{4}", text[w.start + len(w.word) :]) for w in words)
    return {word[0] for word in following if word and not re.match(_GENRE, word[0])}
