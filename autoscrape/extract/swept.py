"""A column for each field that a sweep went through, where the rows do not show its value."""

import pickle
import re
import tempfile
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import closing
from itertools import islice
from statistics import fmean

from autoscrape.extract.sources import SourcePage
from autoscrape.plan.inputs import KINDS
from autoscrape.records.model import Batch, Record, unused_name
from autoscrape.records.scratch import scratch_database
from autoscrape.store.model import Outcome, SavedPage, Task
from autoscrape.store.run import Run
from autoscrape.store.tabs import tab_of
from autoscrape.text.vocabulary import unaccented
from autoscrape.text.words import words

_SEARCHES_TRIED = 100
_ROWS_TRIED = 50
_MOSTLY = 0.9  # a search for a name also finds a few rows by an alias that they do not show
_SHORT = 3  # letters; so few stand inside some word of any row by chance
_KEYS = re.compile(r"\[:\w+:\]")
_SCHEMA = "CREATE TABLE found (row BLOB, label TEXT, value TEXT, UNIQUE (row, label, value))"


class Swept:
    def __init__(self, run: Run, taken: Container[str] | None) -> None:
        """`taken` are the table's other columns; None if it is to gain none."""
        self._run = run
        self.columns: dict[str, str] = {}  # by the field's label
        for label in _swept_labels(run) if taken is not None else ():
            if not _is_shown(run, label):
                self.columns[label] = f"{label} searched" if label in (taken or ()) else label
        self._db = scratch_database(_SCHEMA)
        self._last: tuple[int, dict[str, str]] = (0, {})

    def note(self, page: SavedPage, record: Record, identity: bytes) -> None:
        """This search found that record."""
        if self._last[0] != page.owner:
            self._last = page.owner, _settings(self._run, self._run.task_by_id(page.owner))
        found = [(identity, *pair) for pair in self._last[1].items() if pair[0] in self.columns]
        self._db.executemany("INSERT OR IGNORE INTO found VALUES (?, ?, ?)", found)
        record.swept = identity

    def filled(
        self, batches: Iterable[tuple[SourcePage, Batch]]
    ) -> Iterator[tuple[SourcePage, Batch]]:
        """The rows wait on disk, as a later search may find one again under another value."""
        with tempfile.TemporaryFile() as spool, closing(self._db):
            count = 0
            for each in batches:
                pickle.dump(each, spool)
                count += 1
            spool.seek(0)
            for _ in range(count):
                page, batch = pickle.load(spool)
                for record in batch.records:
                    self._fill(record)
                yield page, batch

    def _fill(self, record: Record) -> None:
        found = defaultdict(list)
        sql = "SELECT label, value FROM found WHERE row = ? ORDER BY rowid"
        for label, value in self._db.execute(sql, [record.swept]):
            found[label].append(value)
        for label, name in self.columns.items():
            values = found[label] or [""]
            record.values[unused_name(name, record.values)] = values if values[1:] else values[0]


def _settings(run: Run, search: Task) -> dict[str, str]:
    """With its tab, and less the two ends of a range, which are no fact about a row."""
    settings = search.data.get("settings", [])
    own = settings[:-2] if "span" in search.data else settings
    tab = {"Tab": name} if (name := tab_of(run, search)) else {}
    return tab | {_named(label, by_place): _KEYS.sub("", value) for label, value, by_place in own}


def _named(label: str, by_place: bool) -> str:
    """--input knows a field only by its place, as "s:0"."""
    return f"{KINDS[label[0]]} {label[2:]}" if by_place and label[0] in KINDS else label


def _swept_labels(run: Run) -> list[str]:
    """The fields that differ between searches.

    One that only served to split some capped searches is not known for the other rows.
    """
    first: dict[str, str] = {}
    varied, asked = set[str](), set[str]()
    everywhere: set[str] | None = None
    for search in run.tasks_in_order("search"):
        settings = _settings(run, search)
        if "parent" not in search.data:
            asked.update(settings)
        if search.verdict.outcome != Outcome.SPLIT:
            everywhere = set(settings) if everywhere is None else everywhere & settings.keys()
            varied.update(n for n, value in settings.items() if first.setdefault(n, value) != value)
    return [label for label in first if label in varied and label in asked.union(everywhere or ())]


def _is_shown(run: Run, label: str) -> bool:
    answered = (s for s in run.tasks_in_order("search") if s.verdict.rows)
    shares = []
    for search in islice(answered, _SEARCHES_TRIED):
        value = _settings(run, search).get(label, "")
        if words(value) and (rows := list(islice(run.records(search.id).values(), _ROWS_TRIED))):
            shares.append(fmean(_shows(row, value) for row in rows))
    return not shares or fmean(shares) >= _MOSTLY


def _shows(row: str, value: str) -> bool:
    shown, is_pattern = words(unaccented(row)), bool(set(value) & set("%*"))

    def is_in(word: str) -> bool:
        if len(word) > _SHORT or value[0] in "%*":
            return any(word in each for each in shown)
        if word.isdecimal() and not is_pattern:
            return word in shown
        return any(each.startswith(word) for each in shown)

    return all(map(is_in, words(unaccented(value))))
