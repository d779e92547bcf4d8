"""Spreads kept-alive connections over the server's processes.

A connection stays with the process that accepted it, and one process may accept them all. So a
process with more requests open than another ends a connection with its reply, and the client
connects again to whichever process takes it. Once they are level, connections stay.
"""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COUNT_BYTES = 4


@contextmanager
def loads_file(processes: int, data_dir: Path) -> Iterator[int]:
    """The descriptor of a file with a count for each process: 0 for one that is not serving."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryFile(dir=data_dir) as file:
        file.truncate(processes * COUNT_BYTES)
        yield file.fileno()


def loads_in(descriptor: int) -> memoryview:
    return memoryview(mmap.mmap(descriptor, 0)).cast("i")


class Balancer:
    def __init__(self, app: ASGIApp, loads: int, process: int) -> None:
        self._app, self._counts, self._process = app, loads_in(loads), process

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        counts, process = self._counts, self._process

        async def send_and_shed(message: Message) -> None:
            # Not with a refusal, which a client that is still sending its body could then miss.
            if message.get("status") == 200 and counts[process] - 1 > min(filter(None, counts)):
                MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        counts[process] += 1  # the lifespan is a call too, so a process that serves has at least 1
        try:
            await self._app(scope, receive, send_and_shed)
        finally:
            counts[process] -= 1
