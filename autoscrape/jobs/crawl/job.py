"""Follow links, depth first, and save every page and document."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError, TryAgain
from autoscrape.jobs.crawl.chain import Chain, owed
from autoscrape.jobs.crawl.depths import unfetched
from autoscrape.jobs.crawl.links import LinkChoice
from autoscrape.jobs.crawl.pages import PageTasks, page_task
from autoscrape.jobs.job import Job
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.lists.walk import inner_walk
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import Control, Wording
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import SCROLLS, Page, having
from autoscrape.page.paging.addresses import turns_by_address
from autoscrape.page.paging.page_box import page_box
from autoscrape.page.paging.pager import current_page, next_control, next_in_list, pager_links
from autoscrape.page.paging.pager_parts import pager_parts
from autoscrape.page.paging.periods import period_control
from autoscrape.plan.plan import Plan
from autoscrape.store.model import DONE, Advance, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run

_AT_LIMIT = Verdict(Outcome.LIMITED, "--max-pages was reached", code=Reason.USER_LIMIT)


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
        page = unfolded(page, visitor)
        following = self._next(page)
        states = [page]
        if self._goes_on_in_place(page, following):
            states = self._walk_in_place(task, page, visitor, advance)
        if not advance.captures:
            advance.captures.append(visitor.capture(page, "crawl"))
        links: dict[str, Control] = {}
        for state in states:
            paging = pager_links(state) if following or task.owner else []
            if state is page and not task.owner and paging and (current_page(state) or 1) > 1:
                paging = []  # entered in the middle: the earlier pages are ordinary links
            links = self.choice.on(state, (control.element for control in paging)) | links
        if len(states) > 1:
            # A list that grows as it scrolls keeps a hidden pager to the same rows.
            links = {k: c for k, c in links.items() if not turns_by_address(page.url, k)}
        elif advance.verdict == DONE:
            self._link_up(task, page, following, advance)
            links.pop(urls.canonical(following.url) if following and following.url else "", None)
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

    def _goes_on_in_place(self, page: Page, following: Control | None) -> bool:
        """Whether its list may show more without a new address."""
        if not following and self.next_wording:
            following = period_control(page, self.next_wording)
        if following:
            return not following.url
        may_go_on = having(page.tree, SCROLLS) or page_box(page)
        return bool(may_go_on and main_listing(page))

    def _walk_in_place(
        self, task: Task, page: Page, visitor: Visitor, advance: Advance
    ) -> list[Page]:
        walk = inner_walk(self.plan, self.run, visitor, "crawl", lambda v, _: self._next(v.page))
        states = []
        view = ListView.first(page)
        for state in walk.pages(view, lambda: unfolded(visitor.open(task.label), visitor)):
            states.append(state)
            if len(walk.captures) == self.plan.max_pages:
                walk.verdict = _AT_LIMIT if self._next(state) else DONE
                break
        for place, capture in enumerate(walk.captures):
            advance.captures.append(replace(capture, position=task.position + place))
        verdict = walk.verdict
        is_clean = verdict.outcome in (Outcome.COMPLETE, Outcome.UNVERIFIED)
        if walk.went_on or verdict.code in (Reason.USER_LIMIT, Reason.UNFETCHED):
            advance.verdict = (
                replace(DONE, overlapping=verdict.overlapping) if is_clean else verdict
            )
        return states or [page]

    def _link_up(self, task: Task, page: Page, following: Control | None, advance: Advance) -> None:
        """Queue the next page of a list by its address, or judge the list at its last."""
        url = following and following.url
        if not (url or task.owner or task.depth == 0 or pager_parts(page).is_stated):
            return
        assert advance.progress is not None
        chain = Chain(task, page)
        if task.data.get("owed") and not chain.view.listing:
            raise TryAgain(f"A page of the list had no rows: {page.url}")
        if chain.is_repeat:
            advance.captures.clear()
            advance.verdict = owed(task, Reason.REPEATED_PAGE) or DONE
            return
        if chain.has_grown and task.owner:
            advance.verdicts[task.owner] = replace(DONE, overlapping=True)
        if url and (turned := chain.next_task(url)):
            advance.tasks.append(turned)
            advance.progress.setdefault("onward", []).append(url)
        elif not next_control(page):
            advance.verdict = chain.shortfall() or DONE

    def _next(self, page: Page) -> Control | None:
        following = next_in_list(page, self.next_wording)
        return following if following and self.choice.may_follow(following) else None
