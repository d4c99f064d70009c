"""Whole-process times beside the best peer, in one run, with equal records checked.

python -m bench.speed [JOB...] [--shared FOLDER] [--static FOLDER] [--repeats N] [--scale]
"""

import argparse
import compileall
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from html import unescape
from pathlib import Path

import psutil

import autoscrape
from autoscrape.demo.records import PORTS
from autoscrape.drivers.browser.installed import find_browsers
from autoscrape.plan.plan import Plan

OURS = [sys.executable, "-m", "autoscrape"]
PEERS = Path(__file__).parent / "peers"
FROM_PYTHON = """import sys, autoscrape
autoscrape.scrape(sys.argv[1], fill=["Holder=a"], output=sys.argv[2])"""
RECORD = re.compile(r"REC-\d+|<td>\d{5}</td><td>[^<]+")

Command = Callable[[str], list]  # from the folder to save in


@dataclass(frozen=True)
class Job:
    title: str
    ours: Command
    peer: str
    theirs: Command
    record: re.Pattern = RECORD


def jobs(site: str, times: int = 1) -> dict[str, Job]:
    browser = find_browsers(Plan(()))[0].browser
    pages, codes, files = 300 * times, 100 * times, 3000 * times

    def scrape(path: str, *options: str) -> Command:
        return lambda folder: [*OURS, site + path, *options, "--quiet", "--output", folder]

    def search(kind: str, title: str, *options: str) -> Job:
        path = f"/{kind}?pages={pages}"
        return Job(
            f"{pages}-page {title}",
            scrape(path, "--fill", "Holder=a", *options),
            "Playwright",
            lambda folder: [sys.executable, PEERS / "search.py", browser, site + path, folder],
        )

    sweep = [f"--each=Port={{{','.join(PORTS)}}}", f"--each=Code={{00000..{codes - 1:05}}}"]
    by_hand = [sys.executable, PEERS / "sweep.py", browser, f"{site}/freight"]
    server = search("server", "server-rendered search")
    call = [sys.executable, "-c", FROM_PYTHON, f"{site}/server?pages={pages}"]
    return {
        "server": server,
        "python": replace(server, title=f"{server.title}, from Python", ours=lambda f: [*call, f]),
        "selenium": search("server", "server-rendered search, selenium", "--backend=selenium"),
        "script": search("script", "script-rendered search"),
        "sweep": Job(
            f"port-by-code sweep, {codes * len(PORTS)} searches",
            scrape("/freight", *sweep),
            "Playwright",
            lambda folder: [*by_hand, folder, str(codes), *PORTS],
        ),
        "crawl": crawl(f"{files}-page crawl", f"{site}/site/{files}/0"),
    }


def crawl(title: str, url: str, record: re.Pattern = RECORD) -> Job:
    options = ("--backend=requests", "--workers=8", "--maxdepth=-1", "--quiet")
    return Job(
        title,
        lambda folder: [*OURS, url, *options, "--output", folder],
        "Scrapy",
        lambda folder: [sys.executable, PEERS / "crawl.py", url, folder, "8"],
        record,
    )


def measure(
    command: Command, record: re.Pattern, *, memory: bool = False
) -> tuple[float, set[str], int]:
    """Seconds, the records saved, and the peak megabytes of the Python process."""
    with tempfile.TemporaryDirectory() as folder:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command(folder))
        while memory and process.poll() is None:
            peak = max(peak, process.memory_info().rss >> 20)
            time.sleep(0.1)
        if process.wait():
            sys.exit(f"This failed: {command(folder)}")
        seconds = time.perf_counter() - began
        texts = (path.read_text() for path in Path(folder).rglob("*.html"))
        return seconds, {unescape(found) for text in texts for found in record.findall(text)}, peak


def compare(job: Job, repeats: int) -> None:
    runs = [
        (measure(job.ours, job.record), measure(job.theirs, job.record)) for _ in range(repeats)
    ]
    if not all(ours[1] and ours[1] == theirs[1] for ours, theirs in runs):
        sys.exit(f"{job.title}: the records differ.")
    ours, theirs = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    print(f"{job.title}: {ours:.2f} s; {job.peer} {theirs:.2f} s; {theirs / ours:.1f}x", flush=True)


def scale(small: Job, large: Job) -> None:
    for job in (small, large):
        seconds, records, peak = measure(job.ours, job.record, memory=True)
        print(f"{job.title}: {seconds:.1f} s, {peak} MB, {len(records)} records", flush=True)


def crawl_files(folder: Path, repeats: int) -> None:
    serve = [sys.executable, "-um", "http.server", "0", "--bind", "127.0.0.1"]
    with subprocess.Popen(
        serve, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            url = re.search(r"http://[^)]+", server.stdout.readline().decode())[0]
            titles = re.compile(r"<title>[^<]*")
            compare(crawl(f"crawl of {folder.name}", f"{url}index.html", titles), repeats)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*")
    parser.add_argument("--shared", type=Path, help="the labelled data sets, for extraction")
    parser.add_argument("--static", type=Path, help="a site's files with an index.html, to crawl")
    parser.add_argument("--repeats", type=int, default=3, help="the median is shown")
    parser.add_argument(
        "--scale", action="store_true", help="ours alone, and at ten times the size"
    )
    options = parser.parse_args()
    # pip has compiled the peers; an editable install may never have been.
    compileall.compile_dir(Path(autoscrape.__file__).parent, quiet=1)
    with subprocess.Popen([sys.executable, "-m", "bench.portal"], stdout=subprocess.PIPE) as portal:
        try:
            site = portal.stdout.readline().decode().strip()
            for name in options.jobs or jobs(site):
                if options.scale:
                    scale(jobs(site)[name], jobs(site, 10)[name])
                else:
                    compare(jobs(site)[name], options.repeats)
        finally:
            portal.terminate()
    if options.static:
        crawl_files(options.static, options.repeats)
    helps = []
    for _ in range(9):
        began = time.perf_counter()
        subprocess.run([*OURS, "--help"], stdout=subprocess.DEVNULL, check=True)
        helps.append(time.perf_counter() - began)
    print(f"autoscrape --help: {statistics.median(helps):.2f} s", flush=True)
    if options.shared:
        extraction = [sys.executable, "-m", "bench.extraction", options.shared / "data/products"]
        subprocess.run(extraction, check=True)


if __name__ == "__main__":
    main()
