"""Asking, for one reply or for a stream of events."""

from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from fastapi.sse import format_sse_event
from pydantic import Field
from pydantic_core import to_json

from agent.result import Result
from agent.run import Event
from youju.server.answering import answer, stream
from youju.server.api.shared import Calling, Served
from youju.server.errors import PASSING
from youju.server.schemas import Question, RequestId

router = APIRouter(tags=["Asking"])


class Ask(Question):
    profile: str | None = Field(default=None, description="One of those that `/v1/me` lists.")
    request_id: RequestId | None = None


@router.post("/ask", response_model=Result, responses={200: {"content": {"text/event-stream": {}}}})
async def ask(body: Ask, connection: Request, service: Served, caller: Calling) -> Response:
    """Answer from the documents that the caller may read.

    With `Accept: text/event-stream` the reply is `progress` events, then one `result` event.
    """
    request = service.question(caller, body.question, body.turns, body.profile, body.request_id)
    if "text/event-stream" in connection.headers.get("accept", ""):
        return stream(
            service,
            connection,
            request,
            opening=_event("progress", {"step": "started"}),
            progress=_progress,
            closing=lambda result: [_event("result", result)],
        )
    result = await answer(service, connection, request)
    down = result["error"] and result["error"]["code"] in PASSING
    return Response(to_json(result), 503 if down else 200, media_type="application/json")


def _progress(event: Event) -> Iterator[bytes]:
    kind, call = event
    tool = call.tool and call.tool.name  # an unknown name is a model's own, unchecked text
    if kind == "before":
        yield _event("progress", {"step": "calling", "tool": tool})
    elif kind == "exit":
        yield _event("progress", {"step": "called", "tool": tool, "outcome": call.outcome})


def _event(name: str, data: object) -> bytes:
    return format_sse_event(event=name, data_str=to_json(data).decode())
