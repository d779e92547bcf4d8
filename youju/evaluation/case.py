"""A question and what a person says of its answer."""

import re
from dataclasses import dataclass, fields
from typing import NamedTuple

from agent.result import Status
from knowledge.evidence.results import Turn
from tools.search_docs import search_docs
from tools.store import digest


class Mark(NamedTuple):
    """A person's verdict on one answer, from the page or from a sheet that was fed back."""

    right: bool
    answer: str  # empty if it was not kept
    quote: str = ""  # its first

    def is_of(self, answer: str) -> bool:
        """Whatever a spreadsheet did to the white space, and whichever id an approval got."""
        noise = r"(?<=approvals approve )\w+|\s"
        return re.sub(noise, "", self.answer) == re.sub(noise, "", answer)


@dataclass(frozen=True, kw_only=True)
class Label:
    answers: tuple[str, ...] = ()  # any one of them is right
    evidence: tuple[str, ...] = ()  # sentences of the documents; quoting any one is enough
    conditions: tuple[str, ...] = ()  # all should be kept
    sources: tuple[str, ...] = ()
    status: Status | None = None
    tools: tuple[str, ...] | None = None  # empty if no tool should be used
    mark: Mark | None = None


@dataclass(frozen=True, kw_only=True)
class Case(Label):
    id: str
    where: str  # such as "Sheet2 row 7"
    question: str
    history: tuple[Turn, ...] = ()

    @property
    def key(self) -> str:
        """Names what is asked, since ids change when rows are sorted or inserted."""
        return digest(self.question, self.history)

    @property
    def label(self) -> Label:
        return Label(**{field.name: getattr(self, field.name) for field in fields(Label)})

    @property
    def wants_refusal(self) -> bool:
        return self.status is Status.NO_EVIDENCE

    @property
    def wants_documents(self) -> bool:
        searches = self.tools is None or search_docs.name in self.tools
        return bool(self.answers or self.evidence) and searches and not self.wants_other_status

    @property
    def wants_other_status(self) -> bool:
        return self.status not in (None, Status.ANSWERED)

    @property
    def labelled(self) -> bool:
        """That the documents should be searched and give some answer does not yet say which."""
        other_tools = self.tools not in (None, (search_docs.name,))
        return bool(self.answers or self.evidence) or self.wants_other_status or other_tools
