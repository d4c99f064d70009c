"""Templates from typed values and picked elements."""

import hext
import pytest

from autoscrape.errors import NotOnPage, UsageError
from autoscrape.page.page import Page
from autoscrape.templates.builder import Pick, as_seen, build_template, pick_template

PEOPLE = """<table><tr><th>Name<th>City<th>Born in
<tr class=odd id=row1041><td><a href="/p/1">Ada</a><td>Austin<td>Austin
<tr class=even id=row1042><td><a href="/p/2">Bo Muñoz</a><td>Waco<td>Reno
<tr class=odd id=row1043><td>Cy<td><td>Elko</table>"""


def rows(html, example, on=None):
    template = build_template([Page("", html)], [example])
    found = template.rows(Page("", on or html))
    return [tuple(row[column] for column in example if column in row) for row in found]


def test_a_table_gives_short_text_that_plain_hext_runs():
    template = build_template([Page("", PEOPLE)], [{"name": "bo  muñoz", "city": "Waco"}])
    assert hext.Rule(template.text).extract(hext.Html(PEOPLE)) == [
        {"name": "Ada", "city": "Austin"},
        {"name": "Bo Muñoz", "city": "Waco"},
        {"name": "Cy", "city": ""},
    ]
    assert template.text.startswith("# headers: Name | City | Born in\n")
    assert len(template.text) < 250
    assert "even" not in template.text
    assert "row1" not in template.text


def test_equal_values_go_to_the_columns_of_their_names():
    found = rows(PEOPLE, {"born": "Austin", "city": "Austin", "name": "Ada"})
    assert found[1] == ("Reno", "Waco", "Bo Muñoz")


def test_an_ambiguous_value_is_noted_asked_about_or_settled_by_another_example():
    page, example = Page("", PEOPLE), {"name": "Ada", "place": "Austin"}
    assert 'Took the one under "City"' in build_template([page], [example]).notes[0]
    asked = build_template([page], [example], lambda _, __, places: places.index('under "Born in"'))
    settled = build_template([page], [example, {"name": "Cy", "place": "Elko"}])
    for template in (asked, settled):
        assert (template.rows(page)[1]["place"], template.notes) == ("Reno", [])


@pytest.mark.parametrize("address", ["/p/2", "https://example.org/p/2"])
def test_a_link_is_found_as_written_or_as_copied_from_a_browser(address):
    found = rows(PEOPLE, {"name": "Bo Muñoz", "url": address})
    assert found == [("Ada", "/p/1"), ("Bo Muñoz", "/p/2"), ("Cy",)]


def test_parts_of_a_text_become_columns():
    lines = ["Ada Byron | Austin | 2020-01-02", "Bo | San Marcos | 2021-03-04", "Cy Li | Waco"]
    html = "".join(f"<div class=hit><p>{line}</p></div>" for line in lines)
    assert rows(html, {"name": "Ada Byron", "city": "Austin", "filed": "2020-01-02"})[1:] == [
        ("Bo", "San Marcos", "2021-03-04"),
        ("Cy Li", "Waco", ""),
    ]


@pytest.mark.parametrize(
    ("whole", "pair"),
    [
        ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td><font><b>{}:</b></font><td><font>{}</font></tr>"),
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("<p>{}", "<b>{}:</b>&nbsp;{}<br>"),
        ("<p>{}", "{}: {}<br>"),
        ("<ul>{}</ul>", "<li>{}: <a href=/x>{}</a>"),
        ("<div>{}</div>", "<div><span class=label>{}</span><span class=value>{}</span></div>"),
    ],
)
def test_a_detail_page_is_read_by_its_labels(whole, pair):
    def page(**facts):
        return whole.format("".join(pair.format(*fact) for fact in facts.items()))

    first = Page("", page(Name="Ada", Status="Active", City="Austin"))
    template = build_template([first], [{"a": "Ada", "b": "Active", "c": "Austin"}])
    other = Page("", page(Alias="Bo", City="Waco", County="Bell", Name="Mu&ntilde;oz &amp; Co"))
    (row,) = template.rows(other)
    assert {k: v for k, v in row.items() if v} == {"a": "Muñoz & Co", "c": "Waco"}


