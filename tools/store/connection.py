"""What a query may count on, whichever engine is behind it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import closing, contextmanager
from typing import Any, ClassVar

from knowledge.errors import YoujuError

Value = str | bytes | int | float | None
Row = tuple[Any, ...]

FILE_NAME = "store.db"  # of the embedded engine
BUSY_SECONDS = 5.0
BATCH_ROWS = 1000

# PostgreSQL refuses NUL, and neither engine takes a lone surrogate. Replacing them would make
# different names equal, so each is kept as U+FFFF, which is no character, and four hex digits.
_ODD = "[\0\ud800-\udfff\uffff]"
_ESCAPED = "\uffff([0-9a-f]{4})"


class Connection(ABC):
    """Runs SQL with `?` parameters, and turns whatever the driver raises into a YoujuError."""

    errors: ClassVar[type[Exception]]
    BEGIN_WRITE: ClassVar[str]
    BEGIN_READ: ClassVar[str]
    FIND_TABLE: ClassVar[str]

    failure: YoujuError | None = None
    """The last failure, after which nothing may be committed."""
    _has_schema = False

    def execute(self, sql: str, params: Sequence[Value] = ()) -> int:
        """Run one statement and return how many rows it changed."""
        with self._explained():
            return max(0, int(self._run(self._cursor(), sql, params).rowcount))

    def rows(self, sql: str, params: Sequence[Value] = ()) -> list[Row]:
        with self._explained():
            return _loaded(self._run(self._cursor(), sql, params).fetchall())

    def value(self, sql: str, params: Sequence[Value] = ()) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(sql, params)), None)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Value]]) -> None:
        with self._explained():
            self._cursor().executemany(self._dialect(sql), map(_stored, rows))

    def insert(self, table: str, columns: str, *rows: Sequence[Value], conflict: str = "") -> None:
        """`conflict` is what follows ON CONFLICT, for a row that may be there already."""
        sql = f"INSERT INTO {table} ({columns}) VALUES ({placeholders(columns.split(','))})"
        self.execute_many(f"{sql} ON CONFLICT {conflict}" if conflict else sql, rows)

    def batches(self, sql: str) -> Iterator[list[Row]]:
        """Read a result too large to hold at once, inside a transaction."""
        with self._explained(), closing(self._cursor(streaming=True)) as cursor:
            self._run(cursor, sql, ())
            while batch := cursor.fetchmany(BATCH_ROWS):
                yield _loaded(batch)

    @contextmanager
    def atomic(self, *, write: bool) -> Iterator[None]:
        """Writers take turns; a reader sees one moment and holds up nobody.

        After any exception, close the connection: that rolls back even if the server is silent.
        """
        self.execute(self.BEGIN_WRITE if write else self.BEGIN_READ)
        yield
        if self.failure:  # The caller swallowed it; PostgreSQL would drop the work in silence.
            raise self.failure
        self.execute("COMMIT")

    def version(self) -> int:
        """How many migrations the store has had."""
        self._has_schema = self._has_schema or bool(self.rows(self.FIND_TABLE, ("youju_schema",)))
        return (self._has_schema and self.value("SELECT MAX(version) FROM youju_schema")) or 0

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def is_current(self, *, create: bool) -> bool:
        """Whether it reaches the store that a new connection would."""
        return True

    @abstractmethod
    def verify(self) -> None:
        """Look for damage in the whole store, where the engine does not do so itself."""

    @abstractmethod
    def scrub(self) -> None:
        """Remove what deleted rows left behind, as far as a client can."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _cursor(self, *, streaming: bool = False) -> Any: ...

    @abstractmethod
    def _explain(self, error: Exception) -> YoujuError: ...

    def _dialect(self, sql: str) -> str:
        return sql

    def _run(self, cursor: Any, sql: str, params: Sequence[Value]) -> Any:
        return cursor.execute(self._dialect(sql), _stored(params))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self.errors as error:
            self.failure = self._explain(error)
            raise self.failure from None


def placeholders(values: Sized) -> str:
    """A `?` for each. PostgreSQL takes no empty list."""
    return ", ".join("?" * len(values)) or "NULL"


def busy() -> YoujuError:
    return YoujuError(
        "STORE_BUSY",
        "The store is busy with other work. Try again in a moment.",
        "存储正忙于其他操作，请稍后重试。",
    )


def _stored(params: Sequence[Value]) -> list[Value]:
    return [_stored_value(value) for value in params]


def _stored_value(value: Value) -> Value:
    if isinstance(value, str) and not value.isprintable():
        return re.sub(_ODD, lambda odd: f"\uffff{ord(odd[0]):04x}", value)
    return int(value) if isinstance(value, bool) else value


def _loaded(rows: Iterable[Row]) -> list[Row]:
    return [tuple(map(_loaded_value, row)) for row in rows]


def _loaded_value(value: Value) -> Value:
    if isinstance(value, str) and "\uffff" in value:
        return re.sub(_ESCAPED, lambda escaped: chr(int(escaped[1], 16)), value)
    return value
