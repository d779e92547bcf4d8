"""Bring an index up to date with its folder, reading only the files that changed."""

from collections.abc import Iterator
from functools import partial

from knowledge.access.limits import NO_LIMITS, Limits
from knowledge.index.batches import Batches, batches_of
from knowledge.index.catalog import OUTDATED, Catalog, Entry
from knowledge.index.engine import Engine, Snapshot, Writer, stored_passages
from knowledge.index.rows import restored, stored
from knowledge.passage import Passage
from knowledge.readers import Document
from knowledge.readers.many_files import read_documents
from knowledge.sync.inputs import Survey
from knowledge.sync.labelling import Labeller
from knowledge.sync.options import Changes, Progress, SyncOptions
from knowledge.sync.reading import Read, interpreted


class Sync:
    """One update, of the snapshot `base` or from nothing. The caller holds the engine's lock."""

    def __init__(
        self, survey: Survey, catalog: Catalog | None, base: Snapshot | None, orders: SyncOptions
    ) -> None:
        if base and base.catalog.summary.basis.recipe != survey.basis.recipe:
            base = None
        self._survey, self._listing, self._base = survey, survey.listing, base
        self._labeller = Labeller(survey, catalog, orders.opening)
        self._before = base.catalog.entries if base else {}
        self._entries: dict[str, Entry] = {}
        self._unread: list[str] = []
        self._relabelled: dict[str, Limits] = {}
        # Pinned answers that rest on a passage, which must wait for its document.
        self._resting = {s: a.rests_on for s, a in self._listing.added.items() if a.rests_on}
        self._bases = set(self._resting.values())
        self._passage_ids: dict[str, set[str]] = {}
        unfinished = {*(base.unfinished if base else ()), *orders.reread}
        for source in sorted(survey.digests, key=lambda source: (source in self._resting, source)):
            self._sort_out(source, source in unfinished)
        self._touched = sorted({*self._before, *survey.digests, *unfinished} - self._entries.keys())

    def run(self, engine: Engine, progress: Progress | None) -> Changes:
        if self._base and not self._touched:
            catalog = self._catalog(settled=True)
            if catalog.summary == self._base.catalog.summary:  # only the record was behind
                self._labeller.record(catalog.summary)
                return Changes()
        total, settled = len(self._unread) + len(self._relabelled), True
        with engine.writer(self._touched if self._base else None) as writer:
            for done, read in enumerate(self._read(), 1):
                entry = self._write(writer, read)
                if read.source in self._listing.stamps and not self._listing.holds([read.source]):
                    # Edited since it was hashed: either text may have been read.
                    entry, settled = entry._replace(digest=""), False
                self._entries[read.source] = entry
                if progress:
                    progress(done, total)
            catalog = self._catalog(settled)
            self._labeller.record(catalog.summary)  # first, since the index is only a cache
            writer.commit(catalog)
        was, now = (
            {source for source in self._touched if source in entries and entries[source].indexed}
            for entries in (self._before, self._entries)
        )
        return Changes(len(now - was), len(now & was), len(was - now))

    def _sort_out(self, source: str, unfinished: bool) -> None:
        entry, base = self._before.get(source), self._resting.get(source)
        digests = self._survey.digests
        base_moved = base not in self._entries and (base in self._before or base in digests)
        if not entry or entry.digest != digests[source] or unfinished or base_moved:
            self._unread.append(source)
            return
        passages = partial(self._stored, source)
        limits = self._labeller.limits(
            source, entry.declared, entry.indexed, passages, reread=False
        )
        if limits == entry.limits:
            self._entries[source] = entry
        else:
            self._relabelled[source] = limits

    def _stored(self, source: str) -> list[Passage]:
        assert self._base
        return stored_passages(self._base, source, self._before[source])

    def _read(self) -> Iterator[Read]:
        unread = list(self._unread)
        for source in list(self._relabelled):  # a change of rules need not parse a PDF again
            entry, passages = self._before[source], self._stored(source)
            if len(passages) == entry.passages:
                content = batches_of(Document(passages, unrecognised=entry.unrecognised))
                yield Read(source, entry.declared, content, entry.reason)
            else:
                unread.append(source)
                del self._relabelled[source]
        refused = self._listing.refused
        yield from (Read(s, NO_LIMITS, reason=refused[s]) for s in unread if s in refused)
        documents = [s for s in unread if s not in refused and s not in self._resting]
        for sources in self._labeller.in_turn(documents):
            yield from self._parsed(sources)
        yield from map(self._rested, self._parsed([s for s in unread if s in self._resting]))

    def _parsed(self, sources: list[str]) -> Iterator[Read]:
        files = [(self._listing.path_of(source), source) for source in sources]
        for source, document in read_documents(files, self._survey.options, batches_of):
            read = interpreted(source, document)
            if upload := self._survey.uploads.get(source):
                read = read._replace(declared=upload.limits.narrowed(read.declared))
            yield read

    def _rested(self, read: Read) -> Read:
        """A pinned answer has at most its passage's readers and days, and ends when it changes."""
        pin, base = self._survey.uploads[read.source].pin, self._resting[read.source]
        entry, ids = self._entries.get(base), self._passage_ids.get(base)
        if entry and ids is None:
            ids = self._passage_ids[base] = {passage.id for passage in self._stored(base)}
        declared = read.declared.narrowed(entry.limits if entry else NO_LIMITS)
        if pin and ids and pin.passage_id in ids:
            return read._replace(declared=declared)
        return Read(read.source, declared, reason=OUTDATED)

    def _write(self, writer: Writer, read: Read) -> Entry:
        source, declared, content, reason = read
        readable = bool(content.first.rows or not reason)
        limits = self._relabelled.get(source) or self._labeller.limits(
            source, declared, readable, partial(_passages, content), reread=True
        )
        count = length = 0
        for batch in content.each():
            if source in self._bases:
                self._passage_ids.setdefault(source, set()).update(row[0] for row in batch.rows)
            writer.add(batch.rows, limits)
            count, length = count + len(batch.rows), length + batch.length
        digest = self._survey.digests[source]
        return Entry(digest, declared, limits, count, length, reason, content.first.unrecognised)

    def _catalog(self, settled: bool) -> Catalog:
        basis = self._survey.basis if settled else self._survey.basis._replace(contents="")
        written = self._base.catalog.summary.written if self._base else 0
        written += sum(self._entries[s].passages for s in self._touched if s in self._entries)
        scans = [(s, list(e.unrecognised)) for s, e in self._entries.items() if e.unrecognised]
        findings = self._labeller.findings()._replace(scans=sorted(scans))
        return Catalog.of(basis, self._entries, findings, written)


def _passages(content: Batches) -> list[Passage]:
    rows = (row for batch in content.each() for row in batch.rows)
    return [restored(list(stored(row, NO_LIMITS))) for row in rows]
