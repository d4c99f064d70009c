"""Running, stopping and resuming, and taking the rows away."""

import csv
import io
import json
import threading
from pathlib import Path

import openpyxl
import pytest

from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.store.model import Outcome
from autoscrape.store.writer import RunWriter
from tests.extract import saved
from tests.support import pages
from tests.support.records import families, records, tokens
from tests.support.site import Response, redirect
from tests.ui.client import last_name

NAMES = ["Adams", "Baker", "Clark"]
SWEEP = last_name("\n".join(NAMES), mode="list")
PASSWORD = "correct-horse-9"


def stalling_portal(site, rows):
    """It puts off the second search until the event is set."""
    gate, url = threading.Event(), pages.portal(site, rows)

    @site.route("/results")
    def results(request):
        if request.get("last") == "Baker" and not gate.is_set():
            return Response("Busy", 503, headers={"Retry-After": "30"})
        return pages.listing(request, pages.named(request, rows))

    return url, gate


def stopped_run(bench, url, **description):
    run = bench.ask("begin", {"url": url, **SWEEP, **description})["source"]
    bench.wait("run", lambda state: state["searches"].get("complete"), run=run)
    assert "still going" in bench.refusal("begin", {"url": url})
    bench.ask("stop", {}, run=run)
    assert not bench.ended(run)["complete"]
    return run


@pytest.mark.parametrize("resumer", ["bench", "relaunched"])
def test_a_stopped_run_resumes_and_repeats_nothing(bench, site, request, resumer):
    rows = families(NAMES, 3)
    url, gate = stalling_portal(site, rows)
    run, later = stopped_run(bench, url), request.getfixturevalue(resumer)
    assert later.rows(run)["report"]["partial"]
    gate.set()
    later.ask("resume", {}, run=run)
    state = later.ended(run)
    assert [(task["outcome"], task["rows"]) for task in state["tasks"]] == [("complete", 3)] * 3
    assert [sent.get("last") for sent in site.requests("/results")].count("Adams") == 1
    assert [row["Licence"] for row in later.rows(run)["rows"]] == tokens(rows)


def test_a_password_is_never_shown_or_stored_and_is_asked_for_again(
    bench, relaunched, site, folder
):
    _, gate = stalling_portal(site, families(NAMES, 3))
    box = pages.field("Name", "word", 'type="password"')
    url = site.add("/in", pages.page(pages.form(box, "/enter", "post", "<button>Log in</button>")))
    site.route("/enter")(
        lambda request: redirect("/" if request.get("word") == PASSWORD else "/in")
    )
    steps = [{"label": "Name", "value": PASSWORD, "secret": True}, {"label": "Log in"}]
    run = stopped_run(bench, url, steps=steps)
    shown = [bench.ask("plan", {"url": url, "steps": steps}), bench.ask("runs"), bench.ended(run)]
    assert PASSWORD not in json.dumps(shown)
    gate.set()
    assert "Type them again" in relaunched.refusal("resume", {}, run=run)
    (name,) = relaunched.ended(run)["secrets"]
    relaunched.ask("resume", {name: PASSWORD}, run=run)
    assert relaunched.ended(run)["complete"]
    stored = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert not any(PASSWORD.encode() in content for content in stored)


def test_a_run_that_cannot_go_on_says_why(bench, site):
    entries = [{"label": "Surname", "value": "Lee"}]
    state = bench.ended(bench.scraped(pages.portal(site, records(3)), entries=entries))
    assert not state["complete"]
    assert "Last name" in json.dumps([state["error"], state["tasks"]])


def test_runs_of_the_command_line_are_listed_too(bench, site, folder, cli, monkeypatch):
    url = pages.portal(site, records(3))
    cli(url, "--fill", "Last name=Smith", "--backend", "requests", "--output", folder / "mine")
    monkeypatch.chdir(folder)
    (folder / "broken").mkdir()
    (folder / "broken" / "index.sqlite").write_text("Not a database")
    own = bench.scraped(url, **last_name("Lee"))
    assert {run["source"]: run["rows"] for run in bench.ask("runs")["runs"]} == {
        "mine@1": 3,
        own: 0,
    }


