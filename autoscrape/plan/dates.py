"""A column of dates, however a spreadsheet spelled them."""

import re
from datetime import date
from functools import cache

from autoscrape.errors import UsageError

_MONTH, _DAY, _YEAR = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)"
_WORD = r"(?P<month>[^\W\d_]{3,12})\.?"
_MIDNIGHT = r"(?:[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? ?AM))?"
_PLAIN = (
    rf"(?P<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
    rf"{_DAY}(?:\.|st|nd|rd|th)?[- ](?:de )?{_WORD},?[- ](?:de )?{_YEAR}",
    rf"{_WORD} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
)
_ORDERS = [
    [re.compile(spelling + _MIDNIGHT) for spelling in (*_PLAIN, either)]
    for either in (rf"{_DAY}[-/]{_MONTH}[-/]{_YEAR}", rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}")
]
_WAY_OUT = "Write the dates as YYYY-MM-DD, or put ' before one to have it typed as it stands."


def iso_dates(cells: dict[str, int], source: str) -> dict[str, str]:
    """Each cell's date as YYYY-MM-DD; nothing, if this is no column of dates.

    `cells` gives the line of each. One date such as 30/05/1992 settles the order for them all.
    """
    if not all(any(s.fullmatch(cell) for s in _ORDERS[0]) for cell in cells):
        return {}
    day_first, month_first = ({cell: _read(cell, order) for cell in cells} for order in _ORDERS)
    if not all(day_first[cell] or month_first[cell] for cell in cells):
        return {}  # codes that only look like dates
    whole = [reading for reading in (day_first, month_first) if all(reading.values())]
    for cell, line in cells.items():
        days = {reading[cell] for reading in whole}
        if not whole and not day_first[cell]:
            doubt = "has its month first, and other dates there have their day first"
        elif any(day and day.year < 100 for day in days):
            doubt = "does not say its century"
        elif len(days) > 1:
            doubt = f"could be {day_first[cell]} or {month_first[cell]}"
        else:
            continue
        raise UsageError(f'{source}, line {line}: "{cell}" {doubt}. {_WAY_OUT}')
    return {cell: str(day) for cell, day in whole[0].items()}


def _read(cell: str, spellings: list[re.Pattern[str]]) -> date | None:
    found = next(filter(None, (spelling.fullmatch(cell) for spelling in spellings)))
    try:
        # There is no year 0; year 4 is a leap year too, and as short of a century.
        return date(int(found["year"]) or 4, _month(found["month"]), int(found["day"]))
    except ValueError:
        return None


@cache
def _month(name: str) -> int:
    if name.isdecimal():
        return int(name)
    import dateparser

    day = dateparser.parse(f"15 {name} 2001", settings={"STRICT_PARSING": True})
    return day.month if day and (day.day, day.year) == (15, 2001) else 0
