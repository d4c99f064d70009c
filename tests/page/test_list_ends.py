"""A script's request for more rows that brings none: the list's end, or a fault."""

import re

import pytest

from autoscrape.drivers.browser.exchanges import Exchange
from autoscrape.drivers.browser.list_ends import ListEnds, brought_no_rows
from autoscrape.errors import TryAgain
from autoscrape.page.page import Page
from tests.support import pages
from tests.support.records import records

ROWS = (200, pages.table_rows(records(10)))
ENDINGS = [(200, ""), (200, "[]"), (200, '{"rows": [], "page": 4}'), (204, ""), (404, "Not found")]
PLACES = {"?page={}": (1, 1), "?offset={}": (0, 10), ' {{"q":"x","skip":{}}}': (0, 10)}


def is_end(batches, none, *, shown, query="?page={}", rows=None):
    """The site has rows in these `batches`, from 0. Also gives the number of further requests."""
    first, step = PLACES.get(query, (1, 1))
    keys = [f"http://x.test/more{query.format(first + n * step)}" for n in range(shown + 1)]
    ends, asked = ListEnds(), []
    ends.note([Exchange(key, "more", key, drew=True) for key in keys[1:-1]])
    last = Exchange(keys[-1], "more", keys[-1], status=none[0], reply=none[1])

    def resend(exchange, old, new):
        asked.append(int(re.findall(r"\d+", exchange.key.replace(old, new))[-1]))
        return ROWS if (asked[-1] - first) // step in batches else none

    assert brought_no_rows(last)
    try:
        ends.check(last, Page("http://x.test/", pages.table(records(rows or 10 * shown))), resend)
    except TryAgain:
        return False, len(asked)
    return True, len(asked)


@pytest.mark.parametrize("query", PLACES)
@pytest.mark.parametrize("none", ENDINGS)
@pytest.mark.parametrize("shown", [1, 3])
def test_the_end_has_rows_before_it_and_none_after(none, query, shown):
    whole = set(range(shown))

    assert is_end(whole, none, shown=shown, query=query)[0]
    assert not is_end(whole | {shown + 1}, none, shown=shown, query=query)[0]
    assert not is_end(set(), none, shown=shown, query=query)[0]


@pytest.mark.parametrize("status", [401, 403, 419])
def test_a_refusal_is_no_end(status):
    assert not is_end({0, 1}, (status, ""), shown=2)[0]


@pytest.mark.parametrize("query", ["/page/{}", "?after=x&page={}"])
def test_a_file_or_a_cursor_cannot_be_asked_for_other_batches(query):
    assert is_end(set(), (404, ""), shown=2, query=query) == (True, 0)


def test_a_short_first_page_costs_no_request():
    assert is_end({0}, (200, "[]"), shown=1, rows=7) == (True, 0)
