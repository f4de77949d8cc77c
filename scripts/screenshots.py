"""Retake the READMEs' pictures: python -m scripts.screenshots"""

from playwright.sync_api import sync_playwright

from scripts import chromium
from scripts.serving import serving

if __name__ == "__main__":
    with serving() as server, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1366, "height": 1060})
        for language in ("en", "zh"):
            page.goto(f"{server.lan_url}/observe?lang={language}", wait_until="networkidle")
            page.screenshot(path=f"docs/observe-{language}.png")
            page.goto(f"{server.lan_url}/inside?lang={language}", wait_until="networkidle")
            page.locator(".flow").screenshot(path=f"docs/inside-{language}.png")
