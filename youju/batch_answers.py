"""Answers a batch in order: here, or on every core where that is quicker and changes nothing."""

import asyncio
from argparse import Namespace
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from agent.final_result import failure
from agent.result import Result
from knowledge.errors import YoujuError
from knowledge.workers import worker_count
from youju.app import App
from youju.approval_hint import with_commands
from youju.arguments import request_from
from youju.batch import Case

WORTH_SHARING = 64  # questions; fewer are answered sooner than a worker starts
CHUNK = 4  # questions that a process takes at once


def answers(app: App, options: Namespace, cases: Sequence[Case]) -> Generator[Result, None, None]:
    terms = request_from(options, "")
    # Writes must keep their order, a real model has its own pace, and the semantic extra's
    # models use every core already.
    independent = app.settings.mode_of(terms) == "simulated" and not terms.approve
    sharing = independent and app.settings.semantic is None and len(cases) >= WORTH_SHARING
    if sharing and worker_count() > 1:
        yield from _shared(app, options, cases)
        return
    with closing(_Answerer(app, options)) as answerer:
        yield from map(answerer.answer, cases)


class _Answerer:
    def __init__(self, app: App, options: Namespace) -> None:
        self._app, self._runner, self._options = app, app.runner, options
        self._loop = asyncio.Runner()

    def answer(self, case: Case) -> Result:
        request = replace(request_from(self._options, case.question), history=case.history)
        try:
            self._app.reload_settings()
            if case.error:
                raise case.error
            result = with_commands(self._loop.run(self._runner.ask(request)), self._app, request)
        except YoujuError as error:
            result = failure(request, error)
        return result if case.id is None else {**result, "id": case.id}

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._runner.aclose())


def _shared(app: App, options: Namespace, cases: Sequence[Case]) -> Iterator[Result]:
    """All chunks queue for the workers. This process takes from that queue whenever the chunk
    that is due is not done, so no core waits for another."""
    from knowledge.workers.pool import Pool

    with closing(Pool(worker_count() - 1)) as pool:
        work = partial(_answer_in_worker, options)
        chunks = (cases[start : start + CHUNK] for start in range(0, len(cases), CHUNK))
        due = deque((pool.submit(work, chunk), chunk) for chunk in chunks)
        unclaimed, own = due.copy(), {}
        with closing(_Answerer(app, options)) as answerer:  # made while the workers start
            while due:
                future, _ = due.popleft()
                while unclaimed and not future.done():
                    queued, chunk = unclaimed.popleft()
                    if queued.cancel():
                        own[queued] = list(map(answerer.answer, chunk))
                results = own.pop(future) if future.cancelled() else future.result()
                if isinstance(results, YoujuError):
                    raise YoujuError(
                        "WORKER_LOST", "A worker ended early. The lines so far are whole."
                    )
                yield from results


_in_worker: _Answerer | None = None


def _answer_in_worker(options: Namespace, cases: Sequence[Case]) -> list[Result]:
    global _in_worker
    _in_worker = _in_worker or _Answerer(App.from_options(options), options)
    return list(map(_in_worker.answer, cases))
