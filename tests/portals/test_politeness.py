"""What a site may expect of us. Times are checked only from below, so a slow machine passes."""

import threading
from email.utils import formatdate
from time import time

import pytest

from autoscrape.store.model import Outcome
from tests.support.pages import page, portal, web
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response


def _star(site, count):
    leaves = [f"/topic-{letter}" for letter in "abcdefghijklmnop"[:count]]
    return web(site, {"/": leaves} | {leaf: [] for leaf in leaves})


def _robots(site, rules):
    site.add("/robots.txt", Response(rules, type="text/plain"))


def _span(site):
    times = [request.at for request in site.requests()]
    return max(times) - min(times)


def test_says_who_it_is_in_every_request(site, scrape, backend):
    scrape(portal(site, records(45)), *SMITH)

    assert site.requests("/robots.txt")
    assert all("AutoScrape" in request.headers["User-Agent"] for request in site.log)


def test_obeys_robots_txt_and_lists_what_it_forbids(site, scrape_http, cli):
    _robots(site, "User-agent: *\nDisallow: /\n\nUser-agent: autoscrape\nDisallow: /*-b$\n")

    result = scrape_http(_star(site, 3))

    assert result.code == 0
    assert site.paths() == ["/", "/topic-a", "/topic-c"]
    assert len(site.requests("/robots.txt")) == 1
    assert result.verdict_on("/topic-b").outcome == Outcome.SKIPPED
    assert "robots.txt" in cli("status", result.folder).out


def test_a_search_that_robots_txt_forbids_is_not_sent(site, scrape, backend):
    _robots(site, "User-agent: *\nDisallow: /results\n")

    result = scrape(portal(site, records(5)), *SMITH)

    assert result.code in (1, 3)
    assert "--ignore-robots" in result.err
    assert not site.requests("/results")


def test_ignore_robots_fetches_what_is_forbidden(site, scrape_http):
    _robots(site, "User-agent: *\nDisallow: /\n")

    assert len(scrape_http(_star(site, 2), "--ignore-robots").crawled) == 3


def test_a_robots_txt_that_fails_forbids_everything(site, scrape_http):
    site.add("/robots.txt", Response("", 500))

    result = scrape_http(_star(site, 2))

    assert result.code == 1
    assert "robots.txt" in result.err
    assert not site.requests()


def test_crawl_delay_paces_all_workers(site, scrape_http):
    _robots(site, "User-agent: *\nCrawl-delay: 0.3\n")

    assert len(scrape_http(_star(site, 4), "--workers", 4).crawled) == 5
    assert _span(site) >= 3 * 0.3


@pytest.mark.parametrize("seconds", ["86400", "1e30"])
def test_a_crawl_delay_past_the_limit_is_named_at_once(site, scrape_http, seconds):
    _robots(site, f"User-agent: *\nCrawl-delay: {seconds}\n")

    result = scrape_http(_star(site, 2))

    assert (result.code, site.paths()) == (1, [])
    assert "seconds between pages" in result.err


def test_delay_paces_all_workers(site, scrape_http):
    assert len(scrape_http(_star(site, 8), "--workers", 4, "--delay", 0.1).crawled) == 9
    assert _span(site) >= 7 * 0.1


def test_delay_paces_page_turns_in_a_browser(site, scrape):
    scrape(portal(site, records(30)), *SMITH, "--delay", 0.5, "--backend", "selenium")

    first, _, last = site.requests("/results")
    assert last.at - first.at >= 0.75


@pytest.mark.parametrize(
    ("status", "wait"),
    [(429, lambda: "1"), (503, lambda: formatdate(time() + 2, usegmt=True))],
    ids=["seconds", "date"],
)
def test_retry_after_holds_back_all_workers(site, scrape_http, status, wait):
    url, refused = _star(site, 12), []

    @site.route("/topic-a")
    def busy(request):
        if refused:
            return page("<p>Open again.</p>")
        refused.append(request.at)
        return Response(page("Slow down"), status, headers={"Retry-After": wait()})

    result = scrape_http(url, "--workers", 3, "--delay", 0.1)

    assert (result.code, len(result.crawled)) == (0, 13)
    meanwhile = [r for r in site.requests() if refused[0] < r.at < refused[0] + 0.95]
    assert len(meanwhile) <= 2  # the other two workers may have been under way


def test_workers_fetch_at_the_same_time(site, scrape_http):
    url, together = _star(site, 3), threading.Barrier(3, timeout=10)
    for letter in "abc":
        site.route(f"/topic-{letter}")(lambda request: page(f"<p>Seat {together.wait()}</p>"))

    assert len(scrape_http(url, "--workers", 3).crawled) == 4
