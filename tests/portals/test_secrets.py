"""Addresses that carry a secret are followed, and yet never stored or printed."""

import pytest

from tests.support.pages import detail, field, form, link, listing, page
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response

TOKEN = "f3a9c1d27be04c55a0e1"
ROWS = records(25)


def _holders(secret, folder, *results):
    places = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    places["terminal"] = "".join(result.out + result.err for result in results).encode()
    return [place for place, content in places.items() if secret.encode() in content]


@pytest.mark.parametrize("name", ["access_token", "key"])
def test_a_crawl_with_a_token_resumes_without_storing_it(
    site, scrape_http, cli, tmp_path, monkeypatch, name
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    down = ["/b"]

    @site.route("/", "/a", "/b")
    def guarded(request):
        if request.get(name) != TOKEN or request.path in down:
            return Response("", 503 if request.path in down else 403)
        return page("".join(link(f"{to}?{name}={TOKEN}", to) for to in ("/a", "/b")), request.path)

    command = (f"{site.url}?{name}={TOKEN}", "--maxdepth", 2, "--save-graph", "--loglevel", "DEBUG")
    first = scrape_http(*command, "--save-plan", "plan.toml")
    status = cli("status", "out")
    down.clear()
    second = scrape_http(*command)

    assert (first.code, second.code, len(second.pages("crawl"))) == (3, 0, 3)
    assert len(site.requests("/a")) == 1
    assert not _holders(TOKEN, tmp_path, first, status, second)


def test_details_whose_links_carry_the_password_are_fetched(site, scrape_http, tmp_path):
    password = "Jerry*2024!"
    fields = field("Last name", "last") + field("Magic word", "w", 'type="password"')

    def opener(row):
        return link(f"/licence?n={row.number}&w={password}", "Details")

    site.route("/results")(lambda request: listing(request, ROWS, cell=opener))

    @site.route("/licence")
    def licence(request):
        row = next(row for row in ROWS if str(row.number) == request.get("n"))
        return detail(row) if request.get("w") == password else Response("", 403)

    result = scrape_http(
        site.add("/", page(form(fields))),
        *(*SMITH, "--fill", f"Magic word={password}", "--submit", "Search"),
        *("--result-page-links", "Details", "--export", "out.csv"),
    )

    assert (result.code, len(result.detail_tokens)) == (0, len(ROWS))
    assert not _holders("Jerry", tmp_path, result)


@pytest.mark.parametrize("how", [["--dry-run"], []], ids=["dry run", "site down"])
def test_a_plan_saved_without_seeing_the_form_holds_no_password(site, scrape_http, tmp_path, how):
    fills = (*SMITH, "--fill", "Magic word=sesame")

    result = scrape_http(site.add("/", Response("", 404)), *fills, *how, "--save-plan", "plan.toml")

    assert "Last name=Smith" in (tmp_path / "plan.toml").read_text()
    assert not _holders("sesame", tmp_path, result)


def test_inspect_shows_no_token(site, cli):
    site.route("/")(lambda request: listing(request, ROWS))

    result = cli("inspect", f"{site.url}?token={TOKEN}", "--json", "--backend", "requests")

    assert "token=********" in result.out
    assert TOKEN not in result.out + result.err
