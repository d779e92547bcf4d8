"""OCR follows the sync, and its text is permitted like any other."""

import io

import pytest

from knowledge.readers import ocr
from tests.knowledge.access.accidents import RULE
from tests.youju.server.serving import Site, until

pytestmark = pytest.mark.skipif(not ocr.installed(), reason="needs the ocr extra")


@pytest.fixture(scope="module")
def scan():
    from PIL import Image, ImageDraw, ImageFont

    picture, saved = Image.new("L", (900, 200), "white"), io.BytesIO()
    font = ImageFont.load_default(40)
    ImageDraw.Draw(picture).text((30, 70), "The director bonus is 91731 dollars.", font=font)
    picture.save(saved, "PNG")
    return saved.getvalue()


def test_a_copy_made_before_its_text_was_recognised_is_held(embedded, scan):
    embedded.rules(RULE)
    for source in ("hr/bonus.png", "copy.png"):
        embedded.write({source: scan})
        report = embedded.sync()
    assert [source for source, _ in report.scans] == ["copy.png", "hr/bonus.png"]
    assert embedded.open().recognise().added == 2
    assert not embedded.sync().scans
    assert embedded.sources() == []
    assert "91731" in embedded.found("director bonus", "hr")[0]


def test_a_server_recognises_an_upload_in_the_background(tmp_path, scan):
    site = Site(tmp_path, script=None)
    try:
        owner = site.start().user("local")
        owner.put("/v1/documents/bonus.png", content=scan).raise_for_status()
        until(lambda: "91731" in owner.ask("What is the director bonus?")["answer"], 120)
    finally:
        site.stop()
