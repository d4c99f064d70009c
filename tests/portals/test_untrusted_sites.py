"""A site has no say over our files, our terminal or our secrets."""

import base64
from urllib.parse import quote, quote_plus

import pytest

from autoscrape.store.model import Outcome
from tests.support.pages import attachment, field, form, link, links, listing, page, script, web
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response, redirect

ESCAPES = "\x1b[2J\x1b]0;title\x07\x9b31m"
PASSWORD = "c0rrect h&rse/battery"


def _everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_file_names_from_a_site_stay_inside_the_folder(site, scrape_http, tmp_path):
    names = ["../../up.pdf", f"{tmp_path}/root.pdf", "..\\..\\up.pdf", "CON.pdf", "-rf", "é" * 400]
    rows = records(len(names))
    for row, name in zip(rows, names, strict=True):
        site.add(f"/file/{row.number}", attachment(row.pdf, name))
    odd_page = "/..%2F..%2Fpage%00%1B"
    url = web(site, {"/": [*(f"/file/{row.number}" for row in rows), odd_page], odd_page: []})

    result = scrape_http(url, "--keep-filename", output="deep/down/out")

    assert sorted(result.documents) == sorted(row.pdf for row in rows)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(path.is_relative_to(result.folder) for path in files)
    for saved in result.pages():
        assert saved.path.parent.name in ("crawl_pages", "downloads")
        assert saved.path.name.isprintable()
        assert not saved.path.name.upper().startswith(("-", ".", "CON."))


def test_a_site_cannot_drive_the_terminal(site, scrape_http, cli):
    site.add("/results", page(f"<p>No records found{ESCAPES}</p>", f"Results{ESCAPES}"))
    url = site.add("/", page(form(field(f"Last name{ESCAPES}", "last"))))

    results = [
        scrape_http(url, "--form-match", "Licence", "--fill", "Town=Ashby", output="missed"),
        scrape_http(url, "--input", "i:0:Smith", "--loglevel", "DEBUG"),
        cli("status", "out"),
        cli("status", "out", "--json"),
    ]

    assert "Last name" in results[0].err
    assert results[1].verdict.outcome == Outcome.EMPTY
    assert not set("\x1b\x07\x9b") & set("".join(result.out + result.err for result in results))


@pytest.mark.parametrize("backend", ["requests", "selenium"])
def test_a_site_cannot_lead_to_a_local_file(site, scrape, backend, tmp_path):
    private = tmp_path / "private.html"
    private.write_text("<p>my private notes</p>")
    target = private.as_uri()
    site.add("/moved", redirect(target))
    site.add("/refresh", page("", head=f'<meta http-equiv="refresh" content="0;url={target}">'))
    site.add("/scripted", page(script(f"location = '{target}'")))
    site.add("/framed", page(f'<iframe src="{target}"></iframe>'))
    site.add("/styled", page("Text", head=f'<link rel="stylesheet" href="{target}">'))
    paths = ["/moved", "/refresh", "/scripted", "/framed", "/styled"]

    result = scrape(web(site, {"/": [*paths, (target, "Notes")]}), "--leave-host")

    assert set(paths) <= set(site.paths())
    assert b"my private notes" not in _everything_in(result.folder)
    assert not any(saved.url.startswith("file:") for saved in result.pages())


def test_cookies_stay_with_the_host_that_set_them(site, make_site, scrape, backend):
    other, [row] = make_site("127.0.0.2"), records(1)
    site.add("/moved.pdf", redirect(other.add("/mirror.pdf", attachment(row.pdf))))
    partner = (other.add("/partner", page("<p>Our partner.</p>")), "Partner")
    styles = f'<link rel="stylesheet" href="{other.url}/shared.css">'

    @site.route("/")
    def home(request):
        request.session["member"] = True
        return page(links("/moved.pdf", partner), head=styles)

    result = scrape(site.url, "--leave-host")

    assert result.documents == [row.pdf]
    assert site.requests("/moved.pdf")[0].cookies
    assert {"/mirror.pdf", "/partner"} <= set(other.paths())
    assert not any(request.cookies for request in other.log)


@pytest.mark.parametrize(
    ("backend", "typed"), [("auto", PASSWORD), ("requests", PASSWORD), ("requests", "${PORTAL_PW}")]
)
def test_passwords_and_cookies_are_never_kept_or_shown(
    site, scrape, cli, tmp_path, monkeypatch, backend, typed
):
    monkeypatch.setenv("PORTAL_PW", PASSWORD)
    rows = records(25)
    fields = field("User name", "user") + field("Password", "pw", 'type="password"')

    @site.route("/")
    def home(request):
        """A careless site: the password travels in the address, and comes back in the page."""
        if request.get("pw") == PASSWORD:
            request.session["member"] = True
        if not request.session:
            return page(f'<form action="/">{fields}<button>Log in</button></form>')
        return page(form() + link(request.url(), "Reload"))

    # The pager is missing, so that the run prints a command to retry.
    site.route("/results")(
        lambda request: (
            listing(request, rows, next_text=None) if request.session else Response("", 403)
        )
    )
    steps = ["fill:User name=ada", f"fill:Password={typed}", "click:Log in"]

    result = scrape(
        site.url,
        *SMITH,
        *(f"--first={step}" for step in steps),
        *("--loglevel", "DEBUG", "--save-graph"),
    )
    saving = scrape(site.url, *SMITH, f"--first={steps[1]}", "--save-plan=plan.toml", output="more")
    reports = [result, saving, cli("status", "out"), cli("status", "out", "--json")]

    assert len(result.tokens) == 10
    assert "fill:Password=${" in (tmp_path / "plan.toml").read_text()
    places = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    places["terminal"] = "".join(report.out + report.err for report in reports).encode()
    for secret in (PASSWORD, quote(PASSWORD, ""), quote_plus(PASSWORD), *site.sessions):
        assert not [place for place, content in places.items() if secret.encode() in content]


