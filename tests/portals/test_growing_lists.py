"""Long lists that grow on one page, and are not read after every step."""

import json

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import form, on_page, page, script, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH
from tests.support.site import Response

STEP, STEPS = 90, 9
ROWS = records(STEP * STEPS)
LOADING = f"""let loaded = 1, busy = false;
async function more() {{
  if (busy || loaded == {STEPS}) return;
  busy = true;
  const rows = document.querySelector("tbody");
  const html = await (await fetch("/rows?page=" + ++loaded)).text();
  rows.insertAdjacentHTML("beforeend", html);
  AFTER;
  if (loaded == {STEPS}) document.querySelector("button")?.remove();
  busy = false;
}}"""
BUTTON = '<p id="foot"><button onclick="more()">Load more</button></p>'
ON_SCROLL = "onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()"


def serve(site, control, after=""):
    body = table(ROWS[:STEP]) + control + script(LOADING.replace("AFTER", after))
    site.add("/results", page(body))
    return site.add("/", page(form()))


def batch(request):
    return pages.table_rows(on_page(ROWS, request.page, STEP))


@pytest.mark.parametrize(
    ("control", "after"),
    [(BUTTON, "foot.innerHTML += ''"), (script(ON_SCROLL), "")],
    ids=["a button that is drawn anew", "scrolling"],
)
def test_each_step_is_asked_for_once(site, scrape, control, after):
    site.route("/rows")(batch)

    result = scrape(serve(site, control, after), *SMITH)

    assert (result.code, result.verdict.rows, result.tokens) == (0, len(ROWS), tokens(ROWS))
    assert [request.page for request in site.requests("/rows")] == list(range(2, STEPS + 1))


def test_rows_that_the_page_drops_between_two_readings_are_not_lost(site, scrape):
    site.route("/rows")(batch)
    url = serve(site, BUTTON, "if (loaded == 6) rows.innerHTML = html")

    result = scrape(url, *SMITH)

    assert (result.verdict.rows, set(result.tokens)) == (len(ROWS), set(tokens(ROWS)))


@pytest.mark.parametrize("fault", ["status", "cut off"])
def test_a_fault_between_two_readings_leaves_no_gap(site, scrape, fault):
    pending = {5}

    @site.route("/rows")
    def rows(request):
        html = batch(request)
        if request.page not in pending:
            return html
        pending.clear()
        return (
            Response("", 503)
            if fault == "status"
            else html[: html.index("REC", len(html) - 900) + 2]
        )

    result = scrape(serve(site, BUTTON), *SMITH)

    assert (result.verdict.rows, result.tokens) == (len(ROWS), tokens(ROWS))


def test_the_reply_of_every_step_is_kept(site, scrape):
    many = records(30 * 40)
    code = """let loaded = 0;
    async function more() {
      const found = await (await fetch("/rows?page=" + ++loaded)).json();
      const html = found.map((row) => `<tr><td>${row.token}<td>${row.name}`).join("");
      document.querySelector("tbody").insertAdjacentHTML("beforeend", html);
      if (loaded == 40) foot.remove();
    }
    more()"""

    @site.route("/rows")
    def rows(request):
        found = [{"token": r.token, "name": r.name} for r in on_page(many, request.page, 30)]
        return Response(json.dumps(found), type="application/json")

    grid = "<p>1200 results</p><table><thead><tr><th>Licence<th>Name<tbody></table>"
    site.add("/results", page(grid + BUTTON + script(code)))

    result = scrape(site.add("/", page(form())), *SMITH)

    assert (result.verdict.outcome, result.verdict.rows) == (Outcome.COMPLETE, len(many))
    kept = [json.loads(path.read_text()) for path in result.folder.glob("*/**/*.json")]
    assert {row["token"] for rows in kept if isinstance(rows, list) for row in rows} == {
        record.token for record in many
    }
