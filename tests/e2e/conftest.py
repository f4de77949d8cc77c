"""Every page is opened on an insecure origin, and must make no error and no outside request."""

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts import chromium
from tests.e2e.panel import Panel

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def visit(browser, server):
    contexts, faults = [], []

    def open_page(path, *, failing_requests=False, **options):
        options = {"viewport": {"width": 1366, "height": 900}, "locale": "en-GB"} | options
        contexts.append(browser.new_context(base_url=server.lan_url, **options))
        page = contexts[-1].new_page()

        def on_console(message):
            expected = failing_requests and message.text.startswith("Failed to load resource")
            if message.type in ("error", "warning") and not expected:
                faults.append(message.text)

        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda r: r.url.startswith(server.lan_url) or faults.append(r.url))
        page.goto(path)
        assert page.evaluate("isSecureContext") is False
        return Panel(page).settled()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
