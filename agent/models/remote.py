"""What all real models share: retries inside the deadline, and telling outage from set-up fault."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from copy import copy
from typing import ClassVar

from agent_framework import ChatContext, ChatResponse
from openai import APIConnectionError, APIStatusError

from agent.models.model import Model, Outage
from agent.run import Meter
from knowledge.faults import Fault
from knowledge.language import Message
from tools.urls import is_https_or_loopback

RETRY_PAUSES = (0.25, 1.0)
LONGEST_PAUSE = 10.0  # past this, the offline answer now is worth more than waiting

BAD_REPLY = Message(
    "The model's reply was incomplete or unreadable.", "模型的回复不完整或无法解析。"
)
NO_CONNECTION = Message("The model's service could not be reached.", "无法连接模型服务。")
FILTERED = Message(
    "The service's content filter blocked this request. Reword the question, or review the filter.",
    "请求被服务的内容过滤器拦截。请换一种问法，或检查过滤器设置。",
)


class Remote(Model):
    fixes: ClassVar[dict[int, Fault]]  # for each HTTP status that means a set-up fault

    async def exchange(
        self, context: ChatContext, send: Callable[[], Awaitable[None]], meter: Meter
    ) -> ChatResponse:
        if self.settings.temperature is not None:
            context.options = {**(context.options or {}), "temperature": self.settings.temperature}
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                return _whole(await self.send(context, send, meter), meter)
            except Fault:
                raise
            except Exception as error:
                cause = error.__cause__ or error
                fault = self.diagnose(cause)
                pause = max(pauses.pop(0), _retry_after(cause)) if pauses else LONGEST_PAUSE
                too_long = pause >= min(LONGEST_PAUSE, meter.seconds_left / 2)
                if fault.code not in ("NO_CONNECTION", "UNAVAILABLE") or too_long:
                    raise fault from None
            await asyncio.sleep(pause)

    async def send(
        self, context: ChatContext, send: Callable[[], Awaitable[None]], meter: Meter
    ) -> ChatResponse:
        return await super().exchange(context, send, meter)

    def diagnose(self, cause: BaseException) -> Fault:
        """Never repeats the service's own words, which can echo a token or a document."""
        if isinstance(cause, Fault):
            return cause
        if isinstance(cause, APIConnectionError):
            return Outage("NO_CONNECTION", *NO_CONNECTION)
        if not isinstance(cause, APIStatusError):
            return Outage("BAD_REPLY", *BAD_REPLY)
        status = cause.status_code
        if cause.code == "content_filter":
            return Fault("CONTENT_FILTERED", *FILTERED)
        if status in (408, 429) or status >= 500:
            return Outage(
                "UNAVAILABLE",
                f"The model's service is busy or down (HTTP {status}).",
                f"模型服务繁忙或不可用（HTTP {status}）。",
            )
        if fix := self.fixes.get(status):
            return copy(fix)
        detail = ", ".join([f"HTTP {status}", *re.findall(r"^[A-Za-z_]{1,40}$", cause.code or "")])
        return Fault(
            "MODEL_REFUSED",
            f"The service refused the request ({detail}). Check that the model supports tool "
            "calls and any temperature in the settings.",
            f"服务拒绝了请求（{detail}）。请确认该模型支持工具调用，以及设置中的 temperature。",
        )


def setting(variable: str, given: str | None = None) -> str:
    value = given or os.environ.get(variable, "").strip()
    if not value or "<" in value:  # as in the placeholders of .env.example
        raise Fault(
            "NOT_CONFIGURED",
            f"{variable} is not set. Copy .env.example to .env and fill it in, or set it in the "
            "environment.",
            f"未设置 {variable}。请把 .env.example 复制为 .env 并填写，或设置该环境变量。",
        )
    return value


def endpoint(variable: str, given: str | None = None) -> str:
    url = setting(variable, given)
    if not is_https_or_loopback(url):
        raise Fault(
            "INSECURE_ENDPOINT",
            f"{variable} must be an https:// address. Plain http is for this machine only.",
            f"{variable} 必须是 https:// 地址；只有本机地址可以用 http。",
        )
    return url.rstrip("/")


def _whole(response: ChatResponse, meter: Meter) -> ChatResponse:
    """The client raises nothing for a failed or cut reply, and would run the calls in it."""
    for name in ("input", "output", "total"):
        count = (response.usage_details or {}).get(f"{name}_token_count")
        if isinstance(count, int):
            meter.usage[f"{name}_tokens"] = meter.usage.get(f"{name}_tokens", 0) + count
    if response.finish_reason == "content_filter":
        raise Fault("CONTENT_FILTERED", *FILTERED)
    contents = (content for message in response.messages for content in message.contents)
    said_something = response.text.strip() or any(c.type == "function_call" for c in contents)
    if response.finish_reason not in ("stop", "tool_calls") or not said_something:
        raise Outage("BAD_REPLY", *BAD_REPLY)
    return response


def _retry_after(cause: BaseException) -> float:
    headers = cause.response.headers if isinstance(cause, APIStatusError) else None
    seconds = headers.get("retry-after", "") if headers else ""
    return float(seconds) if seconds.isdecimal() else 0.0
