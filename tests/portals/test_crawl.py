"""Which links a crawl follows, and in what order."""

from urllib.parse import quote

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import attachment, link, links, listing, page, script, web
from tests.support.records import records, tokens
from tests.support.site import Response, hang_up, redirect

TREE = {"/": ["/a", "/b"], "/a": ["/a1", "/a2"], "/b": ["/b1"], "/a1": [], "/a2": [], "/b1": ["/"]}


def test_goes_depth_first(site, scrape, backend):
    result = scrape(web(site, TREE))

    assert result.code == 0
    assert result.crawled == site.paths() == ["/", "/a", "/a1", "/a2", "/b", "/b1"]


def test_maxdepth_is_a_limit_of_the_users_own(site, scrape_http):
    result = scrape_http(web(site, TREE), "--maxdepth", 1)

    assert result.code == 0
    assert site.paths() == ["/", "/a", "/b"]


def _chain(site, length):
    graph = {f"/{n}": [(f"/{n + 1}", "Related topic")] for n in range(length)}
    return web(site, graph | {f"/{length}": []})


def test_the_default_depth_never_cuts_work_off_silently(site, scrape_http):
    result = scrape_http(_chain(site, 14))

    assert len(result.crawled) == 11
    assert result.code == 3
    assert "--maxdepth" in result.err


def test_maxdepth_minus_one_is_unlimited(site, scrape_http):
    result = scrape_http(_chain(site, 1100), "--maxdepth", -1)

    assert (result.code, len(result.crawled)) == (0, 1101)


def test_a_page_met_at_the_depth_limit_is_expanded_when_met_higher_up(site, scrape_http):
    graph = {
        "/": ["/long", "/short"],
        "/long": ["/longer"],
        "/longer": ["/hub"],
        "/short": ["/hub"],
        "/hub": ["/leaf"],
        "/leaf": ["/too-deep"],
    }

    result = scrape_http(web(site, graph), "--maxdepth", 3)

    assert sorted(result.crawled) == sorted(graph)
    assert not site.requests("/too-deep")


def test_spellings_of_one_address_are_fetched_once(site, scrape_http):
    spellings = [
        "/item?a=1&b=2",
        "/item?b=2&a=1",
        "/item?a=1&b=2#top",
        "/x/../%69tem?a=1&b=2&utm_source=mail",
    ]
    url = web(site, {"/": [*spellings, "/Item?a=1&b=2"], "/item": [], "/Item": []})

    scrape_http(url)

    assert [request.path for request in site.requests()] == ["/", "/item", "/Item"]


def test_a_page_reached_by_two_redirects_is_saved_once(site, scrape_http):
    site.add("/old", redirect("/new", 301))
    site.add("/older", redirect("/new", 301))

    result = scrape_http(web(site, {"/": ["/old", "/older", "/new"], "/new": []}))

    assert result.crawled == ["/", "/new"]


def test_turning_a_page_adds_no_depth_and_needs_no_permission(site, scrape_http):
    rows = records(35)
    site.route("/list")(
        lambda request: listing(request, rows, cell=lambda r: link(f"/r/{r.number}", "Details"))
    )
    site.route("/r/*")(lambda request: page(pages.detail(rows[int(request.path[3:]) - 1])))

    shallow = scrape_http(site.url + "/list", "--maxdepth", 0, output="shallow")

    assert (shallow.tokens, shallow.detail_tokens) == (tokens(rows), [])

    result = scrape_http(site.url + "/list", "--maxdepth", 1, "--only-links", "Details")

    assert result.tokens == tokens(rows)
    assert sorted(result.detail_tokens) == [row.detail_token for row in rows]


def test_a_next_that_leads_to_another_document_is_an_ordinary_link(site, scrape_http):
    story = "<article><p>The council met on Tuesday and agreed on a budget.</p></article>"
    url = site.add("/news/budget", page(story + link("/news/new-bridge", "Next article")))

    scrape_http(url, "--maxdepth", 0)

    assert site.paths() == ["/news/budget"]


def test_downloads_documents_byte_for_byte_with_the_browsers_cookies(site, scrape, backend):
    [row] = records(1)
    data = row.pdf + bytes(range(256))

    @site.route("/report.pdf")
    def report(request):
        return attachment(data) if request.cookies.get("pass") else Response(page("No."), 403)

    result = scrape(site.add("/", page(script("document.cookie='pass=1'") + links("/report.pdf"))))

    assert result.code == 0
    assert result.documents == [data]


def test_follows_links_that_a_script_drew(site, scrape, backend):
    drawing = script("""document.write('<a href="/drawn">Minutes</a>')""")
    site.add("/drawn", page("<p>The minutes.</p>"))

    assert scrape(site.add("/", page(drawing))).crawled == ["/", "/drawn"]


def test_a_dead_link_is_listed_and_is_no_failure(site, scrape_http, cli):
    result = scrape_http(web(site, {"/": ["/gone", "/here"], "/here": []}))

    assert result.code == 0
    assert result.crawled == ["/", "/here"]
    assert result.verdict_on("/gone").outcome == Outcome.SKIPPED
    assert "/gone" in cli("status", result.folder).out


