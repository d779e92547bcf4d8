"""Answers a batch in order: here, or on every core where that is quicker and changes nothing."""

import math
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agent.final_result import failure
from agent.request import Request
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.workers import worker_count
from tools.tool import Rejected
from youju.app import App
from youju.approval_hint import with_commands
from youju.arguments import request_from
from youju.question_files import cells
from youju.question_files.columns import listed
from youju.question_files.json_objects import unreadable
from youju.question_files.records import Record, read_records
from youju.terminal import json_line

WORTH_SHARING = 64  # questions; fewer are answered sooner than a worker starts
CHUNK = 16  # questions that a process takes at once, and logs with one sync of the disk
# Seconds. A worker stands idle whenever the thread that reads its replies waits for its turn.
SWITCH_INTERVAL = 0.0002


class Case(NamedTuple):
    """A bad line is a case with an error, so that it gets its result and the rest still run."""

    id: str | int | None
    question: str = ""
    history: tuple[Turn, ...] = ()
    error: YoujuError | None = None


def read_batch(path: Path) -> list[Case]:
    headers, records, _ = read_records(path, {"question": None})
    if headers and not records:
        raise unreadable(path, f"it has no row under a `question` header. Found: {listed(headers)}")
    return list(map(_case, records))


def _case(record: Record) -> Case:
    id, question = cells.identifier(record.first("id")), record.first("question")
    why = record.error or f"{record.where}, question: must be given, as text"
    try:
        if isinstance(question, str):
            return Case(id, question, record.read("history", cells.turns))
    except ValueError as error:
        why = str(error)
    return Case(id, error=Rejected("INVALID_REQUEST", why[0].upper() + why[1:]))


def answers(app: App, options: Namespace, cases: Sequence[Case]) -> Generator[str, None, None]:
    """Each result as a line of JSON."""
    terms = request_from(options, "")
    # Writes must keep their order, a real model has its own pace, and the semantic extra's
    # models use every core already.
    offline = app.settings.mode_of(terms) == "simulated" and app.settings.semantic is None
    largest = CHUNK if offline and not terms.approve else 1
    workers = worker_count() - 1 if largest > 1 and len(cases) >= WORTH_SHARING else 0
    chunks = _chunks(cases, largest, workers)
    if workers:
        yield from _shared(app, options, chunks, workers)
    else:
        app.sync_for(terms)
        yield from (line for chunk in chunks for line in _answer(app, options, chunk))


def _chunks(cases: Sequence[Case], largest: int, workers: int) -> Iterator[Sequence[Case]]:
    """Among workers they shrink towards the end, so that all finish together."""
    start = 0
    while left := len(cases) - start:
        size = min(largest, math.ceil(left / (1 + 3 * workers)))
        yield cases[start : (start := start + size)]


def _answer(app: App, options: Namespace, cases: Sequence[Case]) -> list[str]:
    requests = [replace(request_from(options, c.question), history=c.history) for c in cases]
    errors = [case.error for case in cases]

    def accepted() -> Iterator[Request]:
        for at, request in enumerate(requests):
            try:
                app.reload_settings()
            except YoujuError as error:
                errors[at] = error
            if not errors[at]:
                yield request

    results = iter(app.wait(app.runner.ask_in_turn(accepted())))
    lines = []
    for case, request, error in zip(cases, requests, errors, strict=True):
        result = failure(request, error) if error else with_commands(next(results), app, request)
        lines.append(json_line(result if case.id is None else {**result, "id": case.id}))
    return lines


def _shared(
    app: App, options: Namespace, chunks: Iterator[Sequence[Case]], workers: int
) -> Iterator[str]:
    """All chunks queue for the workers. This process takes from that queue whenever the chunk
    that is due is not done, so no core waits for another."""
    from knowledge.workers.pool import Pool

    sys.setswitchinterval(SWITCH_INTERVAL)
    with closing(Pool(workers)) as pool:
        work = partial(_answer_in_worker, options)
        for _ in range(workers):  # they load while this process syncs
            pool.submit(work, ())
        app.sync_for(request_from(options, ""))
        due = deque((pool.submit(work, chunk), chunk) for chunk in chunks)
        unclaimed, own = due.copy(), {}
        while due:
            future, _ = due.popleft()
            while unclaimed and not future.done():
                queued, chunk = unclaimed.popleft()
                if queued.cancel():
                    own[queued] = _answer(app, options, chunk)
            lines = own.pop(future) if future.cancelled() else future.result()
            if isinstance(lines, YoujuError):
                raise YoujuError("WORKER_LOST", "A worker ended early. The lines so far are whole.")
            yield from lines


_in_worker: App | None = None


def _answer_in_worker(options: Namespace, cases: Sequence[Case]) -> list[str]:
    global _in_worker
    _in_worker = _in_worker or App.from_options(options)
    return _answer(_in_worker, options, cases)
