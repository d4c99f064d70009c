"""One reader over its sources: a stream of records, and then the report."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Self

from autoscrape.errors import UsageError
from autoscrape.export.report import Report
from autoscrape.extract.arranging import Arrangement
from autoscrape.extract.joining import detail_column
from autoscrape.extract.ledger import Ledger
from autoscrape.extract.options import Options
from autoscrape.extract.readers import Reader
from autoscrape.extract.side_tables import MAIN, SideTables
from autoscrape.extract.sources import SourcePage, check_source, pages_in
from autoscrape.extract.workers import Workers
from autoscrape.page import urls
from autoscrape.records.model import PLACE, Batch, Record, Values
from autoscrape.store.run import Run, is_run

if TYPE_CHECKING:
    from autoscrape.extract.typed_tables import TypedTables

_OPENED = ("_detail_file", "_detail_url", "_detail_fetched_at", "_documents")


class Extraction:
    """An iterator of records. Its `report` is whole once they have all been read."""

    def __init__(
        self,
        reader: Reader,
        details: Reader | None,
        sources: Sequence[str | Path],
        options: Options,
    ) -> None:
        options = replace(options, join=options.join or details is not None)
        self._reader, self._details, self._sources, self._options = (
            reader,
            details,
            sources,
            options,
        )
        for source in sources:
            self._check(source)
        self.report = Report(reader.name)
        self.tables = SideTables()  # whole, like the report, only at the end
        self.columns = reader.names  # in order; it grows as records bring further ones
        self.row_columns = reader.names  # without those that details add
        self._gained = [detail_column(n, reader.names) for n in details.names] if details else []
        self._order = list(self._gained)
        self._is_automatic = reader.template is None or bool(details and details.template is None)
        if details and details.template:
            self.columns += self._gained
        self.typed: TypedTables | None = None
        if options.types or options.column_types:
            from autoscrape.extract import typed_tables

            self.typed = typed_tables.TypedTables(options)
        self._records = self._all_typed(self.typed) if self.typed else self._all()
        self._arrangement = Arrangement(options.columns, options.leave_out)
        self.arranged = list(self._arrangement.names(self.columns).values())
        if self._arrangement:
            self._records = self._all_arranged(self._records)
        else:
            self.arranged = self.columns

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Values:
        return next(self._records)

    def close(self) -> None:
        """End the workers without reading on."""
        self._records.close()

    def table(self, name: str) -> Iterator[Values]:
        """The rows of a table beside the main one, once that has been read."""
        rows = self.tables.rows(name)
        rows = self.typed.tables[name].convert(rows) if self.typed else rows
        return map(self._arrangement.beside, rows) if self._arrangement else rows

    def all_rows(self) -> Iterator[Values]:
        """Those of the main table, and then those of the others."""
        yield from self
        for name in self.report.tables:
            yield from self.table(name)

    def _check(self, source: str | Path) -> None:
        check_source(source)
        options = self._options
        if not is_run(source) and (
            options.join or options.only or options.min_relevance is not None
        ):
            raise UsageError(
                f"--join, --details, --only and --min-relevance need an output folder with its "
                f"index.sqlite, and {source} is not one."
            )
        if options.list and self._reader.template:
            raise UsageError('--list chooses among the lists of "auto". A template names its own.')
        if options.base_url and not urls.resolve("", options.base_url):
            raise UsageError(
                f'--base-url "{options.base_url}" is not a web address. Start it with https://.'
            )
        if options.only not in (None, "results", "details"):
            raise UsageError(f'--only takes "results" or "details", not "{options.only}".')

    def _all_arranged(self, rows: Generator[Values, None, None]) -> Generator[Values, None, None]:
        seen: Values = {}
        with closing(rows):
            for row in rows:
                seen |= row
                yield self._arrangement.applied(row)
        if seen:
            self._arrangement.check(dict.fromkeys([*self.columns, *seen]))
        self.arranged[:] = self._arrangement.names(self.columns).values()

    def _all_typed(self, typed: "TypedTables") -> Generator[Values, None, None]:
        with closing(self._all()) as rows, typed.learned(rows, self.tables) as converted:
            self.report.as_text = typed.doubts()
            self.columns[:] = typed.tables[MAIN].columns(self.columns)
            yield from converted

    def _all(self) -> Generator[Values, None, None]:
        options, report = self._options, self.report
        with Workers(options.workers, options.timeout) as workers:
            ledger = Ledger(self._reader, report, workers, options)
            for page, batch in self._batches(ledger):
                report.records += len(batch.records)
                provenance = page.provenance
                if self.typed and (batch.records or batch.further):
                    self.typed.note_language(page)
                if options.document_urls:
                    for record in chain(batch.records, *batch.further.values()):
                        record.values["_document_urls"] = record.documents
                self.tables.add_further(batch, provenance)
                for record in batch.records:
                    row = self._finished(record, provenance)
                    yield row | {PLACE: (record.number, record.text)} if options.places else row
            ledger.settle()
        report.tables = {name: (count, "") for name, count in self.tables.lengths.items() if count}

    def _batches(self, ledger: Ledger) -> Iterator[tuple[SourcePage, Batch]]:
        for are_runs, sources in groupby(self._sources, is_run):
            if are_runs:
                from autoscrape.extract.run_records import RunRecords

                for source in sources:
                    with Run.open(source) as run:
                        yield from RunRecords(run, ledger, self._details, self._options)
            else:
                for page, batch in ledger.read(p for source in sources for p in pages_in(source)):
                    ledger.enter(page, batch)
                    yield page, batch

    def _finished(self, record: Record, provenance: Values) -> Values:
        values = record.values
        if not self._is_automatic:
            row = values | provenance
        else:
            name = self.tables.row_id(record.key or values)
            if record.children:
                self.tables.add_children(record, name, provenance)
            if self._gained:
                self._note_columns(values)
            row = {**values, "_row": name, **provenance}
        if not values.keys().isdisjoint(_OPENED):
            # What a row opened is named last, after where the row itself is from.
            row.update({name: row.pop(name) for name in _OPENED if name in values})
        return row

    def _note_columns(self, values: Values) -> None:
        """A detail's column is left out until some record differs in it from its row."""
        if new := [name for name in self._gained if name in values]:
            self._gained = [name for name in self._gained if name not in new]
            order = [*self._reader.names, *self._order]
            self.columns[:] = sorted({*self.columns, *new}, key=order.index)
