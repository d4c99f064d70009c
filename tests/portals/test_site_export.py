"""Sites with an export of their own, which counts only where it agrees with the pages."""

import csv
import io
import json

import pytest

from autoscrape.store.model import Outcome, Reason
from tests.support.pages import attachment, field, form, link, named, page, script, select, table
from tests.support.records import records, tokens
from tests.support.site import Response

SMITHS = records(73)
ROWS = [row for pair in zip(SMITHS, records(73, "Jones", 500), strict=True) for row in pair]
SEARCH = ("--fill", "Last name=Smith", "--export", "t.csv")
TOTAL = "<p>{} records found. Only the first 20 are shown.</p>"
NO_TOTAL = "<p>Only the first 20 results are shown.</p>"
HEADERS = ["Licence", "Name", "City", "Filed"]


def lines(rows):
    """In another order and spelling than the page's, and with a field that it does not show."""
    body = [
        [f"555-{r.number:04}", r.city.upper(), r.token, f"{r.filed:%m/%d/%Y}", r.name] for r in rows
    ]
    return [["home_phone", "town", "lic_no", "filed_on", "holder"], *body]


def as_csv(cells):
    csv.writer(out := io.StringIO()).writerows(cells)
    return attachment(out.getvalue(), "export.csv", "text/csv")


def as_xlsx(cells):
    import openpyxl

    book = openpyxl.Workbook()
    for line in cells:
        book.active.append(line)
    book.save(out := io.BytesIO())
    return attachment(out.getvalue(), None, "application/octet-stream")


def as_json(cells):
    items = [dict(zip(cells[0], line, strict=True)) for line in cells[1:]]
    return Response(json.dumps({"results": items}), type="application/json")


def serve(site, export=lambda found: as_csv(lines(found)), said=TOTAL, offer=None, cell=None):
    @site.route("/results")
    def results(request):
        found = named(request, ROWS)
        control = offer or link(f"/export?last={request.get('last')}", "Download as CSV")
        return page(f"{said.format(len(found))}<p>{control}</p>{table(found[:20], cell)}")

    site.route("/export")(lambda request: export(named(request, ROWS)))
    return site.add("/", page(form()))


@pytest.fixture
def exported(tmp_path):
    def read():
        with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
            return [{k: v for k, v in row.items() if k[0] != "_"} for row in csv.DictReader(file)]

    return read


def licences(rows):
    return [row["Licence"] for row in rows]


@pytest.mark.parametrize("write", [as_csv, as_xlsx, as_json])
def test_a_capped_search_is_completed_from_the_export(site, scrape_http, exported, write):
    result = scrape_http(serve(site, lambda found: write(lines(found))), *SEARCH)
    assert (result.code, result.verdict.outcome, result.verdict.rows) == (0, Outcome.COMPLETE, 73)
    cells = [[r.token, r.name, r.city.upper(), f"{r.filed:%m/%d/%Y}"] for r in SMITHS]
    assert [list(row.items()) for row in exported()] == [
        list(zip(HEADERS, c, strict=True)) for c in cells
    ]
    assert "home_phone" in result.err
    assert result.tokens == tokens(SMITHS[:20])


def test_all_fields_and_a_list_without_a_form(site, scrape_http, exported):
    serve(site)
    assert scrape_http(f"{site.url}/results?last=Smith", *SEARCH[2:], "--all-fields").code == 0
    assert [row["home_phone"] for row in exported()] == [f"555-{r.number:04}" for r in SMITHS]


def test_footnotes_are_no_rows(site, scrape_http, exported):
    url = serve(
        site, lambda found: as_csv([["Licence register"], *lines(found), ["Generated today"]])
    )
    assert scrape_http(url, *SEARCH).code == 0
    assert licences(exported()) == tokens(SMITHS)


