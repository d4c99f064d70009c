import csv
import json
import random
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from datetime import date, datetime

import openpyxl
import pytest

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.export import workbook
from autoscrape.export.files import FORMATS, replacing, write
from autoscrape.export.formats import defused
from autoscrape.extract.comparing.rereading import read_records

RECORDS = [
    {"id": "00123", "name": "Muñoz", "_file": "a"},
    {"id": "-12.5", "name": "=1+1", "_file": "b", "late": "NA"},
]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_keeps_strings_and_a_field_first_seen_late(tmp_path, format):
    target = tmp_path / f"new/records.{format.upper()}"
    assert write(iter(RECORDS), target) == 2
    assert [{k: v for k, v in r.items() if v} for r in read_records(target)] == RECORDS


@pytest.mark.parametrize("format", FORMATS)
def test_no_records_make_a_file_that_can_be_read(tmp_path, format):
    write([], tmp_path / f"none.{format}")
    assert list(read_records(tmp_path / f"none.{format}")) == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_column_may_come_and_go_in_a_long_table(tmp_path, format):
    records = [{"id": f"{n}", "_file": "a"} for n in range(5600)]
    records[700] |= {"note": "x;y"}
    records[5200] = {"late": "é", "id": "-"}
    write(records, tmp_path / f"a.{format}")
    found = read_records(tmp_path / f"a.{format}")
    assert [{k: v for k, v in record.items() if v} for record in found] == records


def test_columns_come_as_given_then_as_seen_then_provenance(tmp_path):
    write(RECORDS, tmp_path / "a.csv", columns=["name", "never"])
    assert rows_of(tmp_path / "a.csv")[0] == ["name", "never", "id", "late", "_file"]


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-2+3", "@SUM(1)", "\t=1", "\rx", " =1", "＝1", "-1+cmd|' /C x'!A0"]
)
def test_a_formula_is_defused_in_cells_and_headers(tmp_path, cell):
    write([{cell: cell, "list": [cell, "x"]}], tmp_path / "a.csv")
    assert rows_of(tmp_path / "a.csv") == [[f"'{cell}", "list"], [f"'{cell}", f"'{cell}; x"]]


@pytest.mark.parametrize(
    "cell", ["-12.5", "00123", "+4930123", "-1,200.50", "-$5", "-3%", "-", "a=b"]
)
def test_numbers_and_plain_text_are_left_alone(cell):
    assert defused(cell) == cell


def test_a_semicolon_cannot_start_a_formula_where_it_is_the_separator(tmp_path):
    write([{"a": "x;=1+1"}], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().splitlines() == ["a", '"x;=1+1"']


def test_any_text_survives_csv(tmp_path):
    rng = random.Random(1)
    texts = ["".join(rng.choices("a=-1,\"';\n\r\té ", k=rng.randint(1, 5))) for _ in range(2000)]
    write(({"a": text} for text in texts), tmp_path / "a.csv")
    assert [row[0] for row in rows_of(tmp_path / "a.csv")[1:]] == list(map(defused, texts))


def test_csv_tells_excel_that_it_is_utf8_where_that_matters(tmp_path):
    write(RECORDS, tmp_path / "a.csv")
    write(RECORDS[1:], tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert (tmp_path / "b.csv").read_bytes().startswith(b"id,")


def test_xlsx_holds_text_and_goes_on_to_a_second_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 2)
    write([{"=h": "=1+1"}, {"=h": "#N/A"}, {"=h": "bell\x07"}], tmp_path / "a.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = [cell for sheet in sheets for (cell,) in sheet]
    assert [cell.value for cell in cells] == ["=h", "=1+1", "#N/A", "=h", "bell\ufffd"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_any_value_survives_xlsx(tmp_path):
    rng = random.Random(1)
    texts = ["".join(rng.choices("a=1<&>\"'\n\r\té😀 ", k=rng.randint(1, 5))) for _ in range(300)]
    moment = datetime(2021, 3, 4, 23, 59, 58)
    values = [*texts, None, 0, -12, 1e21, 0.1, moment]
    record = {f"c{n}": value for n, value in enumerate(values)}
    write([record | {"day": date(1900, 3, 1), "early": date(1899, 1, 2)}], tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert list(sheet.values)[1] == (*values, datetime(1900, 3, 1), "1899-01-02")
    assert sheet.freeze_panes == "A2"


def test_xlsx_refuses_a_value_that_excel_would_cut(tmp_path):
    with pytest.raises(UsageError, match="Use CSV"):
        write([{"a": "x" * 40_000}], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_sqlite_takes_any_column_name(tmp_path):
    write([{'a"); DROP': "1", "Name": ["x", "y"], "name": "z"}], tmp_path / "a.db")
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        assert db.execute("SELECT * FROM records").fetchall() == [("1", '["x", "y"]', "z")]


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, format):
    def failing():
        yield from RECORDS
        raise KeyboardInterrupt

    target = tmp_path / f"a.{format}"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(failing(), target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_bad_targets_are_explained(tmp_path):
    (tmp_path / "file").touch()
    for target, format, words in [
        (tmp_path / "a.txt", None, "no known ending"),
        (None, "xml", 'no format "xml"'),
        (None, "xlsx", "needs a file"),
        (tmp_path, "csv", "is a folder"),
        (tmp_path / "file/a.csv", None, "Cannot write"),
    ]:
        with pytest.raises(AutoScrapeError, match=words):
            write(RECORDS, target, format)


def test_a_sites_escape_codes_do_not_reach_a_terminal(capsys, monkeypatch):
    record = {"a": "\x1b[2J\x9b"}
    write([record])
    assert json.loads(capsys.readouterr().out) == [record]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write([record], format="csv")
    assert capsys.readouterr().out == "a\n\ufffd[2J\ufffd\n"


def test_memory_does_not_grow_with_the_records(tmp_path):
    peaks = []
    for count in (10_000, 40_000):
        tracemalloc.start()
        write(({"n": str(number)} for number in range(count)), tmp_path / "a.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_name_in_another_encoding_is_written_with_a_stand_in(tmp_path, format):
    path = tmp_path / f"records.{format}"
    write([{"id": "1", "_file": "caf\udce9.html", "_documents": ["\udce9"]}], path)
    assert [record["_file"][:3] for record in read_records(path)] == ["caf"]


def test_the_next_export_clears_what_a_killed_one_left(tmp_path):
    target = tmp_path / "out.jsonl"
    killed = """if True:
        import os, pathlib, sys
        from autoscrape.export.files import write
        write(map(os._exit, [9]), pathlib.Path(sys.argv[1]))"""
    subprocess.run([sys.executable, "-c", killed, target], check=False)
    [abandoned] = tmp_path.iterdir()

    with replacing(target) as still_written:
        write([{"a": "1"}], target)
        assert not abandoned.exists()
        assert set(tmp_path.iterdir()) == {target, still_written}
