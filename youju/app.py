"""Puts the parts together for one data folder. Every command starts here."""

from argparse import Namespace
from collections.abc import Coroutine
from datetime import date
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, TypeVar

from agent.request import DOCUMENTS_STAGE, Request
from knowledge.errors import YoujuError
from knowledge.folder import settled_stamp, stamp_at
from knowledge.library import SAMPLES, Library, SyncReport
from knowledge.sync import SyncOptions
from knowledge.view import View
from tools.store import Store
from tools.store.library_storage import LibraryStorage
from youju.process import quick_imports
from youju.settings import DEFAULT_CONFIG, load_environment, load_settings
from youju.terminal import progress, warn

if TYPE_CHECKING:
    import asyncio

    from agent.runner import Runner

T = TypeVar("T")


class App:
    def __init__(self, data_dir: Path, knowledge: Path = SAMPLES, config: Path | None = None):
        self.data_dir = data_dir
        self.config = config
        self.settings = load_settings(config)
        self._reloading = Lock()
        self._loop: asyncio.Runner | None = None
        self._config_stamp = 0  # no file's, since it may have changed while it was being read
        self.store = Store(data_dir, self.settings.store)
        storage = LibraryStorage(self.store)
        self.library = Library(knowledge, data_dir, self.settings, config, storage)

    @classmethod
    def from_options(cls, options: Namespace) -> Self:
        load_environment()
        config = options.config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)
        return cls(options.data_dir, options.knowledge or SAMPLES, config)

    @cached_property
    def runner(self) -> "Runner":
        with quick_imports():  # the framework is loaded only by commands that run it
            from agent.runner import Runner
        return Runner(self.settings, self.library, self.store, self.data_dir / "logs")

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        """For a command. All its work shares one event loop, and so a model's connections."""
        import asyncio  # slow to load, and `youju index` has no use for it

        self._loop = self._loop or asyncio.Runner()
        return self._loop.run(work)

    def warn_of_samples(self) -> None:
        """Whoever has used documents of their own here has likelier forgotten to name them."""
        if self.library.folder == SAMPLES and self.library.shares_data_folder():
            warn("These are the sample documents. For your own, add --knowledge DIR.")

    def view(self, user: str, as_of: date | None = None) -> View:
        return self.library.view(self.settings.groups_of(user), as_of or date.today())

    def reload_settings(self) -> None:
        """So that a change of groups holds at once in a long-running process. It blocks.

        While the file is broken it raises, rather than go on under the old groups.
        """
        config = self.config
        if config is None and DEFAULT_CONFIG.exists():  # its rules may close what is open now
            raise YoujuError(
                "BAD_CONFIG",
                f"{DEFAULT_CONFIG} has appeared since youju started. Start it again.",
                f"youju 启动后出现了 {DEFAULT_CONFIG}，请重新启动。",
            )
        with self._reloading:
            if config is None or stamp_at(config) == self._config_stamp:
                return
            stamp = settled_stamp(config)
            try:
                self.settings = self.runner.settings = load_settings(config)
            except YoujuError as error:  # its message may name other users and closed folders
                raise YoujuError(
                    error.code,
                    f"{config.name} is missing or not valid. `youju doctor` says why.",
                    f"{config.name} 不存在或有误。运行 `youju doctor` 可查看原因。",
                ) from None
            self._config_stamp = stamp or 0

    def sync(self, orders: SyncOptions | None = None) -> SyncReport:
        with progress("Indexing") as advance:
            report = self.library.sync(advance, orders)
        if not report.scans:
            return report
        with progress("Recognising scanned pages") as advance:
            scanned = self.library.recognise(advance)
        return self.library.sync()._replace(
            added=report.added + scanned.added, changed=report.changed, removed=report.removed
        )

    def sync_for(self, request: Request) -> None:
        """The early stages read no documents."""
        if request.stage >= DOCUMENTS_STAGE or request.profile != "default":
            self.sync()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._loop:
            with self._loop:
                self.wait(self.runner.aclose())
        self.library.close()
        self.store.close()
