"""Any model behind an OpenAI-compatible chat API: Ollama, llama.cpp, vLLM, Qwen or DeepSeek."""

import os
import re
from typing import Any, ClassVar

from agent_framework import Content, Message
from agent_framework_openai import OpenAIChatCompletionClient
from openai import AsyncOpenAI

from agent.models.model import LOOP
from agent.models.remote import Remote, endpoint, setting
from agent.run import Run
from agent.settings import ModelSettings
from knowledge.faults import Fault

REASONING_FIELDS = ("reasoning_content", "reasoning")

BAD_KEY = Fault(
    "NOT_SIGNED_IN",
    "The service did not accept the key. Check OPENAI_API_KEY.",
    "服务不接受该密钥。请检查 OPENAI_API_KEY。",
)


class OpenAICompatible(Remote):
    fixes: ClassVar[dict[int, Fault]] = {
        401: BAD_KEY,
        403: BAD_KEY,
        404: Fault(
            "MODEL_NOT_FOUND",
            "The service has no such model (HTTP 404). Check OPENAI_MODEL, and OPENAI_BASE_URL, "
            "which usually ends in /v1.",
            "服务中没有该模型（HTTP 404）。请检查 OPENAI_MODEL 和 OPENAI_BASE_URL"
            "（通常以 /v1 结尾）。",
        ),
    }

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        base_url = endpoint("OPENAI_BASE_URL", settings.base_url)
        self.name = setting("OPENAI_MODEL", settings.name)
        key = os.environ.get("OPENAI_API_KEY") or "none"  # local servers ask for no key
        self._connection = AsyncOpenAI(base_url=base_url, api_key=key, max_retries=0)
        self._client = OpenAIChatCompletionClient(
            self.name,
            async_client=self._connection,
            function_invocation_configuration=LOOP,
            response_parser=_set_reasoning_aside,
            message_preparer=_send_reasoning_back,
        )

    def client(self, run: Run) -> OpenAIChatCompletionClient[Any]:
        return self._client

    async def close(self) -> None:
        await self._connection.close()


def _set_reasoning_aside(message: Any, contents: list[Content]) -> list[Content]:
    """Thoughts are no part of an answer, though some servers leave them in its text."""
    reasoning = {
        name: value for name in REASONING_FIELDS if (value := getattr(message, name, None))
    }
    for content in contents:
        if content.type == "text":
            content.text = re.sub(r"(?s)^.*</think>\s*|^\s*<think>.*", "", content.text or "")
        elif content.type == "function_call":
            content.additional_properties["reasoning"] = reasoning
    return contents


def _send_reasoning_back(message: Message, prepared: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A thinking model may refuse a turn of its own that has calls but not its reasoning."""
    for content in message.contents:
        for each in prepared:
            if "tool_calls" in each:
                each.update(content.additional_properties.get("reasoning", {}))
    return prepared
