"""More processes on the one socket, since a Python process computes on a single core.

The first process serves too. Each other one is sent its assignment on its standard input once the
first sync is done, and exits at once when that pipe closes, so none is left behind.
"""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from threading import Event, Thread
from typing import NamedTuple

from agent.threads import in_thread
from youju.server.balancing import loads_in

# Before a replacement. It doubles while workers die young, as one does on a broken youju.toml.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 30.0
# -P, or a folder here that is called `tools` or `knowledge` would be imported.
COMMAND = sys.executable, "-P", "-m", "youju.server.main"

logger = logging.getLogger(__name__)


class Assignment(NamedTuple):
    options: Namespace
    number: int  # the first process has 0
    listener: int  # these two are file descriptors
    loads: int


async def keep_running(assignment: Assignment, synced: Event) -> None:
    """One further process. When this is cancelled, the process finishes its runs and ends."""
    pause, loads = FIRST_PAUSE_SECONDS, loads_in(assignment.loads)
    while True:
        started, status = time.monotonic(), None
        with suppress(OSError):  # out of memory or processes, or it ended before it was assigned
            status = await _run(assignment, synced)
        loads[assignment.number] = 0
        if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
            pause = FIRST_PAUSE_SECONDS
        await asyncio.sleep(pause)
        logger.warning("A worker ended with status %s. Starting another.", status)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


async def _run(assignment: Assignment, synced: Event) -> int:
    shared = assignment.listener, assignment.loads
    with subprocess.Popen(COMMAND, bufsize=0, stdin=subprocess.PIPE, pass_fds=shared) as process:
        try:
            await in_thread(synced.wait)
            assert process.stdin
            pickle.dump(assignment, process.stdin)
            return await in_thread(process.wait)
        finally:
            process.terminate()
            await in_thread(process.wait)  # before its pipe is closed


def receive_assignment() -> Assignment:
    """In a worker."""
    pipe = os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False)

    def exit_once_closed() -> None:
        pipe.read()
        os._exit(1)

    try:
        assignment: Assignment = pickle.load(pipe)
    except EOFError:
        sys.exit(1)
    Thread(target=exit_once_closed, daemon=True).start()
    return assignment
