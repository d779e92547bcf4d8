"""Worker processes, each watched for its time and memory.

They are plain subprocesses. `multiprocessing`, and so the pebble library, would fork a threaded
server or import the program's main script again in each of them, and neither watches memory.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

import psutil

from knowledge.errors import YoujuError
from knowledge.workers import worker_count

GLANCE = 0.05  # seconds between looks at a worker
# -P keeps the current folder, which may be full of other people's files, off the import path.
COMMAND = [sys.executable, "-P", "-m", "knowledge.workers.worker"]

Job = TypeVar("Job")
Result = TypeVar("Result")


class Limit(Protocol):
    @property
    def most(self) -> int: ...

    def check(self, amount: float) -> None:
        """Raises a YoujuError if it is too much."""


class Pool:
    """Starts up to `size` workers as jobs come, and replaces one that is lost."""

    def __init__(self, size: int, limits: tuple[Limit, Limit] | None = None) -> None:
        """`limits` are those on one job's seconds, and on its worker's bytes of memory."""
        self._threads, self._limits = ThreadPoolExecutor(size), limits
        self._lock, self._closed = threading.Lock(), False
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def submit(self, work: Callable[[Job], Result], job: Job) -> Future[Result | YoujuError]:
        """`work` is a module's own function. An error as the result says why a worker was lost."""
        return self._threads.submit(self._do, work, job)

    def end_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def close(self) -> None:
        """At once, whatever is running."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        self.end_idle()

    def _do(self, work: Callable[[Job], Result], job: Job) -> Result | YoujuError:
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = self._idle.pop() if self._idle else _Worker(self._limits)
            self._busy.add(worker)
        try:
            return worker.do(work, job)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if not worker.killed:
                    self._idle.append(worker)
                else:
                    worker.close()


def run(
    work: Callable[[Job], Result], jobs: Iterable[Job], seconds: Limit, memory: Limit
) -> Generator[tuple[Job, Result | YoujuError], None, None]:
    """Each job with its result, or with why its worker was lost, in any order.

    Workers run ahead by one job each and no more, so results never pile up.
    """
    size, waiting = worker_count(), deque(jobs)
    running: dict[Future[Any], Job] = {}
    done: list[tuple[Job, Result | YoujuError]] = []
    with closing(Pool(size, (seconds, memory))) as pool:
        while waiting or running or done:
            if not waiting:
                pool.end_idle()  # one that read a large file keeps much of its memory
            while waiting and len(running) < size:
                job = waiting.popleft()
                running[pool.submit(work, job)] = job
            yield from done
            # The timeout lets Ctrl-C through on Windows.
            done = [(running.pop(it), it.result()) for it in wait(running, 1, FIRST_COMPLETED).done]


class _Worker:
    def __init__(self, limits: tuple[Limit, Limit] | None) -> None:
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        self._process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._limits, self.killed = limits, False
        self._interpreter: psutil.Process | None = None  # on Windows, a child of that process
        self._began: float | None = None  # when it was given its job
        self._error = YoujuError(
            "CRASHED",
            "its parser crashed, so it is damaged or far too large; open it and save it again",
            "解析程序崩溃，文件可能已损坏或过大，请打开后重新保存",
        )

    def do(self, work: Callable[[Job], Result], job: Job) -> Result | YoujuError:
        self._interpreter = self._interpreter or self._meet()
        self._began = time.monotonic()
        try:
            pickle.dump((work, job, self._limits and self._limits[0].most), self._requests)
            self._requests.flush()
            reply: Result | Exception = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            return self._error
        finally:
            self._began = None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def kill(self) -> None:
        self.killed = True
        with suppress(psutil.Error):
            if self._interpreter:
                self._interpreter.kill()
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _meet(self) -> psutil.Process:
        try:
            interpreter = psutil.Process(pickle.load(self._replies))
        except (EOFError, pickle.UnpicklingError, psutil.Error) as error:
            command = " ".join(COMMAND[1:])
            raise YoujuError(
                "NO_WORKER",
                f"A worker process did not start. See why with: python {command}",
                f"工作进程未能启动。运行以下命令可查看原因：python {command}",
            ) from error
        if self._limits:
            threading.Thread(
                target=self._watch, args=(interpreter, *self._limits), daemon=True
            ).start()
        return interpreter

    def _watch(self, interpreter: psutil.Process, seconds: Limit, memory: Limit) -> None:
        try:
            while self._process.poll() is None:
                if began := self._began:
                    seconds.check(time.monotonic() - began)
                    memory.check(interpreter.memory_info().rss)
                time.sleep(GLANCE)
        except YoujuError as error:
            self._error = error
            self.kill()
        except psutil.Error:
            return  # it has just ended
