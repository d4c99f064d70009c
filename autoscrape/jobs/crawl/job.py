"""Follow links, depth first, and save every page and document."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError, Forbidden, Refused
from autoscrape.jobs.crawl.depths import unfetched
from autoscrape.jobs.crawl.links import LinkChoice
from autoscrape.jobs.crawl.pages import PageTasks, page_task
from autoscrape.jobs.job import Job
from autoscrape.jobs.lists.paging import BARREN_PAGES, ListView, scroll, turn
from autoscrape.jobs.lists.tally import NO_NEXT, Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control, Wording
from autoscrape.page.page import SCROLLS, Page
from autoscrape.page.paging.addresses import turns_by_address
from autoscrape.page.paging.pager import current_page, next_control, next_in_list, pager_links
from autoscrape.plan.plan import Plan
from autoscrape.store.model import DONE, Advance, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run

_AT_LIMIT = Verdict(Outcome.LIMITED, "--max-pages was reached", code=Reason.USER_LIMIT)
_FIRST = 1e6  # above any depth


class CrawlJob(Job):
    def __init__(self, plan: Plan, run: Run) -> None:
        super().__init__(plan, run)
        self.choice = LinkChoice(plan, run.surely_has)
        self.next_wording = Wording(plan.next_match) if plan.next_match else None
        self._pages = PageTasks(plan, run, self.visit)

    def begin(self) -> Advance:
        return Advance(tasks=self._pages.starts())

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        yield self._pages.finish(task, visitor.open(task.label), visitor)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        return self._pages.give_up(task, error)

    def review(self) -> Advance:
        if not self.run.note("depth reached"):
            return Advance()
        within, beyond = [], 0
        for url, depth in unfetched(self.run):
            if depth <= self.choice.deepest:
                within.append(page_task(url, depth))
            else:
                beyond += 1
        if within or not beyond:
            return Advance(tasks=within)
        label = f"{beyond} links deeper than {self.choice.deepest}"
        verdict = Verdict(Outcome.LIMITED, "--maxdepth was reached", code=Reason.USER_LIMIT)
        if self.plan.maxdepth is None:
            verdict = Verdict(Outcome.INCOMPLETE, "the default depth was reached; set --maxdepth")
        return Advance(tasks=[Task("limit", "--maxdepth", label, verdict=verdict)])

    def visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        """Add a fetched page, and what it offers, to the advance that ends its task."""
        links: dict[str, Control] = {}
        for state, following in self._states(task, page, visitor, advance):
            paging = pager_links(state) if following or task.owner else []
            if not task.owner and paging and (current_page(state) or 1) > 1:
                paging = []  # entered in the middle: the earlier pages are ordinary links
            links = self.choice.on(state, (control.element for control in paging)) | links
            if state is not page:
                # A list that grows as it scrolls keeps a hidden pager to the same rows.
                links = {k: c for k, c in links.items() if not turns_by_address(page.url, k)}
            if following and following.url:
                self._turn_by_address(task, following, links, advance)
        by_address = len(advance.captures) == 1 and task.depth == 0
        if by_address and not next_control(state) and (short := _shortfall(state, task)):
            advance.verdict = short
        assert advance.progress is not None
        advance.progress["links"] = [control.url for control in links.values()]
        if task.depth < self.choice.deepest:
            self._queue(task, page, links, advance)
        elif links:
            advance.notes["depth reached"] = True

    def _queue(self, task: Task, page: Page, links: dict[str, Control], advance: Advance) -> None:
        """`links` are by key, and include those that are queued or fetched already."""
        depth = task.depth + 1
        for key, control in links.items():
            if not self.run.surely_has(key):
                priority = depth + 0.5 * self.choice.goes_first(control)
                advance.tasks.append(Task("page", key, control.url or key, {}, depth, priority))

    def _states(
        self, task: Task, page: Page, visitor: Visitor, advance: Advance
    ) -> Iterator[tuple[Page, Control | None]]:
        """Capture the page, and each further page that its list shows without a new address."""
        following = self._next(page)
        advance.captures.append(visitor.capture(page, "crawl"))
        yield page, following
        if (following and following.url) or not (following or SCROLLS in page.markup):
            return
        view, tally, barren = ListView.first(page), Tally(), 0
        tally.count(view)
        verdict = None
        while barren < BARREN_PAGES:
            if tally.saved == self.plan.max_pages:
                verdict = _AT_LIMIT if following else DONE
                break
            try:
                later = self._after(view, visitor, has_next=following is not None)
            except Refused as error:
                outcome = Outcome.SKIPPED if isinstance(error, Forbidden) else Outcome.INCOMPLETE
                verdict = Verdict(outcome, f"its next page was not fetched: {error}")
                break
            if later.keys == view.keys:
                break
            new, grown = tally.count(view := later)
            barren = 0 if new else barren + 1
            following = self._next(view.page)
            if new:
                del advance.captures[len(advance.captures) - grown :]
                advance.captures.append(visitor.capture(view.page, "crawl"))
                yield view.page, following
        if not verdict and task.depth == 0 and tally.saved > 1 and tally.expects_more:
            verdict = _cut_short(view) if view.has_more else None
        advance.verdict = replace(verdict or DONE, overlapping=tally.overlapping)

    def _after(self, view: ListView, visitor: Visitor, *, has_next: bool) -> ListView:
        """The list after scrolling on or, where that brings nothing, after pressing Next."""
        later = scroll(visitor, view, has_next=has_next)
        following = self._next(later.page) if later.keys == view.keys else None
        return turn(visitor, later, following) if following else later

    def _next(self, page: Page) -> Control | None:
        following = next_in_list(page, self.next_wording)
        return following if following and self.choice.may_follow(following) else None

    def _turn_by_address(
        self, task: Task, following: Control, links: dict[str, Control], advance: Advance
    ) -> None:
        """The next page of a list comes next, at the same depth, unless the list has dried up."""
        assert following.url
        assert advance.progress is not None
        view = ListView.first(following.page)
        content = hash(view.keys)
        recent = task.data.get("recent", [])
        if content in recent:
            advance.captures.clear()
            return
        lively = not view.listing or any(map(str.isalpha, "".join(r.text for r in view.records)))
        lively = lively and bool(view.listing or not task.data.get("listed"))
        barren = 0 if lively else task.data.get("barren", 0) + 1
        turned = page_task(following.url, task.depth)
        links.pop(turned.key, None)
        if barren < BARREN_PAGES:
            listed = bool(view.listing) or task.data.get("listed", False)
            data = {"recent": [*recent[:1], content], "barren": barren, "listed": listed}
            owner, position = task.owner or task.id, task.position + 1
            advance.tasks.append(
                replace(turned, data=data, priority=_FIRST, owner=owner, position=position)
            )
            advance.progress.setdefault("onward", []).append(following.url)


def _shortfall(last: Page, task: Task) -> Verdict | None:
    """For the last page found of a list that the user named: whether it says that more follow."""
    view = ListView.first(last)
    says, rows = view.says, len(view.records)
    is_whole_list = not (task.owner or says.last or says.approximate)
    is_short = view.has_more or (is_whole_list and 0 < rows < (says.total or 0))
    return _cut_short(view) if is_short else None


def _cut_short(last: ListView) -> Verdict:
    reason = f'the site says "{last.says.quote}", and {NO_NEXT}'
    return Verdict(Outcome.INCOMPLETE, reason, code=Reason.SHORT_OF_TOTAL)
