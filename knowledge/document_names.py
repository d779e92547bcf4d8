"""What a document and its clauses are called: by path, title, edition and number."""

import re
from functools import lru_cache
from typing import NamedTuple

from knowledge import numerals
from knowledge.normalising import normalise
from knowledge.sentences import NUMERALS, marker_end
from knowledge.terms import identifier_words

_YEAR = "(?:19|20)[0-9]{2}"
_EDITION = (
    rf"(?<![0-9a-z])(?:fy)?{_YEAR}(?:[-._年/]?[0-9]{{1,2}}(?:[-._月/]?[0-9]{{1,2}}日?|月)?|年)?"
    r"(?![0-9])(?:版本?|修订版?|修正版?)?"
    r"|(?<![a-z])(?:v|ver|version|rev)[ ._-]?[0-9]+(?:\.[0-9]+)*(?![0-9a-z])|第[0-9]+版"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_DOTTED = r"[0-9]{1,4}(?:\.[0-9]{1,3}){0,3}"
_LEVELS = {"章": "chapter", "chapter": "chapter", "ch": "chapter", "节": "节"}
_OPENINGS = ("第", "§", "Art", "ART", "Sec", "SEC", "Clause", "CLAUSE", "Rule", "RULE", "Ch", "CH")
# As a document or a question names one. Articles, sections, clauses and rules are one level,
# since people call each by the others' names.
CLAUSE = (
    rf"(?:第 ?|(?<![0-9.{NUMERALS}]))(?P<han>{_DOTTED}|[{NUMERALS}]{{1,8}}) ?(?P<level>[条章节])"
    rf"(?:之(?P<added>[{NUMERALS}0-9]{{1,3}}))?"
    r"|(?:\b(?P<word>article|art|section|sec|clause|rule|chapter|ch|paragraph|para)\.?|§|条款) ?"
    rf"(?:no\.? ?|#)?(?P<western>{_DOTTED}|(?<= )[ivxl]{{1,7}}\b|(?<= )[a-z]+(?:[- ][a-z]+)?)"
)


class Edition(NamedTuple):
    work: str  # the path without its date or version, which all editions share
    number: tuple[int, ...]  # empty if the name has none


def file_name(source: str) -> str:
    """Without its folders and its extension."""
    name = source.rpartition("/")[2]
    return name.rpartition(".")[0] or name


@lru_cache(maxsize=1024)
def edition_of(source: str) -> Edition:
    folder = source.rpartition("/")[0]
    path = normalise(f"{folder}/{file_name(source)}").lstrip("/")
    said = "".join(re.findall(_EDITION, path)[-1:])
    digits = re.findall(f"{_YEAR}|[0-9]{{1,2}}", said)
    return Edition(re.sub(_EDITION, " ", path), tuple(map(int, digits)))


@lru_cache(maxsize=1024)
def path_words(source: str) -> str:
    """The words of a document's folders and name, and its year. Serial numbers say nothing."""
    folder = source.rpartition("/")[0]
    path = normalise(identifier_words(f"{folder}/{file_name(source)}"))
    years = [str(number) for number in edition_of(source).number[:1] if number > 1000]
    path = re.sub(rf"{_EDITION}|\b[0-9a-f-]{{8,}}\b|\b[0-9]+\b|\b(?:readme|_?index)$", " ", path)
    return " ".join([*re.sub(r"[/_.()-]", " ", path).split(), *years])


def clause_number(match: re.Match[str]) -> str:
    """One spelling for a match of CLAUSE: "38", "4.2", "chapter3". Empty if it has no number."""
    number = _number(match["han"] or match["western"])
    added = f"-{_number(match['added'])}" if match["added"] else ""
    return number and _LEVELS.get(match["level"] or match["word"], "") + number + added


def clause_opened(line: str) -> str:
    """The number of the clause that a heading or a line opens, if it does."""
    if not line[:1].isdigit() and not line.startswith(_OPENINGS):
        return ""
    normal = normalise(line[:40])
    if bare := re.match(rf"({_DOTTED})[.、)]?(?: +[^ 0-9]|[^\x00-\x7f])", normal):
        return bare[1]
    match = re.match(CLAUSE, normal)
    return clause_number(match) if match else ""


def clause_of_line(line: str) -> str:
    """The same in a section's text, where "3." only numbers an item."""
    return "" if marker_end(line) else clause_opened(line)


def names_clause(text: str, number: str) -> bool:
    normal = normalise(text)
    named = map(clause_number, re.finditer(CLAUSE, normal))
    return number in named or number in re.findall(r"\d+(?:\.\d+)+", normal)


def _number(written: str) -> str:
    if written[0].isdigit():
        return written
    if _ROMAN.keys() >= set(written):
        values = [_ROMAN[letter] for letter in written]
        signed = zip(values, [*values[1:], 0], strict=True)
        return str(sum(value if value >= following else -value for value, following in signed))
    if written.isascii():
        words = re.split("[- ]", written)
        written = " ".join(words if words[-1] in numerals.ENGLISH else words[:1])
        if words[0] not in numerals.ENGLISH:
            return ""
    return str(numerals.value_of(written))
