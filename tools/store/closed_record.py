"""The record of what has been closed, as rows."""

import json
from functools import lru_cache
from typing import Any

from knowledge.access.coverage import PlacedRule
from knowledge.access.limits import Audience, Limits, audience_from
from knowledge.access.record import Amendment, ClosedText, KnownFile, KnownRules
from knowledge.access.rules import Origins
from tools.store.store import Store, digest

_FILE = "digest, stated, carried, cause, fingerprints, present"
_TEXT = "readers, since, digest, fingerprints"


class ClosedRecord:
    def __init__(self, store: Store) -> None:
        self._store = store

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
        files: dict[str, Any] = {
            source: file and _row(file) for source, file in amendment.files.items()
        }
        texts: dict[str, Any] = {
            s: (json.dumps(text.readers), *text[1:]) for s, text in amendment.texts.items()
        }
        with self._store.transaction() as db:
            stamps = db.rows("SELECT stamp FROM known_folders WHERE folder = ?", (folder,))
            if stamps != ([(stamp,)] if stamp else []):
                return False
            db.execute("DELETE FROM known_folders WHERE folder = ?", (folder,))
            head = folder, amendment.stamp, json.dumps(amendment.rules)
            db.execute("INSERT INTO known_folders (folder, stamp, rules) VALUES (?, ?, ?)", head)
            for table, names, rows in (
                ("known_files", _FILE, files),
                ("closed_texts", _TEXT, texts),
            ):
                ids = {source: digest(folder, source) for source in rows}
                db.execute_many(f"DELETE FROM {table} WHERE id = ?", zip(ids.values()))
                marks = ", ".join("?" for _ in names.split(","))
                db.execute_many(
                    f"INSERT INTO {table} (id, folder, source, {names}) VALUES (?, ?, ?, {marks})",
                    ((ids[source], folder, source, *row) for source, row in rows.items() if row),
                )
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
