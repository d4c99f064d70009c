"""A cell that is a date, with nothing of it left over."""

import re
from datetime import date, datetime, time
from functools import lru_cache

from autoscrape.values.cell import Meanings, Sign, Typed
from autoscrape.values.dates import ZONE, whole_date

_ORDERS = ("DMY", "MDY")
_LAST_YEAR = 2068  # of those written with two digits, as in POSIX
_FRACTION = re.compile(r"(?<=:\d\d:\d\d)\.(\d+)")
_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6})0*)?)?(?![\d:])")


def read_date(text: str, language: str = "") -> Meanings | None:
    """The day or moment in each order of day and month. A time zone is its unit."""
    if not (clock := _CLOCK.search(text)):
        return _read(text, language)
    # Few moments are alike, but many share their day, which is the slow part to read. To "pm",
    # the hours from 1 to 11 are all alike, and so are those from 13 to 23.
    hour = int(clock[1])
    like = hour if hour in (0, 12) or hour > 23 else 1 if hour < 12 else 13
    found = _read(f"{text[: clock.start()]}{like:02}:00{text[clock.end() :]}", language)
    if not found:
        return None
    rest = int(clock[2]), int(clock[3] or 0), int((clock[4] or "").ljust(6, "0"))
    by_way: dict[str, Typed] = {
        way: datetime.combine(moment, time(moment.hour + hour - like, *rest))
        for way, moment in found.by_way.items()
        if isinstance(moment, datetime) and moment.hour % 12 == like % 12
    }
    return Meanings(by_way, found.unit, found.signs) if by_way else None


@lru_cache(maxsize=20_000)
def _read(text: str, language: str) -> Meanings | None:
    written = whole_date(text, language)
    # A word that the reader passes over, such as "before", would be lost.
    if not written or set(written.kinds) & set("xc") or _FRACTION.search(text):
        return None
    clock = written.clock()
    if written.has_clock and not clock:
        return None
    by_way: dict[str, Typed] = {}
    for order in _ORDERS:
        days = written.days(order)
        days = days if written.has_century else {day for day in days if day.year <= _LAST_YEAR}
        if day := max(days, default=None):
            by_way[order] = _at(day, clock)
    zone = ZONE.search(text) if ":" in text else None
    signs = {
        Sign.NO_CENTURY: not written.has_century,
        Sign.DOTTED: written.orders == ("DMY",) and len(set(by_way.values())) > 1,
    }
    held = tuple(sign for sign, holds in signs.items() if holds)
    return Meanings(by_way, zone[0].strip(" ()") if zone else "", held) if by_way else None


def _at(day: date, clock: time | None) -> date:
    return datetime.combine(day, clock) if clock else day
