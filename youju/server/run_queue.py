"""Runs that only compute take turns, in the order in which they came.

A process computes on one core, so running them all at once ends none sooner. It makes the slowest
answers slower, and keeps a thread and a search's memory for each.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

AT_ONCE = 3  # so that the core is busy while a run waits for the disk
TURN_SECONDS = 1.0  # a run that takes longer goes on, but no longer holds up the next


class RunQueue:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        await self._places.acquire()
        release_once = cache(self._places.release)
        overdue = asyncio.get_running_loop().call_later(TURN_SECONDS, release_once)
        try:
            yield
        finally:
            overdue.cancel()
            release_once()
