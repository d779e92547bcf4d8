import os
import threading
import time
from urllib.parse import quote

from knowledge.library import Library
from tests.youju.server.serving import ASK_REFUND, ASK_SALARY, SALARY, refusal, until
from youju.server import syncing


def sources(client):
    return [document["source"] for document in client.get("/v1/documents").json()["indexed"]]


def test_a_passage_and_its_file_obey_the_permissions_of_the_moment(site):
    alice, bob = site.start().user("alice"), site.user("bob")
    url = f"/v1/passages/{alice.ask(ASK_SALARY)['citations'][0]['passage_id']}"
    assert alice.get(url).json()["text"] == SALARY
    assert SALARY in alice.get(f"{url}/original").text
    unknown = bob.get("/v1/passages/p000000000000")
    assert refusal(unknown) == (404, "NOT_FOUND")
    assert bob.get(url).text == bob.get(f"{url}/original").text == unknown.text

    site.write("hr/salary.md", f"---\nreaders: [board]\n---\n# Pay\n\n{SALARY}\n")
    assert alice.get(f"{url}/original").text == alice.get(url).text == unknown.text


def test_a_section_marks_the_quote_on_its_own_line_and_tells_of_a_change(site):
    site.write("hr/salary.md", f"# Pay\n\n{SALARY}\n\nFor interns:\n\n{SALARY}\n")
    alice, bob = site.start().user("alice"), site.user("bob")
    id = alice.ask(ASK_SALARY)["citations"][0]["passage_id"]
    url = f"/v1/passages/{id}/section"
    body = {"source": "hr/salary.md", "quote": SALARY, "line": 7}
    section = alice.post(url, json=body).json()
    assert section["line"] == 7
    assert ["mark" in str(block) for block in section["blocks"]] == [False, False, True]

    site.write("hr/salary.md", "# Pay\n\nAsk your manager.\n")
    assert refusal(alice.post(url, json=body)) == (410, "DOCUMENT_CHANGED")
    assert refusal(bob.post(url, json=body)) == (404, "NOT_FOUND")


def test_a_long_section_is_cut_around_the_citation(site):
    rows = "".join(f"SKU{number},{number} dollars,{'in stock ' * 20}\n" for number in range(3_000))
    site.write("prices.csv", f"Item,Price,State\n{rows}")
    bob = site.start().user("bob")
    id = bob.ask("What is the price of SKU1500?")["citations"][0]["passage_id"]
    section = bob.post(f"/v1/passages/{id}/section", json={}).json()
    [table] = section["blocks"]
    assert section["more_above"] and section["more_below"] and "SKU1500" in str(table)
    assert len(table["children"]) < 1_000


def test_an_original_is_a_download_and_never_a_page(site):
    site.write("停车 须知.html", "<p>The parking fee is 5 dollars.</p><script>alert(1)</script>")
    bob = site.start().user("bob")
    [cited] = bob.ask("What is the parking fee?")["citations"]
    file = bob.get(f"/v1/passages/{cited['passage_id']}/original")
    assert file.content == (site.docs / "停车 须知.html").read_bytes()
    assert file.headers["content-type"] == "application/octet-stream"
    assert file.headers["content-disposition"].startswith("attachment")
    assert quote("停车 须知.html") in file.headers["content-disposition"]


def test_the_list_names_only_what_the_caller_may_read(site):
    site.write("hr/secret.xyz", "x")
    site.write("open.xyz", "x")
    alice, bob = site.start().user("alice"), site.user("bob")
    assert sources(alice) == ["hr/salary.md", "refund.md"]
    assert "hr/secret.xyz" in alice.get("/v1/documents").text
    listed = bob.get("/v1/documents")
    assert [file["source"] for file in listed.json()["skipped"]] == ["open.xyz"]
    assert "hr/" not in listed.text


def test_the_folder_is_followed_even_when_it_is_swapped(site, tmp_path, monkeypatch):
    monkeypatch.setattr(syncing, "RESCAN_SECONDS", 600)  # so that only the watch can tell
    bob = site.start().user("bob")
    site.write("sub/new.md", "The parking fee is 5 dollars.")
    until(lambda: "sub/new.md" in sources(bob))

    (tmp_path / "next" / "hr").mkdir(parents=True)
    site.docs.rename(tmp_path / "old")
    time.sleep(1)  # so that the watch may find no folder at all
    (tmp_path / "next").rename(site.docs)
    for name in ("first.md", "second.md"):
        site.write(name, "Visitors sign in at the desk.")
        until(lambda name=name: name in bob.get("/v1/documents").text)


def test_health_waits_for_the_first_sync_and_later_scans_hold_up_no_request(site, monkeypatch):
    allowed, scanning, sync = threading.Event(), threading.Event(), Library.sync

    def held(library, progress):
        with library._syncing:
            scanning.set()
            allowed.wait(120)  # longer than a client waits
        return sync(library, progress)

    monkeypatch.setattr(Library, "sync", held)
    bob = site.start(wait=False).user("bob")
    assert bob.get("/healthz").status_code == bob.get("/readyz").status_code == 503
    assert refusal(bob.post("/v1/ask", json={"question": ASK_REFUND})) == (503, "STARTING")
    allowed.set()
    until(lambda: bob.get("/healthz").status_code == 200)

    allowed.clear()
    scanning.clear()
    site.write("new.md", "Visitors sign in at the desk.")
    assert scanning.wait(60)
    assert bob.ask(ASK_REFUND)["status"] == "ANSWERED"
    allowed.set()


def test_a_missing_folder_is_reported_and_picked_up_when_it_comes(site, tmp_path):
    site.docs.rename(tmp_path / "away")
    bob = site.start(wait=False).user("bob")
    until(lambda: bob.get("/healthz").json() == {"status": "NO_KNOWLEDGE"})
    assert refusal(bob.post("/v1/ask", json={"question": ASK_REFUND}))[1] == "NO_KNOWLEDGE"
    (tmp_path / "away").rename(site.docs)
    until(lambda: bob.get("/readyz").is_success)


def test_readiness_names_a_broken_store_and_recovers(site):
    bob = site.start().user("bob")
    assert bob.get("/readyz").json() == {"store": "ok", "index": "ok", "sync": "ok"}
    store = site.data / "store.db"
    size = store.stat().st_size
    os.truncate(store, size + 1)  # damage that leaves the open connections' data whole
    down = bob.get("/readyz")
    assert (down.status_code, down.json()["store"]) == (503, "STORE_DAMAGED")
    assert refusal(bob.get("/v1/me"))[1] == "STORE_DAMAGED"
    os.truncate(store, size)
    until(lambda: bob.get("/readyz").is_success)  # a sync may have failed meanwhile
    assert bob.ask(ASK_REFUND)["status"] == "ANSWERED"
