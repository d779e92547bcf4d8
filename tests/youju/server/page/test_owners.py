"""What the documents' owners do, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.youju.server.page.browsing import PHONE, ask, fits, go, press
from tests.youju.server.serving import ASK_PARKING, ASK_REFUND, ASK_SALARY, OWNED, PARKING, until

pytestmark = pytest.mark.browser

DROP = """(name) => {
  const files = new DataTransfer();
  files.items.add(new File(["Visitors sign in at the desk."], name));
  return files;
}"""


def choose(page, button, files):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in files.items()]
    )
    return page.locator("dialog.form")


def test_an_owner_adds_replaces_and_removes_files(site, visit):
    site.configure(OWNED)
    alice, bob = site.start().user("alice"), site.user("bob")
    page = visit("olga")
    view = go(page, "Documents")
    form = choose(page, "Choose files", {"parking.md": PARKING, "bad.docx": "x", "a.exe": "x"})
    form.get_by_label("Folder").fill("office")
    form.get_by_label("hr").press("Space")
    press(form, "Upload")
    # While a file is being sent, it has a row of progress too.
    stored = view.locator("li", has_text="olga")
    row = stored.filter(has_text="office/parking.md")
    expect(row).to_contain_text(re.compile("Only hr.*olga.*Ready"))
    expect(stored.filter(has_text="bad.docx")).to_contain_text(re.compile("damaged.*Skipped"))
    expect(view.locator("li", has_text="a.exe")).to_contain_text("unsupported")
    assert "4321" in alice.ask(ASK_PARKING)["answer"]
    assert bob.ask(ASK_PARKING)["status"] == "NO_EVIDENCE"

    choose(page, "Choose files", {"parking.md": PARKING}).get_by_label("Folder").fill("office")
    expect(form.get_by_label("a replaced file keeps its readers")).to_be_checked()
    press(form, "Cancel")
    with page.expect_file_chooser() as chooser:
        press(row, "Replace")
    chooser.value.set_files({"name": "new.pdf", "mimeType": "", "buffer": b"x"})
    expect(page.locator("#toast")).to_contain_text("Choose a .md file")
    with page.expect_file_chooser() as chooser:
        press(row, "Replace")
    changed = PARKING.replace("4321", "55").encode()
    chooser.value.set_files({"name": "new.md", "mimeType": "", "buffer": changed})
    expect(form.get_by_label("hr")).to_be_checked()
    form.get_by_label("Everyone").check()
    press(form, "Replace")
    expect(row.first).to_contain_text(re.compile("Everyone.*Ready"))
    assert "55" in bob.ask(ASK_PARKING)["answer"]

    press(row, "Delete")
    expect(row).to_have_count(0)
    assert bob.ask(ASK_PARKING)["status"] == "NO_EVIDENCE"
    page = visit("bob")
    expect(go(page, "Documents")).to_contain_text("refund.md")
    expect(page.get_by_role("link", name="Usage")).to_have_count(0)


def test_a_dropped_file_shows_its_progress_and_can_be_sent_again(site, visit):
    site.start()
    page = visit("local")
    view, held = go(page, "Documents"), []
    page.route("**/v1/documents/*", lambda route: held.append(route), times=1)
    files = page.evaluate_handle(DROP, "desk #1?.md")
    view.locator(".drop").dispatch_event("drop", {"dataTransfer": files})
    press(page.locator("dialog.form"), "Upload")
    expect(view.get_by_role("progressbar", name="desk #1?.md")).to_be_visible()
    until(lambda: page.wait_for_timeout(20) or held)
    held[0].abort()
    press(view, "Try again")
    expect(view.locator(".indexed")).to_contain_text("desk #1?.md")


def test_resolving_a_gap_offers_to_pin_an_answer_on_a_phone(site, visit):
    site.configure(OWNED)
    site.start().user("bob").post("/v1/gaps", json={"question": "公司有停车位吗？"})
    page = visit("olga", locale="zh-CN", **PHONE)
    press(go(page, "待补充"), "解决")
    form = page.locator("dialog.form")
    expect(form.get_by_label("答案", exact=True)).to_be_focused()
    page.keyboard.insert_text("有，地下二层有40个停车位。")
    assert fits(page)
    press(form, "保存并解决")
    expect(page.locator("main li")).to_contain_text("已解决")

    turn = ask(visit("bob"), "停车位在哪里？")
    expect(turn.locator(".text")).to_contain_text("地下二层")
    expect(turn.locator(".sources").first).to_contain_text(
        re.compile(r"Pinned answer.*olga, \d{4}-")
    )


def test_an_answer_pinned_on_a_passage_returns_when_the_passage_changes(site, visit):
    site.start()
    page, bob = visit("local"), site.user("bob")
    press(ask(page, ASK_REFUND), "Citation 1")
    press(page, "Pin an answer on this")
    form = page.locator("dialog.form")
    form.get_by_label("Question").fill("Can I send a gift back?")
    form.get_by_role("textbox", name="Answer").fill("Yes, a gift can be sent back within 7 days.")
    press(form, "Pin", exact=True)
    expect(form).to_have_count(0)
    assert "7 days" in bob.ask("Can I send a gift back?")["answer"]

    site.write("refund.md", "# 退款政策\n\n商品签收后30天内可以申请退款。\n")
    view = go(page, "Gaps")
    expect(view).to_contain_text(re.compile("passage has changed.*gift.*Stopped"))
    assert "7 days" not in bob.ask("Can I send a gift back?")["answer"]
    press(view, "Review")
    form.get_by_role("textbox", name="Answer").fill("Yes, a gift can be sent back within 30 days.")
    form.get_by_label("Find a passage").fill("退款")
    page.keyboard.press("Enter")
    form.get_by_label("30天").check()
    press(form, "Pin", exact=True)
    expect(view).not_to_contain_text("Stopped")
    assert "30 days" in bob.ask("Can I send a gift back?")["answer"]

    page.get_by_role("link", name="Pinned answers").click()
    expect(view.locator("li")).to_contain_text("Answering")
    press(view, "Delete")
    expect(view).to_contain_text("No answer has been pinned")


def test_refusals_are_collected_and_grouped_in_a_list_that_is_left_open(site, visit):
    site.configure(f"{OWNED}collect_gaps = true")
    site.start()
    view, page = go(visit("olga"), "Gaps"), visit("bob")
    expect(page.locator(".composer")).to_contain_text("owners, without your name")
    ask(page, "Is there a parking lot for visitors?")
    site.user("alice").ask("Where can visitors park?")
    expect(view.locator("li")).to_contain_text(re.compile("parking lot.*Collected.*1 more like it"))
    expect(view).not_to_contain_text(re.compile("bob|alice"))
    view.locator("summary").press("Enter")
    press(view, "Not the same")
    expect(view.locator("li")).to_contain_text(["Where can", "parking lot"])

    turn = ask(page, ASK_REFUND)
    press(turn, "Tell the owners")
    turn.get_by_label("What is missing").fill("It is 14 days now.")
    page.keyboard.press("Enter")
    expect(turn).to_contain_text("Sent to")
    expect(view.locator("li").first).to_contain_text(f"{ASK_REFUND}It is 14 days now.bob")


def test_resolving_gaps_while_paging_skips_none(site, visit):
    bob, local = site.start().user("bob"), site.user("local")
    ids = [bob.post("/v1/gaps", json={"question": f"Room {n}?"}).json()["id"] for n in range(105)]
    page = visit("local")
    view = go(page, "Gaps")
    page.get_by_role("link", name="Open").click()
    expect(page).to_have_url(re.compile("#gaps/open"))
    expect(view.locator("[aria-current]")).to_have_text("Open")
    press(view, "Resolve")
    press(page, "Resolve without an answer")
    local.post(f"/v1/gaps/{ids[103]}/resolve")
    press(view, "Show more")
    expect(view.locator("li b")).to_have_text([f"Room {n}?" for n in range(102, -1, -1)])


def test_an_owner_sees_how_it_is_going_and_no_closed_name(site, visit):
    site.configure(OWNED)
    site.write("unread.md", "Dogs sleep.")
    alice = site.start().user("alice")
    for question in (ASK_REFUND, ASK_REFUND, ASK_SALARY, ASK_PARKING):
        alice.ask(question)
    alice.post("/v1/feedback", json={"question": ASK_REFUND, "verdict": "wrong"})
    page = visit("olga")
    view = go(page, "Usage")
    expect(view.locator(".figures dd")).to_have_text(["4", "75%", "0", "1"])
    expect(view.locator(".column")).to_have_count(30)
    assert view.locator(".column .answered").last.bounding_box()["height"] > 100
    expect(view).to_contain_text(re.compile("Most cited.*refund.md2Never cited · 1unread.md"))
    assert "salary" not in page.content()


def test_an_owner_sees_what_is_held_closed_and_how_to_open_it(site, visit):
    site.configure(OWNED.replace('["owners"]\n', '["hr", "owners"]\n', 1))
    site.write("hr/other.md", "Dogs sleep.")
    site.start()
    (site.docs / "hr/salary.md").rename(site.docs / "moved.md")
    until(lambda: site.user("olga").get("/v1/documents").json()["held"])
    view = go(visit("olga"), "Documents")
    expect(view.locator(".held")).to_contain_text(re.compile("moved.md.*youju index.*--open"))
