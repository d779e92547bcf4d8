import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 90_000  # milliseconds, for a machine that is busy with other tests


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        quiet = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser, site):
    """Opens the page as a user. Any script error, breach of the policy or outside request fails."""
    contexts, troubles = [], []

    def open_page(user=None, confirm=True, **options):
        def answer(box):
            if box.type == "alert":
                troubles.append(box)
            box.accept() if confirm else box.dismiss()

        contexts.append(browser.new_context(**{"locale": "en-US", **options}))
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", answer)
        page.on("console", lambda said: "Policy" in said.text and troubles.append(said.text))
        page.on("request", lambda r: "//127.0.0.1:" in r.url or troubles.append(r.url))
        page.goto(f"{site.url}/#token={site.user(user).token}" if user else site.url)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:  # or a poll that is being intercepted would fail the next test
            page.unroute_all(behavior="ignoreErrors")
        context.close()
    assert troubles == []
