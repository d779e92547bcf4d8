"""The four ways in which a run can end, and what a person is shown."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from agent.result import Checked, Status
from agent.run import Notices
from knowledge.errors import YoujuError
from knowledge.passage import Quote
from tools.tool import Data, Rejected


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a model ends with is only a draft, until a profile has held it against the calls."""

    text: str = ""  # Markdown, in which [1] is the first quote
    quotes: list[Quote] = field(default_factory=list)
    notices: Notices = field(default_factory=dict)
    checked: Checked | None = None
    data: Data | None = None

    @classmethod
    def exact(cls, text: str, quotes: list[Quote]) -> Self:
        """One that code has laid out from these quotes, and that claims nothing else."""
        return cls(text=text, quotes=quotes, checked=Checked(len(quotes)) if quotes else None)

    @classmethod
    def showing(cls, other: "Outcome", **own: Any) -> Self:
        """One of this kind that shows what the other does."""
        return cls(**{each.name: getattr(other, each.name) for each in fields(Outcome)}, **own)

    def adding(self, *paragraphs: str, notices: Notices | None = None) -> Self:
        if not paragraphs and not notices:
            return self
        text = "\n\n".join(filter(None, [self.text, *paragraphs]))
        return replace(self, text=text, notices=self.notices | (notices or {}))


class Answered(Outcome):
    """From the documents, with at least one quote."""


class Unanswered(Outcome):
    """Without text, it is told as no answer found."""


class Done(Outcome):
    """Small talk, or actions that ran."""


@dataclass(frozen=True)
class Stopped(Outcome):
    """By a guard or an error. It shows what had been done by then."""

    error: YoujuError


def status_of(outcome: Outcome) -> Status:
    match outcome:
        case Stopped(YoujuError(code="APPROVAL_REQUIRED")):
            return Status.APPROVAL_REQUIRED
        case Stopped(YoujuError(code="LIMIT_REACHED" | "DEADLINE")):
            return Status.LIMIT_REACHED
        case Stopped(Rejected()):
            return Status.REJECTED
        case Answered():
            return Status.ANSWERED
        case Unanswered():
            return Status.NO_EVIDENCE
        case Done():
            return Status.DONE
    return Status.FAILED
