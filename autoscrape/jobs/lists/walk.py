"""Walking through the pages of one list, to a verdict. How it was reached does not matter."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from autoscrape.errors import AutoScrapeError, Blocked, Forgotten, NothingThere, Refused, TryAgain
from autoscrape.jobs.job import failure
from autoscrape.jobs.lists.details import Details
from autoscrape.jobs.lists.filters import ignored_dates, restart_if_dropped
from autoscrape.jobs.lists.further import rest_of
from autoscrape.jobs.lists.growth import Growth
from autoscrape.jobs.lists.inner import InnerWalk
from autoscrape.jobs.lists.onward import NextFinder, Onward
from autoscrape.jobs.lists.page_size import PageSize
from autoscrape.jobs.lists.paging import (
    BARREN_PAGES,
    ListView,
    is_plain_link,
    reached,
    scroll,
    turn,
)
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.unchanged import Unchanged
from autoscrape.jobs.replies.beside import RepliesBeside
from autoscrape.jobs.replies.view import ReplyView
from autoscrape.jobs.replies.walk import ReplyWalk
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.lists.panels import opened
from autoscrape.page.lists.tables.table import announced_rows
from autoscrape.page.notices import trouble
from autoscrape.page.notices.statements import statements
from autoscrape.page.notices.voice import new_words
from autoscrape.page.page import Page
from autoscrape.page.paging import addresses
from autoscrape.page.paging.pager import highest_page, next_control, pager_links, show_all_link
from autoscrape.page.paging.turns import Turn, turn_of
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.records.html.reader import named_list
from autoscrape.store.model import Advance, Outcome, Reason, Role, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.text.messages import quoted, site_answered, site_says
from autoscrape.text.phrases import DENIAL, Phrases

_MOST_HEADERS = 3
# A list that ended well may later prove capped. Its retry must know which pages it has.
_KEPT_COUNTS = ("shape", "saved", "rows", "furthest", "overlapping")
_ENDS = Phrases(r"\b(?:end|ende|fin|fine|fim|einde|last|that's all|all \w+ (?:shown|loaded))\b")


class ListWalk:
    """A resumed walk goes back to where it was, and saves only pages that have new records."""

    def __init__(
        self,
        plan: Plan,
        run: Run,
        task: Task,
        visitor: Visitor,
        role: Role,
        settings: Sequence[Setting] = (),
        finder: NextFinder | None = None,
    ) -> None:
        """Pages are saved in this `role`. Their rows must fit the `settings` of a search."""
        self.tally = Tally(
            **task.progress, seen=set(run.records(task.id) if task.progress.get("saved") else ())
        )
        self.turned = False
        self.last: ListView | None = None  # where it ended
        self._plan = plan
        self._role = role
        self._settings = settings
        self._visitor = visitor
        self._onward = Onward(visitor, plan, self.tally, finder)
        self._wording = self._onward.wording
        self.scrolled = False
        self._page_size = PageSize(plan, run, self.tally, visitor, settings)
        self.replies = RepliesBeside(plan, self.tally, visitor, settings)
        self._growth = Growth(visitor, self.tally)
        self._inner = partial(inner_walk, replace(plan, next_match=None), run, visitor, "detail")
        self._details = None
        if plan.result_page_links:
            links = Wording(plan.result_page_links)
            unchanged = Unchanged(run, task, visitor.memory) if plan.only_new else None
            self._details = Details(links, run, task, self.tally, visitor, self._inner, unchanged)

    def through(
        self, view: ListView, reopen: Callable[[], ListView]
    ) -> Generator[Advance, None, Verdict]:
        """From the list's first page. `reopen` brings that again, if a further pass is needed."""
        tally = self.tally
        view = self._onward.past_empty_periods(view, view)
        if self._plan.list and view.listing and not tally.shape:
            [(_, named)] = named_list([opened(view.page)], self._plan.list)
            view = ListView(view.page, named)
        while True:
            try:
                view = yield from self._enlarged(view, reopen)
                ending, last = yield from self._pass(view)
            except TryAgain:
                yield from self._page_size.stumbled()
                raise
            if not tally.another_pass(ending, scrolled=self.scrolled):
                break
            view = reopen()
        self.last = last
        self._visitor.driver.confirm(last.page, ending.name)
        verdict = tally.verdict(ending, self._plan.cap)
        gap = self._gap(last, ending) or self.replies.gap(ending)
        if self._role == "result":
            others = self._onward.paged_beside(last, tally.done)
            # A template reads one list, and a limit on pages is meant for all of them.
            are_wanted = not (self._plan.template or self._plan.counts_pages)
            for other in others if are_wanted else ():
                self.turned = True
                walk = rest_of(
                    other, last, tally.saved, self._visitor, self._inner, lambda: reopen().page
                )
                gap = (yield from walk) or gap
            for hint in self._onward.hints(last, () if are_wanted else others):
                verdict = replace(verdict, reason=f"{verdict.reason}; {hint}")
        if gap and verdict.outcome == Outcome.INCOMPLETE:
            return replace(verdict, reason=f"{verdict.reason}; {gap}", code=Reason.UNFETCHED)
        return tally.judged(Outcome.INCOMPLETE, Reason.UNFETCHED, gap) if gap else verdict

    def through_json(self, first: ReplyView) -> Iterator[Advance]:
        """The whole task, for a list whose rows are in no page."""
        walk = ReplyWalk(self._plan, self.tally, self._visitor, first, self._settings)
        yield self.end((yield from walk.through()))

    def end(self, verdict: Verdict) -> Advance:
        """The last advance of the list's task. An incomplete one keeps its counts for a retry."""
        if not self.tally.saved:
            return Advance(verdict=verdict)
        self.tally.start_afresh()
        progress = self.tally.progress()
        kept = progress if verdict.outcome == Outcome.INCOMPLETE else _KEPT_COUNTS
        return Advance(progress={name: progress[name] for name in kept}, verdict=verdict)

    def _enlarged(
        self, view: ListView, reopen: Callable[[], ListView]
    ) -> Generator[Advance, None, ListView]:
        if self._role != "result" or not self._page_size.may_change(view):
            return view
        view = self._first_page(view)
        yield from self._keep(view, 1)  # in case the larger page never comes
        larger = yield from self._page_size.largest(view, reopen)
        self.turned |= larger is not view
        return larger

    def _pass(self, view: ListView) -> Generator[Advance, None, tuple[Reason, ListView]]:
        tally = self.tally
        first = view
        whole = yield from self._show_all(first)
        number, view = yield from self._regain(whole)
        visited: set[int] = set()
        barren = 0
        while True:
            visited.add(hash(view.keys))
            is_new = yield from self._keep(view, number)
            if self._details:
                position = tally.saved if is_new else min(number, tally.saved)
                view = yield from self._details.fetch(view, position)
            barren = 0 if is_new or number <= tally.furthest else barren + 1
            control = self._onward.control(view, number)
            tally.finish_page(number, view, _address(control))
            if barren == BARREN_PAGES:
                return Reason.NO_NEW_RECORDS, view
            if self._may_leap(control) and (grown := (yield from self._growth.leap(view, control))):
                number, view = number + self._growth.steps, grown
                continue
            later = view
            if tally.rows != tally.stated:
                later = scroll(self._visitor, view, has_next=control is not None)
            if later.keys != view.keys and later.listing:
                self.scrolled = True
                if control is None and number > self._plan.formdepth > 0:
                    return Reason.USER_LIMIT, view
                number += control is None
            else:
                control = self._onward.control(later, number)
                if control is None:
                    return Reason.LAST_PAGE, view
                if number > self._plan.formdepth > 0:
                    return Reason.USER_LIMIT, view
                self.turned = True
                later = self._onward.turn(later, control, number)
                number += 1
                if not later.listing and self._onward.is_calendar(control):
                    raise_complaint(later.page)
                    return Reason.BLANK_PAGE, later
                if (yield from self._is_blank(later, view, number)):
                    return Reason.BLANK_PAGE, later
            if hash(later.keys) in visited:
                tally.pages_stated = tally.pages_stated or highest_page(view.page) or None
                return Reason.REPEATED_PAGE, later
            yield from self._page_size.check(view)
            view = later

    def _may_leap(self, control: Control | None) -> bool:
        """Not where pages are counted or rows opened, nor with both scrolling and presses."""
        is_free = not (self._plan.counts_pages or self._details)
        return is_free and self.scrolled == (control is None)

    def _show_all(self, view: ListView) -> Generator[Advance, None, ListView]:
        """Follow a "Show all" link. The whole list then counts as page 1, in place of the short."""
        link = show_all_link(view.page) if len(view.records) != view.says.total else None
        # A crawl follows it as a link.
        if link is None or self._role == "crawl" or next_control(view.page, self._wording, 1):
            return view
        yield from self._keep(view, 1)  # in case the rest never comes
        self.turned = True
        whole = turn(self._visitor, view, link)
        return view if (yield from self._is_blank(whole, view, 2)) else whole

    def _keep(self, view: ListView, number: int) -> Generator[Advance, None, bool]:
        """Save a page if it has anything new, and say whether it had."""
        tally = self.tally
        yield from restart_if_dropped(view, number, tally, self._settings)
        if why := ignored_dates(view, self._settings):
            raise Refused(f"On page {number}, {why}.")
        new, grown = tally.count(view)
        if new:
            capture = self._visitor.capture(view.page, self._role, position=tally.saved)
            capture.replaces = grown
            texts = [record.text for record in view.records] or view.page.lines
            records = {key: text for key, text in zip(view.keys, texts, strict=True) if key in new}
            steps = self._growth.steps
            replies = self.replies.captures(view, steps) if self._role == "result" else []
            yield Advance([capture, *replies], records=records, progress=tally.progress())
        return bool(new)

    def _regain(self, first: ListView) -> Generator[Advance, None, tuple[int, ListView]]:
        """Reach the first unfinished page: by its address, or by the pager's longest steps."""
        tally = self.tally
        if tally.next_url and tally.done:
            url, tally.next_url = tally.next_url, None
            # If the address leads nowhere, the next try must not use it again.
            yield Advance(progress=tally.progress())
            view = reached(self._visitor, first, self._visitor.open(url))
            self.turned = True
            number = statements(view.page).page or tally.done + 1
            if not view.listing or view.keys == first.keys or number != tally.done + 1:
                raise TryAgain("The place in the results could not be regained.", 0)
            tally.next_url = url
            return number, view
        number, view = 1, self._first_page(first)
        while True:
            steps = {
                int(link.text): link
                for link in pager_links(view.page)
                if link.text.isdecimal() and number < int(link.text) <= tally.done + 1
            }
            if not steps or self.scrolled:
                return number, view
            number, self.turned = max(steps), True
            later = turn(self._visitor, view, steps[number])
            if not later.listing or later.keys == view.keys:
                tally.rewind()
                yield Advance(progress=tally.progress())
                raise TryAgain("The place in the results could not be regained.", 0)
            view = later

    def _first_page(self, view: ListView) -> ListView:
        """A site may open a new search on the page where the last one ended."""
        while (place := view.says.page or view.says.first or 1) > 1:
            links = [link for link in pager_links(view.page) if not link.disabled]
            back = [link for link in links if link.text == "1"]
            back += (link for link in links if turn_of(link) is Turn.BACK)
            if not back:
                break
            self.turned, view = True, turn(self._visitor, view, back[0])
            if (view.says.page or view.says.first or 1) >= place:
                break
        return view

    def _is_blank(
        self, later: ListView, view: ListView, number: int
    ) -> Generator[Advance, None, bool]:
        """Whether paging has run off the end. A page that is empty too early is a fault."""
        tally, page = self.tally, later.page
        if later.listing and page.status < 400:
            return False
        if page.status != 404:
            raise_complaint(page)
        if not view.listing and not statements(page).empty and page.status < 400:
            return False
        tally.capped = tally.capped or statements(page).capped
        fault = f"Page {number} of the results had no rows."
        if tally.expects_more and not tally.capped:
            raise TryAgain(fault)
        if tally.stated is None:
            was_full = len(view.records) * (number - 1) >= tally.rows
            if not tally.capped and (why := _why_no_end(view.page, page, was_full=was_full)):
                raise TryAgain(f"{fault} {why}")
            if was_full:
                yield from self._doubt(number, fault)
        return True

    def _doubt(self, number: int, fault: str) -> Iterator[Advance]:
        """Ask for a suspect page once more before believing it."""
        if self.tally.doubted < number:
            self.tally.doubted = number
            yield Advance(progress=self.tally.progress())
            raise TryAgain(fault)

    def _gap(self, last: ListView, ending: Reason) -> str | None:
        """Rows or details that are known to be there and were not fetched, in words."""
        tally = self.tally
        if tally.details_missing:
            return f"{tally.details_missing} of its detail pages or documents are missing"
        if self._details and tally.rows > 1 and not tally.has_details:
            names = quoted(c.name for c in controls(last.page) if c.visible and c.name)
            return f'no link matches "{self._plan.result_page_links}"; the links are {names}'
        announced = announced_rows(last.listing.container) if last.listing else 0
        if (
            tally.stated is None
            and announced > tally.rows + _MOST_HEADERS
            and ending != Reason.USER_LIMIT
        ):
            return f"the grid has about {announced} rows, and would not scroll to the rest"
        if self._wording and ending == Reason.LAST_PAGE and tally.rows != tally.stated:
            other = next_control(last.page)
            if other and tally.furthest == 1:
                return f'nothing matches "{self._wording.typed}"; the pager has "{other.name}"'
        return None


