def test_counts_stay_right_when_more_terms_are_asked_than_are_remembered(shelf, monkeypatch):
    monkeypatch.setattr("knowledge.index.reader.MAX_REMEMBERED", 4)
    shelf.write({f"{n}.md": " ".join(f"w{m}" for m in range(n + 1)) for n in range(9)})
    reader = shelf.reader()
    for n in [*range(12), *range(12)]:
        assert reader.frequencies([f"w{n}", "w1"]) == {f"w{n}": max(9 - n, 0), "w1": 8}
        assert len(reader._frequencies) <= 6


def test_each_user_counts_only_what_they_may_read_where_little_is_closed(shelf):
    closed = {f"{g}.md": f"---\nreaders: [{g}]\n---\nlocker {g}word" for g in ("hr", "it")}
    shelf.write({f"{n}.md": "locker canteen" for n in range(50)} | closed)
    terms = ["locker", "canteen", "hrword", "itword"]
    assert list(shelf.reader("hr").frequencies(terms).values()) == [51, 50, 1, 0]
    assert list(shelf.reader().frequencies(terms).values()) == [50, 50, 0, 0]
    assert list(shelf.reader("it").frequencies(terms).values()) == [51, 50, 0, 1]
