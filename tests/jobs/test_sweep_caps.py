import json
import random
from dataclasses import replace
from datetime import date

import pytest

from autoscrape.text.phrases import plain
from tests.support.pages import detail, field, form, page, results, select
from tests.support.records import records, tokens

YEAR = ("--between", "Filed from,Filed to=2020-01-01..2020-12-31")
FIELDS = (
    field("Last name", "last")
    + field("Filed from", "from", 'type="date"')
    + field("Filed to", "to", 'type="date"')
    + select("City", "city", {"": "Any", "Ashby": "Ashby", "Carver": "Carver"})
)
NOTICES = ["total", "notice", "none", "cut total"]


def matches(request, row):
    name, typed = row.last.lower(), request.get("last").lower()
    return (
        name.startswith(typed)
        and request.get("city") in ("", row.city)
        and request.get("from") <= str(row.filed) <= (request.get("to") or "9")
    )


def capped(site, rows, notice, *, cap=50, match=matches, fields=FIELDS, jump=False, size=50):
    """Shows the first `cap` matches by name, and says so in one of four ways."""

    @site.route("/results")
    def answer(request):
        found = sorted((row for row in rows if match(request, row)), key=lambda row: row.last)
        if jump and len(found) == 1:
            return page(detail(found[0]) + found[0].token)
        cut = len(found) > cap
        said = {
            "total": f"<p>{len(found)} records found. Only the first {cap} are shown.</p>",
            "notice": f"<p>Only the first {cap} matches are shown. Narrow your search.</p>",
        }.get(notice, "")
        total = notice == "cut total" or (notice == "total" and not cut)
        return page(said * cut + results(request, found[:cap], size=size, total=total))

    return site.add("/", page(form(fields)))


def but_for(undated):
    def match(request, row):
        whole = (request.get("from"), request.get("to")) == ("2020-01-01", "2020-12-31")
        return whole if row in undated else matches(request, row)

    return match


def people(**counts):
    return [
        row
        for n, (last, count) in enumerate(counts.items())
        for row in records(count, last, 1 + 1000 * n)
    ]


def assert_has(result, rows):
    assert result.code == 0, result.err
    assert sorted(result.tokens) == sorted(tokens(rows))


@pytest.mark.parametrize("notice", NOTICES)
def test_a_capped_range_is_halved_until_every_record_is_in(site, scrape_http, notice):
    rows = records(230)
    result = scrape_http(capped(site, rows, notice), *YEAR, "--workers", "3")
    assert_has(result, rows)
    assert ("Complete: every search agrees" in result.err) == (notice == "total")


@pytest.mark.parametrize("notice", NOTICES)
def test_a_capped_prefix_is_lengthened(site, scrape_http, notice):
    rows = people(**{"Mason": 45, "Meyer": 30, "M'Baye": 2, "Müller": 3, "Nash": 4})
    assert_has(scrape_http(capped(site, rows, notice), "--each", "Last name={L..N}"), rows)


@pytest.mark.parametrize("seed", range(4))
def test_any_crowd_is_got_whole_or_called_incomplete(site, scrape_http, seed):
    chance = random.Random(seed)
    days = [date(2020, chance.randint(1, 12), chance.randint(1, 28)) for _ in range(12)]
    rows = [replace(row, filed=chance.choice(days)) for row in records(chance.randrange(90, 180))]
    result = scrape_http(capped(site, rows, NOTICES[seed], cap=20), *YEAR, "--cap", "20")
    if max(sum(row.filed == day for row in rows) for day in days) < 20:
        assert_has(result, rows)
    else:
        assert result.code == 3 or set(result.tokens) == set(tokens(rows))


def test_a_stated_cap_of_the_user_splits_any_count(site, scrape_http):
    rows = records(60)
    assert_has(scrape_http(capped(site, rows, "none", cap=37), *YEAR, "--cap", "37"), rows)


@pytest.mark.parametrize("notice", ["total", "none"])
def test_a_day_with_too_many_records_is_incomplete(site, scrape_http, notice):
    crowd = [replace(row, filed=date(2020, 5, 5)) for row in records(60, start=500)]
    result = scrape_http(capped(site, records(40) + crowd, notice), *YEAR)
    assert result.code == 3
    assert "incomplete: Filed from=2020-05-05, Filed to=2020-05-05" in result.err
    assert set(tokens(records(40))) <= set(result.tokens)


