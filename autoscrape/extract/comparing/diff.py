"""What was added, changed and removed between two runs, or two exported files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autoscrape.errors import UsageError
from autoscrape.export.files import format_named
from autoscrape.export.report import Report
from autoscrape.extract.api import AUTOMATIC, Source, can_join, reader_for
from autoscrape.extract.comparing.changes import Change, changes
from autoscrape.extract.comparing.keys import likely_key
from autoscrape.extract.comparing.rereading import read_records
from autoscrape.extract.extraction import Extraction
from autoscrape.extract.joining import detail_column
from autoscrape.extract.options import Options
from autoscrape.extract.readers import Reader
from autoscrape.records.model import PROVENANCE, Values, cell_text
from autoscrape.store.caps import likely_capped
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run, is_run
from autoscrape.text.messages import quoted


class Diff:
    """Iterate it for the changes. `summary` and `exit_code` hold once they have been read."""

    def __init__(
        self,
        old: Source,
        new: Source | None = None,
        *,
        template: Source | None = None,
        details: Source | None = None,
        key: Sequence[str] = (),
        ignore: Sequence[str] = (),
        subset: bool = False,
        types: bool = False,
        column_types: Mapping[str, str] | None = None,
    ) -> None:
        self._sources = _last_two_runs(old) if new is None else (old, new)
        self.key, self._ignore = key, ignore
        self.counts: Counter[str] = Counter()  # by kind of change
        self._edits: Counter[str] = Counter()  # by column
        self._reports: dict[Source, Report] = {}
        saved = [source for source in self._sources if not _is_export(source)]
        if saved:
            # One reader reads both, or its columns could differ where the records do not.
            reader = reader_for(template, saved)
            of_details = reader_for(details, saved, details=True, joined=True) if details else None
            if not (template or details) and can_join(saved):
                of_details = _details_in_export(self._sources, reader)

        def side(source: Source) -> Iterator[Values]:
            if source not in saved:
                return read_records(Path(source))
            only = "results" if template is None and is_run(source) else None
            options = Options(
                only=only, subset=subset, types=types, column_types=column_types or {}
            )
            extraction = Extraction(reader, of_details, [source], options)
            self._reports[source] = extraction.report
            return extraction

        if list(key) == [AUTOMATIC]:
            self.key = likely_key(side(self._sources[1]))
            self._reports.clear()
        self._sides = list(map(side, self._sources))

    def __iter__(self) -> Iterator[Change]:
        doubts: list[str] | None = None
        old, new = self._sides
        for change in changes(old, new, self.key, self._ignore):
            doubts = self._doubts() if doubts is None else doubts
            unsure = doubts and change.kind == "removed"
            told = replace(change, kind="unseen") if unsure else change
            self.counts[told.kind] += 1
            self._edits.update(told.was.keys())
            yield told

    @property
    def exit_code(self) -> int:
        return max((report.exit_code for report in self._reports.values()), default=0)

    def summary(self) -> Iterator[str]:
        counts, doubts = self.counts, self._doubts()
        for report in self._reports.values():
            yield from report.lines()
        gone = f"{counts['unseen']:,} unseen" if doubts else f"{counts['removed']:,} removed"
        yield f"{counts['added']:,} added, {counts['changed']:,} changed, {gone}."
        if doubts:
            yield f"{' and '.join(doubts)}, so records may have been missed, not added or removed."
        elif counts["removed"] and len(self._reports) < 2:
            yield "A file does not say whether its run was complete. Compare the runs to be sure."
        everywhere = [name for name, count in self._edits.items() if count == counts["changed"] > 1]
        if everywhere:
            yield (
                f"{quoted(everywhere)} differs in every changed record. If that is a row number, "
                "or a spreadsheet's spelling of dates or numbers, leave it out with --ignore. "
                "Beside a file that was exported with --types, add --types."
            )
        if not self.key and counts["added"] and counts["removed"] + counts["unseen"]:
            yield "With --key COLUMN, a record that was edited shows as changed."

    def describe(self, change: Change) -> str:
        """A change on one line, for people."""
        named = self.key if change.was else [n for n in change.record if n not in PROVENANCE]
        parts = [f"{name}: {text}" for name in named if (text := _shown(change.record.get(name)))]
        parts += (
            f'{name}: "{_shown(was)}" -> "{_shown(change.record.get(name))}"'
            for name, was in change.was.items()
        )
        return f"{change.kind:<8}{' | '.join(parts)}"

    def _doubts(self) -> list[str]:
        found = []
        for source, report in self._reports.items():
            if report.lost:
                found.append(f"{source} is incomplete")
            elif why := _why_cut_short(source):
                found.append(f"{source} {why}")
        return found


def _shown(value: object) -> str:
    return " ".join(cell_text(value).split())


def _is_export(source: Source) -> bool:
    return Path(source).is_file() and format_named(Path(source).suffix) is not None


def _details_in_export(sources: Sequence[Source], rows: Reader) -> Reader | None:
    """An automatic export has its details' columns too, so the run beside it must gain them."""
    files = [Path(source) for source in sources if _is_export(source)]
    if not files:
        return None
    details = reader_for(AUTOMATIC, list(filter(is_run, sources)), details=True, joined=True)
    gained = {detail_column(name, rows.names) for name in details.names}
    return None if all(map(gained.isdisjoint, read_records(files[0]))) else details


def _why_cut_short(source: Source) -> str | None:
    if not is_run(source):
        return None
    with Run.open(source) as run:
        if any(outcome == Outcome.LIMITED for _, outcome in run.counts().tasks):
            return "was stopped early"
        capped = likely_capped(run)
    return f"ends on {capped[0].verdict.rows:,} rows, which is likely a cap" if capped else None


def _last_two_runs(source: Source) -> tuple[str, str]:
    """A run, and before it the latest one of the same job."""
    if not is_run(source):
        raise UsageError(f"{source} is not an output folder. Name what to compare it with, too.")
    with Run.open(source) as run:
        if earlier := run.previous():
            return str(earlier), str(run)
    raise UsageError(
        f"{source} has no earlier run of the same job. Scrape again, or name two runs."
    )
