"""No write happens without an approval, and each approval is used once.

A write is filed, then claimed by an approver, then carried out. With `--approve` all three happen
in one run. Otherwise the run stops once the write is filed, and the approver's run does the rest.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from agent.gate import approvals
from agent.gate.approvals import Action, Approval
from agent.request import Request
from agent.run import TIME_SPENT, Call, Run
from agent.threads import in_thread
from knowledge.faults import Fault
from knowledge.language import Message
from tools.tool import Data, Rejected, Write

MAX_FILED = 5  # by one run, so that a model cannot flood the approvers
RECORD_SECONDS = 1.0  # past the deadline, to note that an interrupted write's outcome is unknown

Enter = Callable[[], Awaitable[Data]]


class Consent:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.store = run.context.store
        # Who says yes to the next write, and to that one only.
        self.approver: tuple[str, frozenset[str]] | None = None
        if run.request.approve:
            self.approver = (run.context.user, run.context.groups)
        self._filed = 0

    async def write(self, call: Call, check_limits: Callable[[], None], enter: Enter) -> Data:
        if not (write := call.write):  # it was one when it was filed
            raise _changed()
        if self.run.request.read_only:
            raise Rejected("READ_ONLY", "Nothing may be changed here.", "这里是只读的。")
        approver, self.approver = self.approver, None

        look_up = self._reopen if call.approval else self._file
        approval = await in_thread(lambda: look_up(call, write))
        call.approval = approval.id
        if approval.state == "done" and approval.outcome is not None:  # a repeated request
            return approval.outcome
        if not approver or not approval.may_approve(*approver):
            approval.require_pending()
            self.run.notices.setdefault("HOW_TO_APPROVE", self._how_to_approve(approval))
            raise _waiting(call, approval)

        check_limits()  # all that can stop the write comes before the claim, which is for good
        await in_thread(lambda: self._claim(approval, write, *approver))
        return await self._carry_out(call, approval, enter)

    def _file(self, call: Call, write: Write) -> Approval:
        """A new approval, or the one that the same request filed before."""
        action = self._action(call, write)
        earlier = approvals.filed(self.store, action)
        if earlier and earlier.state == "done":
            return earlier
        self._check(write, earlier)
        self._filed += 1
        if self._filed > MAX_FILED:
            raise Rejected("LIMIT_REACHED", "Too many writes were asked for.", "写操作过多。")
        return earlier or approvals.request(
            self.store,
            user=action.user,
            request_id=action.request_id,
            profile=self.run.request.profile,
            tool=action.tool,
            arguments=action.arguments,
            sources=call.sources,
            context={"target": action.target, **_kept_of(self.run)},
            approvers=write.approvers,
        )

    def _reopen(self, call: Call, write: Write) -> Approval:
        """The approval that a person is giving, if today's settings still make it that action."""
        approval = approvals.filed(self.store, self._action(call, write))
        if not approval or approval.id != call.approval:
            raise _changed()
        approval.require_pending()
        self._check(write, approval)
        return approval

    def _action(self, call: Call, write: Write) -> Action:
        assert call.arguments
        request, arguments = self.run.request, call.arguments.model_dump(mode="json")
        target = write.target(self.run.context)
        return Action(request.user, request.request_id, call.name, arguments, target)

    def _check(self, write: Write, filed: Approval | None) -> None:
        if filed and set(filed.approvers) != set(write.approvers):
            raise _changed()
        write.check(self.run.context)

    def _claim(self, approval: Approval, write: Write, user: str, groups: frozenset[str]) -> None:
        try:
            approvals.claim(self.store, approval.id, user, groups)
        except Rejected:
            # Another process with the same request got there first. A repeatable tool, such as
            # create_task, gives both the one effect.
            state = approvals.find(self.store, approval.id, user, groups).state
            harmless = self.run.request.approve and write.repeatable
            if not harmless or state in ("denied", "expired"):
                raise

    async def _carry_out(self, call: Call, approval: Approval, enter: Enter) -> Data:
        def record(outcome: Data, ok: bool | None) -> None:
            with suppress(Fault):  # the write must still be reported; its record becomes unknown
                approvals.finish(self.store, approval.id, outcome, ok)

        try:
            data = await enter()
        except BaseException as error:
            call.fault = error if isinstance(error, Fault) else TIME_SPENT
            outcome, ok = {"code": call.fault.code}, None if call.unconfirmed else False
            with suppress(TimeoutError):
                await asyncio.wait_for(in_thread(lambda: record(outcome, ok)), RECORD_SECONDS)
            raise
        call.data = data  # it has happened, even if the deadline comes while that is noted
        await in_thread(lambda: record(data, True))
        return data

    def _how_to_approve(self, approval: Approval) -> Message:
        show, allow = (f"`youju approvals {verb} {approval.id}`" for verb in ("show", "approve"))
        english = f"To see it, run {show}. To allow it, run {allow}"
        chinese = f"运行 {show} 查看；如同意，请运行 {allow}"
        simulated = self.run.mode == "simulated" and not self.run.fallback
        if simulated and not approval.approvers and self._filed == 1:
            english += ", or ask again with --approve"
            chinese += "，或加上 --approve 重新提问"
        return Message(f"{english}.", f"{chinese}。")


def _kept_of(run: Run) -> Data:
    """What an approver is shown, and what `request_behind` needs."""
    return {
        "question": run.request.question,
        "mode": run.mode,
        "groups": sorted(run.request.groups),
        "output_dir": str(run.context.output_dir),
        "overwrite": run.request.overwrite,
    }


def request_behind(approval: Approval) -> Request:
    """The request that asked for a write, as far as carrying it out needs it."""
    kept = approval.context
    return Request(
        question=kept["question"],
        user=approval.user,
        groups=frozenset(kept["groups"]),
        profile=approval.profile,
        model="simulated",
        request_id=approval.request_id,
        output_dir=Path(kept["output_dir"]),
        overwrite=kept["overwrite"],
    )


def _changed() -> Rejected:
    return Rejected(
        "ACTION_CHANGED",
        "The settings of this action have changed since it was asked for. Ask again.",
        "此操作的设置在申请之后已被修改，请重新发起请求。",
    )


def _waiting(call: Call, approval: Approval) -> Rejected:
    assert call.arguments
    # A file's content is a model's unchecked text, so it is for `approvals show` alone.
    hidden = {name for name, field in type(call.arguments).model_fields.items() if not field.repr}
    arguments = json.dumps(call.arguments.model_dump(exclude=hidden), ensure_ascii=False)
    action, who = f"{call.name} {arguments}", ", ".join(approval.approvers)
    return Rejected(
        "APPROVAL_REQUIRED",
        f"This needs approval{who and f' by {who}'} and has not been done: {action}",
        f"此操作需要{who and f' {who} '}批准，尚未执行：{action}",
    )
