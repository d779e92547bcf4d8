"""What the runner needs of a model."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from typing import Any

from agent_framework import (
    Agent,
    BaseChatClient,
    ChatContext,
    ChatResponse,
    Content,
    FunctionInvocationConfiguration,
)

from agent.run import Meter, Run
from agent.settings import ModelSettings
from knowledge.errors import YoujuError

Send = Callable[[], Awaitable[None]]

# The gate keeps the limits, so the framework's own are set out of its way. Calls run in order,
# so that each is counted before the next starts.
LOOP: FunctionInvocationConfiguration = {
    "allow_concurrent_invocation": False,
    "max_iterations": 1_000_000,
    "max_consecutive_errors_per_request": 1_000_000,
}


class Outage(YoujuError):
    """The model cannot answer just now, though it is set up rightly."""


TOO_SLOW = Outage("TIMEOUT", "The model did not answer in time.", "模型未能及时回答。")


class Model:
    """Shared by all runs. Its constructor raises a `YoujuError` if it is not set up."""

    reads_messages = True  # whether it must be told of the tools, and of what they gave
    name = "simulator"
    chat_client: BaseChatClient[Any]

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.options: dict[str, Any] = {}  # of each request

    @cached_property
    def agent(self) -> Agent[Any]:
        """Each run brings its own prompt, tools and middleware."""
        return self.chat_client.as_agent(name="youju", default_options=self.options)

    def client_arguments(self, run: Run) -> dict[str, Any]:
        """What the chat client must be told of one run, beside its messages."""
        return {}

    async def exchange(self, context: ChatContext, send: Send, meter: Meter) -> ChatResponse:
        """One round: send the context, and give back a whole reply."""
        await send()
        assert isinstance(context.result, ChatResponse)
        return context.result

    async def ask(self, prompt: str, message: str, meter: Meter) -> str:
        """One request with no tools. Raises a `YoujuError` unless a whole reply comes in time."""
        raise Outage("NO_MODEL", "The simulator has no opinions.", "模拟器不能给出意见。")

    async def checks(self, seconds: float) -> AsyncIterator[str]:
        """Each part of the set-up that passes, for `youju doctor`."""
        yield f"Model settings: {self.name}"

    async def close(self) -> None:
        """Let go of connections."""


def contents(response: ChatResponse, kind: str) -> list[Content]:
    return [each for message in response.messages for each in message.contents if each.type == kind]
