"""Cutting a capped search into parts, and checking that the parts hold all that it did."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError, Refused, TryAgain
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.search.job import SearchJob
from autoscrape.jobs.search.letters import is_lettered
from autoscrape.jobs.sweep.caps import suspicion
from autoscrape.jobs.sweep.narrowing import Way, acts_as_prefix, halves, longer, may_be_misread
from autoscrape.jobs.sweep.prefixes import WILDCARDS
from autoscrape.jobs.sweep.queries import Family, Query, answering, cut_key
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.finding import find_field
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import EVERY_OPTION, split_each
from autoscrape.store.model import MISSING, Advance, Outcome, Reason, Task, Verdict
from autoscrape.text.messages import quoted

CAPS = "unstated caps"  # the note of the counts that the site has been found to stop at
_AFTER_SEARCHES = -0.25
_UNVERIFIED_SPLITS = Task(
    "splits",
    "splits with no total",
    "the capped searches",
    verdict=Verdict(Outcome.UNVERIFIED, "the site states no total to check their parts against"),
)
_NARROW = "To split it, add --between or an --each that gives a prefix"


class SplittingJob(SearchJob):
    """A "sweep" task cuts a search in one way; if the parts fall short, the next way is tried."""

    def task_for(self, query: Query) -> Task:
        return self.search_task(query.form, query.all_settings, **query.data)

    def ways(self, query: Query, verdict: Verdict) -> list[Way]:
        """How a search that ended like this might be cut, best first."""
        ranged = [Way.HALVES] if query.span and query.span.low < query.span.high else []
        return ranged + ([Way.LETTERS, Way.RARE_LETTERS] if self.prefixes(query) else [])

    def prefixes(self, query: Query) -> list[Setting]:
        """The settings that may be the start of something longer."""
        if query.lengthened:
            return [Setting(query.lengthened, query.value(query.lengthened) or "")]
        swept = {name for name, values in map(split_each, self.plan.each) if values != EVERY_OPTION}
        # A password may end in "*" too; among the shown values it is a variable.
        fills = (setting for setting in self._shown_fills if not VARIABLE.search(setting.value))
        wild = [setting for setting in fills if setting.value.endswith(WILDCARDS)]
        return [setting for setting in reversed(query.settings) if setting.label in swept] + wild

    def parts(self, way: Way, search: Task, visitor: Visitor) -> list[Query]:
        query = Query.of(search)
        if way == Way.HALVES and query.span:
            return halves(self.run, search, query.span)
        for setting in self.prefixes(query):
            if acts_as_prefix(self.run, search, setting) and (
                query.lengthened or self._takes_text(query, setting.label, visitor)
            ):
                return longer(self.run, search, setting, rare=way == Way.RARE_LETTERS)
        return []

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if "cut" in task.data:
            yield self._cut(task, visitor)
            return
        try:
            for advance in super().work(task, visitor):
                yield advance
                if verdict := self._known_to_be_capped(task, advance):
                    yield self.conclude(task, verdict)
                    return
        except (TryAgain, Refused) as error:
            if not (answer := self.on_rejection(task, error)):
                raise
            yield answer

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
        if not self.falls_short(verdict) or not self._can_cut(task, verdict):
            return Advance(verdict=verdict)
        return Advance(tasks=[_cut_task(task, 0)], verdict=_as_split(verdict))

    def falls_short(self, verdict: Verdict) -> bool:
        return verdict.capped and verdict.outcome == Outcome.INCOMPLETE

    def review(self) -> Advance:
        advance = super().review()
        family = Family(self.run, advance.verdicts)
        waiting: set[int] = set()
        for search in self.run.unchecked_splits():
            below = family.below(search)
            if waiting.intersection(part.id for part in below):
                continue
            result = self._check_parts(search, below, family)
            if isinstance(result, Task):
                advance.tasks.append(result)
                waiting.add(search.id)
            elif result.outcome == Outcome.INCOMPLETE and search.verdict.code == Reason.OVER_CAP:
                # Its own later pages may have what its parts lack.
                advance.verdicts[search.id] = Verdict(Outcome.PENDING)
                waiting.add(search.id)
            else:
                advance.verdicts[search.id] = result
                if result.code == Reason.PARTS_UNCHECKED and "parent" not in search.data:
                    advance.tasks.append(_UNVERIFIED_SPLITS)
        if not waiting and not self.plan.cap:
            self.look_for_cap(advance)
        return advance

    def look_for_cap(self, advance: Advance) -> None:
        found = suspicion(self.run)
        if found.count in self.run.note(CAPS, ()):
            return
        doubted = found.worth_probing(trust_totals=not self.plan.exhaust)
        probes = [search for search in doubted if self._can_cut(search, search.verdict)][:1]
        if found.proven or (found.damning and not probes):
            self.learn_cap(found.count, advance)
            return
        advance.tasks += (_cut_task(search, "probe") for search in probes)
        for search in found.replaced:
            reason = "it was split to rule out a cap, and its parts hold its records"
            advance.verdicts[search.id] = replace(
                search.verdict, outcome=Outcome.SPLIT, reason=reason, code=Reason.PROBED
            )

    def learn_cap(self, count: int, advance: Advance) -> None:
        """From now on a search that ends on this count is capped, and so were the earlier ones."""
        advance.notes[CAPS] = [*self.run.note(CAPS, ()), count]
        for search in self.run.tasks(Outcome.COMPLETE, Outcome.UNVERIFIED, kind="search"):
            if count and search.verdict.rows == count:
                self.split(search, _at_cap(search.verdict), advance)

    def split(self, search: Task, verdict: Verdict, advance: Advance) -> None:
        """For a search that has ended already. If it cannot be cut, it just gets the verdict."""
        if self._can_cut(search, verdict):
            advance.tasks.append(_cut_task(search, 0))
            verdict = _as_split(verdict)
        advance.verdicts[search.id] = verdict

    def _can_cut(self, search: Task, verdict: Verdict) -> bool:
        """One letter is not a whole search, so narrower searches cannot be checked against it."""
        return bool(self.ways(Query.of(search), verdict)) and not is_lettered(self.run, search)

    def _known_to_be_capped(self, task: Task, advance: Advance) -> Verdict | None:
        """With a total to check its halves against, a range's later pages would be wasted."""
        if "span" not in task.data or not advance.records or task.progress:
            return None
        tally = Tally(**(advance.progress or {}))
        cap = self.plan.cap or tally.cap
        if not cap or tally.approximate or (tally.stated or 0) <= cap:
            return None
        verdict = tally.judged(
            Outcome.INCOMPLETE, Reason.OVER_CAP, "its total is over the cap", capped=True
        )
        can_halve = Way.HALVES in self.ways(Query.of(task), verdict)
        can_halve = can_halve and not is_lettered(self.run, task)
        return verdict if can_halve and self.falls_short(verdict) else None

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
        if may_be_misread(search):
            *_, whole = family.above(search)
            total, holders = None, answering(family.below(whole))
        elif not below:
            reason = f"{verdict.reason.rstrip('.')}. {_NARROW}"
            return replace(
                verdict, outcome=Outcome.INCOMPLETE, reason=reason, code=Reason.CANNOT_SPLIT
            )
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
            reason = f"it was split, but {gap}"
            return replace(verdict, outcome=outcome, reason=reason, code=Reason.PARTS_FALL_SHORT)
        held = f"all {total} records" if total else "every record that it showed"
        code = Reason.PARTS_ADD_UP if total else Reason.PARTS_UNCHECKED
        return replace(verdict, reason=f"its parts hold {held}", capped=False, code=code)

    def _takes_text(self, query: Query, label: str, visitor: Visitor) -> bool:
        field = find_field(self.form_with(visitor, query.form, query.settings), label)
        return field.kind == "text" and not is_date(field)


def _cut_task(search: Task, attempt: int | str, ways_tried: int = 0) -> Task:
    data = {"cut": search.key, "ways tried": ways_tried}
    label = f"the parts of {search.label}"
    return Task("sweep", cut_key(search, attempt), label, data, priority=_AFTER_SEARCHES)


def _as_split(verdict: Verdict) -> Verdict:
    return replace(verdict, outcome=Outcome.SPLIT, capped=True)


def _at_cap(verdict: Verdict) -> Verdict:
    reason = (
        f"the site seems to stop at {verdict.rows} results; if it does not, give a higher --cap"
    )
    return replace(
        verdict, outcome=Outcome.INCOMPLETE, reason=reason, capped=True, code=Reason.AT_CAP
    )
