import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pytest
from reportlab.pdfgen.canvas import Canvas

from knowledge.errors import YoujuError
from knowledge.readers import Options, limits
from knowledge.readers.many_files import read_documents
from knowledge.readers.office.package import OLD_OFFICE
from knowledge.workers import pool

# The real worker, around a parser that misbehaves on a file that is named for it.
UNRULY_WORKER = """
import os, time
from knowledge.readers import many_files
from knowledge.workers import worker
real = many_files.read_document
def unruly(path, *more):
    if path.stem == "crash":
        os._exit(9)
    if path.stem == "balloon":
        held = b"x" * (200 << 20)
    if path.stem in ("hang", "balloon"):
        time.sleep(600)
    print("noise")
    return real(path, *more)
many_files.read_document = unruly
worker.serve()
"""


@pytest.fixture
def files(tmp_path):
    def files(*names):
        for name in names:
            (tmp_path / name).write_text(f"This is {name}", encoding="utf-8")
        return [(tmp_path / name, name) for name in names]

    return files


def lower(monkeypatch, name, most):
    monkeypatch.setattr(limits, name, getattr(limits, name)._replace(most=most))


@pytest.mark.parametrize("suffix", ["pdf", "docx", "xlsx", "xls", "ods", "pptx"])
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short"])
def test_a_damaged_file_says_so(refusal, suffix, content):
    assert refusal(f"a.{suffix}", content).code == "DAMAGED"


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "pptx"])
def test_a_locked_office_file_says_so(refusal, suffix):
    content = OLD_OFFICE + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert refusal(f"a.{suffix}", content).code == "LOCKED"


def test_unsupported_and_missing_files_say_so(refusal):
    assert ".pages" in str(refusal("a.pages", b"x"))
    assert refusal("gone.md").code == "UNREADABLE"


def test_each_limit_is_named(refusal, monkeypatch, tmp_path):
    with ZipFile(tmp_path / "a.docx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2 * limits.MB))
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.showPage()
    canvas.showPage()
    canvas.save()
    for name in ("FILE_SIZE", "UNPACKED_SIZE", "PAGES", "CELLS"):
        lower(monkeypatch, name, 1)
    assert "1 MB for a file" in str(refusal("a.md", b"x" * 2 * limits.MB))
    assert "1 MB unpacked" in str(refusal("a.docx"))
    assert "1 pages" in str(refusal("a.pdf"))
    assert "1 cells" in str(refusal("a.csv", "a,b"))


@pytest.mark.parametrize(
    ("name", "limit", "reason"),
    [
        ("crash", None, "crashed"),
        ("hang", ("SECONDS", 2), "2 seconds"),
        ("balloon", ("MEMORY", 150), "150 MB of memory"),
    ],
)
def test_an_unruly_parser_costs_one_file(files, monkeypatch, name, limit, reason):
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", UNRULY_WORKER])
    if limit:
        lower(monkeypatch, *limit)
    outcomes = dict(read_documents(files(f"{name}.html", "a.html", "b.html", "c.md")))
    assert reason in str(outcomes.pop(f"{name}.html"))
    assert {source: it.passages[0].text for source, it in outcomes.items()} == {
        source: f"This is {source}" for source in ("a.html", "b.html", "c.md")
    }


def test_a_crash_among_many_small_files_costs_one_of_them(files, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", UNRULY_WORKER])
    many = files("crash.md", *(f"{it}.md" for it in range(1500)))
    outcomes = dict(read_documents(many, Options(), len))
    assert isinstance(outcomes.pop("crash.md"), YoujuError)
    assert len(outcomes) == 1500
    assert not any(isinstance(it, YoujuError) for it in outcomes.values())


def test_stopping_early_leaves_no_process_behind(files, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", UNRULY_WORKER])
    before = set(psutil.Process().children())
    outcomes = read_documents(files("a.html", "hang.html"))
    assert next(outcomes)[0] == "a.html"
    outcomes.close()
    assert set(psutil.Process().children()) <= before


def test_workers_start_from_a_thread_and_ignore_the_current_folder(files, monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor() as threads:
        outcomes = threads.submit(dict, read_documents(files("a.html"))).result()
    assert outcomes["a.html"].passages[0].text == "This is a.html"


def test_a_worker_that_cannot_start_blames_no_file(files, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", "pass"])
    with pytest.raises(YoujuError, match="did not start"):
        list(read_documents(files("a.html")))


def test_one_markdown_file_needs_no_process_and_no_other_reader(files):
    script = (
        "import pathlib, sys; from knowledge.readers.many_files import read_documents;"
        "list(read_documents([(pathlib.Path(sys.argv[1]), 'a.md')])); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, files("a.md")[0][0]]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "pyromark" in loaded
    assert not loaded & {"psutil", "chardet", "pypdfium2", "pptx", "selectolax"}
