"""The semantic extra, with its real models. They are loaded once, and shared between libraries."""

import json
import sqlite3
import sys
from contextlib import closing
from datetime import date
from statistics import fmean

import pytest

from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.semantic.settings import SemanticSettings

semantic = pytest.mark.semantic
SETTINGS = SemanticSettings(threads=1)
ASKED = "How long do I have to ask for my money back?"
REFUND, PARKING = "退款须在收货后七天内申请。", "The car park closes at midnight."
# No word of this question is in its answer, or in any dictionary that youju has.
GERMAN, PETS = "Darf ich meinen Hund mitbringen?", "You may bring your dog with you."

_IN_A_PROCESS = """
from knowledge.semantic.settings import SemanticSettings
settings = settings.model_copy(update={"semantic": SemanticSettings(threads=1)})
library = Library(Path(sys.argv[1]), Path(sys.argv[2]), settings, None, storage)
from knowledge.semantic import models, search
texts = []
def load(*given):
    real = models.load(*given)
    def embed(text):
        texts.append(text)
        if len(texts) == DIES_AT:
            os._exit(9)
        return real.embed(text)
    return real._replace(embed=embed)
search.load = load
library.sync()
print(len(texts))
"""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    from knowledge.semantic.models import load

    return load(SETTINGS, tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("home"))


@pytest.fixture
def read(models, monkeypatch):
    """Every text that either model is given."""
    texts = []

    def recording(model):
        return lambda *given: texts.append(given[-1]) or model(*given)

    shared = models._replace(embed=recording(models.embed), rerank=recording(models.rerank))
    monkeypatch.setattr("knowledge.semantic.search.load", lambda *_: shared)
    return texts


@pytest.fixture
def docs(embedded, read):
    embedded.rules("[semantic]")
    embedded.write({"1.md": REFUND, "2.md": PARKING})
    return embedded


def search(shelf, question, *earlier):
    history = [Turn("user", text) for text in earlier]
    return shelf.view().search(question, history, budget=4000, top_k=8)


def answer(shelf, question, *earlier):
    evidence = search(shelf, question, *earlier)
    return [quote.text for quote in evidence.quotes] if evidence.enough else None


def vector_file(shelf):
    (path,) = shelf.data.rglob("vectors.sqlite")
    return path


