"""Whether a claim's numbers, dates, codes and links stand in its sources, or follow from them.

A figure that only the question holds may stand beside the source's own, never as the rule.
"""

import re
from collections.abc import Sequence

from agent.check.arithmetic import is_constant, operands_of, rates_between
from agent.check.claims import Claim
from agent.check.comparison import Comparison
from agent.check.reading import read
from agent.check.sources import Source
from knowledge.figures import Figure, amount_of, figures, topic_of
from knowledge.negation import NEGATION
from knowledge.normalising import normalise

MAX_FIGURES = 16  # of one claim, that may come from the question or from arithmetic
LONGEST_LIST = 400  # characters
PARAGRAPH = 400  # characters on each side, in which the source's figure counts as beside it

_CLAUSE_END = r"[。;!?\n]|[,.](?!\d)"
_STEP = r"(?i)\W*(?:step|option|第) ?[\d一二三四五六七八九]{1,2}(?!\d)步?"
_THESE = r"(?:[这那]|上述|以上|\b(?:these|those|all|between) )$"
_BOTH, _EACH = ".{0,4}之间", ".{0,4}(?:之间|[都均])"
_AND = r"[,;，；、和与或]|以?及| and | or "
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
_DENIES = rf"{NEGATION}|[否吗]|超[过出]|\b(?:whether|asked|exceeds?|beyond)\b"


def figures_hold(compared: Comparison) -> bool:
    claim, sources = compared.claim, compared.sources
    found = [(part, each) for part in claim.captions for each in figures(part.text, doubtful=True)]
    found += [(claim, each) for each in compared.figures]
    foreign = [
        (part, figure)
        for part, figure in found
        if not _is_stated(figure, compared) and not _is_incidental(part, figure, compared)
    ]
    if not foreign:
        return True
    named = list(dict.fromkeys(figure for _, figure in found))[:MAX_FIGURES]
    asked = read(compared.question).stated
    given = [each for each in named if each.kind != "link" and each in asked]
    results, operands = _worked_out(named, given, compared)
    settled = {amount_of(each) for each in (*results, *filter(is_constant, operands))}
    return all(
        amount_of(figure) in settled
        or (
            figure in given
            and (figure in operands or _stands_beside(figure, claim, sources))
            and not _is_worded_as_rule(part.text, figure, sources)
        )
        for part, figure in foreign
    )


def _is_stated(figure: Figure, compared: Comparison) -> bool:
    if figure.sure and amount_of(figure) in compared.nearest[0].amounts:
        return True  # as most are, which spares reading the figures of whole sources
    # 一件 is a figure after all where the source says 两件.
    stated = (source.stated for source in compared.sources)
    is_figure = figure.sure or (topic_of(figure) and any(each.has_like(figure) for each in stated))
    return not is_figure or _in_sources(figure, compared.sources)


def _in_sources(figure: Figure, sources: Sequence[Source]) -> bool:
    return any(figure in source.stated for source in sources)


def _worked_out(
    named: list[Figure], given: list[Figure], compared: Comparison
) -> tuple[list[Figure], list[Figure]]:
    """The figures that arithmetic reaches from the sources' own, and those that it used."""
    sourced = [each for each in named if _in_sources(each, compared.sources)]
    known = [*filter(is_constant, named), *rates_between(compared.own.qualifiers)]
    used: list[Figure] = []
    for figure in named * 2:  # a result may come before the steps that lead to it
        others = [each for each in dict.fromkeys([*sourced, *given, *known]) if each != figure]
        operands = operands_of(figure, others)
        if any(operand in sourced for operand in operands):
            sourced.append(figure)
            used += operands
    return sourced, used


def _is_incidental(part: Claim, figure: Figure, compared: Comparison) -> bool:
    """A numeral that belongs to the way an answer is put states nothing that a source must have.
    `part` is the claim or the caption in which it stands."""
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
    before, after = _around(part.text, figure)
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
    return bool(period) and any(period <= each.qualifiers for each in compared.alike)


def _is_users_term(written: str, question: str) -> bool:
    """2FA and the 4S of 4S店 are words, which an answer may take from its question."""
    return bool(re.fullmatch("[0-9][A-Z]{1,2}", written)) and written.lower() in question.lower()


def _stands_beside(figure: Figure, claim: Claim, sources: Sequence[Source]) -> bool:
    """Whether the claim's paragraph upholds a figure of the same sort from the sources."""
    paragraph = claim.block.text[max(0, claim.start - PARAGRAPH) : claim.end + PARAGRAPH]
    text = "\n".join([*(caption.text for caption in claim.captions), paragraph])
    return _is_only_a_weekday(figure, sources) or any(
        other.dimension == figure.dimension
        and _in_sources(other, sources)
        and not re.search(_SET_ASIDE, _around(text, other)[0])
        for other in figures(text)
    )


def _is_worded_as_rule(text: str, figure: Figure, sources: Sequence[Source]) -> bool:
    before, after = _around(text, figure)
    if any(_in_sources(other, sources) for other in figures(after)):
        return False  # 工作8年可休5天: it is the case, and the rule follows
    worded = re.search(_RULE_BEFORE, before) or re.match(_RULE_AFTER, after)
    return bool(worded) and not re.search(_DENIES, f"{before} {after}")


def _is_only_a_weekday(figure: Figure, sources: Sequence[Source]) -> bool:
    """The Friday of "can I have Fridays off?" is only a word, where the sources name no day."""
    if figure.kind != "date" or not figure.value.isalpha():
        return False
    return not any(f.kind == "date" for s in sources for each in s.statements for f in each.figures)


def _around(text: str, figure: Figure) -> tuple[str, str]:
    """The words of a figure's clause before and after it, normalised."""
    before = normalise(text[max(0, figure.start - 80) : figure.start])
    after = normalise(text[figure.end : figure.end + 80])
    return re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]
