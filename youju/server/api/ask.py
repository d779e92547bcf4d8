"""Asking, for one reply or a stream of events, and checking what another system answered."""

from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Response
from fastapi.sse import format_sse_event
from pydantic import Field
from pydantic_core import to_json

from agent.result import Result
from agent.run import Event, Listener
from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.language import Message, language_of
from youju.checking import Report, Submission, report_on
from youju.server.api.caller import CallerDep
from youju.server.api.conversations import ConversationId, blocks
from youju.server.api.runs import Send, answer, stream
from youju.server.errors import TEMPORARY
from youju.server.schemas import Question, RequestId

NOT_KEPT = Message("This turn could not be kept.", "这一轮对话未能保存。")

router = APIRouter(tags=["Asking"])


class Ask(Question):
    profile: str | None = Field(default=None, description="One of those that `/v1/me` lists.")
    request_id: RequestId | None = None
    conversation_id: ConversationId | None = None


@router.post("/ask", response_model=Result, responses={200: {"content": {"text/event-stream": {}}}})
async def ask(body: Ask, caller: CallerDep) -> Response:
    """Answer from the documents that the caller may read.

    With a `conversation_id` the turn is kept, and the turns before it are the default `history`.
    With `Accept: text/event-stream` the reply is `progress` events, then one `result` event.
    Just before that, a conversation's `turn` event gives the turn as it would be reopened.
    """
    request = caller.request(body.question, body.turns, body.profile, body.request_id)
    id = body.conversation_id
    if id and body.history is None:
        history = await in_thread(lambda: caller.conversations.history(id, request))
        request = replace(request, history=history)

    async def run(listener: Listener | None = None) -> Result:
        result = await answer(caller, request, listener)
        try:
            if id:
                await in_thread(lambda: caller.conversations.keep(id, request, result))
        except YoujuError:  # a write may have happened, so the result must get out
            message = NOT_KEPT.say(language_of(request.question))
            result["notices"].append({"code": "NOT_KEPT", "message": message})
        return result

    async def events(send: Send) -> None:
        """Only the last ones hold text, and that has passed its check."""
        send(_event("progress", {"step": "started"}))
        result = await run(partial(_send_progress, send))
        if id:
            turn = {"question": request.question, "result": result, "blocks": blocks(result)}
            send(_event("turn", turn))
        send(_event("result", result))

    if "text/event-stream" in caller.connection.headers.get("accept", ""):
        return stream(events)
    result = await run()
    down = result["error"] and result["error"]["code"] in TEMPORARY
    return Response(to_json(result), 503 if down else 200, media_type="application/json")


@router.post("/check")
async def check(body: Submission, caller: CallerDep) -> Report:
    """Judge each claim against the sources that come with it. No model or document is used."""
    return await report_on(body)


def _send_progress(send: Send, event: Event) -> None:
    kind, call = event
    tool = call.tool and call.tool.name  # an unknown name is a model's own, unchecked text
    if kind == "before":
        send(_event("progress", {"step": "calling", "tool": tool}))
    elif kind == "exit":
        send(_event("progress", {"step": "called", "tool": tool, "outcome": call.outcome}))


def _event(name: str, data: object) -> bytes:
    return format_sse_event(event=name, data_str=to_json(data).decode())
