"""OpenAI's Chat Completions, so that existing chat clients can ask. Each profile is a model."""

import json
import time
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from fastapi.sse import format_sse_event
from pydantic import BaseModel

from agent.request import PROFILES, new_id
from agent.result import Result
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.language import language_of
from youju.server.api.caller import CallerDep
from youju.server.api.runs import Send, answer, stream
from youju.server.chat_message import answer_in, chat_message
from youju.server.errors import TEMPORARY
from youju.server.open_webui import background_task_reply

router = APIRouter(tags=["OpenAI-compatible"])


# Clients send many more fields, such as `temperature`, `tools` and `user`. All are ignored.
class Part(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    messages: list[ChatMessage]
    model: str = "youju"
    stream: bool | None = None
    stream_options: StreamOptions | None = None


@router.get("/models")
async def list_models(caller: CallerDep) -> dict[str, Any]:
    models = [
        {"id": _model(profile), "object": "model", "created": 0, "owned_by": "youju"}
        for profile in caller.service.settings.profiles
    ]
    return {"object": "list", "data": models}


@router.post("/chat/completions")
async def complete(chat: Chat, caller: CallerDep) -> Response:
    """The answer with its sources as the message, and the whole result under `youju`."""
    *history, (_, question) = _turns(chat.messages)
    # Any other name gets the first profile, since many clients cannot be told a model's name.
    profile = next((name for name in PROFILES if _model(name) == chat.model), None)
    if (canned := background_task_reply(question)) is not None:
        reply = _Reply(chat, profile or "default")
        if chat.stream:
            return Response(reply.opening() + reply.closing(canned), media_type="text/event-stream")
        return reply.whole(canned)
    request = caller.request(question, history, profile)
    reply, language = _Reply(chat, request.profile), language_of(question)

    async def events(send: Send) -> None:
        send(reply.opening())
        result = await answer(caller, request)
        if result["status"] == "FAILED":
            send(_data({"error": result["error"]}))
        else:
            send(reply.closing(chat_message(result, language), result))

    if chat.stream:
        return stream(events)
    result = await answer(caller, request)
    if result["status"] == "FAILED" and (error := result["error"]):
        # The run may have acted, and has made its own retries.
        status, headers = 503 if error["code"] in TEMPORARY else 502, {"X-Should-Retry": "false"}
        return JSONResponse({"error": error, "youju": result}, status, headers)
    return reply.whole(chat_message(result, language), result)


class _Reply:
    def __init__(self, chat: Chat, profile: str) -> None:
        id, model = f"chatcmpl-{new_id()}", _model(profile)
        self._head = {"id": id, "created": int(time.time()), "model": model}
        self._with_usage = chat.stream_options and chat.stream_options.include_usage

    def whole(self, content: str, result: Result | None = None) -> Response:
        message = {"role": "assistant", "content": content}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        body = {"object": "chat.completion", "choices": [choice], "usage": _usage(result)}
        return JSONResponse({**self._head, **body, "youju": result})

    def opening(self) -> bytes:
        return self._chunk({"role": "assistant", "content": ""})

    def closing(self, content: str, result: Result | None = None) -> bytes:
        text = self._chunk({"content": content}) + self._chunk({}, "stop", youju=result)
        usage = self._chunk({}, choices=[], usage=_usage(result)) if self._with_usage else b""
        return text + usage + format_sse_event(data_str="[DONE]")

    def _chunk(self, delta: dict[str, str], finish: str | None = None, **more: object) -> bytes:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return _data({**self._head, "object": "chat.completion.chunk", "choices": choices, **more})


def _turns(messages: list[ChatMessage]) -> list[Turn]:
    """Up to the last question. A client's system prompt and tool results grant nothing here."""
    asked = [position for position, message in enumerate(messages) if message.role == "user"]
    if not asked:
        raise YoujuError("INVALID_REQUEST", "No message has the role `user`.", "没有 `user` 消息。")
    last = messages[asked[-1]].content
    if isinstance(last, list) and any(part.type not in ("text", "input_text") for part in last):
        raise YoujuError(
            "INVALID_REQUEST",
            "Only text can be asked. Remove the image, audio or file.",
            "只能用文字提问，请去掉图片、音频或文件。",
        )
    turns = []
    for message in messages[: asked[-1] + 1]:
        if message.role == "user":
            turns.append(Turn("user", message.text))
        elif message.role == "assistant" and message.text:
            turns.append(Turn("assistant", answer_in(message.text)))
    return turns


def _model(profile: str) -> str:
    return "youju" if profile == "default" else f"youju-{profile}"


def _usage(result: Result | None) -> dict[str, int]:
    usage = (result and result["usage"]) or {}
    names = {"prompt": "input", "completion": "output", "total": "total"}
    return {f"{theirs}_tokens": usage.get(f"{ours}_tokens", 0) for theirs, ours in names.items()}


def _data(value: object) -> bytes:
    return format_sse_event(data_str=json.dumps(value))
