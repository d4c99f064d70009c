import math
from collections import Counter
from dataclasses import replace

import pytest

from autoscrape.jobs.sweep.survey import Choice, Survey
from tests.support.pages import NONE_FOUND, field, form, page, results, select
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(143)
CITIES = sorted({row.city for row in ROWS})
FIRSTS = sorted({row.first for row in ROWS})[:4]
ROWS = [row for row in ROWS if row.first in FIRSTS]
SAMPLE = math.ceil(math.log2(len(CITIES) * len(FIRSTS)))
DATES = field("Filed from", "from", 'type="date"') + field("Filed to", "to", 'type="date"')
OBJECTION = '<p class="error">Please select a city.</p>'


def lists(blank="All"):
    start = {"": blank} if blank else {}
    return (
        select("City", "city", start | {city: city for city in CITIES})
        + select("First name", "first", start | {first: first for first in FIRSTS})
        + select("Sort by", "sort", {"name": "Name", "day": "Day"})
    )


def register(site, fields=None, *, rows=ROWS, cap=None, notice=False, total=False, veto=None):
    @site.route("/results")
    def answer(request):
        if veto and (said := veto(request)):
            return page(said)
        found = [
            row
            for row in rows
            if request.get("city") in ("", row.city)
            and request.get("first") in ("", row.first)
            and (row.city != "Closed" or request.get("closed"))
            and row.last.lower().startswith(request.get("last").lower())
            and request.get("from") <= str(row.filed) <= (request.get("to") or "9")
        ]
        said = f"<p>Only the first {cap} matches are shown.</p>" * (notice and len(found) > cap)
        return page(said + results(request, found[:cap], size=200, total=total))

    return site.add("/", page(form(lists() if fields is None else fields)))


def queries(site):
    return [str(request.fields) for request in site.requests("/results")]


def assert_everything(result, site, rows=ROWS):
    assert result.code == 0, result.err
    assert set(result.tokens) == set(tokens(rows))
    assert max(Counter(queries(site)).values()) == 1


def test_a_default_query_with_everything_needs_only_a_sample(site, scrape_http):
    result = scrape_http(register(site), "--exhaust")
    assert_everything(result, site)
    assert 1 < len(queries(site)) <= 1 + SAMPLE
    assert result.tasks("exhaust")[0].verdict.outcome == "unverified"


def test_a_total_under_all_options_needs_no_sample(site, scrape_http):
    result = scrape_http(register(site, rows=ROWS[:43], total=True), "--exhaust")
    assert_everything(result, site, ROWS[:43])
    assert len(queries(site)) == 1


def test_a_default_that_hides_some_records_is_widened(site, scrape_http):
    fields = lists().replace('value="Ashby"', 'value="Ashby" selected')
    assert_everything(scrape_http(register(site, fields), "--exhaust", "--yes"), site)
    assert len(queries(site)) <= 1 + SAMPLE


@pytest.mark.parametrize(("notice", "total"), [(True, False), (False, False), (False, True)])
def test_only_capped_queries_are_narrowed(site, scrape_http, notice, total):
    url = register(site, cap=10, notice=notice, total=total)
    assert_everything(scrape_http(url, "--exhaust", "--yes"), site)
    assert len(queries(site)) < len(CITIES) * len(FIRSTS)


@pytest.mark.parametrize("needed", [["city"], ["first"], ["city", "first"]])
@pytest.mark.parametrize("answer", [OBJECTION, NONE_FOUND])
def test_a_form_with_no_default_query_is_gone_through(site, scrape_http, needed, answer):
    url = register(site, lists("Select"), veto=lambda r: not all(map(r.get, needed)) and answer)
    assert_everything(scrape_http(url, "--exhaust", "--yes"), site)


def test_one_record_behind_a_checkbox_is_found(site, scrape_http):
    rows = [*ROWS, replace(records(1, start=900)[0], city="Closed")]
    url = register(site, lists() + field("Include closed", "closed", 'type="checkbox"'), rows=rows)
    assert_everything(scrape_http(url, "--exhaust", "--yes"), site, rows)


def test_fields_with_no_any_option_are_multiplied(site, scrape_http):
    assert_everything(scrape_http(register(site, lists(None)), "--exhaust", "--yes"), site)
    assert len(queries(site)) == len(CITIES) * len(FIRSTS)


@pytest.mark.parametrize(("notice", "total"), [(True, False), (False, False), (False, True)])
def test_dates_narrow_what_choices_cannot(site, scrape_http, notice, total):
    url = register(site, DATES, cap=25, notice=notice, total=total)
    assert_everything(scrape_http(url, "--exhaust", "--yes"), site)


