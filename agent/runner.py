"""The one path from a request to its result, for every model, profile and way in."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from agent.conclusion import conclude, stopped
from agent.gate import CALLS_SPENT, Gate, approvals
from agent.gate.consent import request_behind
from agent.loop import NoReply, converse
from agent.models.model import Model, Outage
from agent.models.services import model_named
from agent.notices import standing_notices
from agent.outcome import Outcome
from agent.profiles import profile_named
from agent.records.memory import recall
from agent.records.run_log import log_run
from agent.request import MEMORY_STAGE, Mode, Request, new_id
from agent.result import Result
from agent.results import result_of
from agent.run import TIME_SPENT, Call, Listener, Run
from agent.settings import AgentSettings
from agent.simulator.client import Simulator
from agent.threads import in_thread
from knowledge.faults import Fault
from knowledge.language import Message, language_of
from knowledge.library import Library
from tools.context import Context
from tools.store import Store
from tools.tool import Rejected, Tool

# The part of the deadline that is kept from a real model, for the offline answer.
RESERVE_SHARE, RESERVE_SECONDS = 0.25, 2.0

TOO_SLOW = Message("The model did not answer in time.", "模型未能及时回答。")
NOT_LOGGED = Message("This run could not be logged or recorded.", "本次运行未能记入日志或记录。")

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, settings: AgentSettings, library: Library, store: Store, logs: Path) -> None:
        self.settings = settings
        self.library = library
        self.store = store
        self.logs = logs
        self.models: dict[str, Model] = {}

    async def ask(self, request: Request, listener: Listener | None = None) -> Result:
        """Whatever goes wrong comes back as a result, never as an exception."""
        return await self._perform(request, self._answer, listener)

    async def call(self, request: Request, tool: str, arguments: str) -> tuple[Call | None, Result]:
        """One tool call with no model, through the same gate."""
        made: list[Call] = []

        async def call_once(run: Run) -> Outcome:
            gate = _gate(run)
            made.append(await gate.carry_out(gate.judge(tool, arguments)))
            return conclude(run, "")

        result = await self._perform(replace(request, model="simulated"), call_once)
        return next(iter(made), None), result

    async def approve(self, approval_id: str, user: str, groups: Collection[str] = ()) -> Result:
        """Carry out a waiting write. Raises a `Fault` if this user cannot approve it now.

        A write that is refused before its tool is entered goes on waiting.
        """
        member_of = self.settings.groups_of(user, groups)
        found = await in_thread(lambda: approvals.find(self.store, approval_id, user, member_of))
        found.require_approvable(user, member_of)

        async def carry_out(run: Run) -> Outcome:
            gate = _gate(run)
            await gate.carry_out(gate.resume(found, user, member_of))
            return conclude(run, "")

        result = await self._perform(request_behind(found), carry_out)
        if (error := result["error"]) and error["code"] == "ALREADY_DECIDED":  # lost a race
            raise Rejected(error["code"], error["message"])
        return result

    def tools(self, request: Request) -> list[Tool[Any]]:
        """All that a request could come to use."""
        return _gate(self._begin(request, None)).tools()

    def model(self, mode: Mode, base_url: str | None = None, name: str | None = None) -> Model:
        given = {key: value for key, value in [("base_url", base_url), ("name", name)] if value}
        key = " ".join([mode, *given.values()])
        if key not in self.models:
            kind = Simulator if mode == "simulated" else model_named(mode)
            self.models[key] = kind(self.settings.models.model_copy(update=given))
        return self.models[key]

    async def aclose(self) -> None:
        while self.models:
            await self.models.popitem()[1].close()

    async def _perform(
        self,
        request: Request,
        work: Callable[[Run], Awaitable[Outcome]],
        listener: Listener | None = None,
    ) -> Result:
        run, started = self._begin(request, listener), time.perf_counter()
        try:
            async with asyncio.timeout(request.timeout):
                outcome = await work(run)
        except TimeoutError:
            outcome = stopped(run, TIME_SPENT)
        except Exception as error:
            outcome = stopped(run, _as_fault(run, error))
        except asyncio.CancelledError:
            self._log(run, stopped(run, Fault("CANCELLED", "The caller left.")), started)
            raise
        return await in_thread(lambda: self._finish(run, outcome, started))

    def _begin(self, request: Request, listener: Listener | None) -> Run:
        mode = self.settings.mode_of(request)
        if mode != "simulated":  # a real model's write must be seen before it is approved
            request = replace(request, approve=False)
        context = Context(
            user=request.user,
            groups=self.settings.groups_of(request.user, request.groups),
            request_id=request.request_id,
            history=request.history,
            as_of=request.as_of or date.today(),
            budget=request.budget,
            deadline=time.monotonic() + request.timeout,
            output_folder=request.output_dir,
            overwrite=request.overwrite,
            store=self.store,
            _library=self.library,
        )
        language = language_of(request.question)
        return Run(new_id(), request, self.settings, context, language, self.logs, listener, mode)

    async def _answer(self, run: Run) -> Outcome:
        request = run.request
        request.check()
        gate = _gate(run)
        if request.stage >= MEMORY_STAGE:
            run.memory = await in_thread(lambda: recall(self.store, request.user))
        try:
            reply = await self._reply(run, gate)
        except NoReply:
            refused = run.calls[-1].fault
            return stopped(run, CALLS_SPENT if gate.tools() or not refused else refused)
        if gate.tools() and gate.max_calls == 0:
            return stopped(run, CALLS_SPENT)
        return gate.profile.verify(reply)

    async def _reply(self, run: Run, gate: Gate) -> str:
        if run.mode != "simulated":
            try:
                return await self._reply_in_time(run, gate)
            except Outage as outage:
                if not run.request.fallback or any(call.approval for call in run.calls):
                    raise
                run.mode, run.fallback = "simulated", outage.message.say(run.language)
        return await converse(self.model("simulated"), gate)

    async def _reply_in_time(self, run: Run, gate: Gate) -> str:
        model = self.model(run.mode, run.request.base_url, run.request.model_name)
        reserve = min(run.request.timeout * RESERVE_SHARE, RESERVE_SECONDS)
        run.context.deadline -= reserve
        try:
            async with asyncio.timeout(run.context.seconds_left):
                return await converse(model, gate)
        except TimeoutError:
            raise Outage("TIMEOUT", *TOO_SLOW) from None
        finally:
            run.context.deadline += reserve

    def _finish(self, run: Run, outcome: Outcome, started: float) -> Result:
        """The steps that may wait for a disk or a database."""
        try:
            outcome = run.settle(outcome) if run.settle else outcome
        except Exception as error:
            outcome = stopped(run, _as_fault(run, error))
        outcome = replace(outcome, notices=outcome.notices | standing_notices(run))
        return self._log(run, outcome, started)

    def _log(self, run: Run, outcome: Outcome, started: float) -> Result:
        result = result_of(run, outcome)
        try:
            log_run(run, result, time.perf_counter() - started)
            if run.request.record:
                from agent.records.recordings import keep

                keep(run, result)
        except (OSError, Fault) as error:  # a write may have happened, so the result must get out
            why = error.strerror if isinstance(error, OSError) else error.message.say(run.language)
            message = f"{NOT_LOGGED.say(run.language)} {why}"
            result["notices"].append({"code": "NOT_LOGGED", "message": message})
        return result


def _gate(run: Run) -> Gate:
    profile = profile_named(run.request.profile)(run)
    run.propose = profile.propose
    return Gate(profile)


def _as_fault(run: Run, error: Exception) -> Fault:
    if isinstance(error, Fault):
        return error
    logger.error("run %s failed", run.id, exc_info=error)
    name = type(error.__cause__ or error).__name__
    return Fault(
        "INTERNAL",
        f"An unexpected {name} stopped the run. Set YOUJU_DEBUG=1 to see where.",
        f"运行因意外的 {name} 而中止。设置 YOUJU_DEBUG=1 可查看出错位置。",
    )
