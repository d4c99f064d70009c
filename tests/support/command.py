"""The real command line, run by a test, and what it left behind."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from tests.support.records import tokens_in

ROOT = Path(__file__).parents[2]


@dataclass
class Result:
    """`code`, `out` and `err` are the command's; the rest is read from the folder's latest run."""

    code: int
    out: str
    err: str
    folder: Path

    def pages(self, *roles):
        with Run.open(self.folder) as run:
            return list(run.pages(*roles))

    def html(self, *roles):
        """The saved pages of these roles; by default, those that hold data."""
        with Run.open(self.folder) as run:
            pages = run.pages(*roles) if roles else run.data_pages()
            return [page.path.read_text("utf-8") for page in pages]

    def tasks(self, kind=None):
        with Run.open(self.folder) as run:
            return sorted(run.tasks(kind=kind), key=lambda task: task.id)

    @property
    def tokens(self):
        """The record tokens in the data pages, in order, with any repeats."""
        return tokens_in("".join(self.html()))

    @property
    def detail_tokens(self):
        return tokens_in("".join(self.html()), "DET")

    @property
    def documents(self):
        return [page.path.read_bytes() for page in self.pages("document")]

    @property
    def crawled(self):
        """The crawled pages' addresses without their origin, in the order they were saved."""
        pages = sorted(self.pages("crawl"), key=lambda page: page.id)
        return ["/" + page.url.split("/", 3)[3] for page in pages]

    @property
    def verdicts(self):
        """Of the searches."""
        return [task.verdict for task in self.tasks("search")]

    @property
    def verdict(self):
        """Of the only search."""
        [verdict] = self.verdicts
        return verdict

    def verdict_on(self, path):
        """Of the task for the address that ends with `path`."""
        [task] = [task for task in self.tasks() if task.label.endswith(path)]
        return task.verdict

    def assert_complete(self, rows):
        """Exit 0, each of these rows saved once and in order, and the site's total agrees."""
        assert self.code == 0, self.err
        assert self.tokens == [row.token for row in rows]
        verdict = self.verdict
        assert verdict.outcome == Outcome.COMPLETE, verdict
        assert verdict.stated == verdict.rows == len(rows), verdict


class Process(subprocess.Popen):
    """The command line as a process in a group of its own, for signals and limits."""

    def __init__(self, arguments, folder, **options):
        self.folder = folder
        super().__init__(
            [sys.executable, str(ROOT / "scrape.py"), *map(str, arguments), "--output", folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )

    def result(self, timeout=90):
        out, err = self.communicate(timeout=timeout)
        assert "Traceback" not in err, err
        return Result(self.returncode, out, err, self.folder)


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
