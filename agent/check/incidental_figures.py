"""Numerals that belong to the way an answer is put, and state nothing that a source must have."""

import re

from agent.check.claims import Claim
from agent.check.clauses import around
from agent.check.comparison import Comparison
from agent.check.qualifiers import read
from knowledge.figures import Figure

LONGEST_LIST = 400  # characters

_STEP = r"(?i)\W*(?:step|option|第) ?[\d一二三四五六七八九]{1,2}(?!\d)步?"
_THESE = r"(?:[这那]|上述|以上|\b(?:these|those|all|between) )$"
_BOTH, _EACH = ".{0,4}之间", ".{0,4}(?:之间|[都均])"
_AND = r"[,;，；、和与或]|以?及| and | or "


def is_incidental(part: Claim, figure: Figure, compared: Comparison) -> bool:
    """`part` is the claim or the caption in which the figure stands."""
    step = part is not compared.claim and re.match(_STEP, part.text)
    return (
        bool(step and figure.start < step.end())
        or _counts_the_answer(part, figure)
        or _is_rate(figure, compared)
        or _is_users_term(part.text[figure.start : figure.end], compared.question)
    )


def _counts_the_answer(part: Claim, figure: Figure) -> bool:
    """As in "these two rules", "three ways" above a list of three, "two plans: Basic and Plus"."""
    if figure.dimension != "count" or figure.unit in ("time", "倍"):
        return False
    before, after = around(part.text, figure)
    points_back = re.search(_THESE, before) or re.match(_BOTH if before else _EACH, after)
    if points_back and figure.value in ("2", "3") and not part.text[figure.start].isdigit():
        return True
    _, *listed = re.split("[:：]", part.text[figure.end : figure.end + LONGEST_LIST], maxsplit=1)
    named = [each for text in listed for each in re.split(_AND, text) if each.strip(" *")]
    return figure.value == str(len(named) or part.items) != "0"


def _is_rate(figure: Figure, compared: Comparison) -> bool:
    """The 一晚 of 一晚450元, where the source says 每晚."""
    if figure.value != "1" or len(compared.amounts) < 2:
        return False
    period = read(f"1 per {figure.unit}").qualifiers
    return bool(period) and any(period <= read(each.text).qualifiers for each in compared.alike)


def _is_users_term(written: str, question: str) -> bool:
    """2FA and the 4S of 4S店 are words, which an answer may take from its question."""
    return bool(re.fullmatch("[0-9][A-Z]{1,2}", written)) and written.lower() in question.lower()
