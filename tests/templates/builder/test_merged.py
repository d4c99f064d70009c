"""Merged cells are repeated as a person sees them."""

import pytest

from autoscrape.errors import Refused
from autoscrape.page.page import Page
from autoscrape.templates.preparing import REQUEST, as_requested, unmerge


def grid(rows):
    tree = Page("", unmerge(f"<table>{rows}</table>")).tree
    return ["".join(cell.text or "_" for cell in row) for row in tree.iter("tr")]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>a<td rowspan=2 colspan=2>b<td>c<tr><td>d<td>e", ["abbc", "dbbe"]),
        ("<tr><td>a<td>b<td rowspan=0>c<tr><td>d<tr><td>e<td>f", ["abc", "d_c", "efc"]),
        ("<tr><td>a<td>b<tr><td colspan=2>band", ["ab", "band"]),
        ("<tr><td rowspan=9>a<td>b<tbody><tr><td>c<td>d", ["ab", "cd"]),
    ],
)
def test_spans(rows, expected):
    assert grid(rows) == expected


def test_only_a_template_that_asks_gets_them():
    html = "<table><tr><td colspan=2>a<td>b</table>"
    assert as_requested("<td @text:x />", html) == html
    assert as_requested(f"{REQUEST}\n<td @text:x />", html).count(">a<") == 2


def test_spans_cannot_blow_a_small_page_up():
    with pytest.raises(Refused, match="size limit"):
        grid(f"<tr><td colspan=1000 rowspan=0>{'x' * 5000}<td>" + "<tr><td>" * 50)
