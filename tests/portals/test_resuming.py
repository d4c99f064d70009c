"""However a run is stopped, the same command finishes it with no gap and no duplicate."""

import os
import random
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil
import pytest

from autoscrape.store.files import file_hash
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from tests.support import pages
from tests.support.command import alive, kill, wait_until
from tests.support.pages import form, link, listing, named, page, portal
from tests.support.records import families, records, surnames, tokens
from tests.support.searches import SMITH, each_name
from tests.support.site import Response

HTTP = ("--backend", "requests")
ROWS = records(45)


class Stall:
    """A portal that holds the first request that `when` picks, until the test lets it go."""

    def __init__(self, site, rows, when):
        self.reached, self.released = threading.Event(), threading.Event()

        @site.route("/results")
        def results(request):
            if when(request) and not self.reached.is_set():
                self.reached.set()
                self.released.wait(60)
            return listing(request, named(request, rows))

        self.url = site.add("/", page(form()))

    def wait(self):
        assert self.reached.wait(60)


def _on_page_3(request):
    return request.page == 3


def _descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def _number(result):
    with Run.open(result.folder) as run:
        return run.number


def test_twenty_kills_at_random_moments_lose_and_repeat_nothing(site, spawn, scrape):
    names = surnames(30)
    rows = families(names, 20)

    def details_link(row):
        return link(f"/licence?id={row.number}", "Details")

    @site.route("/results", "/licence")
    def slowly(request):
        time.sleep(0.002)
        if request.path == "/licence":
            return page(pages.detail(rows[int(request.get("id")) - 1]))
        return listing(request, named(request, rows), size=4, cell=details_link)

    url = site.add("/", page(form()))
    command = (url, *each_name(names), "--result-page-links", "Details", *HTTP)
    chance = random.Random(20)
    for _ in range(20):
        moment = len(site.log) + chance.randrange(1, 25)
        process = spawn(*command)
        wait_until(lambda p=process, m=moment: len(site.log) >= m or p.poll() is not None)
        time.sleep(chance.uniform(0, 0.005))
        process.kill()
        assert process.result().code == -signal.SIGKILL

    result = scrape(*command)

    assert (result.code, _number(result)) == (0, 1)
    assert result.tokens == tokens(rows)
    assert result.detail_tokens == [row.detail_token for row in rows]
    assert {verdict.outcome for verdict in result.verdicts} == {Outcome.COMPLETE}
    assert all(file_hash(saved.path) == saved.sha256 for saved in result.pages())


def test_a_killed_run_does_not_repeat_its_finished_searches(site, spawn, scrape, backend):
    names = surnames(6)
    rows = families(names, 15)
    stall = Stall(site, rows, lambda request: (request.get("last"), request.page) == (names[3], 2))
    process = spawn(stall.url, *each_name(names), "--backend", backend)
    stall.wait()
    kill([*_descendants(process), process])
    process.wait()
    stall.released.set()
    site.log.clear()

    result = scrape(stall.url, *each_name(names))

    assert (result.code, _number(result)) == (0, 1)
    assert result.tokens == tokens(rows)
    assert {request.get("last") for request in site.requests("/results")} == set(names[3:])


def test_a_site_that_goes_down_is_left_alone_and_finished_later(site, scrape_http, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0.01, 0.01, 0.01))
    names = surnames(100)
    rows, down = families(names, 2), [True]

    @site.route("/results")
    def results(request):
        if down and request.get("last") >= names[39]:
            return Response(page("Service unavailable"), 503)
        return listing(request, named(request, rows))

    command = (site.add("/", page(form())), *each_name(names))

    broken = scrape_http(*command)

    assert broken.code == 3
    assert broken.tokens == tokens(rows[:78])
    assert broken.verdicts[-1].outcome != Outcome.EMPTY
    assert len(site.requests("/results")) < 39 + 30

    down.clear()
    site.log.clear()
    result = scrape_http(*command)

    assert result.code == 0
    assert result.tokens == tokens(rows)
    assert sorted(request.get("last") for request in site.requests("/results")) == names[39:]


@pytest.fixture
def interruptible():
    """A shell's background job ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_leaves_no_browser_driver_or_profile(site, spawn, scrape):
    stall = Stall(site, ROWS, _on_page_3)
    # Not under tmp_path: Chromium puts a socket there, and its path must be short.
    with tempfile.TemporaryDirectory() as temporary:
        environment = os.environ | {"TMPDIR": temporary}
        process = spawn(stall.url, *SMITH, "--backend", "selenium", env=environment)
        stall.wait()
        started = _descendants(process)

        os.killpg(process.pid, signal.SIGINT)

        assert process.result(timeout=20).code == 130
        assert started
        wait_until(lambda: not any(map(alive, started)), timeout=5)
        assert not list(Path(temporary).iterdir())
    stall.released.set()

    result = scrape(stall.url, *SMITH)

    result.assert_complete(ROWS)
    assert _number(result) == 1


def test_a_crashed_browser_is_replaced(site, spawn):
    stall = Stall(site, ROWS, _on_page_3)
    process = spawn(stall.url, *SMITH, "--backend", "selenium")
    stall.wait()

    kill(_descendants(process))
    stall.released.set()

    process.result().assert_complete(ROWS)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits another process's files.")
def test_a_full_disk_stops_the_run_plainly_and_loses_nothing(site, spawn, scrape):
    stall = Stall(site, ROWS, _on_page_3)
    process = spawn(stall.url, *SMITH, *HTTP)
    stall.wait()

    psutil.Process(process.pid).rlimit(psutil.RLIMIT_FSIZE, (100, 100))
    stall.released.set()
    stopped = process.result()

    assert stopped.code == 1
    assert "Cannot write" in stopped.err

    result = scrape(stall.url, *SMITH, *HTTP)

    result.assert_complete(ROWS)
    assert _number(result) == 1
    assert all(file_hash(file) == file.stem for file in result.folder.glob("data_pages/*.html"))


def test_a_second_run_on_a_busy_folder_is_turned_away(site, spawn, scrape, cli):
    stall = Stall(site, ROWS, _on_page_3)
    first = spawn(stall.url, *SMITH, *HTTP)
    stall.wait()

    second = scrape(stall.url, *SMITH, *HTTP)
    watching = cli("status", "out", "--json")
    stall.released.set()

    assert second.code == 1
    assert "Another run" in second.err
    assert '"finished": false' in watching.out
    first.result().assert_complete(ROWS)


def test_a_finished_run_is_never_overwritten(site, scrape_http):
    first = scrape_http(portal(site, ROWS), *SMITH)
    saved = {page.path: page.sha256 for page in first.pages()}

    second = scrape_http(portal(site, ROWS[5:]), *SMITH)

    second.assert_complete(ROWS[5:])
    assert _number(second) == 2
    assert {path: file_hash(path) for path in saved} == saved
    with Run.open(f"{second.folder}@1") as run:
        assert run.counts().rows == len(ROWS)
