"""Starting a browser on machines unlike ours, played by scripts around the real Chromium."""

import os
import shutil
import tempfile
from base64 import b64encode

import pytest

from autoscrape.drivers.browser import installed
from autoscrape.drivers.browser.grid import offer_of
from autoscrape.errors import AutoScrapeError
from autoscrape.plan.plan import Plan
from tests.support.pages import page, script
from tests.support.site import Response

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
HELLO = page("<p>REC-00001</p>")
DOWNLOAD = script("""const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["a,b"])); link.download = "rows.csv"; link.click();""")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(name, script)` adds a program to a machine that has no other browser or driver."""
    folder, tools = tmp_path / "bin", os.environ["PATH"]
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(installed, "_download_driver", lambda _: pytest.fail("No need of that."))

    def add(name, text):
        (folder / name).write_text(f'#!/bin/sh\nPATH="{tools}"\n{text}\n')
        (folder / name).chmod(0o755)

    return add


def test_on_ubuntu_chrome_is_preferred_to_the_snaps_and_takes_none_of_their_drivers(install):
    install("firefox", 'exec /snap/bin/firefox "$@"')
    install("geckodriver", 'exec /snap/bin/firefox.geckodriver "$@"')
    install("chromium-browser", 'exec /snap/bin/chromium "$@"')
    install("chromedriver", 'exec /snap/bin/chromium.chromedriver "$@"')
    install("google-chrome", "")

    found = installed.find_browsers(Plan(()))

    assert [(one.snap, bool(one.driver)) for one in found] == [
        ("", False),
        ("chromium", True),
        ("firefox", True),
    ]


def test_a_snap_keeps_its_files_where_both_can_reach_them(install, site, scrape, tmp_path):
    install("chromium", "exit 1  # /snap/bin/chromium cannot be started from within the snap")
    install("chromium.chromedriver", f'exec {DRIVER} "$@"  # as /snap/bin/chromium.chromedriver')
    shared, seen = tmp_path / "snap/chromium/common", []

    @site.route("/")
    def start(request):
        seen.extend(path.name for path in shared.glob("*/*"))
        return page("<p>REC-00001</p>" + DOWNLOAD)

    assert scrape(site.url).documents == [b"a,b"]
    assert sorted(seen) == ["downloads", "profile"]
    assert not list(shared.iterdir())


def test_the_next_browser_is_tried_when_one_will_not_start(install, site, scrape):
    install("chromedriver", f'exec {DRIVER} "$@"')
    install("chromium", "exit 1")
    url = site.add("/", HELLO)

    alone = scrape(url, output="alone")
    install("google-chrome", f'exec {CHROMIUM} "$@"')

    assert alone.code == 1
    assert "chromium would not start" in alone.err
    assert scrape(url).tokens == ["REC-00001"]


def test_a_long_temporary_folder_and_nothing_left_of_the_profile(
    install, site, scrape, tmp_path, monkeypatch
):
    notes = tmp_path / "folders"
    install("chromedriver", f'exec {DRIVER} "$@"')
    install("chromium", f'echo "$TMPDIR $MAC_CHROMIUM_TMPDIR" > {notes}; exec {CHROMIUM} "$@"')
    (long := tmp_path / ("José" * 20)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long))

    assert scrape(site.add("/", HELLO)).tokens == ["REC-00001"]

    [folder] = set(notes.read_text().split())
    assert not os.path.exists(folder)  # noqa: PTH110
    assert not list(long.iterdir())


def test_a_grid_is_given_its_password_and_a_wrong_one_is_named(site):
    slot = '{"stereotype": {"browserName": "chrome"}}'
    node = f'{{"availability": "UP", "maxSessions": 1, "slots": [{slot}]}}'

    @site.route("/status")
    def status(request):
        if request.headers.get("Authorization") != f"Basic {b64encode(b'ada:p@ss').decode()}":
            return Response("", 401)
        return Response(f'{{"value": {{"nodes": [{node}]}}}}', type="application/json")

    assert offer_of(site.url.replace("//", "//ada:p%40ss@")).room == 1
    with pytest.raises(AutoScrapeError, match="asks for a user name"):
        offer_of(site.url)
    with pytest.raises(AutoScrapeError, match="does not accept") as refusal:
        offer_of(site.url.replace("//", "//ada:wrong@"))
    assert "wrong" not in str(refusal.value)
