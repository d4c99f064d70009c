"""How a language or a country writes numbers and dates."""

from contextlib import suppress
from functools import cache

from autoscrape.values.date_words import languages, usual_order
from autoscrape.values.numbers import MARKS

_COUNTRIES = {"gov": "US", "mil": "US", "edu": "US", "uk": "GB"}
# Countries' domains that are sold to all the world.
_OF_NO_COUNTRY = frozenset({"ai", "cc", "co", "eu", "fm", "gg", "io", "ly", "me", "to", "tv", "ws"})


@cache
def usual_ways(locale: str, domain: str = "") -> frozenset[str]:
    """The decimal marks and orders of dates that a page's `lang` and top-level domain speak for.

    Site software leaves "en" on pages of every country, so the two may well disagree.
    """
    language, *rest = locale.lower().split("-")
    region = next((part.upper() for part in rest if len(part) == 2), "")
    is_country = len(domain) == 2 and domain.isalpha() and domain not in _OF_NO_COUNTRY
    country = _COUNTRIES.get(domain, domain.upper() if is_country else "")
    ways = _ways(language, region or country) if language else set()
    if country and language in ("", "en"):
        ways |= _ways("und", country)
    return frozenset(ways)


def _ways(language: str, region: str) -> set[str]:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    for name in (f"{language}_{region}".strip("_"), language)[: 1 if language == "und" else 2]:
        with suppress(ValueError, UnknownLocaleError):
            known = Locale.parse(name)
            ways = {way for way, mark in MARKS.items() if mark == get_decimal_symbol(known)}
            # English alone does not say whether the day or the month comes first.
            if known.language in languages() and (known.language != "en" or known.territory):
                ways.add(usual_order(f"{known.language}-{known.territory or ''}"))
            return ways
    return set()
