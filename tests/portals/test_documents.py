"""Documents that are not simply a link to a file."""

import pytest

from autoscrape.store.model import MISSING
from tests.support import pages
from tests.support.pages import attachment, form, link, page, portal, script
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response, redirect

ROWS = records(4)
PDFS = [row.pdf for row in ROWS]
OPEN = (*SMITH, "--result-page-links", "Open")

BLOB = """async function save(id) {
  const reply = await fetch("/filing", {method: "POST", body: new URLSearchParams({id})});
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), {href, download: "filing.pdf"}).click();
}"""
OPENERS = {
    "post": """<form action="/filing" method="post"><input type="hidden" name="id" value="{}">
        <button>Open</button></form>""",
    "script": '<button onclick="save({})">Open</button>',
}


def _assert_tied_to_rows(result):
    result.assert_complete(ROWS)
    assert result.documents == PDFS
    for row, saved in zip(ROWS, result.pages("document"), strict=True):
        assert row.token in saved.row.text


@pytest.mark.parametrize("kind", OPENERS)
def test_keeps_the_exact_bytes_of_a_document_with_no_address(site, scrape, backend, kind):
    @site.route("/results")
    def results(request):
        listed = pages.results(request, ROWS, cell=lambda row: OPENERS[kind].format(row.number))
        return page(listed + script(BLOB))

    site.route("/filing")(lambda request: attachment(PDFS[int(request.get("id")) - 1]))

    _assert_tied_to_rows(scrape(site.add("/", page(form())), *OPEN))

    sent = [(request.method, request.get("id")) for request in site.requests("/filing")]
    assert sent == [("POST", str(row.number)) for row in ROWS]


def test_fetches_the_last_chosen_document_before_choosing_another(site, scrape, backend):
    @site.route("/choose")
    def choose(request):
        row = request.session["chosen"] = ROWS[int(request.get("id")) - 1]
        return page(pages.detail(row, link("/current.pdf", "Open the PDF")))

    @site.route("/current.pdf")
    def current(request):
        chosen = request.session.get("chosen")
        return attachment(chosen.pdf) if chosen else Response(page("Choose a filing."), 403)

    url = portal(site, ROWS, cell=lambda row: link(f"/choose?id={row.number}", "Open"))

    _assert_tied_to_rows(scrape(url, *OPEN))

    assert all(request.cookies for request in site.requests("/current.pdf"))


def test_judges_a_document_by_its_content_and_reports_a_false_one(site, scrape, backend):
    paths = {1: "/get.ashx", 2: "/filing-2.pdf"}
    site.add(paths[1], Response(PDFS[0], type="application/octet-stream"))
    site.add(paths[2], page("<p>The archive cannot show this file.</p>"))
    url = portal(site, ROWS[:2], cell=lambda row: link(paths[row.number], "Open"))

    result = scrape(url, *OPEN)

    assert result.documents == PDFS[:1]
    assert [path.suffix for path in (result.folder / "downloads").iterdir()] == [".pdf"]
    assert result.code == 3
    [missing] = [task for task in result.tasks("detail") if task.verdict.outcome in MISSING]
    assert "PDF" in missing.verdict.reason.upper()
    assert "filing-2.pdf" in result.err


def test_documents_of_one_name_do_not_overwrite_each_other(site, scrape, backend):
    for row in ROWS:
        site.add(f"/filing/{row.number}", attachment(row.pdf, "document.pdf"))
    url = portal(site, ROWS, cell=lambda row: link(f"/filing/{row.number}", "Open"))

    result = scrape(url, *OPEN, "--keep-filename")

    _assert_tied_to_rows(result)
    assert [saved.name for saved in result.pages("document")] == ["document.pdf"] * 4


def _with_certificates(site, in_row):
    def certificate(number):
        return link(f"/certificate?id={number}", "Open PDF")

    def cell(row):
        return link(f"/record?id={row.number}", "Open") + " " + certificate(row.number) * in_row

    site.route("/results")(lambda request: page(pages.results(request, ROWS, cell=cell)))
    site.route("/record")(
        lambda request: page(
            f"<p><b>Number:</b> {request.get('id')}<p>{certificate(request.get('id'))}"
        )
    )
    return site.add("/", page(form()))


def test_a_document_that_a_row_and_its_page_both_offer_is_fetched_once(site, scrape_http):
    site.route("/certificate")(lambda request: attachment(PDFS[int(request.get("id")) - 1]))
    _assert_tied_to_rows(scrape_http(_with_certificates(site, in_row=True), *OPEN))
    assert len(site.requests("/certificate")) == len(ROWS)


def test_a_document_that_leads_back_to_the_results_is_missing(site, scrape_http):
    site.route("/certificate")(
        lambda request: page(pages.results(request, ROWS, cell=lambda _: "Open"))
    )
    result = scrape_http(_with_certificates(site, in_row=False), *OPEN)
    assert result.code == 3
    assert len(result.pages("detail")) == len(ROWS)


def test_a_row_that_is_sent_back_to_its_list_is_missing(site, scrape_http):
    @site.route("/")
    def listed(request):
        shown = pages.results(request, records(14), cell=lambda r: link(f"/{r.number}", "Open"))
        return page(shown)

    for number in range(1, 15):
        site.add(f"/{number}", page(f"<p><b>Number:</b> {number}<p><b>Fee:</b> ${number}"))
    site.route("/13")(lambda request: redirect("/"))
    result = scrape_http(site.url + "/", "--result-page-links", "Open")
    assert (result.code, len(result.pages("detail"))) == (3, 13)
