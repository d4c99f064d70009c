"""`auto` gives what a browser gives; `requests` and `warc` need none."""

import io
from collections import Counter

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support import pages
from tests.support.pages import field, form, link, links, on_page, page, portal, script, select
from tests.support.records import records, tokens
from tests.support.searches import SMITH
from tests.support.site import Response

ROWS = records(200)


def _ways(result):
    return Counter(saved.via for saved in result.pages("result"))


def test_auto_leaves_the_browser_and_saves_the_same_pages(site, scrape):
    url = portal(site, ROWS)

    in_browser = scrape(url, *SMITH, "--backend", "selenium", output="browser")
    result = scrape(url, *SMITH)

    result.assert_complete(ROWS)
    assert _ways(in_browser) == {"browser": 20}
    assert _ways(result)["http"] > 10
    assert "HTTP" in result.err
    assert result.html() == in_browser.html()


def test_auto_takes_a_cookie_that_is_not_utf8(site, scrape):
    @site.route("/results")
    def results(request):
        cookie = {"Set-Cookie": "town=K\xf6ln"} if request.page > 2 else {}
        return Response(pages.listing(request, ROWS[:60]), headers=cookie)

    scrape(site.add("/", page(form())), *SMITH).assert_complete(ROWS[:60])


def _late_pages(site, body):
    """Twenty pages, whose table `body` writes from the page's number and rows."""

    @site.route("/results")
    def results(request):
        pager = link(request.url(page=request.page + 1), "Next") * (request.page < 20)
        listed = body(request.page, on_page(ROWS, request.page))
        return page(pages.showing(ROWS, request.page) + listed + pager)

    return site.add("/", page(form()))


@pytest.mark.parametrize("sent", [0, 7], ids=["all-rows", "some-rows"])
def test_auto_notices_a_few_late_pages_that_need_their_script(site, scrape, sent):
    fetching = script("""const body = document.querySelector("tbody[data-rest]");
    if (body) fetch(body.dataset.rest).then(async (r) => body.innerHTML += await r.text());""")
    site.route("/rest")(lambda request: pages.table_rows(on_page(ROWS, request.page)[sent:]))

    def body(number, rows):
        if number not in (14, 17):
            return pages.table(rows) + fetching
        marked = f'<tbody data-rest="/rest?page={number}">'
        return pages.table(rows[:sent]).replace("<tbody>", marked) + fetching

    scrape(_late_pages(site, body), *SMITH).assert_complete(ROWS)


def test_auto_notices_a_script_that_appears_on_one_late_page(site, scrape):
    def body(number, rows):
        correction = script('document.querySelector("td").append(" DET-" + "00001")')
        return pages.table(rows) + correction * (number == 15)

    result = scrape(_late_pages(site, body), *SMITH)

    result.assert_complete(ROWS)
    assert result.detail_tokens == ["DET-00001"]


def test_auto_redoes_the_pages_since_its_last_good_audit(site, scrape):
    """From page 12 on, a script that every page loads adds to a cell that looks whole."""
    adding = """for (const cell of document.querySelectorAll("td span")) {
      if (cell.title > 110) cell.append(" DET-" + cell.title.padStart(5, "0"));
    }"""
    site.add("/site.js", Response(adding, type="text/javascript"))

    def body(number, rows):
        listed = pages.table(rows, lambda row: f'<span title="{row.number}">On file</span>')
        return listed + '<script src="/site.js"></script>'

    result = scrape(_late_pages(site, body), *SMITH)

    result.assert_complete(ROWS)
    assert result.detail_tokens == [row.detail_token for row in ROWS[110:]]


