"""--only-new: a later run asks for its list pages and the changes, and is whole all the same."""

import csv
import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

import pytest

import autoscrape
from tests.support.pages import link, page
from tests.support.site import Response

JOB = ("--result-page-links", "Details", "--export", "rows.csv")
LONG_AGO = "2020-01-01T00:00:00+00:00"


def pdf(text):
    return Response(f"%PDF-1.4 {text} %%EOF".encode(), type="application/pdf")


@dataclass
class Register:
    """Ten cases to a page, the newest first. Each has a further tab, and a PDF on that."""

    cases: dict = field(default_factory=lambda: dict.fromkeys(range(1, 26), "Open"))
    broken: set = field(default_factory=set)
    session: str = ""
    is_down: bool = False

    def opener(self, number):
        return link(f"/case?id={number}{self.session}", "Details")

    def results(self, request):
        if self.is_down:
            return Response("", 404)
        low, high = int(request.get("low") or 0), int(request.get("high") or 99)
        found = [n for n in sorted(self.cases, reverse=True) if low <= n <= high]
        start = (request.page - 1) * 10
        rows = "".join(
            f"<tr><td>{place}.<td>Case {n}<td>{self.cases[n]}<td>{self.opener(n)}"
            for place, n in enumerate(found[start : start + 10], start + 1)
        )
        onward = link(request.url(page=request.page + 1), "Next") * (start + 10 < len(found))
        head = "<tr><th>No.<th>Case<th>Status<th>More"
        return page(f"<p>{len(found)} results</p><table>{head}{rows}</table><p>{onward}</p>")

    def case(self, request):
        number, tab = int(request.get("id")), request.get("tab") or "Summary"
        item = '<li class="{}"><a href="/case?id={}&tab={name}">{name}</a>'.format
        bar = "".join(item("active" * (n == tab), number, name=n) for n in ("Summary", "Orders"))
        labels = ("Judge", "Stage") if tab == "Summary" else ("Clerk", "Ruling")
        facts = "".join(f"<dt>{n}</dt><dd>{n} {number} {self.cases[number]}</dd>" for n in labels)
        order = link(f"/order.pdf?id={number}", "Order") * (tab == "Orders")
        return page(f'<ul class="tabs">{bar}</ul><dl>{facts}</dl><p>{order}</p>')

    def order(self, request):
        number = int(request.get("id"))
        if number in self.broken:
            return Response("", 404)
        return pdf(f"{number} {self.cases[number]}")


@pytest.fixture
def register(site):
    register = Register()
    site.route("/list")(register.results)
    site.route("/case")(register.case)
    site.route("/order.pdf")(register.order)
    fields = "<label>Low <input name=low></label><label>High <input name=high></label>"
    site.add("/", page(f'<form action="/list">{fields}<button>Search</button></form>'))
    return register


def opened(site):
    """The cases that were asked for since the last call."""
    numbers = {int(r.get("id")) for r in site.requests() if r.get("id")}
    site.log.clear()
    return numbers


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cells(path):
    return [{n: v for n, v in row.items() if n[0] != "_"} for row in read(path)]


def backdate(folder):
    with closing(sqlite3.connect(folder / "index.sqlite")) as db, db:
        db.execute("UPDATE pages SET fetched_at = ?", [LONG_AGO])


@pytest.mark.parametrize(
    ("path", "options", "other_requests"),
    [("/list", (), 3), ("/", ("--fill", "Low=1"), 4), ("/", ("--each", "Low={1,90}"), 6)],
    ids=["list", "search", "sweep"],
)
def test_a_rerun_costs_its_list_pages_and_the_changes(
    site, register, scrape_http, cli, tmp_path, path, options, other_requests
):
    job = (site.url + path, *options, *JOB)
    assert scrape_http(*job).code == 0
    backdate(tmp_path / "out")
    register.cases |= {26: "Open", 27: "Open", 7: "Closed"}
    del register.cases[12]
    site.log.clear()

    result = scrape_http(*job, "--only-new")

    assert (result.code, len(site.requests())) == (0, other_requests + 3 * 3)
    assert opened(site) == {7, 26, 27}
    rows, table = read(tmp_path / "rows.csv"), cells(tmp_path / "rows.csv")
    fresh = {row["Case"] for row in rows if row["_detail_fetched_at"] != LONG_AGO}
    assert fresh == {"Case 7", "Case 26", "Case 27"}
    assert all(row["_fetched_at"] != LONG_AGO and row["_documents"] for row in rows)
    assert "1 changed, 1 removed" in cli("diff", "out", "--key", "Case", "--ignore", "No.").err
    assert cli("documents", "out", "-o", "orders").code == 0
    times = [row["_document_fetched_at"] for row in read(tmp_path / "orders/documents.csv")]
    assert (len(times), times.count(LONG_AGO)) == (26, 23)
    status = json.loads(cli("status", "out", "--json", "--verify").out)
    assert (status["pages"]["detail"], status["kept"]) == (52, 69)
    assert sum(status["fetched"].values()) == sum(status["pages"].values()) - 69
    scrape_http(*job, output="whole")
    assert table == cells(tmp_path / "rows.csv")
    assert table[-7]["Ruling"] == "Ruling 7 Closed"


