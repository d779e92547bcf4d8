"""Time the store with 100,000 tasks: python -m benchmarks.store [URL of an empty database]"""

import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.store import Store, StoreSettings, digest
from tools.store.backup import backup
from tools.store.preferences import recall, remember
from tools.store.tasks import complete_task, count_tasks, create_task, list_tasks

TASKS = 100_000


def report(name: str, action: Callable[[int], object], repeats: int = 200) -> None:
    seconds = []
    for number in range(repeats):
        started = time.perf_counter()
        action(number)
        seconds.append(time.perf_counter() - started)
    print(f"{name:<36}{statistics.median(seconds) * 1000:>10.2f} ms")


def main(folder: Path, settings: StoreSettings) -> None:
    def first_write(number: int) -> None:
        with closing(Store(folder, settings)) as fresh:
            create_task(fresh, "bench", "first", str(number))

    def many_writers(_: int) -> None:
        with ThreadPoolExecutor(32) as threads:
            list(threads.map(lambda n: create_task(store, "bench", "many", str(n)), range(1000)))

    with closing(Store(folder, settings)) as store:
        with store.transaction() as db:
            db.execute_many(
                "INSERT INTO tasks (user_name, number, request_key, title, created) "
                "VALUES ('bench', ?, ?, ?, 0)",
                ((n, digest(n), f"复习工具调用 {n}") for n in range(1, TASKS + 1)),
            )
        remember(store, "bench", "简洁回答")
        report("read preferences", lambda _: recall(store, "bench"))
        report("create a task", lambda n: create_task(store, "bench", "one", str(n)))
        report("complete a task", lambda n: complete_task(store, "bench", f"T{n + 1}"))
        report("list 50 tasks", lambda _: list_tasks(store, "bench", 50))
        report("count tasks", lambda _: count_tasks(store, "bench"), 20)
        report("open the store and create a task", first_write, 5)
        report("create 1,000 tasks from 32 threads", many_writers, 1)
        report("back up", lambda _: backup(store, folder / "backup.db"), 1)
        report("forget the user", lambda _: store.forget("bench"), 1)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), StoreSettings(url=sys.argv[1] if sys.argv[1:] else None))
