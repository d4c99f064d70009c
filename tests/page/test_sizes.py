"""The control for the size of a page, told from others that offer numbers."""

import pytest

from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.page.paging.sizes import ALL_ROWS, size_control
from tests.support.pages import link, page, table
from tests.support.records import records


def menu(*options, attributes=""):
    return f"<select {attributes}>{''.join(f'<option>{o}' for o in options)}</select>"


def links(name, *values):
    return " ".join(link(f"?{name}={value}", value) for value in values)


def sizes_on(markup):
    shown = Page("https://example.org/list?q=a", page(f"{table(records(10))}<div>{markup}</div>"))
    control = size_control(shown, main_listing(shown))
    return control and sorted(control.sizes)


@pytest.mark.parametrize(
    ("markup", "sizes"),
    [
        (f"<label>Show {menu(10, 50, 'All')} entries</label>", [10, 50, ALL_ROWS]),
        (f"Treffer pro Seite: {menu(10, 100, '1.000')}", [10, 100, 1000]),
        (menu("10 par page", "50 par page"), [10, 50]),
        (menu(10, 20, 40, attributes='name="ctl00$ddlPageSize"'), [10, 20, 40]),
        (f"Resultados por página: <b>10</b> {links('n', 20, 50)}", [20, 50]),
        (links("limit", 20, 50), [20, 50]),
        (link("?x=1", "View 100 per page"), [100]),
        (f"<b>1</b> {links('page', 2, 3)} {links('per_page', 25, 50)}", [25, 50]),
        ("Display <button>10</button><button>30</button>", [10, 30]),
    ],
)
def test_finds_the_sizes(markup, sizes):
    assert sizes_on(markup) == sizes


@pytest.mark.parametrize(
    "markup",
    [
        f"<label>Show results within {menu(10, 25, 50)} miles</label>",
        f"<label>Radius {menu(10, 25, 50)}</label>",
        f"<label>Show {menu('10 days', '30 days')}</label>",
        f"<label>Show year {menu(2019, 2020, 2021)}</label>",
        f"<label>Results page {menu(*range(1, 12))}</label>",
        f"<label>District {menu(10, 20, 30)}</label>",
        f"Results: <b>1</b> {links('page', 2, 3, 10, 20)}",
        f"Wards {links('ward', 10, 20)}",
    ],
)
def test_other_numbers_are_no_sizes(markup):
    assert not sizes_on(markup)
