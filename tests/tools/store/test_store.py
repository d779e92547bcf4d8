"""What holds on both engines."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from knowledge.errors import YoujuError
from tools.store import StoreSettings
from tools.store.store import tables
from tools.store.tasks import count_tasks, create_task

ADD_GAP = "INSERT INTO gaps (id, user_name, created, question) VALUES (?, 'ann', 0, ?)"


def test_constructing_does_no_work_and_imports_no_driver(tmp_path):
    code = (
        "import sys, pathlib, tools.store.tasks, tools.store.preferences\n"
        "from tools.store import Store, StoreSettings\n"
        "for url in (None, 'postgresql://127.0.0.1/x'):\n"
        "    Store(pathlib.Path('data'), StoreSettings(url=url)).close()\n"
        "assert not {'sqlite3', 'psycopg', 'filelock'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


def test_the_url_comes_from_the_settings_else_the_environment_and_is_not_shown(monkeypatch):
    url = "postgresql://u:sesame@127.0.0.1/x"
    monkeypatch.setenv("YOUJU_STORE_URL", url)
    assert StoreSettings().url == url
    assert StoreSettings(url=None).url is None
    with pytest.raises(ValidationError) as caught:
        StoreSettings.model_validate({"uri": url})
    assert "sesame" not in f"{caught.value} {StoreSettings()!r} {StoreSettings()}"


def test_a_transaction_is_all_or_nothing(store):
    with pytest.raises(KeyError), store.transaction() as db:
        assert db.execute(ADD_GAP, ("1", "q")) == 1
        assert db.rows("SELECT id FROM gaps") == [("1",)]
        assert store.rows("SELECT id FROM gaps") == []
        raise KeyError
    assert store.rows("SELECT id FROM gaps") == []


def test_a_swallowed_failure_is_never_taken_for_a_commit(store):
    with pytest.raises(YoujuError) as caught, store.transaction() as db:
        db.execute(ADD_GAP, ("1", "q"))
        with pytest.raises(YoujuError):
            db.execute(ADD_GAP, ("1", "the same id"))
    assert store.rows("SELECT id FROM gaps") == []
    assert create_task(store, "ann", "r", "while the traceback lives").id == "T1"
    assert caught.value.code == "STORE_FAILED"


def test_signs_in_a_query_and_kinds_of_value_mean_the_same(store):
    with store.transaction() as db:
        db.execute(ADD_GAP, ("1", "why? 100%"))
        assert db.execute("UPDATE gaps SET created = ?", (1798899515.123456,)) == 1
        assert db.execute("UPDATE tasks SET done = ?", (True,)) == 0
    sql = "SELECT created, resolved, 'it''s?' FROM gaps WHERE question LIKE '%?%' AND id = ?"
    assert store.rows(sql, ("1",)) == [(1798899515.123456, None, "it's?")]


ODD = st.text(st.sampled_from("\0\ud800\udc00\uffff0df据😀'%?\\\r\n") | st.characters())


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
@given(first=ODD, second=ODD)
@example(first="\0", second="\uffff0000")
@example(first="\ud83d\ude00", second="😀")
def test_any_text_comes_back_whole_and_equals_only_itself(store, first, second):
    with store.transaction() as db:
        db.execute("DELETE FROM gaps")
        db.execute(ADD_GAP, ("1", first))
    assert store.rows("SELECT question FROM gaps") == [(first,)]
    assert bool(store.rows("SELECT 1 FROM gaps WHERE question = ?", (second,))) == (first == second)


def test_read_then_write_loses_nothing_across_threads_and_stores(store, store_settings, open_store):
    def add_one(number):
        with stores[number % 3].transaction() as db:
            [(count,)] = db.rows("SELECT COUNT(*) FROM gaps")
            db.execute(ADD_GAP, (str(count), "q"))
        return count_tasks(stores[number % 3], "ann")

    stores = [store, open_store(url=store_settings.url), open_store(url=store_settings.url)]
    with ThreadPoolExecutor(24) as threads:
        assert set(threads.map(add_one, range(120))) == {(0, 0)}
    assert store.rows("SELECT COUNT(*) FROM gaps") == [(120,)]


def test_a_busy_store_says_so_still_reads_and_recovers(
    store, store_settings, open_store, monkeypatch
):
    engine = "postgres" if store_settings.url else "sqlite"
    for module in (engine, "store"):
        monkeypatch.setattr(f"tools.store.{module}.BUSY_SECONDS", 0.05)
    other = open_store(url=store_settings.url)
    with store.transaction():
        for writer in (other, store):
            with pytest.raises(YoujuError, match="busy"):
                create_task(writer, "ann", "r", "review")
            assert count_tasks(writer, "ann").total == 0
    assert create_task(other, "ann", "r", "review").id == "T1"


def test_forget_erases_one_user_everywhere_but_their_tokens(store, fill, contents):
    fill(store, "ann2")
    others = contents(store)
    fill(store, "ann")
    personal = {name for name, columns in tables().items() if "user_name" in columns} - {"tokens"}
    kept = {name: rows for name, rows in contents(store).items() if name not in personal}
    store.forget("ann")
    assert {"tasks", "preferences", "approvals", "recordings", "feedback", "gaps"} <= personal
    assert contents(store) == others | kept
