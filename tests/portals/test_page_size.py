"""Sites that let a visitor choose how many rows a page shows, and not all of them honestly."""

import csv

import pytest

from tests.support.pages import form, link, named, page, script, showing, table
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(230)
SIZES = (10, 25, 50, 100)
HTTP = ("--backend", "requests")
SEARCH = ("--fill", "Last name=Smith")


def options(size):
    return "".join(f"<option{' selected' * (n == size)}>{n}</option>" for n in SIZES)


def drop_down(request, size, change='onchange="this.form.submit()"', button="", last=None):
    kept = (
        f'<input type="hidden" name="last" value="{request.get("last") if last is None else last}">'
    )
    menu = f'<label>Rows per page <select name="size" {change}>{options(size)}</select></label>'
    return f'<form action="/results">{kept}{menu}{button}</form>'


def with_button(request, size):
    return drop_down(request, size, "", "<button>Go</button>")


def links(request, size):
    each = (str(n) if n == size else link(request.url(size=n, page=1), n) for n in SIZES)
    return f"<p>Show: {' | '.join(each)}</p>"


def serve(site, chooser=links, *, rows=ROWS, total=True, gives=None, fault=None, remembers=False):
    """The server `gives` at most so many rows, while it counts its pages in the size asked for."""

    @site.route("/results")
    def results(request):
        size = int(request.get("size") or request.session.get("size", 10))
        if remembers:
            request.session["size"] = size
        if fault and (answer := fault(request, size)):
            return answer
        found, number = named(request, rows), request.page
        shown = found[(number - 1) * size : number * size][:gives]
        more = link(request.url(page=number + 1), "Next") * (number * size < len(found))
        said = showing(found, number, size) * total
        return page(chooser(request, size) + said + table(shown) + more)

    return site.add("/", page(form()))


def asked(site):
    return [(int(r.get("size") or 0), r.page) for r in site.requests("/results")]


def exported(path):
    with path.open(encoding="utf-8-sig") as file:
        return [row["Licence"] for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("chooser", "way"),
    [(c, HTTP) for c in (drop_down, with_button, links)] + [(drop_down, ()), (with_button, ())],
)
def test_takes_the_largest_page(site, scrape, chooser, way):
    scrape(serve(site, chooser), *SEARCH, *way).assert_complete(ROWS)
    assert asked(site) == [(0, 1), (100, 1), (100, 2), (100, 3)]


def test_a_list_without_a_form_takes_it_too(site, scrape, tmp_path):
    serve(site)
    assert scrape(f"{site.url}/results?last=Smith", "--export", "t.csv", *HTTP).code == 0
    assert exported(tmp_path / "t.csv") == tokens(ROWS)
    assert len(asked(site)) == 4


def test_buttons_that_redraw_the_list_by_script(site, scrape):
    site.route("/rows")(
        lambda r: (
            showing(ROWS, r.page, (n := int(r.get("n")))) + table(ROWS[(r.page - 1) * n :][:n])
        )
    )
    buttons = "".join(f'<button onclick="n = {n}; go(1)">{n}</button>' for n in SIZES)
    draw = script("""let n = 10, at; async function go(to) { at = to;
        out.innerHTML = await (await fetch(`/rows?n=${n}&page=${to}`)).text();
        more.disabled = at * n >= 230 } go(1)""")
    more = '<button id="more" onclick="go(at + 1)">Next</button>'
    body = f'<p>Per page {buttons}</p><div id="out"></div>{more}'
    site.add("/results", page(body + draw))
    scrape(site.add("/", page(form())), *SEARCH).assert_complete(ROWS)
    assert [r.get("n") for r in site.requests("/rows")] == ["10", "100", "100", "100"]


@pytest.mark.parametrize("limit", [("--formdepth", "2"), ("--max-pages", "4")])
def test_leaves_the_size_alone_under_a_limit_on_pages(site, scrape, limit):
    scrape(serve(site), *SEARCH, *limit, *HTTP)
    assert {size for size, _ in asked(site)} == {0}


def test_leaves_the_size_alone_where_it_saves_nothing(site, scrape):
    scrape(serve(site, rows=ROWS[:20]), *SEARCH, *HTTP).assert_complete(ROWS[:20])
    assert asked(site) == [(0, 1), (0, 2)]


