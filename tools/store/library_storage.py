"""What the library keeps in the store, as rows: the record of what was closed, and uploads."""

import json
import os
from functools import lru_cache
from typing import Any

from knowledge.access.coverage import PlacedRule
from knowledge.access.limits import Audience, Limits, audience_from
from knowledge.access.record import Amendment, ClosedText, KnownFile, KnownRules
from knowledge.access.rules import Origins
from knowledge.sync.storage import Head
from knowledge.uploads.upload import Pin, Upload
from tools.store.store import Store, digest

PIECE = 64 << 10  # bytes in a row, since a backup holds a thousand rows at once

_FILE = "digest, stated, carried, cause, fingerprints, present"
_TEXT = "readers, since, digest, fingerprints"
_UPLOAD = "revision, size, readers, opened, added_by, author, created, pin"
_HEAD = """
SELECT (SELECT stamp FROM known_folders WHERE folder = ?),
    (SELECT MAX(latest) FROM upload_changes),
    (SELECT COUNT(*) FROM known_folders)
"""


class LibraryStorage:
    def __init__(self, store: Store) -> None:
        self._store = store

    def head(self, folder: str) -> Head:
        for stamp, uploads, folders in self._rows(_HEAD, folder):
            return Head(stamp, uploads, folders > 0)
        return Head()

    def known_rules(self, folder: str) -> KnownRules | None:
        for (text,) in self._rows("SELECT rules FROM known_folders WHERE folder = ?", folder):
            matched, origins = json.loads(text)
            rules = [
                PlacedRule(match, Limits(audience_from(limits[0]), *limits[1:]), *rest)
                for match, limits, *rest in matched
            ]
            return KnownRules(rules, Origins(*origins))
        return None

    def known_files(self, folder: str) -> dict[str, KnownFile]:
        rows = self._rows(f"SELECT source, {_FILE} FROM known_files WHERE folder = ?", folder)
        return {source: _file(*rest) for source, *rest in rows}

    def open_files(self) -> list[KnownFile]:
        sql = f"SELECT {_FILE} FROM known_files WHERE stated = '[]' AND carried = '[]'"
        return [_file(*row) for row in self._rows(sql)]

    def closed_texts(self) -> dict[tuple[str, str], ClosedText]:
        rows = self._rows(f"SELECT folder, source, {_TEXT} FROM closed_texts")
        return {
            (folder, source): ClosedText(_audience(readers), *rest)
            for folder, source, readers, *rest in rows
        }

    def amend(self, folder: str, stamp: str | None, amendment: Amendment) -> bool:
        files = {source: _row(file) if file else () for source, file in amendment.files.items()}
        texts = {s: (json.dumps(text.readers), *text[1:]) for s, text in amendment.texts.items()}
        with self._store.transaction() as db:
            if db.value("SELECT stamp FROM known_folders WHERE folder = ?", (folder,)) != stamp:
                return False
            db.execute("DELETE FROM known_folders WHERE folder = ?", (folder,))
            head = folder, amendment.stamp, json.dumps(amendment.rules)
            db.insert("known_folders", "folder, stamp, rules", head)
            for table, names, rows in ("known_files", _FILE, files), ("closed_texts", _TEXT, texts):
                ids = {source: digest(folder, source) for source in rows}
                db.execute_many(f"DELETE FROM {table} WHERE id = ?", zip(ids.values()))
                kept = ((ids[source], folder, source, *row) for source, row in rows.items() if row)
                db.insert(table, f"id, folder, source, {names}", *kept)
        return True

    def uploads(self) -> dict[str, Upload]:
        rows = self._rows(f"SELECT source, {_UPLOAD} FROM uploads")
        return {source: _upload(*rest) for source, *rest in rows}

    def content(self, revision: str) -> list[bytes]:
        sql = "SELECT content FROM upload_pieces WHERE revision = ? ORDER BY number"
        return [piece for (piece,) in self._rows(sql, revision)]

    def replace(self, source: str, old: Upload | None, new: Upload | None, content: bytes) -> bool:
        with self._store.transaction() as db:
            revision = db.value("SELECT revision FROM uploads WHERE source = ?", (source,))
            if revision != (old and old.revision):
                return False
            db.execute("DELETE FROM uploads WHERE source = ?", (source,))
            db.execute("DELETE FROM upload_pieces WHERE revision = ?", (revision,))
            if new:
                row = (source, *new[:2], json.dumps(new.readers), *new[3:7], json.dumps(new.pin))
                db.insert("uploads", f"source, {_UPLOAD}", row)
                for number, start in enumerate(range(0, len(content), PIECE)):
                    piece = new.revision, number, content[start : start + PIECE]
                    db.insert("upload_pieces", "revision, number, content", piece)
            db.execute("DELETE FROM upload_changes")
            db.insert("upload_changes", "latest", [os.urandom(12).hex()])
        return True

    def _rows(self, sql: str, *params: str) -> list[tuple[Any, ...]]:
        return self._store.rows(sql, params) if self._store.exists() else []


def _row(file: KnownFile) -> tuple[Any, ...]:
    readers = json.dumps(file.stated), json.dumps(file.carried)
    return file.digest, *readers, file.cause or "", file.fingerprints, file.present


def _file(digest: str, stated: str, carried: str, *rest: Any) -> KnownFile:
    cause, fingerprints, present = rest
    readers = _audience(stated), _audience(carried)
    return KnownFile(digest, *readers, cause or None, fingerprints, bool(present))


@lru_cache(maxsize=1024)
def _audience(text: str) -> Audience:
    return audience_from(json.loads(text))


def _upload(revision: str, size: int, readers: str, opened: int, *rest: Any) -> Upload:
    added_by, author, created, pinned = rest
    groups, pin = json.loads(readers), json.loads(pinned)
    access = groups and tuple(groups), bool(opened)
    return Upload(revision, size, *access, added_by, author, created, pin and Pin(*pin))
