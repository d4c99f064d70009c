"""Counts that look like a site's cap, and the searches that ended on one."""

from autoscrape.store.model import AFTER_SPLIT, Outcome, Reason, Task
from autoscrape.store.run import Run

_STEP = 50  # programmers choose 50, 100, 250 or 1,000; one true count in fifty is such a number
_SMALL_STEP = 10  # for a page, they also choose 20 or 30
_MOST_COMPARED = 200
_AT_CAP = (Reason.CAP_NOTICE, Reason.AT_CAP, Reason.OVER_CAP)


def is_round(count: int) -> bool:
    """Whether a programmer might have chosen it. Enough for a probe, and not for a verdict."""
    return count >= 10 and (
        count % 5 == 0 or count % _STEP in (1, _STEP - 1) or count.bit_count() == 1
    )


def is_likely_cap(count: int) -> bool:
    """Whether a cap explains it better than chance."""
    return count % _STEP == 0


def is_likely_page_limit(count: int) -> bool:
    return is_likely_cap(count) or (count < 2 * _STEP and count % _SMALL_STEP == 0)


def is_likely_export_cap(count: int) -> bool:
    """An export is meant to hold much, so it is cut at 500 or 10,000 and hardly at 150."""
    return count % (2 * _STEP) == 0


def met_cap(task: Task) -> bool:
    """Whether a cap is all that is wrong with it, so that a retry would bring the same rows."""
    verdict = task.verdict
    return verdict.outcome == Outcome.INCOMPLETE and (
        verdict.code in _AT_CAP or (verdict.code in AFTER_SPLIT and bool(verdict.rows))
    )


def likely_capped(run: Run) -> list[Task]:
    """Those without a total that end on the run's highest count, if nothing has ruled a cap out."""
    longest = [] if "cap" in run.plan else run.longest_searches(_MOST_COMPARED)
    tied = [search for search in longest if search.verdict.rows == longest[0].verdict.rows]
    if any(search.verdict.code == Reason.PROBED for search in tied):
        return []
    return [
        search
        for search in tied
        if search.verdict.outcome == Outcome.UNVERIFIED
        and search.verdict.stated is None
        and is_likely_cap(search.verdict.rows or 0)
    ]
