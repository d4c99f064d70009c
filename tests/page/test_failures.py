"""Telling a reply that failed or broke off from one that is only untidy."""

import json
import random

import pytest

from autoscrape.page.notices.ending import ending_of, stops_among_records
from autoscrape.page.notices.failures import error_in
from tests.support import pages
from tests.support.records import records


def test_a_page_cut_anywhere_is_not_clean_and_is_torn_within_a_row():
    whole = pages.page(pages.table(records(5)) + pages.script("if (a < b) c('</p>')")).encode()
    rows = range(whole.index(b"<td>", whole.index(b"</tr><tr>")), whole.index(b"</table>"))

    for length in random.Random(1).sample(range(20, whole.index(b"</body>")), 300):
        ending = ending_of(whole[:length])
        assert not ending.is_clean
        assert ending.torn or length not in rows, whole[:length]


@pytest.mark.parametrize(
    "markup",
    [
        "<html><body><p>Hello</body></html><!-- 0.2 s --><script>count()</script>\n",
        "<HTML><BODY><TABLE><TR><TD>a</TD></TR></BODY>\x1a",
        "<table><tr><td>a<td>b</table><p>A fragment",
        "",
    ],
)
def test_untidy_markup_is_clean(markup):
    assert ending_of(markup.encode()).is_clean


CARDS = "".join(
    f'<div class="card"><h3>{row.token}</h3><p>{row.name}</p><p>{row.city}</p></div>\n'
    for row in records(6)
)


@pytest.mark.parametrize(
    ("body", "is_cut"),
    [
        (f"<main>{CARDS}", True),
        (f'<div id="all">{CARDS}<div class="card"><h3>REC-7</h3>', True),
        (f'<div id="all">{CARDS}<div class="card">', True),
        (f"<div><div>{CARDS}</div>", False),
        (f"<div>{CARDS}<p>Updated daily</p>", False),
        (f"<center>{CARDS}", False),
        (CARDS, False),
        ("<div>" + "".join(f"<p><b>{r.token}</b> <i>{r.name}</i>" for r in records(6)), False),
    ],
)
def test_a_list_of_closed_cards_that_is_left_open_was_cut(body, is_cut):
    assert stops_among_records(f"<html><body><h1>Permits</h1>{body}") == is_cut


@pytest.mark.parametrize(("total", "is_fault"), [("", True), ("<p>6 results</p>", False)])
def test_a_page_that_always_stops_between_cards_is_named(
    site, scrape_http, monkeypatch, total, is_fault
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0,))
    url = site.add("/", f"<html><body>{total}<main>{CARDS}")

    result = scrape_http(url, "--export", "rows.csv")

    assert (result.code != 0, "broke off" in result.err) == (is_fault, is_fault)


@pytest.mark.parametrize(
    ("reply", "is_error"),
    [
        ({"name": "Error", "message": "upstream timed out"}, True),
        ({"data": None, "errors": [{"message": "Cannot return null"}]}, True),
        ({"error": {"code": 500, "message": "Error performing query", "details": []}}, True),
        ({"status": "fail", "data": []}, True),
        ({"message": "Internal server error"}, True),
        ({"error": None, "rows": []}, False),
        ({"error": "0", "total": 0}, False),
        ({"error": "No records found"}, False),
        ({"errors": ["One shard is slow"], "data": {"hits": [{"name": "Smith"}]}}, False),
        ([{"status": "failed"}], False),
    ],
)
def test_an_error_in_json(reply, is_error):
    assert bool(error_in(json.dumps(reply))) == is_error
