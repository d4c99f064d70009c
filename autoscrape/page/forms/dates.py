"""Which fields take a date, and how each wants it spelled."""

import re
from collections.abc import Iterator
from itertools import chain

from autoscrape.page import urls
from autoscrape.page.forms import labels
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.native import control_type
from autoscrape.page.page import Page, once
from autoscrape.text.vocabulary import Vocabulary, bare_words
from autoscrape.values.dates import whole_date

# The initials of day, month and year in the languages of Europe, as in TT.MM.JJJJ or jj/mm/aaaa.
_PART = r"(?:month|mon|([dtjgpдmkмyarvеeгå])\{0}{{0,3}})"
_GAP = r"(\s?[-./]\s?|,?\s|)"
_TEMPLATE = re.compile(
    rf"(?<![^\W_])({_PART.format(2)}){_GAP}({_PART.format(5)}){_GAP}({_PART.format(8)})(?![^\W_])"
)
_YEAR_LETTERS = re.compile("yy|aaaa|jjjj|rrrr|vvvv|åååå|гггг", re.IGNORECASE)
_NATIVE = {"date": "%Y-%m-%d", "datetime-local": "%Y-%m-%dT00:00", "month": "%Y-%m"}
_STRFTIME = re.compile(r"%[dmY][-./ ]%[dmb][-./ ]%[dYy]")
_FIGURES = r"[\d_#]{1,2}|[\d_#]{4}"
_EXAMPLE = re.compile(rf"(?<![\d_#])({_FIGURES})([-./])([\d_#]{{1,2}})\2({_FIGURES})(?![\d_#])")
_DIGITS_IN_PATTERN = re.compile(r"(?:\\d|\[0-9\])\{(?:\d,)?(\d)\}")
_ABOUT_FORMAT = re.compile("format|mask|pattern|date")
_DATE_WORDS = Vocabulary("""
    date, dates, dated, *datepicker, dob, *datum, fecha, dato, päivä*, dátum, tarih*, дата, 日期,
    日付
""")
_BOUNDS = Vocabulary("from, to, until, since, after, before, von, bis, desde, hasta, vanaf")


def date_spelling(page: Page, field: Field) -> str | None:
    """The strftime pattern that a field asks for, or None if nothing on the page says."""
    return _own_spelling(page, field) or _noted_spelling(page)


def is_date(field: Field) -> bool:
    """Whether a field evidently takes a date, whatever its type."""
    if field.kind != "text":
        return field.kind == "date"
    marks = (part.get(key, "") for part in field.parts for key in ("name", "id", "class"))
    words = bare_words(" ".join((*field.captions, *marks)))
    popped_up = field.readonly and _BOUNDS.find(bare_words(field.label))
    return bool(_DATE_WORDS.find(words) or popped_up or _own_spelling(field.page, field))


def _own_spelling(page: Page, field: Field) -> str | None:
    if native := _NATIVE.get(control_type(field.element)):
        return native
    clues = list(_clues(page, field))
    shown = (_from_example(clue, field) for clue in clues)
    return next(filter(None, chain(map(_from_template, clues), shown)), None)


@once
def _noted_spelling(page: Page) -> str | None:
    """A page often states the spelling once, in a note or on the first of two fields."""
    hints = (hint for other in page.tree.iter("input") for hint in labels.hints(other))
    notes = filter(_YEAR_LETTERS.search, chain(hints, page.lines))
    stated = set(filter(None, map(_from_template, notes)))
    return stated.pop() if len(stated) == 1 else None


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
    for found in _TEMPLATE.finditer(text[:300].lower().replace("ccyy", "yyyy")):
        first, _, gap, second, _, other_gap, third, _ = found.groups()
        parts = (first, second, third)
        is_set_apart = (gap.strip() and other_gap.strip()) or (gap and "mmm" in found[0])
        if not is_set_apart and min(map(len, parts)) < 2:
            continue
        codes = [_code(part, parts) for part in parts]
        if sorted(code.lower().replace("b", "m") for code in codes) == ["%d", "%m", "%y"]:
            return codes[0] + gap + codes[1] + other_gap + codes[2]
    return None


def _code(part: str, parts: tuple[str, ...]) -> str:
    # A is the Turkish month beside a Y, and otherwise the Romance year.
    if part[0] in "mkм" or (part == "aa" and "yyyy" in parts):
        return {3: "%b", 4: "%B", 5: "%B"}.get(len(part), "%m")
    # J is the year beside a German Tag or a Dutch dag, and otherwise the French jour.
    j_is_year = any(other[0] in "dt" for other in parts)
    is_year = len(part) == 4 or part[0] in "yarvеeгå" or (part[0] == "j" and j_is_year)
    return "%d" if not is_year else "%y" if len(part) == 2 else "%Y"


def _from_example(text: str, field: Field) -> str | None:
    """From a date, or a blank mask such as __/__/____."""
    found = _EXAMPLE.search(text)
    if not found:
        return None
    first, gap, _, third = found.groups()
    if len(first) == 4:
        return gap.join(("%Y", "%m", "%d")) if len(third) <= 2 else None
    month_first = _shows_month_first(found[0])
    if month_first is None:
        month_first = False if gap == "." else _page_puts_month_first(field, gap)
    if month_first is None or len(third) == 1:
        return None
    year = "%Y" if len(third) == 4 else "%y"
    return gap.join(("%m", "%d", year) if month_first else ("%d", "%m", year))


def _shows_month_first(figures: str) -> bool | None:
    written = whole_date(figures)
    orders = written.orders if written and written.days() else ()
    return orders == ("MDY",) if len(orders) == 1 else None


def _page_puts_month_first(field: Field, gap: str) -> bool | None:
    """By the other dates on the page, or else by its language and country."""
    others = (found[0] for found in _EXAMPLE.finditer(field.page.text) if found[2] == gap)
    if len(orders := set(map(_shows_month_first, others)) - {None}) == 1:
        return True in orders
    stated = (element.get("lang") for element in field.element.iterancestors())
    language = next(filter(None, stated), "").strip().lower().replace("_", "-")
    domain = urls.hostname(field.page.url).rpartition(".")[2] if field.page.url else ""
    # Templates leave "en" on sites of every country, so a country's own domain outranks it.
    if language in ("", "en") and len(domain) == 2 and domain.isalpha():
        return domain == "us"
    return language == "en" or language.endswith("-us") if language else None
