"""What a run achieved, as code has verified it."""

from dataclasses import dataclass, field

from agent.result import Status as Status
from knowledge.faults import Fault
from knowledge.language import Message
from knowledge.passage import Quote
from tools.tool import Data


@dataclass(frozen=True)
class Outcome:
    status: Status
    answer: str
    quotes: list[Quote] = field(default_factory=list)
    data: Data | None = None
    notices: dict[str, Message] = field(default_factory=dict)  # by code
    error: Fault | None = None
