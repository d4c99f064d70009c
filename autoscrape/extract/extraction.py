"""One template over its sources: a stream of records, and then the report."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Self

from autoscrape.errors import Refused, UsageError
from autoscrape.extract.joining import Opened, detail_column
from autoscrape.extract.ledger import Ledger
from autoscrape.extract.matching import Values
from autoscrape.extract.reading import Reading, read_page
from autoscrape.extract.repeats import Repeats, may_repeat
from autoscrape.extract.report import Report
from autoscrape.extract.sources import SourcePage, check_source, pages_in
from autoscrape.extract.syntax import Outline
from autoscrape.extract.workers import SECONDS, Workers
from autoscrape.page import urls
from autoscrape.store.run import Run, is_run


@dataclass(frozen=True)
class Options:
    """The options of `autoscrape extract`."""

    only: str | None = None  # "results" or "details"
    join: bool = False
    details: Outline | None = None  # the template for detail pages, which implies `join`
    keep_repeats: bool = False
    subset: bool = False
    raw_links: bool = False
    base_url: str = ""
    min_relevance: float | None = None
    workers: int | None = None
    timeout: float = SECONDS


class Extraction:
    """An iterator of records. Its `report` is whole once they have all been read."""

    def __init__(
        self, template: Outline, name: str, sources: Sequence[str | Path], options: Options
    ) -> None:
        self._template, self._sources, self._options = template, sources, options
        self._joins = options.join or options.details is not None
        for source in sources:
            self._check(source)
        self.report = Report(name)
        self.columns = template.columns
        if options.details:
            self.columns += [detail_column(n, template.columns) for n in options.details.columns]
        self._records = self._all()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Values:
        return next(self._records)

    def close(self) -> None:
        """End the workers without reading on."""
        self._records.close()

    def _check(self, source: str | Path) -> None:
        check_source(source)
        options = self._options
        if not is_run(source) and (
            self._joins or options.only or options.min_relevance is not None
        ):
            raise UsageError(
                f"--join, --details, --only and --min-relevance need an output folder with its "
                f"index.sqlite, and {source} is not one."
            )
        if options.base_url and not urls.resolve("", options.base_url):
            raise UsageError(
                f'--base-url "{options.base_url}" is not a web address. Start it with https://.'
            )
        if options.only not in (None, "results", "details"):
            raise UsageError(f'--only takes "results" or "details", not "{options.only}".')

    def _all(self) -> Generator[Values, None, None]:
        with Workers(self._options.workers, self._options.timeout) as workers:
            ledger = Ledger(self._template, self.report, workers, subset=self._options.subset)
            for are_runs, sources in groupby(self._sources, is_run):
                if are_runs:
                    for source in sources:
                        yield from self._from_run(source, workers, ledger)
                else:
                    files = (page for source in sources for page in pages_in(source))
                    for page, reading in self._read(files, workers, ledger):
                        self.report.records += len(reading.records)
                        provenance = page.provenance
                        yield from (record | provenance for record in reading.records)
            ledger.settle()

    def _from_run(self, source: str | Path, workers: Workers, ledger: Ledger) -> Iterator[Values]:
        with Run.open(source) as run, ExitStack() as stack:
            ledger.begin(run)
            repeats = opened = None
            if not self._options.keep_repeats and may_repeat(run):
                repeats = stack.enter_context(closing(Repeats(run, self._template.link_columns)))
            if self._joins:
                opened = stack.enter_context(closing(Opened(self._template.columns)))
                self._gather(run, opened, workers)
            rows = bool(repeats or opened)
            for page, reading in self._read(self._pages(run), workers, ledger, rows=rows):
                assert page.saved
                provenance = page.provenance
                for record, row in zip_longest(reading.records, reading.rows):
                    gains = opened.joined(page.saved, row) if opened else [{}]
                    if repeats and not repeats.is_new(page.saved, record, row):
                        self.report.merged += 1
                        continue
                    self.report.records += len(gains)
                    yield from (record | provenance | gain for gain in gains)
            if opened and not self._options.subset:
                for file in opened.left_over():
                    self.report.unjoined.add(file)
            ledger.end(run)

    def _pages(self, run: Run) -> Iterator[SourcePage]:
        only, least = "results" if self._joins else self._options.only, self._options.min_relevance
        scored = "SELECT 1 FROM pages WHERE run = ? AND relevance IS NOT NULL LIMIT 1"
        if least is not None and not run.query(scored, run.number):
            raise UsageError(f"The pages of {run} have no relevance. Only a --topic crawl has it.")
        for page in run.data_pages():
            if only and (page.role == "detail") != (only == "details"):
                continue
            if least is not None and (page.relevance is None or page.relevance < least):
                self.report.irrelevant += 1
            else:
                yield SourcePage(page.path, page)

    def _gather(self, run: Run, opened: Opened, workers: Workers) -> None:
        for saved in (
            run.pages("document") if self._options.details else run.pages("document", "detail")
        ):
            opened.add(saved, [])
        if template := self._options.details:
            report = Report("The template for details")
            ledger = Ledger(template, report, workers, subset=self._options.subset)
            pages = (SourcePage(saved.path, saved) for saved in run.pages("detail"))
            for page, reading in self._read(pages, workers, ledger):
                assert page.saved
                report.records += len(reading.records)
                opened.add(page.saved, reading.records)
            ledger.settle()
            self.report.details.append(report)

    def _read(
        self, pages: Iterable[SourcePage], workers: Workers, ledger: Ledger, *, rows: bool = False
    ) -> Iterator[tuple[SourcePage, Reading]]:
        def arguments(page: SourcePage) -> tuple[object, ...]:
            url = page.saved.url if page.saved else self._options.base_url
            return ledger.template.text, page.path, "" if self._options.raw_links else url, rows

        for page, reading in workers.map(read_page, pages, arguments):
            ledger.enter(page, reading)
            yield page, Reading([]) if isinstance(reading, Refused) else reading
