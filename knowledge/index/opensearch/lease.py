"""The right to sync, as a document that its holder keeps rewriting.

No clocks are compared. A waiter that sees the document stay the same for `SECONDS` takes it over.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from knowledge.errors import YoujuError
from knowledge.index.opensearch.cluster import Cluster, Json, unavailable

SECONDS = 20.0


class Lease:
    def __init__(self, cluster: Cluster, path: str) -> None:
        self._cluster, self._path = cluster, path
        self._holder = {"holder": os.urandom(8).hex()}
        self._renewing = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._acquire()
        done = threading.Event()
        keeper = threading.Thread(target=self._keep, args=(done,), daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()
            with suppress(YoujuError):  # then it lapses, or this process takes it up again
                if seen := self._mine():
                    self._cluster.swap("DELETE", self._path, None, seen)

    def renew(self) -> None:
        """Called before each write, so that a process that stalled and lost it writes no more."""
        with self._renewing:
            seen = self._mine()
            if not seen or not self._cluster.swap("PUT", self._path, self._holder, seen):
                raise unavailable("another process took over the sync")

    def _acquire(self) -> None:
        last, since = None, time.monotonic()
        while True:
            seen = self._cluster.read(self._path)
            if seen != last:
                last, since = seen, time.monotonic()
            free = not seen or seen["_source"] == self._holder or time.monotonic() - since > SECONDS
            if free and self._cluster.swap("PUT", self._path, self._holder, seen):
                return
            time.sleep(0.1)

    def _keep(self, done: threading.Event) -> None:
        while not done.wait(SECONDS / 5):
            with suppress(YoujuError):  # the next write finds out for itself
                self.renew()

    def _mine(self) -> Json:
        seen = self._cluster.read(self._path)
        return seen if seen.get("_source") == self._holder else {}
