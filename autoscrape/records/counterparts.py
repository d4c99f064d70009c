"""The rows and columns of a page, found again in a file that may spell its values otherwise."""

from collections import defaultdict
from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from autoscrape.records.model import Record, cell_text
from autoscrape.text.words import letters, words
from autoscrape.values.dates import whole_date
from autoscrape.values.numbers import read_number

_MOSTLY = 0.9  # of a column's values: a page may cut a few of them short
_LONGEST_DATE = 40  # characters
_Column = list[frozenset[Hashable]]  # what each row's cell may mean
_Places = dict[Hashable, set[int]]  # the file's records that have a value, by its meaning


@dataclass(frozen=True)
class Counterparts:
    columns: dict[str, str]  # the page's column for each field that it shows, in the page's order
    lacking: list[str]  # the page's columns that the file has no field for
    places: list[set[int]]  # for each of the page's rows, the records that it may be
    alike: list[str]  # the page's columns whose values the file has, however it spells them


def counterparts(
    rows: Sequence[Record], records: Sequence[Record], links: Container[str] = ()
) -> Counterparts:
    """The most telling column goes first, and each further one must agree with it row by row."""
    cells = {
        name: [_meanings(cell_text(row.values.get(name))) for row in rows]
        for name in dict.fromkeys(name for row in rows for name in row.values)
    }
    fields = _fields(records, {m for column in cells.values() for cell in column for m in cell})
    places: list[set[int]] | None = None
    paired: dict[str, str] = {}  # the field, by column
    for name in sorted(cells, key=lambda name: -len(set(cells[name]))):
        found = {
            field: _narrowed(cells[name], values, places)
            for field, values in fields.items()
            if field not in paired.values()
        }
        merits = {f: (sum(map(bool, found[f])), letters(f) == letters(name)) for f in found}
        best = max(merits, key=merits.__getitem__, default=None)
        if best is not None and merits[best][0] >= _MOSTLY * sum(map(bool, cells[name])) > 0:
            if places is None and not all(cells[name]):
                continue  # it cannot tell where the rows with no value are
            paired[name] = best
            places = [
                new or old for new, old in zip(found[best], places or found[best], strict=True)
            ]
    telling = [cells[name] for name in cells if name not in links and len(set(cells[name])) > 1]
    if not places or not _tell_rows_apart([cells[name] for name in paired], telling):
        places = [set() for _ in rows]
    columns: dict[str, str] = {}
    lacking = []
    for name in cells:
        free = [field for field in fields if field not in (*paired.values(), *columns)]
        # A page may put a code in words, or join two fields in one cell.
        named = [field for field in free if letters(field) == letters(name)]
        if name in paired or named:
            columns[paired.get(name) or named[0]] = name
        elif parts := [f for f in free if _is_part(name, f, rows, records, places)]:
            columns |= {field: f"{name} {field}" if len(parts) > 1 else name for field in parts}
        elif cells[name] not in telling or all(cells[name] != cells[other] for other in paired):
            lacking.append(name)  # unless it only says again what another column does
    return Counterparts(columns, lacking, places, list(paired))


def may_mean_same(one: str, other: str) -> bool:
    return one == other or not _meanings(one).isdisjoint(_meanings(other))


def gist(text: str) -> str:
    """The same for the spellings of one value, and for few other values."""
    days = [meaning for meaning in _meanings(text) if isinstance(meaning, date)]
    if days:
        return str(min(sorted((day.year % 100, day.month, day.day)) for day in days))
    is_number = any(not isinstance(meaning, str) for meaning in _meanings(text))
    return "".join(filter(str.isdigit, text)).strip("0") if is_number else letters(text)


def _tell_rows_apart(paired: list[_Column], telling: list[_Column]) -> bool:
    """Other records may share a town or a running number with the rows, but not most values."""
    kinds = [len(set(zip(*columns, strict=True))) for columns in (paired, telling)]
    return kinds[0] >= kinds[1] * _MOSTLY and sum(c in paired for c in telling) * 2 >= len(telling)


@lru_cache(maxsize=2**16)
def _meanings(text: str) -> frozenset[Hashable]:
    """What "$1,200.00" has in common with "1200", and "03/04/2020" with "2020-03-04"."""
    found: set[Hashable] = set(filter(None, [letters(text)]))
    if any(map(str.isdigit, text)) and len(text) <= _LONGEST_DATE:
        if number := read_number(text):
            found |= set(number.by_way.values())
        elif written := whole_date(text):
            found |= set(written.days())
    return frozenset(found)


def _fields(records: Sequence[Record], wanted: set[Hashable]) -> dict[str, _Places]:
    fields: dict[str, _Places] = defaultdict(lambda: defaultdict(set))
    for place, record in enumerate(records):
        for name, value in record.values.items():
            values = fields[name]
            for meaning in _meanings(cell_text(value)) & wanted:
                values[meaning].add(place)
    return fields


def _narrowed(column: _Column, values: _Places, places: list[set[int]] | None) -> list[set[int]]:
    """For each row, those of its `places` at which the field has the row's value."""
    with_value = {
        cell: set[int]().union(*(values.get(m, ()) for m in cell)) for cell in set(column)
    }
    if places is None:
        return [with_value[cell] for cell in column]
    return [with_value[cell] & known for cell, known in zip(column, places, strict=True)]


def _is_part(
    column: str,
    field: str,
    rows: Sequence[Record],
    records: Sequence[Record],
    places: list[set[int]],
) -> bool:
    pairs = (
        (words(cell_text(records[min(found)].values.get(field))), cell_text(row.values.get(column)))
        for row, found in zip(rows, places, strict=True)
        if found
    )
    fits = [set(part) <= set(words(cell)) for part, cell in pairs if part]
    return sum(fits) >= _MOSTLY * len(fits) > 0
