"""A search as one would write it by hand for Playwright: search.py BROWSER URL FOLDER."""

import argparse
import time
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

parser = argparse.ArgumentParser()
parser.add_argument("places", nargs=3)
parser.add_argument("--rows", type=int, default=25, help="on a page")
parser.add_argument("--delay", type=float, default=0, help="from one click to the next")
options = parser.parse_args()
binary, url, folder = options.places
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=binary).new_page()
    page.goto(url)
    page.get_by_label("Holder").fill("a")
    clicked = time.monotonic()
    page.get_by_role("button", name="Find records").click()
    for number in count(1):
        page.get_by_text(f"Showing {(number - 1) * options.rows + 1}-").wait_for()
        Path(folder, f"{number}.html").write_text(page.content())
        following = page.get_by_text("Next", exact=True)
        if not following.count():
            break
        time.sleep(max(0, clicked + options.delay - time.monotonic()))
        clicked = time.monotonic()
        following.click()