def test_max_pages_ends_the_run(site, scrape_http):
    result = scrape_http(web(site, TREE), "--max-pages", 3)

    assert result.code == 0
    assert result.crawled == site.paths() == ["/", "/a", "/a1"]


MENU = {
    "/": [("/jobs", "Jobs"), ("/agenda", "Agenda 2024"), ("/minutes", "MINUTES (draft)")],
    "/jobs": [],
    "/agenda": [],
    "/minutes": [],
}


def test_only_links_takes_a_regex_in_any_case(site, scrape_http):
    scrape_http(web(site, MENU), "--only-links", r"agenda \d+|minutes")

    assert site.paths() == ["/", "/agenda", "/minutes"]


def test_ignore_links_takes_plain_text(site, scrape_http):
    scrape_http(web(site, MENU), "--ignore-links", "minutes (draft)")

    assert site.paths() == ["/", "/jobs", "/agenda"]


def test_link_priority_goes_first(site, scrape_http):
    scrape_http(web(site, MENU), "--link-priority", "Minutes")

    assert site.paths() == ["/", "/minutes", "/jobs", "/agenda"]


def test_ignore_extensions_are_never_asked_for(site, scrape_http):
    url = web(site, {"/": ["/all.ZIP", "/film.mp4?hd=1", "/zip"], "/zip": []})

    scrape_http(url, "--ignore-extensions", "zip,mp4")

    assert site.paths() == ["/", "/zip"]


def test_stays_on_its_host_unless_told_to_leave(site, make_site, scrape_http):
    other = make_site("127.0.0.2")
    url = web(site, {"/": [(web(other, {"/partner": []}), "Our partner")]})

    scrape_http(url)

    assert not other.log
    assert scrape_http(url, "--leave-host").crawled == ["/", "/partner"]


def test_sort_orders_and_ways_back_make_no_further_pages(site, scrape_http):
    def view(request):
        return lambda row: link(f"/file?n=1&url={quote(request.url(), safe='')}", "View")

    @site.route("/")
    def listed(request):
        html = pages.results(request, records(25), cell=view(request))
        return page(html.replace("<th>Name", f"<th>{link('/?sort=name', 'Name')}"))

    site.add("/file", page("<p>A file.</p>"))

    result = scrape_http(f"{site.url}/?page=1")

    assert sorted(result.crawled) == ["/?page=1", "/?page=2", "/?page=3", "/file?n=1"]


def test_a_page_saved_by_way_of_a_deep_redirect_keeps_its_own_depth(site, scrape_http):
    site.add("/moved", redirect("/hub"))
    graph = {"/": ["/long", "/hub"], "/long": ["/moved"], "/hub": ["/leaf"], "/leaf": []}

    result = scrape_http(web(site, graph), "--maxdepth", 2)

    assert sorted(result.crawled) == sorted(graph)


def test_the_host_that_the_start_leads_to_is_home(site, make_site, scrape_http, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    moved = make_site()
    moved.route("/minutes")(lambda request: hang_up())

    result = scrape_http(site.add("/", redirect(web(moved, {"/": ["/minutes"]}))))

    assert (result.code, result.verdict_on("/minutes").outcome) == (3, Outcome.FAILED)


@pytest.mark.parametrize("start", ["/list", "/moved"])
def test_a_list_that_stays_short_is_incomplete_after_a_retry_too(site, scrape_http, cli, start):
    rows = records(25)
    site.route("/list")(lambda request: listing(request, rows, next_text=None))
    site.add("/moved", redirect("/list"))
    assert scrape_http(site.url + start).code == 3

    result = cli("retry", "out")

    assert (result.code, result.tokens) == (3, tokens(rows[:10]))


def test_a_page_is_kept_when_its_next_cannot_be_pressed(site, scrape_http):
    rows = records(10)
    body = pages.table(rows) + '<p><button onclick="turn()">Next</button></p>' + links("/notes")
    site.add("/list", page(body))

    result = scrape_http(web(site, {"/": ["/list"], "/notes": []}))

    assert (result.code, result.crawled) == (3, ["/", "/list", "/notes"])
    assert "works by script" in result.verdict_on("/list").reason


def _posted_list(site, rows, last):
    """Its Next is a button, and it has none on page `last`."""

    @site.route("/list")
    def listed(request):
        button = f'<button name="page" value="{request.page + 1}">Next</button>'
        pager = f'<form method="post">{button}</form>' * (request.page < last)
        return page(pages.results(request, rows, next_text=None) + pager)

    return site.url + "/list"


@pytest.mark.parametrize(("last", "code"), [(2, 3), (4, 0)])
def test_a_list_turned_by_a_button_is_held_to_its_total(site, scrape_http, last, code):
    rows = records(35)

    result = scrape_http(_posted_list(site, rows, last))

    assert (result.code, result.tokens) == (code, tokens(rows[: 10 * last]))


def test_max_pages_within_a_list_turned_by_a_button_is_named(site, scrape_http):
    result = scrape_http(_posted_list(site, records(35), 4), "--max-pages", 2)

    assert (result.code, len(result.crawled)) == (0, 2)
    assert "Your own limit was reached" in result.err