@pytest.mark.parametrize("backend_name", ["auto", "requests"])
def test_a_password_in_the_address_goes_to_its_site_and_nowhere_else(
    site, make_site, scrape, backend_name
):
    elsewhere = make_site("127.0.0.2")
    away = elsewhere.add("/", page("<p>Another host.</p>"))
    expected = f"Basic {base64.b64encode(b'ada:open-sesame').decode()}"

    @site.route("/", "/inner")
    def guarded(request):
        if request.headers.get("Authorization") == expected:
            return page(links("/inner", away), request.path)
        return Response("", status=401, headers={"WWW-Authenticate": 'Basic realm="files"'})

    url = site.url.replace("//", "//ada:open-sesame@")

    result = scrape(url, "--leave-host", "--backend", backend_name)

    assert (result.code, len(result.crawled)) == (0, 3)
    assert not any(request.headers.get("Authorization") for request in elsewhere.log)
    files = [path.read_bytes() for path in result.folder.rglob("*") if path.is_file()]
    assert not any(b"open-sesame" in content for content in [*files, result.err.encode()])


def test_a_rejected_password_in_the_address_is_sent_once(site, scrape):
    site.add("/", Response("", status=401, headers={"WWW-Authenticate": 'Basic realm="files"'}))

    assert scrape(site.url.replace("//", "//ada:wrong@")).code == 1
    assert sum("Authorization" in request.headers for request in site.requests("/")) == 1


def _with_magic_word(site):
    fields = field("Last name", "last") + field("Magic word", "word", 'type="password"')
    site.route("/results")(lambda request: listing(request, records(3)))
    return site.add("/", page(form(fields))), "--submit", "Search"


def _holds(secret, folder, result):
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return any(secret.encode() in content for content in [*files, result.err.encode()])


def test_a_search_is_not_announced_with_a_password_of_an_unusual_label(site, scrape_http):
    result = scrape_http(*_with_magic_word(site), *SMITH, "--fill", "Magic word=hunter2")

    assert "Search: Last name=Smith" in result.err
    assert "hunter2" not in result.err


def test_a_password_by_position_is_refused_and_not_kept(site, scrape_http, tmp_path, monkeypatch):
    search = _with_magic_word(site)

    result = scrape_http(*search, "--input", "i:0:Smith,i:1:hunter2", "--save-plan", "plan.toml")

    assert (result.code, site.requests("/results")) == (2, [])
    assert "password field" in result.err
    assert not _holds("hunter2", tmp_path, result)

    monkeypatch.setenv("WORD", "hunter2")
    result = scrape_http(*search, "--input", "i:0:Smith,i:1:${WORD}")

    assert site.requests("/results")[0].get("word") == "hunter2"
    assert not _holds("hunter2", tmp_path, result)


def test_a_password_is_not_swept(site, scrape_http):
    result = scrape_http(*_with_magic_word(site), *SMITH, "--each", "Magic word={one,two}")

    assert (result.code, site.requests("/results")) == (2, [])


def test_a_resumed_sweep_does_not_label_its_searches_with_a_password(
    site, scrape_http, tmp_path, monkeypatch
):
    monkeypatch.setattr("autoscrape.jobs.sweep.unrolling.BATCH", 2)
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    search = (*_with_magic_word(site), "--fill", "Magic word=hunter2", "--each", "Last name={A..H}")
    site.add("/results", Response("", 503))
    assert scrape_http(*search).code == 3
    _with_magic_word(site)

    result = scrape_http(*search)

    assert "Resuming" in result.err
    assert not _holds("hunter2", tmp_path, result)


@pytest.mark.parametrize("job", [(), SMITH])
def test_a_password_that_a_log_in_puts_in_the_address_is_not_stored(site, scrape_http, job):
    fields = field("Password", "word", 'type="password"')
    url = site.add("/", page(form(fields, "/home", button="<button>Log in</button>")))
    site.add("/home", page("<p>Welcome.</p>"))

    result = scrape_http(url, "--first", "fill:Password=hunter2", "--first", "click:Log in", *job)

    assert site.requests("/home")
    assert b"hunter2" not in (result.folder / "index.sqlite").read_bytes()
