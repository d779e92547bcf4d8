"""A knowledge folder with its index: synced as a whole, and read through views."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knowledge.access.held_file import Held, Holds
from knowledge.access.limits import Limits
from knowledge.access.patterns import is_under
from knowledge.access.rules import SAMPLES
from knowledge.errors import YoujuError, needs_extra, without_paths
from knowledge.evidence.results import Evidence
from knowledge.folder import Listing, place_of, real
from knowledge.index.catalog import Entry, Skipped, Summary
from knowledge.index.engine import Engine, Snapshot
from knowledge.index.reader import Reader
from knowledge.language import Message
from knowledge.settings import KnowledgeSettings
from knowledge.sync import Changes, Progress, SyncOptions
from knowledge.sync.inputs import Inputs
from knowledge.sync.storage import Storage
from knowledge.sync.update import update
from knowledge.view import View

if TYPE_CHECKING:
    from knowledge.semantic.search import Semantic
    from knowledge.uploads.editing import Uploads

__all__ = ["SAMPLES", "Library", "SyncReport"]

EMPTY = Message(
    "The knowledge folder is empty, so there are no documents to answer from.",
    "知识文件夹是空的，没有可用于回答的文档。",
)
UNREADABLE = Message(
    "The knowledge folder has no readable documents to answer from. `youju index` says why.",
    "知识文件夹中没有可读取的文档，无法回答。运行 `youju index` 查看原因。",
)


class SyncReport(NamedTuple):
    """For whoever runs the index: it names files whatever their readers."""

    added: int
    changed: int
    removed: int
    passages: int
    skipped: list[Skipped]
    idle_rules: Sequence[str]  # patterns of rules that limit nothing
    lost_rules: Sequence[str]  # patterns of readers that used to match
    held: Sequence[Held]
    scans: Sequence[tuple[str, Sequence[int]]]  # sources with pages that wait for OCR
    lack: Message | None
    groups: set[str]  # those that are named as some passage's readers


class _Synced(NamedTuple):
    inputs: Inputs
    snapshot: Snapshot
    reader: Callable[[frozenset[str], str], Reader]

    @property
    def summary(self) -> Summary:
        return self.snapshot.catalog.summary

    @property
    def listing(self) -> Listing:
        return self.inputs.listing

    @property
    def entries(self) -> dict[str, Entry]:
        return self.snapshot.catalog.entries

    @property
    def lack(self) -> Message | None:
        if self.summary.passages:
            return None
        return UNREADABLE if any(self.listing.sources()) else EMPTY

    def is_current(self) -> bool:
        """Checked before each question. Files are checked apart, as they are about to be shown."""
        inputs = self.inputs
        return not (inputs.rules.changed() or self.snapshot.outdated() or inputs.overtaken())


class Library:
    """Threads may share one: views keep answering from the last sync while the next one runs."""

    def __init__(
        self,
        folder: Path,
        data_dir: Path,
        settings: KnowledgeSettings,
        config: Path | None,
        store: Storage,
    ) -> None:
        self.folder = folder
        self._data_dir, self._settings, self._store = data_dir, settings, store
        self._config = Path(os.path.abspath(config)) if config else None  # noqa: PTH100 (keeps links)
        self._base = self._config.parent if self._config else Path()  # of paths in the settings
        self._syncing = threading.RLock()
        self._synced: _Synced | None = None

    def shares_data_folder(self) -> bool:
        """Whether another knowledge folder has been indexed beside this one."""
        return any(home != self._home for home in self._home.parent.glob("*/"))

    @cached_property
    def uploads(self) -> "Uploads":
        from knowledge.uploads.editing import Uploads

        return Uploads(self._store, self.view, self._current, lambda: self._synced)

    def sync(
        self, progress: Progress | None = None, options: SyncOptions | None = None
    ) -> SyncReport:
        """For the operator: unlike those of the other methods, its errors may name closed paths."""
        synced, changes = self._sync(progress, options or SyncOptions())
        summary = synced.summary
        skipped = [skipped for skipped, _ in summary.skipped]
        groups = {name for total in summary.totals for names in total[0].audience for name in names}
        passages, (idle, lost, held, scans) = summary.passages, summary.findings
        return SyncReport(*changes, passages, skipped, idle, lost, held, scans, synced.lack, groups)

    def recognise(self, progress: Progress | None = None) -> Changes:
        """Run OCR on the pages that the last sync left waiting, and index each file as it is done.

        It takes seconds a page, during which other syncs and questions go on.
        """
        from knowledge.sync.scans import recognise

        def reread(sources: Sequence[str]) -> tuple[Inputs, Summary, Changes]:
            synced, changes = self._sync(None, SyncOptions(reread=sources))
            return synced.inputs, synced.summary, changes

        return recognise(self._current().summary, reread, self._home / "ocr.lock", progress)

    def view(self, groups: frozenset[str], as_of: date) -> View:
        def scoped(synced: _Synced) -> tuple[Reader, Listing]:
            return synced.reader(groups, as_of.isoformat()), synced.listing

        return View(scoped(self._current()), lambda: scoped(self._resync()), self._find)

    def held(self, groups: frozenset[str]) -> Holds:
        held = self._current().summary.findings.held
        readable = [each for each in held if Limits(each.audience).admits(groups)]
        return Holds(readable, len(held) - len(readable))

    def openness(self, path: str) -> dict[str, bool]:
        """For the operator: whether everyone may read each file at or under a path."""
        entries = self._current().entries
        return {s: not entry.limits.audience for s, entry in entries.items() if is_under(s, [path])}

    def is_up_to_date(self) -> bool:
        """False if the next question would sync first. It does not look at the folder's files."""
        try:
            return bool((synced := self._synced) and synced.is_current())
        except YoujuError:
            return False

    def lack(self) -> Message | None:
        """Why there is nothing at all to answer from, if that is so."""
        return self._current().lack

    def fingerprint(self) -> str:
        """A hash of the files' names and contents, as last synced."""
        return self._current().summary.basis.contents

    def ready(self) -> None:
        self._engine.ready()

    def close(self) -> None:
        self._synced = None
        if "_engine" in vars(self):
            self._engine.close()

    def _current(self) -> _Synced:
        if (synced := self._synced) and synced.is_current():
            return synced
        self.ready()  # in an outage, fail now rather than queue behind others that will
        with self._syncing:  # of many questions that wait here, the first does the work
            newer = self._synced
            return newer if newer and newer is not synced and newer.is_current() else self._resync()

    def _resync(self) -> _Synced:
        try:
            return self._sync(None, SyncOptions())[0]
        except YoujuError as error:
            raise without_paths(error) from None

    def _sync(self, progress: Progress | None, options: SyncOptions) -> tuple[_Synced, Changes]:
        with self._syncing:
            synced, last = None, self._synced
            try:
                inputs, snapshot, changes = update(self._engine, self._inputs, options, progress)
                if not last or last.inputs.head.uploads != inputs.head.uploads:
                    inputs.copies.sweep()
                if changes.changed or changes.removed:
                    inputs.forget_scans()
                if self._semantic:
                    self._semantic.update(snapshot, progress)
                if last and last.snapshot is snapshot:  # its readers remember counts of terms
                    synced = last._replace(inputs=inputs)
                else:
                    readers = lru_cache(128)(partial(Reader, snapshot))
                    synced = _Synced(inputs, snapshot, readers)
            except OSError as error:
                raise YoujuError(
                    "INDEX_FAILED",
                    f"Cannot keep the index in the data folder: {error.strerror}. "
                    "Check --data-dir.",
                    f"无法在数据文件夹中保存索引：{error.strerror}。请检查 --data-dir。",
                ) from error
            finally:  # After a failure, the next question syncs again or fails too.
                self._synced = synced
            return synced, changes

    def _inputs(self) -> Inputs:
        places = self.folder, self._data_dir, self._home
        return Inputs(*places, self._settings, self._settings.index, self._config, self._store)

    @cached_property
    def _key(self) -> str:
        return hashlib.sha256(os.fsencode(place_of(self.folder))).hexdigest()[:16]

    @cached_property
    def _home(self) -> Path:
        return real(self._data_dir) / "index" / self._key

    @cached_property
    def _engine(self) -> Engine:
        if self._settings.index.url:
            with needs_extra("opensearch"):
                from knowledge.index.opensearch import OpenSearch

            return OpenSearch(self._settings.index, self._key, self._base)
        from knowledge.index.embedded import Embedded

        return Embedded(self._home)

    @cached_property
    def _find(self) -> Callable[..., Evidence]:
        from knowledge.evidence.ranking import Ranking  # 35 ms that `youju index` is spared
        from knowledge.evidence.search import find

        ranking = self._semantic.ranking if self._semantic else Ranking
        return partial(find, settings=self._settings.search, ranking=ranking)

    @cached_property
    def _semantic(self) -> "Semantic | None":
        if not self._settings.semantic:
            return None
        with needs_extra("semantic"):
            from knowledge.semantic.search import Semantic

        return Semantic(self._settings.semantic, self._base, self._home)