def test_a_text_field_narrows_what_nothing_else_can(site, scrape_http):
    rows = records(15, "Adams") + records(15, "Ångström", 101)
    url = register(site, field("Last name", "last"), rows=rows, cap=20, notice=True)
    assert_everything(scrape_http(url, "--exhaust", "--yes"), site, rows)


def test_without_consent_the_rest_waits(site, scrape_http, cli):
    result = scrape_http(register(site, cap=20, notice=True), "--exhaust")
    assert result.code == 3
    assert "28 searches" in result.err and "MB" in result.err and "--yes" in result.err
    assert len(queries(site)) == 1
    assert set(cli("retry", "out", "--yes").tokens) == set(tokens(ROWS))


@pytest.mark.parametrize("answer", [True, False])
def test_the_user_is_asked_once(site, scrape_http, monkeypatch, answer):
    asked = []
    monkeypatch.setattr(
        "autoscrape.cli.progress.Progress.ask", lambda _, text: asked.append(text) or answer
    )
    result = scrape_http(register(site, lists(None)), "--exhaust")
    assert (result.code, len(asked)) == (0 if answer else 3, 1)


def test_a_required_text_field_is_named_and_can_be_filled(site, scrape_http):
    url = register(site, field("Last name", "last", "required") + lists())
    result = scrape_http(url, "--exhaust")
    assert (result.code, queries(site)) == (2, [])
    assert '--fill "Last name=' in result.err
    assert_everything(scrape_http(url, "--exhaust", "--fill", "Last name=Smith"), site)


@pytest.mark.parametrize("answer", ['<p class="error">A name is required.</p>', NONE_FOUND])
def test_text_that_only_the_server_requires_is_named_too(site, scrape_http, answer):
    url = register(site, field("Last name", "last") + lists(), veto=lambda request: answer)
    result = scrape_http(url, "--exhaust", "--yes")
    assert result.code == 3
    assert 'may need text in "Last name"' in result.err


def test_a_form_that_acts_is_never_picked(site, scrape_http):
    fields = field("Your email", "email") + lists() + "<textarea name=message></textarea>"
    contact = f'<form action="/send" method="post">{fields}<button>Send message</button></form>'
    assert scrape_http(site.add("/", page(contact)), "--exhaust", "--yes").code == 1
    assert not site.requests("/send")


def test_a_dry_run_says_what_would_be_tried(site, scrape_http):
    result = scrape_http(register(site), "--exhaust", "--dry-run")
    assert f"a sample of {SAMPLE} of the 28 combinations" in result.out
    assert not queries(site)


@pytest.mark.parametrize("seed", "abc")
def test_the_sample_is_spread_over_every_list(seed):
    survey = Survey([Choice(name, 20, None, None, False) for name in "xyz"], [], [], [], "", [])
    sample = survey.sample(seed)
    assert len(sample) == math.ceil(math.log2(20**3))
    for column in zip(*sample, strict=True):
        assert sorted(int(place * len(sample)) for place in column) == list(range(len(sample)))


def test_a_sample_of_empty_answers_does_not_clear_a_list_with_no_all(site, scrape_http):
    rows = [row for row in ROWS if (row.city, row.first) == (CITIES[0], FIRSTS[0])]
    rows += [replace(ROWS[0], number=900, city=CITIES[5], first=FIRSTS[2])]

    result = scrape_http(register(site, lists(None), rows=rows), "--exhaust", "--yes")

    assert set(result.tokens) == set(tokens(rows))


@pytest.mark.parametrize("backend_name", ["requests", "selenium"])
def test_dates_that_the_form_comes_with_are_cleared(site, scrape, backend_name):
    preset = field("Filed from", "from", 'type="date" value="2020-12-01"')

    result = scrape(register(site, preset, total=True), "--exhaust", "--backend", backend_name)

    assert result.tokens == tokens(ROWS)


def test_a_sample_that_comes_only_with_a_retry_is_heeded(site, scrape_http, cli, monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    closed = [replace(row, city="Closed") for row in records(30, start=900)]
    box = field("Include closed", "closed", 'type="checkbox"')
    url = register(site, lists() + box, rows=ROWS + closed)
    answer = site.routes["/results"]
    site.routes["/results"] = lambda request: (
        Response("Down", 500)
        if any(map(request.get, ("closed", "city", "first")))
        else answer(request)
    )
    assert scrape_http(url, "--exhaust").code == 3
    site.routes["/results"] = answer

    result = cli("retry", "out")

    assert result.code == 3
    assert "the sample brought records that the default query lacks" in result.err