def vectors_kept(shelf):
    with closing(sqlite3.connect(vector_file(shelf))) as db:
        return db.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_without_the_extra_the_table_says_what_to_install(embedded, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("knowledge.semantic.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "numpy", None)
    embedded.rules("[semantic]")
    with pytest.raises(YoujuError, match=r'pip install "\.\[semantic\]"'):
        embedded.sync()


@semantic
def test_eight_bits_stay_close_to_full_precision(models):
    """The expected values are what sentence-transformers gives."""
    near = ["Refunds are paid within 14 days.", "You have 30 days to ask for a refund."]
    texts = [REFUND, PARKING, PETS, GERMAN, *near]
    similarities = [models.embed(ASKED) @ models.embed(text) for text in texts]
    assert similarities == pytest.approx([0.706, 0.516, 0.567, 0.629, 0.764, 0.830], abs=0.02)
    scores = zip(texts, [0.97, -10.01, -10.43, -10.54, -1.26, 0.95], strict=True)
    assert fmean(abs(models.rerank(ASKED, text) - score) for text, score in scores) < 0.5


@semantic
def test_models_are_converted_once_and_again_when_damaged_or_replaced(copied, tmp_path):
    from knowledge.semantic.models import load

    settings, kept = SemanticSettings(embedder=str(copied)), tmp_path / "embedder.onnx"
    identity, written = load(settings, copied, tmp_path).identity, kept.stat().st_mtime_ns
    assert load(settings, copied, tmp_path).identity == identity
    assert kept.stat().st_mtime_ns == written
    for damaged in (kept, kept.with_suffix(".words")):
        damaged.write_bytes(b"cut short")
        assert load(settings, copied, tmp_path).identity == identity
        assert damaged.read_bytes() != b"cut short"
    (copied / "1_Pooling").mkdir()
    (copied / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    assert load(settings, copied, tmp_path).identity != identity


@semantic
def test_meaning_finds_what_words_cannot(docs):
    docs.write({f"{n}.md": f"Invoices of branch {n} are sent monthly." for n in range(10, 30)})
    docs.write({"3.md": PETS})
    assert docs.found(GERMAN)[0] == PETS
    docs.rules("")
    assert docs.found(GERMAN) == []


@semantic
def test_it_answers_across_languages_and_refuses_what_is_not_there(docs):
    assert answer(docs, ASKED) == [REFUND]
    assert answer(docs, "停车场几点关门？") == [PARKING]
    assert answer(docs, "Who is the chief executive?") is None
    assert answer(docs, "你们支持货到付款吗？") is None


@semantic
def test_conditions_follow_ups_and_codes_hold_as_without_it(docs):
    rule = "Refunds are paid within 14 days. However, custom goods are not refunded."
    docs.write({"1.md": rule, "3.md": "The RTX-210 has a warranty of 2 years."})
    docs.write({"4.md": "The gym closes at 9 pm."})
    assert answer(docs, "How soon are refunds paid?") == [rule]
    assert answer(docs, "And the gym?", "When does the car park close?")[0].startswith("The gym")
    assert answer(docs, "How long is the warranty of the RTX-210?")
    assert answer(docs, "How long is the warranty of the RTX-220?") is None


@semantic
@pytest.mark.parametrize("question", ["", "?", "the", "\ud83d dog", "退款" * 5000, "\0"])
def test_odd_questions_are_searched_like_any_other(docs, question):
    assert 0 <= search(docs, question, question).confidence <= 1


@semantic
def test_an_empty_folder_has_no_answer(embedded, read):
    embedded.rules("[semantic]")
    assert answer(embedded, ASKED) is None


def hidden_passages_neither_show_nor_crowd_out(shelf, read):
    nearer = {f"hr/{n}.md": f"Darf man einen Hund mitbringen? Ja, Regel {n}." for n in range(12)}
    shelf.write({**nearer, "3.md": PETS, "4.md": f"---\nexpires: 2020-01-01\n---\n{PETS} Once."})
    shelf.write({f"{n}.md": f"Invoices of branch {n} are sent monthly." for n in range(10, 20)})
    shelf.rules('[semantic]\n[[documents]]\nmatch = "hr/**"\nreaders = ["hr"]')
    library = shelf.open()
    library.sync()
    read.clear()
    found = shelf.found(GERMAN, library=library)
    assert found[0] == PETS
    assert not [text for text in found + read if "Regel" in text or "Once" in text]
    assert "Regel" in shelf.found(GERMAN, "hr", library=library)[0]
    assert f"{PETS} Once." in shelf.found(GERMAN, day=date(2019, 1, 1), library=library)
    shelf.write({"3.md": f"---\nreaders: [hr]\n---\n{PETS}"})
    assert PETS not in shelf.found(GERMAN, library=library)


@semantic
def test_permissions_and_dates_filter_before_ranking(docs, read):
    hidden_passages_neither_show_nor_crowd_out(docs, read)


@pytest.mark.services
def test_it_works_beside_opensearch(request):
    pytest.importorskip("onnxruntime", reason="needs the semantic extra as well")
    hidden_passages_neither_show_nor_crowd_out(*map(request.getfixturevalue, ("clustered", "read")))


@semantic
def test_hidden_documents_change_no_score(docs):
    before = search(docs, ASKED)
    docs.write({"3.md": "---\nreaders: [hr]\n---\nStaff have a month to ask for their money back."})
    assert search(docs, ASKED) == before


@semantic
def test_only_new_passages_are_embedded_and_removed_ones_go(docs, read):
    docs.write({"3.md": "# Pets\n\nDogs are welcome.\n\n# Noise\n\nQuiet after ten."})
    docs.sync()
    assert len(read) == vectors_kept(docs) == 4
    read.clear()
    docs.write({"3.md": "# Pets\n\nDogs are welcome.\n\n# Noise\n\nQuiet after nine."})
    (docs.folder / "1.md").rename(docs.folder / "5.md")
    (docs.folder / "2.md").unlink()
    docs.sync()
    assert read == ["Noise\nQuiet after nine."]
    assert vectors_kept(docs) == 3
    assert search(docs, ASKED).quotes[0].passage.source == "5.md"


@semantic
def test_other_settings_or_a_damaged_file_make_the_vectors_again(docs, read):
    docs.sync()
    read.clear()
    docs.rules('[semantic]\npassage_prefix = "passage: "')
    docs.sync()
    assert read == [f"passage: {REFUND}", f"passage: {PARKING}"]
    assert vectors_kept(docs) == 2
    vector_file(docs).write_bytes(b"no database" * 100)
    assert answer(docs, ASKED) == [REFUND]


@semantic
def test_work_survives_a_kill_and_processes_share_it(docs):
    docs.write({"3.md": "".join(f"# Branch {n}\n\nOpens at {n}.\n\n" for n in range(98))})
    assert docs.process(_IN_A_PROCESS.replace("DIES_AT", "80")).wait() == 9
    kept = vectors_kept(docs)
    assert 0 < kept < 80
    children = [docs.process(_IN_A_PROCESS.replace("DIES_AT", "0")) for _ in range(2)]
    assert sorted(int(child.stdout.read()) for child in children) == [0, 100 - kept]
    assert answer(docs, ASKED) == [REFUND]


@pytest.fixture
def copied(embedded, models):
    """The embedder, as a folder beside youju.toml."""
    from knowledge.semantic.model_files import NEEDED, folder_of

    folder, downloaded = (
        embedded.config.with_name("model"),
        folder_of(SETTINGS.embedder, embedded.data),
    )
    folder.mkdir()
    for name in NEEDED:
        (folder / name).symlink_to(downloaded / name)
    embedded.rules('[semantic]\nembedder = "model"\nthreads = 1')
    return folder


@semantic
def test_the_command_answers_offline_from_a_folder(copied, embedded, youju, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("it went online"))
    embedded.write({"1.md": REFUND, "2.md": PARKING})
    places = ["--knowledge", embedded.folder, "--data-dir", embedded.data]
    result = youju("ask", ASKED, "--json", "--config", embedded.config, *places).json
    assert [citation["quote"] for citation in result["citations"]] == [REFUND]
    assert vectors_kept(embedded) == 2


@semantic
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "lacks tokenizer.json"),
        ("config.json", json.dumps({"model_type": "t5"}), "only bert"),
        ("model.safetensors", "cut short", "header"),
    ],
)
def test_a_model_that_cannot_be_used_is_named(copied, embedded, name, content, cause):
    (copied / name).unlink()
    if content:
        (copied / name).write_text(content)
    with pytest.raises(YoujuError, match=f"Cannot use the model model .*{cause}"):
        embedded.sync()


@semantic
def test_models_in_the_wrong_place_or_in_none_are_named(embedded, models):
    for line, cause in [
        (f'embedder = "{SETTINGS.reranker}"', "an embedder must"),
        (f'reranker = "{SETTINGS.embedder}"', "must be a cross-encoder"),
        ('embedder = "./no/such/folder"', "is not a folder"),
    ]:
        embedded.rules(f"[semantic]\n{line}")
        with pytest.raises(YoujuError, match=cause):
            embedded.sync()
