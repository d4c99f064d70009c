"""Pages laid out with tables and fonts, which have no classes to hold on to."""

import random

import pytest

from autoscrape.page.page import Page
from autoscrape.templates.builder import auto_template, build_template

MENU = "".join(
    f"<tr><td><img src=dot.gif><td><font size=2><a href=/{word}>{word}</a></font>"
    for word in ("Home", "Search", "Forms", "Contact", "Help")
)
FRAME = f"<table><tr><td colspan=2>State Registry<tr><td><table>{MENU}</table><td>{{}}</table>"
LISTS = {
    "a table each": "<table border=1><tr><td colspan=2><b><a href=/d?{no}>{name}</a></b>"
    "<tr><td>{city}<td>Licence # {no}</table><br>",
    "lines": "<p><b>{name}</b><br>{city}, TX<br>Licence: {no}",
    "no wrapper": "<a href=/d?{no}>{name}</a> - {city}<br><font size=1>No. {no}</font><hr>",
    "definitions": "<dt><a href=/d>{name}</a> ({no})<dd>{city}",
}
DETAILS = {
    "a cell for the colon": (
        "<table><tr><td>Name<td>:<td>{name}{extra}<tr><td>City<td>:<td>{city}"
        "<tr><td>Number<td>:<td>{no}</table>",
        "<tr><td>Alias<td>:<td>Acme",
    ),
    "labels above": (
        "<table><tr><td><b>Name</b><td><b>Class</b><tr><td>{name}<td>B{extra}"
        "<tr><td><b>City</b><td><b>Number</b><tr><td>{city}<td>{no}</table>",
        "<tr><td><b>Alias</b><td><b>County</b><tr><td>Acme<td>Bell",
    ),
    "a bold title": (
        "<font size=4><b>{name}</b></font><br><font face=arial>of {city}</font>{extra}"
        "<p>Item #: {no}",
        "<br><font color=red>New!</font>",
    ),
}
CHOICES = [("name", "no", "city"), ("name",), ("no",), ("city",)]


def people(seed, count):
    rng = random.Random(seed)
    names = rng.sample(["Ada Byron", "José Muñoz", "Li Wei", "F. Eze", "Ivy", "Bo Ng", "Cy"], count)
    cities = ["El Paso", "Waco", "San Marcos", "Reno"]
    return [{"name": n, "no": str(rng.randrange(10**6)), "city": rng.choice(cities)} for n in names]


def page(content):
    return Page("", FRAME.format(content))


def only(columns, record):
    return {column: record[column] for column in columns}


@pytest.mark.parametrize("columns", CHOICES)
@pytest.mark.parametrize("layout", LISTS)
def test_one_example_gives_the_records_of_another_page(layout, columns):
    first, second = (people(seed, 7 - seed) for seed in range(2))
    seen, unseen = (page("".join(map(LISTS[layout].format_map, r))) for r in (first, second))
    template = build_template([seen], [only(columns, first[1])])
    assert template.rows(unseen) == [only(columns, r) for r in second], template.text


@pytest.mark.parametrize("columns", CHOICES)
@pytest.mark.parametrize("layout", DETAILS)
def test_a_detail_page_is_read_after_other_facts_are_added(layout, columns):
    (markup, extra), (first, second) = DETAILS[layout], people(0, 2)
    template = build_template([page(markup.format(**first, extra=""))], [only(columns, first)])
    found = template.rows(page(markup.format(**second, extra=extra)))
    assert found == [only(columns, second)], template.text


def test_auto_passes_over_a_menu_that_is_a_table():
    listed = page("".join(map(LISTS["lines"].format_map, people(0, 4))))
    rows = auto_template([listed]).rows(listed)
    assert [row["Licence"] for row in rows] == [person["no"] for person in people(0, 4)]


def test_a_value_that_is_mentioned_everywhere_is_read_where_it_stands_alone():
    def shop(brand, price):
        praise = f"<p>Buy {brand} today</p>" * 40
        return Page("", f"<h2 class=maker>{brand}</h2>{praise}<span class=cost>{price}</span>")

    template = build_template([shop("Acme", "5.00")], [{"price": "5.00", "brand": "Acme"}])
    assert template.rows(shop("Zenith", "7.00")) == [{"price": "7.00", "brand": "Zenith"}]
