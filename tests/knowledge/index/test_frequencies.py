from knowledge.index import scoped


def test_counts_stay_right_when_more_terms_are_asked_than_are_remembered(shelf, monkeypatch):
    monkeypatch.setattr(scoped, "MAX_REMEMBERED", 4)
    shelf.write({f"{n}.md": " ".join(f"w{m}" for m in range(n + 1)) for n in range(9)})
    reader = shelf.reader()
    for n in [*range(12), *range(12)]:
        assert reader.frequencies([f"w{n}", "w1"]) == {f"w{n}": max(9 - n, 0), "w1": 8}
        assert len(reader._frequencies) <= 6
