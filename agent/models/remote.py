"""What all real models share: the settings, retries inside the deadline, and a whole reply."""

import asyncio
import re
from copy import copy
from typing import ClassVar

from agent_framework import ChatContext, ChatResponse, chat_middleware
from openai import APIStatusError, BadRequestError

from agent.models.diagnosis import BAD_REPLY, FILTERED, Symptom, diagnose, mentions
from agent.models.model import TOO_SLOW, Model, Outage, Send, contents
from agent.models.truncation import PROMPT_CUT, was_cut
from agent.request import new_id
from agent.run import Meter

RETRY_PAUSES = (0.25, 1.0)
LONGEST_PAUSE = 10.0  # past this, the offline answer now is worth more than waiting
CALL_ID_LENGTH = 9  # for a service that gives none; some chat templates take no other

# A chat template may have written the opening tag itself, and a cut reply lacks the closing one.
THOUGHTS = re.compile(r"(?s)^.*</think>\s*|^\s*<think>.*")


class Remote(Model):
    service: ClassVar[str]  # its name in the settings
    symptoms: ClassVar[list[Symptom]]
    # The words in which some services of this kind refuse our usual request. Nothing else tells
    # which they are, so from the first such refusal on, `has_quirk` gives them another.
    quirk: ClassVar[str]
    has_quirk = False

    async def exchange(self, context: ChatContext, send: Send, meter: Meter) -> ChatResponse:
        context.options = {**(context.options or {}), **self.settings.decoding(self.service)}
        response = await self._with_retries(context, send, meter)
        for name in ("input", "output", "total"):
            count = (response.usage_details or {}).get(f"{name}_token_count")
            if isinstance(count, int):
                meter.usage[f"{name}_tokens"] = meter.usage.get(f"{name}_tokens", 0) + count
        if was_cut(context, response):
            meter.notices["PROMPT_CUT"] = PROMPT_CUT
        for content in contents(response, "text"):
            content.text = THOUGHTS.sub("", content.text or "")
        for content in contents(response, "function_call"):
            content.call_id = content.call_id or new_id()[:CALL_ID_LENGTH]
        return _whole(response)

    async def ask(self, prompt: str, message: str, meter: Meter) -> str:
        @chat_middleware
        async def once(context: ChatContext, call_next: Send) -> None:
            response = await self.exchange(context, call_next, meter)
            if contents(response, "function_call"):
                raise copy(BAD_REPLY)
            if was_cut(context, response):
                raise Outage("PROMPT_CUT", *PROMPT_CUT)

        try:
            async with asyncio.timeout(meter.seconds_left):
                asked = self.agent.run(message, middleware=[once], options={"instructions": prompt})
                return (await asked).text
        except TimeoutError:
            raise copy(TOO_SLOW) from None

    async def prepare(self, context: ChatContext, meter: Meter) -> None:
        """Before each try."""

    async def _with_retries(self, context: ChatContext, send: Send, meter: Meter) -> ChatResponse:
        pauses = list(RETRY_PAUSES)
        while True:
            is_usual = not self.has_quirk
            try:
                await self.prepare(context, meter)
                return await super().exchange(context, send, meter)
            except Exception as raised:
                cause = raised.__cause__ or raised
                if is_usual and _objects_to(cause, self.quirk):
                    self.has_quirk = True
                    continue
                error = diagnose(cause, self.symptoms)
                pause = max(pauses.pop(0), _retry_after(cause)) if pauses else LONGEST_PAUSE
                too_long = pause >= min(LONGEST_PAUSE, meter.seconds_left / 2)
                if error.code not in ("NO_CONNECTION", "UNAVAILABLE") or too_long:
                    raise error from None
            await asyncio.sleep(pause)


def _objects_to(cause: BaseException, words: str) -> bool:
    """Whether the service refused a request in these words, and not for its content."""
    is_named = isinstance(cause, BadRequestError) and mentions(cause, words)
    return is_named and diagnose(cause, ()).code == "MODEL_REFUSED"


def _whole(response: ChatResponse) -> ChatResponse:
    """The client raises nothing for a failed or cut reply, and would run the calls in it."""
    if response.finish_reason == "content_filter":
        raise copy(FILTERED)
    has_content = response.text.strip() or contents(response, "function_call")
    if response.finish_reason not in ("stop", "tool_calls") or not has_content:
        raise copy(BAD_REPLY)
    return response


def _retry_after(cause: BaseException) -> float:
    headers = cause.response.headers if isinstance(cause, APIStatusError) else None
    seconds = headers.get("retry-after", "") if headers else ""
    return float(seconds) if seconds.isdecimal() else 0.0
