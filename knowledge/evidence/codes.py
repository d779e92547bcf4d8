"""Exact codes, such as RTX-210 or room 302. What is said of a neighbour is never the answer."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_letters

from knowledge.codes import CODE, SPACED, spelling
from knowledge.evidence import lexicon
from knowledge.evidence.wording import SWAP
from knowledge.normalising import normalise
from knowledge.terms import stem

_FURTHER_WORDS = r"(?:[-_][a-z]{4}|\.[a-z])[^0-9]*$"  # of kt-350-compatible and kt-350.md
_LABEL = "room|route|gate|error|code|form|model|port|sku|flight|bus|line|version"
_NUMBERED = (
    rf"(?:\b(?:{_LABEL})|型号|编号|编码|代码|货号|房间|会议室)[: ]*"
    r"(?P<after>[0-9]{2,}[a-z]?)(?![0-9a-z])"
    r"|(?<![0-9a-z.-])(?P<before>[0-9]+[a-z]?) ?(?:号[楼线门]|会议室|室|房间|型|路|线)"
    r"|(?<![0-9a-z.,$£€¥-])(?P<long>[0-9]{4,}[1-9])(?![0-9a-z]|[.,][0-9]| ?[元人个件年米名])"
)


def codes_in(normal: str) -> set[str]:
    found = {spelling(re.sub(_FURTHER_WORDS, "", code)) for code in re.findall(CODE, normal)}
    return found | {"".join(groups) for groups in re.findall(_NUMBERED, normal)}


def codes_asked(question: str) -> frozenset[str]:
    """Also "RTX 210" and "iphone 15", but not "within 30": the word must be no ordinary one."""
    normal = normalise(question)
    if not re.search("[0-9]", normal):
        return frozenset()
    spaced = re.findall(SPACED, normal)
    entries = lexicon.look_up(stem(word) for word, _ in spaced)
    return frozenset(codes_in(normal)) | {
        word + number
        for word, number in spaced
        if entries.get(stem(word), lexicon.UNKNOWN).zipf < 3.5
        or (len(word) > 1 and f"{word.upper()} {number}" in question and not question.isupper())
    }


def with_code_swapped(question: str, before: str) -> str:
    """After a question on RTX-210, "And the 201?" is on RTX-201."""
    numbers = re.findall("(?<![0-9A-Za-z_.-])[0-9]{2,}[A-Za-z]?(?![0-9A-Za-z])", question)
    if before and len(numbers) == 1 and re.search(SWAP, normalise(question)):
        for series, number in re.findall("([A-Za-z]+[-_]?)([0-9]+)", before):
            if len(number) == len(numbers[0].rstrip(ascii_letters)):
                return question.replace(numbers[0], series + numbers[0])
    return question


def subject(normal: str, asked: frozenset[str], strict: bool) -> bool | None:
    """True if a text names a code asked for, False if only a neighbour, None if neither.

    With `strict`, any other code is a neighbour.
    """
    if not re.search("[0-9]", normal):
        return None
    named = codes_in(normal)
    loose = named | {word + number for word, number in re.findall(SPACED, normal)}
    bare = re.findall("(?<![0-9a-z.])[0-9]+[a-z]?(?![0-9a-z])", normal)
    if not asked.isdisjoint({*loose, *(code.lstrip(ascii_letters) for code in named)}):
        return True
    if not asked.isdisjoint(bare):  # the 23 seats of Room19 are not Room23
        return not any(
            _alike(code, other) for code in asked if code[0].isalpha() for other in named
        )
    if strict and any(code[0].isalpha() == other[0].isalpha() for code in asked for other in named):
        return False
    return False if any(_alike(code, other) for code in asked for other in loose) else None


def subjects(
    asked: frozenset[str], titles: Iterable[str], sentences: Sequence[str], strict: bool
) -> list[bool | None]:
    """Each sentence's `subject`: by its own words, else by the nearest sentence before it that
    has one, else by the innermost title that has."""
    named = [subject(title, asked, strict) for title in titles]
    titled = current = next((s for s in reversed(named) if s is not None), None)
    found = []
    for sentence in sentences:
        own = subject(sentence, asked, strict)
        found.append(current if own is None else own)
        if own is not None and not titled:
            current = own
    return found


def _alike(code: str, other: str) -> bool:
    if code[0].isdigit() or other[0].isdigit():
        return code[0].isdigit() and other[0].isdigit() and abs(len(code) - len(other)) <= 1
    (letters, rest), (others, other_rest) = (
        re.findall("([a-z]+)(.*)", c)[0] for c in (code, other)
    )
    return letters == others or (
        rest == other_rest and len(rest) > 2 and len(letters) == len(others)
    )
