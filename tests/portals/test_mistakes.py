"""What the user got wrong is said at once, and costs the site little."""

import pytest

from tests.support.pages import attachment, form, link, listing, page
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response


@pytest.mark.parametrize("status", [200, 422])
def test_a_validators_message_is_reported_and_not_retried(site, scrape_http, status):
    message = "Please enter at least 6 characters"
    site.add("/results", Response(page(f'<p class="error">{message}.</p>{form()}'), status))

    result = scrape_http(site.add("/", page(form())), *SMITH)

    assert result.code != 0
    assert message in result.verdict.reason
    assert len(site.requests("/results")) == 1


def test_an_invalid_token_is_no_mistake_of_the_users(site, scrape_http):
    rows, faults = records(3), [page('<p class="error">Invalid token.</p>')]
    site.route("/results")(lambda request: faults.pop() if faults else listing(request, rows))

    scrape_http(site.add("/", page(form())), *SMITH).assert_complete(rows)


@pytest.mark.parametrize(("match", "pages"), [([], 1), (["--form-match", "Search"], 30)])
def test_a_mistyped_label_downloads_nothing_and_soon_gives_up(site, scrape_http, match, pages):
    for number in range(60):
        site.add(f"/page/{number}", page(f"<p>Page {number}</p>"))
    site.add("/report", attachment(records(1)[0].pdf, "report.pdf"))
    targets = ["/minutes.pdf", "/report", *(f"/page/{number}" for number in range(60))]
    start = site.add("/", page(form() + "".join(link(to, "Read") for to in targets)))

    result = scrape_http(start, "--fill", "Surname=Smith", *match)

    assert (result.code, len(result.pages("crawl")), result.documents) == (1, pages, [])
    assert not site.requests("/minutes.pdf")
    assert 'Its fields are "Last name"' in result.err.partition("No records")[0]
