"""Each option of a search changes what is sent or saved."""

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import field, form, link, links, listing, page, portal, select
from tests.support.records import records, tokens
from tests.support.searches import SMITH

ROWS = records(35)
TWO_BUTTONS = """<button name="in" value="current">Search</button>
    <button name="in" value="old">Archive</button>"""


def _search_page(site, body):
    site.route("/results")(lambda request: listing(request, ROWS[:5]))
    return site.add("/", page(body))


def test_form_match_crawls_to_its_form_and_stops_there(site, scrape_http):
    wrong = form(action="/wrong").replace("Licence search", "Staff directory")
    site.add("/lookup", page(wrong + form() + links("/beyond")))
    url = _search_page(site, wrong + links("/lookup"))

    result = scrape_http(url, "--form-match", "LICENCE SEARCH")

    result.assert_complete(ROWS[:5])
    assert site.paths() == ["/", "/lookup", "/results"]
    assert [saved.url for saved in result.pages("form")] == [site.url + "/lookup"]


def test_a_form_that_is_nowhere_ends_with_code_1(site, scrape_http):
    result = scrape_http(_search_page(site, form()), "--form-match", "Court records")

    assert result.code == 1
    assert "Court records" in result.err


def test_input_counts_the_visible_controls_of_each_kind(site, scrape, backend):
    fields = (
        '<input name="trap" style="display: none">'
        + field("First name", "first")
        + field("Last name", "last", 'type="search" value="old text"')
        + select("Status", "status", {"0": "Any", "1": "Active"})
        + field("Exact", "exact", 'type="checkbox" checked')
        + '<label><input type="radio" name="kind" value="firm" checked> Firm</label>'
        + '<label><input type="radio" name="kind" value="person"> Person</label>'
        + field("Since", "since", 'type="date"')
    )
    typed = r"i:1:Smith\, A:B,s:0:Active,c:0:no,r:0:1,d:0:1992-05-30"

    scrape(_search_page(site, form(fields)), "--input", typed)

    assert site.requests("/results")[0].fields == {
        "trap": "",
        "first": "",
        "last": "Smith, A:B",
        "status": "1",
        "kind": "person",
        "since": "1992-05-30",
    }


def test_enter_that_submits_the_form_is_not_followed_by_a_click(site, scrape):
    scrape(_search_page(site, form()), "--input", "i:0:Smith[:enter:]").assert_complete(ROWS[:5])

    assert len(site.requests("/results")) == 1


def test_a_semicolon_separates_searches_which_the_run_lists_first(site, scrape_http):
    result = scrape_http(portal(site, ROWS[:5]), "--input", "i:0:Smith;i:0:Nobody")

    assert [request.get("last") for request in site.requests("/results")][:2] == ["Smith", "Nobody"]
    assert [verdict.outcome for verdict in result.verdicts] == [Outcome.COMPLETE, Outcome.EMPTY]
    assert "Smith" in result.err


def test_submit_names_the_button(site, scrape_http):
    scrape_http(_search_page(site, form(button=TWO_BUTTONS)), *SMITH, "--submit", "archive")

    assert site.requests("/results")[0].get("in") == "old"


def test_an_xpath_names_the_button(site, scrape):
    url = _search_page(site, form(button=TWO_BUTTONS))

    scrape(url, *SMITH, "--form-submit-button-selector", "//button[@value='old']")

    assert site.requests("/results")[0].get("in") == "old"


def test_a_natural_click_lands_on_whatever_covers_the_button(site, scrape):
    covered = """<div style="position: relative; width: 90px"><button>Search</button>
        <div style="position: absolute; inset: 0" onmousedown="if (event.isTrusted) {
          document.forms[0].by.value = 'pointer'; document.forms[0].submit() }"></div></div>
        <input type="hidden" name="by" value="script">"""

    scrape(_search_page(site, form(button=covered)), *SMITH, "--form-submit-natural-click")

    assert [request.get("by") for request in site.requests("/results")] == ["pointer"]


def test_then_works_the_form_that_a_search_leads_to(site, scrape_http):
    years = select("Year", "year", {"20": "2020", "21": "2021"})
    site.add("/choose", page(form(years, button="<button>Show filings</button>")))
    url = _search_page(site, form(action="/choose"))

    result = scrape_http(url, *SMITH, "--then", "fill:Year=2021", "--then", "click:Show filings")

    result.assert_complete(ROWS[:5])
    assert site.requests("/results")[0].get("year") == "21"


def test_next_match_overrules_the_detected_pager(site, scrape_http):
    @site.route("/results")
    def results(request):
        listed = pages.results(request, ROWS, next_text="Further licences")
        return page(listed + link("/decoy?page=2", "Next"))

    url = site.add("/", page(form()))

    scrape_http(url, *SMITH, "--next-match", "further lic.*").assert_complete(ROWS)

    assert not site.requests("/decoy")


def test_formdepth_is_a_limit_of_the_users_own(site, scrape_http):
    result = scrape_http(portal(site, ROWS), *SMITH, "--formdepth", 1)

    assert result.code == 0
    assert result.tokens == tokens(ROWS[:20])
    assert result.verdict.outcome == Outcome.LIMITED
    assert [request.page for request in site.requests("/results")] == [1, 2]


def test_max_pages_limits_a_search_too(site, scrape_http):
    result = scrape_http(portal(site, ROWS), *SMITH, "--max-pages", 3)

    assert (result.code, result.verdict.outcome) == (0, Outcome.LIMITED)
    assert 2 <= len(result.pages("result")) <= 3


def test_form_submit_wait_follows_the_search(site, scrape_http):
    scrape_http(portal(site, ROWS[:15]), *SMITH, "--form-submit-wait", 0.5)

    first, second = site.requests("/results")
    assert second.at - first.at >= 0.5


def test_force_page_wait_follows_every_page(site, scrape_http):
    scrape_http(portal(site, ROWS[:25]), *SMITH, "--force-page-wait", 0.25)

    _, second, third = site.requests("/results")
    assert third.at - second.at >= 0.25
