"""Judges each proposed call, and is the only code that enters a tool. It needs no model."""

import asyncio
import inspect
import json
import time
from collections.abc import Awaitable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from agent.gate.approvals import Approval
from agent.gate.consent import Consent
from agent.profiles.profile import Profile
from agent.run import TIME_SPENT, Call, Event
from agent.threads import in_thread
from knowledge.faults import Fault
from knowledge.strict import explain
from tools.tool import Data, PassingError, Rejected, Tool, ToolError

RETRY_PAUSES = (0.1, 0.4)
MAX_NAME = 64

NOT_ALLOWED = Rejected("NOT_ALLOWED", "That tool may not be used here.", "这里不允许使用该工具。")
NOT_OPEN = Rejected(
    "NOT_OPEN",
    "That tool is not open: either nobody asked for it, or the steps before it are not done.",
    "该工具尚未开放：用户没有要求，或前面的步骤还没有完成。",
)
CALLS_SPENT = Rejected("LIMIT_REACHED", "No tool calls are left.", "工具调用次数已用完。")


class Gate:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.run = run = profile.run
        self.consent = Consent(run)
        asked = run.request.max_calls
        self.max_calls = profile.max_calls if asked is None else asked

    @property
    def spent(self) -> bool:
        return self.run.calls_made >= self.max_calls

    def tools(self) -> list[Tool[Any]]:
        """All that this run could come to use."""
        only = self.run.request.only_tools
        return [tool for tool in self.profile.tools() if only is None or tool.name in only]

    def open_tools(self) -> list[Tool[Any]]:
        return [tool for tool in self.tools() if self.profile.is_open(tool)]

    def judge(self, name: str, arguments: str) -> Call:
        """Check a call as it is proposed, against what had been seen by then."""
        call = _parse(self.tools(), name, arguments)
        if call.tool and not self.profile.is_open(call.tool):
            call.fault = NOT_OPEN
        elif call.tool and call.arguments:
            try:
                call.sources = self.profile.trace(call.tool, call.arguments)
            except ToolError as refusal:
                call.fault = refusal
        return call

    def resume(self, waiting: Approval, approver: str, groups: frozenset[str]) -> Call:
        """A write that a person approves. Its stage and sources were judged when it was filed."""
        self.consent.approver = (approver, groups)
        call = _parse(self.tools(), waiting.tool, json.dumps(waiting.arguments))
        return replace(call, approval=waiting.id, sources=waiting.sources_for(approver))

    async def carry_out(self, call: Call) -> Call:
        """Run a judged call unless it is refused, and give its last attempt."""
        await self._attempt(call)
        for pause in RETRY_PAUSES:
            worth_retrying = isinstance(call.fault, PassingError) and not call.write
            if not worth_retrying or self.spent or self.run.context.seconds_left <= pause:
                break
            await asyncio.sleep(pause)
            call = replace(call, ran=False, fault=None, events=())
            await self._attempt(call)
        return call

    async def _attempt(self, call: Call) -> None:
        self.run.calls.append(call)
        self.run.tell(Event("before", call))
        started = time.perf_counter()
        try:
            if call.fault is None:
                writes = call.write or call.approval
                call.data = await (self._write(call) if writes else self._enter(call))
                self.run.tell(Event("after", call))
        except Fault as fault:
            call.fault = fault
        except asyncio.CancelledError:
            if call.data is None:
                call.fault = TIME_SPENT
            raise
        finally:
            call.seconds = time.perf_counter() - started
            self.run.tell(Event("exit", call))

    async def _write(self, call: Call) -> Data:
        return await self.consent.write(call, self._check_limits, lambda: self._enter(call))

    def _check_limits(self) -> None:
        if self.spent:
            raise copy(CALLS_SPENT)
        if self.run.context.seconds_left <= 0:
            raise copy(TIME_SPENT)

    async def _enter(self, call: Call) -> Data:
        assert call.tool and call.arguments
        self._check_limits()
        call.ran = True
        work = partial(call.tool.function, self.run.context, call.arguments)
        try:
            data = work() if inspect.iscoroutinefunction(work.func) else await in_thread(work)
            return await data if isinstance(data, Awaitable) else data
        except Fault:
            raise
        except Exception as error:
            name = type(error).__name__
            raise Fault(
                "TOOL_FAILED",
                f"{call.name} failed with {name}.",
                f"{call.name} 运行出错：{name}。",
            ) from error


def _parse(allowed: list[Tool[Any]], name: str, arguments: str) -> Call:
    tool = next((tool for tool in allowed if tool.name == name), None)
    if tool is None:
        return Call(name[:MAX_NAME].encode(errors="replace").decode(), arguments, fault=NOT_ALLOWED)
    call = Call(name, arguments, tool)
    try:
        call.arguments = tool.arguments.model_validate_json(arguments or "{}", strict=True)
    except ValidationError as error:
        why = explain(error)
        call.fault = Rejected("INVALID_ARGUMENTS", f"Wrong arguments. {why}", f"参数有误。{why}")
    except Rejected as refusal:  # a validator with a code and words of its own
        call.fault = refusal
    return call
