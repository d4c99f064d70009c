"""Files whose parts look like something else: a record's tables, and text written as a formula."""

import pytest

from autoscrape.extract.api import records
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.records.html.reader import HtmlReader


def test_facts_and_a_short_table_beside_them_are_one_record(tmp_path):
    for count in (1, 2, 3):
        visits = "".join(f"<tr><td>0{n + 1}/15/2023<td>Pass {count}-{n}" for n in range(count))
        (tmp_path / f"{count}.html").write_text(
            f"<h1>Licence</h1><table><tr><td>Number:<td>00{count}<tr><td>Status:<td>Class {count}"
            f"<tr><td>Bond:<td>${count},000</table>"
            f"<h3>Inspections</h3><table><tr><th>Date<th>Result{visits}</table>"
        )
    found = [(r["Number"], r["Bond"], len(r["Inspections"])) for r in records("auto", tmp_path)]
    assert sorted(found) == [("001", "$1,000", 1), ("002", "$2,000", 2), ("003", "$3,000", 3)]


@pytest.mark.parametrize("statuses", [("",), ("Active", "Expired")])
def test_the_heading_of_a_section_that_some_records_have_is_no_title(tmp_path, statuses):
    for n in range(6):
        status = f"<h3>{statuses[n % len(statuses)]}</h3><dl><dt>Since<dd>201{n}</dl>"
        orders = f"<h2>Orders</h2><dl><dt>Order<dd>O-{n}</dl>" * (n > 2)
        (tmp_path / f"{n}.html").write_text(
            f"<h1>Licence</h1><dl><dt>Number<dd>00{n}<dt>Bond<dd>${n}</dl>{status}{orders}"
        )
    values = {value for record in records("auto", tmp_path) for value in record.values()}
    assert "Orders" not in values
    assert values >= {"O-5", *filter(None, statuses)}


@pytest.mark.parametrize(("heading", "is_kept"), [("Holder details", False), ("Lee Ltd", True)])
def test_a_heading_that_every_card_has(tmp_path, heading, is_kept):
    card = "<div class=c><h3>{0}</h3><dl><dt>Number<dd>00{1}<dt>Bond<dd>${1}</dl></div>"
    (tmp_path / "1.html").write_text("".join(card.format(heading, n) for n in range(6)))
    assert [heading in record.values() for record in records("auto", tmp_path)] == [is_kept] * 6


PANEL = "<div class=panel><div class=panel-heading><h3>{}</h3></div><div class=body>{}</div></div>"
BOXES = {"panel": PANEL, "fieldset": "<fieldset><legend>{}</legend>{}</fieldset>"}
FACTS = {
    "table": "<table><tr><th>{}<td>{}<tr><th>{}<td>{}</table>",
    "terms": "<dl><dt>{}<dd>{}<dt>{}<dd>{}</dl>",
}


@pytest.mark.parametrize("has_visits", [True, False])
@pytest.mark.parametrize("facts", FACTS)
@pytest.mark.parametrize("box", BOXES)
def test_facts_in_several_boxes_are_one_record(tmp_path, box, facts, has_visits):
    expected = []
    for count in range(4):
        own = {"Number": f"00{count}", "Status": f"Class {count}"}
        own |= {"Bond": f"${count},500", "County": "Kent" + "on" * count}
        cells = [text for pair in own.items() for text in pair]
        visits = [f"0{n + 1}/15/2023 Pass {count}-{n}" for n in range(count * has_visits)]
        rows = "".join("<tr><td>" + visit.replace(" ", "<td>", 1) for visit in visits)
        rows = rows or "<tr><td colspan=2>No records to display."
        parts = [
            ("Licence", FACTS[facts].format(*cells)),
            ("Surety", FACTS[facts].format(*cells[4:])),
        ]
        parts += [("Visits", f"<table><tr><th>Date<th>Result{rows}</table>")] * has_visits
        boxes = "".join(BOXES[box].format(*part) for part in parts)
        (tmp_path / f"{count}.html").write_text(
            f"<div><b>State Board</b></div><div><h1>Licence detail</h1>{boxes}</div>"
        )
        expected.append(own | ({"Visits": visits} if visits else {}))
    found = [{k: v for k, v in r.items() if v and k[0] != "_"} for r in records("auto", tmp_path)]
    assert sorted(found, key=lambda row: row["Number"]) == expected


def test_a_bold_value_under_a_title_is_kept(tmp_path):
    facts = {"Status": "Active", "Trade": "Nurse", "County": "Kent", "Board": "Health"}
    boxes = "".join(f"<div><h4>{name}</h4><b>{value}</b></div>" for name, value in facts.items())
    (tmp_path / "a.html").write_text(f"<h1>Ada</h1><p>Number: 007<p>Bond: $50</p>{boxes}")
    assert set(facts.values()) <= {
        str(v) for row in records("auto", tmp_path) for v in row.values()
    }


def test_a_text_written_as_a_formula_is_that_text(tmp_path):
    (tmp_path / "a.csv").write_text('Name,Permit\nAda,="007"\nBo,"=""008"""\nCy,=1+1\n')
    assert [row["Permit"] for row in records("auto", tmp_path)] == ["007", "008", "=1+1"]


def test_a_record_shown_under_its_list_and_search_form_has_only_its_own_facts():
    form = "<table><tr><td>Filed from:<td><input name=from> (mm/dd/yyyy)</table>"
    rows = "".join(f"<tr><td>P-{n}<td>Lee<td>${n}" for n in range(8))
    pager = "<tr><td colspan=3><table><tr><td>1<td><a href=#>2</a><td><a href=#>3</a></table>"
    grid = f"<table><tr><th>Permit<th>Owner<th>Fee{rows}{pager}</table>"
    facts = [
        {"Permit": f"P-{n}", "Owner": "Lee", "Fee": f"${n}", "Parcel": f"00{n}"} for n in range(3)
    ]
    boxes = ("".join(f"<tr><td>{k}<td>{v}" for k, v in each.items()) for each in facts)
    above = f"{form}<p><span id=lblCount>Records found</span></p><div>{grid}</div>"
    pages = [
        Page("", f"{above}<div><table><caption>Permit details</caption>{box}</table></div>")
        for box in boxes
    ]

    reader = HtmlReader.of_single_records(pages, main_listing(pages[0]).shape)

    assert [reader.read(page).records[0].values for page in pages] == facts
