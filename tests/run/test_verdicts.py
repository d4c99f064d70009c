"""Whatever a site does to its pages, the verdict never claims more than was saved."""

import random

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import form, link, page, showing, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH


@pytest.mark.parametrize("seed", range(25))
def test_complete_means_every_row_and_a_sound_site_raises_no_alarm(site, scrape_http, seed):
    chance = random.Random(seed)
    rows, size = records(chance.randrange(2, 60)), chance.randrange(3, 12)
    quirk = chance.choice(["none", "wraps", "repeats", "ties", "stops early", "loses a row"])
    last = -(-len(rows) // size)

    @site.route("/results")
    def results(request):
        number, order = request.page, list(rows)
        number = (number - 1) % last + 1 if quirk == "wraps" else min(number, last)
        if quirk == "ties":
            order.sort(key=lambda row: (row.number // 4, chance.random()))
        shown = pages.on_page(order, number, size)
        if quirk == "loses a row" and number == 1:
            shown = shown[1:]
        ends_at = {"wraps": 0, "repeats": 0, "stops early": max(1, last - 1)}.get(quirk, last)
        onward = link(request.url(page=request.page + 1), "Next") * (number != ends_at)
        return page(showing(rows, number, size) + table(shown) + onward)

    result = scrape_http(site.add("/", page(form())), *SMITH)

    has_all = set(result.tokens) == set(tokens(rows))
    assert (result.verdict.outcome == Outcome.COMPLETE) == has_all, (quirk, result.verdict)
    assert result.code == (0 if has_all else 3)
    assert result.verdict.rows == len(set(result.tokens))
    assert has_all or quirk not in ("none", "wraps", "repeats")


@pytest.mark.parametrize("total", [True, False])
def test_twins_on_either_side_of_a_page_break_are_both_counted(site, scrape_http, total):
    rows = records(24)
    rows.insert(10, rows[9])

    result = scrape_http(pages.portal(site, rows, total=total), *SMITH)

    assert result.code == 0
    assert (result.verdict.rows, result.verdict.overlapping) == (25, False)
    assert result.tokens == tokens(rows)


def test_a_next_match_that_matches_nothing_names_the_pager(site, scrape_http):
    url = pages.portal(site, records(25), total=False)

    result = scrape_http(url, *SMITH, "--next-match", "Onward")

    assert result.code == 3
    assert '"Next"' in result.verdict.reason


def test_a_search_that_changes_nothing_is_no_success(site, scrape_http):
    url = site.add("/", page(form(action="/") + table(records(8, "Adams"))))

    result = scrape_http(url, *SMITH)

    assert result.code == 3
    assert not result.tokens
