"""One look at a folder, its rules and the store: what its index should be made from."""

import hashlib
import time
from functools import cached_property, partial
from pathlib import Path

from knowledge import readers, terms
from knowledge.access.record import KnownRules
from knowledge.access.rules import Rules
from knowledge.access.settings import RuleSettings
from knowledge.errors import YoujuError
from knowledge.folder import Added, Listing, place_of
from knowledge.index.catalog import Basis, Catalog, Summary
from knowledge.index.engine import Snapshot
from knowledge.index.settings import IndexSettings
from knowledge.readers import ocr
from knowledge.readers.options import Options
from knowledge.sync.digests import Digests
from knowledge.sync.storage import Storage
from knowledge.uploads.copies import Copies
from knowledge.uploads.upload import DIGEST_PREFIX, Upload

FORMAT = 3  # raise it when what an engine or the catalog stores, or what a rule means, changes


class Inputs:
    def __init__(
        self,
        folder: Path,
        data_dir: Path,
        home: Path,
        settings: RuleSettings,
        index: IndexSettings,
        config: Path | None,
        store: Storage,
    ) -> None:
        """`home` is this folder's own place in the data folder."""
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.store, self.place = store, place_of(folder)
        self.head = store.head(self.place)  # first, so that whatever changes later shows in it
        self.listing = Listing(folder, data_dir)
        self.rules = Rules(self.listing, settings, config)
        self.copies = Copies(store, home / "uploads")
        self.uploads = self._add_uploads() if self.head.uploads else {}
        self._digests = Digests(self.listing, home / "stamps")
        self.options = Options(index.encodings, sorted(index.include), home / "ocr.sqlite")
        recipe = repr((FORMAT, readers.VERSION, terms.VERSION, self.options[:2], ocr.installed()))
        contents = self._digests.fingerprint
        if self.uploads:
            contents = _hash(contents, sorted(upload.revision for upload in self.uploads.values()))
        self.basis = Basis(recipe, contents, self.rules.digest, self.rules.origins)

    @cached_property
    def digests(self) -> dict[str, str]:
        added = {s: DIGEST_PREFIX + upload.revision for s, upload in self.uploads.items()}
        return self._digests.by_source | added

    @cached_property
    def known_rules(self) -> KnownRules | None:
        return self.store.known_rules(self.place) if self.head.stamp else None

    def recording(self, catalog: Catalog | None) -> bool:
        """Whether a record is kept. It begins when something is first closed."""
        totals = catalog.summary.totals if catalog else []
        limits = [*(rule.limits for rule in self.rules.placed), *(total[0] for total in totals)]
        return self.head.recording or any(each.audience for each in limits)

    def matches(self, snapshot: Snapshot) -> bool:
        summary = snapshot.catalog.summary
        recorded = not self.recording(snapshot.catalog) or self.head.stamp == stamp_of(summary)
        return summary.basis == self.basis and recorded and not snapshot.unfinished

    def is_pinned(self, source: str) -> bool:
        return source in self.uploads and bool(self.uploads[source].pin)

    def written(self, source: str) -> float:
        """By ctime, since a copy may keep its original's modification time."""
        if source in self.uploads:
            return self.uploads[source].created
        try:
            return (self.listing.folder / source).stat().st_ctime
        except OSError:
            return time.time()

    def overtaken(self) -> bool:
        return self.store.head(self.place)[:2] != self.head[:2]

    def require_rules(self, catalog: Catalog | None) -> None:
        if catalog:
            self.rules.require(catalog.summary.basis.origins)
        if self.known_rules:
            self.rules.require(self.known_rules.origins)

    def require_files(self, catalog: Catalog | None) -> None:
        """People remove their last document, but seldom several at once and nothing else."""
        if self.listing.stamps or not catalog or catalog.summary.basis == self.basis:
            return
        entries = catalog.entries.values()
        count = sum(e.indexed and not e.digest.startswith(DIGEST_PREFIX) for e in entries)
        if count > 1:
            raise YoujuError(
                "EMPTY_KNOWLEDGE",
                "The knowledge folder is suddenly empty. Is its drive mounted? The index was kept. "
                "If the documents were removed on purpose, run `youju index --allow-empty`.",
                "知识文件夹突然变空了，请确认其所在的磁盘已挂载。索引已保留。"
                "如果是有意删除了全部文档，请运行 `youju index --allow-empty`。",
            )

    def forget_scans(self) -> None:
        """Erase the recognised text of files that have gone."""
        if (cache := self.options.ocr_cache) and cache.exists():
            ocr.forget(cache, [self.listing.path_of(source) for source in self.digests])

    def _add_uploads(self) -> dict[str, Upload]:
        """A file of the team's takes precedence."""
        taken = set(self.listing.sources())
        uploads = {s: upload for s, upload in self.store.uploads().items() if s not in taken}
        for source, upload in uploads.items():
            path = partial(self.copies.path, source, upload)
            self.listing.added[source] = Added(path, upload.pin.rests_on if upload.pin else None)
        return uploads


def stamp_of(summary: Summary) -> str:
    """The same for servers that have indexes of their own, and hold the same files closed."""
    basis = summary.basis
    return _hash(basis.contents, basis.rules, list(summary.findings.held))


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
