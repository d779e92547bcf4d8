"""Answers a batch in order: here, or on every core where that is quicker and changes nothing."""

import asyncio
import sys
from argparse import Namespace
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agent.final_result import failure
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.workers import worker_count
from knowledge.workers.pool import Pool
from tools.tool import Rejected
from youju.app import App
from youju.approval_hint import with_commands
from youju.arguments import request_from
from youju.question_files import cells
from youju.question_files.columns import listed
from youju.question_files.json_objects import unreadable
from youju.question_files.records import Record, read_records
from youju.terminal import json_line, progress

WORTH_SHARING = 64  # questions; fewer are answered sooner than a worker starts
CHUNK = 4  # questions that a process takes at once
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


def print_answers(app: App, options: Namespace, cases: Sequence[Case]) -> None:
    terms = request_from(options, "")
    # Writes must keep their order, a real model has its own pace, and the semantic extra's
    # models use every core already.
    independent = app.settings.mode_of(terms) == "simulated" and not terms.approve
    sharing = independent and app.settings.semantic is None and len(cases) >= WORTH_SHARING
    workers = worker_count() - 1 if sharing else 0

    async def show(lines: AsyncIterator[str]) -> None:
        with progress("Answering") as advance:
            async with aclosing(app.runner):
                for done in range(len(cases)):
                    print(await anext(lines), flush=True)
                    advance(done + 1, len(cases))

    with closing(Pool(max(workers, 1))) as pool:
        for _ in range(workers):  # they load while this process syncs
            pool.submit(_load, options)
        app.sync_for(terms)
        lines = _shared(app, options, cases, pool) if workers else _lines(app, options, cases)
        asyncio.run(show(lines))


async def _lines(app: App, options: Namespace, cases: Sequence[Case]) -> AsyncIterator[str]:
    for case in cases:
        request = replace(request_from(options, case.question), history=case.history)
        try:
            app.reload_settings()
            if case.error:
                raise case.error
            result = with_commands(await app.runner.ask(request), app, request)
        except YoujuError as error:
            result = failure(request, error)
        yield json_line(result if case.id is None else {**result, "id": case.id})


async def _chunk(app: App, options: Namespace, cases: Sequence[Case]) -> list[str]:
    return [line async for line in _lines(app, options, cases)]


async def _shared(
    app: App, options: Namespace, cases: Sequence[Case], pool: Pool
) -> AsyncIterator[str]:
    """All chunks queue for the workers. This process takes from that queue whenever the chunk
    that is due is not done, so no core waits for another."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    chunks = (cases[start : start + CHUNK] for start in range(0, len(cases), CHUNK))
    due = deque((pool.submit(partial(_chunk_in_worker, options), each), each) for each in chunks)
    unclaimed, own = due.copy(), {}
    while due:
        future, _ = due.popleft()
        while unclaimed and not future.done():
            queued, chunk = unclaimed.popleft()
            if queued.cancel():
                own[queued] = await _chunk(app, options, chunk)
        lines = own.pop(future) if future.cancelled() else await asyncio.wrap_future(future)
        if isinstance(lines, YoujuError):
            raise YoujuError("WORKER_LOST", "A worker ended early. The lines so far are whole.")
        for line in lines:
            yield line


_workers_own: list[App] = []


def _load(options: Namespace) -> None:
    if not _workers_own:
        _workers_own.append(App.from_options(options))
        _workers_own[0].runner.model("simulated")


def _chunk_in_worker(options: Namespace, cases: Sequence[Case]) -> list[str]:
    _load(options)
    return asyncio.run(_chunk(_workers_own[0], options, cases))
