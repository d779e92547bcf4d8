"""Whether a claim's numbers, dates, codes and links stand in its sources, or follow from them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agent.check.arithmetic import is_constant, operands_of, rates_between
from agent.check.claims import Claim
from agent.check.comparison import Comparison
from agent.check.qualifiers import read
from agent.check.sources import Source
from knowledge.figures import Figure, Stated, amount_of, figures
from knowledge.terms import normalise

MAX_FIGURES = 16  # of one claim, among which arithmetic is looked for
PARAGRAPH = 400  # characters on each side, in which the source's figure stands beside the user's

_STEP = r"(?i)\W*(?:step|option|第) ?[\d一二三四五六七八九]{1,2}(?!\d)步?"
_THESE = r"(?:[这那]|上述|以上|\b(?:these|those|all|between) )$"
_BOTH, _EACH = ".{0,4}之间", ".{0,4}(?:之间|[都均])"
_AND = r"[,;，；、和与或]|以?及| and | or "
_CLAUSE_END = r"[。;!?\n]|[,.](?!\d)"
# Just before the source's own figure, these set it aside: 30天内可以退款，而不是7天.
_SET_ASIDE = (
    r"(?:不是|非|不再是?|不止|不限于|原来[是的]?|原为|原先的?|从|由|\bnot|n['’]t|instead of"
    r"|rather than|no longer|from|formerly|previously|was)(?: just| only| the| on| in| at)* ?$"
)
# Around the question's figure, these word it as the rule, unless its clause denies or asks.
_RULE_BEFORE = (
    r"(?:within|up to|you have|(?:limit|period|window|deadline|fee|warranty|policy) (?:is|of)"
    r"|[期限费槛][是为]|(?:延长|改|调整)[为至到]了?|最[多长]) ?$"
)
_RULE_AFTER = r"[以之]?内|[都均也就即]?(?:可|能|免|包邮)"
_DENIES = r"[不没未否非无吗]|超[过出]|\b(?:not?|cannot|whether|asked|exceeds?|beyond)\b|n['’]t"


def figures_hold(compared: Comparison) -> bool:
    claim = compared.claim
    parts = [(caption, _of_caption(caption)) for caption in claim.captions]
    found = [(part, f) for part, own in [*parts, (claim, compared.figures)] for f in own]
    foreign = [
        (part, figure)
        for part, figure in found
        if not _is_stated(figure, compared)
        and not _counts_the_answer(part, figure)
        and not _is_users_term(part.text[figure.start : figure.end], compared.question)
    ]
    if not foreign:
        return True
    asked = stated_in(compared.question)
    named = list(dict.fromkeys(figure for _, figure in found))[:MAX_FIGURES]
    given = [figure for figure in named if figure.kind != "link" and figure in asked]
    sourced = [figure for figure in named if any(figure in s.stated for s in compared.sources)]
    known = [*filter(is_constant, named), *rates_between(read(claim.text).qualifiers)]
    used: list[Figure] = []
    for figure in named * 2:  # a result may come before the steps that lead to it
        others = [each for each in dict.fromkeys([*sourced, *given, *known]) if each != figure]
        operands = operands_of(figure, others)
        if any(operand in sourced for operand in operands):
            sourced.append(figure)
            used += operands
    upheld = _upheld(claim, compared.sources)
    used += [figure for figure in given if _is_users_weekday(figure, compared.sources)]
    settled = {(f.value, f.unit) for f in [*sourced, *filter(is_constant, used)]}
    return all(
        (figure.value, figure.unit) in settled
        or (
            figure in given
            and (figure in used or figure.dimension in upheld)
            and not _is_worded_as_rule(part.text, figure, compared.sources)
        )
        for part, figure in foreign
    )


@lru_cache(maxsize=8)
def stated_in(question: str) -> Stated:
    return Stated(question)


def _is_stated(figure: Figure, compared: Comparison) -> bool:
    sources = compared.sources
    if figure.sure and amount_of(figure) in compared.nearest[0].amounts:
        return True  # as most are, which spares reading the figures of whole sources
    if any(figure in source.stated for source in sources):
        return True
    if figure.value == "1" and len(compared.amounts) > 1 and _is_rate(figure, compared):
        return True
    # 一件 is a figure after all where the source says 两件.
    return not figure.sure and not any(source.stated.has_like(figure) for source in sources)


def _is_rate(figure: Figure, compared: Comparison) -> bool:
    """The 一晚 of 一晚450元, where the source says 每晚."""
    period = read(f"1 per {figure.unit}").qualifiers
    return bool(period) and any(period <= read(each.text).qualifiers for each in compared.alike)


def _of_caption(caption: Claim) -> list[Figure]:
    """Not the 2 of "Step 2"."""
    step = re.match(_STEP, caption.text)
    found = figures(caption.text, doubtful=True)
    return [figure for figure in found if not step or figure.start >= step.end()]


def _counts_the_answer(part: Claim, figure: Figure) -> bool:
    """As in "these two rules", "three ways" above a list of three, "two plans: Basic and Plus"."""
    if figure.dimension != "count" or figure.unit in ("time", "倍"):
        return False
    before, after = _clause(part.text, figure)
    points_back = re.search(_THESE, before) or re.match(_BOTH if before else _EACH, after)
    if points_back and figure.value in ("2", "3") and not part.text[figure.start].isdigit():
        return True
    _, *listed = re.split("[:：]", part.text[figure.end : figure.end + PARAGRAPH], maxsplit=1)
    named = [each for text in listed for each in re.split(_AND, text) if each.strip(" *")]
    return figure.value == str(len(named) or part.items) != "0"


def _is_users_term(written: str, question: str) -> bool:
    """2FA and the 4S of 4S店 are words, which an answer may take from its question."""
    return bool(re.fullmatch("[0-9][A-Z]{1,2}", written)) and written.lower() in question.lower()


def _is_users_weekday(figure: Figure, sources: Sequence[Source]) -> bool:
    """The Friday of "can I have Fridays off?" is only a word, where the sources name no day."""
    if figure.kind != "date" or not figure.value.isalpha():
        return False
    return not any(f.kind == "date" for s in sources for each in s.statements for f in each.figures)


def _upheld(claim: Claim, sources: Sequence[Source]) -> set[str]:
    """The sorts of figure for which the claim's paragraph gives the source's own."""
    around = claim.block.text[max(0, claim.start - PARAGRAPH) : claim.end + PARAGRAPH]
    text = "\n".join([*(caption.text for caption in claim.captions), around])
    return {
        figure.dimension
        for figure in figures(text)
        if any(figure in source.stated for source in sources)
        and not re.search(_SET_ASIDE, _clause(text, figure)[0])
    }


def _clause(text: str, figure: Figure) -> tuple[str, str]:
    """The words of its clause before and after it."""
    before = normalise(text[max(0, figure.start - 80) : figure.start])
    after = normalise(text[figure.end : figure.end + 80])
    return re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]


def _is_worded_as_rule(text: str, figure: Figure, sources: Sequence[Source]) -> bool:
    before, after = _clause(text, figure)
    if any(other in source.stated for other in figures(after) for source in sources):
        return False  # 工作8年可休5天: it is the case, and the rule follows
    worded = re.search(_RULE_BEFORE, before) or re.match(_RULE_AFTER, after)
    return bool(worded) and not re.search(_DENIES, f"{before} {after}".replace("无理由", ""))
