"""Noticing a cap that the site does not state, from the counts on which searches end."""

from dataclasses import dataclass, field

from autoscrape.jobs.sweep.family import Family
from autoscrape.jobs.sweep.tasks import cut_key
from autoscrape.store.caps import is_likely_cap, is_round
from autoscrape.store.model import Outcome, Task
from autoscrape.store.run import Run

CAPS = "unstated caps"  # the note of the counts that the site has been found to stop at
_MOST_PROBES = 24
_ENOUGH = 3  # once this many searches with the count prove whole, it is not taken for a cap
_MOST_COMPARED = 200


@dataclass
class Suspicion:
    """Whether the run's highest count of rows is a cap, from the searches that ended on it.

    To probe such a search is to split it, and see whether its parts hold more than it showed.
    """

    count: int = 0
    proven: bool = False  # the parts of one of them hold more
    cleared: list[Task] = field(default_factory=list)  # their parts hold the same, and no more
    replaced: list[Task] = field(default_factory=list)  # their records are all in their parts
    open: list[Task] = field(default_factory=list)  # nothing has explained their count yet
    probed: set[int] = field(default_factory=set)

    def worth_probing(self, *, trust_totals: bool) -> list[Task]:
        if not self.open or len(self.cleared) >= _ENOUGH or len(self.probed) >= _MOST_PROBES:
            return []
        several = len(self.open) + len(self.cleared) > 1
        if self._stated and trust_totals:
            doubt = is_likely_cap(self.count) or (
                several and self.count >= 20 and is_round(self.count)
            )
        else:
            doubt = several or is_round(self.count)
        return [search for search in self.open if doubt and search.id not in self.probed]

    @property
    def damning(self) -> bool:
        """With nothing left to probe: whether a cap explains the counts better than chance."""
        if len(self.cleared) >= _ENOUGH or not self.open:
            return False
        if self._stated:
            return len(self.open) > 1 and is_likely_cap(self.count)
        if len(self.open) == 1:
            return bool(self.probed) and is_likely_cap(self.count)
        return len(self.open) > 2 or is_round(self.count)

    @property
    def _stated(self) -> bool:
        """Some sites count their results after cutting them, so a total is good but no proof."""
        return all(search.verdict.outcome == Outcome.COMPLETE for search in self.open)


def suspicion(run: Run) -> Suspicion:
    highest = run.longest_searches(_MOST_COMPARED)  # short ones tie by chance all the time
    found = Suspicion((highest[0].verdict.rows or 0) if highest else 0)
    family, answers = Family(run), set()
    for search in (task for task in highest if task.verdict.rows == found.count):
        ended = search.verdict.outcome in (Outcome.COMPLETE, Outcome.UNVERIFIED)
        if probe := run.task(cut_key(search, "probe")):
            found.probed.add(search.id)
            parts = family.parts(probe)
            found.proven |= family.count([search, *parts]) > found.count and bool(
                any(family.unseen(part, [search]) for part in parts)
            )
            if parts and not family.unseen(search, parts):
                found.replaced += [search] if ended else []
                if all(part.verdict.rows != found.count for part in parts):
                    found.cleared.append(search)
                continue
        # Two searches with the very same records are one piece of evidence.
        if ended and (answer := hash(frozenset(run.records(search.id)))) not in answers:
            answers.add(answer)
            found.open.append(search)
    return found
