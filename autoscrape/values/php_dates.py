"""Dates in the formats of PHP's createFromFormat, as Vigi4Med configurations give them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache

from autoscrape.values.date_words import MONTHS

_FIELDS = {
    **dict.fromkeys("dj", r"(?P<day>\d\d?)"),
    **dict.fromkeys("mnMF", r"(?P<month>\d\d?|[^\W\d]+)"),
    **dict.fromkeys("HGhg", r"(?P<hour>\d\d?)"),
    **dict.fromkeys("aA", r"(?P<half>[ap])\.?m\.?"),
    **dict.fromkeys("Dl", r"[^\W\d]+"),
    **dict.fromkeys("eTOP", r"\S+"),
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d\d)",
    "i": r"(?P<minute>\d\d)",
    "s": r"(?P<second>\d\d)",
    "U": r"(?P<epoch>\d{1,11})",
    "S": "(?:st|nd|rd|th)",
    "#": "[;:/.,()-]",
    "*": r"\D?[^\s\d;:/.,()-]*+",
    " ": r"\s*+",
    "+": ".*",
    "!": "",
}
_LONGEST = 100


@cache
def pattern(format: str) -> re.Pattern[str]:
    """Raises re.error where a format names one field twice."""
    # "?" is one byte, so formats spend two on a no-break space.
    letters = re.findall(r"\\.|\?+|.", format)
    parts = (
        f".{{0,{len(x)}}}" if x[0] == "?" else _FIELDS.get(x) or re.escape(x[-1].strip("!"))
        for x in letters
    )
    return re.compile("".join(parts), re.IGNORECASE)


def read_date(text: str, formats: Sequence[str], months: Sequence[str]) -> str | None:
    """By the first format that fits. `months` are the site's twelve names, if not English."""
    for number, name in sorted(enumerate(months, 1), key=lambda month: -len(month[1])):
        text = re.sub(
            rf"(?<![^\W\d]){re.escape(name)}(?![^\W\d])", f"{number:02d}", text, flags=re.I
        )
    for format in formats if len(text) < _LONGEST else ():
        if found := pattern(format).fullmatch(text):
            try:
                return _iso(found.groupdict())
            except (ValueError, KeyError):
                continue
    return None


def _iso(found: dict[str, str]) -> str:
    if "epoch" in found:
        return datetime.fromtimestamp(int(found["epoch"]), UTC).isoformat()
    year, month = int(found["year"]), found["month"].lower()
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    names = [name[:3] for name in MONTHS.split()]
    day = datetime(
        year, int(month) if month.isdigit() else names.index(month[:3]) + 1, int(found["day"])
    )
    if "hour" not in found:
        return day.date().isoformat()
    hour = int(found["hour"])
    if "half" in found:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    minute, second = (int(found.get(name, 0)) for name in ("minute", "second"))
    return day.replace(hour=hour, minute=minute, second=second).isoformat()
