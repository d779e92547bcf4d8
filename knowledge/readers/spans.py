"""Joins runs of text, so that a raised figure or a fraction cannot run into its neighbours."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple


class Span(NamedTuple):
    """Text in one style."""

    text: str
    raised: bool = False
    apart: bool = False  # it must not run into a figure beside it, as a fraction would


def written(spans: Iterable[Span]) -> str:
    alike = groupby((it for it in spans if it.text), key=lambda it: (it.raised, it.apart))
    runs = [list(run) for _, run in alike]
    parts, before, joint = [], "", False
    for at, run in enumerate(runs, 1):
        text, high, apart = "".join(it.text for it in run), run[0].raised, run[0].apart
        if high and at < len(runs) and re.fullmatch(r"/|⁄.*", runs[at][0].text):
            high, apart = False, True  # the top of a fraction
        text = raised(before, text) if high else text
        parts.append(after_raised(before, text) if joint or apart else text)
        before, joint = (before + parts[-1])[-4:], high or apart
    return "".join(parts)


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
