"""What a profile decides. The loop and the guards are the same for all of them."""

from abc import ABC, abstractmethod
from functools import cache
from pkgutil import resolve_name
from typing import ClassVar

from agent.gate import Policy
from agent.outcome import Outcome
from agent.profiles.conclusion import conclude
from agent.request import LAST_STAGE, MAX_QUESTION_CHARACTERS, Ask
from agent.run import Run
from tools.call_api import call_api
from tools.operations import Operation
from tools.tool import Tool

LONGEST_FOR_API = 2_000  # characters of a question that may lead to an API


class Profile(Policy, ABC):
    """Its constructor raises a `YoujuError` for input that it does not take."""

    rules: ClassVar[str]  # its part of the prompt: when to use which tool
    longest_question = MAX_QUESTION_CHARACTERS

    def api(self) -> list[Tool]:
        """`call_api`, if there is an operation to offer."""
        run, operations = self.run, operations_for(self.run)
        attributes = run.settings.attributes_of(run.request)
        return [call_api(operations, run.context.groups, attributes)] if operations else []

    def require_set_up(self) -> None:
        """Raises a `YoujuError` if the settings lack what a new request needs."""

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


@cache
def profile_named(name: str) -> type[Profile]:
    """Each is in the module of its name, which is loaded when first used."""
    profile: type[Profile] = resolve_name(f"agent.profiles.{name}:{name.title()}")
    return profile
