"""A page reads the same whether or not its parts were met on earlier pages."""

from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control
from autoscrape.page.recurring import recurring_parts

MENU = "".join(f'<li><a href="/{word}">{word}</a>' for word in ["Permits", "Courts", "Roads"] * 9)
NEWS = "".join(
    f'<div class="story"><h3><a href="/news/{n}">Hearing {n}</a></h3><p>Room {n}, at noon</p></div>'
    for n in range(9)
)
PAGER = f'<p class="pager" title="{"x" * 500}"><a href="#" onclick="turn()">Next</a></p>'


def page(number, beside=""):
    rows = "".join(f"<tr><td>P-{number}{n}<td>Ashby<td>Open" for n in range(5))
    table = f"<table><tr><th>Permit<th>Town<th>Status{rows}</table>"
    body = f"<ul>{MENU}</ul><div id=news>{NEWS}</div>{table}{PAGER}{beside}"
    return Page("https://example.org/find", f"<div>{body}</div>")


def test_lists_and_pagers_in_recurring_parts_are_found_on_each_page():
    for number in range(4):
        now = page(number)

        table, news = sorted(listings(now), key=lambda listing: not listing.headers)

        assert table.records[0].text == f"P-{number}0 Ashby Open"
        assert [row.elements for row in news.records] == [[e] for e in now.tree.find(".//div[@id]")]
        assert [row.text for row in news.records] == [
            f"Hearing {n} Room {n}, at noon" for n in range(9)
        ]
        assert next_control(now).element is now.tree.find(".//a[@onclick]")
    assert len(recurring_parts(now)) == 3


def test_a_recurring_table_takes_the_headers_that_stand_beside_it_now():
    rows = "".join(f"<tr><td>Permit number {n}<td>Ashby<td>{n}0" for n in range(12))
    for last in ("Fee", "Area", "Height", "Width"):
        head = f"<table><tr><th>Permit<th>Town<th>{last}</table>"
        now = Page("", f"<div>{head}</div><div><table>{rows}</table></div>")

        assert listings(now)[0].headers == ["Permit", "Town", last]
