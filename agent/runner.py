"""The one path from a request to its result, for every model, profile and way in."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from agent.final_result import explained, result_of
from agent.gate import CALLS_SPENT, Gate, approvals, waiting_calls
from agent.gate.approvals import Approver
from agent.loop import converse
from agent.models.model import TOO_SLOW, Model, Outage
from agent.outcome import Done, Outcome, Stopped
from agent.profiles.conclusion import conclude
from agent.profiles.profile import Profile, profile_named
from agent.records import recordings, run_log
from agent.request import MEMORY_STAGE, Mode, Request, new_id
from agent.result import Result
from agent.run import TIME_SPENT, Call, Listener, Meter, Run
from agent.settings import AgentSettings
from agent.threads import in_thread
from knowledge.errors import YoujuError, needs_extra
from knowledge.language import Message, language_of
from knowledge.library import Library
from tools.context import Context
from tools.store import Store
from tools.store.preferences import recall
from tools.tool import Rejected, Tool

# The part of the deadline that is kept from a real model, to check its answer or to give the
# offline one.
RESERVE_SHARE, RESERVE_SECONDS = 0.25, 2.0

MODELS = {  # each is imported when first used, since the real clients load slowly
    "simulated": "agent.simulator.client:Simulator",
    "foundry": "agent.models.foundry:Foundry",
    "openai": "agent.models.openai:OpenAICompatible",
}

NOT_LOGGED = Message("This run could not be logged or recorded.", "本次运行未能记入日志或记录。")
CANCELLED = YoujuError("CANCELLED", "The caller left.")

Work = Callable[[Profile, Gate], Awaitable[Outcome]]
Conclude = Callable[[Outcome], Outcome]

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
        return await self._perform(self._begin(request, listener), partial(self._answer, {}))

    async def ask_in_turn(self, requests: Iterable[Request]) -> list[Result]:
        """For a batch, which has the event loop to itself, so that it may block it. One sync of the
        log covers all these runs, and comes before any of their results is given."""
        answer, ended = partial(self._answer, {}), []
        try:
            for run in map(self._begin, requests):
                finish = await self._attempt(run, answer)
                ended.append((run, finish()))
        finally:
            results = self._logged(*ended)
        return results

    async def call(self, request: Request, tool: str, arguments: str) -> tuple[Call | None, Result]:
        """One tool call with no model, through the same gate."""

        async def call_once(profile: Profile, gate: Gate) -> Outcome:
            await gate.carry_out(gate.judge(tool, arguments))
            return Done()

        run = self._begin(replace(request, model="simulated", question=request.question or tool))
        result = await self._perform(run, call_once)
        return next(reversed(run.calls), None), result

    async def approve(self, approval_id: str, user: str, groups: Collection[str] = ()) -> Result:
        """Carry out a waiting call. Raises a `YoujuError` if this user cannot approve it now.

        A call that is refused before its tool is entered goes on waiting.
        """
        approver = Approver(user, self.settings.groups_of(user, groups))
        found = await in_thread(lambda: approvals.find(self.store, approval_id, *approver))
        found.require_approvable(*approver)

        async def carry_out(profile: Profile, gate: Gate) -> Outcome:
            context = gate.run.context
            theirs = partial(self.library.view, approver.groups, context.as_of)
            origins = await in_thread(lambda: waiting_calls.origins_now(found, context, theirs()))
            await gate.carry_out(gate.resume(found, origins, approver))
            return Done()

        result = await self._perform(self._begin(waiting_calls.request_behind(found)), carry_out)
        if (error := result["error"]) and error["code"] == "ALREADY_DECIDED":  # lost a race
            raise Rejected(error["code"], error["message"])
        return result

    def tools(self, request: Request) -> list[Tool]:
        """All that a request could come to use."""
        return Gate(profile_named(request.profile)(self._begin(request))).tools

    def model(self, mode: Mode, base_url: str | None = None, name: str | None = None) -> Model:
        given = {key: value for key, value in [("base_url", base_url), ("name", name)] if value}
        key = " ".join([mode, *given.values()])
        if key not in self.models:
            with needs_extra("cloud"):
                kind = resolve_name(MODELS[mode])
            self.models[key] = kind(self.settings.models.model_copy(update=given))
        return self.models[key]

    async def aclose(self) -> None:
        while self.models:
            await self.models.popitem()[1].close()

    def _begin(self, request: Request, listener: Listener | None = None) -> Run:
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
        meter = Meter(context.deadline - min(request.timeout * RESERVE_SHARE, RESERVE_SECONDS))
        language = language_of(request.question)
        return Run(
            new_id(), request, self.settings, context, meter, language, self.logs, listener, mode
        )

    async def _perform(self, run: Run, work: Work) -> Result:
        finish = await self._attempt(run, work)
        return await in_thread(lambda: self._logged((run, finish()))[0])

    async def _attempt(self, run: Run, work: Work) -> Callable[[], Result]:
        """Gives the last step of the run, which may wait for a disk or a database."""
        conclusion: Conclude = partial(conclude, run)
        try:
            kind = profile_named(run.request.profile)
            run.request.check(kind.longest_question)
            profile = kind(run)
            conclusion = profile.conclude
            async with asyncio.timeout(run.request.timeout):
                draft = await work(profile, Gate(profile))
        except Exception as error:
            draft = Stopped(_as_error(run, error))
        except asyncio.CancelledError:
            self._logged((run, _ended(run, conclude(run, Stopped(CANCELLED)))))
            raise
        return partial(_finish, run, conclusion, draft)

    async def _answer(
        self, recalled: dict[str, list[str]], profile: Profile, gate: Gate
    ) -> Outcome:
        run, request = gate.run, gate.run.request
        profile.require_set_up()
        if request.stage >= MEMORY_STAGE:
            if request.user not in recalled:
                recalled[request.user] = await in_thread(lambda: recall(self.store, request.user))
            run.memory = recalled[request.user]
        if run.mode != "simulated":
            try:
                model = self.model(run.mode, request.base_url, request.model_name)
                return await self._draft(model, profile, gate, run.meter.seconds_left)
            except Outage as outage:
                if not request.fallback or any(call.approval for call in run.calls):
                    raise
                run.mode, run.fallback = "simulated", outage.message.say(run.language)
        return await self._draft(self.model("simulated"), profile, gate, None)

    async def _draft(
        self, model: Model, profile: Profile, gate: Gate, seconds: float | None
    ) -> Outcome:
        try:
            async with asyncio.timeout(seconds):
                reply = await converse(model, profile, gate)
        except TimeoutError:
            raise copy(TOO_SLOW) from None
        if not isinstance(reply, str):
            return reply
        if gate.tools and gate.max_calls == 0:
            return Stopped(CALLS_SPENT)
        ask = partial(_opinion, model, gate.run.meter)
        return await profile.read(reply, ask if self.settings.check.second_opinion else None)

    def _logged(self, *ended: tuple[Run, Result]) -> list[Result]:
        with _noting_failure(*ended):
            run_log.append(self.logs, "runs", *(run_log.record_of(*each) for each in ended))
        return [result for _, result in ended]


def _finish(run: Run, conclusion: Conclude, draft: Outcome) -> Result:
    try:
        outcome = conclusion(draft)
    except Exception as error:
        outcome = conclude(run, Stopped(_as_error(run, error)))
    return _ended(run, explained(run, outcome))


def _ended(run: Run, outcome: Outcome) -> Result:
    run.seconds = time.perf_counter() - run.started
    result = result_of(run, outcome)
    if run.request.record:
        with _noting_failure((run, result)):
            recordings.keep(run, result)
    return result


@contextmanager
def _noting_failure(*ended: tuple[Run, Result]) -> Iterator[None]:
    """A write may have happened, so a result must get out even if it cannot be logged."""
    try:
        yield
    except (OSError, YoujuError) as error:
        for run, result in ended:
            why = error.strerror if isinstance(error, OSError) else error.message.say(run.language)
            message = f"{NOT_LOGGED.say(run.language)} {why}"
            result["notices"].append({"code": "NOT_LOGGED", "message": message})


async def _opinion(model: Model, meter: Meter, prompt: str, message: str) -> str:
    """One that is late or lost is no outage: code then judges alone."""
    try:
        return await model.ask(prompt, message, meter)
    except YoujuError:
        return ""


def _as_error(run: Run, error: Exception) -> YoujuError:
    if isinstance(error, YoujuError):
        return error
    if isinstance(error, TimeoutError):
        return TIME_SPENT
    logger.error("run %s failed", run.id, exc_info=error)
    name = type(error.__cause__ or error).__name__
    return YoujuError(
        "INTERNAL",
        f"An unexpected {name} stopped the run. Set YOUJU_DEBUG=1 to see where.",
        f"运行因意外的 {name} 而中止。设置 YOUJU_DEBUG=1 可查看出错位置。",
    )
