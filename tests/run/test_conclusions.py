"""What the summary says of a run in which nothing is known to be missing."""

import pytest

from tests.support.pages import field, form, page, portal, results
from tests.support.records import families, records, surnames
from tests.support.searches import SMITH, each_name


@pytest.mark.parametrize(
    ("count", "options", "is_likely"),
    [(100, (), True), (99, (), False), (100, ("--cap", 500), False)],
)
def test_a_likely_cap_is_named_and_nothing_beyond_it_is_removed(
    site, scrape_http, cli, count, options, is_likely
):
    rows = records(130, start=10)
    site.route("/results")(lambda r: page(results(r, rows[:count], size=60, total=False)))
    url = site.add("/", page(form()))

    first = scrape_http(url, *SMITH, *options)
    rows[:0] = records(3)
    scrape_http(url, *SMITH, *options)
    changes = cli("diff", "out", "--key", "Licence")

    assert (first.code, "site's cap" in first.err) == (0, is_likely)
    assert changes.out.count("unseen" if is_likely else "removed") == 3


def test_a_sweep_that_found_nothing_says_what_to_try(site, scrape_http):
    result = scrape_http(portal(site, records(3)), *each_name(["Lee", "Kim"]))

    assert result.code == 0
    assert "nothing for any of the 2 searches" in result.err
    assert "Complete" not in result.err


def test_unverified_searches_are_named_among_many(site, scrape_http):
    names = surnames(25)
    rows = families(names, 3)

    @site.route("/results")
    def answer(request):
        found = [row for row in rows if row.last == request.get("last")]
        return page(results(request, found, total=request.get("last") != names[7]))

    result = scrape_http(site.add("/", page(form())), *each_name(names))

    [named] = [line for line in result.err.splitlines() if line.startswith("  ")]
    assert named.startswith("  unverified")
    assert names[7] in named


def test_a_split_says_what_it_proved(site, scrape_http):
    @site.route("/results")
    def answer(request):
        found = records(33)[int(request.get("from")) - 1 : int(request.get("to"))]
        is_cut = len(found) > 20
        notice = "<p>Only the first 20 matches are shown.</p>" * is_cut
        return page(notice + results(request, found[:20], total=not is_cut))

    url = site.add("/", page(form(field("From", "from") + field("To", "to"))))

    result = scrape_http(url, "--between", "From,To=1..33")

    assert (result.code, len(result.tokens)) == (0, 33)
    assert "every record that it showed, none of them is capped, and each part agrees" in result.err
