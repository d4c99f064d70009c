from datetime import date

import openpyxl
import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.tables import SearchTable, read_list, read_table

CLEAN = 'Name,Born,ZIP\n"Muñoz, Ana",1992-05-30,00123\nLee,1980-01-02,\n'
PEOPLE = SearchTable(
    ("Name", "Born", "ZIP"), [("Muñoz, Ana", "1992-05-30", "00123"), ("Lee", "1980-01-02", "")]
)
SEMICOLONS = "Name;Born;ZIP\nMuñoz, Ana;30.05.1992;00123\nLee;02.01.1980;\n"


def dated(one, other):
    return CLEAN.replace("1992-05-30", one).replace("1980-01-02", other)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="people.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding_of_excel_gives_the_same_table(saved, encoding):
    assert read_table(saved(CLEAN.replace("\n", "\r\n"), encoding)) == PEOPLE


@pytest.mark.parametrize(
    "text",
    [
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        "Candidates, 2020\n\n" + SEMICOLONS,
        "Candidates,,\n,,\n" + CLEAN + ",,\n\n",
        "Exported:,2020-01-01\n\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        CLEAN + CLEAN,
        CLEAN.replace("00123", '="00123"'),
        CLEAN.replace("Lee,", " Lee\xa0, "),
        dated("5/30/1992", "1/2/1980"),
        dated("30/05/1992", "02/01/1980"),
        dated("30-May-1992", '"January 2, 1980"'),
        dated("30. Mai 1992", "2 janvier 1980"),
        dated("1992/05/30 00:00:00", "1980-01-02T00:00:00"),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_one(saved, text):
    assert read_table(saved(text)) == PEOPLE


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Candidates"], [], PEOPLE.labels, ["Muñoz, Ana", date(1992, 5, 30), 123]):
        book.active.append(row)
    book.active.append(["Lee", date(1980, 1, 2)])
    book.active["C4"].number_format = "00000"
    book.save(tmp_path / "people.xlsx")
    assert read_table(str(tmp_path / "people.xlsx")) == PEOPLE
    assert read_list(str(tmp_path / "people.xlsx"), "name") == ["Muñoz, Ana", "Lee"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (dated("03/04/1992", "01/02/1980"), "line 2.*could be 1992-04-03 or 1992-03-04"),
        (dated("30/05/1992", "01/20/1980"), "line 3.*month first"),
        (dated("5/30/92", "1/2/80"), "line 2.*century"),
        (CLEAN.replace("00123", "1.23457E+15"), "line 2.*rounded"),
        (CLEAN.replace('"', ""), "line 2.*under no heading"),
        (CLEAN.replace("Lee", '"Lee'), "quotation mark"),
        (CLEAN.replace("ZIP", "name"), "two columns"),
        ("Name,Born\n", "no rows"),
        ("", "no rows"),
        ("PK\3\4\0\0\0", "not a text file"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(UsageError, match=cause):
        read_table(saved(text))


@pytest.mark.parametrize("name", ["people.xlsx", "people.xls"])
def test_a_workbook_that_cannot_be_read_says_how_to_save_it(saved, name):
    with pytest.raises(UsageError, match=r"as \.xlsx or \.csv"):
        read_table(saved(CLEAN, name=name))


def test_codes_that_look_like_dates_stay_as_they_are(saved):
    table = read_table(saved("Case,Day\n10-11-2020,'01/02/2020\n77-41-2020,'03/04/2020\n"))
    assert table.rows == [("10-11-2020", "01/02/2020"), ("77-41-2020", "03/04/2020")]


def test_commas_in_a_single_column_are_part_of_the_names(saved):
    assert read_table(saved("Name\nLee, Ann\nKim, Bo\n")).rows == [("Lee, Ann",), ("Kim, Bo",)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Lee, Ann\n\n007\nLee, Ann\n", "names.txt"),
        ('NAME:\r\n"Lee, Ann"\r\n 007 \r\n', "names.txt"),
        ('My list\nTown;Name\nAshby;"Lee, Ann"\nCarver;007\n', "names.csv"),
    ],
)
def test_a_list_gives_each_value_once(saved, text, name):
    assert read_list(saved(text, "utf-16", name), "Name") == ["Lee, Ann", "007"]


def test_a_curled_apostrophe_is_searched_as_a_plain_one(saved):
    assert read_list(saved("O’Neill", "cp1252", "names.txt"), "Name") == ["O'Neill"]


def test_a_list_with_several_columns_must_say_which_is_meant(saved):
    with pytest.raises(UsageError, match='none is headed "Vendor"'):
        read_list(saved(CLEAN), "Vendor")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("People to check\nLast name\nKent\nOrange County\n", "Last name"),
        ("Tips\nFrom Ann, 3 May\n\nSurname\nKent\nOrange County\n", "Surname"),
        ("Places in the story\n\nJurisdiction\nKent\nOrange County\n", "Jurisdiction"),
        ("Jurisdiction\n\nKent\nOrange County\n", "Jurisdiction"),
    ],
)
def test_a_title_above_a_single_column_is_skipped(tmp_path, text, label):
    (tmp_path / "rows.csv").write_text(text)

    table = read_table(str(tmp_path / "rows.csv"))

    assert table == SearchTable((label,), [("Kent",), ("Orange County",)])
