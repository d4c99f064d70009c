"""Answers that look like results and are not, and results in company that could mislead."""

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import field, form, link, page, results, script, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH
from tests.support.site import Response, redirect

ROWS = records(47)
NOTICES = "".join(
    f"<tr><td>{link(f'/n{n}', f'Hearing {n}')}<td>2003-11-{n:02}" for n in range(1, 13)
)
SIDEBAR = f"<table>{NOTICES}</table>Showing 12 of 112 notices"


def answering(site, answer, around="{}"):
    site.route("/results")(lambda request: answer(request))
    return site.add("/", page(around.format(form())))


def paged(request, rows=ROWS):
    """A page of rows and its Next, with no total."""
    return results(request, rows, total=False)


def test_a_sidebar_with_a_count_of_its_own_is_not_the_results(site, scrape_http):
    layout = f"<table><tr><td>{SIDEBAR}<td>{{}}</table>"
    url = answering(site, lambda r: page(layout.format(f"47 matches{paged(r)}")), layout)

    scrape_http(url, *SMITH).assert_complete(ROWS)


def test_records_of_loose_text_between_rules_are_counted(site, scrape_http):
    loose = "".join(f"<b>{r.name}</b><br>File {r.token}<br>{r.city}<hr>" for r in ROWS[:9])
    url = answering(site, lambda _: page(f"<p>9 matches</p>{loose}"))

    scrape_http(url, *SMITH).assert_complete(ROWS[:9])


def test_later_pages_need_no_header(site, scrape_http):
    def answer(request):
        html = results(request, ROWS[:21])
        return page(
            html.replace("<thead>", "<!--").replace("</thead>", "-->") if request.page > 1 else html
        )

    scrape_http(answering(site, answer), *SMITH).assert_complete(ROWS[:21])


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("Sorry, nobody of that name is known to us.", Outcome.EMPTY),
        ("Ez a név nem szerepel.", Outcome.EMPTY),
        ("The register cannot be searched at night.", Outcome.INCOMPLETE),
        ("Records may be out of date.", Outcome.INCOMPLETE),
        ("Smith is in good standing.", Outcome.UNVERIFIED),
        ("Licence 88213 is not suspended.", Outcome.UNVERIFIED),
    ],
)
def test_a_bare_sentence_is_a_miss_a_record_or_a_gap(site, scrape_http, words, outcome):
    result = scrape_http(answering(site, lambda _: page(f"<p>{words}</p>")), *SMITH)

    assert result.verdict.outcome == outcome
    assert words in result.verdict.reason
    assert len(result.pages("result")) == (outcome != Outcome.EMPTY)


def test_a_list_beside_a_miss_is_not_data(site, scrape_http):
    url = answering(site, lambda _: page(f"{pages.NONE_FOUND}<table>{NOTICES}</table>"))

    result = scrape_http(url, *SMITH)

    assert (result.verdict.outcome, result.pages("result")) == (Outcome.EMPTY, [])


@pytest.mark.parametrize(
    ("typed", "words", "was_there", "outcome"),
    [
        ("X", "No records found.", False, Outcome.EMPTY),
        ("A", "No records found.", False, Outcome.INCOMPLETE),
        ("123", "No records found.", False, Outcome.INCOMPLETE),
        ("A", "Sorry, nobody of that name is known to us.", True, Outcome.EMPTY),
        ("Smith", "Sorry, nobody of that name is known to us.", False, Outcome.INCOMPLETE),
        ("123", "That number is not in our register.", True, Outcome.EMPTY),
        ("%", "Expired licences are not shown.", True, Outcome.INCOMPLETE),
    ],
)
def test_a_side_list_is_not_data_however_little_was_typed(
    site, scrape_http, typed, words, was_there, outcome
):
    side = f"<table>{NOTICES}</table>"
    url = answering(site, lambda _: page(f"<p>{words}</p>{side}"), "{}" + side * was_there)

    result = scrape_http(url, "--fill", f"Last name={typed}")

    assert (result.verdict.outcome, result.html()) == (outcome, [])
    assert words in result.verdict.reason
    assert (words in "".join(result.html("form"))) == (outcome == Outcome.INCOMPLETE)


@pytest.mark.parametrize("typed", ["S", "Smith"])
def test_a_miss_in_one_section_leaves_the_rows_of_another(site, scrape_http, typed):
    cards = "".join(f"<li><b>{row.name}</b> <i>{row.token}</i>" for row in ROWS[:6])
    body = f"<h2>Firms</h2>{pages.NONE_FOUND}<h2>People</h2><ul>{cards}</ul>"

    result = scrape_http(answering(site, lambda _: page(body)), "--fill", f"Last name={typed}")

    assert (result.code, result.tokens) == (0, tokens(ROWS[:6]))


