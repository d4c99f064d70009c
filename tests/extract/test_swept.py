import pytest

import autoscrape
from autoscrape.page.lists.listing import key_of
from tests.extract.saved import TEMPLATE, people, run, search, table


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def asked(rows, part=False, **fields):
    data = {"settings": [[*pair, False] for pair in fields.items()], "asked": [*fields.values()]}
    task, advance = search(
        str(fields), table(rows), data=data | {"parent": "p"} if part else data, rows=len(rows)
    )
    advance.records = {key_of(" ".join(row)): " ".join(row) for row in rows}
    return task, advance


def column(name, template="auto"):
    return [row.get(name) for row in autoscrape.records(template, "out")]


def test_a_swept_field_that_the_rows_do_not_show_is_a_column():
    run(
        "out",
        asked(people(1, 2), Trade="Plumber", Surname="Sm%", Status="Active"),
        asked(people(2, 3), Trade="Roofer", Surname="Smi%", Status="Active"),
    )
    assert column("Trade") == ["Plumber", ["Plumber", "Roofer"], "Roofer"]
    assert column("Surname") == column("Status") == column("Trade", TEMPLATE) == [None] * 3


def test_the_same_row_in_two_years_has_each_its_own():
    run("out", asked(people(1, 2), Year="2019"), asked(people(1, 2), Year="2020"))
    assert column("Year") == ["2019", "2019", "2020", "2020"]


def test_a_column_of_the_same_name_is_kept():
    run("out", asked(people(1, 2), City="North"), asked(people(3, 4), City="South"))
    assert column("City") == ["Salem"] * 4
    assert column("City searched") == ["North", "North", "South", "South"]


def test_a_field_that_only_split_some_searches_is_no_column():
    parts = asked(people(1, 2), True, Trade="Plumber"), asked(people(3, 4), True, Trade="Roofer")
    run("out", *parts, asked(people(5, 6), Surname="Smith"))
    assert column("Trade") == [None] * 6
