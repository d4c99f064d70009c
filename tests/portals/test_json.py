"""Lists that come as JSON: at an address, as a search's answer, and behind a canvas or a table."""

import csv
import html
import json

import pytest

from autoscrape.store.model import Outcome, Reason
from tests.support.pages import field, form, page, script
from tests.support.site import Response, redirect

ROWS = [
    {"licence": f"L-{n:04}", "holder": {"name": f"Roofer {n}x"}, "town": f"Town{n % 7}"}
    for n in range(1, 131)
]
LICENCES = [row["licence"] for row in ROWS]
EXPORT = ("--export", "rows.csv")
SEARCH = ("--fill", "Trade=Roofer", *EXPORT)
PAINT = """const pen = document.querySelector('canvas').getContext('2d');
const paint = (items) => items.forEach((item, y) => [item.licence, item.holder.name, item.town]
  .forEach((text, x) => pen.fillText(text, x * 90, y * 12)));"""


def reply(value, status=200, **headers):
    return Response(json.dumps(value), status, "application/json", headers)


def part(request, offset="offset", size="limit", most=50):
    start = int(request.get(offset, 0))
    return ROWS[start : start + min(most, int(request.get(size, most)))]


def canvas(site, code, extra=""):
    site.add("/results", page(f"<canvas></canvas>{extra}" + script(PAINT + code)))
    return site.add("/", page(form(field("Trade", "q"))))


@pytest.fixture
def table(tmp_path):
    def read(name="rows.csv"):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture
def licences(table):
    return lambda: [row["licence"] for row in table()]


def by_link(request):
    start = int(request.get("offset", 0))
    following = request.url(offset=start + 50) if start < 100 else None
    return reply({"count": 130, "next": following, "results": part(request)})


def by_cursor(request):
    start = int(request.get("cursor", "c0")[1:])
    return reply(
        {"items": ROWS[start : start + 50], "next_cursor": start < 100 and f"c{start + 50}"}
    )


def by_page(request):
    rows = ROWS[(request.page - 1) * 50 : request.page * 50]
    return reply(rows, **{"X-Total-Count": "130"})


def arcgis(request):
    if request.get("returnCountOnly"):
        return reply({"count": 130})
    rows = part(request, "resultOffset", "resultRecordCount")
    more = {"exceededTransferLimit": True} if rows[-1] != ROWS[-1] else {}
    return reply({"features": [{"attributes": row} for row in rows]} | more)


def socrata(request):
    if request.get("$select"):
        return reply([{"count": "130"}])
    rows = part(request, "$offset", "$limit")
    return reply(rows if request.get("$order") else rows[::-1])


def ckan(request):
    link = {"next": "/api/3/action/datastore_search?offset=50"}
    return reply(
        {"success": True, "result": {"records": part(request), "total": 130, "_links": link}}
    )


def odata(request):
    count = {"@odata.count": 130} if request.get("$count") else {}
    return reply({"@odata.context": "x", "value": part(request, "$skip", "$top")} | count)


def in_pre(request):
    return page(f"<pre>{html.escape(by_link(request).body)}</pre>")


@pytest.mark.parametrize(
    ("address", "route", "outcome"),
    [
        ("/api", by_link, Outcome.COMPLETE),
        ("/api", in_pre, Outcome.COMPLETE),
        ("/api", by_cursor, Outcome.UNVERIFIED),
        ("/api", by_page, Outcome.COMPLETE),
        ("/api?limit=10", lambda request: reply(part(request)), Outcome.UNVERIFIED),
        ("/s/FeatureServer/0/query?f=json", arcgis, Outcome.COMPLETE),
        ("/resource/abcd-1234.json?$limit=50", socrata, Outcome.COMPLETE),
        ("/api/3/action/datastore_search?resource_id=x", ckan, Outcome.COMPLETE),
        ("/Licences?$top=20", odata, Outcome.COMPLETE),
    ],
)
def test_an_address_that_is_json_is_a_list(site, scrape_http, licences, address, route, outcome):
    site.route(address.partition("?")[0])(route)

    result = scrape_http(site.url + address, *EXPORT)

    assert (result.code, result.verdict.outcome) == (0, outcome), result.err
    assert licences() == LICENCES
    assert len(site.requests()) <= 6


def test_a_posted_search_that_answers_in_json_is_posted_again(site, scrape_http, licences):
    hidden = '<input type="hidden" name="page" value="1">'
    url = site.add("/", page(form(field("Trade", "q"), method="post", extra=hidden)))
    site.route("/results")(by_page)

    assert scrape_http(url, *SEARCH).verdict.outcome == Outcome.COMPLETE
    assert licences() == LICENCES
    assert [r.body for r in site.requests("/results")][-1] == b"q=Roofer&page=3"


