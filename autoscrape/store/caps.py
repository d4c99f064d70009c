"""Searches that ended cleanly, on a count that looks like a site's cap."""

from autoscrape.store.model import Outcome, Reason, Task
from autoscrape.store.run import Run

CAP_STEP = 50  # programmers choose 50, 100, 250 or 1,000; one true count in fifty is such a number
_MOST_COMPARED = 200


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
        and (search.verdict.rows or 0) % CAP_STEP == 0
    ]
