import pytest

from autoscrape.drivers.browser.exchanges import Exchange, went_well
from autoscrape.page.page import Page

ROW = "<tr><td>P-1</td><td>Ely</td></tr>"


@pytest.mark.parametrize(
    ("tail", "is_whole"),
    [
        (ROW * 2, True),
        ("<tr><td>P-1</td><td>Ely</td>" * 2, True),
        (f"{ROW}<tr><td>", False),
        (f"{ROW}<tr><td>P-2</td><td>", False),
        (f"{ROW}<tr><td>P-", False),
    ],
)
def test_a_batch_of_rows_that_stops_in_a_cell_is_cut_off(tail, is_whole):
    reply = Exchange("https://example.org/rows", "", is_open=False, type="text/html", tail=tail)
    assert went_well(reply, Page("https://example.org/", "")) == is_whole
