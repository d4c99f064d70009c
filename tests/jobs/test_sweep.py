from collections import Counter

import pytest

from autoscrape.jobs.sweep import unrolling
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from tests.support.pages import field, form, listing, page, portal, select
from tests.support.records import records, tokens
from tests.support.site import Response

ROWS = records(3, "Adams") + records(12, "Brown", 101) + records(1, "Diaz", 201)
COURTS = {"Kent": ["Civil", "Probate"], "Essex": ["Family"], "Orange": ["Civil", "Land", "Tax"]}


def sent(site, *names):
    firsts = (request for request in site.requests("/results") if request.page == 1)
    return [tuple(request.get(name) for name in names) for request in firsts]


def two_fields(site, second=None, answer=lambda request: listing(request, [])):
    site.route("/results")(answer)
    return site.add("/", page(form(field("Last name", "last") + (second or field("City", "city")))))


def test_each_value_is_a_search_and_a_miss_is_empty(site, scrape_http):
    result = scrape_http(portal(site, ROWS), "--each", "Last name={A..D}")
    assert result.code == 0
    assert result.tokens == tokens(ROWS)
    assert [v.outcome for v in result.verdicts] == ["complete", "complete", "empty", "complete"]
    assert "3 complete, 1 empty. 16 rows" in result.err


def test_several_sweeps_multiply_across_batches(site, scrape_http, monkeypatch):
    monkeypatch.setattr("autoscrape.jobs.sweep.unrolling.BATCH", 4)
    scrape_http(two_fields(site), "--each", "Last name={A..C}", "--each", "City={08..10}")
    expected = [(letter, code) for letter in "ABC" for code in ("08", "09", "10")]
    assert sent(site, "last", "city") == expected


def test_each_row_is_a_search_and_files_name_no_variables(site, scrape_http, tmp_path, monkeypatch):
    monkeypatch.setenv("PW", "hunter2")
    (tmp_path / "people.csv").write_text("last name;City\nLee;Ashby\n${PW};\n")
    scrape_http(two_fields(site), "--each-row", "people.csv")
    assert sent(site, "last", "city") == [("Lee", "Ashby"), ("${PW}", "")]


def test_a_list_is_swept_beside_a_fixed_field(site, scrape_http, tmp_path):
    (tmp_path / "names.txt").write_text("Lee, Ann\nKim\n")
    scrape_http(two_fields(site), "--each", "Last name=@names.txt", "--fill", "City=Ashby")
    assert sent(site, "last", "city") == [("Lee, Ann", "Ashby"), ("Kim", "Ashby")]


def test_a_heading_that_is_no_label_ends_the_run_at_once(site, scrape_http, tmp_path):
    (tmp_path / "people.csv").write_text("Last name,Remarks\nLee,a\nKim,b\n")
    result = scrape_http(two_fields(site), "--each-row", "people.csv")
    assert result.code == 1
    assert 'No field labelled "Remarks"' in result.err
    assert not sent(site)


def test_a_star_takes_every_real_option(site, scrape_http):
    options = {"": "-- Select --", "0": "All towns", "a": "All Saints", "b": "Avon", "c": "Avon"}
    scrape_http(two_fields(site, select("Town", "town", options)), "--each", "Town=*")
    assert sent(site, "town") == [("a",), ("b",), ("c",)]


def test_a_star_on_a_text_field_is_refused(site, scrape_http):
    result = scrape_http(two_fields(site), "--each", "City=*")
    assert result.code == 1
    assert "lists no options" in result.err


@pytest.mark.parametrize("reloads", [False, True])
def test_dependent_dropdowns_give_only_valid_pairs(site, scrape, reloads):
    fetches = """fetch('/courts?county=' + this.value).then(r => r.text())
        .then(html => document.getElementById('court').outerHTML = html)"""
    change = "location.search = 'county=' + this.value" if reloads else fetches

    @site.route("/courts")
    def courts(request):
        names = ["", *COURTS.get(request.get("county"), [])]
        return f"<select id=court name=court>{''.join(f'<option>{n}' for n in names)}</select>"

    @site.route("/")
    def home(request):
        county = select("County", "county", {"": "Choose"} | {name: name for name in COURTS})
        county = county.replace("<select", f'<select onchange="{change}"')
        chosen = f'value="{request.get("county")}"'
        county = county.replace(chosen, f"{chosen} selected")
        return page(form(f"{county}<p><label for=court>Court</label> {courts(request)}</p>"))

    site.route("/results")(lambda request: listing(request, []))
    result = scrape(site.url, "--each", "County=*", "--each", "Court=*", "--backend", "selenium")
    assert result.code == 0
    assert sent(site, "county", "court") == [(c, k) for c in COURTS for k in COURTS[c]]


def test_a_dry_run_lists_the_searches_and_sends_none(site, scrape_http):
    url = two_fields(site, select("Town", "town", {"": "Any", "a": "Ashby", "c": "Carver"}))
    result = scrape_http(url, "--each", "Town=*", "--each", "Last name={A,B}", "--dry-run")
    towns = ("Ashby", "Carver")
    assert result.out.splitlines() == [f"Town={t}, Last name={n}" for t in towns for n in "AB"]
    assert not sent(site)
    assert not result.folder.exists()


def test_millions_of_searches_are_counted_but_not_listed(site, scrape_http):
    url = two_fields(site, answer=lambda request: listing(request, ROWS[:3]))
    each = ("--each", "Last name={01..31}", "--each", "City={000000..109999}")
    result = scrape_http(url, *each, "--max-pages", "3")
    assert len(result.tasks()) < 2 * unrolling.BATCH
    assert "1 complete, 3,409,999 limited" in result.err


def interrupted_sweep(site, scrape_http, tmp_path, monkeypatch):
    """The site goes down after five of twelve searches, and comes back."""
    monkeypatch.setattr("autoscrape.jobs.sweep.unrolling.BATCH", 5)
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    (tmp_path / "names.txt").write_text("".join(f"Name{n}\n" for n in range(12)))
    url = two_fields(site)
    site.route("/results")(
        lambda request: listing(request, []) if len(sent(site)) <= 5 else Response("", 503)
    )
    assert scrape_http(url, "--each", "Last name=@names.txt").code == 3
    site.log.clear()
    return two_fields(site)


def test_the_same_command_finishes_a_sweep(site, scrape_http, tmp_path, monkeypatch):
    url = interrupted_sweep(site, scrape_http, tmp_path, monkeypatch)
    result = scrape_http(url, "--each", "Last name=@names.txt")
    assert result.code == 0
    assert Counter(sent(site, "last")) == {(f"Name{n}",): 1 for n in range(5, 12)}
    with Run.open(result.folder) as run:
        assert (run.number, run.counts().tasks["search", Outcome.EMPTY]) == (1, 12)


def test_a_retry_notices_an_edited_list(site, scrape_http, cli, tmp_path, monkeypatch):
    interrupted_sweep(site, scrape_http, tmp_path, monkeypatch)
    (tmp_path / "names.txt").write_text("".join(f"Name{n}\n" for n in range(1, 13)))
    result = cli("retry", "out")
    assert result.code == 2
    assert "has changed" in result.err
