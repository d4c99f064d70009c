"""A run's verdict: what it got, what is missing, and what to do about it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoscrape.plan.checks import plan_as_stored
from autoscrape.store.caps import likely_capped, met_cap
from autoscrape.store.data_files import SOURCE, UNSHOWN, FileSource
from autoscrape.store.model import (
    FAILURE,
    FOLDERS,
    KEPT,
    MISSING,
    NO_FORM,
    UNOPENED,
    UNRENDERED,
    Outcome,
    Task,
)
from autoscrape.store.run import Run
from autoscrape.text.commands import for_shell
from autoscrape.text.messages import counted, quoted
from autoscrape.topic.harvest import RELEVANT, Harvest, harvest

if TYPE_CHECKING:
    from autoscrape.export.report import Report

_LISTED = 20
_ROLES = {
    "crawl": "crawled page",
    "form": "form page",
    "result": "result page",
    "detail": "detail page",
    "document": "document",
    "data": "data file",
    "evidence": "evidence file",
}
_WAYS = {"browser": "in the browser", "http": "over HTTP", "warc": "from the archive"}
_NOTEWORTHY = (Outcome.BLOCKED, Outcome.FAILED, Outcome.INCOMPLETE, Outcome.SKIPPED)


@dataclass(frozen=True)
class Summary:
    folder: Path
    number: int
    finished: bool
    began: bool  # the site answered, and its form took a search
    searches: dict[str, int]  # by outcome
    others: dict[str, int]  # the same, for pages, details and the rest
    pages: dict[str, int]  # by role
    fetched: dict[str, int]  # by how they were got
    rows: int
    tasks: list[Task]  # what is missing, unverified or passed over; in a small run, every search
    remarks: list[str]
    harvest: Harvest | None
    command: str | None = None  # of a run that `retry` cannot take up
    sources: dict[int, FileSource] = field(default_factory=dict)  # by task, of its data files
    likely_cap: int | None = None  # a count on which its searches end, with no total to check
    has_form: bool = True  # without one, its searches are lists
    failure: str | None = None  # the error on which its latest go ended
    kept: int = 0  # of its `pages`, those that an earlier run fetched
    capped: int = 0  # of what is `missing`, the lists that a cap alone keeps short
    export: "Report | None" = None  # of --export, from Python

    @property
    def source(self) -> str:
        return f"{self.folder}@{self.number}"

    @property
    def missing(self) -> int:
        return sum(counts.get(o, 0) for counts in (self.searches, self.others) for o in MISSING)

    @property
    def retry(self) -> str | None:
        if self.missing and self.command:
            return f"repeat the `{self.command}` command"
        if self.missing == 1 and any(
            t.kind == "limit" and t.verdict.outcome in MISSING for t in self.tasks
        ):
            return "repeat the command with --maxdepth -1, or a higher number"
        return f"autoscrape retry {for_shell(self.source)}" if self.missing else None

    @property
    def exit_code(self) -> int:
        if not self.missing:
            return 0
        return 3 if self.began else 1

    def lines(self) -> Iterator[str]:
        if self.searches:
            outcomes = ", ".join(f"{n:,} {outcome}" for outcome, n in self.searches.items())
            name = "Searches" if self.has_form else "Lists"
            yield f"{name}: {outcomes}. {counted(self.rows, 'row')}."
        saved = ", ".join(counted(count, _ROLES[role]) for role, count in self.pages.items())
        yield f"Saved in {self.folder} (run {self.number}): {saved or 'nothing'}."
        if self.fetched:
            yield f"Fetched: {', '.join(f'{n:,} {_WAYS[via]}' for via, n in self.fetched.items())}."
        if self.kept:
            yield (
                f"Kept from earlier runs: {counted(self.kept, 'file')} of rows that read the same. "
                "To see a change that shows only there, leave out --only-new."
            )
        yield from map(_task_line, self.tasks)
        named = (*_NOTEWORTHY, Outcome.UNVERIFIED)
        due = sum(c.get(o, 0) for c in (self.searches, self.others) for o in named)
        if (unlisted := due - sum(task.verdict.outcome in named for task in self.tasks)) > 0:
            yield f"  and {unlisted:,} more: autoscrape status {for_shell(self.source)} --all"
        if self.harvest:
            share = f"{self.harvest.relevant:,} of {counted(self.harvest.scored, 'page')}"
            rate = f"{self.harvest.rate:.2f}"
            yield f"Estimated harvest rate: {rate} ({share} scored {RELEVANT} or more). The best:"
            for page in self.harvest.best:
                title = page.facts.get("title", "")[:60]
                yield f"  {page.relevance:.2f}  {page.url}  {title}".rstrip()
        yield from self.remarks
        if self.failure:
            yield f"It could not go on: {self.failure}"
        yield self.conclusion

    @property
    def conclusion(self) -> str:
        if self.missing and not self.began:
            return "No records were fetched. Put right what is named above, and run it again."
        if pending := self.searches.get(Outcome.PENDING, 0) + self.others.get(Outcome.PENDING, 0):
            return f"Unfinished: {pending:,} not yet tried. To go on: {self.retry}"
        if self.missing and self.missing == self.capped:
            ways = "Narrow the search with --between or --each, or try --exhaust."
            advice = ways if self.has_form else "Look for a search form, or a filter for the list."
            return f"Something is missing, because the site caps its results. {advice}"
        if self.missing:
            only = " only that" if (self.retry or "").startswith("autoscrape") else " it"
            return f"Something is missing. To fetch{only}: {self.retry}"
        if Outcome.LIMITED in (*self.searches, *self.others):
            return "Your own limit was reached. Nothing within it is known to be missing."
        return " ".join(self._what_holds())

    def _what_holds(self) -> Iterator[str]:
        """For a run in which nothing is known to be missing: what was proved, and what was not."""
        noun = "search" if self.has_form else "list"
        unverified, empty = (self.searches.get(o, 0) for o in (Outcome.UNVERIFIED, Outcome.EMPTY))
        if self.has_form and 1 < empty == sum(self.searches.values()):
            yield (
                f"The site found nothing for any of the {empty:,} searches. Try one in a browser: "
                "it may want whole words, a wildcard (% or *), a further field, or dates in its "
                "own spelling. --dry-run lists what is typed."
            )
            return
        if unverified:
            yield (
                f"Nothing is known to be missing, but {counted(unverified, noun)} could not "
                "be checked against a total (unverified)."
            )
        elif self.searches and Outcome.UNVERIFIED not in self.others:
            yield f"Complete: every {noun} agrees with what the site says it has."
        else:
            yield "Nothing is known to be missing."
        if self.searches.get(Outcome.SPLIT):
            totals = ", and each part agrees with its total" * (not unverified)
            yield (
                "Where a search was split, its parts hold every record that it showed, "
                f"none of them is capped{totals}."
            )
        if self.likely_cap:
            narrow = "narrow the search, as with --between" if self.has_form else "narrow the list"
            yield (
                f"It is likely that {self.likely_cap:,} rows are the site's cap, and that it has "
                f"more: {narrow}. If there is no cap, a higher --cap says so."
            )

    def as_json(self) -> dict[str, Any]:
        return {
            "run": self.number,
            "finished": self.finished,
            "complete": not self.missing,
            "searches": self.searches,
            "others": self.others,
            "pages": self.pages,
            "fetched": self.fetched,
            "kept": self.kept,
            "rows": self.rows,
            "tasks": [task_as_json(task, self.sources.get(task.id)) for task in self.tasks],
            "harvest": self.harvest
            and {
                "rate": self.harvest.rate,
                "best": [{"url": p.url, "relevance": p.relevance} for p in self.harvest.best],
            },
            "remarks": self.remarks,
            "retry": self.retry,
        }


def summarise(run: Run, most: int | None = _LISTED) -> Summary:
    """`most` bounds the tasks that are listed; None lists every search and every gap."""
    counts = run.counts()
    searches, others, pages, fetched = (Counter[str]() for _ in range(4))
    searches.update({outcome.value: count for outcome, count in counts.searches.items()})
    for (kind, outcome), count in counts.tasks.items():
        if kind not in ("search", "sweep"):
            others[outcome.value] += count
    for (role, via), count in counts.pages.items():
        pages[role] += count
        fetched[via] += count
    kept = run.count_pages_with(KEPT) if pages["detail"] or pages["document"] else Counter()
    fetched -= kept
    tasks = list(islice(run.tasks(*_NOTEWORTHY), most))
    for (kind, outcome), count in counts.tasks.items():
        few = most is None or searches.total() <= most
        wanted = kind not in ("page", "detail", "redirect", "sweep")
        if kind == "search":
            wanted = few or outcome == Outcome.UNVERIFIED
        if wanted and outcome not in _NOTEWORTHY and (kind == "search" or count == 1):
            tasks += islice(run.tasks(outcome, kind=kind), most)
    sources, remarks = _data_files(run) if pages["data"] or pages["evidence"] else ({}, [])
    if fetched["http"] and (unrendered := run.count_pages_with(UNRENDERED).total()):
        remarks.append(
            f"The scripts of {counted(unrendered, 'page')} were not run, as they changed nothing "
            "in a sample. To run them on every page, add --delay 0.1."
        )
    if unopened := run.count_pages_with(UNOPENED).total():
        remarks.append(
            f"Empty panels on {counted(unopened, 'page')} were not opened, and may hold more "
            "records. That takes a browser: leave out --backend."
        )
    if run.plan.get("ignore_certificate_errors"):
        remarks.append("Certificates were not checked (--ignore-certificate-errors).")
    return Summary(
        run.folder,
        run.number,
        run.finished,
        bool(searches if plan_as_stored(run.plan).searches else pages),
        dict(searches),
        dict(others),
        dict(pages),
        dict(fetched),
        counts.rows,
        sorted(tasks, key=lambda task: task.id),
        remarks,
        harvest(run.pages("crawl")) if "topic" in run.plan else None,
        run.note("command"),
        sources,
        likely_cap=next((search.verdict.rows for search in likely_capped(run)), None),
        kept=kept.total(),
        capped=sum(map(met_cap, run.tasks(Outcome.INCOMPLETE))),
        has_form=not run.note(NO_FORM),
        failure=run.note(FAILURE),
    )


def _data_files(run: Run) -> tuple[dict[int, FileSource], list[str]]:
    """The source of each list that is not read from its pages, and what to say of the files."""
    sources: dict[int, FileSource] = {}
    unshown: dict[str, None] = {}
    for file in run.pages("data", "evidence"):
        unshown |= dict.fromkeys(file.facts.get(UNSHOWN, ()))
        if file.role == "data":
            sources[file.owner] = FileSource(file.facts[SOURCE])
    folder = run.folder / FOLDERS["data"]
    remarks = [
        f"The rows of {counted(count, 'list')} come from {source.in_words}, in {folder}."
        for source, count in Counter(sources.values()).items()
    ]
    if unshown:
        remarks.append(
            f"The files in {folder} hold fields that the page did not show: {quoted(unshown)}. "
            "They may be private, so look before you share the folder."
        )
    return sources, remarks


def task_as_json(task: Task, source: FileSource | None = None) -> dict[str, Any]:
    evidence = ("outcome", "reason", "code", "stated", "rows")
    return {"kind": task.kind, "label": task.label, "source": source} | {
        name: getattr(task.verdict, name) for name in evidence
    }


def _task_line(task: Task) -> str:
    verdict = task.verdict
    evidence = []
    if task.kind == "search" and verdict.rows:
        of = "" if verdict.stated is None else f" of {verdict.stated:,}"
        evidence.append(f"{verdict.rows:,}{of} rows" if of else counted(verdict.rows, "row"))
    evidence += filter(None, [verdict.reason])
    return f"  {verdict.outcome}: {task.label}" + (f" ({'; '.join(evidence)})" if evidence else "")
