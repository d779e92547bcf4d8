from contextlib import ExitStack, closing

import pytest

from tools.store import Store, StoreSettings, sqlite
from tools.store.store import tables


def _value(column, kind, user, n):
    text = user if column == "user_name" else f"{user}\0据{n}"
    return {"TEXT": text, "BYTEA": text.encode()}.get(kind, n)


@pytest.fixture
def open_store(tmp_path):
    """Opens a store by its folder's name, on SQLite unless given a URL."""
    with ExitStack() as stack:
        yield lambda folder="data", url=None: stack.enter_context(
            closing(Store(tmp_path / folder, StoreSettings(url=url)))
        )


@pytest.fixture
def fill():
    """Gives a user rows in every table, those of later migrations too."""

    def add(store, user, count=1):
        with closing(sqlite.blank()) as schema, store.transaction() as db:
            for table in tables():
                columns = schema.rows("SELECT name, type FROM pragma_table_info(?)", [table])
                rows = [[_value(*column, user, n) for column in columns] for n in range(count)]
                marks = ", ".join("?" * len(columns))
                db.execute_many(f"INSERT INTO {table} VALUES ({marks})", rows)

    return add


@pytest.fixture
def contents():
    return lambda store: {name: set(store.rows(f"SELECT * FROM {name}")) for name in tables()}