def test_a_record_may_take_two_table_rows():
    posts = [("ann", "First words"), ("bo", "Second words"), ("cy", "Third"), ("di", "Fourth")]
    pair = "<tr><td>{}<td>2020-01-02<tr><td colspan=2><font>{}</font>"
    html = f"<table>{''.join(pair.format(*post) for post in posts)}</table>"
    assert rows(html, {"by": "bo", "text": "Second words"}) == posts


def test_a_merged_cell_stands_in_each_row_that_it_covers():
    html = """<table><tr><th>County<th>Name<th>Fee<tr><td rowspan=2>Hays<td>Ada<td>5
        <tr><td>Bo<td>6<tr><th>Bell<td colspan=2>withheld</table>"""
    assert rows(html, {"county": "Hays", "name": "Bo", "fee": "6"}) == [
        ("Hays", "Ada", "5"),
        ("Hays", "Bo", "6"),
        ("Bell", "withheld", "withheld"),
    ]


def test_cells_that_name_their_column_survive_an_added_one():
    def page(*columns):
        cells = "".join(f'<td class="field-{c}">{c} {{0}}' for c in columns)
        body = "".join(f"<tr>{cells.format(number)}" for number in range(3))
        return f"<table><tr><th>{'<th>'.join(columns)}{body}</table>"

    found = rows(page("name", "city"), {"n": "name 1", "c": "city 1"}, page("name", "age", "city"))
    assert found[2] == ("name 2", "city 2")


def test_hidden_sort_keys_and_scripts_stay_out_of_values():
    cell = "<tr><td>{0}<td><span style='display:none'>0{0}</span>May {0}<script>x()</script>"
    html = f"<table><tr><th>No<th>Day{cell.format(1)}{cell.format(2)}</table>"
    assert rows(html, {"day": "May 2"}) == [("May 1",), ("May 2",)]


def test_a_page_saved_by_an_xml_tool_is_not_swallowed_by_an_empty_frame():
    assert len(rows(f'<noscript><iframe src="x"/></noscript>{PEOPLE}', {"name": "Cy"})) == 3


def test_a_record_that_only_positions_describe_is_left_out_rather_than_shifted():
    def page(*items):
        return "".join(f"<li><span>{'</span><span>'.join(i.split())}</span></li>" for i in items)

    first, second = page("Ada Byron Austin", "Bo Li Waco", "Cy Ng Reno"), page("Di Elko", "E F G")
    assert rows(first, {"last": "Li", "city": "Waco"}, second) == [("F", "G")]


def test_labels_with_quotes_and_slashes_stay_text():
    html = """<dl><dt>Owner's "d/b/a" \\ (x)<dd>Acme<dt>City<dd>Waco</dl>"""
    assert rows(html, {"the owner's name": "Acme"}) == [("Acme",)]


def test_a_mistyped_value_gets_the_nearest_texts():
    with pytest.raises(NotOnPage, match=r'name "Bo Munos" is not on the page.*"Bo Muñoz"'):
        rows(PEOPLE, {"name": "Bo Munos"})


@pytest.mark.parametrize("example", [{}, {"name": " "}, {"_file": "Ada"}, {"a\\b": "Ada"}])
def test_an_unusable_example_is_refused(example):
    with pytest.raises(UsageError):
        rows(PEOPLE, example)


def test_picked_elements_give_a_template_that_says_what_it_covers():
    page = as_seen(Page("", PEOPLE))
    link = page.tree.find(".//a")
    template = pick_template([page], [{"name": Pick(link), "url": Pick(link, "href")}])
    matches = template.matches(page)
    assert [match.elements[0].get("id") for match in matches] == ["row1041", "row1042", "row1043"]
    assert matches[0].cells == {"name": link.getparent(), "url": link}
    assert template.rows(page)[2] == {"name": "Cy"}
