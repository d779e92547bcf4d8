"""A library without the rest of the application, for fitting and measuring the search."""

from pathlib import Path

from knowledge.library import Library
from knowledge.settings import KnowledgeSettings
from tools.store import Store, StoreSettings
from tools.store.library_storage import LibraryStorage


def open_library(folder: Path, data_dir: Path, settings: KnowledgeSettings) -> Library:
    storage = LibraryStorage(Store(data_dir, StoreSettings(url=None)))
    return Library(folder, data_dir, settings, None, storage)
