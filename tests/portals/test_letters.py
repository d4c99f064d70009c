"""Results behind an A-to-Z bar, and bars that have nothing to do with the results."""

import csv

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import field, form, link, page, results, script, select, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH
from tests.support.site import Response

LETTERS = "ABCDEFG"
ROWS = [*records(12, "Adams"), *records(23, "Baker", 20)]
ROWS += [*records(4, "Cole", 50), *records(9, "Gray", 60)]
EVERYONE = ("--fill", "Last name=%")
AS_IT_STANDS = ("--submit", "Search")  # which cannot be split
MARKS = {
    "bold": lambda letter, href: f"<b>{letter}</b>",
    "class": lambda letter, href: f'<a class="active" href="{href}">{letter}</a>',
    "no link": lambda letter, href: letter,
    "unmarked": lambda letter, href: link(href, letter),
}


def under(letter, rows=ROWS):
    return [row for row in rows if row.last[0] == letter]


def lettered(site, body, mark="bold"):
    @site.route("/results")
    def answer(request):
        current = request.get("letter") or "A"
        hrefs = {letter: request.url(letter=letter, page=1) for letter in LETTERS}
        bar = (
            MARKS[mark](letter, href) if letter == current else link(href, letter)
            for letter, href in hrefs.items()
        )
        return page(f"<div>{' | '.join(bar)}</div>{body(request, current)}")

    return site.add("/", page(form()))


@pytest.mark.parametrize("mark", MARKS)
def test_every_letter_is_fetched_and_checked_against_its_own_total(site, scrape_http, mark):
    url = lettered(site, lambda request, letter: results(request, under(letter)), mark)

    result = scrape_http(url, *EVERYONE, "--export", "all.csv")

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert {verdict.outcome for verdict in result.verdicts} == {Outcome.COMPLETE, Outcome.EMPTY}
    with (result.folder.parent / "all.csv").open(encoding="utf-8-sig") as file:
        assert [row["Licence"] for row in csv.DictReader(file)] == tokens(ROWS)


@pytest.mark.parametrize(("stated", "code"), [(48, 0), (50, 3)])
def test_a_total_of_all_letters_is_checked_against_their_sum(site, scrape_http, stated, code):
    url = lettered(site, lambda _, letter: f"<p>{stated} records found</p>{table(under(letter))}")

    result = scrape_http(url, *AS_IT_STANDS)

    assert (result.code, result.tokens) == (code, tokens(ROWS))


def test_letters_that_add_up_still_owe_their_details(site, scrape_http, cli):
    faults = {"/d/21": Response("", 404)}
    site.route("/d/*")(lambda r: faults.pop(r.path, None) or page(f"The file {r.path}"))

    def body(_, letter):
        rows = table(under(letter), lambda row: link(f"/d/{row.number}", "Details"))
        return f"<p>48 records found</p>{rows}"

    url = lettered(site, body)

    assert scrape_http(url, *EVERYONE, "--result-page-links", "Deed", output="typo").code == 3
    assert scrape_http(url, *EVERYONE, "--result-page-links", "Details").code == 3
    result = cli("retry", "out")
    assert (result.code, len(result.pages("detail"))) == (0, len(ROWS))


def test_two_short_letters_do_not_make_each_other_whole(site, scrape_http):
    stated = {"A": 16, "B": 23, "C": 16, "G": 9}

    def body(_, letter):
        return f"<p>{stated.get(letter, 0)} records found</p>{table(under(letter))}"

    assert scrape_http(lettered(site, body), *AS_IT_STANDS).code == 3


def test_letters_of_one_length_betray_a_cap(site, scrape_http):
    def body(request, letter):
        return table(records(20, f"{letter}ell", ord(letter) * 20))

    result = scrape_http(lettered(site, body), *AS_IT_STANDS)

    assert [verdict.outcome for verdict in result.verdicts] == [Outcome.INCOMPLETE] * len(LETTERS)
    assert "seems to stop at 20" in result.err


@pytest.mark.parametrize("is_over_all", [True, False])
def test_a_cap_behind_the_letters_is_split(site, scrape_http, tmp_path, is_over_all):
    def body(request, letter):
        span = range(int(request.get("from")), int(request.get("to")) + 1)
        found = [row for row in ROWS if row.number in span]
        found = found if is_over_all else under(letter, found)
        notice = "<p>Only the first 15 results are shown.</p>" * (len(found) > 15)
        shown = under(letter, found[:15])
        return notice + table(shown) if shown else pages.NONE_FOUND

    lettered(site, body)
    url = site.add("/", page(form(field("From", "from") + field("To", "to"))))

    result = scrape_http(url, "--between", "From,To=1..80", "--export", "all.csv")

    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["Licence"] for row in csv.DictReader(file)) == tokens(ROWS)
    assert result.code == 0


