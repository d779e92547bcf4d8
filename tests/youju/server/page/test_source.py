"""The panel behind a citation, in a real Chromium."""

import re

import pytest
import xlsxwriter
from playwright.sync_api import expect

from tests.youju.server.page.browsing import PHONE, ask, fits, press
from tests.youju.server.serving import ASK_REFUND, write_pdf

pytestmark = pytest.mark.browser


def open_citation(page, question):
    press(ask(page, question), "Citation 1")
    return page.get_by_role("dialog", name="Source")


def test_the_whole_section_is_shown_and_the_quotes_own_line_named(site, visit):
    filler = [f"Room {number} has a window that faces the garden." for number in range(60)]
    filler[47] = "The sauna closes at 9 pm."
    site.write("house.md", "# House\n\n" + "\n\n".join(filler) + "\n\n# Other\n\nDogs sleep.")
    site.start()
    panel = open_citation(visit("bob"), "When does the sauna close?")
    expect(panel.locator(".paper p")).to_have_text(filler)
    expect(panel.locator("mark")).to_have_text(filler[47])
    expect(panel.locator("mark")).to_be_in_viewport()
    expect(panel.locator(".verdict")).to_have_text("line 97")


def test_a_sheet_is_a_table_and_the_quotes_own_row_is_named(site, visit):
    with xlsxwriter.Workbook(site.docs / "fares.xlsx") as book:
        sheet = book.add_worksheet("Fares")
        sheet.write_row(0, 0, ["City", "Fare", "Note"])
        for row, city in enumerate(["Paris", "Lyon", "Nice", "Lille", "Brest"], 1):
            sheet.write_row(row, 0, [city, f"{row}0 euros", "by night" * (city == "Lyon")])
    site.start()
    page = visit("bob", **PHONE)
    panel = open_citation(page, "What is the fare for Lille?")
    expect(panel.locator(".verdict")).to_contain_text("row 5")
    expect(panel.get_by_role("row").first).to_have_text("RowCityFareNote")
    expect(panel.locator("tr:has(mark)")).to_have_text("5Lille40 euros")
    assert fits(page)


def test_hard_wrapped_lines_flow(site, visit):
    english = "Staff who work a night shift are given a taxi home at the\nfirm's expense."
    chinese = "员工在工作日加班到晚上十点以后回家的，可以凭出租车发票报销当天的交通\n费用。"
    site.write("taxi.txt", f"{english}\n")
    site.write("加班.md", f"# 加班\n\n{chinese}\n")
    site.start()
    page = visit("bob")
    for question, flowing in {
        "Who is given a taxi home?": english.replace("\n", " "),
        "加班可以报销出租车费用吗？": chinese.replace("\n", ""),
    }.items():
        panel = open_citation(page, question)
        expect(panel).to_contain_text(flowing[:9])
        assert flowing in panel.locator(".paper").inner_text()
        assert flowing in page.locator(".text").last.inner_text()


def test_a_changed_document_says_so_and_offers_to_ask_again(site, visit):
    site.start()
    page = visit("bob")
    turn = ask(page, ASK_REFUND)
    site.write("refund.md", "# 退款政策\n\n商品签收后30天内可以申请退款。\n")
    press(turn, "Citation 1")
    expect(page.get_by_role("dialog")).to_contain_text("The document has changed")
    press(page.get_by_role("dialog"), "Ask again")
    expect(page.locator(".turn")).to_contain_text(["7天", "30天"])


def test_a_pdf_opens_at_the_cited_page(site, visit):
    write_pdf(site.docs / "guide.pdf", "Welcome aboard.", "The sauna closes at 9 pm.", "Goodbye.")
    site.start()
    page = visit("bob")
    panel = open_citation(page, "When does the sauna close?")
    press(panel, "Show page 2")
    expect(page.get_by_role("img", name="page 2")).to_have_js_property("naturalHeight", 2000)
    page.keyboard.press("Escape")

    with page.expect_popup() as opened:
        press(panel, "Open the PDF at page 2")
    expect(opened.value).to_have_url(re.compile("^blob:.*#page=2$"))
    assert opened.value.evaluate("document.contentType") == "application/pdf"


def test_text_that_was_read_by_ocr_says_so(site, visit):
    def recognised(route):
        reply = route.fetch()
        route.fulfill(
            response=reply, body=reply.text().replace('"recognised":false', '"recognised":true')
        )

    site.start()
    page = visit("bob")
    page.route(re.compile("/v1/(conversations|passages)/"), recognised)  # OCR is an extra
    panel = open_citation(page, ASK_REFUND)
    expect(page.locator(".sources").first).to_contain_text("OCR")
    expect(panel).to_contain_text("Figures may be misread")
    expect(panel).not_to_contain_text("own wording")
