"""What every "page" task must settle, whatever it looks for: dead ends, redirects, documents."""

from collections.abc import Callable

from autoscrape.errors import AutoScrapeError, Forbidden, Refused, TooLarge, Unreachable
from autoscrape.jobs.crawl.depths import holder_of, saved_for
from autoscrape.jobs.job import failure
from autoscrape.jobs.lists.record import names_document, not_the_document
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.store.model import DONE, Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.text.messages import site_answered

# Adds a fetched page, and what it offers, to the advance that ends its task.
Visit = Callable[[Task, Page, Visitor, Advance], None]


class PageTasks:
    def __init__(self, plan: Plan, run: Run, visit: Visit) -> None:
        self._plan = plan
        self._run = run
        self._visit = visit

    def starts(self) -> list[Task]:
        return [page_task(url, 0) for url in self._plan.urls]

    def finish(self, task: Task, page: Page, visitor: Visitor) -> Advance:
        if verdict := self._dead_end(task, page):
            return Advance(verdict=verdict)
        advance = Advance(progress={}, verdict=DONE)
        if not page.documents or page.text:
            if self._met_before(task, page, advance):
                return advance
            self._visit(task, page, visitor, advance)
        advance.captures += (visitor.capture(file, "document") for file in page.documents)
        if names_document(task.label) and not page.documents:
            advance.verdict = Verdict(Outcome.SKIPPED, not_the_document(task.label))
        return advance

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        elsewhere = isinstance(error, Unreachable) and not self._at_home(task.label)
        leads_nowhere = isinstance(error, Refused) and not isinstance(error, TooLarge)
        is_owed = task.data.get("owed") and not isinstance(error, Forbidden)
        if task.label not in self._plan.urls and (elsewhere or leads_nowhere) and not is_owed:
            return Advance(verdict=Verdict(Outcome.SKIPPED, str(error)))
        return Advance(verdict=failure(error))

    def _at_home(self, url: str) -> bool:
        """On the host of a start address, or on one that a start address redirects to."""
        starts = filter(None, (self._run.task(urls.canonical(start)) for start in self._plan.urls))
        homes = (home for t in starts for home in (t.label, *t.progress.get("onward", ())))
        return any(urls.same_site(url, home) for home in homes)

    def _dead_end(self, task: Task, page: Page) -> Verdict | None:
        is_start = task.label in self._plan.urls
        if page.status >= 400:
            reason = site_answered(page.status, page.url)
            if page.status in (401, 403):
                return Verdict(Outcome.BLOCKED, f"{reason} If it wants a log-in, use --first.")
            # A list that says it has more rows leads to no mere dead link.
            is_wanted = is_start or task.data.get("owed")
            return Verdict(Outcome.FAILED if is_wanted else Outcome.SKIPPED, reason)
        may_leave = is_start or self._plan.leave_host or page.documents
        if not may_leave and not urls.same_site(task.label, page.url):
            return Verdict(Outcome.SKIPPED, f"It leads to another host: {page.url}")
        return None

    def _met_before(self, task: Task, page: Page, advance: Advance) -> bool:
        """After a redirect. Some sites show every record at one address, so the text decides."""
        key = task.key if page.url == task.label else urls.canonical(page.url)
        if key == task.key:
            return False
        assert advance.progress is not None
        advance.progress["onward"] = [page.url]
        target = holder_of(self._run, key)
        if target is None:
            advance.tasks.append(Task("redirect", key, page.url, {"from": task.key}, verdict=DONE))
            return False
        if target.id == task.id:  # on a retry
            return False
        if target.verdict.outcome == Outcome.PENDING:
            advance.verdicts[target.id] = DONE
            advance.notes[saved_for(target.key)] = task.key
            return False
        owner = target.owner or target.id
        saved = (p for p in self._run.pages("crawl", owner=owner) if urls.canonical(p.url) == key)
        return any(
            Page.from_file(earlier.path).text == Page("", page.html).text for earlier in saved
        )


def page_task(url: str, depth: int) -> Task:
    return Task("page", urls.canonical(url), url, depth=depth, priority=depth)
