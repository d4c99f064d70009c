"""Finding dates in text: the one reader, for rows, forum posts, forms and the user's own files.

A text is cut into words and numbers, each is given a letter for its kind (see `DatePart`), and
patterns over those letters say which runs are dates.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import islice

from autoscrape.lazy import lazy_pattern
from autoscrape.values.date_words import WORD, languages, speakers, vocabulary
from autoscrape.values.written_date import DatePart, WrittenDate

_PART = lazy_pattern(
    r"(?P<I>\d{4}-\d\d-\d\d[T .]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?+"
    r"(?![:\d]|\s?[aApP]\.?[mM]))"
    r"|(?P<D>(?<![\d.])\d{1,4}(?P<mark>[./-]) ?\d\d?(?P=mark) ?(?:\d{4}|\d\d?)(?![\d:]|\.\d)"
    r"|(?:\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]|\d\d? tháng \d\d?\D{1,5}\d{4}"
    r"|\d\d?\.\d\d?\.(?=,? \d\d?:))"
    r"|(?P<T>\d\d?[:h]\d\d(?::\d\d(?:\.\d+)?)?(?!\d))"
    r"|(?P<c>(?<![\w.,#])(?:\d{1,4}\.\d\d?|\d{3})(?= [^\W\d]))"  # "2.5 years", "200 days"
    r"|(?P<Y>(?<![A-Za-z_])\d{4}(?!\d)|['’]\d\d(?!\d))"
    rf"|(?P<n>(?<![A-Za-z_#])\d\d?(?!\d))|(?P<x>\d+|[#()|•·])|(?P<w>{WORD})"
)
_CLOCK = "(?:pT|Tp?|np)"
_DAY = "(?:[Wu]s?(?=[nMD]))?(?:D|YMn|(?:n[sW]{0,2}M|Mn[sW]?)(?:s?Y|n(?=T|$))?)"
_AGO = "(?:gs*(?:[nc]?s?us?){1,3}(?<!s)|(?:[nc]s?us?){1,3}g|ug)"
_DATE = lazy_pattern(
    f"I|{_CLOCK}[sx]?(?:{_DAY}|r)|W?MnTx?Y|{_DAY}(?:[sxucW]{{0,3}}{_CLOCK})?"
    f"|{_AGO}|[rW][sxu]?{_CLOCK}|r|MY"
)
# Around a date may stand a weekday that is spelled like a month ("mar."), and "г." or "Uhr".
_WHOLE = lazy_pattern(f"[WM]??({_DATE.pattern})[su]?")
ZONE = lazy_pattern(
    r"(?<=\d|[mM.]) ?\(?(?:Z|(?:UTC|GMT|[A-Z]{1,3}[SDE]T|[ECMP]T)?(?: ?[+-]\d\d?:?(?:\d\d)?)?)\)?$"
)
# Runs worth looking up in the word lists, which are slow to load: a day, words and a year.
_MAY_BE_DAY = re.compile("(?=([ID]|nw{1,12}Y|wnw?Y|(?:Yw|nw|wn)n(?!w?Y)))")
_LONGEST_DATE = 80  # characters
_LANGUAGES_TRIED = 4  # on each line of a page; more cost time, and take more prose for dates
_LONGEST_PHRASE = 8  # words
_EPOCH = re.compile(r"1\d{9}(\d{3})?|9\d{8}")


def is_date(text: str) -> bool:
    """Whether the whole text is a day that exists, with its year and perhaps a time."""
    written = whole_date(text)
    return bool(written and written.days())


def has_date(text: str) -> bool:
    """Whether the text names a day that exists, with its year."""
    return any(dates_in(text))


@lru_cache(maxsize=20_000)
def whole_date(text: str, language: str = "") -> WrittenDate | None:
    """The text as a day and year, perhaps with a time. It may be no real day, as 31/31/2020."""
    if len(text) > _LONGEST_DATE:
        return None
    text = (ZONE.sub("", text.rstrip()) if ":" in text else text).rstrip().removesuffix(".")
    raw = _parts(text)
    if not _MAY_BE_DAY.search(_kinds(raw)) or text[: raw[0].start].strip() or text[raw[-1].end :]:
        return None
    for parts in _translations(raw, language):
        if match := _WHOLE.fullmatch(_kinds(parts)):
            return WrittenDate(tuple(parts[match.start(1) : match.end(1)]))
    return None


def dates_in(text: str, language: str = "") -> Iterator[WrittenDate]:
    """Each real day that a text of any length names with its year, less any time of day."""
    raw, done = _parts(text), 0
    for run in _MAY_BE_DAY.finditer(_kinds(raw)):
        if run.start(1) >= done:
            for parts in _translations(raw[run.start(1) : run.end(1)], language):
                written = WrittenDate(tuple(parts))
                if _DATE.fullmatch(written.kinds) and written.days():
                    yield written
                    done = run.end(1)
                    break


def column_orders(column: Collection[WrittenDate]) -> list[str]:
    """Of "DMY" and "MDY", those in which every date of a column is a real day.

    One 30/05/1992 settles it for them all. Two orders are left only if they give different days
    and nothing in the column tells; `usual_order` of the page's language may then decide.
    """
    fitting = [order for order in ("DMY", "MDY") if all(each.days(order) for each in column)]
    in_doubt = (len(each.orders) > 1 and each.days("DMY") != each.days("MDY") for each in column)
    return fitting if any(in_doubt) else fitting[:1]


@lru_cache(maxsize=20_000)
def find_date(text: str, language: str = "") -> WrittenDate | None:
    """The first date in a short text, however loose: also "3 May", "May 2020", "2 hours ago"."""
    best = None
    for parts in islice(_translations(_parts(text), language), _LANGUAGES_TRIED):
        kinds = _kinds(parts)
        if match := _DATE.search(kinds):
            # In "Post 12 Aug 3, 2019" the first number only looks like a day.
            later = _DATE.match(kinds, match.start() + 1)
            match = later if later and later.end() > match.end() else match
            written = WrittenDate(tuple(parts[match.start() : match.end()]))
            if not best or written.end - written.start > best.end - best.start:
                best = written
    # Words such as "now" and "today" are also prose.
    if best and best.kinds == "r" and (best.end - best.start) * 2 < len(text):
        return None
    return best


def typed_day(text: str, spelling: str = "%Y-%m-%d") -> date | None:
    """A day in the one spelling that our options take. Any other is left as the user's text."""
    try:
        return datetime.strptime(text.strip(), spelling).date()
    except ValueError:
        return None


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


