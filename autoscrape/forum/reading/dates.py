"""Finding a date among other words, and saying which moment it means."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from autoscrape.values.date_words import WORD, languages, speakers, vocabulary

_TOKEN = re.compile(
    r"(?P<I>\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?+"
    r"(?![:\d]|\s?[aApP]\.?[mM]))"
    r"|(?P<D>(?<![\d.])\d{1,4}(?P<mark>[./-]) ?\d\d?(?P=mark) ?(?:\d{4}|\d\d?)(?![\d:]|\.\d)"
    r"|(?:\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]|\d\d? tháng \d\d?\D{1,5}\d{4}"
    r"|\d\d?\.\d\d?\.(?=,? \d\d?:))"
    r"|(?P<T>\d\d?[:h]\d\d(?::\d\d)?(?!\d))"
    r"|(?P<Y>(?<![A-Za-z_])\d{4}(?!\d)|['’]\d\d(?!\d))"
    rf"|(?P<n>(?<![A-Za-z_#])\d\d?(?!\d))|(?P<x>\d+|[#()|•·])|(?P<w>{WORD})"
)
# A date as a sequence of token kinds: those above, and those of date_words.Meaning.
_CLOCK = "(?:pT|Tp?|np)"
_DAY = "(?:[Wu]s?(?=[nMD]))?(?:D|YMn|(?:n[sW]{0,2}M|Mn[sW]?)(?:s?Y|n(?=T|$))?)"
_AGO = "(?:gs*(?:[nc]?s?us?){1,3}(?<!s)|(?:[nc]s?us?){1,3}g|ug)"
_DATE = re.compile(
    f"I|{_CLOCK}[sx]?(?:{_DAY}|r)|W?MnTx?Y|{_DAY}(?:[sxucW]{{0,3}}{_CLOCK})?"
    f"|{_AGO}|[rW][sxu]?{_CLOCK}|r|MY"
)
_LONGEST_PHRASE = 8
_EPOCH = re.compile(r"1\d{9}(\d{3})?|9\d{8}")


class _Token(NamedTuple):
    kind: str
    value: Any
    start: int
    end: int


@dataclass(frozen=True)
class Date:
    """A date as it was written. `start` and `end` are its place in the text."""

    start: int
    end: int
    tokens: tuple[_Token, ...]

    @property
    def kinds(self) -> str:
        return "".join(token.kind for token in self.tokens)

    @property
    def relative(self) -> bool:
        return not set(self.kinds) & set("IDM")

    @property
    def has_clock(self) -> bool:
        return bool(set(self.kinds) & set("ITp"))

    @property
    def orders(self) -> tuple[str, ...]:
        """For a date in figures that does not start with its year: "DMY", "MDY" or both."""
        figures = self._first("D")
        parts = re.findall(r"\d+", figures or "")
        if len(parts) < 3 or len(parts[0]) == 4:
            return ()
        if int(parts[1]) > 12:
            return ("MDY",)
        return ("DMY",) if int(parts[0]) > 12 or re.search("[.t]", figures) else ("DMY", "MDY")

    def iso(self, now: datetime, order: str = "DMY") -> str | None:
        """No finer than the site put it; None for a day that does not exist."""
        try:
            if exact := self._first("I"):
                return datetime.fromisoformat(exact).isoformat(timespec="seconds")
            if self.kinds == "MY":
                return f"{_year(self._first('Y'), now)}-{self._first('M'):02d}"
            if not self.relative:
                day = self._day(now, order)
            else:
                back = self._back(now)
                day = now - back
                if not self.has_clock and {"second", "minute", "hour"} & self._units():
                    return day.isoformat(timespec="seconds")
            if self.has_clock:
                return datetime.combine(day, self._clock()).isoformat()
            return day.date().isoformat()
        except (ValueError, OverflowError):
            return None

    def _first(self, kind: str) -> Any:
        return next((token.value for token in self.tokens if token.kind == kind), None)

    def _day(self, now: datetime, order: str) -> datetime:
        year, month, day = self._parts(order)
        if year:
            return datetime(_year(year, now), int(month), int(day))
        # Without a year it is the last such day. The site's zone may be a day ahead of ours.
        tomorrow = now + timedelta(days=1)
        passed = (int(month), int(day)) <= (tomorrow.month, tomorrow.day)
        return datetime(tomorrow.year - (not passed), int(month), int(day))

    def _parts(self, order: str) -> tuple[str | None, str, str]:
        """The year, if there is one, the month and the day."""
        if figures := self._first("D"):
            parts = re.findall(r"\d+", figures)
            if len(parts) == 2:
                order = "DM" if "." in figures else "MD"
            elif len(parts[0]) == 4 or (order == "YMD" and len(parts[2]) < 4):
                order = "YMD"
            elif order not in self.orders:
                order = self.orders[0]
            named = dict(zip(order, parts, strict=True))
            return named.get("Y"), named["M"], named["D"]
        day, *short_year = (self.tokens[n.start()].value for n in re.finditer("n(?!p)", self.kinds))
        return self._first("Y") or next(iter(short_year), None), self._first("M"), day

    def _units(self) -> set[str]:
        named = self._first("r")
        return {named[1]} if named else {t.value for t in self.tokens if t.kind == "u"}

    def _back(self, now: datetime) -> relativedelta:
        if named := self._first("r"):
            return _span(*named)
        if (weekday := self._first("W")) is not None:
            return _span((now.weekday() - weekday) % 7 or 7, "day")
        back, count = relativedelta(), 1
        for token in self.tokens:
            if token.kind in "nc":
                count = int(token.value)
            elif token.kind == "u":
                back += _span(count, token.value)
        return back

    def _clock(self) -> time:
        written = self._first("T") or self.tokens[self.kinds.index("np")].value
        hour, minute, second = [*map(int, re.findall(r"\d+", written)), 0, 0][:3]
        half = self._first("p")
        return time(hour if half is None or hour > 12 else hour % 12 + half, minute, second)


@lru_cache(maxsize=20_000)
def find_date(text: str, language: str = "") -> Date | None:
    """The first date in a short text. `language` settles words that several languages use."""
    raw = [
        _Token(found.lastgroup or "", found[0], *found.span()) for found in _TOKEN.finditer(text)
    ]
    known = speakers()
    votes = Counter(name for t in raw if t.kind == "w" for name in known.get(t.value.lower(), ()))
    # A word alone, such as "Today", counts only in the page's own language.
    others = [] if all(token.kind == "w" for token in raw) and language else languages()
    own = language if language in languages() else "en"
    likely = sorted((name for name in others if votes[name]), key=lambda name: -votes[name])
    best = None
    for name in dict.fromkeys([own, "en", *likely[:3]]):
        tokens = _translate(raw, name)
        kinds = "".join(token.kind for token in tokens)
        if match := _DATE.search(kinds):
            # In "Post 12 Aug 3, 2019" the first number only looks like a day.
            later = _DATE.match(kinds, match.start() + 1)
            match = later if later and later.end() > match.end() else match
            part = tuple(tokens[match.start() : match.end()])
            date = Date(part[0].start, part[-1].end, part)
            if not best or date.end - date.start > best.end - best.start:
                best = date
    # Words such as "now" and "today" are also prose.
    if best and best.kinds == "r" and (best.end - best.start) * 2 < len(text):
        return None
    return best


def stated_moment(values: Iterable[str]) -> str | None:
    """The first of these attribute values that is meant for machines: ISO 8601 or Unix time."""
    for value in values:
        if _EPOCH.fullmatch(value):
            return datetime.fromtimestamp(int(value[:10]), UTC).isoformat()
        if re.match(r"\d{4}-\d\d-\d\d", value):
            try:
                moment = datetime.fromisoformat(value)
            except ValueError:
                continue
            return value if len(value) == 10 else moment.isoformat(timespec="seconds")
    return None


def _translate(raw: list[_Token], language: str) -> list[_Token]:
    words, tokens, at = vocabulary(language), [], 0
    lowered = [token.value.lower() for token in raw]
    known = speakers()
    while at < len(raw):
        token, length = raw[at], 1
        if token.kind == "w":
            token = token._replace(kind="x")
            longest = _LONGEST_PHRASE if lowered[at] in known else 1
            for size in range(min(longest, len(raw) - at), 0, -1):
                if meaning := words.get(tuple(lowered[at : at + size])):
                    token, length = _Token(*meaning, token.start, raw[at + size - 1].end), size
                    break
        tokens.append(token)
        at += length
    return tokens


def _year(written: str, now: datetime) -> int:
    year = int(written.lstrip("'’"))
    if not (year < 100 or 1970 <= year <= now.year + 1):
        raise ValueError("not a year of the Gregorian calendar in which forums existed")
    return year if year > 99 else year + (2000 if year <= now.year % 100 + 1 else 1900)


def _span(count: int, unit: str) -> relativedelta:
    amount: dict[str, Any] = {f"{unit}s": count}
    return relativedelta(**amount)
