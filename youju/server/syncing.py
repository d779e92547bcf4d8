"""Keeps the index level with its folder from background threads, so no request waits for a scan."""

import logging
import os
import time
from pathlib import Path
from threading import Event, Thread

import watchfiles

from knowledge.errors import YoujuError, without_paths
from knowledge.library import Library
from youju.holds import warnings_of
from youju.terminal import plain

RESCAN_SECONDS = 30.0  # network shares send no events
RETRY_SECONDS = 2.0
STOP_SECONDS = 5.0

INTERNAL = YoujuError("INTERNAL", "The sync met an unexpected error.", "同步时遇到意外错误。")

logger = logging.getLogger(__name__)


class _Stopping(Exception):
    pass


class Syncer:
    def __init__(self, library: Library, data_dir: Path) -> None:
        self.synced = Event()  # at least once
        self.error: YoujuError | None = None  # of the last attempt
        self._library, self._data_dir = library, data_dir.resolve()
        self._changed, self._scanned, self._stopping = Event(), Event(), Event()
        self._warnings: list[str] = []
        jobs = self._watch, self._follow, self._recognise
        self._threads = [Thread(target=job, daemon=True) for job in jobs]

    def __enter__(self) -> None:
        for thread in self._threads:
            thread.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._changed.set()
        self._scanned.set()
        for thread in self._threads:
            thread.join(STOP_SECONDS)

    @property
    def state(self) -> str:
        if self.error:
            return self.error.code
        return "ok" if self.synced.is_set() else "STARTING"

    def wake(self) -> None:
        """Sync now, as after an upload."""
        self._changed.set()

    def require_synced(self) -> None:
        if not self.synced.is_set():
            if self.error:
                raise YoujuError(self.error.code, *without_paths(self.error).message)
            raise YoujuError(
                "STARTING",
                "The documents are still being indexed. Try again in a moment.",
                "文档仍在建立索引，请稍后重试。",
            )

    def _follow(self) -> None:
        while not self._stopping.is_set():
            self._changed.clear()
            try:
                self._sync()
            except _Stopping:
                return
            except Exception as raised:
                error = raised if isinstance(raised, YoujuError) else INTERNAL
                if not self.error or self.error.code != error.code:
                    logger.error("The sync failed: %s", error, exc_info=error is INTERNAL)
                self.error = error
            self._wait()

    def _wait(self) -> None:
        """No event tells of the config, or of what another server put in the store."""
        rescan = time.monotonic() + RESCAN_SECONDS
        while not self._changed.wait(RETRY_SECONDS):
            if self.error or time.monotonic() > rescan or not self._library.is_up_to_date():
                return

    def _sync(self) -> None:
        report = self._library.sync(self._check_stop)
        news = report.added or report.changed or report.removed
        if news or self.state != "ok":
            logger.info("Indexed: %d passages, %d skipped.", report.passages, len(report.skipped))
        warnings = list(warnings_of(report))
        if report.held:
            warnings.append(f"Files held closed: {len(report.held):,}. `youju index` lists them.")
        for warning in warnings:
            if warning not in self._warnings:
                logger.warning("%s", plain(warning))
        self._warnings, self.error = warnings, None
        self.synced.set()
        if report.scans:
            self._scanned.set()

    def _recognise(self) -> None:
        """OCR takes seconds a page, so it has a thread of its own and holds up no sync."""
        while self._scanned.wait() and not self._stopping.is_set():
            self._scanned.clear()
            try:
                self._library.recognise(self._check_stop)
            except _Stopping:
                return
            except Exception as error:
                logger.error("OCR failed: %s", error, exc_info=not isinstance(error, YoujuError))
                self._stopping.wait(RESCAN_SECONDS)

    def _check_stop(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopping

    def _watch(self) -> None:
        while not self._stopping.is_set():
            try:
                self._watch_until_replaced()
            except FileNotFoundError:  # not there yet, or being swapped
                self._stopping.wait(RETRY_SECONDS)
            except (OSError, RuntimeError):  # no watches left, say: rescans must do
                self._stopping.wait(RESCAN_SECONDS)

    def _watch_until_replaced(self) -> None:
        """A release often swaps the whole folder, which a watch on the old one never hears of."""
        folder = self._library.folder.resolve()
        watched = folder.stat()
        ours = self._data_dir if self._data_dir.is_relative_to(folder) else None
        batches = watchfiles.watch(
            folder,
            watch_filter=lambda _, path: not (ours and Path(path).is_relative_to(ours)),
            stop_event=self._stopping,
            rust_timeout=500,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(batches):
            if changes or number == 0:  # something may have changed before the watch began
                self._changed.set()
            if not os.path.samestat(watched, self._library.folder.stat()):
                return