def _parts(text: str) -> list[DatePart]:
    return [DatePart(hit.lastgroup or "", hit[0], *hit.span()) for hit in _PART.finditer(text)]


def _kinds(parts: list[DatePart]) -> str:
    return "".join(part.kind for part in parts)


def _translations(raw: list[DatePart], language: str) -> Iterator[list[DatePart]]:
    """The parts as the page's language reads them, then English, then those that know most."""
    words = {part.value.lower() for part in raw if part.kind == "w"}
    if not words:
        yield raw
        return
    first = dict.fromkeys([language if language in languages() else "en", "en"])
    yield from (_translate(raw, name) for name in first)
    # A word alone, such as "Today", counts only in the page's own language.
    if _kinds(raw).strip("w") or not language:
        known = speakers()
        votes = Counter(name for word in words for name in known.get(word, ()))
        likely = sorted(filter(votes.get, languages()), key=lambda name: -votes[name])
        # In "19-V-2020" and "12-AG-2020" the letters are a code sooner than a foreign month.
        codes = {p.start for p in raw if p.kind == "w" and p.value.isascii() and len(p.value) < 3}
        for parts in (_translate(raw, name) for name in likely if name not in first):
            if not any(p.kind == "M" and p.start in codes for p in parts):
                yield parts


def _translate(raw: list[DatePart], language: str) -> list[DatePart]:
    words, parts, at = vocabulary(language), [], 0
    lowered = [part.value.lower() for part in raw]
    known = speakers()
    while at < len(raw):
        part, length = raw[at], 1
        if part.kind == "w":
            part = part._replace(kind="x")
            longest = _LONGEST_PHRASE if lowered[at] in known else 1
            for size in range(min(longest, len(raw) - at), 0, -1):
                if meaning := words.get(tuple(lowered[at : at + size])):
                    part, length = DatePart(*meaning, part.start, raw[at + size - 1].end), size
                    break
        parts.append(part)
        at += length
    return parts
