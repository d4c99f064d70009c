"""Sweeps at the paper's size: start-up, a store of a million searches, memory, and rate.

python -m bench.scale start | million | memory | freight
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from autoscrape.demo import serve
from autoscrape.demo.web import DemoRequest, DemoResponse, Server
from autoscrape.jobs.sweep.job import SweepJob
from autoscrape.plan.checks import plan_from
from autoscrape.plan.sharing import identity, shareable
from autoscrape.plan.sweeps import combination
from autoscrape.store.model import Advance, Outcome, Verdict
from autoscrape.store.writer import RunWriter

EACH = ["Port={01..31}", "Code={000000..109999}"]
FORM = """<form action="/results"><label>Port <input name="port"></label>
<label>Code <input name="code"></label><button>Search</button></form>"""


class Register:
    """A site that finds nothing, at once."""

    def __init__(self) -> None:
        self.searches = 0
        self.searched = threading.Event()
        self.server = Server(self._answer)

    def _answer(self, request: DemoRequest) -> DemoResponse:
        if request.path != "/results":
            return DemoResponse(FORM if request.path == "/" else "")
        self.searches += 1
        self.searched.set()
        return DemoResponse("<p>No records found.</p>")


@contextmanager
def sweeping(site: Register, folder: Path) -> Iterator[psutil.Popen]:
    each = [word for values in EACH for word in ("--each", values)]
    words = [site.server.url, *each, "--backend", "requests", "--output", str(folder)]
    process = psutil.Popen([sys.executable, "-m", "autoscrape", *words], stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def first_search(site: Register, folder: Path) -> float:
    began = time.perf_counter()
    with sweeping(site, folder):
        if not site.searched.wait(60):
            raise SystemExit("No search arrived.")
        return time.perf_counter() - began


def start(site: Register, folder: Path) -> None:
    print(f"first of 3,410,000 searches sent after {first_search(site, folder):.2f} s")


def million(site: Register, folder: Path) -> None:
    plan = plan_from({"url": site.server.url, "each": EACH, "output": folder})
    url = plan.urls[0]
    with RunWriter(folder, shareable(plan), identity(plan)) as run:
        job = SweepJob(plan, run)
        run.commit(None, Advance(tasks=[_ended(task, 0) for task in job.begin().tasks]))
        for first in range(0, 1_000_000, 10_000):
            numbers = range(first, first + 10_000)
            axes = job.scope.axes(url)
            tasks = [job.unroller.rest(url, combination(axes, n), len(axes)) for n in numbers]
            run.commit(None, Advance(tasks=[_ended(task, n % 3) for n, task in enumerate(tasks)]))
        began = time.perf_counter()
        job.review()
        print(f"review of 1,000,000 finished searches: {time.perf_counter() - began:.3f} s")
        run.commit(None, Advance(tasks=[job.unroller.rest(url, (), 0, 1_000_000)]))
    began = time.perf_counter()
    status = subprocess.run(
        [sys.executable, "-m", "autoscrape", "status", str(folder)], capture_output=True, text=True
    )
    print(f"status: {time.perf_counter() - began:.2f} s\n{status.stdout}")
    print(f"next search sent after {first_search(site, folder):.2f} s")


def _ended(task, rows):
    return replace(task, verdict=Verdict(Outcome.COMPLETE if rows else Outcome.EMPTY, rows=rows))


def memory(site: Register, folder: Path) -> None:
    with sweeping(site, folder) as process:
        for mark in (1_000, 5_000, 10_000, 20_000, 30_000):
            while site.searches < mark and process.poll() is None:
                time.sleep(0.1)
            megabytes, seconds = process.memory_info().rss / 1e6, sum(process.cpu_times()[:2])
            print(f"after {mark:>6,} searches: {megabytes:.0f} MB, {seconds:.1f} s of CPU")


def freight(_: Register, folder: Path) -> None:
    """The demo portal's port-by-code form, which needs a browser."""
    each = ["--each", "Port={Port Alder,Port Merrow,Saltmarsh}", "--each", "Code={00000..00199}"]
    with serve(port=0) as url:
        words = [f"{url}/freight", *each, "--workers", "2", "--quiet", "--output", str(folder)]
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "autoscrape", *words], check=True)
        print(f"{600 / (time.perf_counter() - began):.1f} searches a second, start-up included")


def main() -> None:
    cases = {case.__name__: case for case in (start, million, memory, freight)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases)
    case, site = cases[parser.parse_args().case], Register()
    with site.server.running(), tempfile.TemporaryDirectory() as folder:
        case(site, Path(folder))


if __name__ == "__main__":
    main()
