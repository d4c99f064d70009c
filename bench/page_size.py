"""A 2,000-row search at the default pace, beside a script that clicks Next at that pace.

python -m bench.page_size [--no-peer]
"""

import argparse
import statistics
import sys
from pathlib import Path

from autoscrape.demo.web import DemoRequest, DemoResponse, Server
from autoscrape.drivers.browser.installed import find_browsers
from autoscrape.plan.plan import Plan
from autoscrape.run.politeness import DEFAULT_DELAY
from bench import portal
from bench.designs import agency
from bench.speed import OURS, PEERS, Job, measure

ROWS = [row for number in range(1, 81) for row in portal.rows(number)]
DESIGN = agency()
SIZES = (10, 25, 100, 500)
FEWEST = 1 + len(ROWS) // max(SIZES)  # the form, and the largest pages


def results(request: DemoRequest) -> str:
    size = int(request.get("size") or SIZES[0])
    start = (request.page - 1) * size
    options = "".join(f"<option{' selected' * (n == size)}>{n}" for n in SIZES)
    chooser = (
        '<form><input type="hidden" name="holder" value="a"><label>Rows per page '
        f'<select name="size" onchange="this.form.submit()">{options}</select></label></form>'
    )
    said = f"<p>Showing {start + 1}-{start + size} of {len(ROWS)} results</p>"
    onward = f'<a href="{request.url(page=request.page + 1)}">Next</a>' * (start + size < len(ROWS))
    table = DESIGN.listing(ROWS[start : start + size])
    return DESIGN.page("Results", chooser + said + table + onward)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true", help="it takes over a minute")
    options = parser.parse_args()
    asked: list[str] = []

    def answer(request: DemoRequest) -> DemoResponse:
        if asset := DESIGN.asset(request.path):
            headers = {"Cache-Control": "max-age=3600"}
            return DemoResponse(asset[1], type=asset[0], headers=headers)
        asked.append(request.path)
        if request.path == "/":
            return DemoResponse(DESIGN.page("Search", portal.form('action="/results"', 1)))
        return (
            DemoResponse(results(request)) if request.path == "/results" else DemoResponse("", 404)
        )

    def timed(*command: str | Path) -> float:
        asked.clear()
        job = Job("", lambda folder: [*command, folder], "", None)
        cost = measure(job, job.ours)
        if cost.records != {row[0] for row in ROWS}:
            sys.exit(f"{len(cost.records)} of {len(ROWS)} records came from {command}")
        return cost.seconds

    server = Server(answer)
    with server.running():
        # On loopback there is no delay unless it is asked for.
        search = (server.url, "--fill=Holder=a", f"--delay={DEFAULT_DELAY}", "--quiet", "--output")
        ours = statistics.median(timed(*OURS, *search) for _ in range(3))
        print(
            f"AutoScrape: {ours:.2f} s, {len(asked)} requests; the fewest are {FEWEST}", flush=True
        )
        if not options.no_peer:
            browser = find_browsers(Plan(()))[0].browser
            paced = (f"--rows={SIZES[0]}", f"--delay={DEFAULT_DELAY}")
            theirs = timed(sys.executable, PEERS / "search.py", *paced, browser, server.url)
            print(f"Playwright: {theirs:.2f} s, {len(asked)} requests; {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
