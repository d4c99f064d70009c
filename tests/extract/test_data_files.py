"""A run whose lists are read from the site's own files."""

import pytest

import autoscrape
from autoscrape.page.page import Document
from autoscrape.run.summary import summarise
from autoscrape.store.data_files import FileSource, file_facts
from autoscrape.store.model import Capture
from autoscrape.store.run import Run
from tests.extract.saved import TEMPLATE, URL, column, people, run, save, search, table

FIELDS = ["town", "lic_no", "home_phone", "holder"]
SHOWN = {"lic_no": "Licence", "holder": "Name", "town": "City"}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def data_file(rows, role="data", shown=SHOWN):
    lines = [FIELDS, *([city, licence, "555-0100", name] for licence, name, city in rows)]
    path = save("download", "\n".join(map(",".join, lines)))
    document = Document(f"{URL}/export", "export.csv", path, "http")
    return Capture(document, role, facts=file_facts(FileSource.EXPORT, FIELDS, shown))


def test_a_data_file_stands_in_for_its_own_lists_pages_only():
    first = search("A", table(people(1, 2)), data_file(people(1, 2, 3)))
    run("out", first, search("B", table(people(8, 9))))
    extraction = autoscrape.records(None, "out")
    rows = list(extraction)
    assert [tuple(row.values())[:3] for row in rows] == people(1, 2, 3, 8, 9)
    assert {name for row in rows for name in row if name[0] != "_"} == set(SHOWN.values())
    assert rows[2]["_file"].startswith("out/data_files/")
    assert rows[2]["_url"] == f"{URL}/export"
    assert list(extraction.report.withheld) == ["home_phone"]
    assert "Read from the site's export: 3 rows." in str(extraction.report)


def test_all_fields_gives_what_the_page_did_not_show():
    run("out", search("A", table(people(1, 2)), data_file(people(1, 2, 3))))
    assert (
        column(autoscrape.records(None, "out", all_fields=True), "home_phone") == ["555-0100"] * 3
    )


def test_a_page_that_names_no_columns_gets_them_all():
    run("out", search("A", "<canvas></canvas>", data_file(people(1), shown=None)))
    [row] = autoscrape.records(None, "out")
    assert list(row)[:4] == FIELDS


def test_evidence_is_not_exported_but_its_unshown_fields_are_named():
    run("out", search("A", table(people(1, 2)), data_file(people(1, 2, 3), "evidence")))
    assert column(autoscrape.records(None, "out"), "Licence") == ["L0001", "L0002"]
    with Run.open("out") as saved:
        summary = summarise(saved)
    assert 'did not show: "home_phone"' in "\n".join(summary.lines())
    assert summary.as_json()["tasks"][0]["source"] is None


def test_the_summary_names_the_source_and_a_template_owns_up_to_the_file():
    run("out", search("A", table(people(1, 2)), data_file(people(1, 2, 3))))
    with Run.open("out") as saved:
        assert summarise(saved).as_json()["tasks"][0]["source"] == "export"
    extraction = autoscrape.records(TEMPLATE, "out")
    assert len(list(extraction)) == 2
    assert extraction.report.lost
