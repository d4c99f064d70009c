"""Which browser runs, and how."""

import shutil
from base64 import b64encode

import pytest

from tests.support.pages import field, form, listing, page, script
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response


@pytest.fixture
def noting_browser(tmp_path):
    """The real browser behind a script that notes its arguments, and never opens a window."""
    real = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    wrapper, notes = tmp_path / "chromium", tmp_path / "arguments"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >> "{notes}"\nexec "{real}" --headless=new "$@"\n')
    wrapper.chmod(0o755)
    return wrapper, notes


@pytest.mark.parametrize("shown", [(), ("--show-browser",)], ids=["headless", "shown"])
def test_starts_the_named_binary(site, scrape, noting_browser, monkeypatch, shown):
    wrapper, notes = noting_browser
    monkeypatch.setenv("DISPLAY", "none")

    result = scrape(site.add("/", page("<p>Hello.</p>")), "--browser-binary", wrapper, *shown)

    assert result.crawled == ["/"]
    assert ("--headless" in notes.read_text()) == (not shown)


def test_a_binary_that_is_not_there_is_named(site, scrape, tmp_path):
    result = scrape(site.add("/", page("")), "--browser-binary", tmp_path / "no-such-browser")

    assert result.code in (1, 2)
    assert "no-such-browser" in result.err


@pytest.mark.skipif(bool(shutil.which("microsoft-edge")), reason="Edge is installed.")
def test_a_driver_that_is_not_installed_is_not_replaced_by_another(site, scrape):
    result = scrape(site.add("/", page("")), "--driver", "Edge")

    assert result.code == 1
    assert "edge" in result.err.lower()
    assert not site.requests()


def test_a_remote_hub_that_is_no_grid_is_named(site, make_site, scrape):
    hub = make_site()

    result = scrape(site.add("/", page("")), "--driver", "remote", "--remote-hub", hub.url)

    assert result.code == 1
    assert hub.url in result.err
    assert hub.log
    assert not site.requests()


def test_images_are_loaded_only_on_request(site, scrape):
    site.add(
        "/seal.svg", Response('<svg xmlns="http://www.w3.org/2000/svg"/>', type="image/svg+xml")
    )
    url = site.add("/", page('<img src="/seal.svg" alt="Seal">'))

    scrape(url)
    assert not site.requests("/seal.svg")

    scrape(url, "--load-images")
    assert site.requests("/seal.svg")


def test_every_request_goes_through_the_proxy(site, make_site, scrape, backend):
    target, rows = make_site("127.0.0.2"), records(45)
    site.add(f"{target.url}/", page(form()))
    site.route(f"{target.url}/results")(lambda request: listing(request, rows))

    scrape(target.url, *SMITH, "--proxy", site.url).assert_complete(rows)

    assert not target.log


def test_a_proxy_is_given_its_password(site, make_site, scrape, backend):
    target = make_site("127.0.0.2")

    @site.route(f"{target.url}/")
    def guarded(request):
        if request.headers.get("Proxy-Authorization") == f"Basic {b64encode(b'ada:pw').decode()}":
            return page("<p>REC-00001</p>")
        return Response("", 407, headers={"Proxy-Authenticate": 'Basic realm="office"'})

    result = scrape(target.url, "--proxy", site.url.replace("//", "//ada:pw@"))

    assert (result.code, result.tokens, target.log) == (0, ["REC-00001"], [])


LOG_IN = form(
    field("User", "user") + field("Password", "pw", 'type="password"'),
    button="<button>Log in</button>",
)


@pytest.mark.parametrize(
    ("wall", "at"),
    [
        ('<p>Please verify that you are human.</p><div class="g-recaptcha"></div>', "/results"),
        (LOG_IN, "/"),
    ],
    ids=["challenge", "log-in"],
)
def test_a_person_takes_over_the_shown_browser(site, scrape, noting_browser, backend, wall, at):
    rows, looks = records(15), iter([404, 404])
    # A poll plays the person: on its third look, it does what her answer would.
    person = script("""setInterval(async () => {
      if ((await fetch("/person")).ok) { document.cookie = "in=1; path=/"; location.reload(); }
    }, 700)""")
    site.route("/person")(lambda request: Response("", status=next(looks, 200)))

    def answer(request):
        if request.path == at and "in" not in request.cookies:
            return page(wall + person)
        return page(form()) if request.path == "/" else listing(request, rows)

    site.route("/")(answer)
    site.route("/results")(answer)

    result = scrape(site.url, *SMITH, "--browser-binary", noting_browser[0], "--show-browser")

    result.assert_complete(rows)
    assert "in the browser window" in result.err
