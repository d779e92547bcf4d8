"""The contract that every tool keeps, and the envelope in which a model sees its result."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic

from pydantic import BaseModel
from typing_extensions import TypeVar

from knowledge.errors import YoujuError
from knowledge.language import Language
from tools.context import Context

Data = dict[str, Any]
Arguments = TypeVar("Arguments", bound=BaseModel, default=Any)


class ToolError(YoujuError):
    """An error whose message a model may read: no path, address or secret."""


class Rejected(ToolError):
    """A guard said no to a request or a call. Nothing is broken."""


class PassingError(ToolError):
    """An error that may be gone on the next try."""


class Unconfirmed(ToolError):
    """A write went out, and nothing says whether it took effect."""


@dataclass(frozen=True)
class Write:
    """What the gate must know of a call that changes something."""

    approvers: tuple[str, ...] = ()  # groups; without any, the user who asked
    self_approval: bool = False  # whoever asked may approve it, if they are in one of those
    repeatable: bool = False  # the tool itself has one effect for each request id
    # Raises for a write that is bound to be refused, before anyone is asked to approve it.
    check: Callable[[Context], object] = lambda context: None


@dataclass(frozen=True, eq=False)
class Tool(Generic[Arguments]):
    name: str
    description: str
    arguments: type[Arguments]
    function: Callable[[Context, Arguments], Data | Awaitable[Data]]
    writes: Callable[[Arguments], Write | None] = lambda arguments: None
    # States an action's result to a person, so that a model never has to be believed about it.
    report: Callable[[Arguments, Data, Language], str] | None = None
    # What it reaches, beyond what the arguments say. An approval holds for this target alone.
    target: Callable[[Context, Arguments], str] = lambda context, arguments: ""


def envelope(data: Data | None, error: YoujuError | None) -> str:
    problem = error and {
        "code": error.code,
        "message": str(error) if isinstance(error, ToolError) else "The tool failed.",
        "retryable": isinstance(error, PassingError),
    }
    body = {"ok": error is None, "data": None if error else data, "error": problem}
    return json.dumps(body, ensure_ascii=False, allow_nan=False)
