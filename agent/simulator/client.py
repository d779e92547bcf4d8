"""A chat client that follows a script, so that the whole loop runs with no model."""

from collections.abc import Awaitable, Sequence
from pkgutil import resolve_name
from typing import Any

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
from agent.outcome import Outcome
from agent.run import Run
from agent.settings import ModelSettings
from agent.simulator.scripting import Proposal, Script

Step = list[Proposal] | str | Outcome


class SimulatedClient(
    FunctionInvocationLayer[Any],
    ChatMiddlewareLayer[Any],
    ChatTelemetryLayer[Any],
    BaseChatClient[Any],
):
    """In each round it says what the run's `propose` gives."""

    OTEL_PROVIDER_NAME = "simulated"

    def _inner_get_response(
        self, *, messages: Sequence[Message], **kwargs: Any
    ) -> Awaitable[ChatResponse]:
        return _response(kwargs["propose"](), len(messages))


async def _response(step: Step, turn: int) -> ChatResponse:
    if isinstance(step, list):
        calls = [
            Content.from_function_call(f"call_{turn}_{number}", name, arguments=arguments)
            for number, (name, arguments) in enumerate(step)
        ]
        return ChatResponse(messages=Message("assistant", calls), finish_reason="tool_calls")
    message = Message("assistant", [step if isinstance(step, str) else ""])
    return ChatResponse(messages=message, finish_reason="stop", raw_representation=step)


class Simulator(Model):
    reads_messages = False  # it follows a script, which reads the run itself

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.chat_client = SimulatedClient(function_invocation_configuration=LOOP)

    def client_arguments(self, run: Run) -> dict[str, Any]:
        # Each profile's script is in the module of its name, which is loaded when first used.
        script: Script[Outcome] = resolve_name(f"agent.simulator.{run.request.profile}:script")(run)

        def propose() -> Step:
            try:
                return [next(script)]
            except StopIteration as end:
                draft: Outcome = end.value
                return draft

        return {"propose": propose}
