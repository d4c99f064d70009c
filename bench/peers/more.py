"""A "Load more" list as one would load it by hand for Playwright: more.py BROWSER URL FOLDER."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

binary, url, folder = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=binary).new_page()
    page.goto(url)
    page.get_by_label("Holder").fill("a")
    page.get_by_role("button", name="Find records").click()
    said, more = page.locator("#said"), page.locator("#further")
    said.wait_for()
    while more.count():
        before = said.text_content()
        more.click()
        page.wait_for_function("before => said.textContent != before", arg=before)
    Path(folder, "all.html").write_text(page.content())
