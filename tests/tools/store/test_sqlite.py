import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from knowledge.errors import YoujuError
from tools.store.connection import FILE_NAME
from tools.store.tasks import count_tasks, create_task

posix = pytest.mark.skipif(os.name != "posix", reason="POSIX file modes and deletion")


def test_reading_creates_nothing_and_sees_a_store_made_later(open_store):
    reader = open_store()
    reader.ready()
    assert count_tasks(reader, "ann") == (0, 0)
    assert not reader.data_dir.exists()
    create_task(open_store(), "ann", "r", "review")
    assert count_tasks(reader, "ann") == (1, 1)


@posix
def test_files_are_private_whatever_the_folder_is_called(open_store):
    store = open_store("数据 #1 100%25?")
    create_task(store, "ann", "r", "review")
    assert (store.data_dir / f"{FILE_NAME}-wal").exists()
    assert {path.stat().st_mode & 0o77 for path in [store.data_dir, *store.data_dir.iterdir()]} == {
        0
    }


def foreign(_):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE notes (text)")
        return db.serialize()


DAMAGE = {
    "emptied": lambda data: b"",
    "one byte": lambda data: data[:1],
    "cut inside a page": lambda data: data[:-100],
    "cut at a page": lambda data: data[:-4096],
    "text": lambda data: b"not a db" * 1024,
    "zeros": lambda data: bytes(len(data)),
    "another table's page": lambda data: data[:-4096] + b"\xff" * 4096,
    "foreign": foreign,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_store_is_named_and_never_written_to(open_store, kind):
    with closing(open_store()) as store:
        create_task(store, "ann", "r", "review")
    path = store.data_dir / FILE_NAME
    damaged = DAMAGE[kind](path.read_bytes())
    path.write_bytes(damaged)
    with closing(open_store()) as store:
        for use in (lambda: create_task(store, "ann", "r", "more"), lambda: store.forget("ann")):
            with pytest.raises(YoujuError, match=r"store\.db .* is damaged"):
                use()
    assert path.read_bytes() == damaged
    path.rename(path.with_name("saved"))
    assert create_task(store, "ann", "r", "afresh").id == "T1"


def test_a_store_that_is_damaged_while_open_is_not_written_to(open_store):
    store = open_store()
    create_task(store, "ann", "r", "review")
    path = store.data_dir / FILE_NAME
    os.truncate(path, path.stat().st_size - 100)
    damaged = path.read_bytes()
    with pytest.raises(YoujuError, match="is damaged"):
        store.ready()
    assert path.read_bytes() == damaged


def test_a_data_folder_that_is_a_file_is_a_clear_fault(open_store):
    store = open_store()
    store.data_dir.write_text("mine")
    with pytest.raises(YoujuError, match="data folder"):
        create_task(store, "ann", "r", "review")
    assert store.data_dir.read_text() == "mine"


def test_a_full_disk_loses_nothing_and_recovers(open_store):
    store = open_store()
    create_task(store, "ann", "r", "review")
    with pytest.raises(YoujuError, match="disk is full"), store.transaction() as db:
        db.rows("PRAGMA max_page_count = 1")
        db.execute("UPDATE tasks SET title = ?", ("x" * 100_000,))
    assert create_task(store, "ann", "r", "review").title == "review"


@posix
@pytest.mark.parametrize("whole_folder", [True, False])
def test_nothing_is_written_to_a_file_that_was_deleted(open_store, whole_folder):
    store = open_store()
    create_task(store, "ann", "r", "old")
    if whole_folder:
        shutil.rmtree(store.data_dir)
    else:
        (store.data_dir / FILE_NAME).unlink()
    create_task(open_store(), "ann", "r", "first")
    create_task(store, "ann", "r", "second")
    assert open_store().rows("SELECT title FROM tasks ORDER BY number") == [("first",), ("second",)]


def test_forgotten_text_is_in_no_file_even_while_others_have_it_open(open_store):
    store, other, dice = open_store(), open_store(), random.Random(1)
    with store.transaction() as db:
        for _ in range(3000):  # Mixed at random, so that rows move between pages.
            user = dice.choice(["sesame", "bob"])
            row = (str(dice.random()), user, dice.random(), user * dice.randrange(60))
            db.execute("INSERT INTO recordings VALUES (?, ?, ?, ?)", row)
    other.ready()
    store.forget("sesame")
    written = b"".join(path.read_bytes() for path in store.data_dir.iterdir())
    assert b"bob" in written
    assert b"sesame" not in written


def test_forget_does_not_claim_an_erasure_that_a_reader_holds_up(open_store, monkeypatch):
    monkeypatch.setattr("tools.store.sqlite.BUSY_SECONDS", 0.05)
    store = open_store()
    create_task(store, "ann", "r", "sesame")
    with open_store().snapshot(), pytest.raises(YoujuError, match="busy"):
        store.forget("ann")
    store.forget("ann")
    assert all(b"sesame" not in path.read_bytes() for path in store.data_dir.iterdir())


def test_users_can_be_forgotten_at_the_same_time(open_store):
    def write_and_forget(user):
        for _ in range(10):
            create_task(stores[user], user, "r", "review")
            stores[user].forget(user)
        return count_tasks(stores[user], user).total

    stores = {user: open_store() for user in "abcd"}
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(write_and_forget, stores)) == [0] * 4
