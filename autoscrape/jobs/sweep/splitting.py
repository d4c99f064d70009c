"""Cutting a capped search into parts, and checking that the parts hold all that it did."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from autoscrape.errors import Refused, TryAgain
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.wholes import is_divided, whole_of
from autoscrape.jobs.sweep.caps import CAPS, suspicion
from autoscrape.jobs.sweep.family import Family, answering
from autoscrape.jobs.sweep.narrowing import Way, is_bare_stem, may_be_misread
from autoscrape.jobs.sweep.prefixes import Prefix
from autoscrape.jobs.sweep.scope import Scope
from autoscrape.jobs.sweep.tasks import Splitting, cut_task
from autoscrape.jobs.visitor import Visitor
from autoscrape.plan.plan import Plan
from autoscrape.store.model import (
    AFTER_SPLIT,
    DONE,
    MISSING,
    Advance,
    Outcome,
    Reason,
    Task,
    Verdict,
)
from autoscrape.store.run import Run
from autoscrape.text.messages import quoted

_UNVERIFIED_SPLITS = Task(
    "splits",
    "splits with no total",
    "the capped searches",
    verdict=Verdict(
        Outcome.UNVERIFIED,
        "they state no total, so a record in none of their parts would go unnoticed",
    ),
)
_CAP_CODES = (Reason.CAP_NOTICE, Reason.AT_CAP)
_NARROW = "To split it, add --between or an --each that gives a prefix"


class Splitter:
    """A search is cut in one way; if the parts fall short, the next way is tried."""

    def __init__(self, plan: Plan, run: Run, scope: Scope) -> None:
        self._plan = plan
        self._run = run
        self._scope = scope

    def watch(self, search: Task, advances: Iterator[Advance]) -> Iterator[Advance]:
        """Pass on a search's advances, and turn a verdict of "capped" into a split."""
        try:
            for advance in advances:
                yield self._conclude(search, advance) if advance.verdict else advance
                if verdict := self._known_to_be_capped(search, advance):
                    yield self._conclude(search, Advance(verdict=verdict))
                    return
        except (TryAgain, Refused) as error:
            is_objection = type(error) in (TryAgain, Refused) and not self._run.records(search.id)
            verdict = self._scope.rejection(Query.of(search), error) if is_objection else None
            if not verdict:
                raise
            yield self._conclude(search, Advance(verdict=verdict))

    def cut(self, splitting: Splitting, visitor: Visitor) -> Advance:
        search = self._run.task(splitting.search)
        assert search
        parts: list[Query] = []
        ways = self._scope.ways(Query.of(search), search.verdict)[splitting.ways_tried :]
        while ways and not parts:
            parts = self._scope.parts(ways.pop(0), search, visitor)
        tasks = [self._scope.task_for(replace(part, parent=search.key)) for part in parts]
        progress = {"parts": [part.key for part in tasks], "ways left": ways}
        return Advance(tasks=tasks, progress=progress, verdict=DONE)

    def review(self, advance: Advance) -> None:
        """Check each split search against its parts, then look for a cap that is not stated."""
        family = Family(self._run, advance.verdicts)
        waiting = self._cut_divided(family, advance)
        for search in self._run.unchecked_splits():
            below = family.below(search)
            if waiting.intersection(part.id for part in below):
                continue
            if spare := _spare_stem(self._run, search, below, family):
                reason = "the site takes it for a prefix, and the longer prefixes hold its records"
                advance.verdicts[spare.id] = replace(
                    spare.verdict,
                    outcome=Outcome.SPLIT,
                    reason=reason,
                    capped=False,
                    code=Reason.PROBED,
                )
                below.remove(spare)
            result = self._check_parts(search, below, family)
            if isinstance(result, Task):
                advance.tasks.append(result)
                waiting.add(search.id)
            elif result.outcome == Outcome.INCOMPLETE and search.verdict.code == Reason.OVER_CAP:
                # Only its first page was read, and the later ones may have what its parts lack.
                advance.verdicts[search.id] = Verdict(Outcome.PENDING)
                waiting.add(search.id)
            else:
                advance.verdicts[search.id] = result
                if result.outcome == Outcome.SPLIT and not result.capped:
                    for section in family.sections(search.key)[1:]:
                        advance.verdicts[section.id] = _held_by_parts(section.verdict, result)
                if result.code == Reason.PARTS_UNCHECKED and not Query.of(search).parent:
                    advance.tasks.append(_UNVERIFIED_SPLITS)
        if not waiting and not self._plan.cap and self._scope.may_split():
            self._look_for_cap(advance)
            self._cut_divided(family, advance)

    def learn_cap(self, count: int, advance: Advance) -> None:
        """From now on a search that ends on this count is capped, and so were the earlier ones."""
        advance.notes[CAPS] = [*self._run.note(CAPS, ()), count]
        for search in self._run.tasks(Outcome.COMPLETE, Outcome.UNVERIFIED, kind="search"):
            if count and search.verdict.rows == count:
                self.split(search, _at_cap(search.verdict), advance)

    def split(self, search: Task, verdict: Verdict, advance: Advance) -> None:
        """For a search that has ended already. If it cannot be cut, it just gets the verdict."""
        if self._can_cut(search, verdict):
            advance.tasks.append(cut_task(search, 0))
            verdict = _as_split(verdict)
        advance.verdicts[search.id] = verdict

    def _conclude(self, task: Task, last: Advance) -> Advance:
        verdict = last.verdict
        assert verdict
        clean = verdict.outcome in (Outcome.COMPLETE, Outcome.UNVERIFIED)
        if clean and verdict.rows and verdict.rows in self._run.note(CAPS, ()):
            verdict = _at_cap(verdict)
        if not self._scope.falls_short(verdict) or not self._can_cut(task, verdict):
            return replace(last, verdict=verdict)
        return replace(last, tasks=[cut_task(task, 0)], verdict=_as_split(verdict))

    def _look_for_cap(self, advance: Advance) -> None:
        found = suspicion(self._run)
        if found.count in self._run.note(CAPS, ()):
            return
        doubted = found.worth_probing(trust_totals=not self._plan.exhaust)
        probes = [search for search in doubted if self._can_cut(search, search.verdict)][:1]
        if found.proven or (found.damning and not probes):
            self.learn_cap(found.count, advance)
            return
        advance.tasks += (cut_task(search, "probe") for search in probes)
        for search in found.replaced:
            reason = "it was split to rule out a cap, and its parts hold its records"
            advance.verdicts[search.id] = replace(
                search.verdict, outcome=Outcome.SPLIT, reason=reason, code=Reason.PROBED
            )

    def _can_cut(self, search: Task, verdict: Verdict) -> bool:
        """One tab or letter is no whole search, so narrower ones cannot be checked against it."""
        ways = self._scope.ways(Query.of(search), verdict)
        return bool(ways) and not is_divided(self._run, search)

    def _cut_divided(self, family: Family, advance: Advance) -> set[int]:
        """A search with tabs or letters is cut as a whole, since a cap may hide whole letters.

        Returns the ids of those that were cut.
        """
        judged = map(self._run.task_by_id, advance.verdicts)
        ended = map(family.now, chain(self._run.tasks(Outcome.INCOMPLETE, kind="search"), judged))
        short = {whole_of(s): s.verdict for s in ended if self._scope.falls_short(s.verdict)}
        cut = set()
        for key, verdict in short.items():
            whole, *others = family.sections(key)
            was_cut = whole.verdict.outcome == Outcome.SPLIT or whole.verdict.code in AFTER_SPLIT
            is_short = family.total([whole, *others]) or verdict.code in _CAP_CODES
            if others and is_short and not was_cut and self._scope.ways(Query.of(whole), verdict):
                advance.tasks.append(cut_task(whole, 0))
                advance.verdicts[whole.id] = _as_split(
                    replace(whole.verdict, reason=verdict.reason)
                )
                cut.add(whole.id)
        return cut

    def _known_to_be_capped(self, task: Task, advance: Advance) -> Verdict | None:
        """End a range on its first page if its total is over the cap: its halves get the rest."""
        if not advance.records or task.progress or not Query.of(task).span:
            return None
        tally = Tally(**(advance.progress or {}))
        cap = self._plan.cap or tally.cap
        if not cap or tally.approximate or (tally.stated or 0) <= cap:
            return None
        verdict = tally.judged(
            Outcome.INCOMPLETE, Reason.OVER_CAP, "its total is over the cap", capped=True
        )
        can_halve = Way.HALVES in self._scope.ways(Query.of(task), verdict)
        can_halve = can_halve and not is_divided(self._run, task)
        return verdict if can_halve and self._scope.falls_short(verdict) else None

    def _check_parts(self, search: Task, below: list[Task], family: Family) -> Task | Verdict:
        """The verdict on a split search, or the task that cuts it in another way."""
        verdict, cuts = search.verdict, family.cuts(search)
        sections = family.sections(search.key)
        total = family.total(sections)
        holders = answering(below)
        if may_be_misread(search):
            *_, whole = family.above(search)
            total, holders = None, answering(family.below(whole))
        elif not below:
            reason = f"{verdict.reason.rstrip('.')}. {_NARROW}"
            return replace(
                verdict, outcome=Outcome.INCOMPLETE, reason=reason, code=Reason.CANNOT_SPLIT
            )
        unseen = [text for section in sections for text in family.unseen(section, holders)]
        found = family.count(holders)
        short = found < (total or (verdict.stated != 0))
        ends = {part.verdict.outcome for part in below}
        troubled = ends & {*MISSING, Outcome.LIMITED}

        left = cuts[-1].progress.get("ways left", [])
        unproven = left[:1] == [Way.RARE_LETTERS] and (short or not total)
        if unproven or (left and (unseen or short) and not troubled):
            tried = len(self._scope.ways(Query.of(search), verdict)) - len(left)
            return cut_task(search, len(cuts), tried)
        if troubled and not unseen:
            return verdict  # the part says what is missing, and a retry checks this again
        if unseen or short:
            gap = f"its parts hold {found} of {total} records" if total else "its parts are empty"
            gap = f"no part shows {quoted(unseen, most=3)}" if unseen else gap
            outcome = Outcome.LIMITED if troubled == {Outcome.LIMITED} else Outcome.INCOMPLETE
            if unseen and not troubled and (label := below and Query.of(below[0]).lengthened):
                gap = self._why_unseen(search, label, gap, found)
            reason = f"it was split, but {gap}"
            return replace(verdict, outcome=outcome, reason=reason, code=Reason.PARTS_FALL_SHORT)
        held = f"all {total} records" if total else "every record that it showed"
        code = Reason.PARTS_ADD_UP if total else Reason.PARTS_UNCHECKED
        return replace(verdict, reason=f"its parts hold {held}", capped=False, code=code)

    def _why_unseen(self, search: Task, label: str, gap: str, found: int) -> str:
        if not found:
            return "a further letter finds nothing, so more records may have this very value"
        prefix = Prefix.read(Query.of(search).value(label) or "")
        if prefix.is_within(self._run.records(search.id).values()):
            return f"the site also finds texts that end in it, which a further letter misses: {gap}"
        return gap


def _spare_stem(run: Run, search: Task, below: list[Task], family: Family) -> Task | None:
    """The part "Lee" of "Lee%", if it only brought the same capped answer again."""
    for part in (part for part in below if part.verdict.code == Reason.CANNOT_SPLIT):
        if Query.of(part).parent == search.key and is_bare_stem(run, part):
            others = [other for other in answering(below) if other.id != part.id]
            unseen = family.unseen(part, [search]) or family.unseen(part, others)
            return part if part.verdict.stated == search.verdict.stated and not unseen else None
    return None


def _held_by_parts(section: Verdict, whole: Verdict) -> Verdict:
    reason = "the parts of its search hold its records"
    return replace(section, outcome=Outcome.SPLIT, reason=reason, capped=False, code=whole.code)


def _as_split(verdict: Verdict) -> Verdict:
    return replace(verdict, outcome=Outcome.SPLIT, capped=True)


def _at_cap(verdict: Verdict) -> Verdict:
    reason = (
        f"the site seems to stop at {verdict.rows} results; if it does not, give a higher --cap"
    )
    return replace(
        verdict, outcome=Outcome.INCOMPLETE, reason=reason, capped=True, code=Reason.AT_CAP
    )
