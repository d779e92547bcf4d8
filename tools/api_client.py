"""One HTTP exchange for an operation. No error repeats an address, a header or the reply."""

import asyncio
import json
import os
from collections.abc import Mapping
from functools import cache

import httpx
from pydantic_core import from_json

from tools.operations import Operation
from tools.tool import Data, PassingError, ToolError, Unconfirmed

MAX_BYTES = 256_000
CONNECT_SECONDS = 3.0
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}

_trust = cache(httpx.create_ssl_context)


async def exchange(operation: Operation, values: Mapping[str, str]) -> Data:
    """The declared fields of the reply. Once a write was sent, an error leaves it unconfirmed."""
    name = operation.name
    interrupted = Unconfirmed if operation.writes else PassingError
    try:
        # httpx's own timeouts allow an endless trickle.
        async with _client(operation) as client, asyncio.timeout(operation.timeout):
            body = await _fetch(client, operation, values)
        return _fields(operation, values, body)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise PassingError(
            "NO_CONNECTION",
            f"The API for {name} could not be reached. Check that it runs, and its url.",
            f"无法连接 {name} 的接口。请确认服务已启动，并检查 url。",
        ) from None
    except (TimeoutError, httpx.TimeoutException):
        raise interrupted(
            "TIMEOUT",
            f"The API did not reply to {name} within {operation.timeout:g} s.",
            f"接口超时：{name} 在 {operation.timeout:g} 秒内没有响应。",
        ) from None
    except httpx.HTTPError:
        raise interrupted(
            "NO_CONNECTION", f"The reply to {name} broke off.", f"{name} 的响应中断了。"
        ) from None


def _client(operation: Operation) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        headers={"accept": "application/json", "accept-encoding": "identity"} | _token(operation),
        timeout=httpx.Timeout(operation.timeout, connect=min(operation.timeout, CONNECT_SECONDS)),
        follow_redirects=False,
        verify=_trust(),
        trust_env=operation.url.lower().startswith("https"),  # a proxy could read plain http
    )


async def _fetch(
    client: httpx.AsyncClient, operation: Operation, values: Mapping[str, str]
) -> bytes:
    url, payload = operation.request(values)
    async with client.stream(operation.method, url, json=payload) as response:
        if not response.is_success:
            raise _refusal(operation, response.status_code)
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_BYTES:
                raise _bad(operation, f"is over {MAX_BYTES:,} bytes", f"超过 {MAX_BYTES} 字节")
        return bytes(body)


def _token(operation: Operation) -> dict[str, str]:
    if not (variable := operation.token_env):
        return {}
    token = os.environ.get(variable, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ToolError(
            "NOT_CONFIGURED",
            f"{operation.name} needs a token in {variable}. Set it in the environment or in .env.",
            f"{operation.name} 需要令牌。请在环境变量或 .env 中设置 {variable}。",
        )
    return {"authorization": f"Bearer {token}"}


def _refusal(operation: Operation, status: int) -> ToolError:
    if status == 404:
        code, why = "API_NOT_FOUND", ("It knows no such thing.", "接口中没有该对象。")
    elif status in (401, 403):
        code, why = "API_DENIED", ("Check its token.", "请检查令牌。")
    elif status < 400:
        code, why = "API_REDIRECT", ("Redirects are not followed.", "不跟随重定向。")
    else:
        code, why = "API_ERROR", ("", "")
    if operation.writes:
        kind = ToolError if 400 <= status < 500 else Unconfirmed
    else:
        kind = PassingError if status in PASSING_STATUSES else ToolError
    return kind(
        code,
        f"The API answered {operation.name} with HTTP {status}. {why[0]}".strip(),
        f"接口对 {operation.name} 返回了 HTTP {status}。{why[1]}",
    )


def _fields(operation: Operation, values: Mapping[str, str], body: bytes) -> Data:
    if not operation.response:
        return {}
    try:
        reply = from_json(body.decode("utf-8-sig"))
        fields = {name: reply.get(name) for name in operation.response}
        json.dumps(fields, allow_nan=False)
    except (ValueError, AttributeError):
        raise _bad(operation, "is not a JSON object", "不是 JSON 对象") from None
    for name, kind in operation.response.items():
        value = fields[name]
        if value is None and kind.endswith("?"):
            continue
        if type(value) not in TYPES[kind.rstrip("?")]:
            raise _bad(operation, f"has no {kind} named {name}", f"缺少 {kind} 类型的 {name}")
        if name in operation.placeholders and str(value).casefold() != values[name].casefold():
            raise _bad(operation, f"is about another {name}", f"属于另一个 {name}")
    return fields


def _bad(operation: Operation, english: str, chinese: str) -> ToolError:
    return (Unconfirmed if operation.writes else ToolError)(
        "BAD_REPLY",
        f"The API's reply to {operation.name} {english}, so it was not used.",
        f"{operation.name} 的响应{chinese}，因此未被采用。",
    )
