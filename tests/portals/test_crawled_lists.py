"""A list that a crawl meets is walked and judged as a search's is."""

import csv

import pytest

from autoscrape.store.model import Outcome
from tests.support.pages import link, links, on_page, page, results, showing, table
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(35)
CRAWL = ("--maxdepth", 2)


def below_start(site, answer):
    site.route("/list")(answer)
    return site.add("/", page(links("/list")))


def posted(request, rows=ROWS):
    """Its Next is a button, so its pages have no addresses."""
    number = request.page
    onward = f'<form method="post"><button name="page" value="{number + 1}">Next</button></form>'
    shown = showing(rows, number) + table(on_page(rows, number))
    return page(shown + onward * (number * 10 < len(rows)))


@pytest.mark.parametrize("pager", [posted, lambda request: page(results(request, ROWS))])
@pytest.mark.parametrize("fault", ["gone", "blank", "repeated", "no next"])
def test_a_list_that_stops_short_of_what_it_states_is_missed(site, scrape_http, pager, fault):
    def answer(request):
        if request.page != 3:
            return pager(request)
        return {
            "gone": Response(page("<p>Not found.</p>"), 404),
            "blank": page("<p>Licences</p>"),
            "repeated": page(showing(ROWS, 2) + table(on_page(ROWS, 2))),
            "no next": page(showing(ROWS, 3) + table(on_page(ROWS, 3))),
        }[fault]

    result = scrape_http(below_start(site, answer), *CRAWL)

    assert result.code == 3
    assert result.tokens[:20] == tokens(ROWS[:20])


def test_a_page_that_is_blank_once_is_asked_for_again(site, scrape_http):
    blank = {3: page("<p>Licences</p>")}

    result = scrape_http(below_start(site, lambda r: blank.pop(r.page, None) or posted(r)), *CRAWL)

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert result.verdict_on("/list").outcome == Outcome.COMPLETE


def test_a_few_of_many_beside_a_link_to_the_rest_are_no_gap(site, scrape_http):
    site.route("/all")(lambda request: page(results(request, ROWS)))
    teaser = page(showing(ROWS, 1) + table(ROWS[:10]) + link("/all", "See all licences"))

    assert scrape_http(below_start(site, lambda _: teaser), *CRAWL).code == 0


def test_a_list_that_grows_by_address_gives_each_row_once(site, scrape_http, tmp_path):
    def answer(request):
        more = link(request.url(page=request.page + 1), "Load more")
        return page(table(ROWS[: request.page * 10]) + more * (request.page < 4))

    scrape_http(below_start(site, answer), *CRAWL, "--export", "rows.csv")

    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        assert [row["Licence"] for row in csv.DictReader(file)] == tokens(ROWS)
