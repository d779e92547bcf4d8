import os
import signal
import socket
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from knowledge.errors import YoujuError
from tools.store.tasks import count_tasks, create_task

services = pytest.mark.services


def failure(store):
    with pytest.raises(YoujuError) as caught:
        store.ready()
    assert "sesame" not in "".join(traceback.format_exception(caught.value)[-1:])
    assert "sesame" not in caught.value.message.zh
    assert caught.value.__cause__ is None or caught.value.code == "MISSING_EXTRA"
    return caught.value


@pytest.fixture
def silent_port():
    """A port of ours that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def administer(url, sql):
    import psycopg

    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(sql.format(database=admin.info.dbname))


def test_a_missing_driver_names_the_extra(open_store, monkeypatch, silent_port):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "tools.store.postgres", raising=False)
    monkeypatch.delattr("tools.store.postgres", raising=False)
    store = open_store(url=f"postgresql://u:sesame@127.0.0.1:{silent_port}/x")
    assert ".[postgres]" in str(failure(store))


@services
@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:sesame@{address}/x",
        "postgresql://u:open@sesame@{address}/x",
        "postgresql://u:sesame/open@{address}/x",
        "postgresql://u:sesame%zz@{address}/x",
        "postgresql://u:sesame%ff@{address}/x",
        "postgresql://u:sesame@{address}/x?unknown=1",
        "postgresql://u:sesame@{address}/x?sslmode=sesame",
        "postgresql://u:sesame@{address}/x?connect_timeout=soon",
    ],
)
def test_a_malformed_url_is_explained_without_its_password(open_store, silent_port, url):
    store = open_store(url=url.format(address=f"127.0.0.1:{silent_port}"))
    assert "must look like" in str(failure(store))
    assert not store.data_dir.exists()


@services
def test_a_wrong_login_or_database_is_named(open_store, postgres):
    address = urlsplit(postgres.url).netloc.rpartition("@")[2]
    assert "user or password" in str(failure(open_store(url=f"postgresql://u:sesame@{address}/x")))
    absent = urlsplit(postgres.url)._replace(path="/absent").geturl()
    assert "does not exist" in str(failure(open_store(url=absent)))


@services
def test_a_server_that_never_answers_is_given_up_on(open_store, silent_port):
    store = open_store(url=f"postgresql://u:sesame@127.0.0.1:{silent_port}/x")
    assert failure(store).code == "STORE_UNAVAILABLE"


@services
def test_a_frozen_connection_is_given_up_on(open_store, postgres, postgres_url, monkeypatch):
    if not hasattr(postgres, "process"):
        pytest.skip("only a server that the tests started may be frozen")
    monkeypatch.setattr("tools.store.postgres.CONNECT_SECONDS", 1)
    store = open_store(url=postgres_url)
    [(backend,)] = store.rows("SELECT pg_backend_pid()")
    os.kill(backend, signal.SIGSTOP)
    try:
        assert store.rows("SELECT pg_backend_pid()") != [(backend,)]
    finally:
        os.kill(backend, signal.SIGCONT)


@services
def test_another_programs_tables_are_left_alone(open_store, postgres_url):
    administer(postgres_url, "CREATE TABLE tasks (a text)")
    store = open_store(url=postgres_url)
    assert "another program's tables" in str(failure(store))
    administer(postgres_url, "ALTER TABLE tasks RENAME TO theirs")
    administer(postgres_url, "ALTER TABLE theirs ADD user_name text DEFAULT 'ann'")
    administer(postgres_url, "INSERT INTO theirs VALUES ('kept')")
    store.forget("ann")
    assert store.rows("SELECT * FROM theirs") == [("kept", "ann")]


@services
def test_a_stricter_default_isolation_changes_nothing(open_store, postgres_url):
    setting = "default_transaction_isolation = 'repeatable read'"
    administer(postgres_url, f"ALTER DATABASE {{database}} SET {setting}")
    stores = [open_store(url=postgres_url) for _ in range(4)]
    with ThreadPoolExecutor(4) as threads:
        made = threads.map(lambda n: create_task(stores[n % 4], "ann", "r", str(n)).id, range(80))
        assert len(set(made)) == 80


@services
def test_a_restart_while_idle_goes_unnoticed(open_store, postgres, postgres_url):
    store = open_store(url=postgres_url)
    create_task(store, "ann", "r", "before")
    postgres.stop()
    postgres.start()
    assert create_task(store, "ann", "r", "after").id == "T2"


@services
def test_a_restart_under_load_fails_clearly_and_loses_nothing(open_store, postgres, postgres_url):
    store = open_store(url=postgres_url)
    made, codes = {}, set()
    progress, done = threading.Semaphore(0), threading.Event()

    def write(worker):
        number = 0
        while not done.is_set():
            try:
                made[worker, number] = create_task(store, "ann", str(worker), str(number)).id
            except YoujuError as error:  # The same request is sent again, as a client would.
                codes.add(error.code)
                done.wait(0.02)
            else:
                number += 1
                progress.release()

    def wait_for_writes():
        while progress.acquire(blocking=False):
            pass
        assert all(progress.acquire(timeout=30) for _ in range(40))

    with ThreadPoolExecutor(6) as threads:
        writers = threads.map(write, range(6))
        try:
            wait_for_writes()
            postgres.stop()
            assert failure(store).code == "STORE_UNAVAILABLE"
            postgres.start()
            wait_for_writes()
        finally:
            done.set()
        list(writers)
    store.ready()
    assert codes == {"STORE_UNAVAILABLE"}
    assert count_tasks(store, "ann").total == len(set(made.values())) == len(made)


@services
@pytest.mark.parametrize("right", ["CREATE", "ALL"])
def test_a_user_who_may_not_create_tables_is_told_the_grant(open_store, postgres_url, right):
    role = f"guest_{os.urandom(4).hex()}"
    administer(postgres_url, f"CREATE ROLE {role}; REVOKE {right} ON SCHEMA public FROM PUBLIC")
    store = open_store(url=f"{postgres_url}&options=-crole%3D{role}")
    grant = str(failure(store)).partition("database: ")[2]
    administer(postgres_url, grant.replace("<the user in the store's URL>", role))
    assert create_task(store, "ann", "r", "review").id == "T1"
