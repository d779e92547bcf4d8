"""The shared engine. As on SQLite, one transaction writes at a time, so none needs a retry."""

import re
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.conninfo import conninfo_to_dict

from knowledge.errors import YoujuError
from knowledge.language import Message
from tools.store.connection import BUSY_SECONDS, Connection, Row, busy

CONNECT_SECONDS = 3
STATEMENT_SECONDS = 15
_WRITE_LOCK = int.from_bytes(b"YouJ")

_BAD_URL = Message(
    "it must look like postgresql://user:password@host:5432/database, "
    "with signs such as @ / ? % in the password percent-encoded",
    "格式应为 postgresql://用户:密码@主机:5432/数据库，密码中的 @ / ? % 等符号须用百分号编码",
)
_NOT_OURS = Message(
    "its database holds another program's tables, which were left untouched",
    "该数据库中已有其他程序的表，未作任何改动",
)
# A failed connection has no error code, only words, and those may quote a piece of the URL.
_REFUSALS = {
    "password|authentication|pg_hba|role .* does not exist|not permitted to log in": Message(
        "PostgreSQL did not accept its user or password", "PostgreSQL 不接受其中的用户或密码"
    ),
    "database .* does not exist|permission denied for database": Message(
        "its database does not exist, or is closed to this user", "数据库不存在，或此用户无权访问"
    ),
    "certificate|does not support SSL": Message(
        "TLS could not be set up as it asks", "无法按其要求建立 TLS 连接"
    ),
    "(invalid|bad) .*value|invalid port": _BAD_URL,
}


class _Impatient(psycopg.Connection[Row]):
    """A frozen or cut-off server enforces no timeout, so the client keeps one of its own."""

    patience: float = STATEMENT_SECONDS + 1

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        return super().wait(gen, interval, timeout or self.patience)


class PostgresConnection(Connection):
    errors = psycopg.Error
    # At a stricter level the snapshot would date from before the wait for the lock, and miss
    # what its last holder wrote. The level is named because a server may default to another.
    BEGIN_WRITE = (
        f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
    )
    BEGIN_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1"  # Fixes the moment.
    FIND_TABLE = (
        "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = ANY (current_schemas(false))"
    )

    _creating = False

    def __init__(self, url: str) -> None:
        try:
            self._db = _Impatient.connect(
                autocommit=True, cursor_factory=psycopg.RawCursor, **_parameters(url)
            )
        except (psycopg.Error, UnicodeError) as error:
            raise _not_connected(str(error)) from None
        self._db.server_cursor_factory = psycopg.RawServerCursor

    def version(self) -> int:
        """This is asked before each use, so it is where a silent server is found out quickly."""
        self._db.patience = CONNECT_SECONDS
        try:
            return super().version()
        finally:
            self._db.patience = _Impatient.patience

    def verify(self) -> None:
        """The server checks each page as it reads it."""

    def scrub(self) -> None:
        """Old row versions and the log are the server's own to vacuum and recycle."""

    def close(self) -> None:
        self._db.close()

    def _cursor(self, *, streaming: bool = False) -> Any:
        return self._db.cursor("batches" if streaming else "")

    def _dialect(self, sql: str) -> str:
        self._creating = sql.lstrip().startswith("CREATE TABLE")
        return _numbered(sql)

    def _explain(self, error: Exception) -> YoujuError:
        assert isinstance(error, psycopg.Error)
        match error:
            case psycopg.errors.LockNotAvailable() | psycopg.errors.QueryCanceled():
                return busy()
            case psycopg.errors.DuplicateTable():
                return _wrong_url(_NOT_OURS)
            # Without the right to use a schema, PostgreSQL finds none to create in.
            case psycopg.errors.InsufficientPrivilege() | psycopg.errors.InvalidSchemaName() if (
                self._creating
            ):
                return _no_grant()
        if self._db.closed or self._db.info.transaction_status.name == "ACTIVE":
            return _unavailable()
        # The error's detail is left out: it quotes rows.
        reason = error.diag.message_primary or str(error)
        return YoujuError(
            "STORE_FAILED",
            f"PostgreSQL refused the store's query: {reason}.",
            f"PostgreSQL 拒绝了存储的查询：{reason}。",
        )


def connect(url: str) -> Connection:
    db = PostgresConnection(url)
    with db.closed_on_error():
        # The last keeps a frozen client from holding the write lock against all others.
        db.execute(
            f"SET lock_timeout = '{BUSY_SECONDS}s'; SET statement_timeout = '{STATEMENT_SECONDS}s';"
            f"SET idle_in_transaction_session_timeout = '{2 * STATEMENT_SECONDS}s'"
        )
    return db


def _parameters(url: str) -> dict[str, Any]:
    """What the URL says, over our defaults."""
    # With a bare @ or / in the password, libpq would send a piece of it out as a host's name.
    if not re.fullmatch(r"postgres(ql)?://([^@/]*@)?[^@]*", url):
        raise _wrong_url(_BAD_URL)
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise _wrong_url(_BAD_URL) from None
    defaults = {"connect_timeout": CONNECT_SECONDS, "application_name": "youju"}
    return defaults | given | {"client_encoding": "utf8"}


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    """Write each `?` outside quotes as $1, $2 and so on."""
    numbers = count(1)
    return re.sub(r"('[^']*')|\?", lambda found: found[1] or f"${next(numbers)}", sql)


def _not_connected(words: str) -> YoujuError:
    for pattern, cause in _REFUSALS.items():
        if re.search(pattern, words):
            return _wrong_url(cause)
    return busy() if re.search("too many|slots are reserved", words) else _unavailable()


def _wrong_url(cause: Message) -> YoujuError:
    return YoujuError(
        "STORE_SETTINGS",
        f"Check the store's URL ([store] url, or YOUJU_STORE_URL): {cause.en}.",
        f"请检查存储的 URL（[store] url 或 YOUJU_STORE_URL）：{cause.zh}。",
    )


def _no_grant() -> YoujuError:
    grant = "GRANT USAGE, CREATE ON SCHEMA public TO <the user in the store's URL>"
    return YoujuError(
        "STORE_SETTINGS",
        "PostgreSQL does not let this user create the store's tables. As an administrator, "
        f"run this in the store's database: {grant}",
        f"PostgreSQL 不允许此用户创建存储所需的表。请以管理员身份在该数据库中执行：{grant}",
    )


def _unavailable() -> YoujuError:
    return YoujuError(
        "STORE_UNAVAILABLE",
        "The PostgreSQL store does not answer. Check that it is running at the host and port in "
        "[store] url or YOUJU_STORE_URL, then try again.",
        "PostgreSQL 存储没有响应。请确认它正运行在 [store] url 或 YOUJU_STORE_URL "
        "所指的主机和端口上，然后重试。",
    )
