"""Finds a near copy of a source's sentence whose negation, bound or period was changed.

Nothing overrules this, so it speaks only where the words around the change are the same and no
second change could make up for the first: "you get leave after a year" rightly gives "you get no
leave before a year".
"""

from collections import defaultdict
from collections.abc import Iterator, Set
from itertools import pairwise

from agent.check.comparison import Comparison
from agent.check.reading import BOUNDS, PAUSE, PERIODS, Joint, Reading, read
from agent.check.sources import Statement
from agent.check.weighted_words import held

NEAR = 0.75  # of the claim's words, that the sentence must have
_END: Joint = (PAUSE, frozenset(), PAUSE)


def is_altered(compared: Comparison) -> bool:
    words = compared.own.words
    if not words or compared.claim.block.kind == "code":
        return False
    shared = {each: len(words & each.words) for each in compared.alike}
    most = max(shared.values())
    copied = [each for each, count in shared.items() if count == most]
    if most < NEAR * len(words) or any(_changes(compared, each) != 1 for each in copied):
        return False
    # A claim that joins two sentences is a copy of neither.
    return all(
        max(held(clause.words, each.all_terms) for each in copied)
        >= max(held(clause.words, each.all_terms) for each in compared.nearest)
        for clause in compared.clauses
    )


def _changes(compared: Comparison, theirs: Statement) -> int:
    """How many things were turned round, or 0 if it cannot be told."""
    mine = compared.own
    flips = _flips(mine, theirs)
    turned = turned_bounds(mine, theirs) + _turned(mine, theirs, PERIODS, reach=4)
    turned += sum(
        _flips(read(caption.text), read(own))
        for caption in compared.claim.captions
        for own in theirs.captions
        if read(caption.text).words == read(own).words
    )
    if not (flips or turned):
        return 0
    # A negation that is not lined up with the other's may be the same one, put elsewhere.
    spoken_of = _within(theirs.joints, mine.words)
    loose = _loose(mine.joints, theirs.joints) + _loose(spoken_of, mine.joints) - flips
    above = compared.above.qualifiers ^ theirs.above.qualifiers
    excepts = {"except", "only"} & (mine.qualifiers ^ theirs.qualifiers)
    return 0 if loose > 0 or (flips and (excepts or "not" in above)) else flips + turned


def _flips(mine: Reading, theirs: Reading) -> int:
    """The places where one text has a negation and the other none, between the same two words.

    Not where the other has those words both ways, as in "if it is faulty …; if it is not faulty …".
    """
    if "not" not in mine.qualifiers | theirs.qualifiers:
        return 0
    between, ahead = defaultdict(set), defaultdict(set)
    for (left, qualifiers, right), (_, _, following) in pairwise([*theirs.joints, _END]):
        between[left, right].add("not" in qualifiers)
        ahead[right, following].add("not" in qualifiers)
    return sum(
        between[left, right] == {"not" not in qualifiers}
        and len(ahead[right, following]) < 2
        and "optional" not in qualifiers
        for (left, qualifiers, right), (_, _, following) in pairwise([*mine.joints, _END])
    )


def _loose(mine: list[Joint], theirs: list[Joint]) -> int:
    """My negations that do not stand before the same word in the other text."""
    negated = {right for _, qualifiers, right in theirs if "not" in qualifiers}
    return sum(bool(each & {"not"}) and right not in negated for _, each, right in mine)


def _within(theirs: list[Joint], words: Set[str]) -> list[Joint]:
    """The part of a sentence that the claim speaks of."""
    return [joint for joint in theirs if (joint[0] if joint[2] == PAUSE else joint[2]) in words]


def turned_bounds(mine: Reading, theirs: Reading) -> int:
    return sum(_turned(mine, theirs, sort, reach=2) for sort in BOUNDS)


def _turned(mine: Reading, theirs: Reading, sort: set[str], reach: int) -> bool:
    """Whether the two qualify the same words, but differently: "at least 8", "at most 8"."""
    if sort.isdisjoint(mine.qualifiers):
        return False
    own: dict[str, set[str]] = {}
    for word, qualifier in _qualified(theirs.joints, sort, reach):
        own.setdefault(word, set()).add(qualifier)
    return any(q not in own.get(word, {q}) for word, q in _qualified(mine.joints, sort, reach))


def _qualified(text: list[Joint], sort: set[str], reach: int) -> Iterator[tuple[str, str]]:
    """Each such qualifier with the nearest numeral in its clause, else with its two neighbours."""
    for at, (left, qualifiers, right) in enumerate(text):
        for qualifier in qualifiers and qualifiers & sort:
            ahead = _until_pause([word for _, _, word in text[at : at + reach]])
            behind = _until_pause([word for word, _, _ in text[max(0, at - reach) : at + 1][::-1]])
            near = sorted([*enumerate(ahead), *enumerate(behind)], key=lambda each: each[0])
            numerals = (word for _, word in near if word[0].isnumeric() or word == "两")
            yield next(numerals, f"{left} {right}"), qualifier


def _until_pause(words: list[str]) -> list[str]:
    return words[: words.index(PAUSE)] if PAUSE in words else words
