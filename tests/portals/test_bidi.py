"""The protocol that drives Firefox, spoken to Chromium, which needs no further driver."""

import pytest

from autoscrape.drivers.browser import launch
from autoscrape.drivers.browser.bidi import Bidi
from tests.support import pages
from tests.support.pages import link, page
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response

ROWS = records(12)


@pytest.fixture(autouse=True)
def over_bidi(monkeypatch):
    connect, addresses = launch._connect, []

    def with_bidi(url, options, timeout):
        options.enable_bidi = True
        webdriver = connect(url, options, timeout)
        addresses.append(webdriver.capabilities["webSocketUrl"])
        return webdriver

    def session(_, plan, traffic, scratch, downloads):
        return Bidi(addresses[-1], plan, traffic, scratch, local=True)

    monkeypatch.setattr(launch, "_connect", with_bidi)
    monkeypatch.setattr(launch, "DevTools", session)


def test_a_search_with_its_pages_and_details(site, scrape):
    site.route("/file")(lambda request: page(pages.detail(ROWS[int(request.get("n")) - 1])))
    url = pages.portal(site, ROWS, cell=lambda row: link(f"/file?n={row.number}", "View"))

    result = scrape(url, *SMITH, "--result-page-links", "View")

    result.assert_complete(ROWS)
    assert result.detail_tokens == [row.detail_token for row in ROWS]
    assert all("AutoScrape" in request.headers["User-Agent"] for request in site.requests())


def test_a_page_that_broke_off_is_asked_for_again(site, scrape):
    whole = page(pages.table(ROWS))
    answers = [whole, whole[: whole.rindex("2020-")]]
    site.route("/")(lambda _: answers.pop())

    result = scrape(site.url, "--export", "rows.csv")

    assert (result.code, result.verdict.rows, answers) == (0, len(ROWS), [])


def test_robots_txt_holds(site, scrape):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")

    result = scrape(pages.web(site, {"/": ["/open", "/private"], "/open": [], "/private": []}))

    assert result.crawled == site.paths() == ["/", "/open"]


def test_robots_txt_holds_when_only_the_browser_can_read_it(site, scrape):
    odd = {"Content-Encoding": "UTF-8"}
    site.add("/robots.txt", Response("User-agent: *\nDisallow: /private", 200, "text/plain", odd))
    site.add("/private", page(""))

    result = scrape(site.add("/", page(link("/private", "Private"))))

    assert result.crawled == ["/"]
    assert not site.requests("/private")
