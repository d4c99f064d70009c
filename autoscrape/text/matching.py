"""How well the user's words match the page's."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, TypeVar

from autoscrape.text.vocabulary import unaccented
from autoscrape.text.words import fold

T = TypeVar("T")
_SHORTEST_FRAGMENT = 3  # "To" does not name the field "Town"
_PUNCTUATION = re.compile(r"[\s.,:;!?*()\[\]'\"/_…–—-]+")


class Closeness(IntEnum):
    NONE = 0
    INSIDE_A_WORD = 1
    START_OF_A_WORD = 2
    WHOLE_WORDS = 3
    SAME_LETTERS = 4  # but for accents, spaces and punctuation
    EXACT = 5


class Typed:
    """Words that a user typed to name something on a page."""

    def __init__(self, text: str) -> None:
        self._folded = fold(text)
        self._bare = unaccented(self._folded)
        self._letters = _PUNCTUATION.sub("", self._bare)
        # Only alphabets with capitals, and numbers, mark where their words start and end.
        starts, ends = (
            edge.isdigit() or edge != edge.upper() for edge in (self._bare[:1], self._bare[-1:])
        )
        start = r"(?<!\w)(?<!\d[.,])" * starts + re.escape(self._bare)
        start += r"(?![.,]?\d)" * self._bare[-1:].isdigit()
        self._start, self._whole = re.compile(start), re.compile(start + r"(?!\w)" * ends)

    def match(self, names: Iterable[str]) -> Closeness:
        """The best match with any of these."""
        return max(map(self._match, names), default=Closeness.NONE)

    def best(
        self, things: Iterable[T], names: Callable[[T], Iterable[str]], least: Closeness
    ) -> list[T]:
        """Those whose names match best, and at least this well."""
        matches = [(self.match(names(thing)), thing) for thing in things]
        highest = max([least, *(match for match, _ in matches)])
        return [thing for match, thing in matches if match == highest]

    def _match(self, name: str) -> Closeness:
        folded = fold(name)
        if folded == self._folded:
            return Closeness.EXACT
        bare = unaccented(folded)
        # In numbers, punctuation counts: 1.5 is not 15.
        if self._letters.isalpha() and _PUNCTUATION.sub("", bare) == self._letters:
            return Closeness.SAME_LETTERS
        if not self._bare or self._bare not in bare:
            return Closeness.NONE
        if self._whole.search(bare):
            return Closeness.WHOLE_WORDS
        if len(self._bare) < _SHORTEST_FRAGMENT:
            return Closeness.NONE
        return Closeness.START_OF_A_WORD if self._start.search(bare) else Closeness.INSIDE_A_WORD


def best(things: Iterable[T], merit: Callable[[T], Any]) -> list[T]:
    """Those that share the highest merit."""
    merits = [(merit(thing), thing) for thing in things]
    highest = max((each for each, _ in merits), default=None)
    return [thing for each, thing in merits if each == highest]
