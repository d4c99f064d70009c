"""The words of dates in the web's common languages, from dateparser's tables.

Only its tables are used. Its parser takes milliseconds a string and wants the date already cut
out, and a page has hundreds of strings that may hold one.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from autoscrape.lazy import lazy_pattern

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_LANGUAGES = 42  # of dateparser's list, which is ordered by their use on the web
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Scripts written without spaces are read a letter at a time, and their words found as phrases.
WORD = rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[^\W\d_]|[\u0900-\u0963\u0980-\u09e5])+"
_WORD = lazy_pattern(WORD)
_GROUP = re.compile(r"\(.*?\)|\\s[*+]?")
_OFFSET = re.compile(rf"(\d+|\\1) ({'|'.join(UNITS)}) ago")
# What forums print and the tables lack.
_MORE = {
    "en": {
        "now": ["just now"],
        "second": ["moment", "moments"],
        "day": ["d"],
        "week": ["w", "wks"],
        "month": ["mos"],
        "year": ["yrs"],
        "skip": ["few", "over", "almost"],
    },
    "de": {"now": ["gerade eben", "soeben"], "ago": ["her"]},
    "fr": {"now": ["à l'instant"]},
}

Phrase = tuple[str, ...]


class Meaning(NamedTuple):
    """What a word says about a date. `DatePart` lists the kinds."""

    kind: str
    value: Any = None


@cache
def languages() -> list[str]:
    order: list[str] = import_module("dateparser.data.languages_info").language_order
    return order[:_LANGUAGES]


@cache
def speakers() -> dict[str, frozenset[str]]:
    """For each word that says something about a date, the languages in which it does."""
    found = defaultdict(set)
    for language in languages():
        for phrase, meaning in vocabulary(language).items():
            if meaning.kind != "s":
                for word in phrase:
                    found[word].add(language)
    return {word: frozenset(names) for word, names in found.items()}


@cache
def month_named(word: str) -> int | None:
    """Its number, in the most used language that has a month of this name."""
    meanings = (vocabulary(language).get(_phrase(word)) for language in languages())
    return next((meaning.value for meaning in meanings if meaning and meaning.kind == "M"), None)


@cache
def vocabulary(language: str) -> dict[Phrase, Meaning]:
    """Where a word has several meanings, the one added last holds."""
    table = _table(language)
    words: dict[Phrase, Meaning] = {}

    def add(spellings: list[str], kind: str, value: Any = None) -> None:
        for spelling in spellings:
            if not re.search(r"\d", spelling) and (phrase := _phrase(spelling)):
                words[phrase] = Meaning(kind, value)

    def listed(name: str) -> list[str]:
        return [*table.get(name, []), *_MORE.get(language, {}).get(name, [])]

    add(listed("skip"), "s")
    for rule in table.get("simplifications", []):
        for spelling, number in rule.items():
            if spelling.isalpha() and str(number).isdigit():
                add([spelling], "c", int(number))
            elif re.fullmatch(r"\d\d:\d\d", str(number)):
                add([re.sub(r"\(.*\)\??", "", spelling)], "T", number)
    for number, name in enumerate(WEEKDAYS.split()):
        add(listed(name), "W", number)
    words.update(_counted_words(table))
    for unit in UNITS:
        add(listed(unit), "u", unit)
    for name, spellings in table.get("relative-type", {}).items():
        if offset := _OFFSET.fullmatch(name):
            add(spellings, "r", (int(offset[1]), offset[2]))
    add(listed("now"), "r", (0, "second"))
    add(listed("ago"), "g")
    add([*listed("am"), "a.m."], "p", 0)
    add([*listed("pm"), "p.m."], "p", 12)
    for number, name in enumerate(MONTHS.split(), 1):
        add(listed(name), "M", number)
    return words


def usual_order(locale: str) -> str:
    """How a locale such as "en-GB" orders day, month and year."""
    language, _, region = locale.partition("-")
    table = _table(language if language in languages() else "en")
    local = table.get("locale_specific", {}).get(f"{language}-{region.upper()}", {})
    return str(local.get("date_order") or table["date_order"])


def _counted_words(table: dict[str, Any]) -> dict[Phrase, Meaning]:
    """The words of "3 days ago" and the like. "Ago" is the one that goes with every unit."""
    units = {
        _phrase(_GROUP.sub(" ", pattern)): offset[2]
        for name, patterns in table.get("relative-type-regex", {}).items()
        if (offset := _OFFSET.fullmatch(name))
        for pattern in patterns
    }
    uses = Counter(word for word, _ in {(w, unit) for words, unit in units.items() for w in words})
    ago = {word for word, count in uses.items() if count > 4}
    named = {tuple(w for w in words if w not in ago): unit for words, unit in units.items()}
    return {
        **{words: Meaning("u", unit) for words, unit in named.items()},
        **{(word,): Meaning("g") for word in ago},
    }


def _phrase(spelling: str) -> Phrase:
    return tuple(_WORD.findall(spelling.lower()))


def _table(language: str) -> dict[str, Any]:
    table: dict[str, Any] = import_module(f"dateparser.data.date_translation_data.{language}").info
    return table
