"""Dates: as the user types them, and as a field wants them spelled."""

import re
from collections.abc import Iterator
from datetime import date

from autoscrape.page import labels
from autoscrape.page.fields import Field
from autoscrape.page.native import control_type
from autoscrape.page.page import Page
from autoscrape.page.vocabulary import Vocabulary, bare_words

_ISO = re.compile(r"(?P<y>\d{4})-(?P<m>\d\d?)-(?P<d>\d\d?)")
_MONTH_FIRST = re.compile(r"(?P<m>\d\d?)-(?P<d>\d\d?)-(?P<y>\d{4})")

# The initials of day, month and year in the languages of Europe, as in TT.MM.JJJJ or jj/mm/aaaa.
_PART = r"(?:month|mon|([dtjgpдmkмyarvеeгå])\{0}{{0,3}})"
_GAP = r"(\s?[-./]\s?|,?\s|)"
_TEMPLATE = re.compile(
    rf"(?<![^\W_])({_PART.format(2)}){_GAP}({_PART.format(5)}){_GAP}({_PART.format(8)})(?![^\W_])"
)
_STRFTIME = re.compile(r"%[dmY][-./ ]%[dmb][-./ ]%[dYy]")
_EXAMPLE = re.compile(
    r"(?<![\d_#])([\d_#]{1,2}|[\d_#]{4})([-./])([\d_#]{1,2})\2([\d_#]{4}|[\d_#]{1,2})(?![\d_#])"
)
_DIGITS_IN_PATTERN = re.compile(r"(?:\\d|\[0-9\])\{(?:\d,)?(\d)\}")
_ABOUT_FORMAT = re.compile("format|mask|pattern|date")
_DATE_WORDS = Vocabulary("""
    date, dates, dated, *datepicker, dob, *datum, fecha, dato, päivä*, dátum, tarih*, дата, 日期, 日付
""")


def parse_typed_date(text: str, month_first: bool = False) -> date | None:
    """The date in 1992-05-30, and with `month_first` also in 05-30-1992."""
    parts = _ISO.fullmatch(text.strip()) or (month_first and _MONTH_FIRST.fullmatch(text.strip()))
    try:
        return date(int(parts["y"]), int(parts["m"]), int(parts["d"])) if parts else None
    except ValueError:
        return None


def date_spelling(page: Page, field: Field) -> str | None:
    """The strftime pattern that a field asks for, or None if nothing on the page says."""
    if control_type(field.element) == "date":
        return "%Y-%m-%d"
    clues = list(_clues(page, field))
    stated = (spelling for clue in clues if (spelling := _from_template(clue)))
    shown = (spelling for clue in clues if (spelling := _from_example(clue, _language(field))))
    return next(stated, None) or next(shown, None)


def is_date(field: Field) -> bool:
    """Whether a field evidently takes a date, whatever its type."""
    if field.kind != "text":
        return field.kind == "date"
    marks = (part.get(key, "") for part in field.parts for key in ("name", "id", "class"))
    words = bare_words(" ".join((*field.captions, *marks)))
    return bool(_DATE_WORDS.find(words) or date_spelling(field.page, field))


def _clues(page: Page, field: Field) -> Iterator[str]:
    """Texts that may show the spelling, the most telling first."""
    for part in reversed(field.parts):
        yield from labels.hints(part)
        for key, value in part.items():
            if key == "pattern":
                yield _DIGITS_IN_PATTERN.sub(lambda n: "_" * int(n[1]), value).replace("\\", "")
            elif _ABOUT_FORMAT.search(key):
                yield value
        yield labels.description(page, part)
    yield from field.captions
    yield labels.after(page, field.parts[-1])
    yield field.value
    yield labels.group_name(page, field.element)


def _from_template(text: str) -> str | None:
    if spelled := _STRFTIME.search(text):
        return spelled[0]
    for found in _TEMPLATE.finditer(text[:300].lower()):
        first, _, gap, second, _, other_gap, third, _ = found.groups()
        parts = (first, second, third)
        if not (gap and other_gap) and min(map(len, parts)) < 2:
            continue
        codes = [_code(part, parts) for part in parts]
        if sorted(code.lower().replace("b", "m") for code in codes) == ["%d", "%m", "%y"]:
            return codes[0] + gap + codes[1] + other_gap + codes[2]
    return None


def _code(part: str, parts: tuple[str, ...]) -> str:
    if part[0] in "mkм":
        return {3: "%b", 4: "%B", 5: "%B"}.get(len(part), "%m")
    # J is the year beside a German Tag or a Dutch dag, and otherwise the French jour.
    j_is_year = any(other[0] in "dt" for other in parts)
    is_year = len(part) == 4 or part[0] in "yarvеeгå" or (part[0] == "j" and j_is_year)
    return "%d" if not is_year else "%y" if len(part) == 2 else "%Y"


def _from_example(text: str, language: str) -> str | None:
    """From a date or a blank mask. Where day and month could be either, the language decides."""
    found = _EXAMPLE.search(text)
    if not found:
        return None
    first, gap, second, third = found.groups()
    if len(first) == 4:
        return gap.join(("%Y", "%m", "%d")) if len(third) <= 2 else None
    if len(third) == 1:
        return None
    year = "%Y" if len(third) == 4 else "%y"
    could_be_month = [
        not part.isdecimal() or int(part) <= 12 or set(part) == {"9"} for part in (first, second)
    ]
    if not any(could_be_month):
        return None
    if not all(could_be_month):
        month_first = could_be_month[0]
    elif gap == "." or language not in ("", "en"):
        month_first = language in ("en-us", "es-us") and gap != "."
    else:
        return None
    return gap.join(("%m", "%d", year) if month_first else ("%d", "%m", year))


def _language(field: Field) -> str:
    stated = (element.get("lang") for element in (field.element, *field.element.iterancestors()))
    return next(filter(None, stated), "").strip().lower().replace("_", "-")
