"""Blocking work that a deadline can walk away from."""

import asyncio
import contextvars
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

MAX_IDLE = 32  # threads kept, since starting one costs more than most of the work sent here
_idle: list[SimpleQueue[Callable[[], None]]] = []


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, whose threads would hold up the exit of the process if hung."""
    loop, context = asyncio.get_running_loop(), contextvars.copy_context()
    future: asyncio.Future[T] = loop.create_future()

    def run() -> None:
        if future.cancelled():
            return
        try:
            settle = partial(future.set_result, context.run(work))
        except BaseException as error:
            settle = partial(future.set_exception, error)
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: future.cancelled() or settle())

    try:
        jobs = _idle.pop()
    except IndexError:
        jobs = SimpleQueue()
        Thread(target=_serve, args=[jobs], daemon=True).start()
    jobs.put(run)
    return await future


def _serve(jobs: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        jobs.get()()
        if len(_idle) >= MAX_IDLE:
            return
        _idle.append(jobs)
