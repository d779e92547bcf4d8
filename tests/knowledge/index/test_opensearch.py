"""What only a shared index needs. The other tests here run on it too."""

import threading
import time

import pytest

from knowledge import terms
from knowledge.errors import YoujuError

pytestmark = pytest.mark.services


def indexes(shelf):
    return list(shelf.http.get(f"/{shelf.index['prefix']}-*-passages-*/_alias").json())


def test_servers_with_their_own_data_folders_act_as_one(clustered, parsed):
    clustered.write({"a.md": "Refund in 5 days."})
    one, other = (clustered.open(data=clustered.data / name) for name in ("one", "other"))
    assert (one.sync()[:4], other.sync()[:4]) == ((1, 0, 0, 1), (0, 0, 0, 1))
    assert clustered.found("card", library=other) == []
    clustered.write({"b.md": "By card.", "c.md": "---\nreaders: [hr]\n---\nSecret card."})
    one.sync()
    assert clustered.found("card", library=other) == ["By card."]
    assert len(clustered.found("card", "hr", library=other)) == 2
    assert parsed == ["a.md", "b.md", "c.md"]


def test_a_server_that_lacks_the_rules_is_refused(clustered):
    clustered.write({"a.md": "Secret."})
    clustered.rules("[[documents]]\nmatch = '**'\nreaders = ['hr']")
    clustered.sync()
    with pytest.raises(YoujuError, match="built under the rules"):
        clustered.open(None, data=clustered.data / "other").sync()


def test_readers_never_see_half_of_a_rebuild(clustered, monkeypatch):
    monkeypatch.setattr("knowledge.index.opensearch.BATCH", 1)
    clustered.write({f"{n}.md": f"Rule {n}." for n in range(4)})
    reading, seen = clustered.open(), []
    reading.sync()
    before = indexes(clustered)
    monkeypatch.setattr(terms, "VERSION", -1)
    clustered.open().sync(lambda *_: seen.append(len(clustered.found("rule", library=reading))))
    assert seen == [4, 4, 4, 4]
    assert len(indexes(clustered)) == 1 and indexes(clustered) != before
    assert len(clustered.found("rule", library=reading)) == 4


def test_a_deleted_index_is_an_error_once_and_then_rebuilt(clustered):
    clustered.write({"a.md": "Refund in 5 days."})
    library = clustered.open()
    library.sync()
    clustered.http.delete(f"/{indexes(clustered)[0]}")
    with pytest.raises(YoujuError, match="deleted"):
        clustered.found("refund", library=library)
    assert clustered.found("refund", library=library) == ["Refund in 5 days."]


def test_an_index_that_lost_passages_is_rebuilt(clustered):
    clustered.write({"a.md": "Refund in 5 days."})
    clustered.sync()
    everything = {"query": {"match_all": {}}}
    clustered.http.post(f"/{indexes(clustered)[0]}/_delete_by_query?refresh=true", json=everything)
    assert clustered.found("refund") == ["Refund in 5 days."]


def test_a_slow_sync_keeps_its_lease(clustered):
    clustered.write({"a.md": "A."})
    reports = []
    waiter = threading.Thread(target=lambda: reports.append(clustered.sync()))
    slow = clustered.open(data=clustered.data / "slow")
    assert slow.sync(lambda *_: (waiter.start(), time.sleep(5))).added == 1
    waiter.join()
    assert reports[0][:4] == (0, 0, 0, 1)


def test_a_sync_that_lost_its_lease_writes_no_more(clustered):
    clustered.write({"a.md": "A."})

    def usurp(done, total):
        (state,) = clustered.http.get(f"/{clustered.index['prefix']}-*-state").json()
        clustered.http.put(f"/{state}/_doc/lease", json={"holder": "another"})

    with pytest.raises(YoujuError, match="took over"):
        clustered.open().sync(usurp)
    assert clustered.sync().added == 1


def test_a_catalog_larger_than_a_request(clustered, monkeypatch):
    monkeypatch.setattr("knowledge.index.opensearch.state.REQUEST_BYTES", 100)
    for name in "abc":
        clustered.write({f"{name}.md": "A rule."})
        assert clustered.sync().added == 1


def test_a_restart_under_load_gives_errors_and_then_answers(clustered, opensearch):
    clustered.write({"a.md": "Refund in 5 days."})
    library, outcomes, done = clustered.open(), set(), threading.Event()
    library.sync()

    def ask():
        while not done.wait(0.05):
            try:
                outcomes.add(tuple(clustered.found("refund", library=library)))
            except Exception as error:
                outcomes.add(getattr(error, "code", error))

    askers = [threading.Thread(target=ask) for _ in range(3)]
    for asker in askers:
        asker.start()
    try:
        time.sleep(1)
        opensearch.stop()
        clustered.write({"b.md": "Parcels are insured."})
        for attempt in (library.ready, library.sync):
            with pytest.raises(YoujuError, match="no connection"):
                attempt()
        opensearch.start()
        clustered.http.get("/_cluster/health?wait_for_status=green&timeout=50s")
        library.ready()
        assert clustered.found("parcel", library=library) == ["Parcels are insured."]
    finally:
        done.set()
        for asker in askers:
            asker.join()
    assert outcomes == {("Refund in 5 days.",), "INDEX_UNAVAILABLE"}
