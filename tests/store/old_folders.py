"""The folders in format_1/, the site that they came from, and how they were made.

To write them again: python -m tests.store.old_folders PROGRAM, where PROGRAM runs AutoScrape 2.0.0
with store format 1.
"""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.jobs.test_sweep_caps import YEAR, capped
from tests.support.forum_styles import LISTS
from tests.support.forums import Forum
from tests.support.records import records
from tests.support.site import Site
from tests.ui.client import Client, last_name

ARCHIVES = Path(__file__).parent / "format_1"
ROWS = records(12, "Adams") + records(70, "Brown", 101) + records(3, "Diaz", 201)
SWEEP = ("--each", "Last name={A..D}", *YEAR)
BOARDS = {"Transport": [7, 1, 3, 2], "Schools": [2, 6]}
TEMPLATE = "<tr><td:nth-child(1) @text:number /></tr>"


def register(site):
    """It stops at 50 rows, so the search for B has to be split."""
    return capped(site, ROWS, "total", size=20)


def _finished(start, site):
    for _ in range(2):
        assert start(register(site), *SWEEP).wait() == 0


def _interrupted(start, site):
    """Killed between two pages of one half of B, which leaves the index's -wal file behind."""
    url, answer = register(site), site.routes["/results"]

    @site.route("/results")
    def kill(request):
        if request.get("last") == "B" and request.page == 2:
            time.sleep(1)
            process.kill()
        return answer(request)

    process = start(url, *SWEEP)
    assert process.wait() < 0


def _forum(start, site):
    assert start("forum", Forum(LISTS, site, BOARDS).url()).wait() == 0


def _workbench(start, site):
    with start("ui", "--no-open") as process:
        bench = Client(process.stdout.readline().decode().strip())
        bench.ask("pick", {"text": TEMPLATE}, run=bench.scraped(register(site), **last_name("A")))
        process.terminate()


def _anonymise(folder):
    """The workbench stores its folder's whole path. Nothing else is changed."""
    for index in Path(folder).glob("*/index.sqlite"):
        with closing(sqlite3.connect(index, isolation_level=None)) as db:
            db.execute("UPDATE runs SET plan = replace(plan, ?, '/story')", [folder])
            db.execute("VACUUM")


def _write(program, scenario):
    with tempfile.TemporaryDirectory() as folder:

        def start(*arguments):
            command = [program, *arguments, "--backend", "requests"]
            return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE)

        site = Site()
        scenario(start, site)
        site.close()
        if scenario is _workbench:
            _anonymise(folder)
        shutil.make_archive(ARCHIVES / scenario.__name__.strip("_"), "xztar", folder)


if __name__ == "__main__":
    for scenario in (_finished, _interrupted, _forum, _workbench):
        _write(sys.argv[1], scenario)
