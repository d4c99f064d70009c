"""Pagers as sites really build them."""

import json
import secrets
import time

import pytest

from autoscrape.store.files import file_hash
from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import field, form, link, on_page, page, script, showing, table
from tests.support.records import families, records, tokens
from tests.support.searches import SMITH, each_name
from tests.support.site import Response, redirect

ROWS = records(45)

FULL_POSTBACK = """function __doPostBack(target, argument) {
  const form = document.forms[0];
  form.__EVENTTARGET.value = target;
  form.__EVENTARGUMENT.value = argument;
  form.submit();
}"""
PARTIAL_POSTBACK = """async function __doPostBack(target, argument) {
  const form = document.forms[0];
  form.__EVENTTARGET.value = target;
  form.__EVENTARGUMENT.value = argument;
  const body = new URLSearchParams(new FormData(form));
  body.set("__ASYNCPOST", "true");
  const update = await (await fetch(form.action, {method: "POST", body})).json();
  form.__VIEWSTATE.value = update.state;
  document.getElementById("panel").innerHTML = update.panel;
}"""


@pytest.mark.parametrize("postback", [FULL_POSTBACK, PARTIAL_POSTBACK], ids=["full", "partial"])
def test_turns_postback_pages_at_one_address(site, scrape, backend, postback):
    states, served = {"start": 0}, []

    @site.route("/Search.aspx")
    def web_form(request):
        state, panel = "start", ""
        if request.method == "POST":
            turning = request.get("__EVENTARGUMENT") == "Page$Next"
            if request.get("__VIEWSTATE") not in states or turning == bool(request.get("go")):
                return Response(page("Validation of viewstate MAC failed."), 500)
            number = states[request.get("__VIEWSTATE")] + 1 if turning else 1
            state = secrets.token_urlsafe()
            states[state] = number
            served.append(number)
            panel = showing(ROWS, number) + table(on_page(ROWS, number))
            if number < 5:
                panel += link("javascript:__doPostBack('ctl00$grid','Page$Next')", "Next")
        if request.get("__ASYNCPOST"):
            return Response(json.dumps({"state": state, "panel": panel}), type="application/json")
        hidden = {"__VIEWSTATE": state, "__EVENTTARGET": "", "__EVENTARGUMENT": ""}
        fields = "".join(f'<input type="hidden" name="{k}" value="{v}">' for k, v in hidden.items())
        fields += field("Last name", "ctl00$last", f'value="{request.get("ctl00$last")}"')
        rest = f'<input type="submit" name="go" value="Search"><div id="panel">{panel}</div>'
        return page(form(fields, "/Search.aspx", "post", rest) + script(postback))

    scrape(site.url + "/Search.aspx", *SMITH).assert_complete(ROWS)

    assert sorted(set(served)) == [1, 2, 3, 4, 5]
    if backend == "selenium":  # `auto` asks for some pages twice, to check itself
        assert served == [1, 2, 3, 4, 5]


def test_walks_a_numbered_window_that_has_no_next(site, scrape, backend):
    rows, last = records(36), 12

    @site.route("/results")
    def results(request):
        now = request.page
        low = now - (now - 1) % 5
        high = min(low + 4, last)
        before = [(1, 1), (low - 1, "...")] if low > 1 else []
        after = [(high + 1, "..."), (last, last)] if high < last else []
        window = [*before, *((n, n) for n in range(low, high + 1)), *after]
        pager = (f"<b>{n}</b>" if n == now else link(request.url(page=n), t) for n, t in window)
        return page(table(on_page(rows, now, 3)) + f"<div>{' '.join(pager)}</div>")

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 0
    assert result.tokens == tokens(rows)
    assert (result.verdict.outcome, result.verdict.rows) == (Outcome.UNVERIFIED, 36)
    assert [saved.position for saved in result.pages("result")] == list(range(1, 13))


@pytest.mark.parametrize(
    "shown", [lambda n: min(n, 3), lambda n: (n - 1) % 3 + 1], ids=["repeats", "wraps"]
)
def test_stops_at_the_first_repeat_despite_a_ticking_clock(site, scrape, backend, shown):
    clock = script("setInterval(() => now.textContent = new Date().toISOString(), 50)")

    @site.route("/results")
    def results(request):
        rows = table(on_page(ROWS[:30], shown(request.page)))
        footer = f'<footer>Served at <span id="now">{time.time()}</span></footer>'
        return page(rows + link(request.url(page=request.page + 1), "Next") + footer + clock)

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 0
    assert result.tokens == tokens(ROWS[:30])
    assert result.verdict.outcome == Outcome.UNVERIFIED
    assert max(request.page for request in site.requests("/results")) == 4


def test_a_fresh_token_on_every_page_does_not_hide_a_repeat(site, scrape, backend):
    @site.route("/results")
    def results(request):
        token = secrets.token_hex(16)
        rows = on_page(ROWS[:20], min(request.page, 2))
        listed = table(rows, lambda row: link(f"/licence/{row.number}?token={token}", "Details"))
        pager = link(request.url(page=request.page + 1, token=token), "Next")
        return page(listed + pager, head=f'<meta name="csrf-token" content="{token}">')

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 0
    assert result.tokens == tokens(ROWS[:20])
    assert result.verdict.rows == 20
    for saved in result.pages("result"):
        assert "csrf-token" in saved.path.read_text()
        assert saved.path.stem == saved.sha256 == file_hash(saved.path)


