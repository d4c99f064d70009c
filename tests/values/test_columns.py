import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from babel import dates, numbers

from autoscrape.extract.typed_table import TypedTable
from autoscrape.values.columns import Doubt
from autoscrape.values.locales import usual_ways


def typed(cells, header="Value", locale="", domain="", choice=None):
    """The table that was learned from these cells, and its rows."""
    rows = [{header: cell} for cell in (cells.split("|") if isinstance(cells, str) else cells)]
    choices = {header: choice} if choice else {}
    table = TypedTable(choices, others=True, language=locale.partition("-")[0])
    table.learn(rows)
    table.decide(usual_ways(locale, domain))
    return table, list(table.convert(rows))


def values(*arguments, **options):
    return [next(iter(row.values())) for row in typed(*arguments, **options)[1]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1|0|-3|+4|", [1, 0, -3, 4, None]),
        ("1,234|5.5", [1234, 5.5]),
        ("1.234|5,5", [1234, 5.5]),
        ("1 234,50 €|12,- €|−3 €", [1234.5, 12, -3]),
        ("CHF 1’234.50|CHF 7", [1234.5, 7]),
        ("$1,200|($35)|$(4)|-$2|$-1", [1200, -35, -4, -2, -1]),
        ("₹12,34,567|₹5", [1234567, 5]),
        ("12.5%|.5 %|100%", [12.5, 0.5, 100]),
        ("0.30000000000000004|-122.67", [0.30000000000000004, -122.67]),
        ("03/04/2020|25/04/2020", [date(2020, 4, 3), date(2020, 4, 25)]),
        ("03/04/2020|04/25/2020", [date(2020, 3, 4), date(2020, 4, 25)]),
        (
            "03.04.2020|Tue, 5 May 2020|3. März 2021",
            [date(2020, 4, 3), date(2020, 5, 5), date(2021, 3, 3)],
        ),
        (
            "1/13/2020 12:05 AM|May 5, 2020 at 1:30:09 p.m.",
            [datetime(2020, 1, 13, 0, 5), datetime(2020, 5, 5, 13, 30, 9)],
        ),
        ("2020-01-02T03:04:05.25Z", [datetime(2020, 1, 2, 3, 4, 5, 250000)]),
    ],
)
def test_a_column_is_read_by_all_its_values(cells, expected):
    assert values(cells) == expected


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Value", "123|00124"),
        ("Value", "+15035550100|+44 207 946 000"),
        ("Value", "503555010|503555011"),
        ("Value", "12345678901234567890|1"),
        ("Value", "2020-001|10.0.0.1|1-2|5 km"),
        ("Zip", "97301|97302"),
        ("Case #", "12|13"),
        ("Permit No.", "12|13"),
        ("Aktenzeichen", "12|13"),
        ("Value", "3 May|May 2020|yesterday"),
    ],
)
def test_identifiers_and_other_text_stay_as_they_are(header, cells):
    assert values(cells, header) == cells.split("|")


@pytest.mark.parametrize("header", ["No. of units", "# of units", "Number of votes", "Case fee"])
def test_a_count_is_no_identifier(header):
    assert values("12|13", header) == [12, 13]


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        ("1,234|5", Doubt.EITHER_WAY),
        ("03/04/2020|05/06/2020", Doubt.EITHER_WAY),
        ("25/04/2020|04/25/2020", Doubt.BOTH_WAYS),
        ("1,5|2.5", Doubt.BOTH_WAYS),
        ("1|2|waived", Doubt.MISFIT),
        ("2020-01-01|2020-01-02|2020-02-30", Doubt.MISFIT),
        ("2020-01-01|2020-01-02|3 May 2020 before 10:00", Doubt.MISFIT),
        ("25/04/29", Doubt.NO_CENTURY),
        ("1.1|1.2|1.10", Doubt.MAY_BE_CODE),
        ("(1)|(2)", Doubt.MAY_BE_CODE),
        ("CAD 1234|CAD 1235", Doubt.MAY_BE_CODE),
    ],
)
def test_a_doubtful_column_stays_text_and_is_named(cells, doubt):
    table, rows = typed(cells)
    assert [row["Value"] for row in rows] == cells.split("|")
    assert table.unsure["Value"].doubt == doubt
    assert next(table.doubts()).startswith('"Value" stays text')


@pytest.mark.parametrize(
    ("locale", "domain", "number", "day"),
    [
        ("de", "", 1234, date(2020, 4, 3)),
        ("en-US", "com", 1.234, date(2020, 3, 4)),
        ("en", "uk", 1.234, date(2020, 4, 3)),
        ("", "gov", 1.234, date(2020, 3, 4)),
        ("", "br", 1234, date(2020, 4, 3)),
        ("en", "io", 1.234, "03/04/2020"),
        ("en-US", "de", "1.234", "03/04/2020"),
        ("no such/language", "1", "1.234", "03/04/2020"),
    ],
)
def test_the_language_decides_what_the_values_do_not(locale, domain, number, day):
    assert values("1.234", locale=locale, domain=domain) == [number]
    assert values("03/04/2020", locale=locale, domain=domain) == [day]


def test_a_time_with_a_point_is_no_number():
    assert values("10.30|14.00", "Start time") == ["10.30", "14.00"]


def test_every_hour_of_the_day_comes_back():
    moments = [datetime(2020, 4, 25, hour, hour + 1, 59) for hour in range(24)]
    for spelling in ("%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S"):
        assert values([moment.strftime(spelling) for moment in moments]) == moments


def test_what_a_type_cannot_hold_stands_beside_it():
    assert typed("$5.50|€7|N/A")[1] == [
        {"Value": 5.5, "Value unit": "$", "Value text": ""},
        {"Value": 7.0, "Value unit": "€", "Value text": ""},
        {"Value": None, "Value unit": "", "Value text": "N/A"},
    ]
    assert typed("2020-01-02T03:04:05+01:00|2020-01-02 03:04 EST")[1] == [
        {"Value": datetime(2020, 1, 2, 3, 4, 5), "Value zone": "+01:00"},
        {"Value": datetime(2020, 1, 2, 3, 4), "Value zone": "EST"},
    ]


def test_a_users_choice_holds_and_loses_nothing():
    assert values("12|13", choice="text") == ["12", "13"]
    assert values("1,234", choice="comma") == [1.234]
    assert values("03/04/29|03/04/92", choice="dmy") == [date(2029, 4, 3), date(1992, 4, 3)]
    assert typed("007|waived", "Zip", choice="number")[1] == [
        {"Zip": 7, "Zip text": ""},
        {"Zip": None, "Zip text": "waived"},
    ]


LOCALES = "en-US en-GB en-IN de fr es es-MX pt-BR it nl pl sv cs ru tr ja"


@pytest.mark.parametrize("locale", LOCALES.split())
def test_what_a_locale_writes_comes_back(locale):
    chance, name = random.Random(locale), locale.replace("-", "_")
    amounts = [Decimal(chance.randint(-(10**n), 10**n)) / 100 for n in range(1, 13)]
    days = [date(1950, 1, 1) + timedelta(chance.randrange(30_000)) for _ in range(30)]
    for cells in (
        [numbers.format_decimal(amount, "#,##0.00", locale=name) for amount in amounts],
        [numbers.format_currency(amount, "EUR", locale=name) for amount in amounts],
        [numbers.format_currency(amount, "USD", locale=name) for amount in amounts],
    ):
        assert values(cells, locale=locale) == list(map(float, amounts))
    for length in ("medium", "long"):
        cells = [dates.format_date(day, length, locale=name) for day in days]
        assert values(cells, locale=locale) == days