def test_an_error_with_status_200_is_asked_again_from_that_place(site, scrape_http, licences):
    @site.route("/api")
    def api(request):
        fails = len(site.requests("/api")) == 3
        return reply({"error": {"message": "Timed out"}}) if fails else by_cursor(request)

    assert scrape_http(site.url + "/api", *EXPORT).code == 0
    assert licences() == LICENCES


@pytest.mark.parametrize(
    "route",
    [
        lambda request: reply({"total": 130, "items": ROWS[:50]}),
        lambda request: reply({"has_more": True, "items": ROWS[:50]}),
        lambda request: reply(ROWS[:50]),
        lambda request: (
            reply({"error": "Too deep"}, 400) if part(request) != ROWS[:50] else reply(ROWS[:50])
        ),
    ],
    ids=["total", "flag", "full", "refusal"],
)
def test_records_that_cannot_be_had_are_owned_up_to(site, scrape_http, licences, route):
    site.route("/api")(route)

    result = scrape_http(site.url + "/api?offset=0&limit=50", *EXPORT)

    assert (result.code, result.verdict.outcome) == (3, Outcome.INCOMPLETE)
    assert licences() == LICENCES[:50]


def test_robots_txt_holds_for_a_repeated_request(site, scrape_http):
    site.route("/api")(by_link)
    site.add("/robots.txt", Response("User-agent: *\nDisallow: /*offset", type="text/plain"))

    result = scrape_http(site.url + "/api", *EXPORT)

    assert (result.code, result.verdict.rows, len(site.requests())) == (3, 50, 1)


def test_a_canvas_is_read_from_its_json_and_no_token_is_kept(make_site, site, scrape, table):
    other = make_site()
    other.route("/api")(lambda request: reply({"total": 130, "items": part(request)}))

    @site.route("/api")
    def api(request):
        if (request.headers["Authorization"], request.get("api_key")) != ("Bearer S3CRET", "K3Y"):
            return reply({"error": "Who are you?"}, 401)
        if request.get("offset") == "100":
            return redirect(f"{other.url}/api?offset=100")
        return reply({"total": 130, "items": part(request)})

    site.add("/towns", reply([{"id": n, "name": f"Town{n}"} for n in range(300)]))
    code = """const headers = { Authorization: atob('QmVhcmVyIFMzQ1JFVA==') };
    fetch(`/api?q=Roofer&offset=0&limit=10&api_key=${atob('SzNZ')}`, { headers })
      .then((r) => r.json()).then((r) => { paint(r.items); fetch('/towns'); });"""

    result = scrape(canvas(site, code), *SEARCH)

    assert (result.code, result.verdict.outcome) == (0, Outcome.COMPLETE), result.err
    assert [row["holder.name"] for row in table()] == [row["holder"]["name"] for row in ROWS]
    assert [r.get("offset") for r in site.requests("/api")] == ["0", "0", "50", "100"]
    assert "Authorization" not in other.requests()[0].headers
    stored = b"".join(path.read_bytes() for path in result.folder.rglob("*") if path.is_file())
    assert b"S3CRET" not in stored
    assert b"K3Y" not in stored


@pytest.mark.parametrize("operation", ["query", "mutation"])
def test_graphql_is_paged_by_its_cursor_unless_it_changes_something(site, scrape, operation):
    @site.route("/graphql")
    def graphql(request):
        start = int(json.loads(request.body)["variables"].get("at", 0))
        info = {"endCursor": str(start + 50), "hasNextPage": start < 100}
        edges = [{"node": row} for row in ROWS[start : start + 50]]
        return reply({"data": {"licences": {"edges": edges, "pageInfo": info}}})

    code = f"""const xhr = new XMLHttpRequest(); xhr.open('POST', '/graphql');
    xhr.onload = () => paint(JSON.parse(xhr.response).data.licences.edges.map((e) => e.node));
    xhr.send(JSON.stringify({{ variables: {{ q: 'Roofer' }},
      query: '{operation} ($q: String, $at: ID) {{ licences(q: $q, after: $at) {{ id }} }}' }}));"""

    result = scrape(canvas(site, code), *SEARCH)

    found = (result.code, result.verdict.rows, len(site.requests("/graphql")))
    assert found == ((0, 130, 3) if operation == "query" else (3, 50, 1)), result.err


def test_paging_that_only_the_page_understands_goes_by_its_next(site, scrape, licences):
    site.route("/api/*")(lambda r: reply(ROWS[int(r.path[-1]) * 50 :][:50]))
    code = """let n = 0; const load = async () => {
      paint(await (await fetch(`/api/Roofer/${n++}`)).json()); on.disabled = n == 3; }; load();"""

    result = scrape(canvas(site, code, '<button id="on" onclick="load()">Next</button>'), *SEARCH)

    assert result.code == 0, result.err
    assert licences() == LICENCES


