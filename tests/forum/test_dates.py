import random
from datetime import UTC, datetime

import pytest

from autoscrape.forum.reading.dates import find_date, stated_moment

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
        date = find_date(" ".join(chance.choices(parts, k=chance.randint(1, 6))))
        iso = date and date.iso(NOW, chance.choice(["DMY", "MDY", "YMD"]))
        assert not iso or iso[4] == "-"
