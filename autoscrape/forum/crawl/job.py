"""The forum crawl: a task for each board, and before the next board one for each of its threads."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from autoscrape.errors import AutoScrapeError
from autoscrape.forum.crawl.boards import read_board, second_visit
from autoscrape.forum.crawl.earlier import Earlier
from autoscrape.forum.crawl.guides import ByPatterns, ByXPaths, Guide
from autoscrape.forum.crawl.learning import learn
from autoscrape.forum.crawl.site_map import SiteMap
from autoscrape.forum.crawl.tasks import task_for
from autoscrape.forum.crawl.threads import read_thread
from autoscrape.forum.crawl.totals import judge
from autoscrape.forum.crawl.turning import Gone, PageTurner, open_page
from autoscrape.forum.plan import ForumPlan
from autoscrape.forum.reading.configured import ForumXPaths
from autoscrape.forum.reading.posts import Habits
from autoscrape.forum.reading.rows import IndexRow
from autoscrape.jobs.job import Job
from autoscrape.jobs.visitor import Visitor
from autoscrape.lazy import lazy
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run


@dataclass(frozen=True)
class Brief:
    """What is known of the forum beforehand. With neither plan nor rules, it is learned."""

    plan: ForumPlan | None
    rules: ForumXPaths | None
    on_learned: Callable[[ForumPlan], None]
    learn_only: bool = False
    refetch: bool = False


class ForumJob(Job):
    def __init__(self, plan: Plan, run: Run, brief: Brief) -> None:
        super().__init__(plan, run)
        self._brief = brief
        self._patterns = brief.plan
        self._habits = Habits()
        self._sampled: dict[str, Page] = {}

    def begin(self) -> Advance:
        notes = {"command": "autoscrape forum"}
        if self._patterns or self._brief.rules:
            return self._start(Advance(notes=notes))
        return Advance(tasks=[Task("learn", "learn", self.plan.urls[0])], notes=notes)

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if task.kind == "learn":
            yield self._learn(task, visitor)
            return
        turner = PageTurner(visitor, self._guide, self._sampled)
        if task.kind == "thread":
            yield from read_thread(task, turner, self.run, self._earlier)
        else:
            yield from read_board(task, turner, self._earlier)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        """A dead link is skipped. A list that breaks off, or a dead entry page, is missing."""
        if isinstance(error, Gone) and task.depth and not task.progress:
            return Advance(verdict=Verdict(Outcome.SKIPPED, str(error)))
        return super().give_up(task, error)

    def review(self) -> Advance:
        boards = list(self.run.tasks(kind="board"))
        waiting = [second_visit(board) for board in boards if board.progress.get("deferred")]
        if new := [task for task in waiting if not self.run.task(task.key)]:
            return Advance(tasks=new)
        verdicts, measures = judge(list(self.run.tasks(kind="thread")), boards)
        return Advance(verdicts=verdicts, notes={"measures": measures} if boards else {})

    @property
    def _guide(self) -> Guide:
        if self._brief.rules:
            return ByXPaths(self._brief.rules)
        assert self._patterns
        return ByPatterns(self._patterns, self._habits)

    @lazy
    def _earlier(self) -> Earlier:
        return Earlier([] if self._brief.refetch else self.run.earlier(), self.run.note("forum"))

    def _learn(self, task: Task, visitor: Visitor) -> Advance:
        page = open_page(visitor, task.label)
        site = SiteMap(visitor, self._habits)
        self._patterns = learn(site, task.label, page)
        self._brief.on_learned(self._patterns)
        # A browser can only scroll or click on the page that it is showing.
        samples = {key: s.page for key, s in site.samples.items() if s and s.page.via != "browser"}
        self._sampled.update(samples)
        reason = f"{len(site.samples)} pages sampled; the entry page is {self._patterns.entry[0]}"
        reason += f"; {site.broken[0]} did not load" if site.broken else ""
        outcome = Outcome.UNVERIFIED if site.broken else Outcome.COMPLETE
        return self._start(Advance(verdict=Verdict(outcome, reason)))

    def _start(self, advance: Advance) -> Advance:
        if self._brief.learn_only:
            return advance
        rules, plan = self._brief.rules, self._patterns
        entries = plan.entry if plan else self.plan.urls
        forum: dict[str, Any] = {"entry": entries, "rules": rules and asdict(rules)}
        advance.notes["forum"] = forum | {"patterns": plan and [plan.seal, plan.skip]}
        advance.tasks += (task_for("board", IndexRow(url, ""), None) for url in entries)
        return advance
