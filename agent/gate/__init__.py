"""Judges each proposed call, and is the only code that enters a tool. It needs no model.

In order: allowed now, arguments exact, arguments traced, approved if need be, within the limits.
"""

import asyncio
import inspect
import json
import time
from collections.abc import Awaitable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial

from pydantic import ValidationError

from agent.gate import approvals, waiting_calls
from agent.gate.approvals import Approval, Approver
from agent.request import DEFAULT_CALLS
from agent.run import TIME_SPENT, Call, Event, Origin, Run
from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.validation import explain
from tools.call_api import ApiCall
from tools.tool import Data, PassingError, Rejected, Tool, ToolError

RETRY_PAUSES = (0.1, 0.4)
RECORD_SECONDS = 1.0  # past the deadline, to note that an interrupted write's outcome is unknown
MAX_NAME = 64

NOT_ALLOWED = Rejected("NOT_ALLOWED", "That tool may not be used here.", "这里不允许使用该工具。")
NOT_OPEN = Rejected(
    "NOT_OPEN",
    "That tool is not open: the steps before it are not done.",
    "该工具尚未开放：前面的步骤还没有完成。",
)
CALLS_SPENT = Rejected("LIMIT_REACHED", "No tool calls are left.", "工具调用次数已用完。")


class Policy:
    """What the gate asks of a profile, which is made for one run."""

    max_calls = DEFAULT_CALLS
    own_words = False  # whether an API's argument may be one that the user typed

    def __init__(self, run: Run) -> None:
        self.run = run

    def tools(self) -> list[Tool]:
        """The allow-list."""
        return []

    def is_open(self, tool: Tool) -> bool:
        """Whether the run has come far enough for this tool."""
        return True

    def trace(self, call: Call) -> dict[str, Origin]:
        """Where each argument came from. Raises `ToolError` for one that needs a source."""
        if not isinstance(call.arguments, ApiCall):
            return {}
        from agent.gate.provenance import trace_call  # most runs have no API

        return trace_call(self.run, call.arguments, own_words=self.own_words)


class Gate:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.run = run = policy.run
        request = run.request
        self.max_calls = policy.max_calls if request.max_calls is None else request.max_calls
        only = request.only_tools
        self.tools = [tool for tool in policy.tools() if only is None or tool.name in only]
        # Who says yes to the next call that needs it, and to that one only.
        self._approver = Approver(request.user, run.context.groups) if request.approve else None

    @property
    def spent(self) -> bool:
        return self.run.calls_made >= self.max_calls

    def open_tools(self) -> list[Tool]:
        return [tool for tool in self.tools if self.policy.is_open(tool)]

    def judge(self, name: str, arguments: str) -> Call:
        """Check a call as it is proposed, against what had been seen by then."""
        call = _parse(self.tools, name, arguments)
        if call.tool and not self.policy.is_open(call.tool):
            call.error = NOT_OPEN
        elif call.arguments:
            try:
                call.origins = self.policy.trace(call)
            except ToolError as refusal:
                call.error = refusal
        return call

    def resume(self, waiting: Approval, origins: dict[str, Origin], approver: Approver) -> Call:
        """A call that a person has seen, and approves."""
        self._approver = approver
        call = _parse(self.tools, waiting.tool, json.dumps(waiting.arguments))
        return replace(call, approval=waiting.id, origins=origins)

    async def carry_out(self, call: Call) -> Call:
        """Run a judged call unless it is refused, and give its last attempt."""
        await self._attempt(call)
        for pause in RETRY_PAUSES:
            worth_retrying = isinstance(call.error, PassingError) and not call.write
            if not worth_retrying or call.approval or self.spent:
                break
            if self.run.context.seconds_left <= pause:
                break
            await asyncio.sleep(pause)
            call = replace(call, ran=False, error=None, events=())
            await self._attempt(call)
        return call

    async def _attempt(self, call: Call) -> None:
        self.run.calls.append(call)
        self.run.tell(Event("before", call))
        started = time.perf_counter()
        try:
            if call.error is None:
                needs_approval = call.write or call.unclear or call.approval
                call.data = await (self._if_approved if needs_approval else self._enter)(call)
                self.run.tell(Event("after", call))
        except YoujuError as error:
            call.error = error
        except asyncio.CancelledError:
            if call.data is None:
                call.error = TIME_SPENT
            raise
        finally:
            call.seconds = time.perf_counter() - started
            self.run.tell(Event("exit", call))

    async def _if_approved(self, call: Call) -> Data:
        """File, claim, enter, finish. Without an approver it stops at the first."""
        approver, self._approver = self._approver, None
        if call.unclear and not call.approval:  # --approve is given before the sentence is seen
            approver = None
        approval = await in_thread(lambda: waiting_calls.approval_for(self.run, call))
        call.approval = approval.id
        if approval.state == "done" and approval.outcome is not None:  # a repeated request
            return approval.outcome
        if not approver or not approval.may_approve(*approver):
            approval.require_pending()
            raise waiting_calls.waiting(call, approval)

        self._check_limits()  # all that can stop the call comes before the claim, which is for good
        store, write = self.run.context.store, call.write
        shared = bool(self.run.request.approve and write and write.repeatable)
        await in_thread(lambda: approvals.claim(store, approval.id, *approver, shared=shared))

        def finish(outcome: Data, ok: bool | None) -> None:
            # The write must be reported even so. Its record then becomes unknown.
            with suppress(YoujuError):
                approvals.finish(store, approval.id, outcome, ok, call.report(self.run.language))

        try:
            # Set at once: it has happened, even if the deadline comes while that is noted.
            call.data = data = await self._enter(call)
        except BaseException as error:
            call.error = error if isinstance(error, YoujuError) else TIME_SPENT
            outcome, ok = {"code": call.error.code}, None if call.unconfirmed else False
            with suppress(TimeoutError):
                await asyncio.wait_for(in_thread(lambda: finish(outcome, ok)), RECORD_SECONDS)
            raise
        await in_thread(lambda: finish(data, True))
        return data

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
        except YoujuError:
            raise
        except Exception as error:
            name = type(error).__name__
            raise YoujuError(
                "TOOL_FAILED",
                f"{call.name} failed with {name}.",
                f"{call.name} 运行出错：{name}。",
            ) from error


def _parse(allowed: list[Tool], name: str, arguments: str) -> Call:
    tool = next((tool for tool in allowed if tool.name == name), None)
    if tool is None:
        return Call(name[:MAX_NAME].encode(errors="replace").decode(), error=NOT_ALLOWED)
    call = Call(name, tool)
    try:
        call.arguments = tool.arguments.model_validate_json(arguments or "{}", strict=True)
    except ValidationError as error:
        why = explain(error)
        call.error = Rejected("INVALID_ARGUMENTS", f"Wrong arguments. {why}", f"参数有误。{why}")
    except Rejected as refusal:  # a validator with a code and words of its own
        call.error = refusal
    return call
