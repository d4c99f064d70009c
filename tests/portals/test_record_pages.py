"""A record that is spread over tabs, and over the pages of its own lists."""

import csv

import pytest

from autoscrape.errors import TryAgain
from autoscrape.jobs.lists.further import rest_of
from tests.support import pages
from tests.support.pages import link, on_page, page, script, showing, table
from tests.support.records import records
from tests.support.site import Response

ROWS = records(3)
DETAILS = ("--result-page-links", "Details", "--export", "rows.csv")
ENTRIES = range(1, 26)


def read(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]


def register(site, body):
    site.route("/case")(lambda request: body(request, ROWS[int(request.get("id")) - 1]))
    return site.add("/", page(table(ROWS, lambda row: link(f"/case?id={row.number}", "Details"))))


def facts(**values):
    return (
        "<dl>" + "".join(f"<dt>{n}</dt><dd>{value}</dd>" for n, value in values.items()) + "</dl>"
    )


def paged(request, row, name, head, parameter="page", *, stated=False, entries=ENTRIES):
    number = int(request.get(parameter) or 1)
    cells = (f"<tr><td>{name} {row.number}.{n}<td>Clerk {n}" for n in on_page(entries, number))
    onward = link(request.url(**{parameter: number + 1}), "Next") * (number * 10 < len(entries))
    return (
        f"<h2>{name}</h2>{showing(ENTRIES, number) * stated}<table><tr><th>{head}<th>By"
        f'{"".join(cells)}</table><div class="pager">{onward}</div>'
    )


def entries_of(name):
    return [(f"{name} {row.number}.{n}",) for row in ROWS for n in ENTRIES]


def test_tabs_join_their_row_and_a_tab_may_have_pages(site, scrape_http, tmp_path):
    def body(request, row):
        panels = {
            "Summary": pages.detail(row),
            "Dates": facts(File=f"D{row.number}", Decided=f"June {row.number}"),
            "Docket": paged(request, row, "Docket", "Entry"),
        }
        current = request.get("tab") or "Summary"
        item = '<li class="{}"><a href="/case?id={}&tab={name}">{name}</a>'.format
        bar = "".join(item("active" * (n == current), row.number, name=n) for n in panels)
        menu = f'<ul class="tabs"><li>{link("/", "Cases")}<li>{link("/judges", "Judges")}</ul>'
        return page(f'{menu}<ul class="tabs">{bar}</ul>{panels[current]}')

    result = scrape_http(register(site, body), *DETAILS)

    assert (result.code, len(site.requests("/case")), site.requests("/judges")) == (0, 15, [])
    assert read(tmp_path / "rows.csv", "File", "Dates File", "Decided") == [
        (row.detail_token, f"D{row.number}", f"June {row.number}") for row in ROWS
    ]
    assert read(tmp_path / "rows.docket.csv", "Entry") == entries_of("Docket")


def test_tabs_that_fetch_their_panels_by_script(site, scrape, tmp_path):
    site.route("/dates")(lambda r: facts(Heard=f"May {r.get('id')}", Decided=f"June {r.get('id')}"))
    code = """async function dates() {
        panel.innerHTML = await (await fetch('/dates' + location.search)).text() }"""
    bar = '<button role="tab">Summary</button><button role="tab" onclick="dates()">Dates</button>'

    def body(_, row):
        return page(f'<div>{bar}</div><div id="panel">{pages.detail(row)}</div>{script(code)}')

    assert scrape(register(site, body), *DETAILS).code == 0
    assert read(tmp_path / "rows.csv", "File", "Decided") == [
        (row.detail_token, f"June {row.number}") for row in ROWS
    ]


def test_each_list_of_a_record_is_walked_by_its_own_pager(site, scrape_http, tmp_path):
    def body(request, row):
        lists = paged(request, row, "Docket", "Entry") + paged(request, row, "Fees", "Fee", "fpage")
        return page(pages.detail(row) + lists)

    assert scrape_http(register(site, body), *DETAILS).code == 0
    assert read(tmp_path / "rows.docket.csv", "Entry") == entries_of("Docket")
    assert read(tmp_path / "rows.fees.csv", "Fee") == entries_of("Fees")