def inner_walk(plan: Plan, run: Run, visitor: Visitor, role: Role, finder: NextFinder) -> InnerWalk:
    """The options that speak of the user's own list do not apply to one that is met on the way."""
    plan = replace(plan, result_page_links=None, list=None, cap=None, formdepth=0)
    walk = ListWalk(plan, run, Task("list", "", ""), visitor, role, finder=finder)
    return InnerWalk(walk, visitor)


def abandoned(task: Task, error: AutoScrapeError) -> Verdict:
    """The verdict on a list that no further try will finish, with the rows that it has given."""
    if isinstance(error, NothingThere):
        return Verdict(Outcome.EMPTY, str(error), 0, 0, code=Reason.NO_RESULTS)
    verdict = failure(error)
    if not task.progress.get("saved"):
        return verdict
    outcome = Outcome.BLOCKED if verdict.outcome == Outcome.BLOCKED else Outcome.INCOMPLETE
    return Tally(**task.progress).judged(outcome, verdict.code, verdict.reason)


def raise_complaint(page: Page) -> None:
    """For a page without records: raise if it is an error, not an answer."""
    if words := trouble.session_lost(page):
        raise Forgotten(site_says(words))
    if page.status in (401, 403):
        raise Blocked(site_answered(page.status, page.url))
    if page.status >= 400:
        raise TryAgain(site_answered(page.status, page.url))
    alerts = filter(trouble.is_complaint, page.alerts)
    if words := trouble.complaint(page) or next(alerts, None):
        raise TryAgain(site_says(words))


def _why_no_end(last: Page, blank: Page, *, was_full: bool) -> str | None:
    """With no total to go by: what shows that a page without rows is not the end of the list."""
    astray = blank.status == 404 or not addresses.is_same_path(last.url, blank.url)
    if astray and was_full and not statements(blank).empty:
        return f"Next led to {blank.url} (HTTP {blank.status})."
    remark = new_words(last, blank) if blank.status < 400 else ""
    ends = DENIAL.are_in(remark) or _ENDS.are_in(remark)
    return site_says(remark[:200]) if remark and not ends else None


def _address(control: Control | None) -> str | None:
    """Where Next leads, if a resumed walk could go straight there."""
    leads_on = control and is_plain_link(control) and control.url != control.page.url
    return control.url if control and leads_on else None
