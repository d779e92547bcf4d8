import httpx

from tests.youju.server.serving import refusal

GIVEN = {"id": "a", "answer": "Visitors can enter.", "sources": ["Visitors cannot enter."]}


def test_an_answer_is_checked_against_the_sources_that_come_with_it(site):
    bob = site.start().user("bob")
    report = bob.post("/v1/check", json=GIVEN).json()
    assert (report["id"], report["supported"]) == ("a", False)
    assert report["answer"] == "The source says: “Visitors cannot enter.” [1]"
    too_many = bob.post("/v1/check", json={**GIVEN, "sources": ["x"] * 101})
    assert refusal(too_many) == (413, "TOO_LARGE")
    assert bob.post("/v1/check", json={"answer": "x"}).is_client_error
    assert httpx.post(bob.base_url.join("/v1/check"), json=GIVEN).status_code == 401