def test_a_range_over_a_stated_cap_is_halved_without_paging_through_it(site, scrape_http):
    rows = records(70)
    assert_has(scrape_http(capped(site, rows, "total", size=10), *YEAR), rows)
    ranges = [(request.get("from"), request.get("to")) for request in site.requests("/results")]
    assert ranges.count(("2020-01-01", "2020-12-31")) == 1


def test_it_is_paged_through_after_all_if_its_halves_fall_short(site, scrape_http):
    undated = records(5, "Mott", 900)
    rows = people(Adams=20, Zane=50) + undated
    result = scrape_http(capped(site, rows, "total", match=but_for(undated), size=10), *YEAR)
    assert result.code == 3
    assert set(result.tokens) == set(tokens(rows))


def test_a_crowded_day_is_split_by_the_prefix(site, scrape_http):
    rows = [replace(row, filed=date(2020, 1, 2)) for row in people(Mason=45, Meyer=30)]
    days = "Filed from,Filed to=2020-01-01..2020-01-04"
    url = capped(site, rows, "total")
    assert_has(scrape_http(url, "--between", days, "--each", "Last name={M}"), rows)


def test_records_that_no_slice_reaches_are_missed_aloud(site, scrape_http):
    undated = records(5, "Zane", 900)
    url = capped(site, records(70) + undated, "total", match=but_for(undated))
    result = scrape_http(url, *YEAR)
    assert result.code == 3
    assert "its parts hold 70 of 75 records" in result.err


def test_a_name_as_short_as_its_prefix_is_missed_aloud_and_kept(site, scrape_http, cli):
    rows = people(Lee=2, Leeds=30, Leek=30)
    result = scrape_http(capped(site, rows, "notice"), "--each", "Last name={Lee}")
    assert result.code == 3
    assert "no part shows" in result.err
    (result.folder / "row.hext").write_text("<tr><td:nth-child(1) @text:token /></tr>")
    lines = cli("extract", "out/row.hext", "out", "--format", "jsonl").out.splitlines()
    assert sorted(json.loads(line)["token"] for line in lines) == tokens(rows)


@pytest.mark.parametrize("option", ["--each", "--fill"])
def test_with_a_wildcard_the_short_name_is_searched_too(site, scrape_http, option):
    def match(request, row):
        typed, name = request.get("last").lower(), row.last.lower()
        return name.startswith(typed[:-1]) if typed.endswith("%") else name == typed

    rows = people(**{"Lee": 2, "Lee Kim": 2, "Leeds": 30, "Leek": 30})
    value = "{Lee}%" if option == "--each" else "Lee%"
    url = capped(site, rows, "total", match=match)
    assert_has(scrape_http(url, option, f"Last name={value}"), rows)


def test_a_password_that_ends_in_a_star_is_no_prefix(site, scrape_http):
    url = capped(site, records(60), "notice", fields=FIELDS + field("PIN", "pin"))
    result = scrape_http(url, "--fill", "PIN=hunter2*", "--submit", "Search")
    assert result.verdict.outcome == "incomplete"


def test_a_site_that_drops_accents_and_spaces_raises_no_alarm(site, scrape_http):
    def match(request, row):
        return plain(row.last).startswith(plain(request.get("last")).strip())

    rows = people(Mason=8, Mayer=8)
    url = capped(site, rows, "notice", cap=10, match=match)
    result = scrape_http(url, "--each", "Last name={M}")
    assert result.code == 0
    assert set(result.tokens) == set(tokens(rows))
    assert len(site.requests("/results")) < 200


def test_a_site_that_takes_only_letters_raises_no_alarm(site, scrape_http):
    rows = people(Mason=45, Meyer=30)
    url = capped(site, rows, "notice")
    answer = site.routes["/results"]
    objection = page('<p class="error">Invalid name: use letters only.</p>')
    site.route("/results")(lambda r: answer(r) if r.get("last").isalpha() else objection)
    assert_has(scrape_http(url, "--each", "Last name={M}"), rows)


def test_a_part_that_jumps_to_its_one_hit_counts(site, scrape_http):
    rows = people(Mabry=1, Mace=30, Madden=30)
    url = capped(site, rows, "total", jump=True)
    assert_has(scrape_http(url, "--each", "Last name={Ma}"), rows)


