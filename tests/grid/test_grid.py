"""A real hub and two nodes on loopback, started by the script that users run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.command import ROOT, alive, kill, wait_until
from tests.support.pages import attachment, form, listing, named, page, script
from tests.support.records import families, records, surnames, tokens
from tests.support.searches import SMITH, each_name

JAR = Path(os.environ.get("SELENIUM_JAR", ROOT / ".venv/grid/selenium-server.jar"))
START = [sys.executable, ROOT / "grid/start.py"]

pytestmark = [
    pytest.mark.skipif(
        not (JAR.is_file() and shutil.which("java")), reason="Needs Java and `make setup`."
    ),
    pytest.mark.xdist_group("grid"),
]


class Grid:
    def __init__(self, script):
        self.script = psutil.Process(script.pid)
        ready = script.stdout.readline()
        assert ready.startswith("Ready")
        self.url = ready.split()[-1]
        self.options = ("--driver", "remote", "--remote-hub", self.url, "--backend", "selenium")
        self.nodes = [child for child in self.script.children() if "node" in child.cmdline()]

    def slots(self):
        nodes = json.load(urlopen(f"{self.url}/status"))["value"]["nodes"]
        return [slot for node in nodes for slot in node["slots"]]


@pytest.fixture(scope="module")
def grid():
    """The tests share it, so the one that kills a node comes last."""
    command = [*START, "--jar", JAR, "--port", "0", "--nodes", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as script:
        try:
            yield Grid(script)
            started = psutil.Process(script.pid).children(recursive=True)
        finally:
            script.send_signal(signal.SIGTERM)
    wait_until(lambda: not any(map(alive, started)), timeout=5)


def test_the_grid_listens_on_loopback_only(grid):
    listening = {
        connection.laddr.ip.removeprefix("::ffff:")
        for server in grid.script.children()
        for connection in server.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }

    assert listening == {"127.0.0.1"}
    assert len(grid.slots()) == 2


def test_a_port_that_is_taken_is_named(grid):
    port = grid.url.rpartition(":")[2]

    done = subprocess.run([*START, "--jar", JAR, "--port", port], capture_output=True, text=True)

    assert done.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{port}" in done.stderr


def test_searches_fill_every_slot_and_give_them_back(grid, site, scrape):
    names = surnames(2)
    rows, together = families(names, 15), threading.Barrier(2, timeout=25)

    @site.route("/results")
    def results(request):
        if request.page == 1:
            together.wait()
        return listing(request, named(request, rows))

    result = scrape(site.add("/", page(form())), *each_name(names), *grid.options)

    assert result.code == 0
    assert result.tokens == tokens(rows)
    wait_until(lambda: not any(slot["session"] for slot in grid.slots()), timeout=10)


def test_a_download_is_fetched_from_its_node(grid, site, scrape):
    rows = records(2)
    saving = script("""async function save(id) {
      const href = URL.createObjectURL(await (await fetch("/filing?id=" + id)).blob());
      Object.assign(document.createElement("a"), {href, download: "filing.pdf"}).click();
    }""")

    def opener(row):
        return f'<button onclick="save({row.number})">Open</button>'

    site.route("/results")(lambda request: page(pages.results(request, rows, cell=opener) + saving))
    site.route("/filing")(lambda request: attachment(rows[int(request.get("id")) - 1].pdf))
    url = site.add("/", page(form()))

    result = scrape(url, *SMITH, "--result-page-links", "Open", *grid.options)

    result.assert_complete(rows)
    assert result.documents == [row.pdf for row in rows]


def test_a_sweep_survives_the_loss_of_a_node(grid, site, scrape):
    rows, killed = families(surnames(12), 15), []

    @site.route("/results")
    def results(request):
        if (request.get("last"), request.page) == ("Name005", 2) and not killed:
            busy = [node for node in grid.nodes if alive(node) and node.children()]
            killed.append(busy[0])
            killed.extend(busy[0].children(recursive=True))
            kill([busy[0]])
        return listing(request, named(request, rows))

    url = site.add("/", page(form()))

    result = scrape(url, "--each", "Last name=Name{000..011}", "--page-timeout", 10, *grid.options)

    assert len(killed) > 2
    assert not any(map(alive, killed))  # the script has ended the node's browser
    assert result.code == 0
    assert sorted(result.tokens) == tokens(rows)
    assert [verdict.outcome for verdict in result.verdicts] == [Outcome.COMPLETE] * 12
