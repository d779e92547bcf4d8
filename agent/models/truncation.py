"""Notices that a server dropped part of a prompt, as Ollama does without a word.

The only sign is in the reply's usage: fewer tokens were read than the prompt can possibly have.
"""

import re
from collections.abc import Iterator

from agent_framework import ChatContext, ChatResponse

from knowledge.language import Message
from knowledge.normalising import HAN

PROMPT_CUT = Message(
    "The model's server read only part of the request, so the model may have missed the question "
    "or some passages. Give it a larger context (Ollama: OLLAMA_CONTEXT_LENGTH=16384), or lower "
    "--budget.",
    "模型服务只读取了请求的一部分，模型可能没有看到问题或部分段落。请调大上下文长度"
    "（Ollama：OLLAMA_CONTEXT_LENGTH=16384），或调低 --budget。",
)

# Tokenizers do not join these: a word, up to three digits, a run of marks that leads into no word.
PIECES = re.compile(r"[A-Za-z]+|\d{1,3}|[!-/:-@\[-`{-~]+(?![A-Za-z])")
TOKENS_A_HAN_CHARACTER = 0.45  # tokenizers made for Chinese come to about 0.6, and others to more
SMALLEST_CONTEXT = 512  # a lower count is a placeholder, or leaves out what the server had cached


def was_cut(context: ChatContext, response: ChatResponse) -> bool:
    read = (response.usage_details or {}).get("input_token_count")
    if not isinstance(read, int) or read < SMALLEST_CONTEXT:
        return False
    return read < fewest_tokens("\n".join(_texts(context)))


def fewest_tokens(text: str) -> int:
    return len(PIECES.findall(text)) + int(TOKENS_A_HAN_CHARACTER * len(re.findall(HAN, text)))


def _texts(context: ChatContext) -> Iterator[str]:
    """What any chat template passes on. Reasoning and schemas are not always among it."""
    options = context.options or {}
    yield options.get("instructions") or ""
    yield from (tool.description for tool in options.get("tools") or ())
    for message in context.messages:
        yield message.text
        yield from (str(each.result) for each in message.contents if each.type == "function_result")
