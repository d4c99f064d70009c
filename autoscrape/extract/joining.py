"""Each row together with the detail pages and documents that were opened from it."""

import json
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from autoscrape.records.model import PROVENANCE, Record, Values, as_list, cell_text
from autoscrape.records.scratch import scratch_database
from autoscrape.store.model import SavedPage
from autoscrape.store.tabs import TAB
from autoscrape.text.words import key

_SCHEMA = """CREATE TABLE opened (
        id INTEGER PRIMARY KEY, owner INTEGER, position INTEGER, number INTEGER, text TEXT,
        role TEXT, file TEXT, url TEXT, fetched_at TEXT, records TEXT, joined INTEGER DEFAULT 0
    );
    CREATE INDEX by_text ON opened (owner, text);
    CREATE INDEX by_place ON opened (owner, position, number);"""
_SELECT = """SELECT id, position, number, text, role, file, url, fetched_at, records
    FROM opened WHERE owner = ?"""
_SAME_TEXT = 95
_SPLIT = 0  # stands for the owner


class Opened:
    """What a run opened from its rows."""

    def __init__(self, row_columns: Sequence[str], *, merges: bool) -> None:
        """It `merges` a row's detail pages into one record, unless a template says what one is."""
        self._row_columns, self._merges = row_columns, merges
        self._db = scratch_database(_SCHEMA)
        self._tabs: dict[int | None, str] = {}  # by id; their records join the first page's
        self.split: set[int] = set()  # searches whose rows are read from their parts instead

    def close(self) -> None:
        self._db.close()

    def add(self, page: SavedPage, records: list[Record]) -> None:
        row = (page.row.number, page.row.text) if page.row else (None, None)
        about = (
            page.role,
            str(page.path),
            page.url,
            page.fetched_at,
            json.dumps([(r.values, r.children) for r in records]),
        )
        if TAB in page.facts and not records:
            return
        added = self._db.execute(
            "INSERT INTO opened VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (_SPLIT if page.owner in self.split else page.owner, page.position, *row, *about),
        )
        if TAB in page.facts:
            self._tabs[added.lastrowid] = page.facts[TAB]

    def joined(self, page: SavedPage, row: Record) -> list[Record]:
        """What a row gains: once, or once for each record that its detail pages gave."""
        found = self._opened_from(page, row) if row.text else []
        self._db.executemany("UPDATE opened SET joined = 1 WHERE id = ?", [f[:1] for f in found])
        documents = [(file, url) for *_, role, file, url, _, _ in found if role == "document"]
        gains = [
            Record(
                self._renamed(self._set_apart(values, number, found), row)
                | {"_detail_file": file, "_detail_url": url, "_detail_fetched_at": fetched_at},
                children=lists,
            )
            for number, *_, role, file, url, fetched_at, records in found
            if role == "detail"
            for values, lists in json.loads(records) or [({}, {})]
        ]
        tabs = sum(number in self._tabs for number, *_ in found)
        is_one = self._merges or len(gains) == tabs + 1
        gains = [reduce(_merged, gains)] if is_one and gains else gains or [Record({})]
        for gain in gains:
            gain.values["_documents"] = [file for file, _ in documents]
            gain.documents = documents
        return gains

    def _set_apart(self, values: Values, number: int, found: list[tuple[Any, ...]]) -> Values:
        """A label that a further tab uses for another value gains the tab's name."""
        tab, first = self._tabs.get(number), found[0][-1]
        if tab is None or not (records := json.loads(first)):
            return values
        held, lists = records[0]
        clashes = {name for name in values if held.get(name, values[name]) != values[name]}
        return {f"{tab} {n}" if n in clashes - lists.keys() else n: v for n, v in values.items()}

    def _renamed(self, values: Values, row: Record) -> Values:
        """An automatic table does not give a value again that the row has under that name."""
        taken = [*self._row_columns, *row.values]
        return {
            detail_column(name, taken): value
            for name, value in values.items()
            if not self._merges or key(cell_text(value)) != key(cell_text(row.values.get(name)))
        }

    def left_over(self) -> Iterator[str]:
        sql = "SELECT file FROM opened WHERE NOT joined AND text IS NOT NULL AND owner != ?"
        rows = self._db.execute(sql, (_SPLIT,))
        return (file for (file,) in rows)

    def _opened_from(self, page: SavedPage, row: Record) -> list[tuple[Any, ...]]:
        """By the row's text, and by its place among equals.

        Its place alone will not do: a list that grows or scrolls is saved under another number.
        """
        same = self._db.execute(f"{_SELECT} AND text = ?", (page.owner, row.text)).fetchall()
        places = list(dict.fromkeys(found[1:3] for found in same))
        if len(places) > 1:
            numbered = [place for place in places if place[1] == row.number]
            nearest = min(numbered, key=lambda p: abs(p[0] - page.position), default=None)
            return [found for found in same if found[1:3] == nearest]
        if same:
            # A twin on another page was not opened, unless it is this very row seen again.
            return same if page.overlapping or places[0][1] == row.number or not row.number else []
        # The browser leaves out text that a style sheet hides; the saved page cannot.
        place = (page.owner, page.position, row.number)
        there = self._db.execute(f"{_SELECT} AND position = ? AND number = ?", place)
        from rapidfuzz.fuzz import token_set_ratio

        return [found for found in there if token_set_ratio(found[3], row.text) >= _SAME_TEXT]


def _merged(first: Record, other: Record) -> Record:
    """A further tab or page of the same record. Its lists go on, and no value is lost."""
    for name, value in other.values.items():
        held = first.values.setdefault(name, value)
        if name in other.children and name in first.children:
            known = _already_there(first.children[name], other.children[name])
            first.values[name] = held + value[known:]
            first.children[name] += other.children[name][known:]
        elif held != value and name not in PROVENANCE and value not in as_list(held):
            first.values[name] = [*as_list(held), *as_list(value)]
    first.children = other.children | first.children
    return first


def _already_there(held: list[Values], more: list[Values]) -> int:
    """How many of its first items were shown before: a list may stand still, grow or scroll."""
    for start in (place for place, item in enumerate(held) if [item] == more[:1]):
        shared = min(len(held) - start, len(more))
        # One item that ends a page and begins the next is two items alike.
        if held[start : start + shared] == more[:shared] and (shared > 1 or start == 0):
            return shared
    return 0


def detail_column(name: str, row_columns: Sequence[str]) -> str:
    while name in row_columns:
        name = f"detail_{name}"
    return name
