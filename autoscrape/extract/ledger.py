"""Accounting across pages: what only shows when one page is set beside the others."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autoscrape.errors import Refused
from autoscrape.export.report import Report
from autoscrape.extract.options import Options
from autoscrape.extract.readers import Reader
from autoscrape.extract.sources import SourcePage
from autoscrape.extract.workers import Workers
from autoscrape.records.model import Batch, Record, as_list
from autoscrape.records.scratch import scratch_database
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from autoscrape.templates import headers

# `search` is null unless the page is one of a search's results.
_SCHEMA = """CREATE TABLE pages (file BLOB, role TEXT, search INTEGER, records INT, missed INT);
    CREATE INDEX by_search ON pages (search);
    CREATE TABLE gaps (file BLOB, role TEXT, columns TEXT);"""
_MODELS = 3  # pages that show where a column's values stand
_LOOSE = "loose"


class Ledger:
    def __init__(self, reader: Reader, report: Report, workers: Workers, options: Options) -> None:
        self.reader = reader
        self.report = report
        self.workers = workers
        self._options, self._subset = options, options.subset
        self._template = reader.template
        self._headers: Sequence[str] = reader.template.headers if reader.template else ()
        self._db = scratch_database(_SCHEMA)
        self._fullest: dict[str, tuple[int, Path]] = {}  # by role: the page with the most records
        self._models: dict[tuple[str, str], list[Path]] = defaultdict(list)  # by role and column

    def read(
        self, pages: Iterable[SourcePage], *, rows: bool = False
    ) -> Iterator[tuple[SourcePage, Batch]]:
        """The pages that can be read, for the caller to `enter`. The others are noted."""
        for page, batch in self.reader.read(pages, self._options, self.workers, rows=rows):
            if isinstance(batch, Refused):
                self.report.skipped.append(f"{page.path}: {batch}")
            else:
                yield page, batch

    def enter(self, page: SourcePage, batch: Batch) -> None:
        report, saved = self.report, page.saved
        role, count = saved.role if saved else _LOOSE, len(batch.records)
        report.pages += 1
        if page.tab and not count:
            return  # a template need not read every tab of a record
        if source := page.file_source:
            role = "result"
            report.files += 1
            report.sources[source.in_words] += count
        report.withheld |= dict.fromkeys(batch.withheld)
        report.hiding += bool(page.hidden_rows)
        report.matches += count
        columns = self.reader.names if self._template else []
        short = (r.values for r in batch.records if len(r.values) < len(columns))
        if columns:
            report.absent.update(name for values in short for name in columns if name not in values)
        for name, length in batch.unread.items():
            report.other_lists[name] = max(length, report.other_lists.get(name, 0))
        report.borrowed += batch.borrowed
        if count > self._fullest.get(role, (0,))[0]:
            self._fullest[role] = (count, page.path)
        if not self._subset:
            report.missed.add_rows(page.path, batch.missed)
            self._add_misread(page.path, batch.misread)
            self._note_gaps(page.path, role, batch.records, columns)
        report.shifted.add_rows(page.path, batch.shifted)
        self._compare_headers(page, batch.headers)
        search = saved.owner if saved and role == "result" else None
        entry = (os.fsencode(page.path), role, search, count, len(batch.missed))
        self._db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", entry)

    def begin(self, run: Run) -> None:
        self.report.runs.append(f"run {run.number} of {run.folder}, begun {run.started_at}")
        if run.counts().missing:
            self.report.partial.append(str(run))

    def end(self, run: Run) -> None:
        """Set each search's records beside the number that the scrape counted."""
        empty = ((task.id,) for task in run.tasks(Outcome.EMPTY, kind="search"))
        self._db.executemany("DELETE FROM pages WHERE search = ?", empty)
        self._check_unmatched()
        most = self._fullest.get("result", (0,))[0]
        for task in run.tasks(Outcome.COMPLETE, Outcome.UNVERIFIED, kind="search") if most else ():
            sums = "SELECT sum(records + missed) FROM pages WHERE search = ?"
            accounted, rows = self._db.execute(sums, (task.id,)).fetchone()[0], task.verdict.rows
            if accounted is None or not rows or self._subset or self.report.skipped:
                continue
            verified = task.verdict.outcome == Outcome.COMPLETE and most > 1
            if accounted < rows and (verified or not accounted):
                ours = "the template" if self._template else "the table has"
                said = f"{task.label}: the search found {rows:,}, {ours} {accounted:,}"
                self.report.missed.add(said, rows - accounted)
        self._note_if_wrong_template()
        self._db.execute("DELETE FROM pages")

    def settle(self) -> None:
        if self._template:
            self._check_gaps(self._template.text)
        self._check_unmatched()
        self._note_if_wrong_template()
        self.report.wrong_template &= not self._fullest
        self._db.close()

    def _compare_headers(self, page: SourcePage, now: Sequence[str]) -> None:
        before = self._headers = self._headers or now
        if self._template and now and now != before and headers.gist(now) != headers.gist(before):
            from autoscrape.templates.accounting import counts_cells

            moved = counts_cells(self._template) and headers.have_moved(before, now)
            found = self.report.moved if moved else self.report.reworded
            found.add(f'{page.path}: "{" | ".join(now)}" instead of "{" | ".join(before)}"')

    def _add_misread(self, path: Path, cells: Iterable[str]) -> None:
        for cell in cells:
            self.report.misread.add(f"{path}: {cell}")

    def _note_gaps(self, path: Path, role: str, records: list[Record], columns: list[str]) -> None:
        """A column that is blank all over a page can only be judged beside other pages."""
        gaps = []
        for name in columns if records else ():
            if not any(any(as_list(record.values.get(name))) for record in records):
                gaps.append(name)
            elif len(models := self._models[role, name]) < _MODELS:
                models.append(path)
        if gaps:
            entry = (os.fsencode(path), role, json.dumps(gaps))
            self._db.execute("INSERT INTO gaps VALUES (?, ?, ?)", entry)

    def _check_gaps(self, text: str) -> None:
        from autoscrape.templates.reading import blanks_on

        def pages() -> Iterator[tuple[Path, list[Path]]]:
            for file, role, gaps in self._db.execute("SELECT * FROM gaps"):
                models = {path for name in json.loads(gaps) for path in self._models[role, name]}
                if models:
                    yield Path(os.fsdecode(file)), sorted(models)

        for (path, _), cells in self.workers.map(blanks_on, pages(), lambda page: (text, *page)):
            self._add_misread(path, () if isinstance(cells, Refused) else cells)

    def _check_unmatched(self) -> None:
        """A page with no match has lost rows if it holds the list that was read on its fellows."""
        for role in ("result", "detail", "crawl", _LOOSE):
            for _, path in self._unmatched(role):
                if role in self._fullest or not self._fullest:
                    self.report.unmatched.add(str(path))
                else:
                    self.report.passed_over[role] += 1
        for role, (most, fullest) in () if self._subset else self._fullest.items():
            if next(self._unmatched(role), None) is None:
                continue
            if role == "detail" and most == 1:
                for _, path in self._unmatched(role):
                    self.report.missed.add(f"{path}: the whole detail page")
            elif shape := self._shape(fullest):
                self._count_rows(shape, role)

    def _shape(self, path: Path) -> str | None:
        if not self._template:
            return None
        from autoscrape.templates.reading import matched_shape

        try:
            return self.workers.call(matched_shape, self._template.text, path)
        except Refused:
            return None

    def _count_rows(self, shape: str, role: str) -> None:
        from autoscrape.templates.reading import rows_shaped

        pages = self.workers.map(rows_shaped, self._unmatched(role), lambda page: (shape, page[1]))
        for (number, path), rows in pages:
            if not isinstance(rows, Refused):
                self.report.missed.add_rows(path, rows)
                self._db.execute("UPDATE pages SET missed = ? WHERE rowid = ?", (len(rows), number))

    def _note_if_wrong_template(self) -> None:
        if not self._fullest and not self._subset:
            from autoscrape.templates.reading import says_nothing_found

            answers = self.workers.map(says_nothing_found, self._unmatched("%"), lambda p: p[1:])
            self.report.wrong_template |= any(empty is False for _, empty in answers)

    def _unmatched(self, role: str) -> Iterator[tuple[int, Path]]:
        sql = "SELECT rowid, file FROM pages WHERE NOT records AND role LIKE ?"
        return (
            (number, Path(os.fsdecode(file))) for number, file in self._db.execute(sql, (role,))
        )
