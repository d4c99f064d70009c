"""A run's records, extracted in the background so that the first can be shown at once."""

import json
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from autoscrape.errors import AutoScrapeError
from autoscrape.export.files import write
from autoscrape.export.report import Report
from autoscrape.extract.api import AUTOMATIC, can_join, records, write_all
from autoscrape.extract.extraction import Extraction
from autoscrape.records.model import PROVENANCE
from autoscrape.records.scratch import scratch_database
from autoscrape.text.words import fold
from autoscrape.ui.folder import inside

PAGE = 50
_BATCH = 500
_PATIENCE = 0.5  # seconds that a request waits for the first rows


class ShownRows:
    def __init__(self, source: str, template: str, details: str) -> None:
        """An empty template is an automatic one."""
        self._db = scratch_database("CREATE TABLE rows (record TEXT, words TEXT)")
        self._lock = threading.Lock()
        self._count = 0
        self._extraction: Extraction | None = None
        self._error: AutoScrapeError | None = None
        self._ready, self._done, self._unwanted = (threading.Event() for _ in range(3))
        threading.Thread(target=self._fill, args=(source, template, details), daemon=True).start()

    def rows(self, start: int, containing: str) -> dict[str, Any]:
        self._ready.wait(_PATIENCE)
        done, words = self._done.is_set(), fold(containing)
        if self._error:  # asked after `done`, or rows that ended in one could pass for all
            raise self._error
        with self._lock:
            count = matching = self._count
            where = "FROM rows WHERE instr(words, ?)"
            if words:
                matching = self._db.execute(f"SELECT count(*) {where}", [words]).fetchone()[0]
            page = self._db.execute(f"SELECT record {where} LIMIT ?, ?", (words, start, PAGE))
            rows = [json.loads(record) for (record,) in page]
        extraction = self._extraction
        return {
            "columns": extraction.columns if extraction else [],
            "rows": rows,
            "count": count,
            "matching": matching,
            "size": PAGE,
            "done": done,
            "report": _findings(extraction.report) if done and extraction else None,
        }

    def save(self, target: Path) -> None:
        self._done.wait()
        if self._error:
            raise self._error
        assert self._extraction
        if target.suffix == ".xlsx":  # the one download that can hold the side tables too
            write_all(self._all(), self._extraction, target)
        else:
            write(self._all(), target, columns=self._extraction.columns)

    def discard(self) -> None:
        self._unwanted.set()
        self._done.wait()

    def _all(self) -> Iterator[dict[str, Any]]:
        for start in range(0, self._count, _BATCH):
            with self._lock:
                sql = "SELECT record FROM rows WHERE rowid > ? LIMIT ?"
                batch = self._db.execute(sql, (start, _BATCH)).fetchall()
            yield from (json.loads(record) for (record,) in batch)

    def _fill(self, source: str, template: str, details: str) -> None:
        try:
            joined = details or (AUTOMATIC if can_join([source]) else None)
            with closing(records(template or None, source, details=joined)) as extraction:
                self._extraction = extraction
                while batch := list(islice(extraction, _BATCH if self._count else PAGE)):
                    if self._unwanted.is_set():
                        raise AutoScrapeError("The columns have changed. Ask for the rows again.")
                    self._add(batch)
                    if len(batch) >= PAGE:
                        self._ready.set()
        except AutoScrapeError as error:
            self._error = error
        except Exception as error:
            # Rows that end early must not pass for all of them.
            self._error = AutoScrapeError(f"The rows could not be read: {error!r}.")
        finally:
            self._done.set()
            self._ready.set()

    def _add(self, batch: list[dict[str, Any]]) -> None:
        for file in {row[key] for row in batch for key in ("_file", "_detail_file") if key in row}:
            inside(file)
        rows = [(json.dumps(record), _words(record)) for record in batch]
        with self._lock:
            self._db.executemany("INSERT INTO rows VALUES (?, ?)", rows)
            self._count += len(rows)


def _words(record: dict[str, Any]) -> str:
    return fold(" ".join(str(value) for name, value in record.items() if name not in PROVENANCE))


def _findings(report: Report) -> dict[str, Any]:
    # A missed row is quoted after its file; a short search has neither.
    example = next((each for each in report.missed.examples if each.endswith('"')), "")
    return {
        "lost": report.lost,
        "partial": bool(report.partial),
        "missed": report.missed.count,
        "file": example.partition(': "')[0] or None,
        "tables": {name: length for name, (length, _) in report.tables.items()},
        "lines": list(report.lines()),
    }
