"""A figure that only the question holds may stand beside the source's own, never as the rule."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agent.check.claims import Claim
from agent.check.clauses import around
from agent.check.sources import Source
from knowledge.figures import Figure, Stated, figures
from knowledge.negation import NEGATION

PARAGRAPH = 400  # characters on each side, in which the source's figure counts as beside it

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


@lru_cache(maxsize=8)
def stated_in(question: str) -> Stated:
    return Stated(question)


def stands_beside(figure: Figure, claim: Claim, sources: Sequence[Source]) -> bool:
    """Whether the claim's paragraph upholds a figure of the same sort from the sources."""
    paragraph = claim.block.text[max(0, claim.start - PARAGRAPH) : claim.end + PARAGRAPH]
    text = "\n".join([*(caption.text for caption in claim.captions), paragraph])
    return _is_only_a_weekday(figure, sources) or any(
        other.dimension == figure.dimension
        and any(other in source.stated for source in sources)
        and not re.search(_SET_ASIDE, around(text, other)[0])
        for other in figures(text)
    )


def is_worded_as_rule(text: str, figure: Figure, sources: Sequence[Source]) -> bool:
    before, after = around(text, figure)
    if any(other in source.stated for other in figures(after) for source in sources):
        return False  # 工作8年可休5天: it is the case, and the rule follows
    worded = re.search(_RULE_BEFORE, before) or re.match(_RULE_AFTER, after)
    return bool(worded) and not re.search(_DENIES, f"{before} {after}")


def _is_only_a_weekday(figure: Figure, sources: Sequence[Source]) -> bool:
    """The Friday of "can I have Fridays off?" is only a word, where the sources name no day."""
    if figure.kind != "date" or not figure.value.isalpha():
        return False
    return not any(f.kind == "date" for s in sources for each in s.statements for f in each.figures)
