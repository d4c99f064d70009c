"""What an extraction gave, and what it did not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autoscrape.text.messages import counted, quoted

_EXAMPLES = 5


@dataclass
class Occurrences:
    """How often something happened, and the first few places."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.count > 0

    def add(self, example: str, count: int = 1) -> None:
        self.count += count
        if len(self.examples) < _EXAMPLES:
            self.examples.append(example)

    def add_rows(self, place: object, texts: Sequence[str]) -> None:
        for text in texts:
            self.add(f'{place}: "{text[:100]}"')

    def lines(self, heading: str) -> Iterator[str]:
        if self:
            yield heading
            yield from (f"  {example}" for example in self.examples)


@dataclass
class Report:
    template: str  # its name
    runs: list[str] = field(default_factory=list)  # those that were read, in words
    pages: int = 0
    files: int = 0  # those of the `pages` that are a run's data files
    sources: Counter[str] = field(default_factory=Counter)  # their records, by source in words
    withheld: dict[str, None] = field(default_factory=dict)  # fields that the page did not show
    records: int = 0
    merged: int = 0  # repeats that were left out
    hiding: int = 0  # pages whose hidden rows were left out
    irrelevant: int = 0  # pages below --min-relevance
    unmatched: Occurrences = field(default_factory=Occurrences)  # pages
    passed_over: Counter[str] = field(default_factory=Counter)  # pages of a kind it is not for
    matches: int = 0  # records, before any repeats are left out
    absent: Counter[str] = field(default_factory=Counter)  # matches that lack it, by column
    borrowed: Counter[str] = field(default_factory=Counter)  # values of fallbacks, by column
    skipped: list[str] = field(default_factory=list)  # pages that could not be read, and why
    missed: Occurrences = field(default_factory=Occurrences)  # rows
    shifted: Occurrences = field(default_factory=Occurrences)  # rows
    misread: Occurrences = field(default_factory=Occurrences)  # cells
    moved: Occurrences = field(default_factory=Occurrences)  # pages whose columns have moved
    reworded: Occurrences = field(default_factory=Occurrences)  # pages with other headers
    unjoined: Occurrences = field(default_factory=Occurrences)  # files that found no row
    partial: list[str] = field(default_factory=list)  # runs that are themselves missing something
    wrong_template: bool = False  # it matched nothing, on pages that do not say they are empty
    kept_file: str | None = None  # an earlier export that no records were to replace
    tables: dict[str, tuple[int, str]] = field(default_factory=dict)  # others: length and place
    other_lists: dict[str, int] = field(default_factory=dict)  # not exported, with their lengths
    as_text: list[str] = field(default_factory=list)  # why --types left a column as it was
    details: list["Report"] = field(default_factory=list)  # of the template for detail pages

    @property
    def lost(self) -> bool:
        """Whether anything is known to be missing or out of place."""
        findings = (self.missed, self.shifted, self.misread, self.moved, self.unjoined)
        joined = (report.lost for report in self.details)
        return any((*findings, *joined, self.skipped, self.partial, self.wrong_template))

    @property
    def exit_code(self) -> int:
        return 3 if self.lost else 0

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        yield from (f"Read {run}." for run in self.runs)
        pages = self.pages - self.passed_over.total()
        if self.unmatched and not self.records:
            yield (
                f"{self.template} matched 0 of {counted(self.pages, 'saved page')}; "
                f"first page tried: {self.unmatched.examples[0]}"
            )
        else:
            read = [counted(pages - self.files, "page")] * (pages > self.files or not self.files)
            read += [counted(self.files, "data file")] * bool(self.files)
            yield f"{counted(self.records, 'record')} from {' and '.join(read)}."
            yield from self.unmatched.lines(f"No match on {counted(self.unmatched.count, 'page')}:")
        yield from (f"Read from {name}: {counted(n, 'row')}." for name, n in self.sources.items())
        if self.withheld:
            yield (
                f"Left out what the page did not show: {quoted(self.withheld)}. "
                "--all-fields gives every field."
            )
        if gaps := ", ".join(f'"{name}" in {count:,}' for name, count in self.absent.items()):
            yield f"Not found in some of the {self.matches:,} matches: {gaps}."
        if used := ", ".join(f'"{name}" in {count:,}' for name, count in self.borrowed.items()):
            yield f"Found only by a fallback rule: {used}."
        if details := self.passed_over["detail"]:
            yield (
                f"Nothing was taken from {counted(details, 'detail page')}; "
                "`autoscrape extract --details` reads them."
            )
        if self.merged:
            yield (
                f"Left out {counted(self.merged, 'repeated row')}; "
                "`autoscrape extract --keep-repeats` keeps them."
            )
        if self.hiding:
            yield (
                f"Left out the rows that {counted(self.hiding, 'page')} held but did not show. "
                "Naming the saved files in place of their folder extracts those too."
            )
        if self.irrelevant:
            yield f"Left out {counted(self.irrelevant, 'page')} below --min-relevance."
        yield from self.reworded.lines(
            f"Changed headers on {counted(self.reworded.count, 'page')}:"
        )
        yield from self.as_text
        yield from self._beside()
        yield from self._losses()
        for report in (r for r in self.details if r.pages or r.lost):
            yield "Detail pages:"
            yield from (f"  {line}" for line in report.lines())
        if self.kept_file:
            yield f"{self.kept_file} is left as it was."

    def _beside(self) -> Iterator[str]:
        for name, (length, place) in self.tables.items():
            where = (
                f"is in {place}" if place else "is a table of its own; export to a file to get it"
            )
            yield f'"{name}" ({counted(length, "record")}) {where}.'
        if self.other_lists:
            longest = sorted(self.other_lists.items(), key=lambda each: -each[1])
            names = ", ".join(f'"{name[:60]}" ({length:,})' for name, length in longest[:_EXAMPLES])
            more = f" and {len(longest) - _EXAMPLES:,} more" * (len(longest) > _EXAMPLES)
            yield f"Other lists on the pages: {names}{more}. To take one, add --list NAME."

    def _losses(self) -> Iterator[str]:
        yield from (f"Skipped {page}" for page in self.skipped)
        yield from self.missed.lines(
            f"Missed {counted(self.missed.count, 'record')} like the matched ones. Give "
            "`autoscrape template` one as a further example, or, if this is meant, run "
            "`autoscrape extract --subset`:"
        )
        yield from self.misread.lines(
            f"The template left {counted(self.misread.count, 'value')} out, or cut short. Give "
            "`autoscrape template` such a record as a further example, or, if this is meant, run "
            "`autoscrape extract --subset`:"
        )
        yield from self.shifted.lines(
            f"Values may be in the wrong column in {counted(self.shifted.count, 'row')} with "
            "merged or extra cells. Build the template on such a page with `autoscrape template`:"
        )
        yield from self.moved.lines(
            f"Changed headers on {counted(self.moved.count, 'page')}: the columns have moved, so "
            "values are under the wrong names. Try `autoscrape template --repair`:"
        )
        yield from self.unjoined.lines(
            f"No row was extracted for {counted(self.unjoined.count, 'file')} opened from a row:"
        )
        for run in self.partial:
            yield f"The scrape itself is partial: `autoscrape status {run}` says what is missing."
