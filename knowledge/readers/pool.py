"""Worker processes, each watched for its time and memory.

They are plain subprocesses. `multiprocessing` would fork a threaded server, or import the
program's main script again in each of them.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from knowledge.cores import worker_count
from knowledge.errors import YoujuError
from knowledge.readers import limits

GLANCE = 0.05  # seconds between looks at a worker
# -P keeps the current folder, which may be full of other people's files, off the import path.
COMMAND = [sys.executable, "-P", "-m", "knowledge.readers.worker"]

Job = TypeVar("Job")
Result = TypeVar("Result")


def run(
    work: Callable[[Job], Result], waiting: deque[Job], time_limit: limits.Limit
) -> Generator[tuple[Job, Result | YoujuError], None, None]:
    """Each job with its result, or with why its worker was lost, in any order.

    `work` is a module's own function. The caller may add to `waiting` meanwhile. Workers run
    ahead by one job each and no more, so results never pile up.
    """
    count = worker_count()
    idle: list[_Worker] = []
    running: dict[Future[Any], tuple[_Worker, Job]] = {}
    with ThreadPoolExecutor(count) as threads, ExitStack() as started:
        done: list[tuple[Job, Result | YoujuError]] = []
        while waiting or running or done:
            while waiting and len(running) < count:
                worker = idle.pop() if idle else started.enter_context(closing(_Worker(time_limit)))
                job = waiting.popleft()
                running[threads.submit(worker.do, work, job)] = worker, job
            while idle and not waiting:  # one that read a large file keeps much of its memory
                idle.pop().close()
            yield from done
            done = []
            # The timeout lets Ctrl-C through on Windows.
            for future in wait(running, 1, FIRST_COMPLETED).done:
                worker, job = running.pop(future)
                done.append((job, future.result()))
                if future.result() is not worker.fault:
                    idle.append(worker)


class _Worker:
    def __init__(self, time_limit: limits.Limit) -> None:
        self.time_limit = time_limit
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        self.process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        self.parser: psutil.Process | None = None
        self.began: float | None = None  # when it was given what it is reading
        self.fault = YoujuError(
            "CRASHED",
            "its parser crashed, so it is damaged or far too large; open it and save it again",
            "解析程序崩溃，文件可能已损坏或过大，请打开后重新保存",
        )

    def do(self, work: Callable[[Job], Result], job: Job) -> Result | YoujuError:
        """The result, or `fault` if the process was lost."""
        self.parser = self.parser or self._meet()
        self.began = time.monotonic()
        try:
            pickle.dump((work, job, self.time_limit.most), self.requests)
            self.requests.flush()
            reply: Result | Exception = pickle.load(self.replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            return self.fault
        finally:
            self.began = None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._kill()
        self.process.wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()

    def _meet(self) -> psutil.Process:
        try:
            parser = psutil.Process(pickle.load(self.replies))
        except (EOFError, pickle.UnpicklingError) as error:
            command = " ".join(COMMAND[1:])
            raise YoujuError(
                "NO_WORKER",
                f"The process that reads documents did not start. See why with: python {command}",
                f"读取文档的进程未能启动。运行以下命令可查看原因：python {command}",
            ) from error
        threading.Thread(target=self._watch, args=(parser,), daemon=True).start()
        return parser

    def _watch(self, parser: psutil.Process) -> None:
        try:
            while self.process.poll() is None:
                if began := self.began:
                    self.time_limit.check(time.monotonic() - began)
                    limits.MEMORY.check(parser.memory_info().rss)
                time.sleep(GLANCE)
        except YoujuError as fault:
            self.fault = fault
            self._kill()
        except psutil.Error:
            return  # it has just ended

    def _kill(self) -> None:
        with suppress(psutil.Error):
            if self.parser:
                self.parser.kill()
        self.process.kill()
