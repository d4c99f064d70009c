import random
import subprocess
import sys
from datetime import UTC, date, datetime

import pytest

from autoscrape.values.dates import (
    column_orders,
    dates_in,
    find_date,
    has_date,
    is_date,
    stated_moment,
    whole_date,
)

NOW = datetime(2024, 3, 15, 12, 0, tzinfo=UTC)  # a Friday


@pytest.mark.parametrize(
    ("text", "language", "iso"),
    [
        ("by ann » Fri May 08, 2009 2:03 am", "en", "2009-05-08T02:03:00"),
        ("By: ann on Jan. 15, 2024, 9 p.m.", "en", "2024-01-15T21:00:00"),
        ("Jan. 15, 2024, noon", "en", "2024-01-15T12:00:00"),
        ("Jan. 15, 2024, midnight", "en", "2024-01-15T00:00:00"),
        ("4 December 2016 at 12:11AM", "en", "2016-12-04T00:11:00"),
        ("11:43pm On Apr 23", "en", "2023-04-23T23:43:00"),
        ("11:43pm On Apr 23, 2019", "en", "2019-04-23T23:43:00"),
        ("Sunday 10th March", "en", "2024-03-10"),
        ("Mar 3rd, 2021", "en", "2021-03-03"),
        ("12 Jan '18", "en", "2018-01-12"),
        ("12-Jan-18 10:30", "en", "2018-01-12T10:30:00"),
        ("10-31-2017, 01:56 PM", "en", "2017-10-31T13:56:00"),
        ("2020-04-05 03:10 PM", "en", "2020-04-05T15:10:00"),
        ("2011-12-03T17:27:18-05:00", "", "2011-12-03T17:27:18-05:00"),
        ("Yesterday at 9:15 PM", "en", "2024-03-14T21:15:00"),
        ("Tuesday at 10:00", "en", "2024-03-12T10:00:00"),
        ("11 days ago", "en", "2024-03-04"),
        ("an hour ago", "en", "2024-03-15T11:00:00+00:00"),
        ("1 year, 2 months ago", "en", "2023-01-15"),
        ("14. Juni 2020 10:23", "de", "2020-06-14T10:23:00"),
        ("14. Juni 2020 um 10:23 Uhr", "en", "2020-06-14T10:23:00"),
        ("29.01.19", "", "2019-01-29"),
        ("vor einem Monat", "de", "2024-02-15"),
        ("Gestern, 18:02", "", "2024-03-14T18:02:00"),
        ("Posté le 3 févr. 2021 à 14h05", "fr", "2021-02-03T14:05:00"),
        ("mar. 2 mars 2021 14:05", "fr", "2021-03-02T14:05:00"),
        ("il y a 3 jours", "fr", "2024-03-12"),
        ("5 de agosto de 2019", "es", "2019-08-05"),
        ("Mar Ene 05, 2021 3:10 pm", "es", "2021-01-05T15:10:00"),
        ("hace 2 semanas", "es", "2024-03-01"),
        ("3 giorni fa", "it", "2024-03-12"),
        ("há 2 anos", "pt", "2022-03-15"),
        ("2 dagen geleden", "nl", "2024-03-13"),
        ("7 listopada 2020", "pl", "2020-11-07"),
        ("7. listopada 2020", "hr", "2020-10-07"),
        ("12 марта 2020 г., 10:15", "ru", "2020-03-12T10:15:00"),
        ("5 часов назад", "ru", "2024-03-15T07:00:00+00:00"),
        ("3 gün önce", "tr", "2024-03-12"),
        ("2020年3月5日 14:02", "ja", "2020-03-05T14:02:00"),
        ("发表于 3天前", "zh", "2024-03-12"),
        ("3일 전", "ko", "2024-03-12"),
        ("١٢ مارس ٢٠٢٠", "ar", "2020-03-12"),
    ],
)
def test_a_date_is_found_among_other_words_and_made_iso(text, language, iso):
    assert find_date(text, language).iso(NOW) == iso


@pytest.mark.parametrize(
    "text", ["2,427 posts", "114 months", "I may go now, or not", "192.168.1.10", "Posts: 12", ""]
)
def test_other_numbers_and_words_are_no_date(text):
    assert find_date(text, "en") is None


def test_figures_follow_the_given_order_only_where_they_allow_both():
    assert find_date("03/04/2020").iso(NOW, "MDY") == "2020-03-04"
    assert find_date("03/04/2020").iso(NOW, "DMY") == "2020-04-03"
    assert find_date("23/04/2020").iso(NOW, "MDY") == "2020-04-23"


def test_a_day_that_does_not_exist_has_no_iso_form():
    assert find_date("31.02.2020").iso(NOW) is None