def test_a_canvas_under_headers_gives_only_their_fields(site, scrape, table):
    site.add("/api", reply([row | {"phone": "555-0100"} for row in ROWS]))
    headers = "<table><tr><th>Licence<th>Holder<th>Place</table>"
    code = "fetch('/api?q=Roofer').then((r) => r.json()).then(paint);"

    result = scrape(canvas(site, code, headers), *SEARCH)

    assert [name for name in table()[129] if name[0] != "_"] == ["Licence", "Holder", "town"]
    assert 'did not show: "phone"' in result.err


def test_suggestions_are_not_the_answer_to_a_search_that_finds_nothing(site, scrape):
    site.add("/suggest", reply({"total": 9, "items": ROWS[:9]}))
    code = "fetch('/suggest?q=Roofer&page=1');"

    result = scrape(canvas(site, code, "<p>No records found.</p>"), *SEARCH)

    assert result.verdict.outcome == Outcome.EMPTY


def test_a_list_that_the_page_filters_itself_is_not_the_answer(site, scrape):
    site.add("/all", reply([*ROWS[:9], ROWS[9] | {"holder": {"name": "Plumber"}}]))
    code = "fetch('/all').then((r) => r.json()).then((all) => paint(all.slice(0, 9)));"

    result = scrape(canvas(site, code), *SEARCH)

    assert result.code != 0
    assert "Leave out the search" in result.err
    assert not result.pages("data")


def shown_table(site, value):
    site.route("/api")(lambda request: reply(value(request)))
    code = """fetch('/api?q=Roofer&offset=0&limit=10').then((r) => r.json()).then(({ items }) => {
      rows.innerHTML = items.map((i) => `<tr><td>${i.licence}<td>${i.holder.name}`).join(''); });"""
    body = '<table><thead><tr><th>Licence<th>Holder</thead><tbody id="rows"></table>'
    site.add("/results", page(body + script(code)))
    return site.add("/", page(form(field("Trade", "q"))))


def test_a_total_in_the_json_counts_against_the_rows_on_the_page(site, scrape, table, cli):
    result = scrape(shown_table(site, lambda _: {"total": 130, "items": ROWS[:10]}), *SEARCH)

    verdict = result.verdict
    assert (result.code, verdict.code, verdict.stated) == (3, Reason.SHORT_OF_TOTAL, 130)
    assert 'did not show: "town"' in result.err
    assert "town" not in table()[0]
    cli("extract", "auto", result.folder, "--all-fields", "-o", "all.csv")
    assert [(row["Licence"], row["town"]) for row in table("all.csv")] == [
        (row["licence"], row["town"]) for row in ROWS[:10]
    ]


def test_a_table_that_stops_short_is_completed_in_its_own_columns(site, scrape, table):
    result = scrape(shown_table(site, lambda r: {"total": 130, "items": part(r)}), *SEARCH)

    assert (result.code, result.verdict.outcome) == (0, Outcome.COMPLETE), result.err
    assert [{name: cell for name, cell in row.items() if name[0] != "_"} for row in table()] == [
        {"Licence": row["licence"], "Holder": row["holder"]["name"]} for row in ROWS
    ]


@pytest.mark.parametrize(
    ("exported", "outcome"), [(130, Outcome.COMPLETE), (129, Outcome.INCOMPLETE)]
)
def test_a_canvas_that_tells_screen_readers_its_size_is_exported(
    site, scrape_http, table, exported, outcome
):
    cells = [(row["licence"], row["holder"]["name"], row["town"]) for row in ROWS]
    in_view = "".join(f"<tr><td>{licence}<td>{name}" for licence, name, _ in cells[:8])
    grid = '<table aria-rowcount="131" aria-colcount="3"><thead><tr><th>Licence<th>Holder<tbody>'
    lines = [("Licence", "Holder", "Town"), *cells[:exported]]
    site.add("/all.csv", Response("\n".join(map(",".join, lines)), type="text/csv"))
    body = f'<canvas>{grid}{in_view}</table></canvas><a href="/all.csv">Export CSV</a>'

    assert scrape_http(site.add("/", page(body)), *EXPORT).verdict.outcome == outcome
    if outcome == Outcome.COMPLETE:
        assert [tuple(row.values())[:3] for row in table()] == cells


def test_a_file_from_a_link_that_a_script_makes_has_not_broken_off(site, scrape, licences):
    site.add("/all.csv", Response("\n".join(["licence", *LICENCES]), type="text/csv"))
    code = "Object.assign(document.createElement('a'), {href: '/all.csv', download: ''}).click()"
    button = (
        f'<button type="button" onclick="{code}; setTimeout(() => {{}}, 300)">Export CSV</button>'
    )
    url = site.add("/", page(form(field("Trade", "q"), button=button)))

    result = scrape(url, "--fill", "Trade=L-", "--submit", "Export CSV", *EXPORT)

    assert (result.code, len(site.requests("/all.csv"))) == (0, 1), result.err
    assert licences() == LICENCES