@pytest.mark.parametrize(("number", "mark"), [(3, ROWS[26].token), (5, "2020-"), (2, "<p><a")])
def test_a_total_does_not_hide_that_a_page_broke_off(site, scrape_http, monkeypatch, number, mark):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0, 0, 0))

    def answer(request):
        html = page(results(request, ROWS))
        return html[: html.rindex(mark)] if request.page == number else html

    verdict = scrape_http(answering(site, answer), *SMITH).verdict

    assert (verdict.outcome, verdict.code) == (Outcome.INCOMPLETE, "cut_off")
    assert verdict.reason.endswith(f"page={number} broke off before its end.")


def test_later_pages_that_are_fragments_have_not_broken_off(site, scrape_http):
    url = answering(site, lambda r: page(paged(r)) if r.page == 1 else paged(r))

    result = scrape_http(url, *SMITH)

    assert (result.code, result.tokens) == (0, tokens(ROWS))


@pytest.mark.parametrize("words", ["Show all", "View all results »", "Alle Treffer anzeigen"])
def test_a_shortened_list_is_shown_whole(site, scrape_http, words):
    def answer(request):
        short = table(ROWS[:10]) + link(request.url(all=1), words)
        return page(table(ROWS) if request.get("all") else short)

    assert scrape_http(answering(site, answer), *SMITH).tokens == tokens(ROWS)


def test_show_all_may_lead_to_a_first_page_of_several(site, scrape_http):
    def answer(request):
        if not request.get("all"):
            return page(table(ROWS[:5]) + link(request.url(all=1), "Show all"))
        numbers = " ".join(link(request.url(page=n), n) for n in range(1, 6))
        return page(f"{table(pages.on_page(ROWS, request.page))}<p>{numbers}</p>")

    assert scrape_http(answering(site, answer), *SMITH).tokens == tokens(ROWS)


def test_details_belong_to_the_rows_of_the_whole_list(site, scrape_http, cli):
    rows, faults = ROWS[:15], {"/d/2": Response("", 404)}

    def cell(row):
        return link(f"/d/{row.number}", "Details")

    def answer(request):
        short = table(rows[-5:], cell) + link(request.url(all=1), "Show all")
        return page("<p>15 matches</p>" + (table(rows, cell) if request.get("all") else short))

    @site.route("/d/*")
    def detail(request):
        return faults.pop(request.path, None) or page(pages.detail(rows[int(request.path[3:]) - 1]))

    assert scrape_http(answering(site, answer), *SMITH, "--result-page-links", "Details").code == 3
    result = cli("retry", "out")

    result.assert_complete(rows)
    tied = {saved.row.number: saved.url for saved in result.pages("detail")}
    assert tied == {row.number: f"{site.url}/d/{row.number}" for row in rows}


def test_a_show_all_that_drops_the_search_is_left_alone(site, scrape_http):
    url = answering(site, lambda _: page(table(ROWS[:10]) + link("/results?all=1", "Show all")))

    assert scrape_http(url, *SMITH).tokens == tokens(ROWS[:10])
    assert len(site.requests("/results")) == 1


@pytest.mark.parametrize(
    "third",
    [
        Response("<h1>Not Found</h1>", status=404),
        redirect("/"),
        page("<b>Warning</b>: mysql_query() failed in <b>list.php</b> on line <b>8</b>"),
        page("<p>Our staff are looking into it.</p>"),
    ],
    ids=["404", "the form", "a crash", "a remark"],
)
def test_a_broken_page_is_no_clean_end_though_no_total_is_stated(
    site, scrape_http, third, monkeypatch
):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0, 0, 0))
    url = answering(site, lambda request: third if request.page == 3 else page(paged(request)))

    result = scrape_http(url, *SMITH)

    assert (result.code, result.verdict.outcome) == (3, Outcome.INCOMPLETE)
    assert result.tokens == tokens(ROWS[:20])


@pytest.mark.parametrize("later", [ROWS[1:], records(1, start=99) + ROWS], ids=["fewer", "more"])
def test_no_record_is_lost_when_the_list_changes_while_paging(site, scrape_http, later):
    def answer(request):
        return pages.listing(request, later if len(site.requests("/results")) > 2 else ROWS)

    assert set(scrape_http(answering(site, answer), *SMITH).tokens) == set(tokens(ROWS + later))


def test_a_search_that_opens_on_a_later_page_goes_back_to_the_first(site, scrape_http):
    def answer(request):
        number = int(request.get("page") or 4)
        turns = [(number - 1, "Previous"), (number + 1, "Next")]
        pager = " ".join(link(request.url(page=n), text) for n, text in turns if 0 < n < 6)
        return page(pages.showing(ROWS, number) + table(pages.on_page(ROWS, number)) + pager)

    scrape_http(answering(site, answer), *SMITH).assert_complete(ROWS)


