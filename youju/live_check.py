"""A real run, steered so that the service gets each kind of request whatever its model replies."""

import json
import time
from collections.abc import Callable
from functools import partial

from agent_framework import ChatContext, ChatResponse, Content, Message

from agent.check import check_reply
from agent.check.verdicts import Verdict
from agent.models.model import Model, Send
from agent.request import DEFAULT_SECONDS, Mode, Request
from agent.run import Meter
from agent.runner import Runner
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.passage import Passage, Place
from tools.search_docs import search_docs

QUESTION = "Search the documents: when does the office open?"
HISTORY = [Turn("user", "Hello."), Turn("assistant", "Hello. What would you like to know?")]
QUERIES = ["office hours", "opening time"]
KINDS = ["a follow-up question with tools", "a tool's result", "a last turn with no tools"]

NO_CALL = (
    "The model did not call a tool when it was asked to search. Check that it is made for tool "
    "calls, and that the server's chat template has them."
)
NO_VERDICT = "Its second opinion could not be read. Where that happens, code judges the wording."
SLOW = "That took {:.0f} seconds, and a question is allowed {:.0f}. Raise it with --timeout."

Report = Callable[[str], None]


class _Steered(Model):
    """Makes the model seem to search until its calls are spent, and then to decline."""

    def __init__(self, real: Model, passed: Report) -> None:
        super().__init__(real.settings)
        self.real, self.passed = real, passed
        self.chat_client, self.options = real.chat_client, real.options
        self.called_a_tool: list[bool] = []  # of its own accord, in each round

    async def exchange(self, context: ChatContext, send: Send, meter: Meter) -> ChatResponse:
        response = await self.real.exchange(context, send, meter)
        number = len(self.called_a_tool)
        self.passed(f"The model took {KINDS[number]}")
        contents = [content for message in response.messages for content in message.contents]
        calls = [content for content in contents if content.type == "function_call"]
        self.called_a_tool.append(bool(calls))
        if number == len(QUERIES):
            response.messages = [Message("assistant", ["NO_EVIDENCE"])]
            return response
        # Its own call is kept if there is one, since the service may want its reasoning back.
        call = calls[0] if calls else Content.from_function_call(f"search00{number}", "")
        call.name, call.arguments = search_docs.name, json.dumps({"query": QUERIES[number]})
        others = [content for content in contents if content.type != "function_call"]
        response.messages = [Message("assistant", [*others, call])]
        return response


async def try_model(
    runner: Runner, mode: Mode, real: Model, seconds: float, passed: Report
) -> list[str]:
    """Gives what the user should know of the model, or raises the error of the first request that
    fails. Nothing from the documents is sent."""
    started = time.monotonic()
    runner.models[mode] = steered = _Steered(real, passed)
    request = Request(
        question=QUESTION,
        history=HISTORY,
        user="youju doctor",
        model=mode,
        max_calls=len(QUERIES),
        budget=0,
        timeout=seconds,
        fallback=False,
    )
    result = await runner.ask(request)
    runner.models[mode] = real
    if error := result["error"]:
        raise YoujuError(error["code"], error["message"])
    notes = [notice["message"] for notice in result["notices"] if notice["code"] == "PROMPT_CUT"]
    if not steered.called_a_tool[0]:
        notes.append(NO_CALL)
    if runner.settings.check.second_opinion:
        if not await _gives_a_verdict(real, Meter(started + seconds)):
            notes.append(NO_VERDICT)
        passed("The model took a request for a second opinion")
    if (spent := time.monotonic() - started) > DEFAULT_SECONDS:
        notes.append(SLOW.format(spent, DEFAULT_SECONDS))
    return notes


async def _gives_a_verdict(model: Model, meter: Meter) -> bool:
    passage = Passage("p0123456789ab", "a.md", "", "The office opens in the morning.", Place(), 0)
    reply = f"You can come to the office before noon. [{passage.id}]"
    ask = partial(model.ask, meter=meter)
    answer = await check_reply(reply, QUESTION, {passage.id: passage}, ask)
    return answer.claims[0].verdict in (Verdict.SECOND_OPINION, Verdict.DISPUTED)
