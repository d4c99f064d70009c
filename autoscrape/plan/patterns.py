"""The braces of --each: {A..Z}%, {00000..99999}, {A..Z,0..9}, {open,closed}."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from math import prod

from autoscrape.errors import UsageError
from autoscrape.values.dates import typed_day

MOST_SEARCHES = 10**12

_BRACES = re.compile(r"(?<!\\)\{((?:\\.|[^{}\\])*)\}")
_NUMBERS = re.compile(r"(-?[0-9]{1,30})\.\.(-?[0-9]{1,30})(?:\.\.([1-9][0-9]{0,29}))?")
_DAYS = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})\.\.([0-9]{4}-[0-9]{2}-[0-9]{2})")
_LETTERS = re.compile(r"([^\W\d_])\.\.([^\W\d_])")


@dataclass(frozen=True)
class _Series:
    """Values that are worked out from their number, so that none need be kept."""

    numbers: range
    spell: Callable[[int], str]

    @property
    def count(self) -> int:
        return (self.numbers[-1] - self.numbers[0]) // self.numbers.step + 1


class Pattern:
    """Every way to choose one value from each pair of braces, the last varying fastest."""

    def __init__(self, text: str) -> None:
        pieces = _BRACES.split(text)
        if any(re.search(r"(?<!\\)[{}]", piece) for piece in pieces[::2]):
            raise UsageError(
                f'The braces in "{text[:80]}" do not pair up, or stand inside each other. '
                "Write {A..Z} or {a,b}, and \\{ for a plain brace."
            )
        if len(pieces) == 1:
            raise UsageError(
                f'--each finds only one value in "{text[:80]}". Put the values in braces, as in '
                "{A..Z} or {Kent,Essex}, or use --fill for a single value."
            )
        self._places = [
            [_series(item.strip()) for item in re.split(r"(?<!\\),", piece)]
            if inside % 2
            else [_word(piece)]
            for inside, piece in enumerate(pieces)
        ]
        self._counts = [sum(series.count for series in place) for place in self._places]
        self._count = within_limit(prod(self._counts))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> str:
        if not 0 <= index < self._count:
            raise IndexError(index)
        return "".join(map(_pick, self._places, digits(index, self._counts)))


def digits(number: int, bases: list[int]) -> list[int]:
    """Which choice to make from each of several lists to get combination `number`."""
    found = []
    for base in reversed(bases):
        number, digit = divmod(number, base)
        found.append(digit)
    return found[::-1]


def within_limit(count: int) -> int:
    if count > MOST_SEARCHES:
        raise UsageError(f"That is more than {MOST_SEARCHES:,} searches. Narrow the ranges.")
    return count


def _pick(place: list[_Series], index: int) -> str:
    for series in place:
        if index < series.count:
            break
        index -= series.count
    return series.spell(series.numbers[index])


def _series(item: str) -> _Series:
    if found := _NUMBERS.fullmatch(item):
        first, last, step = found.groups("1")
        padded = any(re.match("-?0[0-9]", end) for end in (first, last))
        width = max(len(first), len(last)) if padded else 0
        return _Series(_through(int(first), int(last), int(step)), lambda n: str(n).zfill(width))
    if found := _DAYS.fullmatch(item):
        start, end = (read_day(day).toordinal() for day in found.groups())
        return _Series(_through(start, end), lambda n: date.fromordinal(n).isoformat())
    if found := _LETTERS.fullmatch(item):
        letters = _through(ord(found[1]), ord(found[2]))
        if all(chr(letter).isalpha() for letter in letters):
            return _Series(letters, chr)
    if ".." in item or re.fullmatch("A-Z|a-z|0-9", item):
        raise UsageError(
            f'"{item[:80]}" is not a range. Write letters of one case {{A..Z}}, numbers '
            "{000..999} or {0..100..5}, or days {2020-01-01..2020-01-31}; for two letters, "
            "{A..Z}{A..Z}."
        )
    return _word(item)


def read_day(text: str) -> date:
    if day := typed_day(text):
        return day
    raise UsageError(f'"{text[:80]}" is not a date. Write it as YYYY-MM-DD.')


def _through(first: int, last: int, step: int = 1) -> range:
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _word(text: str) -> _Series:
    word = re.sub(r"\\([{},])", r"\1", text)
    return _Series(range(1), lambda _: word)