@pytest.mark.parametrize(
    ("said", "rows"),
    [
        pytest.param(TOTAL, ROWS, id="ignores the filter"),
        pytest.param(NO_TOTAL, ROWS, id="ignores the filter, no total"),
        pytest.param(TOTAL, ROWS[:73], id="ignores the filter, and has as many rows by chance"),
        pytest.param(TOTAL, SMITHS[:50], id="has its own cap"),
        pytest.param(NO_TOTAL, SMITHS[:20], id="has the same cap, no total"),
        pytest.param(TOTAL, records(73, start=900), id="has other rows"),
        pytest.param(TOTAL, [*SMITHS[:50], *SMITHS[27:50]], id="repeats rows"),
    ],
)
def test_an_export_that_lies_is_only_evidence(site, scrape_http, exported, said, rows):
    result = scrape_http(serve(site, lambda _: as_csv(lines(rows)), said), *SEARCH)
    assert (result.code, result.verdict.rows, result.verdict.capped) == (3, 20, True)
    assert licences(exported()) == tokens(SMITHS[:20])
    assert (len(result.pages("evidence")), result.pages("data")) == (1, [])
    assert "export was not used" in result.err


def test_without_a_total_the_export_is_unverified(site, scrape_http, exported):
    result = scrape_http(serve(site, said=NO_TOTAL), *SEARCH)
    assert (result.code, result.verdict.outcome) == (0, Outcome.UNVERIFIED)
    assert licences(exported()) == tokens(SMITHS)


def test_without_a_total_a_round_count_may_be_a_cap(site, scrape_http):
    result = scrape_http(serve(site, lambda _: as_csv(lines(records(1000))), NO_TOTAL), *SEARCH)
    assert (result.code, result.verdict.code, result.verdict.rows) == (3, Reason.AT_CAP, 1000)


def test_a_column_that_the_export_lacks_is_missing(site, scrape_http):
    result = scrape_http(serve(site, cell=lambda row: f"Class {row.number % 7}x"), *SEARCH)
    assert (result.code, result.verdict.code) == (3, Reason.UNFIT_FILE)
    assert '"More"' in result.verdict.reason


def test_a_column_that_repeats_another_is_not_missing(site, scrape_http):
    assert scrape_http(serve(site, cell=lambda row: row.token), *SEARCH).code == 0


@pytest.mark.parametrize("answer", [Response("Oops", 500), page("<p>Log in first.</p>")])
def test_an_export_that_fails_loses_nothing(site, scrape_http, answer):
    result = scrape_http(serve(site, lambda _: answer), *SEARCH)
    assert (result.code, result.verdict.capped, result.tokens) == (3, True, tokens(SMITHS[:20]))


@pytest.mark.parametrize(
    "offer",
    [
        link("/export", "Buy this list as CSV"),
        link("/export", "Email me the CSV"),
        link("/export", "Order Excel export"),
        link("/export", "Export to CSV") + " ($25 per file)",
        link("/export", "Export") + " We will send it to you.",
        '<form action="/export"><input type="email" name="to"><button>Export CSV</button></form>',
    ],
)
def test_presses_nothing_that_orders_mails_or_costs(site, scrape_http, offer):
    assert scrape_http(serve(site, offer=offer), *SEARCH).code == 3
    assert not site.requests("/export")


def test_whole_pages_need_no_export(site, scrape_http):
    url = serve(site, said="<p>{} records found.</p>")
    site.route("/results")(
        lambda _: page(link("/export", "CSV") + "<p>73 records</p>" + table(SMITHS))
    )
    scrape_http(url, *SEARCH).assert_complete(SMITHS)
    assert not site.requests("/export")


def test_a_menu_that_writes_the_file_by_script(site, scrape, exported):
    offer = '<button onclick="menu()">Export</button><span id="formats"></span>' + script("""
        const menu = () => formats.innerHTML = "<button>PDF</button>" +
          "<button onclick=save()>CSV</button>";
        async function save() {
          const href = URL.createObjectURL(await (await fetch("/export?last=Smith")).blob());
          Object.assign(document.createElement("a"), {href, download: "list.csv"}).click() }""")
    assert scrape(serve(site, offer=offer), *SEARCH).code == 0
    assert licences(exported()) == tokens(SMITHS)


def test_a_question_about_a_fee_is_answered_no(site, scrape):
    ask = 'const save = () => confirm("This costs $25. Go on?") && location.assign("/export")'
    url = serve(site, offer='<button onclick="save()">Export CSV</button>' + script(ask))
    assert scrape(url, *SEARCH).code == 3
    assert not site.requests("/export")