def test_requests_sends_what_a_browser_sends_with_none_installed(site, scrape, monkeypatch):
    fields = (
        field("Last name", "last")
        + select("Status", "status", {"0": "Any", "1": "Active"})
        + field("Include aliases", "aliases", 'type="checkbox"')
        + field("Include closed", "closed", 'type="checkbox"')
        + field("Old field", "old", 'value="x" disabled')
        + '<input type="hidden" name="token" value="a b&amp;c~*">'
    )
    button = '<button name="go" value="1">Search</button>'
    site.route("/results")(lambda request: pages.listing(request, ROWS[:5]))
    url = site.add("/", page(form(fields, method="post", button=button)))
    command = (url, *SMITH, "--fill", "Status=Active", "--fill", "Include aliases=yes")
    scrape(*command, "--backend", "selenium", output="browser")
    monkeypatch.setenv("PATH", "")

    result = scrape(*command, "--backend", "requests")

    result.assert_complete(ROWS[:5])
    assert _ways(result) == {"http": 1}
    by_browser, by_http = site.requests("/results")
    assert by_http.body == by_browser.body


def test_warc_replays_a_crawl_without_the_site(site, scrape, tmp_path):
    rows = ROWS[:5]
    archived = {
        "/": ("200 OK", {}, page(links("/moved", "/filing.pdf", "/never-archived")).encode()),
        "/moved": ("301 Moved", {"Location": "/list"}, b""),
        "/list": ("200 OK", {}, page(pages.table(rows)).encode()),
        "/filing.pdf": ("200 OK", {"Content-Type": "application/pdf"}, rows[0].pdf),
    }
    (tmp_path / "archive").mkdir()
    with (tmp_path / "archive/site.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for path, (status, headers, body) in archived.items():
            sent = list(({"Content-Type": "text/html"} | headers).items())
            head = StatusAndHeaders(status, sent, protocol="HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(
                    site.url + path, "response", io.BytesIO(body), len(body), http_headers=head
                )
            )

    result = scrape(
        site.url, "--backend=warc", "--warc-directory=archive", "--warc-index-file=archive.index"
    )

    assert result.code == 0
    assert result.tokens == tokens(rows)
    assert result.documents == [rows[0].pdf]
    assert {saved.via for saved in result.pages()} == {"warc"}
    assert (tmp_path / "archive.index").stat().st_size
    assert not site.log


def test_auto_notices_a_switch_that_a_script_reads_on_one_late_page(site, scrape):
    code = pages.script("if (state.dataset.flag == 1) state.textContent = 'Re' + 'voked'")

    @site.route("/file/*")
    def file(request):
        flag = int(request.path.endswith("/17"))
        return page(f'<p id="state" data-flag="{flag}">Open</p>{code}', request.path)

    result = scrape(site.add("/", page(pages.links(*(f"/file/{n}" for n in range(25))))))

    assert sum("Revoked" in html for html in result.html()) == 1
    assert sum(saved.via == "http" for saved in result.pages()) > 10


@pytest.mark.parametrize("delay", [0, 0.1])
def test_auto_renders_every_scripted_page_or_says_that_it_did_not(site, scrape, delay):
    code = script("if (fee.textContent == 'code:4') fee.textContent = 'Wai' + 'ved'")
    site.route("/file/*")(lambda r: page(f'<p id="fee">code:{r.path[6:]}</p>{code}'))
    url = site.add("/", page(links(*(f"/file/{n}" for n in range(7)))))

    result = scrape(url, "--delay", delay)

    assert any("Waived" in html for html in result.html()) == bool(delay)
    assert ("were not run" in result.err) != bool(delay)
    assert len(site.requests("/file/*")) == 7


@pytest.mark.parametrize("way", ["sweep", "crawl"])
def test_auto_scrolls_lists_that_came_over_http(site, scrape, way):
    lists = {"Ash": ROWS[:33], "Elm": ROWS[33:74], "Oak": ROWS[74:120]}
    endless = script("""let asked; onscroll = () => asked ??= fetch("/rest" + location.search)
      .then(async (r) => document.querySelector("tbody").innerHTML += await r.text())""")
    site.route("/rest")(lambda request: pages.table_rows(lists[request.get("last")][20:]))
    tall = "<style>td { height: 90px }</style>"
    site.route("/results")(lambda r: page(pages.table(lists[r.get("last")][:20]) + endless + tall))
    url = site.add("/", page(form() + links(*((f"/results?last={n}", n) for n in lists))))

    result = scrape(url, *("--each", "Last name={Ash,Elm,Oak}") * (way == "sweep"))

    assert (result.code, sorted(result.tokens)) == (0, tokens(ROWS[:120]))
