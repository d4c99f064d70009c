"""A sweep asks for its form no more often than the site needs."""

from itertools import count

import pytest

from tests.support.pages import field, form, listing, named, page, script
from tests.support.records import families, surnames, tokens
from tests.support.searches import each_name
from tests.support.site import Response, redirect

NAMES = surnames(7)
ROWS = families(NAMES, 2)
SCRIPT = script("document.body.className = 'ready'")


def sweep(scrape, site, *options):
    result = scrape(f"{site.url}/", *each_name(NAMES), *options)
    assert (result.code, result.tokens) == (0, tokens(ROWS))


def test_at_a_real_sites_pace_a_form_that_never_changes_is_asked_for_twice(site, scrape):
    site.add("/", page(form() + SCRIPT))
    site.route("/results")(lambda request: listing(request, named(request, ROWS)))

    sweep(scrape, site, "--delay", 0.1)

    assert (len(site.requests("/")), len(site.requests("/results"))) == (2, len(NAMES) + 1)


def test_a_form_with_a_ticket_is_asked_for_each_time(site, scrape):
    tickets = count()

    @site.route("/")
    def with_ticket(request):
        ticket = f'<input type="hidden" name="ticket" value="{next(tickets)}">'
        return page(form(field("Last name", "last") + ticket) + SCRIPT)

    site.route("/results")(lambda request: listing(request, named(request, ROWS)))

    sweep(scrape, site)

    assert len({request.get("ticket") for request in site.requests("/results")}) == len(NAMES)


@pytest.mark.parametrize("refusal", [redirect("/"), page("Your session has expired.")])
def test_a_site_that_wants_a_visit_before_each_search_gets_it(site, scrape, monkeypatch, refusal):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0, 0, 0))
    visits = set()
    site.route("/")(lambda request: visits.add(1) or page(form() + SCRIPT))

    @site.route("/results")
    def once(request):
        if not visits:
            return refusal
        visits.clear()
        return listing(request, named(request, ROWS))

    sweep(scrape, site, "--delay", 0.1)

    assert len(site.requests("/results")) <= len(NAMES) + 2


@pytest.mark.parametrize("mixed", [lambda held, new: held, lambda held, new: []])
def test_a_site_that_holds_the_last_search_until_its_form_is_opened(site, scrape, mixed):
    held = []
    site.route("/")(lambda request: held.clear() or page(form()))

    @site.route("/results")
    def remembering(request):
        found = named(request, ROWS)
        held[:] = mixed(held, found) if held else found
        return listing(request, held)

    sweep(scrape, site)


def test_a_form_that_renews_a_cookie_is_asked_for_each_time(site, scrape):
    site.add("/", Response(page(form()), headers={"Set-Cookie": "visit=1; Max-Age=60"}))
    site.route("/results")(lambda request: listing(request, named(request, ROWS)))

    sweep(scrape, site)

    assert len(site.requests("/")) == len(NAMES)
