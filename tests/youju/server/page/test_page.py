"""Asking, and the page as a whole, in a real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from stand_ins.model import Http
from tests.youju.server.page.browsing import PHONE, ask, fits, go, press, type_question
from tests.youju.server.serving import (
    ASK_REFUND,
    ASK_SALARY,
    GUIDE,
    REFUND,
    RESTART,
    SALARY,
    TEAM,
    until,
)
from youju.server.auth import tokens

pytestmark = pytest.mark.browser


def test_a_person_asks_opens_the_citation_and_downloads_with_the_keyboard(site, visit):
    site.write("refund.md", f"# 退款政策\n\n本店创立于春天。{REFUND}\n")
    site.start()
    page = visit("bob")
    expect(page.get_by_label("Your question")).to_be_focused()
    assert "token" not in page.url
    turn = ask(page, ASK_REFUND)
    expect(turn).to_contain_text("Quoted exactlySimulated")

    turn.get_by_role("button", name="Citation 1").press("Enter")
    panel = page.get_by_role("dialog")
    expect(panel.locator("mark")).to_have_text(REFUND)
    expect(panel).to_contain_text(re.compile("refund.md.*line 3.*本店创立于春天"))
    with page.expect_download() as download:
        panel.get_by_role("button", name="Download").press("Enter")
    assert download.value.suggested_filename == "refund.md"
    assert download.value.path().read_bytes() == (site.docs / "refund.md").read_bytes()
    page.keyboard.press("Escape")
    expect(turn.get_by_role("button", name="Citation 1")).to_be_focused()

    press(turn, "Trace")
    expect(turn.locator(".trace")).to_contain_text("search_docs")
    page.reload()
    expect(page.locator(".turn")).to_contain_text(REFUND)


def test_markup_from_documents_and_people_stays_text(site, visit):
    markup = "<img src=x onerror=alert(1)>"
    site.write("<b onclick=x>.txt", f"The parking fee is 5 dollars {markup} a day.")
    site.start()
    page = visit("<i>bob")
    turn = ask(page, "What is the parking fee?")
    expect(turn.locator(".text")).to_contain_text(markup)
    press(turn, "Citation 1")
    expect(page.locator("mark")).to_contain_text(markup)
    expect(ask(page, f"Create a task: {markup}\u202e").locator("dd")).to_contain_text(r"\u{202e}")
    expect(go(page, "Documents")).to_contain_text("<b onclick=x>.txt")
    assert page.locator("main img, [onclick], [onerror]").count() == 0


def test_a_correction_becomes_a_case_and_a_refusal_reaches_the_owners(site, visit):
    site.start()
    page = visit("bob")
    turn = ask(page, ASK_REFUND)
    press(turn, "Wrong")
    turn.get_by_label("The right answer").fill("14天")
    turn.get_by_label("The file").fill("refund.md")
    press(turn, "Save correction")
    expect(turn.get_by_role("button", name="Wrong")).to_have_attribute("aria-pressed", "true")

    turn = ask(page, ASK_SALARY)
    expect(turn).to_contain_text("No answer found")
    press(turn, "Send to the documents")
    turn.get_by_role("button", name="Send", exact=True).click()
    expect(turn).to_contain_text("Sent to")

    page.get_by_role("link", name="You").click()
    with page.expect_download() as download:
        press(page, "Export")
    case = json.loads(download.value.path().read_bytes())
    assert (case["question"], case["answer"], case["source"]) == (ASK_REFUND, "14天", "refund.md")

    owner = visit("local")
    owner.get_by_role("link", name="Gaps").click()
    expect(owner.locator("main li")).to_contain_text(f"{ASK_SALARY}bob")
    press(owner, "Resolve")
    press(owner, "Resolve without an answer")
    expect(owner.locator("main li")).to_contain_text("Resolved")


def test_an_approver_sees_where_each_argument_came_from(site, business, visit):
    site.start()
    alice = visit("alice")
    card = ask(alice, RESTART).locator(".approval")
    press(card, "hr/guide.md")
    expect(alice.locator("mark")).to_contain_text(GUIDE)
    expect(card.get_by_role("button", name="Approve")).to_have_count(0)

    lead = visit("lead")
    lead.get_by_role("link", name="Approvals 1").click()
    expect(lead.locator(".approval")).to_contain_text(
        "A1-DEMOFrom a document that you may not read"
    )
    expect(lead.locator(".target")).to_have_text(re.compile(r"POST http://\S+/A1-DEMO/restart"))
    assert business.calls == []
    press(lead, "Approve")
    expect(lead.locator(".approval header")).to_contain_text("Done")
    expect(card.locator("header")).to_contain_text("Done")
    expect(card.locator(".report")).to_contain_text("A1-DEMO")
    assert len(business.calls) == 1


def test_the_page_says_what_answered_and_can_stop_a_run(site, script, stand_in, visit):
    search = [("search_docs", {"query": ASK_REFUND})]
    script.play(search, lambda seen: f"可以在7天内退款。[{seen.id_of('7天')}]")
    site.start(model="foundry")
    page = visit("bob")
    expect(ask(page, ASK_REFUND).locator(".verdict")).to_contain_text("Foundry")
    script.play(Http(503, headers={"retry-after": 600}))
    expect(ask(page, ASK_REFUND).locator(".verdict")).to_contain_text("Offline fallback")

    script.play(Http(delay=600))
    page.get_by_label("Your question").fill(ASK_REFUND)
    press(page, "Send")
    until(lambda: script.seen)
    press(page, "Stop")
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    until(lambda: site.runs()[-1]["error"] == "CANCELLED")


def test_a_phone_in_chinese_and_dark_has_every_view_within_its_width(site, visit):
    site.write(f"{'很长的文件名' * 10}.xyz", "x")
    site.configure(f'{TEAM}\n[server]\nowners = ["hr"]')
    site.start()
    page = visit("alice", locale="zh-CN", color_scheme="dark", **PHONE)
    box = page.get_by_label("你的问题")
    box.fill("tui")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(box).to_have_value("tui")

    turn = ask(page, ASK_SALARY)
    press(turn, "引用 1")
    expect(page.locator("dialog:modal mark")).to_have_text(SALARY)
    press(page, "关闭")

    for view, words in {
        "历史": ASK_SALARY,
        "文档": "未能读取",
        "使用情况": "每日提问",
        "审批": "没有待审批",
        "待补充": "还没有",
        "我的": "偏好",
    }.items():
        expect(go(page, view)).to_contain_text(words)
        assert fits(page)
    page.get_by_label("新任务").fill("写周报")
    page.keyboard.press("Enter")
    page.get_by_label("写周报").click()
    expect(page.get_by_label("写周报")).to_be_disabled()

    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 24, 23)")
    press(page, "切换浅色或深色")
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 250, 247)")
    press(page, "English")
    expect(page.get_by_role("link", name="Documents")).to_be_visible()


def test_signing_in_by_token_or_at_the_provider_and_being_signed_out(site, issuer, visit):
    site.start()
    page = visit(confirm=False)
    page.get_by_label("Access token").fill(site.user("bob").token)
    page.keyboard.press("Enter")
    ask(page, ASK_REFUND)
    with page.expect_event("dialog"):  # which is dismissed
        page.evaluate("(token) => (location.hash = `token=${token}`)", site.user("alice").token)
    expect(page.locator(".user")).to_contain_text("bob")
    tokens.revoke_all(site.app.store, "bob")
    expect(page.locator("main")).to_contain_text("not valid")

    press(page, "work account")
    expect(page.locator(".user")).to_contain_text("Ann Lee")
    expect(page.locator(".turn")).to_have_count(0)


def test_signing_out_revokes_the_token(site, visit):
    site.start()
    page = visit("bob")
    ask(page, ASK_REFUND)
    token = page.evaluate("localStorage.token")
    press(go(page, "You"), "Sign out")
    expect(page.get_by_label("Access token")).to_be_visible()
    assert site.client(token).get("/v1/me").status_code == 401


def test_a_models_markdown_arrives_as_written_and_stays_text(site, script, stand_in, visit):
    table = "| Plan | Price |\n| --- | --- |\n| Basic | 10 dollars |\n| Gold | 25 dollars |"
    code = "```\nbackup --to <disk> && echo [1](done)\n```"
    site.write("plans.md", f"# Plans\n\n{table}\n\n- Plans renew monthly.\n\nRun this:\n\n{code}")

    def reply(seen):
        id = seen.id_of("Basic")
        return (
            f"## Plans\n\nPlans: [{id}]\n\n{table}\n\n- Plans renew **monthly**. [{id}]\n\n"
            f"Run this: [{id}]\n\n{code}"
        )

    script.play([("search_docs", {"query": "plans price"})], reply)
    site.start(model="foundry")
    turn = ask(visit("bob"), "What do the plans cost?")
    text = turn.locator(".text")
    expect(text.get_by_role("heading")).to_have_text("Plans")
    expect(text.get_by_role("row").last).to_contain_text("Gold25 dollars")
    expect(text.locator("li strong")).to_have_text("monthly")
    expect(text.locator("pre")).to_have_text("backup --to <disk> && echo [1](done)")
    expect(text.locator("a, img, pre button")).to_have_count(0)
    expect(turn.locator(".verdict")).not_to_contain_text("Citations checked")


def test_the_closest_sections_are_marked_as_no_answer(site, visit):
    site.write("parking.md", "# Parking\n\nVisitors park behind the main building.")
    site.start()
    page = visit("bob")
    turn = ask(page, "How much is the parking fee for visitors per hour?")
    expect(turn.locator(".closest")).to_contain_text(re.compile("Not an answer.*parking.md"))
    press(turn, "parking.md")
    expect(page.get_by_role("dialog")).to_contain_text("behind the main building")
    expect(page.locator("mark")).to_have_count(0)


def test_a_typed_question_outlasts_a_reload_until_it_is_answered(site, visit):
    site.start()
    page = visit("bob")
    box = page.get_by_label("Your question")
    box.fill(ASK_REFUND)
    page.reload()
    expect(box).to_have_value(ASK_REFUND)
    page.route("**/v1/ask", lambda route: route.abort(), times=1)
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    page.reload()
    expect(box).to_have_value(ASK_REFUND)
    ask(page, ASK_REFUND)
    page.reload()
    expect(page.locator(".answer")).to_be_visible()
    expect(box).to_have_value("")


def test_a_run_that_failed_is_tried_again_in_its_place(site, script, stand_in, visit):
    script.play(Http(404))
    site.start(model="foundry")
    page = visit("bob")
    expect(ask(page, ASK_REFUND)).to_contain_text("Failed")
    page.reload()
    script.play([("search_docs", {"query": ASK_REFUND})], lambda s: f"{REFUND}[{s.id_of('7天')}]")
    press(page, "Try again")
    expect(page.locator(".turn")).to_contain_text([REFUND])
    expect(page.locator(".turn")).to_have_count(1)


def test_a_task_whose_reply_was_lost_is_added_once(site, visit):
    def lose_reply(route):
        route.fetch()
        route.abort()

    site.start()
    page = visit("bob")
    go(page, "You")
    page.route("**/v1/tasks", lose_reply, times=1)
    box = page.get_by_label("A new task")
    page.route("**/v1/me", lambda route: None)  # a refresh that hangs must not block the form
    box.fill("Write the report")
    box.press("Enter")
    expect(page.locator("#toast")).to_contain_text("could not be reached")
    box.press("Enter")
    expect(box).to_have_value("")
    expect(page.locator(".task")).to_have_count(1)
    assert site.user("bob").get("/v1/tasks").json()["count"] == 1


def test_a_value_that_is_too_long_gets_a_sentence_in_the_users_language(site, visit):
    site.start()
    page = visit("bob", locale="zh-CN")
    type_question(page, "退" * 10_001)
    expect(page.get_by_role("alert")).to_contain_text("问题最多 10000 个字符。")
    expect(page.get_by_label("你的问题")).to_have_value("退" * 10_001)
    go(page, "我的")
    page.get_by_label("新任务").fill("长" * 2_001)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("标题太长，最多 2000 个字符。")


def test_a_briefing_that_was_approved_is_downloaded_and_goes_with_erasing(site, business, visit):
    site.configure(site.config.read_text().replace('["ops", "default"]', '["briefing"]'))
    site.start()
    page = visit("alice")
    card = ask(page, "查看 sensor-a1 的状态，把简报保存到 brief.md").locator(".approval")
    press(card, "Approve")
    with page.expect_download() as download:
        press(card, "Download the file")
    assert [download.value.path().read_text("utf-8")] == list(site.written().values())
    assert download.value.suggested_filename == "brief.md"

    account = go(page, "You")
    with page.expect_event("load"):  # a change of view is a navigation too, but loads nothing
        press(account, "Erase")
    expect(go(page, "History")).to_contain_text("No conversations")
    assert site.written() == {}


def test_an_open_list_of_approvals_follows_what_others_do(site, business, visit):
    alice = site.start().user("alice")
    view = go(visit("lead"), "Approvals")
    expect(view).to_contain_text("Nothing is waiting")
    id = alice.ask(RESTART)["data"]["approval_id"]
    expect(view.locator(".approval header")).to_contain_text("Waiting")
    alice.post(f"/v1/approvals/{id}/deny")
    expect(view.locator(".approval header")).to_contain_text("Denied")


def test_an_approver_keeps_the_record_after_the_asker_erases(site, business, visit):
    alice = site.start().user("alice")
    id = alice.ask(RESTART)["data"]["approval_id"]
    site.user("lead").post(f"/v1/approvals/{id}/approve").raise_for_status()
    alice.delete("/v1/me/data").raise_for_status()
    card = go(visit("lead"), "Approvals").locator(".approval")
    expect(card).to_contain_text(re.compile("Done.*has erased.*decided by lead"))
    expect(card).not_to_contain_text("sensor-a1")


def test_a_value_in_doubt_is_judged_by_its_sentence(site, business, visit):
    sentence = "For sensor-a1, people mostly go with device_code=A1-DEMO these days."
    site.write("hr/guide.md", sentence)
    site.start()
    page = visit("alice")
    card = ask(page, "Check sensor-a1").locator(".approval")
    expect(card.locator(".target")).to_contain_text("GET http://")
    expect(card.locator("blockquote")).to_have_text(sentence)
    assert business.calls == []
    press(card, "Approve")
    expect(card.locator(".report")).to_contain_text("offline")


def test_the_page_follows_the_settings_and_says_when_it_cannot_refresh(site, visit):
    site.start()
    page, refused = visit("alice"), []
    page.on("response", lambda reply: reply.ok or refused.append(reply.url))
    expect(page.locator(".composer")).to_be_visible()
    expect(page.locator(".collecting")).to_be_hidden()
    site.configure(TEAM.replace('alice = ["hr"]', "") + "[server]\ncollect_gaps = true")
    expect(page.locator(".collecting")).to_be_visible()
    expect(go(page, "You")).not_to_contain_text("Groups: hr")
    assert refused == []
    page.route("**/v1/**", lambda route: route.abort())
    expect(page.locator(".stale")).to_contain_text("not up to date")
    page.unroute("**/v1/**")
    expect(page.locator(".stale")).to_be_hidden()
