"""Templates without an example."""

import pytest

from autoscrape.errors import NotOnPage
from autoscrape.page.page import Page
from autoscrape.templates.builder import auto_template


def rows(*markups):
    pages = [Page("", markup) for markup in markups]
    template = auto_template(pages)
    return [row for page in pages for row in template.rows(page)]


def test_columns_are_named_by_headers_and_links_get_their_own():
    row = """<tr><td><input type=checkbox><td><a href="/p/{0}">Name {0}</a><td>00{0}<td>x{0}
        <td><img alt="yes"><td><a href="/d/{0}">Details</a>"""
    head = "<thead><tr><th><th>Name ▲<th>No.<th>No.<th>Paid<th></thead>"
    assert rows(f"<table>{head}{row.format(1)}{row.format(2)}</table>")[1] == {
        "Name": "Name 2",
        "Name URL": "/p/2",
        "No.": "002",
        "No. 2": "x2",
        "Paid": "yes",
        "Details URL": "/d/2",
    }


def test_a_field_that_one_late_record_has_gets_a_column():
    card = "<div class=hit><h3>Case {}</h3><span class=court>Court {}</span>{}</div>"
    cards = [card.format(n, n % 3, "<em class=note>Sealed</em>" * (n == 177)) for n in range(200)]
    found = rows("".join(cards))
    assert len(found) == 200
    assert found[177] == {"title": "Case 177", "court": "Court 0", "note": "Sealed"}


def test_detail_pages_give_a_record_each_with_every_label():
    page = """<h1>{}</h1><table><tr><th>Licence<td>{}<tr><th>Status<td>Active{}</table>
        <p><b>Phone:</b> {}<br><b>Fax:</b> 1</p>"""
    found = rows(
        page.format("Ada", "001", "", "555 0100"),
        page.format("Bo", "002", "<tr><th>Order<td><a href=/o.pdf>Fine</a>", "555 0101"),
    )
    common = {"Status": "Active", "Fax": "1"}
    assert found[0] == {"title": "Ada", "Licence": "001", "Phone": "555 0100", **common}
    assert found[1] == {
        **{"title": "Bo", "Licence": "002", "Phone": "555 0101", **common},
        **{"Order": "Fine", "Order URL": "/o.pdf"},
    }


def test_a_short_list_on_a_detail_page_is_one_column():
    facts = "<dl><dt>Name<dd>Ada<dt>City<dd>Waco<dt>Licence<dd>001<dt>Status<dd>Active</dl>"
    history = "<table><tr><th>Year<th>Event<tr><td>2001<td>Issued<tr><td>2009<td>Renewed</table>"
    (row,) = rows(f"{facts}<h2>History</h2>{history}")
    assert row["Name"] == "Ada"
    assert row["History"][-2:] == ["2001 Issued", "2009 Renewed"]


def test_a_page_without_records_says_what_to_do():
    with pytest.raises(NotOnPage, match="--field"):
        rows("<h1>Welcome</h1><p>Nothing to see.</p>")


def test_bare_text_between_the_parts_of_a_record_gets_columns():
    towns = ["<br>Waco", "<br>Reno", "", "<br>Elko", "<br>Ely", "<br>Bend"]
    found = rows("".join(f"<b>Li {n}</b><br>File {n}{town}<hr>" for n, town in enumerate(towns)))
    assert [[value for value in row.values() if value] for row in found] == [
        [f"Li {n}", f"File {n}", *filter(None, [town[4:]])] for n, town in enumerate(towns)
    ]


def test_a_value_in_the_tag_of_a_label_gets_its_column():
    card = "<div class=hit><h3>Case {0}</h3><p>Room {0}</p><label>{1}</label><i></i></div>"
    judges = ["Ames", "Boyd", "Cole", "Diaz", "Egan"]
    found = rows("".join(card.format(n, judge) for n, judge in enumerate(judges)))
    assert [list(row.values()) for row in found] == [
        [f"Case {n}", f"Room {n}", judge] for n, judge in enumerate(judges)
    ]