def test_a_drop_down_of_pages_is_worked(site, scrape):
    def answer(request):
        options = "".join(f"<option {'selected' * (n == request.page)}>{n}" for n in range(1, 6))
        menu = f"""<select onchange="location = '/results?page=' + value">{options}</select>"""
        return page(f"{results(request, ROWS, next_text='')}Jump to page {menu}")

    scrape(answering(site, answer), *SMITH).assert_complete(ROWS)


def test_a_script_that_fails_on_its_data_leaves_no_miss_behind(site, scrape, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    site.add("/rows", Response('{"error": "timeout"}', type="application/json"))
    code = """document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      said.textContent = (await (await fetch("/rows")).json()).rows.length + " results";
    }"""

    result = scrape(
        site.add("/", page(f'{form()}<p id="said">0 results</p>{script(code)}')), *SMITH
    )

    assert (result.code, result.verdict.outcome) == (3, Outcome.FAILED)


def test_a_prefix_that_the_site_ignores_is_not_lengthened_for_ever(site, scrape_http):
    url = answering(site, lambda _: page(f"<p>47 records found</p>{table(ROWS[:10])}"))

    result = scrape_http(url, "--fill", "Last name=%")

    assert result.code == 3
    assert max(len(request.get("last")) for request in site.requests("/results")) == 2


def test_the_halves_of_a_range_overlap_where_its_ends_may_be_left_out(site, scrape_http):
    @site.route("/results")
    def answer(request):
        found = [row for row in ROWS if request.get("a") < str(row.filed) < request.get("b")]
        return page(
            f"<p>{len(found)} found. Only the first 5 are shown.</p>{table(found[:5])}"
            if len(found) > 5
            else results(request, found)
        )

    dates = field("Filed after", "a", 'type="date"') + field("Filed before", "b", 'type="date"')
    between = "Filed after,Filed before=2019-12-31..2021-01-01"

    result = scrape_http(site.add("/", page(form(dates))), "--between", between)

    assert (result.code, set(result.tokens)) == (0, set(tokens(ROWS)))


@pytest.mark.parametrize(("first", "code"), [("People (9)", 3), ("All (9)", 0)])
def test_results_under_another_tab_are_named(site, scrape_http, first, code):
    tabs = f'<div class="tabs">{link("#a", first)} {link("#b", "Firms (4)")}</div>'

    result = scrape_http(answering(site, lambda _: page(tabs + table(ROWS[:9]))), *SMITH)

    assert (result.code, "Firms (4)" in result.err) == (code, code == 3)


def test_a_crawl_of_a_list_says_when_the_list_has_more(site, scrape_http):
    result = scrape_http(site.add("/", page(f"<p>47 records found</p>{table(ROWS[:10])}")))

    assert result.code == 3
    assert "47 records found" in result.err


def test_a_crawl_fetches_embedded_documents_and_those_that_a_script_opens(site, scrape_http):
    for row in ROWS[:2]:
        site.add(f"/{row.number}.pdf", pages.attachment(row.pdf))
    body = '<embed src="/1.pdf">' + link("javascript:window.open('/2.pdf')", "Minutes")

    assert set(scrape_http(site.add("/", page(body))).documents) == {r.pdf for r in ROWS[:2]}


@pytest.mark.parametrize(
    "options",
    [
        ("--fill", "Last name=Lee", "--fill", "Last name=Kim"),
        ("--fill", "Last name={A..C}"),
    ],
)
def test_a_fill_that_was_meant_as_a_sweep_points_to_each(site, scrape_http, options):
    result = scrape_http(pages.portal(site, ROWS), *options)

    assert (result.code, site.requests("/results")) == (2, [])
    assert "--each" in result.err


def test_an_export_never_replaces_the_list_of_searches(site, scrape_http, tmp_path):
    (tmp_path / "names.csv").write_text("Last name\nSmith\n")

    result = scrape_http(
        pages.portal(site, ROWS), "--each-row", "names.csv", "--export", "names.csv"
    )

    assert result.code == 2
    assert (tmp_path / "names.csv").read_text() == "Last name\nSmith\n"


def test_a_table_with_only_its_header_is_a_miss(site, scrape_http):
    site.route("/")(lambda r: page(form(action="/") + table([] if r.get("last") else ROWS[:9])))

    assert scrape_http(site.url, *SMITH).verdict.outcome == Outcome.EMPTY


def test_a_bare_count_above_the_list_is_its_total(site, scrape_http):
    url = answering(site, lambda request: page(f"<p>47 licences</p>{paged(request)}"))

    scrape_http(url, *SMITH).assert_complete(ROWS)


def test_a_highlighted_part_of_a_word_stays_in_its_word(site, scrape_http, tmp_path):
    marked = table(records(6, "Smithson")).replace("Smith", "<mark>Smith</mark>")

    scrape_http(answering(site, lambda _: page(marked)), *SMITH, "--export", "rows.csv")

    assert (tmp_path / "rows.csv").read_text().count('"Smithson, ') == 6
