"""Finds the figures in a text: first links, then dates, times and codes, and last numbers."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from knowledge.codes import SPACED, TOKEN, spelling
from knowledge.dates import dates_in
from knowledge.figures.amounts import amounts
from knowledge.figures.figure import Figure
from knowledge.figures.times import times, weekdays
from knowledge.figures.units import currency_before, unit_at
from knowledge.normalising import normalise

_LINK = (
    r"(?<![a-z\d._%+-])(?:[a-z]{2,9}://[!#-&*-;=?-Z^-z~]+|[a-z\d._%+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+"
    r"|(?:www(?:\.[a-z\d-]+)+|[a-z\d-]+(?:\.[a-z\d-]+)*?\.(?:com|net|org|gov|edu|cn|tw|hk|io|ai|co"
    r"|app|dev|info|xyz|example)(?:\.[a-z]{2})?(?![a-z]))(?:/[!#-&*-;=?-Z^-z~]*)?)"
)
_PENSION_PLAN = r"(?<![\d$.,])(40[13]|457)\(?([kb])(?:\)|s?\b)"  # 401k is no amount


def figures(text: str, *, doubtful: bool = False) -> list[Figure]:
    """In order, with their places in `text`. `doubtful` adds those that are not `sure`."""
    folded, places = _fold(text)
    found: list[Figure] = []
    for find in (_links, _dates, weekdays, times, _codes):
        if new := list(find(folded)):
            folded = _take(new, folded, found)
    found += amounts(folded)
    if places:
        found = [f._replace(start=places[f.start], end=places[f.end - 1] + 1) for f in found]
    found = [*found, *_spaced_codes(text)] if doubtful else [each for each in found if each.sure]
    return sorted(found, key=lambda figure: figure.start)


def _take(new: list[Figure], text: str, found: list[Figure]) -> str:
    """Move figures from the text to `found`, leaving NULs, so that nothing is read twice."""
    rest = list(text)
    for figure in new:
        if "\0" not in rest[figure.start : figure.end]:
            rest[figure.start : figure.end] = "\0" * (figure.end - figure.start)
            found.append(figure)
    return "".join(rest)


def _fold(text: str) -> tuple[str, list[int]]:
    """The text in one width, case and script, and its characters' places there if they moved."""
    if text.isascii() and text.isprintable():
        return text.lower(), []
    if "，" in text:  # it separates thousands only among digits that are as wide as itself
        text = re.sub("(?<=[０-９])，(?=[０-９]{3})", ",", text)
    pieces = list(map(_fold_character, text))
    folded = "".join(pieces)
    if len(folded) == len(text) and all(pieces):
        return folded, []
    return folded, [at for at, piece in enumerate(pieces) for _ in piece]


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    if character in "，\n":
        return character
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Me") or character in "ᅟᅠㅤﾠ":
        return ""  # invisible, so 1 and 7天 on either side of it are read as 17天
    if character in "‐‑":
        return "-"
    # Plain NFKC would make 102 of 10², 15 of ①5 and 11/2 of 1½.
    form = unicodedata.decomposition(character).partition(" ")[0]
    frame = {"<super>": "^{}", "<circle>": "({})", "<fraction>": " {} "}.get(form, "{}")
    return frame.format(normalise(character))


def _links(text: str) -> Iterator[Figure]:
    if "://" not in text and not re.search(r"[a-z\d]\.[a-z]", text):
        return
    for match in re.finditer(_LINK, text):
        link = match[0].rstrip(".,;:!?*_`")
        value = re.sub(r"^(?:https?://)?(?:www\.)?", "", link).rstrip("/")
        yield Figure("link", value, "", "link", match.start(), match.start() + len(link))


def _dates(text: str) -> Iterator[Figure]:
    for year, month, day, is_ambiguous, start, end in dates_in(text):
        value = f"{year or '-'}-{month:02}" + (f"-{day:02}" if day else "")
        if is_ambiguous:  # it equals only itself
            value = f"{month}/{day}/{year}"
        yield Figure("date", value, "", "date", start, end)


def _codes(text: str) -> Iterator[Figure]:
    if not re.search(r"[\d_]", text):
        return
    for match in re.finditer(_PENSION_PLAN, text):
        yield Figure("code", match[1] + match[2], "", "code", *match.span())
    for match in re.finditer(TOKEN, text):
        if not match[0].isalpha() and _is_code(text, match):
            yield Figure("code", spelling(match[0]), "", "code", *match.span())


def _spaced_codes(text: str) -> Iterator[Figure]:
    for match in re.finditer(SPACED, text) if re.search(" [0-9]", text) else ():
        if not match[1][:2].islower():  # RTX, iPhone
            yield Figure("code", spelling(match[0]), "", "code", *match.span(), sure=False)


def _is_code(text: str, match: re.Match[str]) -> bool:
    word = match[0]
    if not (digit := re.search(r"\d", word)):
        return "_" in word
    if digit.start():  # RTX-210, but not RMB500, mid-2026 or the unit m2
        prose = re.match(r"(?:mid|pre|post|top|under|over|early|late)-|k?m[23]$|x\d+$", word)
        return not prose and not currency_before(text, match.start() + digit.start())
    if re.match(r"\d,\d{3}", text[max(0, match.start() - 2) : match.end()]):
        return False  # the end of 1,000
    if re.fullmatch(r"0\d\d+|\d{16,}|0\d+-\d{5,}|\d+(?:-\d+){2,}|\d+(?:\.\d+){2,}", word):
        return True  # 007, a telephone number, a version
    number = re.match(r"[\d.]+(?:-(?:to-)?[\d.]+)?", word)
    assert number
    rest = word[number.end() :]
    if re.fullmatch(r"|st|nd|rd|th|k|bn?|(?:st|nd|rd|th)?(?:-[a-z]+)+|[mb]illion", rest):
        return False
    return not unit_at(text, match.start() + number.end())  # 5G is read as five grams, too