def test_waits_while_the_old_rows_stay_up(site, scrape, backend):
    rows = ROWS[:40]

    @site.route("/rows")
    def fragment(request):
        time.sleep(0.4 if request.page == 3 else 0)
        more = f'<button onclick="turn({request.page + 1})">Next</button>' * (request.page < 4)
        return showing(rows, request.page) + table(on_page(rows, request.page)) + more

    turning = """async function turn(n) {
      const html = await (await fetch("/rows?page=" + n)).text();
      setTimeout(() => out.innerHTML = html, n === 4 ? 2500 : 0);
    }
    turn(1);"""
    site.add("/results", page('<div id="out"></div>' + script(turning)))

    scrape(site.add("/", page(form())), *SMITH).assert_complete(rows)

    assert [request.page for request in site.requests("/rows")] == [1, 2, 3, 4]


def test_a_page_that_polls_for_ever_still_settles(site, scrape):
    polling = script('fetch("/stream"); setInterval(() => fetch("/ping"), 100)')
    site.add("/ping", "ok")
    site.route("/stream")(lambda request: str(site.closing.wait(60)))
    site.route("/results")(lambda request: page(pages.results(request, ROWS[:15]) + polling))

    scrape(site.add("/", page(form())), *SMITH, "--page-timeout", 10).assert_complete(ROWS[:15])


MANY = records(500)
LOADING = """let loaded = 1, busy = false;
async function more() {
  if (busy || loaded === 5) return;
  busy = true;
  const html = await (await fetch("/rows?page=" + ++loaded)).text();
  document.querySelector("tbody").insertAdjacentHTML("beforeend", html);
  if (loaded === 5) document.querySelector("button")?.remove();
  busy = false;
}"""
ON_SCROLL = "onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()"
WINDOWING = f"""const rows = {json.dumps([pages.table_rows([row]) for row in MANY])};
function draw() {{
  const first = Math.min(Math.floor(view.scrollTop / 30), rows.length - 20);
  document.querySelector("table").style.top = first * 30 + "px";
  document.querySelector("tbody").innerHTML = rows.slice(first, first + 20).join("");
}}
view.onscroll = draw;
draw();"""
GROWING = {
    "load-more": table(MANY[:100])
    + '<button onclick="more()">Load more</button>'
    + script(LOADING),
    "endless-scroll": table(MANY[:100]) + script(LOADING) + script(ON_SCROLL),
    "virtual-scroll": """<style>tr {height: 30px} table {position: absolute; border-spacing: 0}
        </style><div id="view" style="height: 480px; overflow: auto">
        <div style="height: 15000px; position: relative"><table><tbody></tbody></table></div></div>
        <script src="/windowing.js"></script>""",
}


@pytest.mark.parametrize("kind", GROWING)
def test_a_list_that_grows_or_slides_is_extracted_once(site, scrape, cli, tmp_path, backend, kind):
    site.route("/rows")(lambda request: pages.table_rows(on_page(MANY, request.page, 100)))
    site.add("/windowing.js", Response(WINDOWING, type="text/javascript"))
    site.add("/results", page("<p>500 results found</p>" + GROWING[kind]))
    (tmp_path / "rows.hext").write_text("<tr><td:nth-child(1) @text:token /></tr>")

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 0
    assert (result.verdict.outcome, result.verdict.rows) == (Outcome.COMPLETE, 500)
    lines = cli("extract", "rows.hext", result.folder, "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["token"] for line in lines] == tokens(MANY)


def test_searches_that_all_land_on_one_address_are_all_kept(site, scrape, backend):
    names = ["Adams", "Baker", "Clark"]
    rows = families(names, 12)

    @site.route("/find")
    def find(request):
        request.session["found"] = pages.named(request, rows)
        return redirect("/results", 303)

    site.route("/results")(lambda request: pages.listing(request, request.session["found"]))

    result = scrape(site.add("/", page(form(action="/find", method="post"))), *each_name(names))

    assert result.code == 0
    assert result.tokens == tokens(rows)
    assert [verdict.outcome for verdict in result.verdicts] == [Outcome.COMPLETE] * 3
    assert {request.get("last") for request in site.requests("/find")} == set(names)


ON_SIGHT = """function watch(spot, load) {
  new IntersectionObserver(([seen], self) => {
    if (seen.isIntersecting) { self.disconnect(); load(); }
  }).observe(spot);
}"""


def test_a_crawl_follows_batches_that_nest_and_not_their_hidden_pager(site, scrape):
    rows = records(30)

    def batch(request):
        cards = "".join(
            f'<div class="card" style="height: 200px"><h3>{r.token}</h3><p>{r.name}</p></div>'
            for r in pages.on_page(rows, request.page)
        )
        return cards + f'<x-batch id="{request.page + 1}"></x-batch>' * (request.page < 3)

    more = """const next = (spot = document.querySelector("x-batch:empty")) => spot &&
      watch(spot, async () => {
        spot.innerHTML = await (await fetch("/batch?page=" + spot.id)).text();
        next();
      });
      next();"""
    rest = '<a hidden href="/?page=2">Next</a>' + script(ON_SIGHT + more)
    site.route("/batch")(batch)
    site.route("/")(lambda request: page(f"<x-batch>{batch(request)}</x-batch>{rest}"))

    assert scrape(site.url).tokens == tokens(rows)


def test_a_part_that_loads_when_it_is_seen_is_brought_into_view(site, scrape):
    body = '<div style="height: 3000px">Licence 7</div><p id="fee">Loading...</p>'
    code = "watch(fee, () => fee.textContent = 'Fee: ' + 6 * 7)"

    [html] = scrape(site.add("/", page(body + script(ON_SIGHT + code)))).html()

    assert "Fee: 42" in html
