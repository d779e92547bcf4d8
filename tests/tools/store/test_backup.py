"""Copying, and backups, which are copies to and from a file."""

import os
import shutil

import pytest

from knowledge.errors import YoujuError
from tools.store import migrations
from tools.store.backup import backup, copy_store, restore
from tools.store.connection import FILE_NAME, Connection
from tools.store.store import tables
from tools.store.tasks import count_tasks, create_task


@pytest.fixture
def source(open_store, fill, monkeypatch):
    monkeypatch.setattr("tools.store.connection.BATCH_ROWS", 2)
    source = open_store("source")
    fill(source, "ann", 5)
    return source


@pytest.fixture
def saved(source, tmp_path):
    backup(source, tmp_path / "saved.db")
    return tmp_path / "saved.db"


def test_a_copy_is_whole_and_carries_on_where_the_source_was(source, store, contents):
    task = create_task(source, "bob", "r", "review")
    assert copy_store(source, store) == dict.fromkeys(tables(), 5) | {"tasks": 6}
    assert contents(store) == contents(source)
    assert create_task(store, "bob", "r", "review") == task
    assert create_task(store, "bob", "r", "next").id == "T2"


def test_a_target_with_data_is_refused(source, saved, store, contents):
    create_task(store, "bob", "r", "mine")
    before = contents(store)
    for write in (copy_store, lambda _, target: restore(saved, target)):
        with pytest.raises(YoujuError, match=r"already holds data \(tasks\)"):
            write(source, store)
    with pytest.raises(YoujuError, match="already holds data"):
        copy_store(store, store)
    assert contents(store) == before


def test_a_copy_that_fails_late_leaves_the_target_empty(source, store, contents):
    with source.transaction() as db:
        db.execute("DROP TABLE gaps")
    with pytest.raises(YoujuError, match="gaps"):
        copy_store(source, store)
    assert not any(contents(store).values())


def test_a_backup_is_one_moment_and_holds_up_no_writer(
    store, open_store, fill, contents, tmp_path, monkeypatch
):
    fill(store, "ann", 3)
    before = contents(store)
    batches = Connection.batches

    def interrupted(db, sql):
        fill(store, sql)
        return batches(db, sql)

    path = tmp_path / "backups" / "today.db"
    with monkeypatch.context() as patch:
        patch.setattr(Connection, "batches", interrupted)
        assert backup(store, path) == dict.fromkeys(tables(), 3)
    assert list(path.parent.iterdir()) == [path]
    assert os.name != "posix" or path.stat().st_mode & 0o77 == 0
    restore(path, open_store("restored"))
    assert contents(open_store("restored")) == before != contents(store)


def test_an_older_backup_is_restored_and_not_changed(source, saved, store, contents, monkeypatch):
    before = saved.read_bytes()
    step = "ALTER TABLE tasks ADD COLUMN note TEXT DEFAULT 'new'"
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, step])
    restore(saved, store)
    assert contents(store) == contents(source)
    assert saved.read_bytes() == before


def test_a_stores_own_file_is_restored_with_its_log(source, open_store, tmp_path):
    shutil.copytree(source.data_dir, tmp_path / "crashed")
    restore(tmp_path / "crashed" / FILE_NAME, open_store())
    assert count_tasks(open_store(), "ann").total == 5


def test_a_backup_replaces_no_file(source, saved):
    saved.write_text("precious")
    with pytest.raises(YoujuError, match="already exists"):
        backup(source, saved)
    assert saved.read_text() == "precious"


def test_a_failed_backup_leaves_no_file(open_store, tmp_path):
    store = open_store()
    store.data_dir.mkdir()
    (store.data_dir / FILE_NAME).write_text("damaged")
    with pytest.raises(YoujuError, match="damaged"):
        backup(store, tmp_path / "backups" / "today.db")
    assert not list((tmp_path / "backups").iterdir())


@pytest.mark.parametrize("kept", [0, 100, 8192, -4096])
def test_a_cut_or_missing_backup_is_named(saved, open_store, kept):
    saved.write_bytes(saved.read_bytes()[:kept])
    store = open_store()
    with pytest.raises(YoujuError, match=r"saved\.db is damaged"):
        restore(saved, store)
    with pytest.raises(YoujuError, match=r"absent\.db could not be used"):
        restore(saved.with_name("absent.db"), store)
    assert not list(store.data_dir.iterdir())


def test_damage_that_only_reading_finds_is_blamed_on_the_backup(saved, open_store, contents):
    saved.write_bytes(saved.read_bytes().replace("据".encode(), b"\xff" * 3))
    store = open_store()
    with pytest.raises(YoujuError, match=r"saved\.db is damaged"):
        restore(saved, store)
    assert not any(contents(store).values())


def test_a_damaged_target_is_not_blamed_on_the_backup(saved, open_store):
    store = open_store()
    store.data_dir.mkdir()
    (store.data_dir / FILE_NAME).write_text("damaged")
    with pytest.raises(YoujuError, match=r"store\.db in the data folder is damaged"):
        restore(saved, store)
