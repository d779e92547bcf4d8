"""Puts the cases to a model, a few at a time, and can go on from where an earlier run stopped."""

import asyncio
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from agent.final_result import failure
from agent.request import Mode
from agent.result import Result
from agent.runner import Runner
from knowledge.errors import YoujuError
from youju.arguments import request_from
from youju.evaluation.case import Case
from youju.evaluation.judge import GIVE_UP_AFTER, Judge
from youju.evaluation.report import Attempt
from youju.evaluation.scoring import replied, score
from youju.terminal import progress


class Reply(BaseModel):
    name: str
    result: Result
    seconds: float


class Journal:
    """The replies that have been paid for. With no path, it keeps nothing."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.earlier: dict[str, Reply] = {}
        for line in path.read_bytes().split(b"\n") if path and path.exists() else ():
            with suppress(ValidationError):  # the line that an interruption cut short
                reply = Reply.model_validate_json(line)
                self.earlier[reply.name] = reply
        if self.earlier:
            print(f"Resuming: {len(self.earlier)} replies are kept from before.", file=sys.stderr)

    def keep(self, reply: Reply) -> None:
        if self.path:
            with self.path.open("ab") as file:
                file.write(b"\n" + reply.model_dump_json().encode())

    def discard(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)


async def ask_all(
    runner: Runner,
    model: Mode,
    cases: Sequence[Case],
    options: Namespace,
    journal: Journal,
    judge: Judge | None,
) -> list[list[Attempt]]:
    """The attempts at each case. An outage is no reply, never the simulator's answer."""
    real = model != "simulated"  # the simulator is quick, free and the same every time
    samples = options.samples if real else 1
    attempts: dict[tuple[int, int], Attempt] = {}
    failures: list[Result] = []  # since the last reply
    asked: Counter[str] = Counter()
    waiting = ((sample, at) for sample in range(samples) for at in range(len(cases)))

    async def ask(case: Case) -> Reply:
        asked[case.key] += 1
        name = f"{case.key}-{asked[case.key]}"
        if name in journal.earlier:
            return journal.earlier.pop(name)
        request = replace(request_from(options, case.question), model=model, history=case.history)
        if len(failures) >= GIVE_UP_AFTER:
            skipped = YoujuError("NOT_ASKED", f"Not asked, after this: {failures[-1]['answer']}")
            return Reply(name=name, result=failure(request, skipped), seconds=0)
        started = time.perf_counter()
        result = await runner.ask(replace(request, fallback=False))
        reply = Reply(name=name, result=result, seconds=time.perf_counter() - started)
        if replied(result):
            failures.clear()
            journal.keep(reply)
        else:
            failures.append(result)
        return reply

    async def work() -> None:
        for sample, at in waiting:
            case, reply = cases[at], await ask(cases[at])
            attempt = score(case, reply.result, reply.seconds)
            if judge and attempt.doubt and case.answers:
                judged = await judge.is_right(case, attempt.answer)
                attempt = score(case, reply.result, reply.seconds, judged)
            attempts[sample, at] = attempt
            advance(len(attempts), samples * len(cases))

    with progress(f"Asking {model}") as advance:
        await asyncio.gather(*(work() for _ in range(options.concurrency if real or judge else 1)))
    return [[attempts[sample, at] for sample in range(samples)] for at in range(len(cases))]
