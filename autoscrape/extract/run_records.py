"""The records of one run: each once, and joined to what was opened from it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import zip_longest

from autoscrape.errors import UsageError
from autoscrape.export.report import Report
from autoscrape.extract.identity import Listed, Repeats, may_repeat
from autoscrape.extract.joining import Opened
from autoscrape.extract.ledger import Ledger
from autoscrape.extract.options import Options
from autoscrape.extract.sources import SourcePage
from autoscrape.records.scratch import Seen
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from autoscrape.templates.matching import Values


class RunRecords:
    def __init__(self, run: Run, ledger: Ledger, options: Options) -> None:
        self._run, self._ledger, self._options = run, ledger, options
        self._report = ledger.report
        has_details = any(role == "detail" for role, _ in run.counts().pages)
        self._reads_lists = options.joins or options.only != "details"
        self._reads_details = has_details and not options.joins and options.only != "results"
        scored = "SELECT 1 FROM pages WHERE run = ? AND relevance IS NOT NULL LIMIT 1"
        if options.min_relevance is not None and not run.query(scored, run.number):
            raise UsageError(f"The pages of {run} have no relevance. Only a --topic crawl has it.")

    def __iter__(self) -> Iterator[Values]:
        run, ledger, options = self._run, self._ledger, self._options
        ledger.begin(run)
        with ExitStack() as stack:
            repeats = opened = listed = None
            if not options.keep_repeats and may_repeat(run):
                repeats = stack.enter_context(closing(Repeats(run, ledger.template.link_columns)))
            if self._reads_lists and self._reads_details:
                listed = stack.enter_context(closing(Listed(ledger.template.link_columns)))
            if options.joins:
                opened = stack.enter_context(closing(Opened(ledger.template.columns)))
                self._gather(opened)
            for page, read in ledger.read(self._pages(), options, rows=bool(repeats or opened)):
                assert page.saved
                reading = listed.less_echoes(page.saved, read) if listed else read
                ledger.enter(page, reading)
                provenance = page.provenance
                for record, row in zip_longest(reading.records, reading.rows):
                    gains = opened.joined(page.saved, row) if opened else [{}]
                    if repeats and not repeats.is_new(page.saved, record, row):
                        self._report.merged += 1
                    else:
                        self._report.records += len(gains)
                        yield from (record | provenance | gain for gain in gains)
            for file in opened.left_over() if opened and not options.subset else ():
                self._report.unjoined.add(file)
        ledger.end(run)

    def _pages(self) -> Iterator[SourcePage]:
        """Lists come first, so that their rows are known when a detail page shows them again."""
        least = self._options.min_relevance
        with closing(Seen()) as crawled:
            for page in self._run.data_pages() if self._reads_lists else ():
                if page.role == "crawl" and not self._options.keep_repeats:
                    if page.sha256 in crawled:
                        continue  # one page under two addresses
                    crawled.add([page.sha256])
                if least is not None and (page.relevance is None or page.relevance < least):
                    self._report.irrelevant += 1
                elif page.role != "detail":
                    yield SourcePage(page.path, page)
        if self._reads_details:
            yield from self._details()

    def _details(self) -> Iterator[SourcePage]:
        return (SourcePage(page.path, page) for page in self._run.pages("detail"))

    def _gather(self, opened: Opened) -> None:
        run, template = self._run, self._options.details
        opened.split = {task.id for task in run.tasks(Outcome.SPLIT)}
        for saved in run.pages("document") if template else run.pages("document", "detail"):
            opened.add(saved, [])
        if template:
            report = Report("The template for details")
            ledger = Ledger(template, report, self._ledger.workers, subset=self._options.subset)
            for page, reading in ledger.read(self._details(), self._options):
                assert page.saved
                ledger.enter(page, reading)
                report.records += len(reading.records)
                opened.add(page.saved, reading.records)
            ledger.settle()
            self._report.details.append(report)
