import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from youju.evaluation.output.page import page_of
from youju.evaluation.report import Report

MARKUP = "</script><img src=x onerror=\"document.title='ran'\">&amp;"


@pytest.fixture
def file(evaluator):
    evaluator.product.write("markup.txt", f"打印纸的规格写作 {MARKUP} 即可。")
    marked_up = {"id": MARKUP, "question": "打印纸的规格写作什么？", "answer": f"9天{MARKUP}"}
    marked_up |= {"source": MARKUP, "history": [MARKUP]}
    cases = evaluator.lines(marked_up, {"question": "打印机的保修期多久？", "answer": "17天"})
    report = Report.model_validate(evaluator.report(cases))
    missed, right = report.cases
    report.cases = [*(right.model_copy(update={"id": f"n{n}x"}) for n in range(119)), missed]
    file = evaluator.folder / "report.html"
    file.write_text(page_of(report), encoding="utf-8")
    return file


@pytest.fixture
def page(file):  # the command cannot start its event loop inside Playwright's
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        yield browser.new_page()


def test_the_page_keeps_text_as_text_and_pages_through_many_cases(file, page):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(file.as_uri())
    shown = page.locator("article:visible")
    expect(shown).to_have_count(50)
    expect(shown.first).to_contain_text(f"9天{MARKUP}")
    expect(page.locator("img")).to_have_count(0)
    assert (requests, complaints) == ([file.as_uri()], [])

    page.click("#next")
    page.click("#next")
    expect(page.locator("#shown")).to_have_text("101–120 of 120")
    expect(page.locator("#next")).to_be_disabled()
    page.select_option("#kind", "unsure")
    expect(shown).to_have_count(1)
    page.select_option("#kind", "right")
    page.fill("#search", "N77X")
    expect(shown).to_contain_text(["n77x"])
    expect(shown.locator("mark")).to_have_text("打印机的保修期为17天。")

    def background(scheme):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert background("dark") != background("light")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
