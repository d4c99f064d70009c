"""Every job that fills a form. A lone search is a sweep of one."""

from collections.abc import Callable, Iterator
from functools import partial

from autoscrape.errors import Ambiguous, AutoScrapeError, NotOnPage
from autoscrape.jobs.job import Job
from autoscrape.jobs.lists.walk import abandoned
from autoscrape.jobs.search.finding import FormFinder
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.sending import Sender
from autoscrape.jobs.search.wholes import joint_verdicts
from autoscrape.jobs.sweep.scope import GivenScope, Scope
from autoscrape.jobs.sweep.splitting import Splitter
from autoscrape.jobs.sweep.tasks import Remainder, Splitting, purpose_of
from autoscrape.jobs.sweep.unrolling import Unroller
from autoscrape.jobs.visitor import Visitor
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Task
from autoscrape.store.run import Run


class SweepJob(Job):
    """Hands each task to the part that does it."""

    def __init__(
        self,
        plan: Plan,
        run: Run,
        scope: Scope | None = None,
        first_tasks: Callable[[str], list[Task]] | None = None,
    ) -> None:
        """By default the searches are those that the plan spells out, and they begin at once."""
        super().__init__(plan, run)
        self.scope = scope = scope or GivenScope(plan, run)
        self.unroller = Unroller(plan, scope)
        self.splitter = Splitter(plan, run, scope)
        self._finder = FormFinder(plan, run, scope.form, first_tasks or self.unroller.first)
        self._sender = Sender(plan, run, scope.form)

    def begin(self) -> Advance:
        return Advance(tasks=self._finder.starts())

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        match purpose_of(task):
            case Remainder() as remainder:
                yield self.unroller.unroll(task, remainder, visitor)
            case Splitting() as splitting:
                yield self.splitter.cut(splitting, visitor)
            case _ if task.kind == "page":
                yield self._finder.look(task, visitor)
            case _:
                ways = partial(self.scope.ways, Query.of(task))
                advances = self._sender.search(task, visitor, ways)
                yield from self.splitter.watch(task, advances)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        if task.kind == "page":
            return self._finder.pages.give_up(task, error)
        if isinstance(error, NotOnPage | Ambiguous) and self._would_fail_all():
            raise error
        return Advance(verdict=abandoned(task, error))

    def review(self) -> Advance:
        advance = Advance(
            verdicts=joint_verdicts(self.run, self.plan.cap) | self._finder.failures()
        )
        self.splitter.review(advance)
        return advance

    def listed(self, form_url: str, visitor: Visitor) -> Iterator[str]:
        return self.unroller.listed(form_url, visitor)

    def _would_fail_all(self) -> bool:
        """A mistyped label would fail every search in turn, so the first one ends the run."""
        counts = self.run.counts()
        none_ended = all(end == Outcome.PENDING for kind, end in counts.tasks if kind == "search")
        return counts.searches.total() == 1 or (self.scope.form.lacks_swept_field and none_ended)
