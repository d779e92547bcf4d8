"""A vector for each passage, kept in SQLite beside either engine. Like the index, a cache."""

import json
import sqlite3
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import numpy as np
from filelock import FileLock

from knowledge.errors import YoujuError
from knowledge.index.catalog import Entry
from knowledge.index.engine import Snapshot, stored_passages
from knowledge.semantic.models import Embed, headed
from knowledge.semantic.vectors import Vectors
from knowledge.sync import Progress

COMMIT_EVERY = 64  # vectors, so that a kill costs seconds of work
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS documents (
    source TEXT PRIMARY KEY, stamp TEXT NOT NULL, keys TEXT NOT NULL  -- {passage id: vector's key}
);
"""


class Store:
    def __init__(self, home: Path, embed: Embed, identity: str) -> None:
        """`identity` names what `embed` computes. Vectors made under another are replaced."""
        self._path, self._embed, self._identity = home / "vectors.sqlite", embed, identity

    def updated(self, snapshot: Snapshot, progress: Progress | None) -> Vectors:
        """The vectors of just this snapshot's passages. Only texts not seen before are embedded."""
        self._path.parent.mkdir(exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")):
            try:
                return self._update(snapshot, progress)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode not in DAMAGED:
                    raise YoujuError(
                        "INDEX_FAILED",
                        f"Cannot keep the vectors in the data folder: {error}. Check --data-dir.",
                        f"无法在数据文件夹中保存向量：{error}。请检查 --data-dir。",
                    ) from error
            self._path.unlink()
            return self._update(snapshot, progress)

    def _update(self, snapshot: Snapshot, progress: Progress | None) -> Vectors:
        entries = {s: entry for s, entry in snapshot.catalog.entries.items() if entry.passages}
        recipe = self._key(snapshot.catalog.summary.basis.recipe)
        with closing(sqlite3.connect(self._path)) as db:
            db.executescript(_SCHEMA)
            stamps = dict(db.execute("SELECT source, stamp FROM documents"))
            stale = [s for s, entry in entries.items() if stamps.get(s) != _stamp(recipe, entry)]
            for done, source in enumerate(stale, 1):
                entry = entries[source]
                passages = stored_passages(snapshot, source, entry)
                keys = {p.id: self._keep(db, headed(p, p.text)) for p in passages}
                # A file that changed as it was read, here or by the sync, is looked at again.
                settled = entry.digest and len(passages) == entry.passages
                row = source, _stamp(recipe, entry) if settled else "", json.dumps(keys)
                db.execute("REPLACE INTO documents VALUES (?, ?, ?)", row)
                if progress:
                    progress(done, len(stale))
            gone = [(source,) for source in stamps if source not in entries]
            if stale or gone:
                db.executemany("DELETE FROM documents WHERE source = ?", gone)
                db.execute(
                    "DELETE FROM vectors WHERE key NOT IN"
                    " (SELECT value FROM documents, json_each(documents.keys))"
                )
                db.commit()
            return _loaded(db)

    def _keep(self, db: sqlite3.Connection, text: str) -> str:
        key = self._key(text)
        if not db.execute("SELECT 1 FROM vectors WHERE key = ?", (key,)).fetchone():
            vector = self._embed(text).astype("<f2").tobytes()
            added = db.execute("INSERT INTO vectors VALUES (?, ?)", (key, vector))
            if (added.lastrowid or 0) % COMMIT_EVERY == 0:
                db.commit()
        return key

    def _key(self, text: str) -> str:
        return blake2b(ascii((self._identity, text)).encode(), digest_size=12).hexdigest()


def _stamp(recipe: str, entry: Entry) -> str:
    """After OCR a file has the same digest, and more passages."""
    return f"{recipe}{entry.digest}:{entry.passages}:{entry.unrecognised}"


def _loaded(db: sqlite3.Connection) -> Vectors:
    rows = db.execute(
        "SELECT source, passage.key, vector FROM documents, json_each(documents.keys) AS passage"
        " JOIN vectors ON vectors.key = passage.value ORDER BY source"
    ).fetchall()
    sources, ids, vectors = zip(*rows, strict=True) if rows else ((), (), ())
    values = np.frombuffer(b"".join(vectors), "<f2").astype(np.float32)
    return Vectors(sources, ids, values.reshape(len(ids), -1 if ids else 0))
