"""A date as someone wrote it, and the days that it may mean."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

ORDERS = ("DMY", "MDY", "YMD")


class DatePart(NamedTuple):
    """A word or number of a text. Its kind is one letter, so that a pattern can match a run.

    I  2020-03-04T10:30   D  a day in figures   T  10:30       Y  a year      n  a small number
    M  a month's name     W  a weekday          p  am or pm    u  "hours"     c  "two"
    g  "ago"              r  "yesterday"        s  "of", "at"  w  a word not yet looked up
    x  anything else
    """

    kind: str
    value: Any
    start: int
    end: int


@dataclass(frozen=True)
class WrittenDate:
    parts: tuple[DatePart, ...]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def kinds(self) -> str:
        return "".join(part.kind for part in self.parts)

    @property
    def relative(self) -> bool:
        return not set(self.kinds) & set("IDM")

    @property
    def has_clock(self) -> bool:
        return bool(set(self.kinds) & set("ITp"))

    @property
    def has_year(self) -> bool:
        return self.kinds == "MY" or (not self.relative and bool(self._year_month_day("DMY")[0]))

    @property
    def has_century(self) -> bool:
        return any(re.search(r"\d{4}", part.value) for part in self.parts if part.kind in "IDY")

    @property
    def orders(self) -> tuple[str, ...]:
        """For figures that do not start with the year: "DMY", "MDY" or both.

        Dots, as in 03.04.2020, put the day first unless the numbers forbid it.
        """
        figures = self._first("D")
        numbers = re.findall(r"\d+", figures or "")
        if len(numbers) < 3 or len(numbers[0]) == 4:
            return ()
        if int(numbers[1]) > 12:
            return ("MDY",)
        return ("DMY",) if int(numbers[0]) > 12 or re.search("[.t]", figures) else ("DMY", "MDY")

    def days(self, *orders: str) -> set[date]:
        """Every day that it may mean in these orders, or in any. "92" is 1992 or 2092."""
        found = set()
        for order in () if self.relative or self.kinds == "MY" else orders or ORDERS:
            year, month, day = self._year_month_day(order)
            if len(day) <= 2 and len(month) <= 2:
                for century in {2: ("19", "20"), 4: ("",)}.get(len(year), ()):
                    with suppress(ValueError):
                        found.add(date(int(century + year), int(month), int(day)))
        return {day for day in found if day.year >= 1000}

    def clock(self) -> time | None:
        """The time of day, without its zone; None if there is none, or no such time."""
        if not self.has_clock:
            return None
        written = (self._first("I") or "")[11:19] or self._first("T")
        written = re.split("[+-]", written or self.parts[self.kinds.index("np")].value)[0]
        hour, minute, second = [*map(int, re.findall(r"\d+", written)), 0, 0][:3]
        half = self._first("p")
        try:
            return time(hour if half is None or hour > 12 else hour % 12 + half, minute, second)
        except ValueError:
            return None

    def iso(self, now: datetime, order: str = "DMY") -> str | None:
        """As a moment before `now`, no finer than it was written; None if there is no such."""
        try:
            if exact := self._first("I"):
                return datetime.fromisoformat(exact).isoformat(timespec="seconds")
            if self.kinds == "MY":
                return f"{_past_year(self._first('Y'), now)}-{self._first('M'):02d}"
            day = self._counted_back(now) if self.relative else self._past_day(now, order)
        except (ValueError, OverflowError):
            return None
        if self.has_clock:
            clock = self.clock()
            return datetime.combine(day, clock).isoformat() if clock else None
        if self.relative and {"second", "minute", "hour"} & self._ago(now).keys():
            return day.isoformat(timespec="seconds")
        return day.date().isoformat()

    def _first(self, kind: str) -> Any:
        return next((part.value for part in self.parts if part.kind == kind), None)

    def _year_month_day(self, order: str) -> tuple[str, str, str]:
        """The year is empty where none was written."""
        if figures := self._first("D") or (self._first("I") or "")[:10]:
            numbers = re.findall(r"\d+", figures)
            if len(numbers) == 2:
                order = "DM" if "." in figures else "MD"
            elif len(numbers[0]) == 4:
                order = "YMD"
            named = dict(zip(order, numbers, strict=True))
            return named.get("Y", ""), named["M"], named["D"]
        day, *short_year = (self.parts[n.start()].value for n in re.finditer("n(?!p)", self.kinds))
        year = self._first("Y") or next(iter(short_year), "")
        return year.lstrip("'’"), str(self._first("M")), day

    def _past_day(self, now: datetime, order: str) -> datetime:
        if self.orders and order not in self.orders and (order != "YMD" or self.has_century):
            order = self.orders[0]
        year, month, day = self._year_month_day(order)
        if year:
            return datetime(_past_year(year, now), int(month), int(day))
        # Without a year it is the last such day. The site's zone may be a day ahead of ours.
        tomorrow = now + timedelta(days=1)
        passed = (int(month), int(day)) <= (tomorrow.month, tomorrow.day)
        return datetime(tomorrow.year - (not passed), int(month), int(day))

    def _ago(self, now: datetime) -> dict[str, float]:
        """How many of each unit: {"year": 1, "month": 2}."""
        if named := self._first("r"):
            return {named[1]: named[0]}
        if (weekday := self._first("W")) is not None:
            return {"day": (now.weekday() - weekday) % 7 or 7}
        ago, count = {}, 1.0
        for part in self.parts:
            if part.kind in "nc":
                count = float(part.value)
            elif part.kind == "u":
                ago[part.value] = count
        return ago

    def _counted_back(self, now: datetime) -> datetime:
        ago = self._ago(now)
        months = round((now.year - ago.pop("year", 0)) * 12 + now.month - 1 - ago.pop("month", 0))
        year, month = months // 12, months % 12 + 1
        then = now.replace(year, month, min(now.day, monthrange(year, month)[1]))
        return then - timedelta(**{f"{unit}s": count for unit, count in ago.items()})


def _past_year(written: str, now: datetime) -> int:
    year = int(written.lstrip("'’"))
    return year if year > 99 else year + (2000 if year <= now.year % 100 + 1 else 1900)
