"""A text's clauses: the parts within which a negation, a bound or a figure has its reach."""

import re
from functools import cached_property

from agent.check.qualifiers import read
from knowledge.terms import index_terms

_CLAUSE = r"(?:(?!(?<=.) (?:and|but|while|except|unless) )(?:[^,;，；。|\n]|(?<=\d),(?=\d)))+"
_NEGATIVE = frozenset({"not", "except", "optional"})


class Clause:
    def __init__(self, text: str, start: int = 0) -> None:
        self.text, self.start, self.end = text, start, start + len(text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        return read(self.text).qualifiers

    @property
    def is_negative(self) -> bool:
        return not self.qualifiers.isdisjoint(_NEGATIVE)


def clauses_of(text: str) -> list[Clause]:
    return [Clause(match[0], match.start()) for match in re.finditer(_CLAUSE, text)]


def terms_of(text: str) -> frozenset[str]:
    return frozenset(index_terms("", text).split())
