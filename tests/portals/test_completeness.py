"""Sites that lose or spoil records without a word."""

from autoscrape.store.model import MISSING, Outcome
from tests.support import pages
from tests.support.pages import NONE_FOUND, field, form, link, listing, named, page, portal, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH, each_name
from tests.support.site import Response, redirect

ROWS = records(45)


def test_follows_a_next_that_is_only_an_icon(site, scrape, backend):
    icon = '<svg class="icon-chevron-right" width="16" height="16"><path d="M4 0l8 8-8 8"/></svg>'

    result = scrape(portal(site, ROWS, size=20, next_text=icon), *SMITH)

    result.assert_complete(ROWS)
    assert {request.page for request in site.requests("/results")} == {1, 2, 3}


def test_fewer_rows_than_the_stated_total_is_incomplete(site, scrape, backend):
    result = scrape(portal(site, ROWS, size=20, next_text=None), *SMITH)

    assert result.code == 3
    assert result.tokens == tokens(ROWS[:20])
    verdict = result.verdict
    assert (verdict.outcome, verdict.rows, verdict.stated) == (Outcome.INCOMPLETE, 20, 45)
    assert "20 of 45" in result.err


def test_a_clean_end_with_no_total_is_unverified_and_says_so(site, scrape_http):
    result = scrape_http(portal(site, ROWS, total=False), *SMITH)

    assert result.code == 0
    assert result.tokens == tokens(ROWS)
    assert (result.verdict.outcome, result.verdict.stated) == (Outcome.UNVERIFIED, None)
    assert "unverified" in result.err


def test_retries_a_stray_none_found_in_the_middle(site, scrape, backend):
    hiccups = [page(NONE_FOUND)]

    @site.route("/results")
    def results(request):
        return hiccups.pop() if hiccups and request.page == 3 else listing(request, ROWS)

    result = scrape(site.add("/", page(form())), *SMITH)

    result.assert_complete(ROWS)
    assert not hiccups
    assert not any("No records found" in html for html in result.html())


def _reshuffled(rows):
    """Two rows tied across the first page break change places with their neighbours."""
    return rows[:8] + rows[10:12] + rows[8:10] + rows[12:]


def test_another_pass_finds_rows_that_a_reshuffle_hid(site, scrape, backend):
    rows, orders = ROWS[:25], [_reshuffled(ROWS[:25])]

    @site.route("/results")
    def results(request):
        return listing(request, orders.pop() if orders and request.page == 2 else rows)

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 0
    assert set(result.tokens) == set(tokens(rows))
    assert (result.verdict.outcome, result.verdict.rows) == (Outcome.COMPLETE, 25)
    assert [request.page for request in site.requests("/results")].count(2) >= 2


def test_repeated_rows_do_not_count_towards_the_total(site, scrape, backend):
    rows = ROWS[:25]

    @site.route("/results")
    def results(request):
        return listing(request, _reshuffled(rows) if request.page == 2 else rows)

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 3
    verdict = result.verdict
    assert (verdict.outcome, verdict.rows, verdict.stated) == (Outcome.INCOMPLETE, 23, 25)


def test_rows_of_a_page_that_dropped_the_filter_are_not_matches(site, scrape, backend):
    smiths, others = records(25), records(40, "Adams", start=100)

    @site.route("/results")
    def results(request):
        return listing(request, smiths if request.page < 3 else others + smiths)

    result = scrape(site.add("/", page(form())), *SMITH)

    assert result.code == 3
    assert result.verdict.outcome in MISSING
    assert result.tokens == tokens(smiths[:20])


def test_a_date_that_the_site_ignored_is_noticed(site, scrape, backend):
    site.route("/results")(lambda request: listing(request, ROWS[:20]))
    url = site.add("/", page(form(field("Filed from", "from") + field("Filed to", "to"))))

    result = scrape(url, "--fill", "Filed from=2020-03-01", "--fill", "Filed to=2020-03-31")

    assert "2020" in site.requests("/results")[0].get("from")
    assert result.code == 3
    assert result.verdict.outcome in MISSING


def test_tells_none_one_and_many_apart(site, scrape, backend):
    [single], many = records(1, "Okafor", start=50), records(3)

    @site.route("/results")
    def results(request):
        found = named(request, [single, *many])
        return redirect("/licence/50") if found == [single] else listing(request, found)

    site.add("/licence/50", page(pages.detail(single)))

    result = scrape(site.add("/", page(form())), *each_name(["Nobody", "Okafor", "Smith"]))

    assert result.code == 0
    none, one, several = result.verdicts
    assert none.outcome == Outcome.EMPTY
    assert one.outcome in (Outcome.COMPLETE, Outcome.UNVERIFIED)
    assert (one.rows, several.rows, several.outcome) == (1, 3, Outcome.COMPLETE)
    assert result.detail_tokens == [single.detail_token]
    assert result.tokens == tokens(many)


def _with_details(site, rows):
    for row in rows:
        download = link(f"/files/{row.number}.pdf", "Filing (PDF)")
        site.add(f"/licence/{row.number}", page(pages.detail(row, download)))
        site.add(f"/files/{row.number}.pdf", pages.attachment(row.pdf))
    return portal(site, rows, size=3, cell=lambda row: link(f"/licence/{row.number}", "Details"))


def test_ties_each_detail_and_its_document_to_their_row(site, scrape, backend):
    rows = ROWS[:5]

    result = scrape(_with_details(site, rows), *SMITH, "--result-page-links", "Details")

    result.assert_complete(rows)
    details, documents = result.pages("detail"), result.pages("document")
    assert [(saved.position, saved.row.number) for saved in details] == [
        (1, 1), (1, 2), (1, 3), (2, 1), (2, 2)
    ]  # fmt: skip
    for row, detail, document in zip(rows, details, documents, strict=True):
        assert row.detail_token in detail.path.read_text()
        assert document.path.read_bytes() == row.pdf
        assert row.token in detail.row.text
        assert row.token in document.row.text


def test_a_missing_detail_makes_the_run_partial(site, scrape_http):
    url = _with_details(site, ROWS[:3])
    site.add("/licence/2", Response(page("<p>Not found</p>"), 404))

    result = scrape_http(url, *SMITH, "--result-page-links", "Details")

    assert result.code == 3
    assert result.detail_tokens == [ROWS[0].detail_token, ROWS[2].detail_token]
    assert "/licence/2" in result.err


def test_equal_rows_on_one_page_are_no_false_alarm(site, scrape_http):
    rows = [*ROWS[:4], ROWS[3], *ROWS[4:7]]
    site.add("/results", page(pages.showing(rows, 1) + table(rows)))

    scrape_http(site.add("/", page(form())), *SMITH).assert_complete(rows)


def test_a_detail_page_with_a_list_of_its_own_is_followed_to_its_end(site, scrape, backend):
    rows, entries = records(2), records(14, "Clerk", 500)
    site.route("/file")(
        lambda r: page(pages.detail(rows[int(r.get("n")) - 1], pages.results(r, entries)))
    )
    url = pages.portal(site, rows, cell=lambda row: pages.link(f"/file?n={row.number}", "View"))

    result = scrape(url, *SMITH, "--result-page-links", "View")

    assert (result.code, result.tokens) == (0, tokens(rows + entries + entries))
