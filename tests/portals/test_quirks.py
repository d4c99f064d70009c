"""What looks like a fault, and is only a site's own way."""

import json

import pytest

from tests.support import pages
from tests.support.faults import socket
from tests.support.pages import form, links, page, script
from tests.support.records import records, tokens
from tests.support.searches import SMITH
from tests.support.site import Response

ROWS = records(25)


def test_polls_beacons_and_chat_widgets_raise_no_alarm(site, make_site, scrape, monkeypatch):
    monkeypatch.setattr("autoscrape.drivers.browser.tab.PATIENCE", 0.3)
    monkeypatch.setattr("autoscrape.drivers.browser.exchanges.PATIENCE", 0.3)
    monkeypatch.setattr("autoscrape.drivers.browser.exchanges._GREETING", 0.3)
    elsewhere = make_site("127.0.0.2")

    def silence():
        site.closing.wait(60)
        yield from ()

    for each in (site, elsewhere):
        each.route("/poll", "/collect", "/inbox")(lambda request: Response(silence()))
        each.route("/chat")(lambda request: socket(request, silence()))
    site.route("/news")(lambda r: Response(silence() if r.get("n") != "0" else "Hello"))
    site.add("/api/session", Response('{"error": "Not signed in"}', type="application/json"))
    site.add("/weather", Response("", 500))
    site.add("/widget", page(script('fetch("/poll?since=4")')))
    beside = script(f"""
      for (const path of ["/poll?since=7", "/api/session", "/weather", "/inbox",
                          "{elsewhere.url}/collect?page=2"]) fetch(path).then((r) => r.text());
      (async () => {{ for (let n = 0; ; n++) await (await fetch("/news?n=" + n)).text() }})();
      for (const host of [location.origin, "{elsewhere.url}"]) {{
        new WebSocket(host.replace("http", "ws") + "/chat");
      }}""")
    beside += '<iframe src="/widget"></iframe>'
    site.route("/results")(lambda r: page(pages.results(r, ROWS, total=False) + beside))

    result = scrape(site.add("/", page(form() + beside)), *SMITH, "--page-timeout", 4)

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert len(site.requests("/results")) == 3


def test_pages_are_read_without_the_script_of_a_dead_host(site, make_site, scrape, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0,) * 9)
    monkeypatch.setattr("autoscrape.drivers.browser.traffic._SIDE_LOAD", 0.2)
    dead = make_site("127.0.0.2")
    dead.route("/ad.js")(lambda request: str(site.closing.wait(60)))
    advert = f'<script src="{dead.url}/ad.js?7"></script>'
    site.route("/results")(lambda request: page(advert + pages.results(request, ROWS)))

    result = scrape(site.add("/", page(form())), *SMITH, "--page-timeout", 1.5)

    result.assert_complete(ROWS)
    assert "read without it" in result.err


@pytest.mark.parametrize("frame", ["noscript", "p"])
def test_a_page_without_records_waits_for_its_socket_past_the_greeting(site, scrape, frame):
    def messages():
        yield ""
        site.closing.wait(1)
        yield pages.table(ROWS)
        site.closing.wait(5)

    site.route("/ws")(lambda request: socket(request, messages()))
    drawing = "new WebSocket(`ws://${location.host}/ws`).onmessage = (m) => app.innerHTML = m.data"
    apology = f"<{frame}>{'This application needs JavaScript. ' * 20}</{frame}>"
    url = site.add("/", f'<html><body>{apology}<div id="app"></div>{script(drawing)}</body></html>')

    assert scrape(url).tokens == tokens(ROWS)


@pytest.mark.parametrize("last", [{"success": False}, {"error": "No more results"}])
def test_a_list_may_call_its_end_an_error(site, scrape, last):
    @site.route("/more")
    def more(request):
        rows = pages.table_rows(pages.on_page(ROWS, request.page))
        return Response(json.dumps({"rows": rows} if rows else last), type="application/json")

    button = """<button onclick="fetch('/more?page=' + ++shown).then((r) => r.json()).then((data) =>
      data.rows ? document.querySelector('tbody').innerHTML += data.rows : this.remove())"
      >Load more</button>"""
    site.add("/results", page(pages.table(ROWS[:10]) + button + script("var shown = 1")))

    result = scrape(site.add("/", page(form())), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(ROWS))


def test_an_empty_answer_ends_a_list_only_if_it_comes_twice(site, scrape):
    @site.route("/more")
    def more(request):
        is_hiccup = len(site.requests("/more")) == 1
        return "" if is_hiccup else pages.table_rows(pages.on_page(ROWS, request.page))

    button = """<button onclick="fetch('/more?page=' + ++shown).then((r) => r.text()).then((rows) =>
      rows ? document.querySelector('tbody').innerHTML += rows : this.remove())"
      >Load more</button>"""
    site.add("/results", page(pages.table(ROWS[:10]) + button + script("var shown = 1")))

    result = scrape(site.add("/", page(form())), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert [request.page for request in site.requests("/more")] == [2, 2, 2, 3, 4, 4, 3, 5]


@pytest.mark.parametrize("opening", ["", "<div><center><font>"], ids=["minified", "careless"])
def test_a_site_that_never_closes_its_pages_is_asked_twice_at_most_once(site, scrape_http, opening):
    site.route("/results")(lambda r: f"<html><body>{opening}{pages.results(r, ROWS, total=False)}")

    result = scrape_http(site.add("/", page(form())), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert len(site.requests("/results")) == 4


def test_a_crawl_keeps_pages_that_only_look_broken(site, scrape_http):
    warning = "<b>Warning</b>: date(): It is not safe to rely on the system's timezone settings"
    odd = {
        "/warned": page(f"<div class='error'>{warning}</div>{pages.table(ROWS)}"),
        "/help": page("<p>If an error occurred, please call us.</p>"),
        "/unclosed": "<html><body><div><h1>Opening hours</h1><p>Nine to five</p>",
        "/stopped": "<html><body><div><h1>Search</h1><div>Name</div><div>No records found.",
        "/empty.txt": Response("", type="text/plain"),
        "/case.json": Response('{"id": 4, "status": "failed", "a": 1, "b": 2}', type="text/json"),
    }
    for path, answer in odd.items():
        site.add(path, answer)

    result = scrape_http(site.add("/", page(links(*odd))))

    assert result.code == 0
    assert {saved.url for saved in result.pages()} == {site.url + path for path in ("/", *odd)}
