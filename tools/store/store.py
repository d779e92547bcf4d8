"""One store for all threads: its settings, its pool of connections and its transactions."""

import hashlib
import json
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pydantic import ConfigDict, Field

from knowledge.errors import YoujuError, needs_extra
from knowledge.validation import Strict
from tools.store.connection import BUSY_SECONDS, FILE_NAME, Connection, Row, Value, busy
from tools.store.migrations import migrate

MAX_CONNECTIONS = 8


class StoreSettings(Strict):
    """The `[store]` table. With no `url` here or in the environment, the store is SQLite."""

    model_config = ConfigDict(hide_input_in_errors=True)

    url: str | None = Field(default_factory=lambda: os.getenv("YOUJU_STORE_URL"), repr=False)


class Store:
    """Opens nothing until it is used. Every method may block, and fails with a YoujuError."""

    def __init__(self, data_dir: Path, settings: StoreSettings) -> None:
        self.data_dir, self._path = data_dir, data_dir / FILE_NAME
        self._url = (settings.url or "").strip()
        self._idle: list[Connection] = []
        self._slots = threading.BoundedSemaphore(MAX_CONNECTIONS)
        # Writers queue here, where waiting holds no connection and needs no polling.
        self._writer = threading.BoundedSemaphore(1)
        self._verified = False

    def exists(self) -> bool:
        """False for an embedded store that nothing has been written to yet."""
        return bool(self._url) or os.path.lexists(self._path)

    def rows(self, sql: str, params: Sequence[Value] = ()) -> list[Row]:
        """One read. It sees all that was committed, waits for no writer and creates no file."""
        with self._borrow(create=False) as db:
            return db.rows(sql, params)

    def execute(self, sql: str, params: Sequence[Value] = ()) -> int:
        """One write, as a transaction of its own. Returns how many rows it changed."""
        with self.transaction() as db:
            return db.execute(sql, params)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """The only writer, across processes, until the block ends. Keep it short; don't nest."""
        with _turn(self._writer), self._borrow(create=True) as db:
            if not self._verified:  # Writing to a damaged file would lose what can be saved.
                db.verify()
                self._verified = True
            with db.atomic(write=True):
                yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Many reads of one moment, from a store that was checked for damage."""
        with self._borrow(create=False) as db, db.atomic(write=False):
            db.verify()
            yield db

    def ready(self) -> None:
        """Raise the YoujuError that a request would meet now, if any."""
        with self._borrow(create=False):
            pass

    def verify(self) -> None:
        """Look for damage in the whole store, which reading a part of it may not meet."""
        with self._borrow(create=False) as db:
            db.verify()

    def forget(self, user: str) -> None:
        """Erase a user's rows. Tokens stay: they are access, not data, and are revoked apart."""
        with self.transaction() as db:
            for table, columns in tables().items():
                if "user_name" in columns and table != "tokens":
                    db.execute(f"DELETE FROM {table} WHERE user_name = ?", (user,))
        with _turn(self._writer), self._borrow(create=True) as db:
            db.scrub()

    def close(self) -> None:
        """Close the idle connections. The store opens again if it is used."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _borrow(self, *, create: bool) -> Iterator[Connection]:
        with _turn(self._slots):
            db = self._reuse(create=create) or self._connect(create=create)
            try:
                with db.closed_on_error():
                    yield db
            finally:
                if db.failure and db.failure.code == "STORE_DAMAGED":
                    self._verified = False
            self._idle.append(db)

    def _reuse(self, *, create: bool) -> Connection | None:
        """An idle connection, if it still reaches the same store, at a version that we know."""
        try:
            db = self._idle.pop()
        except IndexError:
            return None
        try:
            is_current = db.is_current(create=create)
        except YoujuError:  # Closing it would write the log into a file that is damaged.
            self._idle.append(db)
            raise
        if is_current:
            # After a YoujuError, connecting afresh either mends its cause or reports it.
            with suppress(YoujuError), db.closed_on_error():
                migrate(db)
                return db
        db.close()
        self.close()
        self._verified = False
        return None

    def _connect(self, *, create: bool) -> Connection:
        if self._url:
            with needs_extra("postgres"):
                from tools.store import postgres
            db = postgres.connect(self._url)
        else:
            from tools.store import sqlite

            db = sqlite.connect(self._path, create=create)
        with db.closed_on_error():
            migrate(db)
        return db


def tables() -> dict[str, list[str]]:
    """The tables of data that the migrations make, with their columns."""
    from tools.store import sqlite

    with closing(sqlite.blank()) as db:
        names = db.rows("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
        return {
            name: [column for (column,) in db.rows("SELECT name FROM pragma_table_info(?)", [name])]
            for (name,) in names
            if name != "youju_schema"
        }


def digest(*parts: object) -> str:
    """A short key for JSON values of any size, since PostgreSQL indexes only about 2,700 bytes."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@contextmanager
def _turn(semaphore: threading.Semaphore) -> Iterator[None]:
    if not semaphore.acquire(timeout=BUSY_SECONDS):
        raise busy()
    try:
        yield
    finally:
        semaphore.release()
