import json
import sqlite3
import tracemalloc
from contextlib import closing
from datetime import date, datetime
from itertools import combinations

import openpyxl
import pytest
from pyarrow import parquet

import autoscrape
from autoscrape.errors import UsageError
from autoscrape.export.files import FORMATS
from autoscrape.extract.comparing.diff import Diff
from autoscrape.extract.options import Options
from autoscrape.extract.side_tables import SideTables
from autoscrape.extract.typed_tables import TypedTables
from tests.extract.saved import detail, run, save, search, table

HEADERS = ("Akte", "Betrag", "Stück", "Datum", "Eingang")
ROWS = [
    ("0012", "1.200 €", "1.000", "03.04.2020", "03.04.2020 10:30"),
    ("0013", "12,50 €", "", "01.02.1850", "04.04.2020"),
    ("0014", "-7 €", "3", "", ""),
]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("page.html", f'<html lang="de">{table(ROWS, HEADERS)}')


def test_each_format_has_real_types():
    for format in FORMATS:
        assert not autoscrape.export("auto", "page.html", f"out.{format}", types=True).lost
    first = ["0012", 1200, "€", 1000]
    with open("out.csv", encoding="utf-8-sig") as file:  # noqa: PTH123
        assert file.readlines()[1].startswith("0012,1200,€,1000,2020-04-03,2020-04-03 10:30:00,")
    with open("out.jsonl", encoding="utf-8") as file:  # noqa: PTH123
        row = list(json.loads(file.readline()).values())
    assert row[:6] == [*first, "2020-04-03", "2020-04-03T10:30:00"]
    cells = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert list(cells[1][:6]) == [*first, datetime(2020, 4, 3), datetime(2020, 4, 3, 10, 30)]
    assert cells[2][4] == "1850-02-01"
    types = "string double string int64 date32[day] timestamp[us]"
    assert list(map(str, parquet.read_schema("out.parquet").types[:6])) == types.split()
    with closing(sqlite3.connect("out.sqlite")) as db:
        sql = "SELECT sum(Betrag), typeof(max(Stück)), min(date(Datum)), min(Akte) FROM records"
        assert db.execute(sql).fetchone() == (1205.5, "integer", "1850-02-01", "0012")
    for old, new in combinations(FORMATS, 2):
        assert list(Diff(f"out.{old}", f"out.{new}")) == []
    assert list(Diff("out.xlsx", "page.html", types=True)) == []
    save("page.html", table([*ROWS[:2], ("0014", "-8 €", "3", "", "")], HEADERS))
    [change] = Diff("out.parquet", "page.html", types=True, key=["Akte"])
    assert (change.was, change.record["Betrag"]) == ({"Betrag": -7}, -8)


def test_a_dataframe_has_real_types():
    frame = autoscrape.dataframe("auto", "page.html", types=True)
    assert list(map(str, frame.dtypes[["Betrag", "Stück", "Datum"]])) == [
        "float64",
        "Int64",
        "datetime64[us]",
    ]
    assert frame["Datum"][1].date() == date(1850, 2, 1)


def test_one_column_can_be_chosen_alone():
    first = next(autoscrape.records("auto", "page.html", column_types={"stück": "number"}))
    assert (first["Stück"], first["Betrag"]) == (1000, "1.200 €")
    with pytest.raises(UsageError, match=r'no column "Stuck".*"Stück"'):
        autoscrape.export("auto", "page.html", "out.csv", column_types={"Stuck": "number"})
    with pytest.raises(UsageError, match="is no type"):
        autoscrape.records("auto", "page.html", column_types={"Stück": "integer"})


def test_child_tables_are_typed_and_their_doubts_named():
    fees = table(
        [("Plan", "$5.50", "01/02/2020"), ("Visit", "$7", "01/03/2020")], ("For", "Fee", "On")
    )
    pages = [
        detail(f"<dl><dt>Owner<dd>Lee {n}<dt>Town<dd>Bend {n}</dl><h2>Fees</h2>{fees}", n, row)
        for n, row in enumerate([("A1", "Lee", "x"), ("A2", "Ray", "y")], 1)
    ]
    run("out", search("s", table([("A1", "Lee", "x"), ("A2", "Ray", "y")]), *pages))
    report = autoscrape.export("auto", "out", "out.xlsx", types=True)
    fee_rows = list(openpyxl.load_workbook("out.xlsx")["fees"].values)
    assert fee_rows[1][:4] == ("Plan", 5.5, "$", "01/02/2020")
    assert 'In "Fees", "On" stays text' in str(report)
    assert report.exit_code == 0


def test_memory_does_not_grow_with_the_table():
    def peak(length):
        rows = ({"Fee": f"${n}.50", "Name": f"Lee {n}"} for n in range(length))
        tracemalloc.start()
        with TypedTables(Options(types=True)).learned(rows, SideTables()) as typed:
            assert sum(row["Fee"] for row in typed) == length * length / 2
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(6_000) * 1.5 > peak(24_000)
