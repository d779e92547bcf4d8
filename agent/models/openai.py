"""Any model behind an OpenAI-compatible chat API: Ollama, llama.cpp, vLLM, Qwen or DeepSeek."""

import os
from collections.abc import AsyncIterator
from copy import copy
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from agent_framework import Content, Message
from agent_framework_openai import OpenAIChatCompletionClient
from openai import AsyncOpenAI

from agent.models.connection import http_client, secure_url, setting
from agent.models.diagnosis import Symptom
from agent.models.model import LOOP
from agent.models.remote import Remote
from agent.settings import ModelSettings
from knowledge.errors import YoujuError

REASONING_FIELDS = ("reasoning_content", "reasoning")

INSECURE = YoujuError(
    "INSECURE_ENDPOINT",
    "OPENAI_BASE_URL must be an https:// address. Plain http is for this machine, and for one host "
    "on a network that you trust, named as plain_http_host under [models] in youju.toml.",
    "OPENAI_BASE_URL 必须是 https:// 地址。只有本机，以及 youju.toml 的 [models] 中 "
    "plain_http_host 指定的那一台可信主机，可以用 http。",
)
BAD_KEY = YoujuError(
    "NOT_SIGNED_IN",
    "The service did not accept the key. Check OPENAI_API_KEY, and that it may use this model.",
    "服务不接受该密钥。请检查 OPENAI_API_KEY，并确认它有权使用该模型。",
)
NOT_FOUND = YoujuError(
    "MODEL_NOT_FOUND",
    "The service has no such model (HTTP 404). Check OPENAI_MODEL, and OPENAI_BASE_URL, which "
    "usually ends in /v1.",
    "服务中没有该模型（HTTP 404）。请检查 OPENAI_MODEL 和 OPENAI_BASE_URL（通常以 /v1 结尾）。",
)
NO_TOOL_CALLS = YoujuError(
    "NO_TOOL_CALLS",
    "The server takes no tool calls for this model. Choose a model that has them, or turn them on "
    "(llama.cpp: --jinja, vLLM: --enable-auto-tool-choice and --tool-call-parser).",
    "服务端不支持该模型的工具调用。请换一个支持工具调用的模型，或开启该功能（llama.cpp：--jinja；"
    "vLLM：--enable-auto-tool-choice 和 --tool-call-parser）。",
)
THINKS_ONLY_IN_A_STREAM = YoujuError(
    "MODEL_REFUSED",
    "The service asks for a value of enable_thinking. Put `enable_thinking = false` under "
    "[models.extra_body.openai] in youju.toml.",
    "服务要求设置 enable_thinking。请在 youju.toml 的 [models.extra_body.openai] 中写入 "
    "`enable_thinking = false`。",
)


class OpenAICompatible(Remote):
    service = "openai"
    quirk = "reasoning_content"
    symptoms: ClassVar[list[Symptom]] = [
        Symptom(BAD_KEY, [401, 403]),
        Symptom(NOT_FOUND, [404]),
        Symptom(NO_TOOL_CALLS, [400, 500], "not support tools|--enable-auto-tool|requires --jinja"),
        Symptom(THINKS_ONLY_IN_A_STREAM, [400], "enable_thinking must be set to false"),
    ]

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        given = setting("OPENAI_BASE_URL", settings.base_url)
        url = secure_url(given, INSECURE, settings.plain_http_host)
        path = url.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        self.base_url = f"{url.scheme}://{url.netloc}{path}"
        self.name = setting("OPENAI_MODEL", settings.name)
        key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"  # local servers ask for none
        if not (key.isascii() and key.isprintable()):  # or the request would seem to be lost
            raise copy(BAD_KEY)
        self._connection = AsyncOpenAI(
            base_url=self.base_url,
            default_query=dict(parse_qsl(url.query)),
            api_key=key,
            http_client=http_client(self.base_url),
            max_retries=0,  # its own would sleep past our deadline
        )
        self.chat_client = OpenAIChatCompletionClient(
            self.name,
            async_client=self._connection,
            function_invocation_configuration=LOOP,
            response_parser=_keep_reasoning,
            message_preparer=self._send_reasoning_back,
        )

    async def checks(self, seconds: float) -> AsyncIterator[str]:
        yield f"Model settings: {self.name} at {self.base_url}"

    async def close(self) -> None:
        await self._connection.close()

    def _send_reasoning_back(
        self, message: Message, prepared: list[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        if message.role != "assistant":
            return prepared
        # DeepSeek wants reasoning with each turn of its own, even those of the history, which have
        # none. Other services refuse the field.
        reasoning = {"reasoning_content": " "} if self.has_quirk else {}
        for content in message.contents:
            reasoning |= content.additional_properties.get("reasoning", {})
        return [each | reasoning for each in prepared]


def _keep_reasoning(message: Any, contents: list[Content]) -> list[Content]:
    """The client would drop it."""
    reasoning = {
        name: value for name in REASONING_FIELDS if (value := getattr(message, name, None))
    }
    for content in contents:
        content.additional_properties["reasoning"] = reasoning
    return contents
