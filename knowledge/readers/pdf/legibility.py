"""Tells text from the garbage that a font gives when nothing maps its codes to characters."""

import re
import unicodedata

from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.tables.cells import is_value

_LOOKALIKES = re.compile("[\u2e80-\u2fdf\uf900-\ufaff\ufb00-\ufb06]")  # radicals and ligatures
_UNMAPPED = "\x00\x01\x03-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\uffff" + UNREAD
_ODD = r"""[!"#$%&*;<=>?@\\^_`{|}~]"""
_JUMBLED = re.compile(rf"^[!-~]*(?:{_ODD}|\d[A-Z:]+\d)[!-~]*$")
_WORD = re.compile(r"\b[A-Z]?(?=[a-z]*[aeiouy])[a-z]{3,}\b")


def is_garbage(text: str, unmapped: bool) -> bool:
    """Judges all of a page's text in one font. `unmapped` is PDFium's doubt about it."""
    if len(re.findall("[\xa1-\xff]", text)) > max(8, len(text) / 2):
        return True  # Chinese, read byte by byte
    if not unmapped and len(set(re.findall(_ODD, text))) < 4:
        return False
    if 8 * sum(map(len, _WORD.findall(text))) > len(text):
        return False  # some fonts without a map have the usual codes
    tokens = [token for token in text.split() if len(token) > 2 or unmapped]
    jumbled = [token for token in tokens if not is_value(token) and _JUMBLED.search(token)]
    if unmapped:
        return not all(map(is_value, tokens))
    signs = set(re.findall(_ODD, "".join(jumbled)))
    return len(jumbled) > max(3, 0.4 * len(tokens)) and len(signs) > 3


def legible(text: str) -> str:
    """With the characters that a reader sees, where the font stores others that look the same."""
    # PDFium has two signs for the hyphen of a word that is broken at a line's end.
    text = _LOOKALIKES.sub(_lookalike, text.replace("\x02", "\ufffe"))
    return re.sub(f"[{_UNMAPPED}]+(?: [{_UNMAPPED}]+)*", UNREAD, text)


def unmapped(letters: list[str]) -> list[int]:
    text = "".join(letters)
    if len(text) != len(letters):
        text = "".join(it or " " for it in letters)
    return [sign.start() for sign in re.finditer(f"[{_UNMAPPED}]", text)]


def has_own_bullet(text: str) -> bool:
    """Whether it opens with one sign of a font's own, as a list's items often do."""
    return text[0] != UNREAD and bool(re.match(f"[{_UNMAPPED}](?: |$)|[\uf000-\uf8ff]", text))


def _lookalike(match: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", match[0])
    if plain < "\u2f00" and not plain.isascii():  # NFKC leaves ⻄ and ⻩
        from knowledge.normalising import normalise

        return normalise(plain) or plain
    return plain
