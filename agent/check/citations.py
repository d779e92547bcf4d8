"""Finds the citations in a reply, however they are spelt, and leaves one placeholder for each."""

import re
import unicodedata
from typing import NamedTuple

from knowledge.normalising import fold

# Its brackets are punctuation to Markdown, so that **bold.**[id] still ends the bold.
PLACEHOLDER = "⟦\ue000(\\d+)⟧"

LABEL = (
    r"(?i:sources?|references?|citations?|see|id"
    r"|(?:参考|资料)?[来來]源|出[处處]|[参參]考|依[据據]|参?见)"
)
FILE_NAME = r"(?<!\S)\S{1,200}\.(?:md|txt|pdf|html?|csv|docx?|xlsx?|pptx?)\b"
_BRACKETED = (
    r"\\?[\[【［〔]\^?[^\[\]【】［］〔〕\n]{1,400}[\]】］〕]|[(（][^()（）\[\]【】\n]{1,400}[)）]"
)
_NUMBERS = r"\\?[\[【〔]\^?(\d{1,3}(?: ?[,、-] ?\d{1,3}){0,20})(?:†[^\n]{0,40})?\\?[\]】〕]"
_ID = r"(?<![A-Za-z\d])p[\da-f]{8,16}(?![A-Za-z\d])"
_LIKE_ID = r"(?<![A-Za-z\d_.-])p(?:[\da-f]{8,16}|\d[\da-z]{0,20})(?![A-Za-z\d])"
_RUN = "⟦\ue000\\d+⟧(?:[ ,;，；、]{0,2}⟦\ue000\\d+⟧)*+"
# What is left around placeholders, with nothing to say once they are gone.
_WRAPPING = (
    rf"[(（\[`] ?(?:{LABEL}[:： ]{{0,2}})?{_RUN} ?[)）\]`]|\b{LABEL}[:：] ?{_RUN}"
    rf"|(?m:^)(?:[根依][据據]|According to|Per) ?{_RUN}[,，] ?|{_RUN}"
)


class Citation(NamedTuple):
    ids: list[str]
    written: str  # what it is inside code, where a[1] cites nothing


def take_citations(reply: str, numbered: bool) -> tuple[str, list[Citation]]:
    """With `numbered`, [2] names a source. Otherwise it is a stray, which names none."""
    found: list[Citation] = []

    def hold(names: list[str], written: str = "") -> str:
        found.append(Citation(names, written))
        return f"⟦\ue000{len(found) - 1}⟧"

    def bracketed(match: re.Match[str]) -> str:
        text = fold(match[0])
        if numbers := re.fullmatch(_NUMBERS, text):
            is_link = match.string.startswith("(", match.end())
            return match[0] if is_link else hold(_listed(numbers[1]) * numbered, match[0])
        names = [] if numbered else re.findall(_ID if text[0] == "(" else _LIKE_ID, text)
        words = re.sub(rf"{_ID}|{LABEL}|{FILE_NAME}", "", text)
        if not names or (text[0] == "(" and re.search(r"\w", words)):  # an aside, with words
            return match[0]
        return hold(names)

    text = _visible(re.sub("\ue200cite([^\ue200\ue201]*)\ue201", _as_brackets, reply))
    text = re.sub(_BRACKETED, bracketed, text)
    if not numbered:
        text = re.sub(_ID, lambda match: hold([match[0]]), text)
    return re.sub(_WRAPPING, lambda match: _unwrapped(match, found), text), found


def _as_brackets(match: re.Match[str]) -> str:
    return "[" + match[1].replace("\ue202", " ").strip() + "]"


def _listed(numbers: str) -> list[str]:
    """1, 3-5 as 1, 3, 4, 5."""
    bounds = [[int(end) for end in part.split("-")] for part in re.split("[,、]", numbers)]
    return [str(number) for ends in bounds for number in range(min(ends), max(ends) + 1)]


def _unwrapped(match: re.Match[str], found: list[Citation]) -> str:
    held = list(re.finditer(PLACEHOLDER, match[0]))
    if any(found[int(each[1])].written for each in held):  # it may be code: f([1], [2])
        return match[0]
    return "".join(each[0] for each in held)


def _visible(text: str) -> str:
    """Without the characters that could hide in a number, turn it round or drive a terminal."""
    text = text.replace("\r\n", "\n")
    return text.translate({ord(c): None for c in set(text) if is_hidden(c) or c == "\ue000"})


def is_hidden(character: str) -> bool:
    return character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs")