@pytest.mark.parametrize("way", ["requests", "auto"])
def test_submit_makes_the_file_the_table(site, scrape, exported, way):
    serve(site)
    buttons = '<button>Search</button><button formaction="/export">Export CSV</button>'
    url = site.add("/", page(form(button=buttons)))
    result = scrape(url, *SEARCH, "--submit", "Export CSV", "--backend", way)
    assert (result.code, result.verdict.rows, len(result.documents)) == (0, 73, 1)
    assert [list(row.values()) for row in exported()] == lines(SMITHS)[1:]


def test_a_submitted_export_that_ignores_the_search_is_not_believed(site, scrape_http):
    serve(site, lambda _: as_csv(lines(ROWS)))
    url = site.add(
        "/", page(form(field("Town", "town"), "/export", button="<button>Export CSV</button>"))
    )
    result = scrape_http(url, "--fill", "Town=Carver", "--submit", "Export CSV")
    assert (result.code, result.verdict.code) == (3, Reason.UNFIT_FILE)


@pytest.mark.parametrize(("write", "way"), [(as_csv, "auto"), (as_xlsx, "requests")])
def test_an_address_that_is_a_sheet_is_a_list(site, scrape, exported, write, way):
    result = scrape(site.add("/list", write(lines(SMITHS))), *SEARCH[2:], "--backend", way)
    assert (result.code, result.verdict.rows, len(site.requests())) == (0, 73, 1)
    assert [list(row.values()) for row in exported()] == lines(SMITHS)[1:]


def test_a_sweep_takes_an_export_that_reads_as_its_pages_do(site, scrape_http, exported):
    url = serve(
        site, lambda found: as_csv([HEADERS, *([r.token, r.name, r.city, r.filed] for r in found)])
    )
    result = scrape_http(url, "--each", "Last name={Smi,Smith,Jon}", *SEARCH[2:])
    assert (result.code, len(site.requests("/results"))) == (0, 3)
    assert sorted(licences(exported())) == sorted(tokens(ROWS))


@pytest.mark.parametrize("towns", ["s:0:All;s:0:Ashby", "s:0:Ashby;s:0:All"])
def test_a_record_on_a_page_and_in_an_export_comes_once(site, scrape_http, exported, towns):
    @site.route("/results")
    def results(request):
        found = [row for row in SMITHS if request.get("town") in ("All", row.city)]
        rows = table(found[:20], lambda row: link(f"/file?id={row.number}", "View"))
        return page(f"<p>{len(found)} records found</p>{link('/all', 'Export CSV')}{rows}")

    site.add("/all", as_csv(lines(SMITHS)))
    url = site.add("/", page(form(select("Town", "town", {"All": "All", "Ashby": "Ashby"}))))

    result = scrape_http(url, "--input", towns, *SEARCH[2:])

    assert (result.code, len(site.requests("/all"))) == (0, 1)
    assert sorted(licences(exported())) == tokens(SMITHS)


@pytest.mark.parametrize(("in_file", "code", "rows"), [(73, 0, 73), (40, 3, 12)])
def test_a_grid_that_holds_only_its_first_rows(site, scrape_http, exported, in_file, code, rows):
    grid = table(SMITHS[:12]).replace("<table", '<table role="grid" aria-rowcount="74"')
    site.add("/all", as_csv(lines(SMITHS[:in_file])))

    result = scrape_http(site.add("/", page(grid + link("/all", "Export CSV"))), *SEARCH[2:])

    assert (result.code, licences(exported())) == (code, tokens(SMITHS[:rows]))


def test_options_of_a_drop_down_are_no_prefixes_to_split_by(site, scrape_http, exported):
    serve(site)
    names = select("Last name", "last", {"Smith": "Smith", "Jones": "Jones"})

    url = site.add("/pick", page(form(names)))
    result = scrape_http(url, "--each", "Last name={Smith,Jones}", *SEARCH[2:])

    assert result.code == 0
    assert sorted(licences(exported())) == sorted(tokens(ROWS))
