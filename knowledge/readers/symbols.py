"""Characters that look unlike their codes: those of symbol fonts, and raised ones."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from knowledge.readers.blocks import UNREAD

TICKED, UNTICKED = "☑", "☐"

_U = UNREAD
# What each font draws for its codes, from the code given.
_FONTS = {
    "symbol": {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: f"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑{_U}",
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


def raised(before: str, text: str) -> str:
    """A superscript, written so that it cannot be read as more of what precedes it: 10^3, m²."""
    if not re.match(r"[-−+]?\d", text) or not before[-1:].strip():
        return text
    if text in ("2", "3") and re.search(r"(?<![A-Za-z])[kcdm]?m$|ft$|米$", before[-4:]):
        return "²" if text == "2" else "³"
    return "^" + text


def after_raised(before: str, text: str) -> str:
    """What follows a superscript, kept apart from it if both are digits."""
    return " " + text if before[-1:].isdigit() and text[:1].isdigit() else text


class Span(NamedTuple):
    """Text in one style."""

    text: str
    raised: bool = False
    apart: bool = False  # it must not run into a figure beside it, as a fraction would


def written(spans: Iterable[Span]) -> str:
    parts, before, joint = [], "", False
    runs = [
        (look, list(run))
        for look, run in groupby((it for it in spans if it.text), key=lambda it: it[1:])
    ]
    for at, ((high, apart), run) in enumerate(runs, 1):
        text = "".join(it.text for it in run)
        if high and at < len(runs) and re.fullmatch(r"/|⁄.*", runs[at][1][0].text):
            high, apart = False, True  # the top of a fraction
        text = raised(before, text) if high else text
        parts.append(after_raised(before, text) if joint or apart else text)
        before, joint = (before + parts[-1])[-4:], high or apart
    return "".join(parts)
