"""The records of one run: each once, and joined to what was opened from it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

from autoscrape.errors import UsageError
from autoscrape.export.report import Report
from autoscrape.extract.crawled_documents import CrawledDocuments
from autoscrape.extract.identity import Echoes, Repeats, may_repeat
from autoscrape.extract.joining import Opened
from autoscrape.extract.ledger import Ledger
from autoscrape.extract.options import Options
from autoscrape.extract.readers import Reader
from autoscrape.extract.sources import SourcePage, pages_of
from autoscrape.extract.swept import Swept
from autoscrape.extract.unshown import UnshownFields
from autoscrape.records.model import Batch, Record, Values
from autoscrape.records.scratch import Seen
from autoscrape.store.model import FURTHER, Outcome, SavedPage
from autoscrape.store.run import Run


class RunRecords:
    def __init__(self, run: Run, ledger: Ledger, details: Reader | None, options: Options) -> None:
        self._run, self._ledger, self._options = run, ledger, options
        self._details_reader = details
        self._report = ledger.report
        self._above: tuple[int, Values] = (0, {})  # a list, and the last headings in it
        has_details = any(role == "detail" for role, _ in run.counts().pages)
        self._reads_lists = options.join or options.only != "details"
        self._reads_details = has_details and not options.join and options.only != "results"
        # A template has the columns that its author chose.
        self._swept = Swept(run, ledger.reader.names if ledger.reader.template is None else None)
        if options.min_relevance is not None and not run.is_scored():
            raise UsageError(f"The pages of {run} have no relevance. Only a --topic crawl has it.")

    def __iter__(self) -> Iterator[tuple[SourcePage, Batch]]:
        """Each page with the records that it adds."""
        return self._swept.filled(self._batches()) if self._swept.columns else self._batches()

    def _batches(self) -> Iterator[tuple[SourcePage, Batch]]:
        run, ledger, options = self._run, self._ledger, self._options
        reader, details = ledger.reader, self._details_reader
        ledger.begin(run)
        with ExitStack() as stack:
            repeats = opened = echoes = None
            if not options.keep_repeats and may_repeat(run):
                repeats = stack.enter_context(closing(Repeats(run, reader.link_columns)))
            if self._reads_lists and self._reads_details:
                echoes = stack.enter_context(closing(Echoes(reader.link_columns)))
            if options.join:
                merges = details is not None and details.template is None
                opened = stack.enter_context(closing(Opened(reader.names, merges=merges)))
                self._gather(opened)
            crawled = stack.enter_context(closing(CrawledDocuments(run, reader.link_columns)))
            lists = stack.enter_context(closing(Seen()))
            unshown = UnshownFields(run) if reader.template is None else None
            by_row = bool(repeats or opened or options.places)
            for page, read in ledger.read(self._pages(), rows=by_row):
                assert page.saved
                batch = echoes.left_out(page.saved, read) if echoes else read
                if unshown and options.all_fields:
                    unshown.add_to(batch, page.saved)
                elif unshown:
                    batch.withheld += unshown.names(page.saved)
                ledger.enter(page, batch)
                if FURTHER in page.saved.facts:
                    batch.records = []
                if page.saved.role == "crawl" and not (reader.template or options.keep_repeats):
                    self._leave_out_copy(batch, lists)
                self._carry_headings(page, batch)
                if repeats or opened or self._swept.columns:
                    batch.records = list(self._own(page.saved, batch, repeats, opened))
                if crawled.count and (options.join or reader.template is None):
                    crawled.add_to(batch, page.saved)
                yield page, batch
            for file in opened.left_over() if opened and not options.subset else ():
                self._report.unjoined.add(file)
        ledger.end(run)

    def _own(
        self, page: SavedPage, batch: Batch, repeats: Repeats | None, opened: Opened | None
    ) -> Iterator[Record]:
        for record in batch.records:
            gains = opened.joined(page, record) if opened else None
            identity = repeats.identity(page, record) if repeats else b""
            if self._swept.columns:
                self._swept.note(page, record, identity or b"%d" % page.owner)
            if repeats and not repeats.is_new(page, identity):
                self._report.merged += 1
                continue
            if gains is None:
                yield record
            for gain in gains or ():
                children = record.children | gain.children
                values = record.values | gain.values
                yield replace(record, values=values, children=children, documents=gain.documents)

    def _leave_out_copy(self, batch: Batch, lists: Seen) -> None:
        """One list under two addresses, on pages that differ elsewhere, as by a clock."""
        keys = [record.key for record in batch.records]
        if len(keys) > 1 and all(keys):
            whole = keys, [record.values for record in batch.records]
            if whole in lists:
                self._report.merged += len(keys)
                batch.records = []
            lists.add([whole])

    def _carry_headings(self, page: SourcePage, batch: Batch) -> None:
        """A group that goes on from the page before does not always repeat its heading."""
        assert page.saved
        names = [column.name for column in self._ledger.reader.columns if column.is_heading]
        if names and batch.records:
            owner, above = self._above
            for record in batch.records if owner == page.saved.owner else ():
                if not record.values.keys().isdisjoint(above):
                    break
                record.values |= above
            last = batch.records[-1].values
            self._above = page.saved.owner, {name: last[name] for name in names if name in last}

    def _pages(self) -> Iterator[SourcePage]:
        """Lists come first, so that their rows are known when a detail page shows them again."""
        least = self._options.min_relevance
        is_automatic = self._ledger.reader.template is None
        for file in self._run.pages("data") if self._reads_lists and not is_automatic else ():
            why = "A template reads only pages. `autoscrape extract auto` reads this file."
            self._report.skipped.append(f"{file.path}: {why}")
        saved = self._run.data_pages(or_files=is_automatic) if self._reads_lists else ()
        with closing(Seen()) as crawled:
            for source in pages_of(self._run, saved):
                page = source.saved
                assert page
                if page.role == "crawl" and not self._options.keep_repeats:
                    if page.sha256 in crawled:
                        continue  # one page under two addresses
                    crawled.add([page.sha256])
                if least is not None and (page.relevance is None or page.relevance < least):
                    self._report.irrelevant += 1
                elif page.role != "detail":
                    yield source
        if self._reads_details:
            yield from self._details()

    def _details(self) -> Iterator[SourcePage]:
        return pages_of(self._run, self._run.pages("detail"))

    def _gather(self, opened: Opened) -> None:
        run, reader = self._run, self._details_reader
        opened.split = {task.id for task in run.tasks(Outcome.SPLIT)}
        for saved in run.pages("document") if reader else run.pages("document", "detail"):
            opened.add(saved, [])
        if reader:
            report = Report(f"{reader.name} for details")
            ledger = Ledger(reader, report, self._ledger.workers, self._options)
            for page, batch in ledger.read(self._details()):
                assert page.saved
                ledger.enter(page, batch)
                report.records += len(batch.records)
                opened.add(page.saved, batch.records)
            ledger.settle()
            self._report.details.append(report)
