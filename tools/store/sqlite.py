"""The embedded engine: one private file, in write-ahead mode so that readers never wait."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from knowledge.atomic_files import replace_file
from knowledge.errors import YoujuError
from tools.store.connection import BUSY_SECONDS, FILE_NAME, Connection, busy
from tools.store.migrations import migrate

_APPLICATION_ID = int.from_bytes(b"YouJ")
_PAGE_BYTES = 4096


class SqliteConnection(Connection):
    errors = sqlite3.Error
    BEGIN_WRITE = "BEGIN IMMEDIATE"
    BEGIN_READ = "BEGIN"
    FIND_TABLE = "SELECT 1 FROM sqlite_master WHERE name = ?"

    def __init__(self, path: Path, file: int | None) -> None:
        """Open the `file` that is at the path. With none, an empty database in memory stands in."""
        self._path, self._file = path, file
        uri = ":memory:" if file is None else f"{path.absolute().as_uri()}?mode=rw"
        with self._explained():
            self._db = sqlite3.connect(
                uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )

    def is_current(self, *, create: bool) -> bool:
        """A file that was deleted or replaced must not be written to."""
        return _identify(self._path) == self._file and not (create and self._file is None)

    def verify(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise _damaged()

    def scrub(self) -> None:
        # secure_delete misses the copies that rows leave when they move between pages.
        self.execute("VACUUM")
        # A checkpoint waits for readers and writers by itself, but not for another checkpoint.
        deadline = time.monotonic() + BUSY_SECONDS
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                raise busy()
            time.sleep(0.01)

    def close(self) -> None:
        # A cursor that a traceback still holds would keep the transaction, and its lock, alive.
        with suppress(sqlite3.Error):
            self._db.rollback()
        self._db.close()

    def _cursor(self, *, streaming: bool = False) -> sqlite3.Cursor:
        return self._db.cursor()

    def _explain(self, error: Exception) -> YoujuError:
        # The driver's own errors have no code; the one that data can cause is text in bad UTF-8.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
            return busy()
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or (
            not code and isinstance(error, sqlite3.OperationalError)
        ):
            return _damaged()
        return _failed(str(error))


def connect(path: Path, *, create: bool) -> Connection:
    if create and _identify(path) is None:
        _create(path)
    if (file := _identify(path)) is None:
        return blank(path)
    db = SqliteConnection(path, file)
    with db.closed_on_error():
        if db.value("PRAGMA application_id") != _APPLICATION_ID:
            raise _damaged()
        for setting in ("synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY"):
            db.execute(f"PRAGMA {setting}")
    return db


def blank(path: Path = Path(FILE_NAME)) -> Connection:
    """An empty store in memory, to answer reads until something is written."""
    db = SqliteConnection(path, None)
    migrate(db)
    db.execute("PRAGMA query_only = ON")
    return db


def _identify(path: Path) -> int | None:
    """Which file is at the path now, if any."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise _failed(error.strerror) from None
    # SQLite would take an emptied file for a new one, and pad a cut page with zeros.
    if status.st_size == 0 or status.st_size % _PAGE_BYTES:
        raise _damaged()
    return status.st_ino


def _create(path: Path) -> None:
    """Make the file under another name and move it into place, so nobody sees half of it."""
    from filelock import FileLock, Timeout

    draft = path.with_name(f"{path.name}.new")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=BUSY_SECONDS, mode=0o600):
            if path.exists():
                return
            # A log left by a deleted file would be replayed into the new one.
            for stale in (draft, f"{draft}-journal", f"{path}-wal", f"{path}-shm"):
                Path(stale).unlink(missing_ok=True)
            draft.touch(mode=0o600)
            with closing(SqliteConnection(draft, draft.stat().st_ino)) as db:
                db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                migrate(db)
                db.rows("PRAGMA journal_mode = WAL")
            replace_file(draft, path)
    except Timeout:
        raise busy() from None
    except OSError as error:
        raise _failed(error.strerror) from None


def _damaged() -> YoujuError:
    return YoujuError(
        "STORE_DAMAGED",
        f"The store {FILE_NAME} in the data folder is damaged, or is not a youju store. It was "
        f"left untouched. Move {FILE_NAME}* somewhere safe, then restore a backup or start afresh.",
        f"数据目录中的存储 {FILE_NAME} 已损坏，或不是 youju 的存储，未作任何改动。"
        f"请把 {FILE_NAME}* 移到别处保存，然后从备份恢复或重新开始。",
    )


def _failed(reason: str | None) -> YoujuError:
    return YoujuError(
        "STORE_FAILED",
        f"The store {FILE_NAME} could not be used: {reason}. "
        "Check that the data folder can be written to and that its disk has room.",
        f"无法使用存储 {FILE_NAME}：{reason}。请检查数据目录是否可写、磁盘是否还有空间。",
    )
