"""Cutting a capped search into parts, and checking that the parts hold all that it did."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

from autoscrape.errors import AutoScrapeError, Refused, TryAgain
from autoscrape.jobs.caps import suspicion
from autoscrape.jobs.prefixes import WILDCARDS, Prefix
from autoscrape.jobs.queries import Family, Query, answering, cut_key
from autoscrape.jobs.search import SearchJob
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.dates import is_date
from autoscrape.page.finding import find_field
from autoscrape.page.text import quoted
from autoscrape.plan.inputs import VARIABLE, parse_fill
from autoscrape.plan.ranges import Range
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import EVERY_OPTION, split_each
from autoscrape.store.model import MISSING, Advance, Outcome, Task, Verdict
from autoscrape.store.run import task_from

CAPS = "unstated caps"  # the note of the counts that the site has been found to stop at
_AFTER_SEARCHES = -0.25
_FRACTION = re.compile(r"\d[.,]\d\d?(?![\d.,])")
_NARROW = "To split it, add --between or an --each that gives a prefix"
# A split search stays `capped` until its parts have been checked.
_UNCHECKED = """SELECT * FROM tasks INDEXED BY tasks_by_outcome
    WHERE run = ? AND outcome = 'split' AND capped ORDER BY id DESC"""


class Way(StrEnum):
    OPTIONS = "by the options of a field"
    HALVES = "by halving the range"
    LETTERS = "by a longer prefix"
    RARE_LETTERS = "by rare characters"


class SplittingJob(SearchJob):
    """A "sweep" task cuts a search in one way; if the parts fall short, the next way is tried."""

    def task_for(self, query: Query) -> Task:
        return self.search_task(query.form, query.all_settings, **query.data)

    def ways(self, query: Query, verdict: Verdict) -> list[Way]:
        """How a search that ended like this might be cut, best first."""
        halves = [Way.HALVES] if query.span and query.span.low < query.span.high else []
        return halves + ([Way.LETTERS, Way.RARE_LETTERS] if self.prefixes(query) else [])

    def prefixes(self, query: Query) -> list[Setting]:
        """The settings that may be the start of something longer."""
        if query.lengthened:
            return [Setting(query.lengthened, query.value(query.lengthened) or "")]
        swept = {name for name, values in map(split_each, self.plan.each) if values != EVERY_OPTION}
        fills = (parse_fill(text) for text in self.plan.fill if not VARIABLE.search(text))
        wild = [setting for setting in fills if setting.value.endswith(WILDCARDS)]
        return [setting for setting in reversed(query.settings) if setting.label in swept] + wild

    def parts(self, way: Way, search: Task, visitor: Visitor) -> list[Query]:
        query = Query.of(search)
        if way == Way.HALVES:
            assert query.span
            return self.halves(search, query.span)
        return self._longer(search, visitor, rare=way == Way.RARE_LETTERS)

    def halves(self, search: Task, span: Range) -> list[Query]:
        query = Query.of(search)
        if self._range_is_ignored(search):
            return []
        middle = (span.low + span.high) // 2
        # Between 500 and 501 lies 500.50, so with such records the halves share their middle.
        finer = not span.dates and not span.decimals and self._has_fractions(search)
        if finer and middle == span.low:
            return []
        ends = [(span.low, middle), (middle + (not finer), span.high)]
        return [replace(query, span=span.part(*pair), long_shot=False) for pair in ends]

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if "cut" in task.data:
            yield self._cut(task, visitor)
            return
        try:
            yield from super().work(task, visitor)
        except (TryAgain, Refused) as error:
            if not (advance := self.on_rejection(task, error)):
                raise
            yield advance

    def on_rejection(self, task: Task, error: AutoScrapeError) -> Advance | None:
        """For a search that was a guess, the site's objection is an answer and not a fault."""
        if task.data.get("long_shot") and self.is_rejection(task, error):
            return Advance(verdict=Verdict(Outcome.SKIPPED, str(error)))
        return None

    def is_rejection(self, task: Task, error: AutoScrapeError) -> bool:
        return type(error) in (TryAgain, Refused) and not self.run.records(task.id)

    def conclude(self, task: Task, verdict: Verdict) -> Advance:
        clean = verdict.outcome in (Outcome.COMPLETE, Outcome.UNVERIFIED)
        if clean and verdict.rows and verdict.rows in self.run.note(CAPS, ()):
            verdict = _at_cap(verdict)
        if not self.falls_short(verdict) or not self.ways(Query.of(task), verdict):
            return Advance(verdict=verdict)
        return Advance(tasks=[_cut_task(task, 0)], verdict=_as_split(verdict))

    def falls_short(self, verdict: Verdict) -> bool:
        return verdict.capped and verdict.outcome == Outcome.INCOMPLETE

    def review(self) -> Advance:
        advance = super().review()
        family = Family(self.run, advance.verdicts)
        waiting: set[int] = set()
        for search in map(task_from, self.run.query(_UNCHECKED, self.run.number)):
            below = family.below(search)
            if waiting.intersection(part.id for part in below):
                continue
            result = self._check_parts(search, below, family)
            if isinstance(result, Task):
                advance.tasks.append(result)
                waiting.add(search.id)
            else:
                advance.verdicts[search.id] = result
        if not advance.tasks and not self.plan.cap:
            self.look_for_cap(advance)
        return advance

    def look_for_cap(self, advance: Advance) -> None:
        found = suspicion(self.run)
        if found.count in self.run.note(CAPS, ()):
            return
        probes = [s for s in found.worth_probing if self.ways(Query.of(s), s.verdict)][:1]
        if found.proven or (found.damning and not probes):
            self.learn_cap(found.count, advance)
            return
        advance.tasks += (_cut_task(search, "probe") for search in probes)
        for search in found.replaced:
            reason = "it was split to rule out a cap, and its parts hold its records"
            advance.verdicts[search.id] = replace(
                search.verdict, outcome=Outcome.SPLIT, reason=reason
            )

    def learn_cap(self, count: int, advance: Advance) -> None:
        """From now on a search that ends on this count is capped, and so were the earlier ones."""
        advance.notes[CAPS] = [*self.run.note(CAPS, ()), count]
        for search in self.run.tasks(Outcome.COMPLETE, Outcome.UNVERIFIED, kind="search"):
            if count and search.verdict.rows == count:
                self.split(search, _at_cap(search.verdict), advance)

    def split(self, search: Task, verdict: Verdict, advance: Advance) -> None:
        """For a search that has ended already. If it cannot be cut, it just gets the verdict."""
        if self.ways(Query.of(search), verdict):
            advance.tasks.append(_cut_task(search, 0))
            verdict = _as_split(verdict)
        advance.verdicts[search.id] = verdict

    def _cut(self, task: Task, visitor: Visitor) -> Advance:
        search = self.run.task(task.data["cut"])
        assert search
        parts: list[Query] = []
        ways = self.ways(Query.of(search), search.verdict)[task.data["ways tried"] :]
        while ways and not parts:
            parts = self.parts(ways.pop(0), search, visitor)
        tasks = [self.task_for(replace(part, parent=search.key)) for part in parts]
        progress = {"parts": [part.key for part in tasks], "ways left": ways}
        return Advance(tasks=tasks, progress=progress, verdict=Verdict(Outcome.COMPLETE))

    def _check_parts(self, search: Task, below: list[Task], family: Family) -> Task | Verdict:
        """The verdict on a split search, or the task that cuts it in another way."""
        verdict, cuts = search.verdict, family.cuts(search)
        total = verdict.stated if (verdict.stated or 0) > (verdict.rows or 0) else None
        holders = answering(below)
        if self._may_be_misread(search):
            *_, whole = family.above(search)
            total, holders = None, answering(family.below(whole))
        elif not below:
            reason = f"{verdict.reason.rstrip('.')}. {_NARROW}"
            return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason)
        unseen, found = family.unseen(search, holders), family.count(holders)
        short = found < (total or (verdict.stated != 0))
        ends = {part.verdict.outcome for part in below}
        troubled = ends & {*MISSING, Outcome.LIMITED}

        left = cuts[-1].progress.get("ways left", [])
        unproven = left[:1] == [Way.RARE_LETTERS] and (short or not total)
        if unproven or (left and (unseen or short) and not troubled):
            tried = len(self.ways(Query.of(search), verdict)) - len(left)
            return _cut_task(search, len(cuts), tried)
        if troubled and not unseen:
            return verdict  # the part says what is missing, and a retry checks this again
        if unseen or short:
            gap = f"its parts hold {found} of {total} records" if total else "its parts are empty"
            gap = f"no part shows {quoted(unseen, most=3)}" if unseen else gap
            outcome = Outcome.LIMITED if troubled == {Outcome.LIMITED} else Outcome.INCOMPLETE
            return replace(verdict, outcome=outcome, reason=f"it was split, but {gap}")
        checked = f"all {total} records" if total else "its records; there is no total to check"
        return replace(verdict, reason=f"its parts hold {checked}", capped=False)

    def _longer(self, search: Task, visitor: Visitor, *, rare: bool) -> list[Query]:
        query, records = Query.of(search), self.run.records(search.id).values()
        for setting in self.prefixes(query):
            prefix = Prefix.read(setting.value)
            if self._can_lengthen(search, setting, visitor):
                values = prefix.unlikely() if rare else prefix.likely(records)
                part = replace(query, lengthened=setting.label, long_shot=rare)
                return [part.having(setting.label, value) for value in values]
        return []

    def _can_lengthen(self, search: Task, setting: Setting, visitor: Visitor) -> bool:
        query, prefix = Query.of(search), Prefix.read(setting.value)
        shown = prefix.following(self.run.records(search.id).values())
        if query.lengthened:
            parent = next(Family(self.run).above(search))
            if Query.of(parent).value(setting.label) in [setting.value + w for w in WILDCARDS]:
                return False  # the whole name, with no wildcard
            ignored = bool(search.verdict.rows) and self._same_records(search, parent)
            return bool(shown) or (prefix.ends_plainly and not ignored)
        if not (prefix.wildcard or len(prefix.stem) <= 2 or any(map(str.isalnum, shown))):
            return False
        field = find_field(self.form_with(visitor, query.form, query.settings), setting.label)
        return field.kind == "text" and not is_date(field)

    def _may_be_misread(self, search: Task) -> bool:
        """Then its records need only be somewhere in the whole, and its total is another's."""
        query = Query.of(search)
        value = query.value(query.lengthened) if query.lengthened else None
        return value is not None and not Prefix.read(value).ends_plainly

    def _range_is_ignored(self, search: Task) -> bool:
        """Two halves of a range have no record in common, unless the site paid it no heed."""
        family = Family(self.run)
        parent = next(family.above(search), None)
        halves = [family.parts(cut) for cut in family.cuts(parent)] if parent else []
        return bool(search.verdict.rows) and any(
            len(pair) == 2 and self._same_records(*pair) for pair in halves
        )

    def _has_fractions(self, search: Task) -> bool:
        return any(map(_FRACTION.search, self.run.records(search.id).values()))

    def _same_records(self, one: Task, other: Task) -> bool:
        return self.run.records(one.id).keys() == self.run.records(other.id).keys()


def _cut_task(search: Task, attempt: int | str, ways_tried: int = 0) -> Task:
    data = {"cut": search.key, "ways tried": ways_tried}
    label = f"the parts of {search.label}"
    return Task("sweep", cut_key(search, attempt), label, data, priority=_AFTER_SEARCHES)


def _as_split(verdict: Verdict) -> Verdict:
    return replace(verdict, outcome=Outcome.SPLIT, capped=True)


def _at_cap(verdict: Verdict) -> Verdict:
    reason = f"the site seems to stop at {verdict.rows} results, though it does not say so"
    return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason, capped=True)
