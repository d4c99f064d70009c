"""Each row together with the detail pages and documents that were opened from it."""

import json
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from rapidfuzz.fuzz import token_set_ratio

from autoscrape.records.model import PROVENANCE, Record, Values, as_list, cell_text
from autoscrape.records.scratch import scratch_database
from autoscrape.store.model import SavedPage
from autoscrape.text.words import key

_SCHEMA = """CREATE TABLE opened (
        id INTEGER PRIMARY KEY, owner INTEGER, position INTEGER, number INTEGER, text TEXT,
        role TEXT, file TEXT, url TEXT, records TEXT, joined INTEGER DEFAULT 0
    );
    CREATE INDEX by_text ON opened (owner, text);
    CREATE INDEX by_place ON opened (owner, position, number);"""
_SELECT = "SELECT id, position, number, text, role, file, url, records FROM opened WHERE owner = ?"
_SAME_TEXT = 95
_SPLIT = 0  # stands for the owner


class Opened:
    """What a run opened from its rows."""

    def __init__(self, row_columns: Sequence[str], *, merges: bool) -> None:
        """It `merges` a row's detail pages into one record, unless a template says what one is."""
        self._row_columns, self._merges = row_columns, merges
        self._db = scratch_database(_SCHEMA)
        self.split: set[int] = set()  # searches whose rows are read from their parts instead

    def close(self) -> None:
        self._db.close()

    def add(self, page: SavedPage, records: list[Record]) -> None:
        row = (page.row.number, page.row.text) if page.row else (None, None)
        about = (
            page.role,
            str(page.path),
            page.url,
            json.dumps([(r.values, r.children) for r in records]),
        )
        self._db.execute(
            "INSERT INTO opened VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (_SPLIT if page.owner in self.split else page.owner, page.position, *row, *about),
        )

    def joined(self, page: SavedPage, row: Record) -> list[Record]:
        """What a row gains: once, or once for each record that its detail pages gave."""
        found = self._opened_from(page, row) if row.text else []
        self._db.executemany("UPDATE opened SET joined = 1 WHERE id = ?", [f[:1] for f in found])
        documents = [(file, url) for *_, role, file, url, _ in found if role == "document"]
        gains = [
            Record(
                self._renamed(values, row) | {"_detail_file": file, "_detail_url": url},
                children=lists,
            )
            for *_, role, file, url, records in found
            if role == "detail"
            for values, lists in json.loads(records) or [({}, {})]
        ]
        gains = [reduce(_merged, gains)] if self._merges and gains else gains or [Record({})]
        for gain in gains:
            gain.values["_documents"] = [file for file, _ in documents]
            gain.documents = documents
        return gains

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
        return [found for found in there if token_set_ratio(found[3], row.text) >= _SAME_TEXT]


def _merged(first: Record, other: Record) -> Record:
    """A further tab or page of the same record. Its lists go on, and no value is lost."""
    for name, value in other.values.items():
        held = first.values.setdefault(name, value)
        if name in other.children and name in first.children:
            if other.children[name] != first.children[name]:
                first.values[name] = held + value
                first.children[name] += other.children[name]
        elif held != value and name not in PROVENANCE and value not in as_list(held):
            first.values[name] = [*as_list(held), *as_list(value)]
    first.children = other.children | first.children
    return first


def detail_column(name: str, row_columns: Sequence[str]) -> str:
    while name in row_columns:
        name = f"detail_{name}"
    return name
