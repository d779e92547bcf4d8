"""The default engine: tantivy, in the data folder.

Each rebuild gets a folder of its own. The file `current` names the one in use, with the size and
time of each of its files and the catalog. An index that differs from that record is damaged.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import tantivy
from pydantic_core import from_json, to_json

from knowledge.atomic_files import write_file
from knowledge.errors import YoujuError
from knowledge.index import checksummed
from knowledge.index.catalog import Catalog
from knowledge.index.embedded.search import SCHEMA, EmbeddedSnapshot
from knowledge.index.engine import Batches, Finish, Row, Snapshot

# Bytes that a writer fills before it writes a segment. With fewer, 100,000 passages would make
# enough segments for a merge, which adds a fifth to the first index.
HEAP = 180_000_000


class Embedded:
    def __init__(self, home: Path) -> None:
        self._home, self._current = home, home / "current"
        self._opened: tuple[object, Snapshot] | None = None  # after what `current` held then

    def open(self) -> tuple[Catalog | None, Snapshot | None]:
        folder, seal, record = current = self._read()
        if self._opened and self._opened[0] == current:
            snapshot = self._opened[1]
            if _intact(folder, seal) and not snapshot.outdated():
                return snapshot.catalog, snapshot
        catalog, self._opened = Catalog.parse(record), None
        try:
            if catalog and _intact(folder, seal):
                searcher = tantivy.Index.open(str(folder)).searcher()
                segments = from_json((folder / "meta.json").read_bytes())["segments"]
                slots = sum(segment["max_doc"] for segment in segments)
                if _intact(folder, seal):  # else a sync committed while it was being opened
                    snapshot = EmbeddedSnapshot(catalog, searcher, slots, self._condemn)
                    self._opened = current, snapshot
                    return catalog, snapshot
        except (OSError, ValueError):
            pass
        return catalog, None

    def lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # 40 ms that a question on an unchanged folder is spared

        return FileLock(self._home / "lock")

    def write(self, replacing: Sequence[str] | None, rows: Batches, finish: Finish) -> None:
        folder = self._read()[0]
        self._sweep(folder)
        if replacing is None:
            folder = self._home / f"passages-{os.urandom(4).hex()}"
            folder.mkdir()
        try:
            catalog = _write(folder, replacing or (), rows, finish)
            seal = {path.name: _mark(path) for path in folder.glob("[!.]*")}
            head = to_json([folder.name, seal])
            write_file(self._current, checksummed.pack(head, bytes(catalog)))
        finally:
            self._sweep(self._read()[0])

    def ready(self) -> None:
        """It is in this process, and so never down."""

    def close(self) -> None:
        self._opened = None  # a snapshot's files close with it

    def _read(self) -> tuple[Path, dict[str, list[int]], bytes]:
        head, record = checksummed.unpack(checksummed.load(self._current)) or (b'["none", {}]', b"")
        name, seal = from_json(head)
        return self._home / name, seal, record

    def _sweep(self, kept: Path) -> None:
        for path in self._home.glob("passages-*"):
            if path != kept:  # Windows keeps one that is open, until next time
                shutil.rmtree(path, ignore_errors=True)

    def _condemn(self) -> None:
        """Have the next sync rebuild the index."""
        (self._read()[0] / "meta.json").unlink(missing_ok=True)


def _write(folder: Path, replacing: Sequence[str], rows: Batches, finish: Finish) -> Catalog:
    with _reporting():
        writer = tantivy.Index(SCHEMA, str(folder)).writer(HEAP, num_threads=1)
        for source in replacing:
            writer.delete_documents_by_term("source", source)
    try:
        for batch in rows:
            with _reporting():
                for row in batch:
                    writer.add_document(_document(row))
        catalog = finish()
        with _reporting():
            writer.commit()
        return catalog
    finally:
        with _reporting():
            writer.wait_merging_threads()  # also gives up tantivy's own lock


def _document(row: Row) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("terms", row.terms)
    document.add_text("id", row.id)
    document.add_text("source", row.source)
    document.add_integer("audience", row.audience)
    document.add_integer("effective", row.effective)
    document.add_integer("expires", row.expires)
    document.add_integer("order", row.order)
    document.add_bytes("passage", row.passage)
    return document


def _mark(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _intact(folder: Path, seal: dict[str, list[int]]) -> bool:
    try:
        return all(_mark(folder / name) == mark for name, mark in seal.items())
    except OSError:
        return False


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # how tantivy reports everything, a full disk included
        raise YoujuError(
            "INDEX_FAILED",
            "The index could not be written. Check the space and permissions of the data folder.",
            "无法写入索引。请检查数据文件夹的剩余空间和权限。",
        ) from error
