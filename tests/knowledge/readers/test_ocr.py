"""Those marked `ocr` run the real models. The rest use a stand-in, to test all around them."""

import sys
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from knowledge.readers import Options, limits, ocr, read_document, scans
from knowledge.workers import pool

# The real worker, which notes each page and hangs on the second.
STAND_IN = """
import sys, time, types
from knowledge.workers import worker
from knowledge.readers.scan_cache import Scan
def scan_page(request):
    with open(request.cache.with_name("log"), "a") as log:
        print(request.page, file=log)
    time.sleep(600 * (request.page == 2))
    return Scan("", 842, [(72, 200, 300, 310, f"第{request.page}章 says this")])
sys.modules["knowledge.readers.ocr.engine"] = types.SimpleNamespace(scan_page=scan_page)
worker.serve()
"""
# The real worker, in which any attempt to reach a network fails.
OFFLINE = """
import sys
from knowledge.workers import worker
def refuse(event, details):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
worker.serve()
"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "ocr.sqlite"


@pytest.fixture
def reading(cache):
    return lambda path: read_document(path, path.name, Options(ocr_cache=cache))


@pytest.fixture
def recognised(cache, reading, monkeypatch):
    def recognised(path):
        monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", OFFLINE])
        list(ocr.recognise({path: reading(path).unrecognised}, cache))
        return reading(path)

    return recognised


@pytest.fixture
def tiff(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", STAND_IN])
    monkeypatch.setattr(pool, "worker_count", lambda: 1)
    monkeypatch.setattr(scans, "installed", lambda: True)
    monkeypatch.setattr(limits, "PAGE_SECONDS", limits.PAGE_SECONDS._replace(most=3))
    page = Image.new("1", (200, 200))
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page, page])
    return tmp_path / "a.tif"


def printed(draw, size=(420, 300)):
    canvas = Canvas(file := BytesIO(), size)
    draw(canvas)
    canvas.save()
    return pypdfium2.PdfDocument(file.getvalue())[0].render(2.5).to_pil().convert("RGB")


def notice(canvas):
    canvas.drawString(40, 250, "Seedlings are watered every 36 hours.")
    rows = [["Plant", "Trays", "Days"], ["Fern", "120", "14"], ["Iris", "85", "21"]]
    table = Table(rows, 90, 26, [("GRID", (0, 0), (-1, -1), 1, "black")])
    table.wrapOn(canvas, 0, 0)
    table.drawOn(canvas, 40, 120)


def test_without_the_extra_the_reason_gives_the_command(tiff, refusal, monkeypatch):
    monkeypatch.setattr(scans, "installed", lambda: False)
    assert 'pip install ".[ocr]"' in str(refusal("a.tif"))


def test_recognising_resumes_and_a_slow_page_costs_only_itself(tiff, cache, reading):
    assert (reading(tiff).passages, reading(tiff).unrecognised) == ([], (1, 2, 3))
    work = ocr.recognise({tiff: [1]}, cache)
    assert next(work) == tiff
    work.close()
    assert list(ocr.recognise({tiff: reading(tiff).unrecognised}, cache)) == [tiff, tiff]
    document = reading(tiff)
    assert [(it.place.page, it.recognised) for it in document.passages] == [(1, True), (3, True)]
    assert "page(s) 2 could not be recognised: over the limit of 3 s" in str(document.omitted[0])
    assert (document.unrecognised, cache.with_name("log").read_text().split()) == ((), [*"123"])


def test_a_changed_or_removed_file_keeps_no_recognised_text(tiff, cache, reading):
    list(ocr.recognise({tiff: [1]}, cache))
    ocr.forget(cache, [tiff])
    assert reading(tiff).passages
    Image.new("1", (300, 300)).save(tiff)
    assert not reading(tiff).passages
    ocr.forget(cache, [])
    assert b"says this" not in cache.read_bytes()


@pytest.mark.ocr
@pytest.mark.parametrize(("name", "turn"), [("a.png", 0), ("a.jpg", 182), ("a.tiff", 88)])
def test_a_picture_is_read_whichever_way_it_lies(tmp_path, recognised, name, turn):
    printed(notice).rotate(turn, Image.BICUBIC, True, fillcolor="white").save(tmp_path / name)
    (passage,) = recognised(tmp_path / name).passages
    assert passage.text.split("\n") == [
        "Seedlings are watered every 36 hours.",
        "Plant: Fern | Trays: 120 | Days: 14",
        "Plant: Iris | Trays: 85 | Days: 21",
    ]


@pytest.mark.ocr
def test_only_a_pdfs_scanned_text_is_marked_as_recognised(tmp_path, recognised):
    canvas = Canvas(str(tmp_path / "a.pdf"), (420, 300))
    canvas.drawString(40, 200, "This page was typed.")
    canvas.showPage()
    canvas.drawImage(ImageReader(printed(notice)), 0, 0, 420, 300)
    canvas.drawString(40, 60, "Filed in May.")
    canvas.save()
    document = recognised(tmp_path / "a.pdf")
    assert [(it.text[:9], it.place.page, it.recognised) for it in document.passages] == [
        ("This page", 1, False),
        ("Filed in ", 2, False),
        ("Seedlings", 2, True),
    ]
    assert not document.omitted


@pytest.mark.ocr
def test_a_low_comma_is_no_gap_between_columns_and_an_underline_hides_none():
    import numpy

    from knowledge.readers.ocr.engine import GAP, _inked

    line = numpy.full((40, 300, 3), 255, numpy.uint8)
    line[8:32, :30] = line[8:32, 70:100] = line[8:32, 200:230] = 0
    line[33:36, 40:44] = line[35] = 0
    assert [it[0] for it in _inked(line, (0, 300, 0, 40), GAP)] == [0, 200]