@pytest.mark.parametrize("fill", ["Last name=%", "Status=Active", "City=Ashby"])
def test_a_first_letter_without_records_is_not_the_end(site, scrape_http, fill):
    lettered(site, lambda request, letter: results(request, under(letter, ROWS[12:])))
    status = select("Status", "status", {"": "Any", "1": "Active"})
    url = site.add("/", page(form(field("Last name", "last") + field("City", "city") + status)))

    assert scrape_http(url, "--fill", fill).tokens == tokens(ROWS[12:])


def test_a_letter_that_shows_only_the_bar_is_no_fault(site, scrape_http):
    url = lettered(site, lambda r, letter: results(r, under(letter)) if under(letter) else "")

    result = scrape_http(url, *EVERYONE)

    assert (result.code, result.tokens) == (0, tokens(ROWS))


def test_a_letter_that_does_nothing_is_not_taken_for_fetched(site, scrape_http):
    bar = "".join(f'<button name="letter" value="{x}">{x}</button>' for x in LETTERS)
    answer = f'<form method="post"><div>{bar}</div></form>{table(under("A"))}'
    site.add("/results", page(answer))

    result = scrape_http(site.add("/", page(form())), *EVERYONE)

    assert (result.code, result.tokens) == (3, tokens(under("A")))


def test_letters_that_work_by_script(site, scrape):
    bar = "".join(f'<button onclick="show(this)">{letter}</button>' for letter in LETTERS)
    tables = {
        letter: table(under(letter)) if under(letter) else pages.NONE_FOUND for letter in LETTERS
    }
    unseen = str(tables).replace("REC-", r"REC\x2d")
    code = f"show = (button) => {{ list.innerHTML = {unseen}[button.textContent] }}"
    site.add("/results", page(f'<div>{bar}</div><div id="list">{tables["A"]}</div>{script(code)}'))

    result = scrape(site.add("/", page(form())), *EVERYONE)

    assert (result.code, result.tokens) == (0, tokens(ROWS))


@pytest.mark.parametrize(
    ("href", "rows", "search"),
    [
        ("/browse?letter={}", under("A"), EVERYONE),
        ("#{}", under("A"), EVERYONE),
        ("/results?last=%25&letter={}", ROWS, EVERYONE),
        ("/results?last=Adams&letter={}", records(9, "Adams"), ("--fill", "Last name=Adams")),
        ("/results?last=Ad&letter={}", under("A"), ("--fill", "Last name=Ad[:enter:]")),
        ("/results?last=Smith&letter={}", records(9), SMITH),
    ],
    ids=["whole site", "same page", "all are shown", "typed", "with a key", "another letter"],
)
def test_a_bar_that_hides_no_results_is_left_alone(site, scrape_http, href, rows, search):
    bar = " ".join(link(href.format(letter), letter) for letter in LETTERS)
    site.add("/results", page(f"<div>{bar}</div>{table(rows)}"))

    result = scrape_http(site.add("/", page(form())), *search)

    assert (result.code, len(result.verdicts), result.tokens) == (0, 1, tokens(rows))


def test_the_parts_of_a_split_search_are_counted_with_all_their_letters(site, scrape_http):
    @site.route("/results")
    def answer(request):
        found = [row for row in ROWS if request.get("a") <= str(row.filed) <= request.get("b")]
        if len(found) > 40:
            return page(f"<p>{len(found)} found. Only the first 5 are shown.</p>{table(found[:5])}")
        current = request.get("letter") or "A"
        bar = (
            f"<b>{letter}</b>" if letter == current else link(request.url(letter=letter), letter)
            for letter in LETTERS
        )
        rows = under(current, found)
        return page(f"<div>{' '.join(bar)}</div>{results(request, rows, size=50)}")

    dates = pages.field("From", "a", 'type="date"') + pages.field("To", "b", 'type="date"')

    result = scrape_http(
        site.add("/", page(form(dates))), "--between", "From,To=2020-01-01..2020-12-31"
    )

    assert (result.code, sorted(result.tokens)) == (0, tokens(ROWS))


@pytest.mark.parametrize("linked", ["AG", "ABCG"])
def test_a_bar_with_few_links_that_repeat_the_search_in_capitals(
    site, scrape_http, tmp_path, linked
):
    rows = [row for row in ROWS if row.last[0] in linked]

    @site.route("/results")
    def answer(request):
        current = request.get("letter") or "A"
        entries = {letter: f"<span>{letter}</span>" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
        entries |= {
            letter: link(f"/results?last=KENT&letter={letter}", letter) for letter in linked
        }
        bar = " ".join((entries | {current: f"<b>{current}</b>"}).values())
        return page(f"<p>{bar}</p>{table(under(current))}")

    result = scrape_http(
        site.add("/", page(form())), "--fill", "Last name=Kent", "--export", "a.csv"
    )

    assert [path.name for path in tmp_path.glob("*.csv")] == ["a.csv"]
    assert (result.code, sorted(result.tokens)) == (0, sorted(tokens(rows)))
