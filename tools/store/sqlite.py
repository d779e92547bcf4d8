"""The embedded engine: one private file, in write-ahead mode so that readers never wait."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from knowledge.atomic_files import replace_file
from knowledge.errors import YoujuError
from tools.store.connection import BUSY_SECONDS, Connection, busy
from tools.store.migrations import migrate

_APPLICATION_ID = int.from_bytes(b"YouJ")
_PAGE_BYTES = 4096


class SqliteConnection(Connection):
    errors = sqlite3.Error
    BEGIN_WRITE = "BEGIN IMMEDIATE"
    BEGIN_READ = "BEGIN"
    FIND_TABLE = "SELECT 1 FROM sqlite_master WHERE name = ?"

    def __init__(self, path: Path | None) -> None:
        """Open a file that exists, or with no path an empty database in memory."""
        self._path = path
        with self._explained():
            self._db = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )

    def verify(self) -> None:
        if self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise _damaged(self._path)

    def scrub(self) -> None:
        # secure_delete misses the copies that rows leave when they move between pages.
        self.execute("VACUUM")
        # A checkpoint waits for readers and writers by itself, but not for another checkpoint.
        deadline = time.monotonic() + BUSY_SECONDS
        while self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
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
            return _damaged(self._path)
        return _failed(self._path, str(error))


def identify(path: Path) -> int | None:
    """Which file is at the path now, if any: a deleted or replaced one must not be written to."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise _failed(path, error.strerror) from None
    # SQLite would take an emptied file for a new one, and pad a cut page with zeros.
    if status.st_size == 0 or status.st_size % _PAGE_BYTES:
        raise _damaged(path)
    return status.st_ino


def connect(path: Path) -> Connection:
    db = SqliteConnection(path)
    with db.closed_on_error():
        if db.rows("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise _damaged(path)
        for setting in ("synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY"):
            db.execute(f"PRAGMA {setting}")
    return db


def blank() -> Connection:
    """An empty store in memory, to answer reads until something is written."""
    db = SqliteConnection(None)
    migrate(db)
    db.execute("PRAGMA query_only = ON")
    return db


def create(path: Path) -> None:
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
            with closing(SqliteConnection(draft)) as db:
                db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                migrate(db)
                db.rows("PRAGMA journal_mode = WAL")
            replace_file(draft, path)
    except Timeout:
        raise busy() from None
    except OSError as error:
        raise _failed(path, error.strerror) from None


def _damaged(path: Path | None) -> YoujuError:
    name = path.name if path else ""
    return YoujuError(
        "STORE_DAMAGED",
        f"The store {name} in the data folder is damaged, or is not a youju store. It was left "
        f"untouched. Move {name}* somewhere safe, then restore a backup or start afresh.",
        f"数据目录中的存储 {name} 已损坏，或不是 youju 的存储，未作任何改动。"
        f"请把 {name}* 移到别处保存，然后从备份恢复或重新开始。",
    )


def _failed(path: Path | None, reason: str | None) -> YoujuError:
    name = path.name if path else ""
    return YoujuError(
        "STORE_FAILED",
        f"The store {name} could not be used: {reason}. "
        "Check that the data folder can be written to and that its disk has room.",
        f"无法使用存储 {name}：{reason}。请检查数据目录是否可写、磁盘是否还有空间。",
    )