def test_attributes_for_machines_are_read():
    assert stated_moment(["x", "1586512800"]) == "2020-04-10T10:00:00+00:00"
    assert stated_moment(["2019-04-17T10:11:12+0100"]) == "2019-04-17T10:11:12+01:00"


def test_any_jumble_of_date_parts_gives_a_date_or_none():
    parts = "1 31 99 2020 '20 may Mai mon pm ago vor day 10:30 99:99 1/2/3 0.0.00 heute , a".split()  # noqa: SIM905
    chance = random.Random(7)
    for _ in range(3000):
        text = " ".join(chance.choices(parts, k=chance.randint(1, 6)))
        assert has_date(text) or not is_date(text), text
        found = find_date(text)
        iso = found and found.iso(NOW, chance.choice(["DMY", "MDY", "YMD"]))
        assert not iso or iso[4] == "-"


MARCH_THIRD = """2020-03-03; 2020/3/3; 03.03.2020; 3. 3. 2020; 3/3/2020 12:00:00 AM; March 3rd, 2020
3 de marzo de 2020; martes, 3 de marzo del 2020; Tuesday, March 3, 2020; 3-Mar-2020; 03-MAR-20
Mar. 3, 2020 at 4:05 p.m.; 3. März 2020; mar. 3 mars 2020; 3 марта 2020 г.; 2020年3月3日
2020. március 3.; 2020-03-03T10:00:00.000Z; 03/03/2020 10:00 AM EST; 3rd of March, 2020
Tue, 03 Mar 2020 10:00:00 +0100; 3 marca 2020 r.; 3 maart 2020; Mar-03-2020; 2020-Mar-03"""


@pytest.mark.parametrize("text", MARCH_THIRD.replace("\n", "; ").split("; "))
def test_a_spelling_is_the_same_day_alone_and_in_a_row(text):
    row = f"Lee, Ann 17 Main St {text} Approved 12"

    assert is_date(text)
    assert not is_date(row)
    assert date(2020, 3, 3) in whole_date(text).days()
    assert [found.days() for found in dates_in(row)] == [whole_date(text).days()]


@pytest.mark.parametrize(
    "text",
    """; May; May 2020; 3 days ago; 2020; 31/02/2020; 123-45-6789; 555-12-2020; 2019-12-0456; 1.2.3
    192.168.1.10; 20-CV-1234; 12-CR-2020; 19-V-2020; 12 of 30; 3 items 2020; 10:30; $1,203.20
    """.replace("\n", ";").split(";"),
)
def test_codes_and_loose_dates_name_no_day(text):
    assert not is_date(text)
    assert not has_date(text)


def test_a_spelling_gives_every_day_that_it_may_mean():
    assert whole_date("03/04/1850").days() == {date(1850, 3, 4), date(1850, 4, 3)}
    assert whole_date("30 May 92").days() == {date(1992, 5, 30), date(2092, 5, 30)}


@pytest.mark.parametrize(
    ("column", "orders"),
    [
        ("03/04/2020 30/05/1992", ["DMY"]),
        ("03/04/2020 5/30/1992", ["MDY"]),
        ("03/04/2020 2020-05-30", ["DMY", "MDY"]),
        ("03.04.2020 05.06.2020", ["DMY"]),
        ("03.04.2020 05.30.2020", ["MDY"]),
        ("03/03/2020 2020-05-06", ["DMY"]),
        ("30/05/1992 5/30/1992", []),
    ],
)
def test_a_column_has_the_orders_that_fit_all_its_dates(column, orders):
    assert column_orders([whole_date(cell) for cell in column.split()]) == orders


def test_any_day_comes_back_from_any_spelling():
    spellings = [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%m/%d/%Y %I:%M %p",
        "%A, %B %d, %Y",
        "%d-%b-%y",
        "%d %B %Y",
    ]
    chance = random.Random(3)
    for _ in range(1000):
        day = date.fromordinal(chance.randint(date(1900, 1, 1).toordinal(), 760_000))
        text = day.strftime(chance.choice(spellings))
        assert day in whole_date(text).days()
        assert [day in found.days() for found in dates_in(f"No. 7 {text} to {text}")] == [True] * 2


def test_a_month_back_from_a_long_month_is_the_end_of_a_short_one():
    assert find_date("1 month ago").iso(datetime(2024, 3, 31)) == "2024-02-29"


def test_dates_in_figures_and_plain_words_load_no_word_lists():
    code = """import sys; from autoscrape.values.dates import has_date, is_date
assert has_date("Lee 03/04/2020 open") and is_date("2020-03-04") and not is_date("Ann Lee")
assert "dateparser" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "day"), [("2.50 years ago", "2021-12-15"), ("200 days ago", "2023-11-28")]
)
def test_a_long_or_broken_number_of_units_is_counted_back_whole(text, day):
    assert find_date(text).iso(datetime(2024, 6, 15)) == day
