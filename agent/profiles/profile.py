"""What a profile decides. The loop and the guards are the same for all of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar

from pydantic import BaseModel

from agent.outcome import Outcome
from agent.profiles.conclusion import conclude
from agent.request import DEFAULT_CALLS, LAST_STAGE, MAX_QUESTION_CHARACTERS, Ask
from agent.run import Origin, Run
from tools.call_api import ApiCall, call_api
from tools.operations import Operation
from tools.tool import Tool

LONGEST_FOR_API = 2_000  # characters of a question that may lead to an API


class Profile(ABC):
    """Made for one run. Its constructor raises a `YoujuError` for input that it does not take."""

    rules: ClassVar[str]  # its part of the prompt: when to use which tool
    max_calls = DEFAULT_CALLS
    longest_question = MAX_QUESTION_CHARACTERS
    own_words = False  # whether an API's argument may be one that the user typed

    def __init__(self, run: Run) -> None:
        self.run = run

    @abstractmethod
    def tools(self) -> Sequence[Tool[Any]]:
        """The allow-list."""

    def api(self) -> list[Tool[Any]]:
        """`call_api`, if there is an operation to offer."""
        run, operations = self.run, operations_for(self.run)
        attributes = run.settings.attributes_of(run.request)
        return [call_api(operations, run.context.groups, attributes)] if operations else []

    def require_set_up(self) -> None:  # noqa: B027 (most need nothing)
        """Raises a `YoujuError` if the settings lack what a new request needs."""

    def is_open(self, tool: Tool[Any]) -> bool:
        """Whether the run has come far enough for this tool."""
        return True

    def trace(self, tool: Tool[Any], arguments: BaseModel) -> dict[str, Origin]:
        """Where each argument came from. Raises `ToolError` for one that needs a source."""
        if not isinstance(arguments, ApiCall):
            return {}
        from agent.gate.provenance import trace_call  # most runs have no API

        return trace_call(self.run, arguments, own_words=self.own_words)

    def must_search_before(self, text: str) -> bool:
        """Whether a model that has looked at nothing may not end with this text."""
        return True

    @abstractmethod
    async def read(self, text: str, ask: Ask | None) -> Outcome:
        """As much of a real model's last words as may be shown. `ask` gets a second opinion."""

    def conclude(self, draft: Outcome) -> Outcome:
        """What the run achieved, whatever a model says of its success. It may block."""
        return conclude(self.run, draft)


def operations_for(run: Run) -> list[Operation]:
    request, operations = run.request, run.settings.operations
    if request.profile != "default":
        return operations
    is_open = request.stage >= LAST_STAGE and request.only_tools is None
    return [each for each in operations if is_open and "default" in each.profiles]


def profile_named(name: str) -> type[Profile]:
    """Each is in the module of its name, which is loaded when first used."""
    profile: type[Profile] = resolve_name(f"agent.profiles.{name}:{name.title()}")
    return profile
