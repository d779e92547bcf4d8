"""Sets the gate into the framework's own loop, which enforces none of our limits by itself."""

import json
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any, NoReturn

from agent_framework import (
    ChatContext,
    ChatMiddleware,
    ChatResponse,
    Content,
    FunctionInvocationContext,
    FunctionMiddleware,
    FunctionTool,
    Message,
    MiddlewareFailure,
    chat_middleware,
)

from agent.gate import CALLS_SPENT, NOT_ALLOWED, Gate
from agent.loop.prompt import instructions
from agent.models.model import Model, Outage
from agent.profiles.profile import Profile
from agent.records.telemetry import instrument_framework
from agent.run import Call
from tools.search_docs import search_docs
from tools.tool import Tool, envelope

Next = Callable[[], Awaitable[None]]

SPARE_ROUNDS = 3  # beyond one for each call: two to mend a refused call, one to answer
TURNS_SENT = 20
TURN_CHARACTERS = 4_000


class NoReply(Exception):
    """The model went on asking for tools in its last turn."""


async def converse(model: Model, gate: Gate) -> str:
    """The model's final text, as yet unchecked."""
    instrument_framework()
    request = gate.run.request
    rounds = _Rounds(model, gate)
    agent = model.client(gate.run).as_agent(
        name="youju",
        instructions=instructions(gate.profile.rules, gate.run.memory),
        tools=[_declare(tool, model.reads_tools) for tool in gate.tools()],
        default_options=model.options,
    )
    turns = [*request.history[-TURNS_SENT:]]
    messages = [Message(role, [text[:TURN_CHARACTERS]]) for role, text in turns if text]
    messages.append(Message("user", [request.question]))
    await agent.run(messages, middleware=[rounds, _Calls(rounds)])
    return rounds.reply


async def ask_plainly(model: Model, profile: Profile, prompt: str, text: str) -> str:
    """One round with no tools, signed and retried like any other."""

    @chat_middleware
    async def once(context: ChatContext, call_next: Next) -> None:
        if _calls_in(await model.exchange(context, call_next, profile.run.meter)):
            raise Outage("BAD_REPLY", "The model asked for a tool where it was offered none.")

    agent = model.client(profile.run).as_agent(instructions=prompt, default_options=model.options)
    return (await agent.run(text, middleware=[once])).text


@lru_cache(maxsize=256)
def _declare(tool: Tool[Any], with_schema: bool = True) -> FunctionTool:
    """The framework gets a tool's description but not its function, so it cannot skip the gate."""

    def unreachable() -> NoReturn:
        raise MiddlewareFailure(f"{tool.name} was called around the gate")

    schema = tool.arguments.model_json_schema() if with_schema else {}
    return FunctionTool(
        name=tool.name, description=tool.description, func=unreachable, input_model=schema
    )


class _Rounds(ChatMiddleware):
    """Counts the model's turns and judges its calls raw, before the framework tidies them."""

    def __init__(self, model: Model, gate: Gate) -> None:
        self.model = model
        self.gate = gate
        self.waiting: dict[str, Call] = {}  # judged, and not yet carried out
        self.number = 0
        self.reply = ""

    async def process(self, context: ChatContext, call_next: Next) -> None:
        gate = self.gate
        await self.carry_out_through(None)
        self.number += 1
        out_of_rounds = self.number >= gate.max_calls + SPARE_ROUNDS
        last_turn = out_of_rounds or (gate.spent and self.number > 1) or not gate.tools()
        options = {
            name: value for name, value in (context.options or {}).items() if name != "tools"
        }
        if self.model.reads_tools and (tools := gate.open_tools()):
            options["tools"] = [_declare(tool) for tool in tools]
            options["tool_choice"] = "none" if last_turn else "auto"
        context.options = options
        _envelop_unknown_calls(context)

        response = await self.model.exchange(context, call_next, gate.run.meter)
        self.reply = response.text
        for position, content in enumerate(_calls_in(response)):
            raw = content.arguments
            arguments = raw if isinstance(raw, str) else json.dumps({} if raw is None else raw)
            call = gate.judge(content.name or "", arguments)
            if last_turn:
                call.fault = call.fault or CALLS_SPENT
            content.id = f"call-{self.number}-{position}"  # ours, since a model may repeat its ids
            self.waiting[content.id] = call
        if last_turn and self.waiting:
            await self.carry_out_through(None)
            raise NoReply

    async def carry_out_through(self, last: str | None) -> Call | None:
        """In the order proposed, with the unknown tools that function middleware never sees."""
        while key := next(iter(self.waiting), None):
            call = await self.gate.carry_out(self.waiting.pop(key))
            if key == last:
                return call
        return None


class _Calls(FunctionMiddleware):
    def __init__(self, rounds: _Rounds) -> None:
        self.rounds = rounds

    async def process(self, context: FunctionInvocationContext, call_next: Next) -> None:
        try:
            key = context.metadata["function_call_occurrence_id"]
            call = await self.rounds.carry_out_through(key)
            assert call
            if call.data and call.data.get("passages") and call.name != search_docs.name:
                from agent.loop.reduction import reduce_if_long

                await reduce_if_long(call, self.rounds.model, self.rounds.gate.profile)
            context.result = envelope(call.data, call.fault)
        except Exception as error:
            # The framework would swallow any other exception and go on.
            raise MiddlewareFailure("the gate failed") from error


def _calls_in(response: ChatResponse) -> list[Content]:
    contents = (content for message in response.messages for content in message.contents)
    return [content for content in contents if content.type == "function_call"]


def _envelop_unknown_calls(context: ChatContext) -> None:
    """The framework answers a call to an unknown tool in words of its own."""
    for message in context.messages:
        for position, content in enumerate(message.contents):
            if content.type == "function_result" and content.exception:
                message.contents[position] = Content.from_function_result(
                    content.call_id or "", result=envelope(None, NOT_ALLOWED)
                )
