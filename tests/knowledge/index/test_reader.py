import random

import pytest

from fitting.libraries import open_library
from knowledge.index.tags import place_tag
from knowledge.settings import KnowledgeSettings

WORDS = ["refund", "order", "parcel", "card", "invoice", "courier", "退款", "发票", "运费", "订单"]
QUESTIONS = ["refund card", "退款 发票 order", "courier", "parcel invoice 运费 zebra"]


def document(chance):
    sections = range(chance.randint(1, 4))
    texts = (" ".join(chance.choices(WORDS, k=chance.randint(2, 70))) for _ in sections)
    return "".join(f"# Part\n\n{text}.\n\n" for text in texts)


def same_as_fresh(shelf, files, tmp_path):
    """Compares with an embedded index of only these files, built in one go."""
    fresh = tmp_path / "fresh"
    fresh.mkdir()
    for source, text in files.items():
        (fresh / source).write_text(text, encoding="utf-8")
    library = open_library(fresh, tmp_path / "fresh-data", KnowledgeSettings())
    for question in QUESTIONS:
        *statistics, hits = shelf.ranking(question)
        *wanted, wanted_hits = shelf.ranking(question, library=library)
        assert statistics == wanted
        assert [hit.passage for hit in hits] == [hit.passage for hit in wanted_hits] != []
        scores = [hit.score for hit in wanted_hits]
        assert [hit.score for hit in hits] == pytest.approx(scores, abs=0.0011)


def test_after_many_changes_it_ranks_as_a_new_index_does(shelf, tmp_path):
    chance, files = random.Random(1), {}
    for _ in range(6):
        files |= {f"{chance.randrange(20)}.md": document(chance) for _ in range(8)}
        shelf.write(files | {"passing.md": "zebra " * 50})
        shelf.sync()
    (shelf.folder / "passing.md").unlink()
    same_as_fresh(shelf, files, tmp_path)


def test_what_a_user_cannot_see_moves_no_count_or_score(shelf, tmp_path):
    chance = random.Random(2)
    files = {f"{n}.md": document(chance) for n in range(15)}
    limits = ["readers: [hr]", "expires: 2020-01-01", "effective: 2099-01-01"] * 20
    hidden = [f"---\n{limit}\n---\nrefund card zebra 退款 courier" for limit in limits]
    shelf.write(files | {f"hidden{n}.md": text for n, text in enumerate(hidden)})
    same_as_fresh(shelf, files, tmp_path)


def test_the_shortcut_for_a_large_index_keeps_counts_exact_and_scores_close(embedded):
    chance = random.Random(3)
    embedded.write({f"{n}.md": "".join(document(chance) for _ in range(90)) for n in range(10)})
    *wanted, wanted_hits = embedded.ranking("refund card zebra")
    embedded.write({"hidden.md": "---\nreaders: [hr]\n---\nrefund card zebra"})
    *statistics, hits = embedded.ranking("refund card zebra")
    assert embedded.reader()._trusted and statistics == wanted
    assert "hidden.md" not in {hit.passage.source for hit in hits}
    scores = [hit.score for hit in wanted_hits]
    assert [hit.score for hit in hits] == pytest.approx(scores, rel=0.01)


def test_ties_do_not_depend_on_the_order_of_writing(shelf):
    for batch in ([7, 8, 9], [4, 5, 6], range(10, 60), [0, 1, 2, 3]):
        shelf.write({f"{n}.md": "Refund in 5 days." for n in batch})
        shelf.sync()
    rebuilt = shelf.open(data=shelf.data / "other", url=None)
    assert shelf.ranking("refund", limit=5) == shelf.ranking("refund", limit=5, library=rebuilt)


def test_weights_scale_a_terms_share(shelf):
    shelf.write({"1.md": "Refund.", "2.md": "Parcel."})
    first, second = shelf.reader().search({"refund": 0.5, "parcel": 2.0, "zebra": 9.0}, 5)
    assert first.passage.source == "2.md"
    assert first.score == pytest.approx(4 * second.score, abs=0.01)


def test_tags_narrow_a_search_and_move_no_score(shelf):
    shelf.write({"hr/a.md": "Refund now.", "hr/b.md": "Refund.", "it/a.md": "Refund soon."})
    search, weights = shelf.reader().search, {"refund": 1.0}
    [hit] = search(weights, 5, [place_tag("HR"), place_tag("a")])
    assert hit.passage.source == "hr/a.md" and hit in search(weights, 5)
    assert search(weights, 5, [place_tag("sales")]) == []


def test_more_terms_than_an_engine_takes_clauses(shelf):
    shelf.write({"a.md": "\n\n".join(f"Item {n}." for n in range(1500)), "b.md": "Refund."})
    weights = dict.fromkeys(map(str, range(3000)), 0.01) | {"refund": 5.0}
    assert shelf.reader().search(weights, 3)[0].passage.source == "b.md"


def test_passages_and_documents_come_in_order(shelf):
    shelf.write({"a.md": "".join(f"# H{n}\n\nText {n}.\n\n" for n in range(2100)), "b.md": "B."})
    view, reader = shelf.view(), shelf.reader()
    whole = view.read("a.md")
    assert [passage.text for passage in whole] == [f"Text {n}." for n in range(2100)]
    assert reader.document("a.md", -1, 2) == whole[:2]
    assert reader.document("a.md", 2098, 9999) == whole[2098:]
    assert reader.document("a.md", 5, 5) == reader.passages([]) == []
    assert reader.passages([whole[9].id, "p000000000000", whole[3].id]) == [whole[9], whole[3]]
    assert view.passage(whole[7].id) == whole[7]


@pytest.mark.parametrize(
    "name", ["", "none.md", "../docs/a.md", "*", "a\0.md", "\ud800", "x" * 70000], ids=range(7)
)
def test_an_unknown_name_finds_nothing(shelf, name):
    shelf.write({"a.md": "A."})
    view = shelf.view()
    assert (view.read(name), view.original(name), view.passage(name)) == ([], None, None)


def test_a_section_comes_whole_and_in_order(shelf):
    long = "\n\n".join(f"Paragraph {n} says something of some length." for n in range(90))
    shelf.write({"a.md": f"# Before\n\nOne.\n\n# Long\n\n{long}\n\n# After\n\nTwo."})
    view = shelf.view()
    before, *middle, after = view.read("a.md")
    assert len(middle) > 3 and view.section(middle[2]) == middle
    assert (view.section(before), view.section(after)) == ([before], [after])
