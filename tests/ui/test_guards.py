"""Who may use the workbench, and what a request can reach."""

import json
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest

from autoscrape.ui.showing import inert
from tests.support import pages
from tests.support.records import records
from tests.ui.client import Client, last_name


@pytest.mark.parametrize("token", ["", "wrong/", "é/"])
def test_a_request_without_the_token_is_refused(bench, site, token):
    stranger = Client(f"http://{urlsplit(bench.address).netloc}/{token}")
    for name in ("", "start", "runs", "static/js/main.js"):
        assert stranger.send(name).status == 403
    assert stranger.send("begin", {"url": site.url}).status == 403
    assert not site.log


def test_each_launch_has_its_own_token(bench, relaunched):
    assert urlsplit(bench.address).path != urlsplit(relaunched.address).path


@pytest.mark.parametrize(
    "header", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}]
)
def test_another_site_is_refused_even_with_the_token(bench, site, header):
    assert bench.send("begin", {"url": site.url}, headers=header).status == 403
    assert not site.log


def test_it_listens_on_loopback_only(bench):
    port = urlsplit(bench.address).port
    own = psutil.Process().net_connections()
    assert {c.laddr.ip for c in own if c.status == "LISTEN" and c.laddr.port == port} == {
        "127.0.0.1"
    }


def test_a_path_outside_the_folder_is_refused(bench, folder, site):
    outside = folder.parent / "private.html"
    outside.write_text("<p>Private</p>")
    (folder / "link.html").symlink_to(outside)
    (folder / "linked").symlink_to(folder.parent)
    for name in ("../private.html", str(outside), "link.html", "linked/private.html", "a\0.html"):
        assert bench.send("page", file=name).status == 403
        assert bench.send("plan", {"url": site.url, "sheet": name}).status == 403
    for run in ("..", "..@1", "linked", str(folder.parent)):
        for name in ("run", "rows"):
            assert bench.send(name, run=run).status == 403
    assert bench.send("static/%2e%2e/server.py").status == 404


def test_an_upload_stays_inside_and_replaces_no_other(bench, folder):
    def upload(content):
        return bench.ask("upload", data=content, name="../../names.csv")["file"]

    assert upload(b"Last name\nLee\n") == upload(b"Last name\nLee\n") == "uploads/names.csv"
    assert upload(b"Last name\nRoe\n") == "uploads/names-2.csv"
    assert list(folder.parent.iterdir()) == [folder]


def test_only_saved_pages_are_shown(bench, folder):
    (folder / "notes.txt").write_text("Private")
    assert bench.send("page", file="notes.txt").status == 403


@pytest.mark.parametrize("option", ["output", "browser_binary", "proxy", "export", "each", "terms"])
def test_a_request_cannot_name_a_program_or_a_place(bench, site, option):
    for body in ({option: "x"}, {"extras": {option: "x"}}):
        assert "not permitted" in bench.refusal("begin", {"url": site.url, **body})


def test_typed_text_never_names_a_file_or_a_variable(bench, site, folder):
    (folder.parent / "names.txt").write_text("Lee\nRoe\n")
    listed = {"url": site.url, **last_name(f"@{folder.parent / 'names.txt'}", mode="list")}
    assert bench.ask("plan", listed)["searches"] == 1
    listed["entries"][0]["label"] = "Last name=@../names.txt"
    assert '"="' in bench.refusal("plan", listed)
    assert "environment" in bench.refusal("begin", {"url": site.url, **last_name("${HOME}")})


def test_a_stored_plan_cannot_lead_outside(bench, relaunched, site, folder):
    run = bench.scraped(pages.portal(site, records(3)), **last_name())
    (folder.parent / "names.txt").write_text("Lee\n")

    def restate(**options):
        with closing(sqlite3.connect(f"{run.partition('@')[0]}/index.sqlite")) as db, db:
            db.execute("UPDATE runs SET plan = ?", [json.dumps({"urls": [site.url], **options})])

    restate(each=[f"Last name=@{folder.parent / 'names.txt'}"])
    assert "outside" in relaunched.refusal("resume", {}, run=run)
    restate(browser_binary="no-such-program", output=str(folder.parent / "elsewhere"))
    relaunched.ask("resume", {}, run=run)
    assert relaunched.ended(run)["error"] is None
    assert not (folder.parent / "elsewhere").exists()


def test_styles_cannot_close_their_element(tmp_path):
    (tmp_path / "page.html").write_text("<p>Text</p>")
    shown = inert(tmp_path / "page.html", "p { color: red }\0</style><link rel=preconnect href=x>")
    assert "color: red" in shown
    assert "<link" not in shown
