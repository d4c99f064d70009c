import random
from collections import Counter

import pytest

from autoscrape.errors import NotOnPage
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.records.html.reader import HtmlReader
from autoscrape.templates.builder.auto import auto_template
from tests.support.layouts import FLAT, LAYOUTS, known_records, page_of

SEEDS = range(4)


def drawn(layout, seed):
    chance = random.Random(f"{layout} {seed}")
    records = known_records(chance)
    html = page_of(layout, records, chance)
    if layout == "a month":
        records = [r | {"date": f"{r['date'].split()[1][:-1]} March 2024"} for r in records]
    return [{k: v for k, v in r.items() if k != "link" or v in html} for r in records], html


def assert_each_cell_is_back(records, rows):
    """Each field has one column, which holds its value alone in every row."""
    assert len(rows) == len(records)
    for field in records[0]:
        fitting = Counter(
            column
            for record, row in zip(records, rows, strict=True)
            for column, value in row.items()
            if str(value).strip(", ") == record[field]
        )
        assert len(records) in fitting.values(), (field, rows[:4])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_cell_comes_back_in_the_rows_that_were_counted(layout, seed):
    records, html = drawn(layout, seed)
    page = Page("", html)
    batch = HtmlReader.learn([page]).read(page)
    assert_each_cell_is_back(records, [record.values for record in batch.records])
    assert tuple(record.key for record in batch.records) == main_listing(Page("", html)).keys
    assert not batch.missed


@pytest.mark.parametrize("seed", SEEDS[:2])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_automatic_template_gives_the_automatic_table_or_says_what_it_cannot(layout, seed):
    page = Page("", drawn(layout, seed)[1])
    table = [record.values for record in HtmlReader.learn([page]).read(page).records]
    try:
        template = auto_template([page])
    except NotOnPage:
        assert layout not in FLAT
        return
    rows = [{name: value for name, value in row.items() if value} for row in template.rows(page)]
    assert (rows == table) == (not template.notes)
    assert not template.notes or layout not in FLAT


def table_of(html):
    page = Page("", html)
    return [record.values for record in HtmlReader.learn([page]).read(page).records]


def test_a_text_table_goes_on_in_a_second_block():
    blocks = (f"<pre>Name    Permit\nAda     {n}1\nBo      {n}2</pre>" for n in (1, 2))
    assert [row["Permit"] for row in table_of("".join(blocks))] == ["11", "12", "21", "22"]


def test_a_prefix_that_only_some_values_have_is_no_label():
    subjects = ["Bins", *["Re: Bins"] * 5]
    posts = (
        f"<div class=post><h3>{subject}</h3><p>Collected on day {n} at last.</p></div>"
        for n, subject in enumerate(subjects)
    )
    assert [row["title"] for row in table_of("".join(posts))] == subjects


def test_a_record_in_quite_other_markup_is_read_or_reported():
    known = known_records(random.Random(1), 12)
    usual = "<div class=case><h3>{number}</h3><p class=name>{name}</p><time>{date}</time></div>"
    odd = "<blockquote><i>{number}</i><br><u>{name}</u><br>{date}</blockquote>"
    page = Page("", "".join((odd if n == 5 else usual).format(**r) for n, r in enumerate(known)))
    batch = HtmlReader.learn([page]).read(page)
    assert len(batch.records) == 11
    assert batch.missed == ["{number} {name} {date}".format(**known[5])]


def test_links_amid_sentences_and_coloured_code_stay_in_their_text():
    def section(n):
        links = " and then ".join(f"<a class=ref href=/{k}>rule {k}</a>" for k in range(n + 2))
        prose = f"The board met on that day and read {links} before it came at last to its own view"
        code = (
            "<div class=highlight><pre><span class=k>if</span> <span class=n>x</span></pre></div>"
        )
        return f"<section><h2>Part {n}</h2><p>{prose} of the matter that was before it.</p>{code}</section>"  # noqa: E501

    rows = table_of("".join(map(section, range(5))))
    texts = [value for name, value in rows[1].items() if not name.endswith("URL")]
    assert [texts[0], texts[2:]] == ["Part 1", ["if x"]]
    assert "read rule 0 and then rule 1 and then rule 2 before" in texts[1]


@pytest.mark.parametrize(
    ("box", "fact"), [("table", "<tr><th>{}<td>{}"), ("dl", "<dt>{}</dt><dd>{}</dd>")]
)
def test_a_blank_last_fact_does_not_take_the_paragraph_after_it(box, fact):
    notes = ["", "Appeal lodged", "", "Second visit"]
    facts = ({"Permit": f"P-{n}", "Fee": f"${n}", "Notes": note} for n, note in enumerate(notes))
    boxes = ("".join(fact.format(*pair) for pair in each.items()) for each in facts)
    pages = [Page("", f"<{box}>{inside}</{box}><p>On file with the clerk.</p>") for inside in boxes]

    reader = HtmlReader.of_single_records(pages)

    assert [reader.read(page).records[0].values.get("Notes", "") for page in pages] == notes


def test_a_list_among_the_pages_of_single_records_is_a_table_of_its_own():
    def facts(n):
        pairs = {"Name": f"Smith {n}", "Town": f"Ely {n}", "Fee": f"${n}", "Ward": f"W{n}"}
        charges = "".join(f"<tr><td>C{n}{k}<td>Open" for k in range(2))
        shown = "".join(f"<dt>{label}<dd>{value}" for label, value in pairs.items())
        return Page("", f"<dl>{shown}</dl><table><tr><th>Charge<th>State{charges}</table>")

    rows = "".join(f"<tr><td>L{n}<td>Smith {n}" for n in range(4))
    index = Page("", f"<h2>Licences</h2><table><tr><th>No<th>Holder{rows}</table>")
    reader = HtmlReader.learn([index, *map(facts, range(4))])
    assert reader.read(facts(1)).records[0].values["Town"] == "Ely 1"
    assert [r.values["No"] for r in reader.read(index).further["Licences"]] == [
        f"L{n}" for n in range(4)
    ]


def test_a_passage_of_several_siblings_is_named_as_beyond_a_template():
    long = "The board heard the parties at length on that day, and gave its reasons in writing. "
    html = "".join(
        f"<h3><a href=/{n}>Case 24-{n}</a></h3>" + f"<p>{n} {long * 3}</p>" * (2 + n % 3)
        for n in range(6)
    )
    page = Page("", f"<div>{html}</div>")
    assert table_of(page.html)[2]["text"].count(long.strip()) == 12
    assert 'cannot express "text"' in auto_template([page]).notes[0]


def test_a_group_has_one_column_whether_its_title_is_above_the_table_or_in_it():
    def page(*groups):
        (first, rows), *rest = [
            (f"<h2>Ward {ward}</h2>", "".join(f"<tr><td>P-{n}<td>Ely<td>Open" for n in numbers))
            for ward, numbers in groups
        ]
        rows += "".join(f"<tr><th colspan=3>{title}{own}" for title, own in rest)
        return Page("", f"{first}<table><tr><th>Permit<th>Town<th>State{rows}</table>")

    pages = [
        page(("A", (1, 2, 3))),
        page(("A", (4,)), ("B", (5, 6)), ("C", (7,))),
        page(("C", (8, 9))),
    ]
    reader = HtmlReader.learn(pages)
    rows = [record.values for each in pages for record in reader.read(each).records]
    assert [row["heading"] for row in rows] == [f"Ward {ward}" for ward in "AAAABBCCC"]
    assert list(rows[4]) == ["Permit", "Town", "State", "heading", "Ward"]
