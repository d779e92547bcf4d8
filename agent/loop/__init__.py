"""Sets the gate into the framework's own loop, which enforces none of our limits by itself."""

import json
from functools import lru_cache

from agent_framework import ChatContext, ChatMiddleware, Content, FunctionTool, Message

from agent.gate import CALLS_SPENT, NOT_ALLOWED, Gate
from agent.loop.prompt import LAST_TURN, instructions
from agent.models.model import Model, Send, contents
from agent.models.tool_schema import plain_schema
from agent.outcome import Outcome, Stopped
from agent.profiles.profile import Profile
from agent.records.telemetry import instrument_framework
from agent.run import Call
from tools.search_docs import search_docs
from tools.tool import Tool, envelope

SPARE_ROUNDS = 3  # beyond one for each call: two to mend a refused call, one to answer
FIRST_SEARCH = "search001"  # a call's id: some chat templates take only nine letters or digits
TURNS_SENT = 20
TURN_CHARACTERS = 4_000

# The framework loops only if it has a tool. It gets no real one, so it cannot skip the gate.
_PLACEHOLDER = FunctionTool(name="placeholder", func=lambda: None, input_model={})


async def converse(model: Model, profile: Profile, gate: Gate) -> str | Outcome:
    """A real model's last words, as yet unchecked, or the simulator's outcome."""
    instrument_framework()
    run = gate.run
    run.context.with_sections = model.reads_messages
    rounds = _Rounds(model, profile, gate)
    turns = run.request.history[-TURNS_SENT:]
    messages = [Message(role, [text[:TURN_CHARACTERS]]) for role, text in turns if text]
    messages.append(Message("user", [run.request.question]))
    try:
        await model.agent.run(
            messages,
            options={"instructions": instructions(profile.rules, run.memory)},
            tools=[_PLACEHOLDER],
            middleware=[rounds],
            client_kwargs=model.client_arguments(run),
        )
        return rounds.reply
    finally:
        # The framework leaves its middleware in reference cycles, which would keep the run's
        # passages and its snapshot of the index until the next collection.
        vars(rounds).clear()


@lru_cache(maxsize=256)
def _declare(tool: Tool) -> FunctionTool:
    schema = plain_schema(tool.arguments.model_json_schema())
    return FunctionTool(name=tool.name, description=tool.description, input_model=schema)


class _Rounds(ChatMiddleware):
    """Counts the model's turns, and takes its calls to the gate raw, before the framework tidies
    them or drops those to unknown tools. What the gate gave replaces the framework's answers."""

    def __init__(self, model: Model, profile: Profile, gate: Gate) -> None:
        self.model, self.profile, self.gate = model, profile, gate
        self.envelopes: list[tuple[Content, str]] = []  # what came of the last turn's calls
        self.number = 0
        self.reply: str | Outcome = ""

    async def process(self, context: ChatContext, call_next: Send) -> None:
        gate = self.gate
        self.number += 1
        last_turn = self.model.reads_messages and self._is_last_turn()  # a script ends by itself
        options = {k: v for k, v in (context.options or {}).items() if not k.startswith("tool")}
        if last_turn and gate.tools:  # none are on offer, since some services ignore tool_choice
            options["instructions"] += LAST_TURN
        elif self.model.reads_messages and (tools := gate.open_tools()):
            options |= {"tools": [_declare(tool) for tool in tools], "tool_choice": "auto"}
        context.options = options
        if self.envelopes and self.model.reads_messages:
            context.messages[-1].contents = [
                Content.from_function_result(call.call_id or "", result=result)
                for call, result in self.envelopes
            ]

        response = await self.model.exchange(context, call_next, gate.run.meter)
        outcome, response.raw_representation = response.raw_representation, None
        self.reply = outcome if isinstance(outcome, Outcome) else response.text
        if not last_turn and not contents(response, "function_call") and self._has_not_looked():
            # The search is made in its name, since no service can be relied on to force a call.
            query = json.dumps({"query": gate.run.request.question}, ensure_ascii=False)
            search = Content.from_function_call(FIRST_SEARCH, search_docs.name, arguments=query)
            response.messages[:] = [Message("assistant", [search])]

        # All are judged before any runs, so that none rests on what the model has not seen.
        proposed = contents(response, "function_call")
        calls = [gate.judge(each.name or "", _as_json(each.arguments)) for each in proposed]
        self.envelopes = []
        for content, call in zip(proposed, calls, strict=True):
            if last_turn:
                call.error = call.error or CALLS_SPENT
            self.envelopes.append((content, await self._carry_out(call)))
        if last_turn and calls:
            self.reply = Stopped(CALLS_SPENT if gate.tools else NOT_ALLOWED)
            response.messages.clear()  # which ends the loop

    async def _carry_out(self, call: Call) -> str:
        call = await self.gate.carry_out(call)
        if call.data and call.data.get("passages") and call.name != search_docs.name:
            from agent.loop.reduction import reduce_if_long

            await reduce_if_long(call, self.model, self.gate.run)
        return envelope(call.data, call.error) if self.model.reads_messages else ""

    def _is_last_turn(self) -> bool:
        gate = self.gate
        out_of_rounds = self.number >= gate.max_calls + SPARE_ROUNDS
        return out_of_rounds or (gate.spent and self.number > 1) or not gate.tools

    def _has_not_looked(self) -> bool:
        """Or "no answer" would be said of documents that nobody has looked at."""
        run = self.gate.run
        return (
            isinstance(self.reply, str)
            and any(tool.name == search_docs.name for tool in self.gate.open_tools())
            and all(call.outcome == "NOT_FOUND" for call in run.calls)
            and not run.calls_to(search_docs.name)
            and self.profile.must_search_before(self.reply)
        )


def _as_json(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments
    return json.dumps({} if arguments is None else arguments)
