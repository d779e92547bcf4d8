"""Conversations that are kept, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.youju.server.page.browsing import ask, go, press
from tests.youju.server.serving import ASK_REFUND, ASK_SALARY, REFUND, TEAM

pytestmark = pytest.mark.browser


def test_conversations_are_listed_searched_reopened_and_deleted(site, visit):
    site.start()
    page = visit("alice")
    ask(page, ASK_REFUND)
    press(page, "New chat")
    expect(page.locator(".turn")).to_have_count(0)
    ask(page, ASK_SALARY)

    elsewhere = visit("alice")
    rows = go(elsewhere, "History").locator("li")
    expect(rows).to_contain_text([ASK_SALARY, ASK_REFUND])
    elsewhere.get_by_label("Search").fill("7天內")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").press("Enter")
    expect(elsewhere.locator(".turn")).to_contain_text(REFUND)
    ask(elsewhere, "那运费呢？")

    go(elsewhere, "History")
    elsewhere.get_by_label("Search").fill("运费")
    expect(rows).to_contain_text([f"{ASK_REFUND}那运费呢？"])
    elsewhere.get_by_label("Search").fill("")
    expect(rows).to_contain_text(["2 questions", "1 question"])
    press(rows.first, "Delete")
    expect(rows).to_have_count(1)
    expect(rows).to_be_focused()
    expect(go(elsewhere, "Ask").locator(".welcome")).to_be_visible()
    expect(go(visit("bob"), "History")).to_contain_text("No conversations")


def test_a_long_conversation_shows_its_end_and_then_more(site, visit):
    bob = site.start().user("bob")
    for number in range(22):
        bob.ask(f"question {number}", conversation_id="a b")
    page = visit("bob")
    go(page, "History").get_by_role("link").click()
    expect(page.locator(".question").first).to_have_text("question 2")
    press(page, "Show earlier")
    expect(page.locator(".question")).to_have_text([f"question {n}" for n in range(22)])


def test_closed_text_leaves_the_page_when_its_user_leaves_the_group(site, visit):
    site.start()
    page = visit("alice")
    ask(page, ASK_REFUND)
    turn = ask(page, ASK_SALARY)
    press(turn, "Right")
    expect(turn.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "true")
    press(turn, "Citation 1")
    assert "98765" in site.user("alice").get("/v1/feedback").text
    expect(page.locator("mark")).to_contain_text("98765")

    site.configure(TEAM.replace('alice = ["hr"]', ""))
    expect(page.get_by_role("dialog")).to_contain_text("may no longer read")
    assert site.user("alice").get("/v1/feedback").text == ""
    for _ in range(2):
        expect(page.locator(".turn")).to_contain_text([REFUND, "withheld"])
        stored = page.evaluate("JSON.stringify([sessionStorage, localStorage])")
        assert "98765 dollars" not in page.content() + stored
        assert "salary.md" not in page.content()
        page.reload()


def test_a_correction_reopens_with_what_was_written(site, visit):
    site.start()
    page = visit("bob")
    turn = ask(page, ASK_REFUND)
    press(turn, "Wrong")
    turn.get_by_label("The right answer").fill("14天")
    turn.get_by_label("The file").fill("refund.md")
    press(turn, "Save correction")
    for _ in range(2):
        expect(turn.get_by_role("button", name="Wrong")).to_have_attribute("aria-pressed", "true")
        press(turn, "Wrong")
        expect(turn.get_by_label("The right answer")).to_have_value("14天")
        expect(turn.get_by_label("The file")).to_have_value("refund.md")
        page.reload()
