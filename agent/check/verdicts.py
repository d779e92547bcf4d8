"""What may be said of a claim, and the rules on which code has the last word."""

from enum import StrEnum, auto

from agent.check.alterations import is_altered
from agent.check.commands import commands_hold
from agent.check.comparison import Comparison
from agent.check.figures import figures_hold
from knowledge.language import Message


class Verdict(StrEnum):
    EXACT_QUOTE = auto()
    CODE = auto()
    SECOND_OPINION = auto()
    UNCITED = auto()
    UNKNOWN_SOURCE = auto()
    FIGURE = auto()
    COMMAND = auto()
    ALTERED = auto()
    WORDING = auto()
    DISPUTED = auto()

    @property
    def supported(self) -> bool:
        return self in (Verdict.EXACT_QUOTE, Verdict.CODE, Verdict.SECOND_OPINION)


REASONS = {
    Verdict.EXACT_QUOTE: Message("an exact quote", "原文引用"),
    Verdict.CODE: Message("checked by code alone", "仅由代码核对"),
    Verdict.SECOND_OPINION: Message("checked by code and a second opinion", "经代码和模型复核"),
    Verdict.UNCITED: Message("it cites no source", "没有引用来源"),
    Verdict.UNKNOWN_SOURCE: Message("it cites a source that was not given", "引用了未提供的来源"),
    Verdict.FIGURE: Message(
        "its sources lack one of its numbers, dates, codes or links",
        "来源中没有其中的数字、日期、编号或链接",
    ),
    Verdict.COMMAND: Message(
        "its sources lack its command or markup", "来源中没有其中的命令或标记"
    ),
    Verdict.ALTERED: Message(
        "it changes a source's negation, bound or period", "改动了原文的否定、上下限或周期"
    ),
    Verdict.WORDING: Message(
        "its wording is far from its sources, or changes their sense",
        "措辞与来源相差太远，或改变了原意",
    ),
    Verdict.DISPUTED: Message("a second opinion found it unsupported", "模型复核认为来源不支持"),
}


def last_word(compared: Comparison) -> Verdict | None:
    """None leaves the claim to be judged by its wording."""
    if not compared.claim.ids:
        return Verdict.UNCITED
    if len(compared.sources) < len(compared.claim.ids):
        return Verdict.UNKNOWN_SOURCE
    if not any(source.statements for source in compared.sources):
        return Verdict.WORDING
    if compared.quoted:
        return Verdict.EXACT_QUOTE
    if not commands_hold(compared):
        return Verdict.COMMAND
    if not figures_hold(compared):
        return Verdict.FIGURE
    return Verdict.ALTERED if is_altered(compared) else None
