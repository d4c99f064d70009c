"""Follow links, depth first, and save every page and document."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import AutoScrapeError, Forbidden, Refused, TooLarge, Unreachable
from autoscrape.jobs.crawl.depths import holder_of, saved_for, unfetched
from autoscrape.jobs.crawl.links import LinkChoice
from autoscrape.jobs.job import Job
from autoscrape.jobs.lists.details import names_document, not_the_document
from autoscrape.jobs.lists.paging import BARREN_PAGES, ListView, scroll, turn
from autoscrape.jobs.lists.tally import NO_NEXT, Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import Control, Wording
from autoscrape.page.page import SCROLLS, Page
from autoscrape.page.paging.addresses import turns_by_address
from autoscrape.page.paging.pager import current_page, next_control, next_in_list, pager_links
from autoscrape.plan.plan import DEFAULT_DEPTH, Plan
from autoscrape.store.model import Advance, Outcome, Reason, Task, Verdict
from autoscrape.store.run import Run

_DONE = Verdict(Outcome.COMPLETE)
_AT_LIMIT = Verdict(Outcome.LIMITED, "--max-pages was reached", code=Reason.USER_LIMIT)
_FIRST = 1e6  # above any depth


class CrawlJob(Job):
    def __init__(self, plan: Plan, run: Run) -> None:
        super().__init__(plan, run)
        self.choice = LinkChoice(plan, run.surely_has)
        self.next_wording = Wording(plan.next_match) if plan.next_match else None
        depth = DEFAULT_DEPTH if plan.maxdepth is None else plan.maxdepth
        self.deepest = float("inf") if depth < 0 else depth

    def begin(self) -> Advance:
        return Advance(tasks=[page_task(url, 0) for url in self.plan.urls])

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        page = self.fetch(task, visitor)
        if verdict := self._dead_end(task, page):
            yield Advance(verdict=verdict)
            return
        advance = Advance(progress={}, verdict=_DONE)
        if not page.documents or page.text:
            if self._met_before(task, page, advance):
                yield advance
                return
            self.visit(task, page, visitor, advance)
        advance.captures += (visitor.capture(file, "document") for file in page.documents)
        if names_document(task.label) and not page.documents:
            advance.verdict = Verdict(Outcome.SKIPPED, not_the_document(task.label))
        yield advance

    def fetch(self, task: Task, visitor: Visitor) -> Page:
        return visitor.open(task.label)

    def visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        """Add a fetched page, and what it offers, to the advance that ends its task."""
        links: dict[str, Control] = {}
        for view, following in self._views(task, page, visitor, advance):
            paging = pager_links(view) if following or task.owner else []
            if not task.owner and paging and (current_page(view) or 1) > 1:
                paging = []  # entered in the middle: the earlier pages are ordinary links
            links = self.choice.on(view, (control.element for control in paging)) | links
            if view is not page:
                # A list that grows as it scrolls keeps a hidden pager to the same rows.
                links = {k: c for k, c in links.items() if not turns_by_address(page.url, k)}
            if following and following.url:
                self._turn_by_address(task, following, links, advance)
        by_address = len(advance.captures) == 1 and task.depth == 0
        if by_address and not next_control(view) and (short := _shortfall(view, task)):
            advance.verdict = short
        assert advance.progress is not None
        advance.progress["links"] = [control.url for control in links.values()]
        if task.depth < self.deepest:
            self.queue(task, page, links, advance)
        elif links:
            advance.notes["depth reached"] = True

    def queue(self, task: Task, page: Page, links: dict[str, Control], advance: Advance) -> None:
        """`links` are by key, and include those that are queued or fetched already."""
        depth = task.depth + 1
        for key, control in links.items():
            if not self.run.surely_has(key):
                priority = depth + 0.5 * self.choice.goes_first(control)
                advance.tasks.append(Task("page", key, control.url or key, {}, depth, priority))

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        elsewhere = isinstance(error, Unreachable) and not self._at_home(task.label)
        leads_nowhere = isinstance(error, Refused) and not isinstance(error, TooLarge)
        if task.label not in self.plan.urls and (elsewhere or leads_nowhere):
            return Advance(verdict=Verdict(Outcome.SKIPPED, str(error)))
        return super().give_up(task, error)

    def review(self) -> Advance:
        if not self.run.note("depth reached"):
            return Advance()
        within, beyond = [], 0
        for url, depth in unfetched(self.run):
            if depth <= self.deepest:
                within.append(page_task(url, depth))
            else:
                beyond += 1
        if within or not beyond:
            return Advance(tasks=within)
        label = f"{beyond} links deeper than {self.deepest}"
        verdict = Verdict(Outcome.LIMITED, "--maxdepth was reached", code=Reason.USER_LIMIT)
        if self.plan.maxdepth is None:
            verdict = Verdict(Outcome.INCOMPLETE, "the default depth was reached; set --maxdepth")
        return Advance(tasks=[Task("limit", "--maxdepth", label, verdict=verdict)])

    def _at_home(self, url: str) -> bool:
        """On the host of a start address, or on one that a start address redirects to."""
        starts = filter(None, (self.run.task(urls.canonical(start)) for start in self.plan.urls))
        homes = (home for t in starts for home in (t.label, *t.progress.get("onward", ())))
        return any(urls.same_site(url, home) for home in homes)

    def _dead_end(self, task: Task, page: Page) -> Verdict | None:
        is_start = task.label in self.plan.urls
        if page.status >= 400:
            reason = f"The site answered HTTP {page.status} for {page.url}."
            if page.status in (401, 403):
                return Verdict(Outcome.BLOCKED, f"{reason} If it wants a log-in, use --first.")
            return Verdict(Outcome.FAILED if is_start else Outcome.SKIPPED, reason)
        may_leave = is_start or self.plan.leave_host or page.documents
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
        target = holder_of(self.run, key)
        if target is None:
            advance.tasks.append(Task("redirect", key, page.url, {"from": task.key}, verdict=_DONE))
            return False
        if target.id == task.id:  # on a retry
            return False
        if target.verdict.outcome == Outcome.PENDING:
            advance.verdicts[target.id] = _DONE
            advance.notes[saved_for(target.key)] = task.key
            return False
        owner = target.owner or target.id
        saved = (p for p in self.run.pages("crawl", owner=owner) if urls.canonical(p.url) == key)
        return any(
            Page.from_file(earlier.path).text == Page("", page.html).text for earlier in saved
        )

    def _views(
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
                verdict = _AT_LIMIT if following else _DONE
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
        advance.verdict = replace(verdict or _DONE, overlapping=tally.overlapping)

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


def page_task(url: str, depth: int) -> Task:
    return Task("page", urls.canonical(url), url, depth=depth, priority=depth)
