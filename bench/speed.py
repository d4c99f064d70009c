"""Whole-process time and memory beside a peer, in one run, with equal records checked.

python -m bench.speed [JOB...] [--design NAME]... [--shared FOLDER] [--repeats N] [--no-peer]
"""

import argparse
import compileall
import csv
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from html import unescape
from pathlib import Path

import psutil

import autoscrape
from autoscrape.demo.records import PORTS
from autoscrape.drivers.browser.installed import find_browsers
from autoscrape.plan.plan import Plan
from bench import portal
from bench.designs import DESIGNS

OURS = [sys.executable, "-m", "autoscrape"]
PEERS = Path(__file__).parent / "peers"
FROM_PYTHON = """import sys, autoscrape
autoscrape.scrape(sys.argv[1], fill=["Holder=a"], output=sys.argv[2])"""
RECORD = re.compile(r"REC-\d+|<td>\d{5}</td><td>[^<]+")
USUAL = ("server", "script", "crawl")
LARGE = ("more", "more-10x", "state", "long")  # their rows, not the design, set their cost
EXPORT = "out.csv"

Command = Callable[[str], list]  # from the folder to save in


@dataclass(frozen=True)
class Job:
    title: str
    ours: Command
    peer: str
    theirs: Command | None
    record: re.Pattern = RECORD
    table: list[list[str]] | None = None  # what the export must hold, if there is one
    watch_memory: bool = False  # watching takes some time from both sides


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float  # of the process and the children that it waited for, which a browser may not be
    megabytes: int  # the peak of its Python processes together
    records: set[str]


