"""Chromium. A page that logs an error, opens a dialog or loads from outside fails its test."""

import shutil

import pytest

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def page(browser):
    page, troubles = browser.new_page(), []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: troubles.append(what))
    # Chromium logs a form that the server refuses, which is no fault of the page.
    page.on(
        "console", lambda message: message.location["url"].endswith("/decide") or troubles.append(message)
    )
    own = ("file:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []
