"""Brings an index up to date with its folder, reading only the files that changed."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial

from knowledge.access.limits import NO_LIMITS, Limits
from knowledge.errors import YoujuError
from knowledge.index.catalog import OUTDATED, Catalog, Entry
from knowledge.index.engine import Engine, Row, Snapshot, stored_passages
from knowledge.index.rows import Rows
from knowledge.passage import Passage
from knowledge.readers.many_files import read_documents
from knowledge.sync import Changes, Progress, SyncOptions
from knowledge.sync.file_limits import FileLimits
from knowledge.sync.inputs import Inputs
from knowledge.sync.reading import Content, content_of, unreadable


class Sync:
    """One update, of the snapshot `base` or from nothing. The caller holds the engine's lock."""

    def __init__(
        self, inputs: Inputs, catalog: Catalog | None, base: Snapshot | None, options: SyncOptions
    ) -> None:
        if base and base.catalog.summary.basis.recipe != inputs.basis.recipe:
            base = None
        self._inputs, self._listing, self._base = inputs, inputs.listing, base
        self._limits = FileLimits(inputs, catalog, options.opening)
        self._before = base.catalog.entries if base else {}
        self._entries: dict[str, Entry] = {}
        self._unread: list[str] = []
        self._new_limits: dict[str, Limits] = {}  # of files that are otherwise unchanged
        # Pinned answers that rest on a passage, which must wait for its document.
        self._resting = {s: a.rests_on for s, a in self._listing.added.items() if a.rests_on}
        self._bases = set(self._resting.values())
        self._passage_ids: dict[str, set[str]] = {}
        unfinished = {*(base.unfinished if base else ()), *options.reread}
        for source in sorted(inputs.digests, key=lambda source: (source in self._resting, source)):
            self._sort_out(source, source in unfinished)
        self._touched = sorted({*self._before, *inputs.digests, *unfinished} - self._entries.keys())

    def run(self, engine: Engine, progress: Progress | None) -> Changes:
        if self._base and not self._touched:
            summary = self._catalog().summary
            if summary == self._base.catalog.summary:  # only the record was behind
                self._limits.record(summary)
                return Changes()
        with closing(self._rows(progress)) as rows:  # which ends the workers, after an error too
            engine.write(self._touched if self._base else None, rows, self._finish)
        was, now = (
            {source for source in self._touched if source in entries and entries[source].indexed}
            for entries in (self._before, self._entries)
        )
        return Changes(len(now - was), len(now & was), len(was - now))

    def _sort_out(self, source: str, unfinished: bool) -> None:
        entry, base = self._before.get(source), self._resting.get(source)
        digests = self._inputs.digests
        base_moved = base not in self._entries and (base in self._before or base in digests)
        if not entry or entry.digest != digests[source] or unfinished or base_moved:
            self._unread.append(source)
            return
        limits = self._limits.of_indexed(source, entry, partial(self._stored, source))
        if limits == entry.limits:
            self._entries[source] = entry
        else:
            self._new_limits[source] = limits

    def _stored(self, source: str) -> list[Passage]:
        assert self._base
        return stored_passages(self._base, source, self._before[source])

    def _read(self) -> Iterator[tuple[str, Content]]:
        unread = list(self._unread)
        for source in list(self._new_limits):  # a change of rules need not parse a PDF again
            entry, passages = self._before[source], self._stored(source)
            if len(passages) == entry.passages:
                rows = Rows(passages)
                yield source, Content(entry.declared, rows, entry.reason, entry.unrecognised)
            else:
                unread.append(source)
                del self._new_limits[source]
        refused = self._listing.refused
        yield from ((s, Content(reason=refused[s])) for s in unread if s in refused)
        documents = [s for s in unread if s not in refused and s not in self._resting]
        # Those that a rule closes go first, since the others may be copies of them.
        closes = self._limits.rules.closes
        yield from self._parsed([source for source in documents if closes(source)])
        yield from self._parsed([source for source in documents if not closes(source)])
        for source, content in self._parsed([s for s in unread if s in self._resting]):
            yield source, self._rested(source, content)

    def _parsed(self, sources: list[str]) -> Iterator[tuple[str, Content]]:
        files = [(self._listing.path_of(source), source) for source in sources]
        then = partial(content_of, fingerprinted=self._limits.recording)
        for source, read in read_documents(files, self._inputs.options, then):
            content = unreadable(read) if isinstance(read, YoujuError) else read
            if upload := self._inputs.uploads.get(source):
                content = content._replace(declared=upload.limits.narrowed(content.declared))
            yield source, content

    def _rested(self, source: str, content: Content) -> Content:
        """A pinned answer has at most its passage's readers and days, and ends when it changes."""
        pin, base = self._inputs.uploads[source].pin, self._resting[source]
        entry, ids = self._entries.get(base), self._passage_ids.get(base)
        if entry and ids is None:
            ids = self._passage_ids[base] = {passage.id for passage in self._stored(base)}
        declared = content.declared.narrowed(entry.limits if entry else NO_LIMITS)
        if pin and ids and pin.passage_id in ids:
            return content._replace(declared=declared)
        return Content(declared, reason=OUTDATED)

    def _rows(self, progress: Progress | None) -> Generator[list[Row], None, None]:
        total = len(self._unread) + len(self._new_limits)
        for done, (source, content) in enumerate(self._read(), 1):
            declared, rows, reason, unrecognised, _ = content
            limits = self._new_limits.get(source) or self._limits.of_read(source, content)
            if source in self._bases:
                self._passage_ids[source] = {passage.id for passage in rows.passages()}
            yield from rows.batches(source, limits)
            digest = self._inputs.digests[source]
            if source in self._listing.stamps and not self._listing.unchanged([source]):
                digest = ""  # edited since it was hashed, so either text may have been read
            size = rows.count, rows.length
            self._entries[source] = Entry(digest, declared, limits, *size, reason, unrecognised)
            if progress:
                progress(done, total)

    def _finish(self) -> Catalog:
        catalog = self._catalog()
        self._limits.record(catalog.summary)  # before the commit, since the index is only a cache
        return catalog

    def _catalog(self) -> Catalog:
        settled = all(entry.digest for entry in self._entries.values())
        basis = self._inputs.basis if settled else self._inputs.basis._replace(contents="")
        written = self._base.catalog.summary.written if self._base else 0
        written += sum(self._entries[s].passages for s in self._touched if s in self._entries)
        scans = [(s, list(e.unrecognised)) for s, e in self._entries.items() if e.unrecognised]
        findings = self._limits.findings()._replace(scans=sorted(scans))
        return Catalog.of(basis, self._entries, findings, written)
