from string import ascii_uppercase

import pytest

from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.page.paging.alphabet import letter_links, other_letters

UNDER_A = [("Abbot, Jo", "Kent"), ("Adams, Lee", "Kent"), ("Avery, Sam", "Kent")]
REST = list(ascii_uppercase[1:])
POSTBACK = "javascript:go('{}')"


def bar(href="?county=Kent&letter={}", letters=ascii_uppercase):
    return " ".join(f'<a href="{href.format(letter)}">{letter}</a>' for letter in letters)


def page(html, rows=UNDER_A, query="?county=Kent"):
    cells = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    table = f"<table><tr>{'<th>Column' * (len(rows[0]) - 1)}<th>Last{cells}</table>"
    return Page(f"http://x.test/find{query}", f"<body><main><div>{html}</div>{table}</main>")


def others(html, typed="Kent", **options):
    found = page(html, **options)
    return other_letters(found, main_listing(found), [typed])


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{bar()}</p>",
        f"<div><div><p><span><button>x</button></span></p></div></div><p>{bar()}</p>",
        f"<p>{bar(letters=ascii_uppercase[:13])}</p><p>{bar(letters=ascii_uppercase[13:])}</p>",
        f"{bar()}<br><span><i>1</i> {bar('?county=Kent&page={}', '23')}</span>",
        f"<a href='?county=Kent&all=1'>All</a> <b>A</b> {bar(letters=REST)}",
    ],
    ids=["plain", "after a close button", "in two rows", "beside a pager", "with All"],
)
def test_the_other_letters_are_those_of_the_whole_bar(html):
    assert others(html) == REST


@pytest.mark.parametrize("query", ["?county=Kent&letter=A", "?county=Kent&btnSearch=Search"])
def test_a_letter_need_not_repeat_the_present_one_or_the_button(query):
    assert others(bar(), query=query) == REST


def test_a_lone_record_may_be_all_that_its_letter_has():
    assert others(bar(), rows=[("P-1", "Adams, Lee", "Kent")]) == REST


def test_a_column_of_grades_is_no_bar():
    rows = [(f"Cafe {n}", bar("#", grade)) for n, grade in enumerate("ABCDFA")]
    assert letter_links(page("", rows)) == {}


@pytest.mark.parametrize("mark", ["<b>All</b>", "All", "<a class=active href=?all>All</a>"])
def test_the_first_page_of_all_letters_is_not_the_first_letter(mark):
    assert others(f"{mark} | {bar()}") == []


@pytest.mark.parametrize(
    "rows",
    [
        [("Smith, Jo", "Active")],
        [("Smith, Jo", "A-1001"), ("Smith, Lee", "A-1002")],
        [("Smith, Jo", "Apr 3, 2020"), ("Smith, Lee", "Aug 5, 2021")],
    ],
)
def test_a_status_number_or_date_does_not_file_a_record(rows):
    assert others(bar(POSTBACK), "Smith", rows=rows) == []


@pytest.mark.parametrize(
    ("href", "query"),
    [
        ("/directory?letter={}", ""),
        ("?county=Kent&letter={}", "?county=Kent&status=A"),
        ("/find?county=Kent#{}", "?county=Kent"),
    ],
    ids=["after a POST", "a filter of one letter", "places on the page"],
)
def test_a_bar_that_leaves_the_search_is_left_alone(href, query):
    assert others(bar(href), query=query) == []


@pytest.mark.parametrize("href", ["?letter={}", "/list?county=Kent&letter={}"])
def test_after_a_post_the_bar_stays_at_the_address_or_repeats_the_search(href):
    assert others(bar(href), query="") == REST


def test_a_marked_letter_needs_less_proof():
    html = f"<b>A</b> {bar('/list?letter={}', REST)}"
    assert others(html, rows=[("Kent", "Adams, Lee")], query="") == REST
