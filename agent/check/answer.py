"""What comes of the verdicts: the answer as it may be shown, and what its reader is told of it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from agent.check.layout import lay_out
from agent.check.no_evidence import may_be_said
from agent.check.quotes import Judged
from agent.check.verdicts import REASONS, Verdict
from agent.result import Checked
from knowledge.language import Language, Message
from knowledge.passage import Quote
from knowledge.verbatim import Cited, as_markdown

MAX_GAPS = 3

FAILED = Message(
    "Claims that failed the check are not shown ({count}): {reasons}.",
    "有 {count} 处说法未通过核对，不予显示：{reasons}。",
)
TOO_LONG = Message("The model's reply was too long to check.", "模型的回答过长，无法核对。")
UNCITED = Message("Text without a citation was left out.", "没有引用的内容已略去。")
PARTLY = Message("The documents answer only a part of this.", "文档只回答了问题的一部分。")
LEFT_OPEN = Message("Not stated in the documents: {gaps}.", "文档中没有说明：{gaps}。")


@dataclass(frozen=True)
class Answer:
    text: str = ""
    quotes: list[Quote] = field(default_factory=list)  # most important first; none without a text
    checked: Checked | None = None
    claims: list[Judged] = field(default_factory=list)  # the failed ones too, with their words
    notices: dict[str, Message] = field(default_factory=dict)  # by code
    declined: bool = False


def answer_of(
    judged: list[Judged], gaps: Sequence[str], question: str, language: Language, numbered: bool
) -> Answer:
    verdicts = [each.verdict for each in judged]
    notices = _notices(verdicts)
    shown = [each for each in judged if each.verdict.supported or each.instead]
    if not shown:
        return Answer(claims=judged, notices=notices)
    text, quotes = lay_out(shown, language, numbered)
    if gaps:
        notices["PARTLY_ANSWERED"] = PARTLY
        named = "; ".join([g for g in dict.fromkeys(gaps) if may_be_said(g, question)][:MAX_GAPS])
        text += f"\n\n{LEFT_OPEN.say(language, gaps=named) if named else PARTLY.say(language)}"
    passed = Counter(verdict.value for verdict in verdicts if verdict.supported)
    checked = Checked(**passed, replaced=len(shown) - passed.total())
    return Answer(text, quotes, checked, judged, notices)


def as_quotes(answer: Answer) -> Answer:
    """Its quotes, and nothing else."""
    if not answer.quotes:
        return answer
    blocks = [as_markdown([Cited(quote, number)]) for number, quote in enumerate(answer.quotes, 1)]
    return Answer("\n\n".join(blocks), answer.quotes, Checked(len(blocks)))


def _notices(verdicts: Collection[Verdict]) -> dict[str, Message]:
    """They give the reasons, and never the words."""
    cited: list[Verdict] = [verdict for verdict in verdicts if verdict is not Verdict.UNCITED]
    notices = {"UNCITED_TEXT": UNCITED} if 0 < len(cited) < len(verdicts) else {}
    if failed := [verdict for verdict in cited or [Verdict.UNCITED] if not verdict.supported]:
        reasons = [REASONS[verdict] for verdict in dict.fromkeys(failed)]
        notices["CITATION_CHECK_FAILED"] = Message(
            FAILED.say("en", count=len(failed), reasons="; ".join(each.en for each in reasons)),
            FAILED.say("zh", count=len(failed), reasons="；".join(each.zh for each in reasons)),
        )
    return notices
