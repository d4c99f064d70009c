"""The crawl, with the links most likely to be on the topic first."""

import logging
import threading
from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError
from autoscrape.jobs.crawl.job import CrawlJob
from autoscrape.jobs.crawl.pages import PageTasks
from autoscrape.jobs.crawl.revisit import revisit, validators
from autoscrape.jobs.job import Job
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import controls
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Task
from autoscrape.store.run import Run
from autoscrape.topic.ranking import Ranking
from autoscrape.topic.reading import Mention, gist, mentions
from autoscrape.topic.scorers.scorer import Scorer

log = logging.getLogger(__name__)

# A link's priority is the relevance expected of its page, so these are out of any link's reach.
_START, _PREFERRED = 1000.0, 100.0


class TopicJob(Job):
    def __init__(self, plan: Plan, run: Run, scorer: Scorer) -> None:
        if plan.max_pages and plan.maxdepth is None:
            plan = replace(plan, maxdepth=-1)  # a good trail is long, and the budget will end it
        super().__init__(plan, run)
        self._crawl = CrawlJob(plan, run)
        self._pages = PageTasks(plan, run, self._visit)
        self._ranking = Ranking(plan.topic or "", scorer)
        self._by_relevance = plan.scorer != "breadth-first"
        self._preferred: set[str] = set()  # by --link-priority
        self._earlier = run.earlier()
        self._lock = threading.Lock()

    def begin(self) -> Advance:
        starts = [replace(task, priority=_START) for task in self._pages.starts()]
        for start in starts:
            self._ranking.take(start.key)
        self._recall()
        return Advance(tasks=starts, priorities=self._priorities())

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        with self._lock:
            self._ranking.take(task.key)
        yield self._pages.finish(task, revisit(task, visitor, self._earlier), visitor)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        return self._pages.give_up(task, error)

    def review(self) -> Advance:
        return self._crawl.review()

    def _visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        self._crawl.visit(task, page, visitor, advance)
        done = replace(task, progress=advance.progress or {})
        with self._lock:
            for capture in advance.captures:
                assert isinstance(capture.content, Page)
                capture.relevance = self._learn(done, capture.content)
                capture.facts |= {"title": capture.content.title[:200], **validators(page)}
            advance.priorities = self._priorities()
        # With one priority for all, the oldest link goes first: that is breadth first.
        advance.tasks = [replace(new, priority=self._bonus(new.key)) for new in advance.tasks]

    def _learn(self, task: Task, page: Page, relevance: float | None = None) -> float:
        self._ranking.take(urls.canonical(page.url))  # not the task's address, after a redirect
        queued = set(
            task.progress.get("links", ()) if task.depth < self._crawl.choice.deepest else ()
        )
        links = [(urls.canonical(c.url), c) for c in controls(page) if c.url and c.url in queued]
        self._preferred.update(key for key, link in links if self._crawl.choice.goes_first(link))
        # A list's next page competes like any link, and is probably about what this one is.
        onward = map(urls.canonical, task.progress.get("onward", ()))
        offered = mentions(page, links) + [Mention(key, page.title[:100], "") for key in onward]
        return self._ranking.add(task.key, gist(page), offered, relevance)

    def _priorities(self) -> dict[str, float]:
        ranked = self._ranking.priorities() if self._by_relevance else {}
        return {key: priority + self._bonus(key) for key, priority in ranked.items()}

    def _bonus(self, key: str) -> float:
        return _PREFERRED if key in self._preferred else 0

    def _recall(self) -> None:
        """On a resume, learn again from the saved pages. Their relevance is not worked out anew."""
        ended = (outcome for outcome in Outcome if outcome != Outcome.PENDING)
        tasks = {task.id: task for task in self.run.tasks(*ended)}
        saved_pages = sorted(self.run.pages("crawl"), key=lambda saved: saved.id)
        if saved_pages:
            log.info("Reading %d saved pages, to rank their links.", len(saved_pages))
        for saved in saved_pages:
            if saved.task in tasks and saved.path.is_file():
                self._ranking.take(tasks[saved.task].key)
                self._learn(tasks[saved.task], saved.load(), saved.relevance)
        for task in tasks.values():
            self._ranking.take(task.key)