@pytest.mark.parametrize(("times", "code"), [(1, 0), (99, 3)])
def test_a_later_page_of_a_record_that_fails(site, scrape_http, tmp_path, times, code):
    faults = [Response(page("<p>Not found.</p>"), 404)] * times

    def body(request, row):
        if faults and (row.number, request.page) == (2, 3):
            return faults.pop()
        return page(pages.detail(row) + paged(request, row, "Docket", "Entry", stated=True))

    assert scrape_http(register(site, body), *DETAILS).code == code
    assert len(read(tmp_path / "rows.docket.csv", "Entry")) == 75 - 5 * bool(code)


@pytest.mark.parametrize("onward", ["/case?id={}", "/case?id=1&start={}"])
def test_a_next_that_leads_to_the_next_record_adds_nothing(site, scrape_http, tmp_path, onward):
    def body(request, row):
        row = ROWS[int(request.get("start") or row.number) - 1]
        following = link(onward.format(row.number + 1), "Next") * (row.number < 3)
        docket = paged(request, row, "Docket", "Entry", entries=ENTRIES[:6])
        return page(pages.detail(row) + docket + following)

    assert scrape_http(register(site, body), *DETAILS).code == 0
    assert read(tmp_path / "rows.csv", "File") == [(row.detail_token,) for row in ROWS]
    assert len(read(tmp_path / "rows.docket.csv", "Entry")) == 18


def two_paged_lists(site, fails=False):
    @site.route("/")
    def answer(r):
        if fails and r.get("fpage") == "3":
            return Response("", 404)
        fees = paged(r, ROWS[0], "Fees", "Entry no", "fpage")
        return page(paged(r, ROWS[0], "Docket", "Entry") + fees)

    return site.url


@pytest.mark.parametrize(
    ("options", "docket", "fees"),
    [((), "rows.csv", "rows.fees.csv"), (("--list", "Fees"), "rows.docket.csv", "rows.csv")],
)
def test_two_paged_lists_are_both_whole(site, scrape_http, tmp_path, options, docket, fees):
    result = scrape_http(two_paged_lists(site), "--export", "rows.csv", *options)

    assert (result.code, result.verdict.rows, len(site.requests())) == (0, 25, 5)
    assert read(tmp_path / docket, "Entry") == entries_of("Docket")[:25]
    assert read(tmp_path / fees, "Entry no") == entries_of("Fees")[:25]


@pytest.mark.parametrize("counted", ["Docket", "Fees"])
def test_the_total_of_one_list_says_nothing_of_the_other(site, scrape_http, tmp_path, counted):
    def section(request, name, *looks):
        entries = ENTRIES if name == counted else ENTRIES[:18]
        rows = paged(request, ROWS[0], name, *looks, stated=name == counted, entries=entries)
        return f"<section>{rows}</section>"

    site.route("/")(lambda r: page(section(r, "Docket", "Entry") + section(r, "Fees", "No", "fp")))

    result = scrape_http(site.url, "--export", "rows.csv", "--list", "Docket")

    lengths = [len(read(tmp_path / name, "By")) for name in ("rows.csv", "rows.fees.csv")]
    assert (result.code, sorted(lengths)) == (0, [18, 25])


def test_a_second_list_that_breaks_off_is_named(site, scrape_http, monkeypatch):
    monkeypatch.setattr("autoscrape.jobs.lists.inner._BACK_OFF", ())

    result = scrape_http(two_paged_lists(site, fails=True), "--export", "rows.csv")

    assert result.code == 3
    assert 'the list "Fees" beside it gave 20 rows' in result.err


def test_a_resumed_list_does_not_take_the_second_lists_pager(
    site, scrape_http, tmp_path, monkeypatch
):
    faults = [TryAgain("The connection was lost.", 0)]

    def failing_once(*arguments):
        if faults:
            raise faults.pop()
        return rest_of(*arguments)

    monkeypatch.setattr("autoscrape.jobs.lists.walk.rest_of", failing_once)

    assert scrape_http(two_paged_lists(site), "--export", "rows.csv").code == 0
    assert read(tmp_path / "rows.fees.csv", "Entry no") == entries_of("Fees")[:25]


