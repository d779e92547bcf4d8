"""`version-1/` holds a store and its backup, as youju wrote them at commit 8d7021b."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tools.store.backup import restore
from tools.store.migrations import MIGRATIONS
from tools.store.tasks import count_tasks

OLD = Path(__file__).with_name("version-1")
TABLES = "tasks preferences approvals tickets recordings tokens feedback gaps".split()  # noqa: SIM905
ENDED = {"approvals": "state", "tokens": "revoked"}  # by a restore


def assert_all_found(name, store, but=()):
    with closing(sqlite3.connect(f"{(OLD / name).as_uri()}?immutable=1", uri=True)) as old:
        assert old.execute("SELECT version FROM youju_schema").fetchall() == [(1,)]
        for table in TABLES:
            names = old.execute("SELECT name FROM pragma_table_info(?)", [table])
            columns = [column for (column,) in names if (table, column) not in but]
            sql = f"SELECT {', '.join(columns)} FROM {table}"
            rows = set(old.execute(sql))
            assert rows and set(store.rows(sql)) == rows
    assert store.rows("SELECT version FROM youju_schema") == [(len(MIGRATIONS),)]
    assert count_tasks(store, "ann").total == 1


def test_a_store_of_the_first_release_opens_whole(open_store):
    store = open_store()
    store.data_dir.mkdir()
    shutil.copy(OLD / "store.db", store.data_dir)
    assert_all_found("store.db", store)


@pytest.mark.parametrize("name", ["backup.sqlite3", "store.db"])
def test_a_backup_of_the_first_release_is_restored_whole(store, name):
    assert restore(OLD / name, store)[1:] == (1, 1)
    assert_all_found(name, store, but=ENDED.items())
    assert sorted(store.rows("SELECT state FROM approvals")) == [("done",), ("expired",)]
    assert store.rows("SELECT 1 FROM tokens WHERE revoked IS NULL") == []
