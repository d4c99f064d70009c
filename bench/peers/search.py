"""A search as one would write it by hand for Playwright: search.py BROWSER URL FOLDER."""

import sys
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

binary, url, folder = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=binary).new_page()
    page.goto(url)
    page.get_by_label("Holder").fill("a")
    page.get_by_role("button", name="Search").click()
    for number in count(1):
        page.get_by_text(f"Showing {(number - 1) * 25 + 1}-").wait_for()
        Path(folder, f"{number}.html").write_text(page.content())
        following = page.get_by_text("Next", exact=True)
        if not following.count():
            break
        following.click()
