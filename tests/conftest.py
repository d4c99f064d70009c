"""Fixtures for every test: sites on loopback, and the real command line."""

import os
import signal
from contextlib import suppress

import pytest

pytest.register_assert_rewrite("tests.support")

from autoscrape.cli.main import main  # noqa: E402
from autoscrape.drivers.browser import installed  # noqa: E402
from tests.support.command import Process, Result  # noqa: E402
from tests.support.site import Site  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="hide the other browsers")


@pytest.fixture(autouse=True)
def only_firefox(request, monkeypatch):
    if request.config.getoption("firefox"):
        monkeypatch.setattr(installed, "_PROGRAMS", {"firefox": installed._PROGRAMS["firefox"]})


@pytest.fixture
def make_site():
    """Starts further sites: `make_site("127.0.0.2")` is another host."""
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()
    assert not [error for site in sites for error in site.errors], "A route of the test failed."


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(params=["auto", "selenium"])
def backend(request):
    """A test that asks for this runs twice, and its `scrape` passes --backend by itself."""
    return request.param


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """`cli("status", "out")` runs any command in this process, from within tmp_path."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, folder=tmp_path / "out"):
        capsys.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
        out, err = capsys.readouterr()
        print(err)  # for the report of a test that fails
        return Result(code, out, err, folder)

    return run


@pytest.fixture
def scrape(cli, tmp_path, request):
    """`scrape(url, "--fill", "Last name=Smith")`, with tmp_path/out as --output."""
    chosen = ()
    if "backend" in request.fixturenames:
        chosen = ("--backend", request.getfixturevalue("backend"))

    def run(*arguments, output="out"):
        folder = tmp_path / output
        return cli("scrape", *chosen, *arguments, "--output", folder, folder=folder)

    return run


@pytest.fixture
def scrape_http(scrape):
    """`scrape` with no browser, for what a browser adds nothing to."""
    return lambda *arguments, **options: scrape(*arguments, "--backend", "requests", **options)


@pytest.fixture
def spawn(tmp_path):
    """`scrape` as a process: signal it, then ask for its `result()`. Options go to Popen."""
    processes = []

    def start(*arguments, output="out", **options):
        processes.append(Process(arguments, tmp_path / output, cwd=tmp_path, **options))
        return processes[-1]

    yield start
    for process in processes:
        with process, suppress(ProcessLookupError):
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
