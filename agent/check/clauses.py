"""A text's clauses: the parts within which a negation, a bound or a figure has its reach."""

import re

from propcache.api import cached_property

from agent.check.qualifiers import read
from knowledge.figures import Figure
from knowledge.normalising import normalise
from knowledge.terms import terms_of

_CLAUSE = r"(?:(?!(?<=.) (?:and|but|while|except|unless) )(?:[^,;，；。|\n]|(?<=\d),(?=\d)))+"
_CLAUSE_END = r"[。;!?\n]|[,.](?!\d)"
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


def around(text: str, figure: Figure) -> tuple[str, str]:
    """The words of a figure's clause before and after it, normalised."""
    before = normalise(text[max(0, figure.start - 80) : figure.start])
    after = normalise(text[figure.end : figure.end + 80])
    return re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]
