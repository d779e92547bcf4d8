"""The one place where bytes become text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.readers import limits

ENCODINGS = ("utf_8", "utf_16", "gb18030", "cp950", "cp1252")
UNMARKED = ("utf_16_le", "utf_16_be")  # without a byte order mark, only zero bytes show these

# Text whose Chinese is all everyday characters. Given only a few, the detector takes GBK for Big5.
_GBK = rb"(?:[\x01-\x7f]|[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])*+"
_BIG5 = rb"(?:[\x01-\x7f]|[\xa1-\xc6][\x40-\x7e\xa1-\xfe])*+"
# These would pass for Chinese or French, but their commonest letters give them away.
_FOREIGN = (  # each with their share of what is not ASCII, and the look of a word
    ("cp932", "[ぁ-ヶ]", 0.15, ""),
    ("euc_jp", "[ぁ-ヶ]", 0.25, ""),
    ("cp949", "[이다는의에을를하가고한은지로기서니입습]", 0.2, "[가-힣] [가-힣]"),
    ("cp1251", "[оеаинтс]", 0.35, "[а-я]{4} [а-я]{2}"),
)


def decode(data: bytes, encodings: Sequence[str] = (), *, guess: bool = False) -> str:
    """The text, with a line feed for every kind of line end and no byte order mark.

    `encodings` are considered beside the usual ones. What reads well as both GBK and Big5 is
    refused unless `guess` is set, since a misread rule would leave its folder open.
    """
    text = _decoded(data, encodings, guess)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytes, encodings: Sequence[str], guess: bool) -> str:
    zeros = b"\0" in data
    if not zeros:
        with suppress(UnicodeDecodeError):  # spares every start the detector's import
            return data.decode("utf-8-sig")
    for encoding, common, share, word in _FOREIGN:
        with suppress(UnicodeDecodeError):
            letters = re.sub("[\0-\x7f]+", "", (text := data.decode(encoding))[:100_000])
            found = re.findall(common, letters)
            if not zeros and len(found) > max(2, share * len(letters)) and re.search(word, text):
                return text
    if not encodings and re.fullmatch(_GBK, data):
        if not guess and re.fullmatch(_BIG5, data):
            raise YoujuError(
                "NOT_TEXT",
                "it could be GBK or Big5; save it as UTF-8",
                "无法确定编码是 GBK 还是 Big5，请另存为 UTF-8",
            )
        return data.decode("gb18030")
    from charset_normalizer import from_bytes

    candidates = [*encodings, *ENCODINGS, *(UNMARKED if zeros else ())]
    best = from_bytes(data, cp_isolation=candidates, threshold=1.0).best()
    if best is None or "\0" in (text := str(best)):
        raise YoujuError(
            "NOT_TEXT",
            "not text in a known encoding; save it as UTF-8, or add its encoding to "
            "`encodings` under [index] in youju.toml",
            "不是已知编码的文本，请另存为 UTF-8，或在 youju.toml 的 [index] encodings 中加入其编码",
        )
    return text.removeprefix("\ufeff")


def read_text(path: Path, encodings: Sequence[str]) -> str:
    data = path.read_bytes()
    limits.TEXT_SIZE.check(len(data))
    return decode(data, encodings, guess=True)
