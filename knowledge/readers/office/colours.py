"""Tells whether text can be seen on its ground. A colour is six hexadecimal digits."""

import re
from functools import lru_cache

from knowledge.readers.blocks import UNREAD, Omission

BLACK, WHITE = "000000", "ffffff"
UNKNOWN = "?"  # such as a picture or a pattern, on which any text counts as seen
ALIKE = 16  # of 255, in each of red, green and blue

# The colours of Word's highlighter, in the order in which .doc numbers them from 1.
HIGHLIGHTS = {"black": BLACK, "blue": "0000ff", "cyan": "00ffff", "green": "00ff00"}
HIGHLIGHTS |= {"magenta": "ff00ff", "red": "ff0000", "yellow": "ffff00", "white": WHITE}
HIGHLIGHTS |= {"darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000"}
HIGHLIGHTS |= {"darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000"}
HIGHLIGHTS |= {"darkGray": "808080", "lightGray": "c0c0c0"}

WHITE_TEXT = Omission(
    "white text on a white ground not read; give it a colour to have it read",
    "白底上的白色文字未读取，改为其他颜色后即可读取",
)


@lru_cache(1024)
def alike(first: str, second: str) -> bool:
    if not all(re.fullmatch("[0-9a-fA-F]{6}", it) for it in (first, second)):
        return False
    pairs = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    return all(abs(a - b) <= ALIKE for a, b in pairs)


def stand_in(ink: str, ground: str) -> str | None:
    """What is seen in place of such text: a blank, or a bar. None if the text itself is."""
    if not alike(ink, ground):
        return None
    return " " if alike(ground, WHITE) else UNREAD
