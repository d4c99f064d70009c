"""What the runner asks of a job."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from autoscrape.errors import AutoScrapeError, Blocked, CutOff, Forbidden
from autoscrape.jobs.visitor import Visitor
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run


class Job(ABC):
    """One job serves all workers, so `work` runs in several threads at once."""

    def __init__(self, plan: Plan, run: Run) -> None:
        self.plan = plan
        self.run = run

    @abstractmethod
    def begin(self) -> Advance:
        """The first tasks. A resumed run asks again, and tasks that it has are not added twice."""

    @abstractmethod
    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        """Do a task. Each advance is committed before the next, and the last has the verdict.

        The runner answers TryAgain, Blocked and Refused; a retry sees the last committed progress.
        """

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        """The verdict on a task that no further try will finish."""
        return Advance(verdict=failure(error))

    def review(self) -> Advance:
        """Called whenever no task is left: judge the whole, or add the tasks of a next phase."""
        return Advance()

    def listed(self, form_url: str, visitor: Visitor) -> Iterator[str]:
        """For --dry-run: the searches that it would send, in words."""
        return iter(())


def failure(error: AutoScrapeError) -> Verdict:
    outcome = Outcome.BLOCKED if isinstance(error, Blocked | Forbidden) else Outcome.FAILED
    return Verdict(outcome, str(error), code=Reason.CUT_OFF if isinstance(error, CutOff) else None)