def test_rows_can_be_paged_searched_and_downloaded(bench, site):
    rows = records(60)
    run = bench.scraped(pages.portal(site, rows, size=30), **last_name())
    assert [row["Licence"] for row in bench.rows(run, start=50)["rows"]] == tokens(rows[50:])
    (found,) = bench.rows(run, containing="rec-00042")["rows"]
    assert "REC-00042" in bench.send("page", file=found["_file"]).data.decode()

    def download(format):
        return bench.send("download", run=run, format=format).data

    sheet = openpyxl.load_workbook(io.BytesIO(download("xlsx"))).active
    assert [cell.value for cell in sheet["A"]] == ["Licence", *tokens(rows)]
    for read in (
        csv.DictReader(io.StringIO(download("csv").decode())),
        json.loads(download("json")),
    ):
        assert [row["Licence"] for row in read] == tokens(rows)
    assert "formats" in bench.refusal("download", run=run, format="../x")


def test_the_excel_download_has_a_sheet_for_each_side_table(bench):
    events = [(f"202{n}", "Renewed") for n in range(4)]
    facts = "<dl><dt>Born</dt><dd>1970</dd><dt>Trade</dt><dd>Nurse</dd><dt>Fee</dt><dd>5</dd></dl>"
    page = f"{facts}<h3>History</h3>{saved.table(events, ['Year', 'Event'])}"
    rows = saved.people(1, 2, 3)
    opened = (saved.detail(page, n, row) for n, row in enumerate(rows, 1))
    run = str(saved.run("out", saved.search("Name=S", saved.table(rows), *opened)))
    with RunWriter(Path("out"), {}, "job", number=1) as writer:
        writer.restate({"urls": ["https://example.org/"]})

    assert bench.rows(run)["tables"] == {"History": 12}
    book = openpyxl.load_workbook(io.BytesIO(bench.send("download", run=run, format="xlsx").data))
    assert book.sheetnames == ["Records", "history"]
    assert [row[:2] for row in book["history"].values] == [("Year", "Event"), *events * 3]


def test_the_rows_follow_the_picked_columns_and_gain_their_details(bench, site):
    rows = records(4)
    for row in rows:
        site.add(f"/{row.token}", pages.page(pages.detail(row)))
    url = pages.portal(site, rows, cell=lambda row: pages.link(f"/{row.token}", "Details"))
    run = bench.scraped(url, **last_name(), extras={"result_page_links": "Details"})
    bench.ask("pick", {"text": "<tr><td:nth-child(1) @text:number /></tr>"}, run=run)
    assert [row["File"] for row in bench.rows(run)["rows"]] == [row.detail_token for row in rows]
    bench.ask("pick", {"text": "<dd:last-child @text:code />"}, run=run, pages="details")
    assert bench.rows(run)["columns"] == ["number", "code"]
    assert bench.ask("pick", {}, run=run)["columns"] == ["number"]


def test_picked_columns_give_rows_when_no_template_fits_the_details(bench):
    rows = saved.people(1, 2)
    opened = saved.detail("<h2>File 1</h2>", 1, rows[0])
    run = saved.run("out", saved.search("Name=S", saved.table(rows), opened))
    bench.ask("pick", {"text": saved.TEMPLATE}, run=run)
    assert ["_detail_file" in row for row in bench.rows(run)["rows"]] == [True, False]


def test_a_short_search_sends_the_user_to_no_page_in_particular(bench):
    page = saved.table(saved.people(1, 2))
    run = saved.run("out", saved.search("Name=S", page, outcome=Outcome.COMPLETE, rows=5))
    report = bench.rows(run)["report"]
    assert (report["missed"], report["file"]) == (3, None)


def test_the_automatic_columns_to_pick_are_those_of_the_automatic_rows(bench):
    rows = saved.people(1, 2)
    side = saved.table([(f"Notice {n}", "Closed today", "Hall") for n in range(9)], "ABC")
    history = saved.table([(f"202{n}", "Renewed") for n in range(4)], ["Year", "Event"])
    facts = "<dl><dt>Holder<dd>Ann {}<dt>Born<dd>1970</dl><h3>History</h3>"
    opened = (saved.detail(facts.format(n) + history, n, row) for n, row in enumerate(rows, 1))
    task, advance = saved.search("Name=S", side + saved.table(rows), *opened)
    advance.progress = {"shape": main_listing(Page("", saved.table(rows))).shape}
    run = saved.run("out", (task, advance))
    automatic = bench.rows(run)["columns"]
    picks = (bench.ask("pick", {"action": "automatic"}, run=run, pages=p) for p in ("", "details"))
    assert [name for answer in picks for name in answer["columns"]] == automatic
