"""The port-by-code sweep by hand for Playwright: sweep.py BROWSER URL FOLDER CODES PORT...

Like ours, it keeps the form after a miss, and reloads it only after a hit.
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

binary, url, folder, codes, *ports = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=binary).new_page()
    page.add_init_script("window.alert = () => { window.missed = true }")
    for port in ports:
        ready = False
        for code in range(int(codes)):
            if not ready:
                page.goto(url)
                page.get_by_label("Port").fill(port)
                page.get_by_role("option", name=port).click()
            page.evaluate("window.missed = false")
            page.get_by_label("Code").fill(f"{code:05}")
            page.get_by_role("button", name="Search").click()
            page.wait_for_function("window.missed || document.querySelector('table')")
            ready = page.evaluate("window.missed")
            if not ready:
                Path(folder, f"{port}-{code}.html").write_text(page.content())
