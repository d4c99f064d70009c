"""A delay between requests that differs by the time of day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time

from autoscrape.errors import UsageError

_HOUR = r"\s*(\d\d?)(?:[:.h](\d\d))?\s*"
_HOURS = re.compile(rf"{_HOUR}[-–]{_HOUR}=\s*(\d{{1,5}}(?:[.,]\d+)?)\s*s?\s*")
_DAY = 24 * 60


@dataclass(frozen=True)
class Hours:
    start: int  # minutes after midnight
    length: int
    seconds: float


def parse_hours(typed: str) -> Hours:
    found = _HOURS.fullmatch(typed)
    a, b, c, d = (int(part or 0) for part in found.groups()[:4]) if found else (99,) * 4
    if not found or max(b, d) > 59 or max(a * 60 + b, c * 60 + d) > _DAY:
        raise UsageError(f'--delay-between "{typed}" is not as in "08:00-18:00=2". Correct it.')
    start = a * 60 + b
    return Hours(start, (c * 60 + d - start) % _DAY or _DAY, float(found[5].replace(",", ".")))


def delay_at(now: time, hours: Sequence[Hours], otherwise: float | None) -> float | None:
    minute = now.hour * 60 + now.minute
    return next((h.seconds for h in hours if (minute - h.start) % _DAY < h.length), otherwise)
