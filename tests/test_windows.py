"""What is particular to Windows, as far as it can be played on another system."""

import mimetypes
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace
from urllib.request import urlopen

import psutil
import pytest

from autoscrape.store.disks import sqlite_address
from autoscrape.text.commands import for_shell
from autoscrape.ui.launch import workbench
from tests.support.pages import form, listing, page
from tests.support.records import records
from tests.support.searches import SMITH


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\Users\José\out", r"C:\Users\José\out"),
        ("Last name=O'Neill & Co", '"Last name=O\'Neill & Co"'),
        ('Title="Dr" X', '"Title=""Dr"" X"'),
        ("My data\\", '"My data\\\\"'),
        ("Name=%smith%", '"Name=%smith%"'),
        ("Name=%path%", '"Name="^%"path%"'),
        ("", '""'),
    ],
)
def test_commands_are_quoted_for_cmd(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")

    assert for_shell("autoscrape", word) == f"autoscrape {written}"


def test_sqlite_takes_the_address_of_a_share(tmp_path):
    """On Linux, two slashes before a path lead to the same file."""
    share = PureWindowsPath(f"/{tmp_path}/100% #1?.sqlite")
    assert share.drive.startswith("\\\\")

    with closing(sqlite3.connect(f"{sqlite_address(share)}?mode=rwc", uri=True)) as db:
        db.execute("CREATE TABLE rows (name)")

    assert (tmp_path / share.name).exists()
    assert sqlite_address(PureWindowsPath(r"C:\My data\x")) == "file:///C:/My%20data/x"


def test_a_run_in_a_network_folder_needs_no_wal(site, scrape_http, cli, tmp_path, monkeypatch):
    mount = SimpleNamespace(mountpoint=str(tmp_path), fstype="smbfs")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [mount])
    rows, files = records(45), set()

    @site.route("/results")
    def results(request):
        files.update(path.name for path in (tmp_path / "out").glob("index.*"))
        return listing(request, rows)

    scrape_http(site.add("/", page(form())), *SMITH, "--export", "out.csv").assert_complete(rows)

    assert files - {"index.sqlite-journal"} == {"index.sqlite"}
    assert (tmp_path / "out.csv").read_text("utf-8").count("REC-") == 45
    assert cli("status", "out").code == 0


def test_the_workbench_serves_scripts_whatever_the_registry_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mimetypes.add_type("text/plain", ".js")

    with workbench() as address, urlopen(f"{address}static/js/main.js") as reply:
        assert reply.headers.get_content_type() == "text/javascript"
