"""Rows that are read in the background, so that the first can be shown at once."""

import pickle
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from autoscrape.errors import AutoScrapeError
from autoscrape.extract.side_tables import MAIN
from autoscrape.records.model import PLACE, Values, cell_text
from autoscrape.records.scratch import scratch_database
from autoscrape.text.phrases import plain
from autoscrape.text.vocabulary import unaccented
from autoscrape.ui.folder import inside
from autoscrape.ui.take.readings import Findings, Rows

PAGE = 50
_BATCH = 500
_PATIENCE = 0.5  # seconds that a request waits for the first rows
_MOST_WORDS = 20
_PUNCTUATION = re.compile(r"[^\w\s]")


class ShownRows:
    def __init__(self, read: Callable[[Findings], Rows]) -> None:
        self.findings = Findings()
        self.lengths = Counter[str]()  # by table
        self._filled: dict[str, Counter[str]] = defaultdict(Counter)  # by table, then column
        self._db = scratch_database("CREATE TABLE rows (name TEXT, record BLOB, words TEXT)")
        self._lock = threading.Lock()
        self._error: AutoScrapeError | None = None
        self._ready, self._done, self._unwanted = (threading.Event() for _ in range(3))
        threading.Thread(target=self._fill, args=[read], daemon=True).start()

    def is_whole(self, *, wait: bool = False) -> bool:
        """Raises if the reading failed, since rows that end early must not pass for all."""
        if wait:
            self._done.wait()
        self._ready.wait(_PATIENCE)
        done = self._done.is_set()
        if self._error:
            raise self._error
        return done

    def filled(self, table: str = MAIN) -> dict[str, int]:
        """The table's columns in order, each with the number of rows that have a value in it."""
        with self._lock:
            counts = self._filled[table].copy()
        names = dict.fromkeys([*(self.findings.columns if table == MAIN else ()), *counts])
        return {name: counts[name] for name in sorted(names, key=lambda name: name[:1] == "_")}

    def page(self, table: str, start: int, containing: str) -> tuple[list[Values], int]:
        """Some of the rows that have each of these words, and how many there are."""
        wanted = _searchable(containing).split()[:_MOST_WORDS]
        where = "FROM rows WHERE name = ?" + " AND instr(words, ?)" * len(wanted)
        with self._lock:
            (matching,) = self._db.execute(f"SELECT count(*) {where}", [table, *wanted]).fetchone()
            sql = f"SELECT record {where} LIMIT ?, ?"
            rows = self._db.execute(sql, [table, *wanted, start, PAGE]).fetchall()
        return [pickle.loads(record) for (record,) in rows], matching

    def all(self, table: str = MAIN) -> Iterator[Values]:
        sql = "SELECT rowid, record FROM rows WHERE rowid > ? AND name = ? LIMIT ?"
        batch = [(0, b"")]
        while batch:
            with self._lock:
                batch = self._db.execute(sql, (batch[-1][0], table, _BATCH)).fetchall()
            yield from (pickle.loads(record) for _, record in batch)

    def discard(self) -> None:
        self._unwanted.set()
        self._done.wait()

    def _fill(self, read: Callable[[Findings], Rows]) -> None:
        try:
            rows = read(self.findings)
            while batch := list(islice(rows, _BATCH if self.lengths else PAGE)):
                if self._unwanted.is_set():
                    raise AutoScrapeError("The columns have changed. Ask for the rows again.")
                self._add(batch)
                if len(batch) >= PAGE:
                    self._ready.set()
        except AutoScrapeError as error:
            self._error = error
        except Exception as error:
            self._error = AutoScrapeError(f"The rows could not be read: {error!r}.")
        finally:
            self._done.set()
            self._ready.set()

    def _add(self, batch: list[tuple[str, Values]]) -> None:
        for file in {row[k] for _, row in batch for k in ("_file", "_detail_file") if k in row}:
            inside(file)
        rows = [(table, pickle.dumps(row), _words(row)) for table, row in batch]
        with self._lock:
            self._db.executemany("INSERT INTO rows VALUES (?, ?, ?)", rows)
            for table, row in batch:
                self.lengths[table] += 1
                counts = self._filled[table]
                for name, value in row.items():
                    if name != PLACE:
                        counts[name] += value not in (None, "", [])


def _words(row: Values) -> str:
    return _searchable(" ".join(cell_text(v) for name, v in row.items() if name[:1] != "_"))


def _searchable(text: str) -> str:
    """Punctuation inside a word is dropped, so "2020-01" and "O'Neill" each stay one word."""
    return _PUNCTUATION.sub("", unaccented(plain(text)).casefold())
