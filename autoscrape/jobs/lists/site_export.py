"""The site's own export of a list whose pages cannot give all of it. It has to prove itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autoscrape.drivers.entry import words_of
from autoscrape.errors import Blocked, Refused, TryAgain
from autoscrape.jobs.lists.files import DataFile
from autoscrape.jobs.lists.filters import ignored_in_file
from autoscrape.jobs.lists.paging import ListView, is_plain_link
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control
from autoscrape.page.export_controls import export_controls
from autoscrape.page.lists.tables.announced import Announced
from autoscrape.page.page import Document, Page
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.records.counterparts import Counterparts, counterparts
from autoscrape.records.html.lists import ListReader
from autoscrape.records.model import Record, cell_text
from autoscrape.records.shown import as_shown, export_table
from autoscrape.store.caps import is_likely_cap, is_likely_export_cap
from autoscrape.store.data_files import ALIKE, ROWS, FileSource, file_facts
from autoscrape.store.model import Advance, Capture, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.text.messages import counted, quoted
from autoscrape.text.words import fold

_MOST_CONTROLS = 2  # another format seldom does better than the first
_MOST_FOOTNOTES = 5  # lines under the table, such as "Generated on ..."
_CHANCE_TWINS = 0.05  # the share of rows that may be alike, where the pages showed no such pair
_MOST_FAILURES = 3  # in a row, after which the run's other lists leave the export alone
_FAILURES = "failed exports"
_SHORT = (
    Reason.CAP_NOTICE,
    Reason.AT_CAP,
    Reason.SHORT_OF_TOTAL,
    Reason.SHORT_OF_PAGES,
    Reason.REPEATED_ROWS,
    Reason.CUT_OFF,
)


@dataclass
class SiteExport:
    plan: Plan
    run: Run
    task: Task
    tally: Tally
    visitor: Visitor
    settings: Sequence[Setting] = ()
    was_pressed: bool = False

    def completed(
        self, end: Advance, views: Sequence[ListView], *, can_split: bool = False
    ) -> Advance:
        """A list's last advance, with the export if one is needed. `views` may offer it.

        Where the search `can_split`, its parts give everything as pages, for any template. So the
        export must then be wanted as a table, and read exactly as the pages do.
        """
        plan, verdict = self.plan, end.verdict
        assert verdict
        failures = self.run.note(_FAILURES, 0)
        if plan.template or plan.result_page_links or (can_split and not plan.export):
            return end
        is_hopeless = failures >= _MOST_FAILURES and not self.task.progress  # a retry tries again
        if is_hopeless or not _falls_short(verdict, views[0]):
            return end
        offers = next(filter(None, (export_controls(v.page, v.listing) for v in views)), [])
        if not offers:
            return end
        self.was_pressed = True
        captures, faults = list[Capture](), list[str]()
        for control in offers[:_MOST_CONTROLS]:
            try:
                document = self._download(control)
                advance = self._judged(end, DataFile.read(document), views[0], exact=can_split)
            except (TryAgain, Refused, Blocked) as error:
                faults.append(f'"{control.name}" gave no table: {str(error).rstrip(".")}')
                continue
            if advance.captures[0].role == "data":
                return replace(advance, captures=captures + advance.captures, notes={_FAILURES: 0})
            captures += advance.captures
            faults.append(advance.verdict.reason if advance.verdict else "")
        reason = f"{verdict.reason}; {faults[0]}"
        notes = {_FAILURES: failures + 1}
        return replace(end, captures=captures, notes=notes, verdict=replace(verdict, reason=reason))

    def _judged(
        self, end: Advance, file: DataFile, view: ListView, *, exact: bool = False
    ) -> Advance:
        """With the file as the list's data; or as evidence only, and the reason in the verdict."""
        verdict = end.verdict
        assert verdict
        rows, links = self._rows_seen()
        total = None if self.tally.approximate else _total(verdict)
        grid = Announced.by(view.listing)
        if total is None and _is_partly_in_view(verdict, view):
            count = len(file.batch.records)
            total = count if count in grid.totals else grid.totals[0]
        records = _without_footnotes(file.batch.records, total)
        found = counterparts(rows, records, links)
        shown = grid.with_columns_out_of_view(found.columns, file.batch.headers) if rows else None
        facts = file_facts(FileSource.EXPORT, file.batch.headers, shown)
        facts |= {ROWS: len(records), ALIKE: found.alike}
        table = export_table(file.batch, len(records), shown)
        table = as_shown(table, shown) if shown else table
        fault = self._fault(verdict, total, rows, records, found)
        if exact and not fault and (found.lacking or not _reads_alike(rows, table.records)):
            fault = "does not read as the pages do"
        if fault:
            reason = f"the site's export was not used, as it {fault}"
            evidence = Capture(file.document, "evidence", facts=facts)
            return Advance([evidence], verdict=replace(verdict, reason=reason))
        return replace(
            end,
            captures=[Capture(file.document, "data", replaces=True, facts=facts)],
            records={record.key: record.text for record in table.records},
            verdict=_verdict(len(records), total, rows, found.lacking, links),
        )

    def _download(self, control: Control) -> Document:
        """A button may first open a menu of formats, or a page that links to the file."""
        page = self._press(control)
        if not page.documents and page.status < 400:
            known = {c.names for c in export_controls(control.page, None) if c.visible}
            further = (c for c in export_controls(page, None) if c.visible and c.names not in known)
            page = next(map(self._press, further), page)
        if not page.documents:
            raise Refused(f"HTTP {page.status}" if page.status >= 400 else "no file came")
        return page.documents[0]

    def _press(self, control: Control) -> Page:
        if control.url and is_plain_link(control):
            return self.visitor.open(control.url, beside=control.page)
        return self.visitor.download(control.page, control.element)

    def _rows_seen(self) -> tuple[list[Record], set[str]]:
        """The rows of the list's saved pages, and the names of the columns that are links."""
        shape = self.tally.shape
        reader, rows = None, dict[int, Record]()
        for saved in self.run.pages("result", owner=self.task.id) if shape else ():
            view = ListView.first(saved.load(), shape)
            if view.listing:
                reader = reader or ListReader.learn([(view.page, view.listing)])
                rows |= {row.key: row for row in reader.records(view.page, view.listing)}
        return list(rows.values()), {
            c.name for c in reader.columns if c.is_link
        } if reader else set()

    def _fault(
        self,
        verdict: Verdict,
        total: int | None,
        rows: list[Record],
        records: list[Record],
        found: Counterparts,
    ) -> str | None:
        count = counted(len(records), "row")
        if total is not None and len(records) != total:
            return f"has {count} where the site states {total:,}"
        if absent := sum(not places for places in found.places):
            return f"lacks {absent:,} of the {counted(len(rows), 'row')} that the pages showed"
        if len(records) < max(1, verdict.rows or 0) + (total is None and verdict.capped):
            return f"has only {count}"
        repeats = len(records) - len({record.key for record in records})
        if repeats > len(records) * _CHANCE_TWINS and len(rows) == verdict.rows != 0:
            return f"has {counted(repeats, 'repeat')}, which may stand in the place of other rows"
        proofs = list(self._proofs(rows, records, found, total))
        if False in proofs or ignored_in_file(records, self.settings):
            return "has rows that do not fit the search"
        # Were the search ignored, other rows would stand among those that the pages showed.
        leads = bool(rows) and all(min(places) < (verdict.rows or 0) for places in found.places)
        if total is None and None in proofs and not leads:
            return "cannot be checked against the search"
        return None

    def _proofs(
        self, rows: list[Record], records: list[Record], found: Counterparts, total: int | None
    ) -> Iterator[bool | None]:
        """For each setting: whether the file's rows show it as the pages' did. None if unknown."""
        texts = [fold(record.text) for record in records]
        seen = [texts[min(places)] for places in found.places]
        for word in filter(None, map(words_of, self.settings)):
            share = sum(word in text for text in texts) / len(texts)
            if len(word) < 3 or not all(word in text for text in seen):
                yield None
            else:
                # Beside an equal total, a few rows that were found in some other way prove nothing.
                yield (share >= (0.9 if total else 0.98)) or (False if rows else None)