def test_what_failed_or_was_lost_is_fetched_again_and_the_rest_is_handed_on(
    site, register, scrape_http, tmp_path
):
    job = (site.url + "/list", *JOB, "--only-new")
    register.broken = {3}
    first = scrape_http(*job)
    assert (first.code, len(opened(site))) == (3, 25)
    first.pages("document")[0].path.unlink()
    register.broken = set()

    assert (scrape_http(*job).code, opened(site)) == (0, {3, 25})
    register.is_down = True
    assert scrape_http(*job).code != 0
    register.is_down = False
    last = scrape_http(*job)
    assert (last.code, opened(site), len(last.documents)) == (0, set(), 25)


def test_a_run_with_passing_faults_is_not_taken_up_a_week_later(site, register, scrape_http):
    job = (site.url + "/list", *JOB)
    site.route("/order.pdf")(
        lambda r: (
            Response("", 503, headers={"Retry-After": "0"})
            if r.get("id") == "1"
            else register.order(r)
        )
    )
    assert scrape_http(*job).code == 3
    site.route("/order.pdf")(register.order)
    del register.cases[20]
    site.log.clear()

    result = scrape_http(*job, "--only-new")

    assert (result.code, opened(site), len(result.documents)) == (0, {1}, 24)


def test_a_new_session_in_every_address_is_no_change(site, register, scrape_http):
    job = (site.url + "/list", *JOB, "--only-new")
    register.session = "&visit=a81f"
    scrape_http(*job)
    register.session = "&visit=77c0"
    site.log.clear()

    assert (scrape_http(*job).code, opened(site)) == (0, {25, 24, 23})


def test_a_capped_search_that_is_split_in_other_places(site, register, scrape_http):
    register.cases = dict.fromkeys(range(1, 10), "Open")
    job = (site.url, "--between", "Low,High=1..40", "--cap", "10", *JOB, "--only-new")
    scrape_http(*job)
    register.cases |= dict.fromkeys(range(30, 35), "Open")
    site.log.clear()

    result = scrape_http(*job)

    assert (result.code, opened(site), len(result.verdicts) > 1) == (0, set(range(30, 35)), True)


def test_rows_that_read_the_same_and_lead_elsewhere_are_opened(site, scrape_http, tmp_path):
    def serve(year, files):
        rows = "".join(
            f"<tr><td>{name}<td>Audit<td>{link(f'/{year}/{n}.pdf', 'Details')}" for n, name in files
        )
        return site.add("/", page(f"<table><tr><th>County<th>Kind<th>File{rows}</table>"))

    site.route("/2*")(lambda r: pdf(r.path))
    files = list(enumerate(["Kent", "Kent", "Essex", "Avon", "Fife", "Powys", "Devon"]))
    scrape_http(serve(2024, files), *JOB)

    for year, asked in [(2024, 0), (2025, 7)]:
        site.log.clear()
        result = scrape_http(serve(year, files[::-1]), *JOB, "--only-new")
        assert len(site.requests("/2*")) == asked
        assert result.documents == [pdf(f"/{year}/{n}.pdf").body for n, _ in files[::-1]]


def test_buttons_in_a_browser_from_python(site, register, tmp_path):
    register.cases = dict.fromkeys(range(1, 5), "Open")
    register.opener = "<button onclick=\"location='/case?id={}'\">Details</button>".format
    job = {"result_page_links": "Details", "output": str(tmp_path), "only_new": True}
    autoscrape.scrape(site.url + "/list", **job)
    register.cases[5] = "Open"
    site.log.clear()

    summary = autoscrape.scrape(site.url + "/list", **job)

    assert (summary.exit_code, summary.pages["document"], opened(site)) == (0, 5, {5})


def test_a_crawl_is_refused(site, scrape_http):
    result = scrape_http(site.url, "--only-new")

    assert (result.code, site.log) == (2, [])
    assert "--result-page-links" in result.err
