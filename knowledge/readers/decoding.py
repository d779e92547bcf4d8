"""The one place where bytes become text."""

import re
from codecs import BOM_BE, BOM_LE
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.readers import limits

USUAL = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252")
SURE = 0.4  # the detector is as confident of a sentence, but not of a word or two

# Bytes that are all everyday Chinese in each encoding.
_EVERYDAY = {
    "gb18030": rb"(?:[\x01-\x7f]|[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])*+",
    "cp950": rb"(?:[\x01-\x7f]|[\xa1-\xc6][\x40-\x7e\xa1-\xfe])*+",
}


def decode(data: bytes, encodings: Sequence[str] = (), *, guess: bool = False) -> str:
    """The text, with a line feed for every kind of line end and no byte order mark.

    `encodings`, if any, and the usual ones are all that is considered. What also reads well in
    another way is refused unless `guess` is set, since a misread rule would leave its folder open.
    """
    text = _decoded(data, encodings, guess)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytes, encodings: Sequence[str], guess: bool) -> str:
    with suppress(UnicodeDecodeError):  # Unicode needs no detector, which takes 0.1 s to load
        text = data.decode("utf-16" if data.startswith((BOM_LE, BOM_BE)) else "utf-8-sig")
        # Databases export a stray zero now and then. Unmarked UTF-16 has far more.
        if text.count("\0") <= (len(text) // 20 if guess else 0):
            return text.replace("\0", " ")
    import chardet

    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.ALL if encodings else chardet.EncodingEra.MODERN_WEB,
        include_encodings=[*encodings, *USUAL] if encodings else None,
        max_bytes=len(data),
        prefer_superset=True,
        compat_names=False,
    )
    if not found["encoding"] or "\0" in (text := data.decode(found["encoding"], "replace")):
        raise YoujuError(
            "NOT_TEXT",
            "not text in a known encoding; save it as UTF-8, or add its encoding to "
            "`encodings` under [index] in youju.toml",
            "不是已知编码的文本，请另存为 UTF-8，或在 youju.toml 的 [index] encodings 中加入其编码",
        )
    if not guess and found["confidence"] < SURE:
        _refuse_rival_reading(data, text)
    return text.removeprefix("\ufeff")


def _refuse_rival_reading(data: bytes, text: str) -> None:
    for encoding, everyday in _EVERYDAY.items():
        if re.fullmatch(everyday, data) and data.decode(encoding, "replace") != text:
            raise YoujuError(
                "NOT_TEXT",
                "it could be GBK or Big5; save it as UTF-8",
                "无法确定编码是 GBK 还是 Big5，请另存为 UTF-8",
            )


def read_text(path: Path, encodings: Sequence[str]) -> str:
    data = path.read_bytes()
    limits.TEXT_SIZE.check(len(data))
    return decode(data, encodings, guess=True)
