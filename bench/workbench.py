"""How soon the workbench opens a large run: `python -m bench.workbench [--rows N]`.

Each step is timed in a real browser, on a workbench that has just started.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from autoscrape.plan.checks import plan_from
from autoscrape.run.runner import run_plan
from tests.support import pages
from tests.support.records import records
from tests.support.site import Site
from tests.ui.tab import Tab

SEARCHES = 100


def scrape(folder: Path, rows: int, page_size: int) -> None:
    site, each = Site(), rows // SEARCHES

    @site.route("/results")
    def results(request):
        family = records(each, request.get("last"), 1 + int(request.get("last")) * each)
        return pages.listing(request, family, size=page_size)

    url = site.add("/", pages.page(pages.form()))
    # Equal counts would otherwise be taken for an unstated cap.
    options = {"each": f"Last name={{0..{SEARCHES - 1}}}", "cap": rows, "backend": "requests"}
    run_plan(plan_from({"url": url, "output": folder / "large", **options}))
    site.close()


def measure(tab: Tab, folder: Path, step: str, signs: dict[str, Callable[[], object]]) -> None:
    command = [sys.executable, "-m", "autoscrape", "ui", str(folder), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = server.stdout.readline().decode().strip()
            start = time.perf_counter()
            tab.driver.get(f"{address}#{step}?run=large@1")
            for name, sign in signs.items():
                tab.until(sign, 600)
                print(f"{name:<24}{time.perf_counter() - start:6.2f} s", flush=True)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--page-size", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        scrape(folder, options.rows, options.page_size)
        tab = Tab(folder)
        steps = {
            "runs": {"All runs": lambda: tab.texts(".runs td")},
            "run": {"Run": lambda: tab.texts(".tasks td") and tab.in_frame("page.title")},
            "pick": {"Pick": lambda: tab.in_frame("page.title")},
            "take": {
                "Take away, first rows": lambda: tab.texts(".records td"),
                "Take away, every row": lambda: tab.texts("#count") == [f"{options.rows:,} rows"],
            },
        }
        try:
            for step, signs in steps.items():
                measure(tab, folder, step, signs)
        finally:
            tab.driver.quit()


if __name__ == "__main__":
    main()
