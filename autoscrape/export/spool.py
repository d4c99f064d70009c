"""Records on disk until the last is known: a header must name every column, and it may add one."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice, repeat
from typing import IO, Any

from autoscrape.records.model import Values

Cells = list[Any]  # of one column, with None where a record lacks it

_BATCH = 5000


class Spool:
    """A table, in batches of rows that are each held column by column."""

    def __init__(self, file: IO[bytes], first: Sequence[str], typed: bool) -> None:
        """The `first` columns lead, even if empty. Reading the records may add to them."""
        self._file, self._first, self._typed = file, first, typed
        self._held: dict[str, set[type]] = {}  # by column
        self._sizes: list[int] = []

    @property
    def length(self) -> int:
        return sum(self._sizes)

    @property
    def columns(self) -> list[str]:
        names = dict.fromkeys(chain(self._first, self._held))
        return sorted(names, key=lambda name: name.startswith("_") and name not in self._first)

    @property
    def types(self) -> list[type]:
        """Of each column: str, or in a typed table also int, float, date or datetime."""
        return [_common_type(self._held.get(name, set())) for name in self.columns]

    def taking(self, records: Iterable[Values], size: int = _BATCH) -> Iterator[list[Cells]]:
        """Each batch as it is put away, in the columns that are known by then."""
        source = iter(records)
        while batch := list(islice(source, size)):
            names = dict.fromkeys(chain.from_iterable(batch))
            by_name = {name: list(map(dict.get, batch, repeat(name))) for name in names}
            for name, cells in by_name.items():
                self._held.setdefault(name, set()).update(map(type, cells if self._typed else ()))
            pickle.dump({name: _packed(cells) for name, cells in by_name.items()}, self._file)
            self._sizes.append(len(batch))
            yield self._in_order(by_name, len(batch))

    def batches(self) -> Iterator[list[Cells]]:
        self._file.seek(0)
        for size in self._sizes:
            packed = pickle.load(self._file).items()
            by_name = {n: c.split("\0") if isinstance(c, str) else c for n, c in packed}
            yield self._in_order(by_name, size)

    def _in_order(self, by_name: dict[str, Cells], size: int) -> list[Cells]:
        return [by_name.get(name) or [None] * size for name in self.columns]


def _packed(cells: Cells) -> Cells | str:
    """One long text is pickled many times as quickly as its parts."""
    try:
        joined = "\0".join(cells)
    except TypeError:
        return cells
    return joined if joined.count("\0") < len(cells) else cells


def _common_type(held: set[type]) -> type:
    held = held - {type(None)}
    widest = (({int}, int), ({int, float}, float), ({date}, date), ({date, datetime}, datetime))
    return next((common for within, common in widest if held and held <= within), str)
