"""Answers a batch in order: here, or on every core where that is quicker and changes nothing."""

import asyncio
import logging
import os
import signal
import threading
from argparse import Namespace
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from agent.result import Result, failure
from knowledge.cores import worker_count
from knowledge.errors import YoujuError
from youju.app import App
from youju.approving import with_commands
from youju.batch import Case
from youju.options import request_from
from youju.refresh import Refresher

HEAD_START = 32  # questions that this process answers while the workers start
WORTH_SHARING = 2 * HEAD_START
CHUNK = 4


def answers(app: App, options: Namespace, cases: Sequence[Case]) -> Generator[Result, None, None]:
    terms = request_from(options, "")
    # Writes must keep their order, a real model has its own pace, and the semantic extra's
    # models use every core already.
    independent = app.settings.mode_of(terms) == "simulated" and not terms.approve
    sharing = independent and app.settings.semantic is None and len(cases) >= WORTH_SHARING
    processes = worker_count() if sharing else 1
    is_ours = [at < HEAD_START or at % processes == 0 for at in range(len(cases))]
    theirs = [case for case, ours in zip(cases, is_ours, strict=True) if not ours]
    with _shared(options, theirs, processes - 1) as shared, closing(_Answerer(app, options)) as own:
        for case, ours in zip(cases, is_ours, strict=True):
            yield own.answer(case) if ours else next(shared)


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
        except YoujuError as fault:
            result = failure(request, fault)
        return result if case.id is None else {**result, "id": case.id}

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._runner.aclose())


@contextmanager
def _shared(options: Namespace, cases: Sequence[Case], workers: int) -> Iterator[Iterator[Result]]:
    if not cases:
        yield iter(())
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (options,))
    try:
        yield pool.map(_answer_in_worker, cases, chunksize=CHUNK)
    except BrokenProcessPool:
        raise YoujuError(
            "WORKER_LOST", "A worker ended early. The lines so far are whole."
        ) from None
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
