import zipfile

import openpyxl
import pytest

from autoscrape.extract.api import records
from autoscrape.jobs.lists.files import DataFile
from autoscrape.page.page import Document
from autoscrape.records import file_types
from autoscrape.records.model import Batch, Record

ROWS = [{"Name": "O’Neill", "Permit": "007"}, {"Name": "Lee, Ann", "Permit": ""}]


def values(*sources):
    return [{k: v for k, v in r.items() if k[0] != "_"} for r in records("auto", *sources)]


@pytest.mark.parametrize(
    "text",
    ['Name,Permit\nO’Neill,007\n"Lee, Ann",\n', "Permits\n\nName;Permit\nO’Neill;007\nLee, Ann\n"],
)
def test_a_csv_file_is_a_list(tmp_path, text):
    (tmp_path / "permits.CSV").write_text(text, encoding="utf-8")
    assert values(tmp_path / "permits.CSV") == values(tmp_path) == ROWS


def test_a_workbook_is_a_list_and_a_damaged_one_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (ROWS[0].keys(), *(row.values() for row in ROWS)):
        book.active.append(list(row))
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.xlsx").write_text("not a workbook")
    extraction = records("auto", tmp_path)
    assert [row["Name"] for row in extraction] == ["O’Neill", "Lee, Ann"]
    assert "b.xlsx" in str(extraction.report)
    assert extraction.report.lost


def test_a_cell_under_no_header_is_kept(tmp_path):
    (tmp_path / "a.csv").write_text("Name,,Town\nAda,late,Ely\nBo,,Rye\n")
    assert values(tmp_path)[0] == {"Name": "Ada", "column 2": "late", "Town": "Ely"}


def test_an_export_beside_the_pages_is_not_read_with_them(tmp_path):
    (tmp_path / "out.csv").write_text("Name,Town\nOld,Ely\n")
    (tmp_path / "a.html").write_text("<table><tr><th>Name<th>Town<tr><td>Ada<td>Rye</table>")
    assert values(tmp_path) == [{"Name": "Ada", "Town": "Rye"}]


def test_a_new_reader_also_reads_downloads_whatever_their_name(tmp_path, monkeypatch):
    def read(path):
        return Batch([Record(dict(ROWS[0]), 1)], list(ROWS[0]))

    monkeypatch.setitem(file_types._READERS, ".ods", read)
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")

    file = DataFile.read(Document("", "export.php", tmp_path / "download", "http"))

    assert file_types.is_sheet(tmp_path / "download", "export.php", "application/octet-stream")
    assert file.document.name == "export.ods"
    assert [record.values for record in file.batch.records] == ROWS[:1]
