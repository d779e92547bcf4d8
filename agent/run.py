"""The record of one run as it goes: its request, its calls and what they gave."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from agent.outcome import Outcome
from agent.request import Mode, Request
from agent.result import Source as Source
from agent.settings import AgentSettings
from knowledge.faults import Fault
from knowledge.language import Language, Message
from tools.context import Context
from tools.tool import Data, Rejected, Tool, Unconfirmed, Write

TIME_SPENT = Rejected("DEADLINE", "The time allowed has run out.", "已超过时间限制。")


@dataclass
class Call:
    """One proposed call. A retry is another."""

    name: str
    proposed: str = ""  # the arguments as they came
    tool: Tool[Any] | None = None  # these two are set as far as the gate accepted them
    arguments: BaseModel | None = None
    sources: dict[str, Source] = field(default_factory=dict)
    approval: str | None = None  # the id under which a write is filed
    ran: bool = False
    data: Data | None = None
    fault: Fault | None = None
    seconds: float = 0.0
    events: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        if self.fault:
            return self.fault.code
        return "NOT_RUN" if self.data is None else "OK"

    @property
    def write(self) -> Write | None:
        return self.tool.writes(self.arguments) if self.tool and self.arguments else None

    @property
    def unconfirmed(self) -> bool:
        """Whether it is a write that may have happened: only the tool can say that it did not."""
        unsure = isinstance(self.fault, Unconfirmed) or self.outcome in ("DEADLINE", "TOOL_FAILED")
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
    notices: dict[str, Message] = field(default_factory=dict)  # by code

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass
class Run:
    id: str
    request: Request
    settings: AgentSettings
    context: Context
    language: Language
    logs: Path
    listener: Listener | None = None
    mode: Mode = "simulated"  # what is answering now
    fallback: str | None = None
    memory: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    usage: dict[str, int] = field(default_factory=dict)
    notices: dict[str, Message] = field(default_factory=dict)  # by code, whatever the outcome
    propose: Callable[[], Any] = str
    settle: Callable[[Outcome], Outcome] | None = None  # a profile's last step, however it ended

    @property
    def meter(self) -> Meter:
        return Meter(self.context.deadline, self.usage, self.notices)

    @property
    def calls_made(self) -> int:
        return sum(call.ran for call in self.calls)

    def calls_to(self, tool: Tool[Any]) -> list[Call]:
        return [call for call in self.calls if call.name == tool.name]

    def tell(self, event: Event) -> None:
        event.call.events += (event.kind,)
        if self.listener:
            self.listener(event)
