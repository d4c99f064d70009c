"""What every reader gives: a batch of records, each with named values."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, fields
from itertools import count, starmap
from operator import attrgetter
from typing import Any

Values = dict[str, Any]  # by column: a text, or a list of texts

LIST_SEPARATOR = "; "
PLACE = "_place"  # on request: a row's number in its page's list, and its text
# The columns that say which record a row is, and where it is from.
PROVENANCE = (
    "_row",
    "_parent",
    "_file",
    "_url",
    "_fetched_at",
    "_search",
    "_detail_file",
    "_detail_url",
    "_detail_fetched_at",
    "_documents",
)


@dataclass(frozen=True)
class Column:
    name: str
    is_link: bool = False
    is_heading: bool = False  # it stands above its records, and may be on an earlier page


@dataclass(slots=True)
class Record:
    values: Values
    number: int = 0  # its place in its page's list, from 1; 0 if it is in no list
    text: str = ""  # all that it shows, which may be more than a template takes
    key: int = 0  # of that text, less its running number
    counter: str = ""  # that number, as it is written
    linked: bool = False
    children: dict[str, list[Values]] = field(default_factory=dict)  # its own lists, by name
    documents: list[tuple[str, str]] = field(default_factory=list)  # each one's file and address
    ids: tuple[str, ...] = ()  # from its markup, to tell it from another that reads the same
    swept: bytes = b""  # what it is known by among the searches of a sweep


@dataclass
class Batch:
    """All that was read from one file."""

    records: list[Record]  # in the file's order
    headers: list[str] = field(default_factory=list)
    further: dict[str, list[Record]] = field(default_factory=dict)  # its other lists, by name
    unread: dict[str, int] = field(default_factory=dict)  # lists that are only named, by length
    missed: list[str] = field(default_factory=list)  # the text of each record that gave no values
    shifted: list[str] = field(default_factory=list)  # that of each with cells out of place
    withheld: list[str] = field(default_factory=list)  # fields that the page did not show
    misread: list[str] = field(default_factory=list)  # cells left blank or cut short, in words
    borrowed: Counter[str] = field(default_factory=Counter)  # values of fallbacks, by column

    def __getstate__(self) -> dict[str, Any]:
        """Records come from a worker several times as quickly as tuples."""
        return vars(self) | {"records": list(map(_as_tuple, self.records))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, records=list(starmap(Record, state["records"])))


_as_tuple = attrgetter(*(each.name for each in fields(Record)))


def cell_text(value: Any) -> str:
    """A value as a person reads it in a spreadsheet."""
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(cell_text, value))
    return "" if value is None else str(value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def unused_name(name: str, taken: Container[str]) -> str:
    if name not in taken:
        return name
    return next(each for number in count(2) if (each := f"{name} {number}") not in taken)