def jobs(site: str, release: Path | None = None, times: int = 1) -> dict[str, Job]:
    browser = find_browsers(Plan(()))[0].browser
    pages, codes, files = 300 * times, 100 * times, 3000 * times

    def scrape(path: str, *options: str, program: list = OURS) -> Command:
        return lambda folder: [*program, site + path, *options, "--quiet", "--output", folder]

    def search(path: str, title: str, *options: str, script: str = "search.py") -> Job:
        return Job(
            title,
            scrape(path, "--fill=Holder=a", *options),
            "Playwright",
            lambda folder: [sys.executable, PEERS / script, browser, site + path, folder],
        )

    def more(rows: int) -> Job:
        path = f"/more?pages={rows // portal.ROWS_LOADED}"
        return search(path, f'"Load more" to {rows} rows', script="more.py")

    def exported(path: str, title: str, table: list[list[str]]) -> Job:
        options = (path, "--fill=Holder=a", f"--export={EXPORT}")
        earlier = scrape(*options, program=[release]) if release else None
        return Job(title, scrape(*options), "the release", earlier, table=table, watch_memory=True)

    sweep = [f"--each=Port={{{','.join(PORTS)}}}", f"--each=Code={{00000..{codes - 1:05}}}"]
    by_hand = [sys.executable, PEERS / "sweep.py", browser, f"{site}/freight"]
    served = f"/server?pages={pages}"
    server = search(served, f"{pages}-page server-rendered search")
    call = [sys.executable, "-c", FROM_PYTHON, site + served]
    return {
        "server": server,
        "python": replace(server, title=f"{server.title}, from Python", ours=lambda f: [*call, f]),
        "selenium": search(served, f"{server.title}, selenium", "--backend=selenium"),
        "script": search(f"/script?pages={pages}", f"{pages}-page script-rendered search"),
        "sweep": Job(
            f"port-by-code sweep, {codes * len(PORTS)} searches",
            scrape("/freight", *sweep),
            "Playwright",
            lambda folder: [*by_hand, folder, str(codes), *PORTS],
        ),
        "crawl": crawl(f"{files}-page crawl", f"{site}/site/{files}/0"),
        "more": more(1000),
        "more-10x": more(10_000),
        "state": exported(
            "/state?pages=30",
            "30 pages with a 5 MB view state, exported",
            [row for number in range(1, 31) for row in portal.rows(number)],
        ),
        "long": exported(
            f"/long?pages={50_000 // portal.ROWS}",
            "one page of 50000 rows, exported",
            portal.rows(1, 50_000),
        ),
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


def python_megabytes(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        others = (child for child in process.children(True) if "python" in child.exe())
        for each in (process, *others):
            total += each.memory_info().rss
    return total >> 20


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(job: Job, command: Command) -> Cost:
    with tempfile.TemporaryDirectory() as work:
        (folder := Path(work, "saved")).mkdir()
        began, cpu, peak = time.perf_counter(), children_cpu(), 0
        process = psutil.Popen(command(str(folder)), cwd=work)
        while job.watch_memory and process.poll() is None:
            peak = max(peak, python_megabytes(process))
            time.sleep(0.05)
        if process.wait():
            sys.exit(f"This failed: {command(str(folder))}")
        seconds, cpu = time.perf_counter() - began, children_cpu() - cpu
        if job.table and command is job.ours:
            check_export(job, Path(work, EXPORT))
        saved = (path for kind in ("*.html", "*.json") for path in folder.rglob(kind))
        found = (found for path in saved for found in job.record.findall(path.read_text()))
        return Cost(seconds, cpu, peak, set(map(unescape, found)))


def check_export(job: Job, path: Path) -> None:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        table = [[v for k, v in row.items() if k[0] != "_"] for row in csv.DictReader(lines)]
    if table != job.table:
        sys.exit(f"{job.title}: the export is not the site's table. It begins {table[:1]}.")


def summary(job: Job, costs: list[Cost]) -> tuple[float, str]:
    seconds = statistics.median(cost.seconds for cost in costs)
    cpu = statistics.median(cost.cpu for cost in costs)
    memory = f", {max(cost.megabytes for cost in costs)} MB" * job.watch_memory
    return seconds, f"{seconds:.2f} s ({cpu:.1f} s of CPU{memory})"


def compare(job: Job, design: str, repeats: int) -> None:
    commands = [job.ours, job.theirs] if job.theirs else [job.ours]
    rounds = [[measure(job, command) for command in commands] for _ in range(repeats)]
    records = rounds[0][0].records
    if not records or any(cost.records != records for costs in rounds for cost in costs):
        sys.exit(f"{job.title}: the records differ.")
    ours, line = summary(job, [costs[0] for costs in rounds])
    if job.theirs:
        theirs, words = summary(job, [costs[1] for costs in rounds])
        line += f"; {job.peer} {words}; {theirs / ours:.1f}x"
    print(f"{design}: {job.title}: {len(records)} records, {line}", flush=True)


@contextmanager
def serving(*command: str | Path, folder: Path | None = None) -> Iterator[str]:
    """Run a Python server, which prints its address. Gives that address without its path."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL if folder else None}
    with subprocess.Popen([sys.executable, "-u", *command], cwd=folder, **pipes) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


@contextmanager
def site_in(design: str, shared: Path | None) -> Iterator[str]:
    with ExitStack() as servers:
        if design == "mediawiki":
            wiki = (shared / "apps/run", "--serve", "mediawiki-table")
            design = servers.enter_context(serving(*wiki))
        yield servers.enter_context(serving("-m", "bench.portal", design))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "jobs",
        nargs="*",
        help=f"{', '.join(USUAL + LARGE)}; only if named: python, selenium, sweep",
    )
    add("--design", action="append", choices=[*DESIGNS, "mediawiki"], help="default: three")
    add("--shared", type=Path, help="the folder whose apps/run serves MediaWiki")
    add("--release", type=Path, help="an earlier autoscrape program, as the peer of state and long")
    add("--static", type=Path, help="only crawl this site's files, from its index.html")
    add("--repeats", type=int, default=1, help="the median is shown")
    add("--no-peer", action="store_true")
    add("--scale", action="store_true", help="ours alone, and at ten times the size")
    options = parser.parse_args()
    designs = options.design or ["cards", "old", "mediawiki" if options.shared else "agency"]
    if "mediawiki" in designs and not options.shared:
        parser.error("mediawiki needs --shared")
    # pip has compiled the peers; an editable install may never have been.
    compileall.compile_dir(Path(autoscrape.__file__).parent, quiet=1)
    if folder := options.static:
        with serving("-m", "http.server", "0", "--bind", "127.0.0.1", folder=folder) as site:
            job = crawl("crawl", f"{site}/index.html", re.compile(r"<title>[^<]*"))
            compare(job, folder.name, options.repeats)
        return
    for design in designs:
        with site_in(design, options.shared) as site:
            for name in options.jobs or USUAL + LARGE * (design == designs[-1]):
                for times in (1, 10) if options.scale else (1,):
                    job = jobs(site, options.release, times)[name]
                    if options.scale or options.no_peer:
                        job = replace(job, theirs=None)
                    job = replace(job, watch_memory=job.watch_memory or options.scale)
                    compare(job, design, options.repeats)


if __name__ == "__main__":
    main()
