"""Ordering, renaming and leaving out columns, and finding the one that identifies a record."""

from pathlib import Path

from autoscrape.extract.comparing.keys import likely_key
from tests.extract.saved import people, run, search, table


def test_columns_come_first_renamed_and_the_unnamed_ones_follow(cli):
    run("out", search("Name=S", table(people(1, 2))))

    arranged = ("--column", "Name=Holder", "--leave-out", "Licence", "--leave-out", "_file")
    result = cli("extract", "auto", "out", "-o", "a.csv", *arranged)

    header, first, _ = (line.split(",") for line in Path("a.csv").read_text().splitlines())
    assert (result.code, header[0], first[0]) == (0, "Holder", "Smith 1")
    assert {"City", "_url"} <= set(header)
    assert {"Name", "Licence", "_file"}.isdisjoint(header)


def test_a_misspelt_column_to_leave_out_writes_no_file(cli):
    run("out", search("Name=S", table(people(1, 2))))

    result = cli("extract", "auto", "out", "-o", "a.csv", "--leave-out", "Nmae")

    assert (result.code, Path("a.csv").exists()) == (2, False)
    assert 'no column "Nmae"' in result.err


def test_a_key_is_no_running_number_and_never_repeats_or_is_blank():
    rows = [
        {"No": f"{n}.", "City": "Ash", "Phone": "5" * (n - 1), "Id": f"A{n}"} for n in (1, 2, 3)
    ]

    assert likely_key(rows) == ["Id"]
    assert likely_key([*rows, rows[0]]) == []
