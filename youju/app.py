"""Puts the parts together for one data folder. Every command starts here."""

from argparse import Namespace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from knowledge.library import SAMPLES, Library, SyncReport
from knowledge.sync import SyncOptions
from tools.store import Store
from tools.store.library_storage import LibraryStorage
from youju.process import quick_imports
from youju.settings import DEFAULT_CONFIG, load_environment, load_settings
from youju.terminal import progress

if TYPE_CHECKING:
    from agent.runner import Runner


class App:
    def __init__(self, data_dir: Path, knowledge: Path = SAMPLES, config: Path | None = None):
        self.data_dir = data_dir
        self.config = config
        self.settings = load_settings(config)
        self.store = Store(data_dir, self.settings.store)
        storage = LibraryStorage(self.store)
        self.library = Library(knowledge, data_dir, self.settings, config, storage)

    @classmethod
    def from_options(cls, options: Namespace) -> Self:
        load_environment()
        config = options.config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)
        return cls(options.data_dir, getattr(options, "knowledge", None) or SAMPLES, config)

    @cached_property
    def runner(self) -> "Runner":
        with quick_imports():  # the framework is loaded only by commands that run it
            from agent.runner import Runner
        return Runner(self.settings, self.library, self.store, self.data_dir / "logs")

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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.library.close()
        self.store.close()