def test_under_a_limit_a_second_list_is_only_named(site, scrape_http):
    result = scrape_http(two_paged_lists(site), "--maxdepth", 0, "--formdepth", 9)

    assert (result.code, len(site.requests())) == (0, 3)
    assert 'the list "Fees" has further pages' in result.err


@pytest.mark.parametrize("template", [None, '<dl><dt @text=="File"/><dd @text:File/></dl>'])
def test_every_tab_of_many_records_is_read_even_without_labels(
    site, scrape_http, cli, tmp_path, template
):
    rows = records(40)

    @site.route("/case")
    def case(request):
        row, current = rows[int(request.get("id")) - 1], request.get("tab") or "Summary"
        item = '<li class="{}"><a href="/case?id={}&tab={name}">{name}</a>'.format
        bar = "".join(item("on" * (n == current), row.number, name=n) for n in ("Summary", "Notes"))
        notes = f"<h2>Notes</h2><p>The hearing took {row.number + 1} hours.</p>"
        return page(
            f'<ul class="tabs">{bar}</ul>{notes if current == "Notes" else pages.detail(row)}'
        )

    url = site.add("/", page(table(rows, lambda row: link(f"/case?id={row.number}", "Details"))))
    (tmp_path / "file.hext").write_text(template or "")

    scrape_http(url, "--result-page-links", "Details")
    result = cli(
        "extract", "auto", "out", "--details", "file.hext" if template else "auto", "-o", "rows.csv"
    )

    assert result.code == 0
    assert read(tmp_path / "rows.csv", "File") == [(row.detail_token,) for row in rows]
    assert (tmp_path / "rows.csv").read_text("utf-8").count("The hearing took") == 40 * (
        not template
    )


def test_a_button_is_not_pressed_for_the_words_of_its_tooltip(site, scrape_http):
    edit = '<form method="post" action="/edit"><button title="Details">Edit</button></form>'

    result = scrape_http(register(site, lambda _, row: page(pages.detail(row) + edit)), *DETAILS)

    assert (result.code, site.requests("/edit")) == (0, [])


def test_plain_links_that_add_to_a_records_address_are_its_tabs(site, scrape_http, tmp_path):
    def body(request, row):
        here = f"/case?id={row.number}"
        parts = {"Summary": "", "Surety": "&view=surety", "Print": "&print=1"}
        parts |= {"Renew licence": "/renew", "Keep an eye on it": "&watch=1"}
        bar = " | ".join(link(here + query, name) for name, query in parts.items())
        shown = facts(Bond=f"B-{row.number}", Kind="Cash")
        shown = shown if request.get("view") else facts(Status="Open", Judge="Ames")
        return page(f"<div>{bar}</div>{shown}")

    assert scrape_http(register(site, body), *DETAILS).code == 0
    assert read(tmp_path / "rows.csv", "Bond", "Status") == [(f"B-{n}", "Open") for n in (1, 2, 3)]
    assert len(site.requests("/case")) == 2 * len(ROWS)


def test_unmarked_facts_that_all_have_digits_join_their_row(site, scrape_http, tmp_path):
    def body(request, row):
        n = row.number
        shown = {"Parcel": f"12-{n}4", "Issued": f"2020-01-0{n}", "Bond": f"${n},000", "Zip": n}
        return page(f"<table>{''.join(f'<tr><td>{k}<td>{v}' for k, v in shown.items())}</table>")

    assert scrape_http(register(site, body), *DETAILS).code == 0
    assert read(tmp_path / "rows.csv", "Bond") == [(f"${n},000",) for n in (1, 2, 3)]


def test_a_line_of_text_is_not_the_pdf_that_it_was_sent_as(site, scrape_http, monkeypatch):
    monkeypatch.setattr("autoscrape.jobs.lists.details._BACK_OFF", ())
    url = register(site, lambda request, row: pages.attachment(b"No handle for the store"))

    result = scrape_http(url, *DETAILS)

    assert (result.code, result.pages("document")) == (3, [])