def test_amounts_between_two_whole_numbers_are_not_lost(site, scrape_http):
    rows = [replace(row, city=f"{row.number - 0.5:.2f}") for row in records(40)]
    fields = field("Least", "low") + field("Most", "high")

    def match(request, row):
        return int(request.get("low")) <= float(row.city) <= int(request.get("high"))

    url = capped(site, rows, "notice", cap=12, match=match, fields=fields)
    assert_has(scrape_http(url, "--between", "Least,Most=0..40"), rows)


def test_amounts_beside_a_range_of_years_do_not_stop_its_halving(site, scrape_http):
    rows = [replace(row, city=f"$1,{row.number:03}.50") for row in records(20)]
    fields = field("Least", "low") + field("Most", "high")

    def match(request, row):
        return int(request.get("low")) <= 2019 + row.number % 2 <= int(request.get("high"))

    url = capped(site, rows, "notice", cap=12, match=match, fields=fields)
    assert_has(scrape_http(url, "--between", "Least,Most=2019..2020"), rows)


def test_a_range_that_the_site_ignores_is_not_halved_for_ever(site, scrape_http):
    fields = field("Least", "low") + field("Most", "high")
    url = capped(site, records(60), "notice", fields=fields)
    assert scrape_http(url, "--between", "Least,Most=0..1000000").code == 3
    assert len(site.requests("/results")) == 3


@pytest.mark.parametrize("days", [366, 1])
def test_a_round_count_that_is_no_cap_raises_no_alarm(site, scrape_http, days):
    rows = [row if days > 1 else replace(row, filed=date(2020, 5, 5)) for row in records(20)]
    assert_has(scrape_http(capped(site, rows, "none"), *YEAR), rows)


def test_equal_counts_that_are_no_cap_raise_no_alarm(site, scrape_http):
    rows = people(Lamb=10, Lowe=10, Mason=10, Moss=10)
    assert_has(scrape_http(capped(site, rows, "none"), "--each", "Last name={L,M}"), rows)


def test_a_retry_of_searches_that_proved_capped_doubles_no_row(site, scrape_http, cli, tmp_path):
    url = capped(site, records(230), "none", cap=20, size=4)
    first = scrape_http(url, "--each", "City=*", "--export", "rows.csv")
    exported = (tmp_path / "rows.csv").read_text()

    assert (first.code, cli("retry", first.folder).code) == (3, 3)
    assert (tmp_path / "rows.csv").read_text() == exported


def test_equal_counts_that_cannot_be_probed_are_incomplete(site, scrape_http):
    result = scrape_http(capped(site, records(230), "none", cap=20), "--each", "City=*")
    assert result.code == 3
    assert result.err.count("seems to stop at 20 results") == 2


@pytest.mark.parametrize("notice", NOTICES[:2])
def test_a_site_that_takes_every_name_for_a_prefix_gives_no_false_alarm(site, scrape_http, notice):
    def match(request, row):
        return row.last.lower().startswith(request.get("last").lower().rstrip("%"))

    rows = people(Abel=27, Adams=33)

    result = scrape_http(capped(site, rows, notice, match=match), "--fill", "Last name=A%")

    assert result.code == 0, result.err
    assert sorted(result.tokens) == tokens(rows)


def test_a_name_with_more_records_than_the_cap_ends_on_advice(site, scrape_http):
    url = capped(site, people(Li=12), "notice", cap=10)
    result = scrape_http(url, "--each", "Last name={Li}")
    assert result.code == 3
    assert "more records may have this very value" in result.err
    assert "Narrow the search with --between" in result.err


def test_a_site_that_matches_anywhere_is_not_asked_what_cannot_be_there(site, scrape_http):
    rows = people(Cole=2, Jonas=6, Jones=6, Zoné=1)
    url = capped(site, rows, "notice", cap=10, match=lambda r, row: r.get("last") in row.last)
    result = scrape_http(url, "--each", "Last name={n,o}")
    assert (result.code, set(result.tokens)) == (0, set(tokens(rows)))
    sent = {request.get("last") for request in site.requests("/results")}
    assert {value for value in sent if len(value) > 2} == {"ona", "one", "oné"}


def test_a_word_in_every_row_is_no_proof_that_the_site_matches_anywhere(site, scrape_http):
    def match(request, row):
        return ("erdmann" if row.number % 2 else "ernst").startswith(request.get("last"))

    rows = people(Permit=12)
    url = capped(site, rows, "notice", cap=10, match=match)
    assert_has(scrape_http(url, "--each", "Last name={rd,er}"), rows)
