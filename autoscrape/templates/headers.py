"""Table headers that changed since the template was made, or since the first page."""

from collections.abc import Sequence

from autoscrape.text.words import words


def gist(headers: Sequence[str]) -> list[str]:
    """Without the arrows and case that change when a column is sorted."""
    return [" ".join(words(header)) for header in headers]


def have_moved(before: Sequence[str], now: Sequence[str]) -> bool:
    """Whether a column is no longer where it was. A new name, or a new last column, is no move."""
    old, new = gist(before), gist(now)
    displaced = [name for place, name in enumerate(old) if new[place : place + 1] != [name]]
    return any(name in new for name in displaced) or (bool(displaced) and len(old) != len(new))
