"""Headers and cells as the scripts that draw grids leave them."""

import pytest

from autoscrape.page.page import Page
from autoscrape.records.html.reader import HtmlReader

PEOPLE = [(f"P{n}", f"Lee {n}", f"${n}0") for n in range(1, 6)]
EXPECTED = [dict(zip(("Permit", "Name", "Fee"), row, strict=True)) for row in PEOPLE]
HEAD = "<thead><tr><th>Permit<th>Name<th>Fee</thead>"
UNSEEN = 'style="display: none"'


def read(html):
    page = Page("", html)
    return [record.values for record in HtmlReader.learn([page]).read(page).records]


def each(row):
    return "".join(row.format(*person) for person in PEOPLE)


BODY = f"<tbody>{each('<tr><td>{}<td>{}<td>{}')}</tbody>"


def aria(role, *cells):
    return "<div role=row>" + "".join(f"<div role={role} {cell}</div>" for cell in cells) + "</div>"


GRIDS = {
    "a hidden column": "<div role=grid>"
    + aria("columnheader", ">Permit", f"{UNSEEN}>Key", ">Name", ">Fee")
    + each(aria("gridcell", ">{0}", UNSEEN + ">key {0}", ">{1}", ">{2}")),
    "cells out of order": "<div role=grid>"
    + aria("columnheader", "aria-colindex=1>Permit", "aria-colindex=2>Name", "aria-colindex=4>Fee")
    + each(aria("gridcell", "aria-colindex=4>{2}", "aria-colindex=1>{0}", "aria-colindex=2>{1}")),
    "a hidden header": f"<table>{HEAD.replace('<thead', f'<thead {UNSEEN}')}{BODY}</table>",
    "a header after the rows": f"<div><table>{BODY}</table></div>"
    "<div><table><tr><td class=head>Permit<td class=head>Name<td class=head>Fee</table></div>",
    "columns folded into each row": "<table class=collapsed>"
    + HEAD.replace("<th>Fee", f"<th {UNSEEN}>Fee")
    + each("<tr><td class=row-control>{}<td>{}<td " + UNSEEN + ">{}"),
    "a hidden column and no control": "<table class=responsive>"
    + HEAD.replace("Fee", f"Fee<th {UNSEEN}>Key")
    + each("<tr><td>{0}<td>{1}<td>{2}<td " + UNSEEN + ">key {0}"),
    "controls and words for screen readers": "<style>.away { position: absolute; left: -999em }"
    "</style><table><tr><th>Permit <b class=away>by rank</b>"
    "<th>Name <i class=material-icons>arrow_upward</i><th>Fee<select><option>All</select>"
    + each("<tr><td>{}<b class=away> opens</b><td>{}<i class=material-icons>star</i><td>{}"),
}


@pytest.mark.parametrize("grid", GRIDS)
def test_a_grid_gives_what_it_shows(grid):
    assert read(GRIDS[grid]) == EXPECTED


def test_an_upper_header_names_the_columns_that_it_spans():
    upper = aria("columnheader", "aria-colindex=2 aria-colspan=2>Owner")
    lower = aria("columnheader", *(f"aria-colindex={n}>{x}" for n, x in enumerate("ABC", 1)))
    row = aria("gridcell", *(f"aria-colindex={n}>{{}}" for n in (1, 2, 3)))
    assert list(read(f"<div role=grid>{upper}{lower}{each(row)}")[0]) == ["A", "Owner B", "Owner C"]
