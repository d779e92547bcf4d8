"""Call a business API. A model names a configured operation, never a URL."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

from pydantic import ConfigDict, PrivateAttr, model_validator

from knowledge.language import Language, Message
from knowledge.validation import Strict
from tools.context import Context
from tools.operations import Operation
from tools.redaction import redact
from tools.tool import Data, Rejected, Tool, Write

NAME = "call_api"
LONGEST_FIELD = 2_000  # characters; past it, a field is cut to an excerpt

REPLIED = Message("The API replied to {call}:", "接口 {call} 返回：")
ACCEPTED = Message("The API accepted {call}.", "接口已受理 {call}。")


class ApiCall(Strict):
    model_config = ConfigDict(extra="allow")

    __pydantic_extra__: dict[str, str]
    operation: str
    _own: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def values(self) -> dict[str, str]:
        """What a model gave."""
        return self.__pydantic_extra__

    @property
    def own(self) -> dict[str, str]:
        """What code filled in: the user's own attributes."""
        return self._own

    @property
    def sent(self) -> dict[str, str]:
        return self.values | self.own

    def __str__(self) -> str:
        return f"{self.operation}({', '.join(map('='.join, self.sent.items()))})"


def call_api(
    operations: Sequence[Operation], groups: Collection[str], attributes: Mapping[str, str]
) -> Tool:
    """The tool for one user. A model is told only of the operations that this user may call."""
    named = {operation.name: operation for operation in operations}
    offered = [operation for operation in operations if operation.admits(groups)]

    class Arguments(ApiCall):
        model_config = ConfigDict(json_schema_extra=_schema(offered))

        @model_validator(mode="after")
        def _fits(self) -> Self:
            _check(self, named.get(self.operation), groups)
            self._own = _own(named[self.operation], attributes)
            return self

    async def send(context: Context, call: ApiCall) -> Data:
        from tools.api_client import exchange  # httpx loads slowly

        reply = await exchange(named[call.operation], call.sent)
        secrets = (os.environ.get(each.token_env or "", "").strip() for each in operations)
        return _excerpted(redact(reply, secrets))

    def writes(call: ApiCall) -> Write | None:
        operation = named[call.operation]
        write = Write(tuple(operation.approvers or ()), operation.self_approval)
        return write if operation.writes else None

    def target(context: Context, call: ApiCall) -> str:
        operation = named[call.operation]
        url, body = operation.request(call.sent)
        in_body = [f"{name}={value}" for name, value in call.own.items() if name in (body or {})]
        return " ".join([operation.method, url, *in_body])

    description = (
        "Ask a business system for a present value, or have it act. Give `operation` and, beside "
        "it, exactly that operation's parameters, copied from a passage or the user. Operations:"
    )
    lines = [description, *map(_describe, offered)]
    return Tool(NAME, "\n".join(lines), Arguments, send, writes, _report, target)


def _check(call: ApiCall, operation: Operation | None, groups: Collection[str]) -> None:
    if operation is None:
        raise Rejected(
            "UNKNOWN_OPERATION",
            "The settings have no such operation.",
            "设置中没有这个操作。",
        )
    if not operation.admits(groups):
        raise Rejected(
            "FORBIDDEN",
            f"This user is in no group that may call {operation.name}.",
            f"当前用户不属于可以调用 {operation.name} 的用户组。",
        )
    if call.values.keys() != set(operation.asked_for):
        names = ", ".join(operation.asked_for) or "no parameter"
        raise ValueError(f"{operation.name} takes exactly: {names}")
    for name, value in call.values.items():
        if not operation.fits(name, value):
            raise ValueError(f"{name} must match {operation.parameters[name]}")


def _own(operation: Operation, attributes: Mapping[str, str]) -> dict[str, str]:
    for name in operation.from_user:
        if not operation.fits(name, attributes.get(name, "")):
            raise Rejected(
                "FORBIDDEN",
                f"{operation.name} needs the user's own {name}, and this user has no valid one. "
                "It is set under [attributes] in youju.toml, or by single sign-on.",
                f"{operation.name} 需要用户本人的 {name}，当前用户没有有效的值。"
                "请在 youju.toml 的 [attributes] 中设置，或由单点登录提供。",
            )
    return {name: attributes[name] for name in operation.from_user}


def _schema(operations: Sequence[Operation]) -> dict[str, Any]:
    """Flat, since many models cannot follow a union."""
    names: list[Any] = [operation.name for operation in operations]
    properties = {"operation": {"type": "string", **({"enum": names} if names else {})}}
    properties |= {name: {"type": "string"} for each in operations for name in each.asked_for}
    return {"properties": properties, "additionalProperties": False}


def _describe(operation: Operation) -> str:
    parameters = ", ".join(f"{name}: {operation.parameters[name]}" for name in operation.asked_for)
    warning = " It changes something, so it needs approval." * operation.writes
    whose = " It is always about the user who asks." * bool(operation.from_user)
    return f"- {operation.name}({parameters}): {operation.description}{whose}{warning}"


def _excerpted(reply: Data) -> Data:
    cut = {
        name: text[:LONGEST_FIELD] + "…"
        for name, value in reply.items()
        if len(text := _one_line(value)) > LONGEST_FIELD
    }
    return {**reply, **cut, "partial": True} if cut else reply


def _report(call: ApiCall, data: Data, language: Language) -> str:
    lines = [f"- {name}: {_one_line(value)}" for name, value in data.items()]
    return "\n".join([(REPLIED if data else ACCEPTED).say(language, call=call), *lines])


def _one_line(value: object) -> str:
    """So that a field cannot pass itself off as further fields."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return " ".join(text.split())