def _falls_short(verdict: Verdict, view: ListView) -> bool:
    rows = verdict.rows or 0
    if verdict.outcome not in (Outcome.INCOMPLETE, Outcome.UNVERIFIED):
        return False
    if verdict.code in _SHORT or rows < (verdict.stated or 0) or _is_partly_in_view(verdict, view):
        return True
    if not rows:
        return next(view.page.tree.iter("canvas"), None) is not None
    return verdict.stated is None and verdict.outcome == Outcome.UNVERIFIED and is_likely_cap(rows)


def _is_partly_in_view(verdict: Verdict, view: ListView) -> bool:
    """A grid that is painted has only its first rows in the page."""
    totals = Announced.by(view.listing).totals
    return verdict.outcome == Outcome.INCOMPLETE and (verdict.rows or 0) < min(totals, default=0)


def _total(verdict: Verdict) -> int | None:
    """A site may count its results after it has cut them."""
    return None if verdict.capped and verdict.stated == verdict.rows else verdict.stated


def _without_footnotes(records: list[Record], total: int | None) -> list[Record]:
    def filled(record: Record) -> int:
        return sum(map(bool, record.values.values()))

    extra = records[total:] if total else []
    are_notes = 0 < len(extra) <= _MOST_FOOTNOTES and all(
        filled(line) * 2 <= filled(records[0]) for line in extra
    )
    return records[:total] if are_notes else records


def _reads_alike(rows: list[Record], records: list[Record]) -> bool:
    written = {record.key: record.values for record in records}
    return bool(rows) and all(written.get(row.key) == row.values for row in rows)


def _verdict(
    count: int, total: int | None, rows: list[Record], lacking: list[str], links: set[str]
) -> Verdict:
    def varies(name: str) -> bool:
        values = {cell_text(row.values.get(name)) for row in rows}
        return len(values) > 1 and not all(row.counter.strip("#.)") in values for row in rows)

    reason = "its rows are from the site's export"
    reason += f", which lacks {quoted(lacking)}" if lacking else ""
    verdict = Verdict(Outcome.COMPLETE, reason, total, count, code=Reason.FROM_FILE)
    if any(name not in links and varies(name) for name in lacking):
        reason += "; the saved pages have that for the rows that they showed"
        return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason, code=Reason.UNFIT_FILE)
    if total is None and is_likely_export_cap(count):
        reason += f", and {count:,} may be a cap of its own"
        return replace(
            verdict, outcome=Outcome.INCOMPLETE, reason=reason, capped=True, code=Reason.AT_CAP
        )
    if total is None:
        return replace(verdict, outcome=Outcome.UNVERIFIED, reason=f"{reason}, with no total")
    return verdict
