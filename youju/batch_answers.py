"""Answers a batch in order: here, or on every core where that is quicker and changes nothing."""

import asyncio
import logging
import os
import signal
import threading
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from agent.result import Result, failure
from knowledge.cores import worker_count
from knowledge.faults import Fault
from youju.app import App
from youju.approving import with_commands
from youju.batch import Case
from youju.options import request_from
from youju.refresh import Refresher

WORTH_SHARING = 120  # questions; fewer are answered before workers have made up for their start
CHUNK = 4


def answers(app: App, options: Namespace, cases: Sequence[Case]) -> Generator[Result, None, None]:
    terms = request_from(options, "")
    workers = worker_count()
    # Writes must keep their order, a real model has its own pace, and the semantic extra's
    # models use every core already.
    independent = app.settings.mode_of(terms) == "simulated" and not terms.approve
    if (
        independent
        and app.settings.semantic is None
        and workers > 1
        and len(cases) >= WORTH_SHARING
    ):
        yield from _shared(options, cases, workers)
    else:
        with closing(_Answerer(app, options)) as answerer:
            yield from map(answerer.answer, cases)


class _Answerer:
    def __init__(self, app: App, options: Namespace) -> None:
        self._app, self._runner, self._options = app, app.runner, options
        self._loop, self._refresher = asyncio.Runner(), Refresher(app)

    def answer(self, case: Case) -> Result:
        request = replace(request_from(self._options, case.question), history=case.history)
        try:
            self._refresher.refresh()
            if case.fault:
                raise case.fault
            result = with_commands(self._loop.run(self._runner.ask(request)), self._app, request)
        except Fault as fault:
            result = failure(request, fault)
        return result if case.id is None else {**result, "id": case.id}

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._runner.aclose())


def _shared(
    options: Namespace, cases: Sequence[Case], workers: int
) -> Generator[Result, None, None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (options,))
    try:
        yield from pool.map(_answer_in_worker, cases, chunksize=CHUNK)
    except BrokenProcessPool:
        raise Fault("WORKER_LOST", "A worker ended early. The lines so far are whole.") from None
    finally:
        pool.shutdown(cancel_futures=True)


_in_worker: _Answerer


def _start_worker(options: Namespace) -> None:
    global _in_worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    logging.basicConfig(handlers=[logging.NullHandler()])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _in_worker = _Answerer(App.from_options(options), options)


def _answer_in_worker(case: Case) -> Result:
    return _in_worker.answer(case)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
