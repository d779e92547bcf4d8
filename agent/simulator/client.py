"""A chat client that follows the profile's rules, so that the whole loop runs with no model."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from agent_framework import (
    BaseChatClient,
    ChatMiddlewareLayer,
    ChatResponse,
    Content,
    FunctionInvocationLayer,
    Message,
)
from agent_framework.observability import ChatTelemetryLayer

from agent.models.model import LOOP, Model
from agent.run import Run


class Proposal(NamedTuple):
    name: str
    arguments: str  # JSON, as a model would send it


class SimulatedClient(
    FunctionInvocationLayer[Any],
    ChatMiddlewareLayer[Any],
    ChatTelemetryLayer[Any],
    BaseChatClient[Any],
):
    OTEL_PROVIDER_NAME = "simulated"

    def __init__(self, propose: Callable[[], Sequence[Proposal] | str]) -> None:
        super().__init__(function_invocation_configuration=LOOP)
        self.propose = propose

    def _inner_get_response(
        self,
        *,
        messages: Sequence[Message],
        stream: bool,
        options: Mapping[str, Any],
        **kwargs: Any,
    ) -> Awaitable[ChatResponse]:
        return self._respond(len(messages))

    async def _respond(self, turn: int) -> ChatResponse:
        step = self.propose()
        if isinstance(step, str):
            return ChatResponse(messages=Message("assistant", [step]), finish_reason="stop")
        calls = [
            Content.from_function_call(f"call_{turn}_{number}", name, arguments=arguments)
            for number, (name, arguments) in enumerate(step)
        ]
        return ChatResponse(messages=Message("assistant", calls), finish_reason="tool_calls")


class Simulator(Model):
    reads_tools = False  # it follows the profile, and describing tools costs a sixth of a run

    def client(self, run: Run) -> SimulatedClient:
        return SimulatedClient(run.propose)
