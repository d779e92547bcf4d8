"""The words that documents use, beside those that people ask with.

A model wrote these lists without sight of any document or question that youju is measured on.

    by_topic   formal words = everyday words that mean the same > instances and situations
    by_word    a common word, then the words that a document may use for it, likeliest first
    chatter    words that carry no topic, and that an answer need not repeat
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from fitting.lexicon.links import Links, link
from fitting.lexicon.sources import key
from knowledge.normalising import normalise
from knowledge.terms import is_chinese

FORMAL, EVERYDAY, INSTANCE = range(3)
# How surely the second kind of word on a line by topic may stand for the first.
SURENESS = {
    (FORMAL, FORMAL): 0.65,
    (EVERYDAY, FORMAL): 0.68,
    (INSTANCE, FORMAL): 0.6,
    (FORMAL, EVERYDAY): 0.45,
    (EVERYDAY, EVERYDAY): 0.35,
}
LIKELIEST, FALL = 0.66, 0.03  # the same for a line by word, and what each later place loses


def links() -> Links:
    found: Links = defaultdict(dict)
    for line in _lines("by_topic"):
        alike, _, instances = line.partition(">")
        kinds = list(map(_keys, (*alike.partition("=")[::2], instances)))
        for (asked, written), sureness in SURENESS.items():
            for one, other in product(kinds[asked], kinds[written]):
                if written == FORMAL or is_chinese(one) == is_chinese(other):
                    link(found, one, other, sureness)
    for line in _lines("by_word"):
        word, _, others = line.partition(" ")
        for one, (place, other) in product(_keys(word), enumerate(_keys(others))):
            link(found, one, other, LIKELIEST - FALL * place)
    return found


def chatter() -> set[str]:
    return {word for line in _lines("chatter") for word in _keys(line)}


def _lines(kind: str) -> Iterator[str]:
    for path in sorted(Path(__file__).parent.glob(f"{kind}.*.txt")):
        lines = normalise(path.read_text(encoding="utf-8")).splitlines()
        yield from (line for line in lines if not line.startswith("#"))


def _keys(phrases: str) -> list[str]:
    return [key(phrase) for phrase in phrases.split() if _keeps_its_meaning(phrase)]


def _keeps_its_meaning(phrase: str) -> bool:
    """The key of in_all is only "all", and that of 13薪 only 薪."""
    if phrase.isascii():
        return "_" not in phrase or " " in key(phrase)
    return key(phrase) == phrase
