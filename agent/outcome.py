"""The four ways in which a run can end, and what a person is shown."""

from dataclasses import dataclass, field, replace
from typing import Self, assert_never

from agent.result import Checked, Status
from agent.run import Notices
from knowledge.errors import YoujuError
from knowledge.passage import Quote
from tools.tool import Data, Rejected


@dataclass(frozen=True)
class Reply:
    text: str = ""  # Markdown, in which [1] is the first quote
    quotes: list[Quote] = field(default_factory=list)
    notices: Notices = field(default_factory=dict)
    checked: Checked | None = None
    data: Data | None = None

    @classmethod
    def exact(cls, text: str, quotes: list[Quote]) -> Self:
        """One that code has laid out from these quotes, and that claims nothing else."""
        return cls(text, quotes, checked=Checked(len(quotes)) if quotes else None)

    def adding(self, *paragraphs: str, notices: Notices | None = None) -> Self:
        if not paragraphs and not notices:
            return self
        text = "\n\n".join(filter(None, [self.text, *paragraphs]))
        return replace(self, text=text, notices=self.notices | (notices or {}))


@dataclass(frozen=True)
class Answered:
    """From the documents, with at least one quote."""

    reply: Reply


@dataclass(frozen=True)
class Unanswered:
    reply: Reply = field(default_factory=Reply)  # without text, it is told as no answer found


@dataclass(frozen=True)
class Done:
    reply: Reply = field(default_factory=Reply)


@dataclass(frozen=True)
class Stopped:
    """By a guard or an error. The reply tells what had been done by then."""

    error: YoujuError
    reply: Reply = field(default_factory=Reply)


# What a model ends with is only a draft of one, until a profile has held it against the calls.
Outcome = Answered | Unanswered | Done | Stopped

_STATUS_BY_CODE = {
    "APPROVAL_REQUIRED": Status.APPROVAL_REQUIRED,
    "LIMIT_REACHED": Status.LIMIT_REACHED,
    "DEADLINE": Status.LIMIT_REACHED,
}


def status_of(outcome: Outcome) -> Status:
    match outcome:
        case Answered():
            return Status.ANSWERED
        case Unanswered():
            return Status.NO_EVIDENCE
        case Done():
            return Status.DONE
        case Stopped(error):
            other = Status.REJECTED if isinstance(error, Rejected) else Status.FAILED
            return _STATUS_BY_CODE.get(error.code, other)
    assert_never(outcome)
