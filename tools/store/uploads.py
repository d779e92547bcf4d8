"""Uploaded files and pinned answers, as rows."""

import json
import os
from typing import Any

from knowledge.uploads.upload import Pin, Upload
from tools.store.store import Store

PIECE = 64 << 10  # bytes in a row, since a backup holds a thousand rows at once
_COLUMNS = "revision, size, readers, opened, added_by, author, created, pin"


class StoredUploads:
    def __init__(self, store: Store) -> None:
        self._store = store

    def uploads(self) -> dict[str, Upload]:
        rows = self._store.rows(f"SELECT source, {_COLUMNS} FROM uploads")
        return {source: _upload(*rest) for source, *rest in rows}

    def content(self, revision: str) -> list[bytes]:
        sql = "SELECT content FROM upload_pieces WHERE revision = ? ORDER BY number"
        return [piece for (piece,) in self._store.rows(sql, (revision,))]

    def replace(self, source: str, old: Upload | None, new: Upload | None, content: bytes) -> bool:
        with self._store.transaction() as db:
            revisions = db.rows("SELECT revision FROM uploads WHERE source = ?", (source,))
            if revisions != ([(old.revision,)] if old else []):
                return False
            if old:
                db.execute("DELETE FROM uploads WHERE source = ?", (source,))
                db.execute("DELETE FROM upload_pieces WHERE revision = ?", (old.revision,))
            if new:
                row = (source, *new[:2], json.dumps(new.readers), *new[3:7], json.dumps(new.pin))
                marks = ", ".join("?" * len(row))
                db.execute(f"INSERT INTO uploads (source, {_COLUMNS}) VALUES ({marks})", row)
                starts = enumerate(range(0, len(content), PIECE))
                db.execute_many(
                    "INSERT INTO upload_pieces (revision, number, content) VALUES (?, ?, ?)",
                    ((new.revision, n, content[start : start + PIECE]) for n, start in starts),
                )
            db.execute("DELETE FROM upload_changes")
            db.execute("INSERT INTO upload_changes (latest) VALUES (?)", (os.urandom(12).hex(),))
        return True


def _upload(revision: str, size: int, readers: str, opened: int, *rest: Any) -> Upload:
    added_by, author, created, pinned = rest
    groups, pin = json.loads(readers), json.loads(pinned)
    access = groups and tuple(groups), bool(opened)
    return Upload(revision, size, *access, added_by, author, created, pin and Pin(*pin))
