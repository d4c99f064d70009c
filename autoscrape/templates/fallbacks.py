"""Hext has no "or", so a capture named "else price" stands in where "price" is blank."""

from collections import Counter
from collections.abc import Sequence

from autoscrape.records.model import Values, as_list

ELSE = "else "


def fill_in(records: Sequence[Values], columns: Sequence[str]) -> Counter[str]:
    """Put each fallback in the place of a blank, and count how often that was, by column."""
    used: Counter[str] = Counter()
    for column in columns:
        for record in records:
            spare = _first(record.pop(ELSE + column, ""))
            if spare and not _first(record.get(column, "")):
                record[column] = spare
                used[column] += 1
    return used


def _first(held: str | list[str]) -> str:
    return next(filter(str.strip, as_list(held)), "")
