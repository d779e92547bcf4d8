"""Tells an outage from an error in the set-up, and names the fix.

A service's own words are matched but never repeated, since they can echo a token or a document.
"""

import re
from collections.abc import Container, Sequence
from copy import copy
from typing import NamedTuple

from openai import APIConnectionError, APIStatusError

from agent.models.model import Outage
from knowledge.errors import YoujuError

BAD_REPLY = Outage(
    "BAD_REPLY", "The model's reply was incomplete or unreadable.", "模型的回复不完整或无法解析。"
)
NO_CONNECTION = Outage(
    "NO_CONNECTION", "The model's service could not be reached.", "无法连接模型服务。"
)
UNTRUSTED = Outage(  # a hotel's sign-in page looks the same, and passes
    "UNTRUSTED_CERTIFICATE",
    "The service's certificate is not trusted. If your company issued it, name its authority's "
    "file in SSL_CERT_FILE.",
    "服务的证书不受信任。如果证书由你的公司签发，请在 SSL_CERT_FILE 中指定其根证书文件。",
)
FILTERED = YoujuError(
    "CONTENT_FILTERED",
    "The service's content filter blocked this request. Reword the question, or review the filter.",
    "请求被服务的内容过滤器拦截。请换一种问法，或检查过滤器设置。",
)
NO_CREDIT = YoujuError(
    "NO_CREDIT",
    "The service wants payment. Top up the account's balance, or check its billing.",
    "服务要求付费。请为账户余额充值，或检查账单。",
)
CONTEXT_TOO_SMALL = YoujuError(
    "CONTEXT_TOO_SMALL",
    "The request is longer than the model's context. Give the server a larger one (llama.cpp: "
    "--ctx-size, vLLM: --max-model-len), or lower --budget.",
    "请求超出了模型的上下文长度。请调大服务端的上下文（llama.cpp：--ctx-size；vLLM："
    "--max-model-len），或调低 --budget。",
)
REDIRECTED = YoujuError(
    "REDIRECTED",
    "The service answered with a redirect, which is not followed. Set its final address.",
    "服务返回了重定向，youju 不会跟随。请填写最终地址。",
)


class Symptom(NamedTuple):
    error: YoujuError
    statuses: Container[int]
    words: str = ""  # a pattern for the error's body, where the status alone does not tell

    def fits(self, error: APIStatusError) -> bool:
        return error.status_code in self.statuses and mentions(error, self.words)


OF_ANY_SERVICE = [
    Symptom(FILTERED, [400], "content_filter|data_?inspection_?failed|content exists risk"),
    Symptom(NO_CREDIT, [402]),
    Symptom(NO_CREDIT, [400], "arrearage"),
    Symptom(CONTEXT_TOO_SMALL, [400], "context[ _](length|size|window)|range of input length"),
    Symptom(REDIRECTED, range(300, 400)),
]


def diagnose(cause: BaseException, symptoms: Sequence[Symptom]) -> YoujuError:
    """The first symptom that fits decides."""
    if isinstance(cause, YoujuError):
        return cause
    if isinstance(cause, APIConnectionError):
        return copy(UNTRUSTED if "CERTIFICATE_VERIFY" in str(cause.__cause__) else NO_CONNECTION)
    if not isinstance(cause, APIStatusError):
        return copy(BAD_REPLY)
    for symptom in (*OF_ANY_SERVICE, *symptoms):
        if symptom.fits(cause):
            return copy(symptom.error)
    status = cause.status_code
    if status in (408, 429) or status >= 500:
        return Outage(
            "UNAVAILABLE",
            f"The model's service is busy or down (HTTP {status}).",
            f"模型服务繁忙或不可用（HTTP {status}）。",
        )
    code = re.findall(r"^[A-Za-z_]{1,40}$", str(cause.code or ""))
    detail = ", ".join([f"HTTP {status}", *code])
    return YoujuError(
        "MODEL_REFUSED",
        f"The service refused the request ({detail}). Check that the model supports tool calls, "
        "and any temperature or extra_body in the settings.",
        f"服务拒绝了请求（{detail}）。请确认该模型支持工具调用，并检查设置中的 temperature 和 "
        "extra_body。",
    )


def mentions(error: APIStatusError, words: str) -> bool:
    return bool(re.search(words, str(error.body), re.IGNORECASE))
