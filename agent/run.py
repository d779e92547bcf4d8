"""The record of one run as it goes: its request, its calls and what they gave."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agent.request import Mode, Request
from agent.result import Source
from agent.settings import AgentSettings
from knowledge.errors import YoujuError
from knowledge.language import Language, Message
from knowledge.passage import Quote
from tools.context import Context
from tools.tool import Data, Rejected, Tool, Unconfirmed, Write

TIME_SPENT = Rejected("DEADLINE", "The time allowed has run out.", "已超过时间限制。")

Notices = dict[str, Message]  # by code
# "unclear" is a document's, in a wording that only a person can read.
OriginKind = Literal["settings", "user", "attribute", "document", "unclear", "model", "simulator"]


class Origin(NamedTuple):
    """Where an argument came from."""

    kind: OriginKind
    value: str = ""
    quote: Quote | None = None
    owner: str = ""  # whose the document says that it is

    def as_source(self) -> Source:
        source = {"from": self.kind, "value": self.value, "owner": self.owner}
        if quote := self.quote:
            passage = quote.passage
            source |= {"source": passage.source, "heading": passage.heading}
            source |= {"passage_id": passage.id, "quote": quote.text}
        return {name: value for name, value in source.items() if value}


@dataclass
class Call:
    """One proposed call. A retry is another."""

    name: str
    tool: Tool | None = None  # these two are set as far as the gate accepted them
    arguments: BaseModel | None = None
    origins: dict[str, Origin] = field(default_factory=dict)
    approval: str | None = None  # the id under which it is filed
    ran: bool = False
    data: Data | None = None
    error: YoujuError | None = None
    notices: Notices = field(default_factory=dict)
    seconds: float = 0.0
    events: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        if self.error:
            return self.error.code
        return "NOT_RUN" if self.data is None else "OK"

    @property
    def sources(self) -> dict[str, Source]:
        return {name: origin.as_source() for name, origin in self.origins.items()}

    @property
    def write(self) -> Write | None:
        return self.tool.writes(self.arguments) if self.tool and self.arguments else None

    @property
    def is_action(self) -> bool:
        """Whether its result is told to the person, as against one that only reads documents."""
        return bool(self.tool and self.tool.report)

    def report(self, language: Language) -> str:
        """What became of an action, in words that code wrote."""
        if self.error:
            return self.error.message.say(language)
        if self.tool and self.tool.report and self.data is not None:
            return self.tool.report(self.arguments, self.data, language)
        return ""

    @property
    def unclear(self) -> dict[str, Origin]:
        return {name: each for name, each in self.origins.items() if each.kind == "unclear"}

    @property
    def unconfirmed(self) -> bool:
        """Whether it is a write that may have happened: only the tool can say that it did not."""
        unsure = isinstance(self.error, Unconfirmed) or self.outcome in ("DEADLINE", "TOOL_FAILED")
        return unsure and self.ran and self.write is not None


class Event(NamedTuple):
    kind: Literal["before", "after", "exit"]
    call: Call


Listener = Callable[[Event], None]


@dataclass
class Meter:
    """The time that a model's requests may take, and what they have used."""

    deadline: float  # on the monotonic clock
    usage: dict[str, int] = field(default_factory=dict)
    notices: Notices = field(default_factory=dict)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass
class Run:
    id: str
    request: Request
    settings: AgentSettings
    context: Context
    meter: Meter
    language: Language
    logs: Path
    listener: Listener | None = None
    mode: Mode = "simulated"  # what is answering now
    fallback: str | None = None
    memory: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    started: float = field(default_factory=time.perf_counter)
    seconds: float = 0.0  # that it took, once it has ended

    @property
    def calls_made(self) -> int:
        return sum(call.ran for call in self.calls)

    def calls_to(self, name: str) -> list[Call]:
        return [call for call in self.calls if call.name == name]

    def tell(self, event: Event) -> None:
        event.call.events += (event.kind,)
        if self.listener:
            self.listener(event)
