"""Brings an index up to date with its folder. Here: what a sync is told, and what it tells."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

Progress = Callable[[int, int], None]  # files done, of files to do


class Changes(NamedTuple):
    """Counts of documents. A skipped file is not one."""

    added: int = 0
    changed: int = 0
    removed: int = 0


class SyncOptions(NamedTuple):
    """What a sync is to do beyond following the folder."""

    opening: Sequence[str] = ()  # files and folders to open on purpose
    allow_empty: bool = False
    reread: Collection[str] = ()  # sources that OCR has worked on
