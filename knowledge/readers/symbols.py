"""What symbol fonts such as Wingdings draw, since their codes are not their characters."""

import re
from functools import lru_cache

from knowledge.readers.blocks import UNREAD

TICKED, UNTICKED = "☑", "☐"

# What each font draws for its codes, from the code given.
_FONTS = {
    "symbol": {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        0xF1: "〉∫",
    },
    "wingdings": {
        0x28: "☎✆✉✉",
        0x4A: "☺😐☹",
        0x6C: "●○■□☐❑❒◆◆◆❖◆☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐▲✦★",
        0xD8: "➢",
        0xDF: "←→↑↓",
        0xE7: "←→↑↓",
        0xEF: "⇦⇨⇧⇩",
        0xFB: "✗✓☒☑",
    },
    "wingdings2": {
        0x2A: "☐",
        0x30: "☐",
        0x35: "☐",
        0x4F: "✗✓☒☑☒☒",
        0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x95: "•••●○○○◉◉▪▪▪■■☐☐☐☐",
    },
    "wingdings3": {0x21: "←→↑↓↖↗↙↘", 0x70: "▲▼△▽◀▶◁▷"},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "zapfdingbats": {0x33: "✓✔✕✖✗✘", 0x48: "★", 0x6C: "●❍■❏❐❑❒▲▼◆"},
}
_DRAWN = {
    font: {first + at: it for first, run in runs.items() for at, it in enumerate(run)}
    for font, runs in _FONTS.items()
}
_NAME = re.compile(r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:mt|regular)?")
_PRIVATE = re.compile("[\ue000-\uf8ff]")


def check_box(ticked: object) -> str:
    return TICKED if ticked else UNTICKED


@lru_cache(256)
def symbol_font(name: str) -> str:
    """Its plain name if it is a symbol font, whose codes are not letters."""
    known = _NAME.fullmatch(re.sub(r"[ ,-]", "", name.lower()))
    return known[1] if known else ""


def drawn(text: str, font: str = "") -> str:
    """The text as this font shows it. A character that is private to another font is unread."""
    if not (shapes := _DRAWN.get(font and symbol_font(font))):
        return _PRIVATE.sub(UNREAD, text)
    codes = (ord(it) - 0xF000 * ("\uf000" <= it <= "\uf0ff") for it in text)
    shown = (shapes.get(it, UNREAD) if 0x20 < it < 0x100 else chr(it) for it in codes)
    return _PRIVATE.sub(UNREAD, "".join(shown))