@pytest.mark.parametrize("total", [True, False])
@pytest.mark.parametrize("gives", [10, 25, 50])
def test_believes_the_rows_of_a_server_that_ignores_the_size(site, scrape, gives, total):
    result = scrape(serve(site, gives=gives, total=total), *SEARCH, *HTTP)
    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert len(asked(site)) <= -(-len(ROWS) // gives) + 4


@pytest.mark.parametrize("remembers", [False, True])
@pytest.mark.parametrize(
    "answer", [Response("Oops", 500), page("<p>An error has occurred.</p>")], ids=["500", "200"]
)
def test_steps_down_when_the_site_chokes(site, scrape, answer, remembers):
    url = serve(site, fault=lambda _, size: size > 25 and answer, remembers=remembers)
    scrape(url, *SEARCH, *HTTP).assert_complete(ROWS)
    assert asked(site)[:5] == [(0, 1), (100, 1), (50, 1), (25, 1), (25, 2)]


def test_steps_down_in_the_browser(site, scrape):
    url = serve(site, drop_down, fault=lambda _, size: size > 50 and Response("Oops", 500))
    scrape(url, *SEARCH).assert_complete(ROWS)
    assert asked(site)[:4] == [(0, 1), (100, 1), (50, 1), (50, 2)]


def test_steps_down_when_only_a_later_page_chokes(site, scrape):
    url = serve(site, fault=lambda r, size: size > 50 and r.page > 1 and Response("Oops", 500))
    scrape(url, *SEARCH, *HTTP).assert_complete(ROWS)
    assert asked(site)[-1] == (50, 5)


@pytest.mark.parametrize("total", [True, False])
def test_a_size_that_drops_the_search_is_given_up(site, scrape, total):
    mixed = [row for pair in zip(ROWS[:40], records(40, "Jones", 500), strict=True) for row in pair]
    url = serve(site, lambda r, size: drop_down(r, size, last=""), rows=mixed, total=total)
    result = scrape(url, *SEARCH, *HTTP)
    assert (result.code, result.tokens) == (0, tokens(ROWS[:40]))


def test_a_next_link_that_forgets_the_size_loses_no_rows(site, scrape, tmp_path):
    @site.route("/results")
    def results(request):
        size, number = int(request.get("size") or 10), request.page
        more = link(f"/results?last=Smith&page={number + 1}", "Next") * (number * size < len(ROWS))
        return page(links(request, size) + table(ROWS[(number - 1) * size :][:size]) + more)

    assert scrape(site.add("/", page(form())), *SEARCH, "--export", "t.csv", *HTTP).code == 0
    assert exported(tmp_path / "t.csv") == tokens(ROWS)


def test_robots_txt_may_forbid_the_size(site, scrape):
    site.add("/robots.txt", Response("User-agent: *\nDisallow: /*size=", type="text/plain"))
    scrape(serve(site), *SEARCH, *HTTP).assert_complete(ROWS)
    assert {size for size, _ in asked(site)} == {0}


@pytest.mark.parametrize("way", [HTTP, ()])
def test_a_sweep_tries_a_size_that_fails_only_once(site, scrape, way):
    rows = [row for n, last in enumerate("ABCD") for row in records(91 + n, last, 1 + n * 100)]
    url = serve(site, drop_down, rows=rows, gives=50)
    result = scrape(url, "--each", "Last name={A..D}", *way)
    assert (result.code, result.tokens) == (0, tokens(rows))
    assert (asked(site).count((100, 1)), len(asked(site))) == (1, 4 * 3 + 1)


def test_a_resumed_search_keeps_its_place_in_a_size_that_the_session_held(site, scrape, cli):
    def chooser(request, size):
        return "<p>Per page: " + " ".join(link(f"/size?to={n}", n) for n in SIZES)

    @site.route("/size")
    def choose(request):
        request.session["size"] = int(request.get("to"))
        return Response("", 302, headers={"Location": "/results?last=Smith"})

    shut = [True]
    url = serve(site, chooser, fault=lambda r, _: shut and r.page == 3 and Response("No", 403))
    assert scrape(url, *SEARCH, *HTTP).code == 3
    shut.clear()
    site.log.clear()
    cli("retry", "out").assert_complete(ROWS)
    assert [number for _, number in asked(site)] == [1, 1, 2, 3]
