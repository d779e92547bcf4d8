"""What a person does on the page, which the tests find by what that person sees."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def type_question(page, question):
    page.locator(".composer textarea").fill(question)
    page.keyboard.press("Enter")


def ask(page, question):
    expect(page.locator(".composer")).to_be_visible()
    count = page.locator(".turn .answer").count()
    type_question(page, question)
    expect(page.locator(".turn .answer")).to_have_count(count + 1)
    expect(page.locator(".turn").last.locator(".question")).to_have_text(question)
    return page.locator(".turn").nth(page.locator(".turn").count() - 1)


def press(where, name, exact=False):
    """With the keyboard, once no dialog covers it: unlike a click, a key does not wait for that."""
    button = where.get_by_role("button", name=name, exact=exact).first
    button.click(trial=True)
    button.press("Enter")


def go(page, view):
    page.get_by_role("link", name=view).first.press("Enter")
    expect(page.locator("[aria-current=page]")).to_have_accessible_name(re.compile(view))
    expect(page.locator("main[aria-busy]")).to_have_count(0)  # till then it holds the last view
    return page.locator("main")


def fits(page):
    """Whether nothing has to be scrolled sideways, but for tables and code."""
    wide = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    return not page.locator("html, .scroller, nav, dialog[open]").evaluate_all(wide)
