from datetime import date

import pytest

from autoscrape.page.forms.dates import date_spelling, is_date
from autoscrape.page.forms.form import forms
from autoscrape.page.page import Page
from autoscrape.values.dates import typed_day


def spelling(html, language="", url="http://example.org/"):
    page = Page(url, f"<html lang='{language}'><form>{html}</form>")
    return date_spelling(page, forms(page)[0].fields[-1])


def test_only_a_year_first_date_is_taken_for_respelling():
    assert typed_day(" 1992-05-30") == date(1992, 5, 30)
    assert [typed_day(text) for text in ("05-30-1992", "1992-02-30", "Lee")] == [None] * 3


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<input type=date placeholder=dd/mm/yyyy>", "%Y-%m-%d"),
        ("<input placeholder=MM/DD/YYYY>", "%m/%d/%Y"),
        ("<input placeholder=TT.MM.JJJJ>", "%d.%m.%Y"),
        ("<input placeholder=jj/mm/aaaa>", "%d/%m/%Y"),
        ("<input placeholder=dd-mm-jj>", "%d-%m-%y"),
        ("<input placeholder=gg.aa.yyyy>", "%d.%m.%Y"),
        ("<input title=ДД.ММ.ГГГГ>", "%d.%m.%Y"),
        ("<label>Filed (YYYYMMDD) <input></label>", "%Y%m%d"),
        ("Filed <input> <small>DD-MON-YYYY</small>", "%d-%b-%Y"),
        ("<input data-date-format=d.m.Y>", "%d.%m.%Y"),
        ("<input data-date-format='%d/%m/%Y'>", "%d/%m/%Y"),
        (r"<input pattern='\d{4}/\d{2}/\d{2}'>", "%Y/%m/%d"),
        ("<input value=31/01/2020>", "%d/%m/%Y"),
        ("<input placeholder='e.g. 01/31/2020'>", "%m/%d/%Y"),
        ("<p>Write dates as dd/mm/yyyy.</p><p>From <input></p><p>To <input></p>", "%d/%m/%Y"),
        ("<p>Updated 25/03/2020</p><p>From <input placeholder=__/__/____></p>", "%d/%m/%Y"),
        ("<label>Filed <input></label>", None),
        ("<input placeholder=__/__/____>", None),
        ("<input placeholder='___-__-____'>", None),
        ("<input value=01/02/2020>", None),
        ("<label>D M V number <input></label>", None),
    ],
)
def test_a_fields_spelling_is_read_from_the_page(html, expected):
    assert spelling(html) == expected


@pytest.mark.parametrize(
    ("language", "host", "expected"),
    [
        ("en-US", "example.org", "%m/%d/%Y"),
        ("en", "example.gov", "%m/%d/%Y"),
        ("en", "example.gov.uk", "%d/%m/%Y"),
        ("en-GB", "example.org", "%d/%m/%Y"),
        ("fr", "example.org", "%d/%m/%Y"),
    ],
)
def test_a_blank_mask_follows_the_pages_language_and_country(language, host, expected):
    assert spelling("<input placeholder=__/__/____>", language, f"http://{host}/") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Filed from <input readonly>", True),
        ("Letter from <input>", False),
        ("Town <input readonly>", False),
    ],
)
def test_a_bound_that_cannot_be_typed_in_is_a_date(html, expected):
    assert is_date(forms(Page("", f"<form>{html}</form>"))[0].fields[0]) == expected


@pytest.mark.parametrize(
    ("hint", "expected"),
    [("MMM d, yyyy", "%b %d, %Y"), ("d MMMM yyyy", "%d %B %Y"), ("MM/DD/CCYY", "%m/%d/%Y")],
)
def test_month_names_and_centuries_in_a_template(hint, expected):
    assert spelling(f'<input placeholder="{hint}">') == expected
