"""More processes on the one socket, since a Python process computes on a single core.

The first process serves too. Each other one is sent the options on its standard input, then a
line once the first sync is done, and exits at once when that pipe closes, so none is left behind.
"""

import logging
import os
import pickle
import socket
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from threading import Event, Lock, Thread

# Before a replacement. It doubles while workers die young, as one does on a broken youju.toml.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 30.0
LOOK_SECONDS = 0.05

logger = logging.getLogger(__name__)


class Worker:
    """Keeps one further process running, from `__enter__` until `stop`."""

    def __init__(self, options: Namespace, listener: socket.socket, synced: Event) -> None:
        self._options, self._listener, self._synced = options, listener, synced
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping, self._starting = Event(), Lock()
        self._thread = Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> "Worker":
        self._start()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._thread.join()

    def stop(self) -> None:
        """It lets its runs finish."""
        with self._starting:
            if self._process and not self._stopping.is_set():
                self._process.terminate()
            self._stopping.set()

    def _keep_running(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            started, status = time.monotonic(), self._wait()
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
        with self._starting:
            if not self._stopping.is_set():
                descriptor = self._listener.fileno()
                self._process = subprocess.Popen(
                    command, bufsize=0, stdin=subprocess.PIPE, pass_fds=[descriptor]
                )
                self._send(pickle.dumps((self._options, descriptor)))

    def _wait(self) -> int:
        assert self._process
        with self._process as process:  # its pipe is closed only once it has ended
            while not self._synced.wait(LOOK_SECONDS) and process.poll() is None:
                pass
            self._send(b"\n")
            return process.wait()

    def _send(self, data: bytes) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError, ValueError):  # it has ended
            self._process.stdin.write(data)


def orders() -> tuple[Namespace, socket.socket, Event]:
    """In a worker: its options, the socket, and when the first process has synced."""
    pipe = os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    options, descriptor = pickle.load(pipe)
    released = Event()

    def listen() -> None:
        while pipe.read(1):
            released.set()
        os._exit(1)

    Thread(target=listen, daemon=True).start()
    return options, socket.socket(fileno=descriptor), released
