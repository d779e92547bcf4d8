"""More processes on the one socket, since a Python process computes on a single core.

The first process serves too. Each other one is sent its assignment on its standard input, then a
line once the first sync is done, and exits at once when that pipe closes, so none is left behind.
"""

import logging
import os
import pickle
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import NamedTuple, Self

from youju.server.balancing import Loads

# Before a replacement. It doubles while workers die young, as one does on a broken youju.toml.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 30.0
LOOK_SECONDS = 0.05

logger = logging.getLogger(__name__)


class Assignment(NamedTuple):
    options: Namespace
    number: int  # the first process has 0
    listener: int  # these two are file descriptors
    loads: int


class Worker:
    """Keeps one further process running, from `__enter__` until `stop`."""

    def __init__(self, assignment: Assignment, synced: Event) -> None:
        self._assignment, self._synced = assignment, synced
        self._loads = Loads(assignment.loads)
        self._stopping, self._starting = Event(), Lock()
        self._thread = Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> Self:
        self._start()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._thread.join()

    def stop(self) -> None:
        """It lets its runs finish."""
        with self._starting:
            if not self._stopping.is_set():
                self._process.terminate()
            self._stopping.set()

    def _keep_running(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            started, status = time.monotonic(), self._wait()
            self._loads.counts[self._assignment.number] = 0
            if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            if self._stopping.wait(pause):
                return
            logger.warning("A worker ended with status %s. Starting another.", status)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            with suppress(OSError):  # out of memory or processes, so it is tried again
                self._start()

    def _start(self) -> None:
        # -P, or a folder here that is called `tools` or `knowledge` would be imported.
        command = [sys.executable, "-P", "-m", "youju.server.main"]
        shared = self._assignment.listener, self._assignment.loads
        with self._starting:
            if not self._stopping.is_set():
                self._process = subprocess.Popen(
                    command, bufsize=0, stdin=subprocess.PIPE, pass_fds=shared
                )
                self._send(pickle.dumps(self._assignment))

    def _wait(self) -> int:
        with self._process as process:  # its pipe is closed only once it has ended
            while not self._synced.wait(LOOK_SECONDS) and process.poll() is None:
                pass
            self._send(b"\n")
            return process.wait()

    def _send(self, data: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended
            self._process.stdin.write(data)


def receive_assignment() -> tuple[Assignment, Event]:
    """In a worker. The event is set once the first process has synced."""
    pipe = os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    assignment, released = pickle.load(pipe), Event()

    def listen() -> None:
        while pipe.read(1):
            released.set()
        os._exit(1)

    Thread(target=listen, daemon=True).start()
    return assignment, released
