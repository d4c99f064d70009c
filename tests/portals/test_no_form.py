"""A list that needs no form."""

import csv

import pytest

import autoscrape
from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import link, links, listing, page, results, table
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(35)


def table_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def register(site, rows=ROWS, **looks):
    site.add("/about", page("<p>About us.</p>"))
    site.route("/list")(lambda r: page(link("/about", "About") + pages.results(r, rows, **looks)))
    return site.url + "/list"


@pytest.mark.parametrize("options", [("--export", "rows.csv"), ("--maxdepth", 0)])
def test_a_list_is_walked_to_its_end_and_nothing_else_is_asked_for(site, scrape_http, options):
    result = scrape_http(register(site), *options)

    result.assert_complete(ROWS)
    assert [request.path for request in site.requests()] == ["/list"] * 4
    assert "Lists: 1 complete. 35 rows." in result.err


def test_a_crawl_option_asks_for_the_crawl(site, scrape_http):
    result = scrape_http(register(site), "--export", "rows.csv", "--maxdepth", 10)

    assert "/about" in result.crawled
    assert result.tokens == tokens(ROWS)


def test_a_page_that_is_no_list_is_crawled_beside_one_that_is(site, scrape_http, tmp_path):
    others = records(6, start=100)
    site.add("/more", page(pages.table(others)))

    scrape_http(register(site), site.add("/", page(links("/more"))), "--export", "rows.csv")

    assert sorted(row["Licence"] for row in table_in(tmp_path / "rows.csv")) == tokens(
        ROWS + others
    )


def test_details_join_their_rows_from_python_too(site, tmp_path):
    url = register(site, cell=lambda row: link(f"/r/{row.number}", "Details"))
    site.route("/r/*")(lambda request: page(pages.detail(ROWS[int(request.path[3:]) - 1])))
    files = {"output": tmp_path / "out", "export": tmp_path / "rows.csv"}

    summary = autoscrape.scrape(url, result_page_links="Details", backend="requests", **files)

    assert summary.searches == {"complete": 1}
    assert [(row["Licence"], row["File"]) for row in table_in(files["export"])] == [
        (row.token, row.detail_token) for row in ROWS
    ]


def test_a_list_that_broke_off_is_resumed_where_it_was(site, scrape_http, cli):
    down = {4}
    site.route("/list")(lambda r: Response("No.", 403) if r.page in down else listing(r, ROWS))
    first = scrape_http(site.url + "/list", "--export", "rows.csv")
    assert (first.code, first.verdict.rows, first.verdict.stated) == (3, 30, 35)

    down.clear()
    cli("retry", first.folder).assert_complete(ROWS)

    assert [request.page for request in site.requests()].count(2) == 1


def test_a_list_that_says_it_has_no_rows_starts_no_crawl(site, scrape_http):
    url = site.add("/list", page("<p>No records found.</p>" + link("/about", "About")))

    result = scrape_http(url, "--export", "rows.csv")

    assert (result.verdict.outcome, site.paths()) == (Outcome.EMPTY, ["/list"])


def test_the_named_list_is_the_one_that_is_walked(site, scrape_http, tmp_path):
    staff = "".join(f"<tr><td>Clerk {n}<td>Room {n}<td>555-01{n}" for n in range(10, 60))
    staff = f"<h2>Staff</h2><table><tr><th>Clerk<th>Room<th>Phone</tr>{staff}</table>"
    site.route("/list")(lambda r: page(f"{staff}<h2>Licences</h2>{pages.results(r, ROWS)}"))

    result = scrape_http(site.url + "/list", "--list", "licences", "--export", "rows.csv")

    result.assert_complete(ROWS)
    assert [row["Licence"] for row in table_in(tmp_path / "rows.csv")] == tokens(ROWS)
    wrong = scrape_http(site.url + "/list", "--list", "Fees", output="wrong")
    assert wrong.code != 0
    assert '"Staff"' in wrong.err


@pytest.mark.parametrize(
    ("crashes", "code", "rows"), [({2: 1}, 0, 25), ({2: 99}, 3, 10), ({1: 99, 2: 99, 3: 99}, 0, 25)]
)
def test_a_crash_below_the_rows_is_a_fault_unless_every_page_has_it(
    site, scrape_http, monkeypatch, crashes, code, rows
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0, 0, 0))
    crash = "<b>Fatal error</b>: Allowed memory size exhausted in list.php on line 88"
    left = dict(crashes)

    @site.route("/")
    def crashing(request):
        whole = results(request, records(25), total=False)
        left[request.page] = left.get(request.page, 0) - 1
        if left[request.page] < 0:
            return page(whole)
        return page((whole if 1 in crashes else table(records(4, start=11))) + crash)

    result = scrape_http(f"{site.url}/", "--maxdepth", 0)

    assert (result.code, result.tokens) == (code, tokens(records(rows)))


def test_empty_months_that_look_alike_do_not_end_a_calendar(site, scrape_http):
    months = {1: records(6), 5: records(6, start=7)}

    @site.route("/")
    def calendar(request):
        month = int(request.get("month") or 1)
        shown = table(months[month]) if month in months else "<p>No meetings found.</p>"
        return page(shown + link(f"/?month={month + 1}", "Next month"))

    result = scrape_http(f"{site.url}/", "--maxdepth", 0, "--next-match", "Next month")

    assert (result.code, result.tokens) == (0, tokens(records(12)))
