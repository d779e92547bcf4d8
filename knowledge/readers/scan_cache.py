"""Keeps each recognised page, by its file's digest and by the digest of its own pixels."""

import hashlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS pages (
    path BLOB, file TEXT, page INTEGER, pixels TEXT, scan TEXT, PRIMARY KEY (file, path, page)
);
CREATE INDEX IF NOT EXISTS by_pixels ON pages (pixels);
"""

Word = tuple[float, float, float, float, str]  # after its left, right, top and bottom


class Request(NamedTuple):
    path: Path
    digest: str  # of the file
    page: int  # from 1
    cache: Path


class Scan(NamedTuple):
    """A page, turned upright. Units are pixels; y grows downwards."""

    pixels: str = ""  # their digest
    height: float = 0
    words: Sequence[Word] = ()
    level: Sequence[tuple[float, float, float]] = ()  # ruled lines: where, from and to
    upright: Sequence[tuple[float, float, float]] = ()
    failure: Sequence[str] = ()  # why there is nothing, in English and Chinese


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Cache:
    def __init__(self, path: Path) -> None:
        import sqlite3

        path.touch(mode=0o600)
        self._db = sqlite3.connect(path, timeout=30, isolation_level=None)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def pages(self, path: Path) -> dict[int, Scan]:
        """Those of the file as it is now."""
        query = "SELECT page, scan FROM pages WHERE file = ? AND path = ?"
        rows = self._db.execute(query, (digest_of(path), bytes(path)))
        return {page: Scan(*json.loads(scan)) for page, scan in rows}

    def same_picture(self, pixels: str) -> Scan | None:
        """The page as another file had it, or this one before it was edited or moved."""
        row = self._db.execute("SELECT scan FROM pages WHERE pixels = ?", (pixels,)).fetchone()
        return Scan(*json.loads(row[0])) if row else None

    def put(self, request: Request, scan: Scan) -> None:
        row = (bytes(request.path), request.digest, request.page, scan.pixels, json.dumps(scan))
        self._db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", row)

    def keep_only(self, paths: Collection[Path]) -> None:
        """And of each of them, only the version that was recognised last."""
        kept = set(map(bytes, paths))
        versions = self._db.execute(
            "SELECT path, file FROM pages GROUP BY path, file ORDER BY max(rowid) DESC"
        )
        for path, digest in versions.fetchall():
            if path not in kept:
                self._db.execute("DELETE FROM pages WHERE path = ? AND file = ?", (path, digest))
            kept.discard(path)
