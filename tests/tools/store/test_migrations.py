import pytest

from knowledge.errors import YoujuError
from tools.store import migrations
from tools.store.tasks import count_tasks, create_task

STEP = "ALTER TABLE tasks ADD COLUMN note TEXT; UPDATE tasks SET title = title || '!'"


def test_processes_that_start_together_apply_a_step_once(store, race):
    create_task(store, "ann", "r", "review")
    code = f"""
migrations.MIGRATIONS.append({STEP!r})
result = store.rows('SELECT title, note, version FROM tasks, youju_schema')
"""
    assert race(4, code) == [[["review!", None, len(migrations.MIGRATIONS) + 1]]] * 4


def test_a_failed_step_leaves_the_store_as_it_was(store, contents, monkeypatch):
    create_task(store, "ann", "r", "review")
    before = contents(store)
    with monkeypatch.context() as patch, pytest.raises(YoujuError, match="absent"):
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, STEP, "DROP TABLE absent"])
        store.ready()
    assert contents(store) == before


def test_a_store_that_a_newer_version_migrated_is_left_alone(store, monkeypatch):
    create_task(store, "ann", "r", "review")
    newer = [*migrations.MIGRATIONS, STEP]
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", newer)
        store.ready()
    for use in (
        lambda: create_task(store, "ann", "r", "b"),
        store.ready,
        lambda: store.forget("ann"),
    ):
        with pytest.raises(YoujuError, match="newer youju"):
            use()
    monkeypatch.setattr(migrations, "MIGRATIONS", newer)
    assert count_tasks(store, "ann").total == 1
