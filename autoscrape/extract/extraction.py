"""One template over its sources: a stream of records, and then the report."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Self

from autoscrape.errors import UsageError
from autoscrape.export.report import Report
from autoscrape.extract.joining import detail_column
from autoscrape.extract.ledger import Ledger
from autoscrape.extract.options import Options
from autoscrape.extract.run_records import RunRecords
from autoscrape.extract.sources import check_source, pages_in
from autoscrape.extract.workers import Workers
from autoscrape.page import urls
from autoscrape.store.run import Run, is_run
from autoscrape.templates.matching import Values
from autoscrape.templates.syntax import Outline


class Extraction:
    """An iterator of records. Its `report` is whole once they have all been read."""

    def __init__(
        self, template: Outline, report: Report, sources: Sequence[str | Path], options: Options
    ) -> None:
        self._template, self._sources, self._options = template, sources, options
        for source in sources:
            self._check(source)
        self.report = report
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
            options.joins or options.only or options.min_relevance is not None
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
        options = self._options
        with Workers(options.workers, options.timeout) as workers:
            ledger = Ledger(self._template, self.report, workers, subset=options.subset)
            for are_runs, sources in groupby(self._sources, is_run):
                if are_runs:
                    for source in sources:
                        with Run.open(source) as run:
                            yield from RunRecords(run, ledger, options)
                else:
                    yield from self._from_files(sources, ledger)
            ledger.settle()

    def _from_files(self, sources: Iterable[str | Path], ledger: Ledger) -> Iterator[Values]:
        pages = (page for source in sources for page in pages_in(source))
        for page, reading in ledger.read(pages, self._options):
            ledger.enter(page, reading)
            self.report.records += len(reading.records)
            provenance = page.provenance
            yield from (record | provenance for record in reading.records)
