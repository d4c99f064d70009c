"""A list that needs no form. It is stored and judged as a search whose answer is the start page."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from autoscrape.drivers.entry import Entry
from autoscrape.errors import AutoScrapeError, Refused, TryAgain
from autoscrape.jobs.crawl.job import CrawlJob
from autoscrape.jobs.lists.files import sheet_as_list, sheet_on
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.site_export import SiteExport
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.lists.walk import ListWalk, abandoned, raise_complaint
from autoscrape.jobs.replies.choosing import list_in_json
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.sections import Section, letters_left
from autoscrape.jobs.search.wholes import joint_verdicts
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.lists.listing import shows_results
from autoscrape.page.lists.tables.table import has_empty_table
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control, next_in_list
from autoscrape.page.paging.periods import period_control
from autoscrape.records.html.reader import main_list
from autoscrape.store.model import DONE, NO_FORM, Advance, Outcome, Reason, Task, Verdict

log = logging.getLogger(__name__)


class ListJob(CrawlJob):
    """A start page that turns out to be no list is crawled instead."""

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if task.kind == "search":
            yield from self._walk(task, visitor)
        elif task.label in self.plan.urls:
            yield self._look(task, visitor)
        else:
            yield from super().work(task, visitor)

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        if task.kind == "search":
            return Advance(verdict=abandoned(task, error))
        return super().give_up(task, error)

    def review(self) -> Advance:
        return replace(super().review(), verdicts=joint_verdicts(self.run, self.plan.cap))

    def _look(self, task: Task, visitor: Visitor) -> Advance:
        page = unfolded(visitor.open(task.label), visitor)
        if page.status >= 400 or not self._is_list(page):
            if page.status < 400 and self.plan.maxdepth != 0:
                log.info("The start page shows no list of records, so its links are followed.")
            return self._pages.finish(task, page, visitor)
        visitor.memory["unused list"] = (task.label, page)
        walk = Task("search", f"{task.key} as a list", task.label, Query(task.label).data)
        return Advance(tasks=[walk], notes={NO_FORM: True}, verdict=DONE)

    def _is_list(self, page: Page) -> bool:
        if list_in_json(ListView.first(page)):
            return True
        if page.documents and not page.text:
            return sheet_on(page) is not None
        view = ListView.first(page)
        if self.plan.result_page_links or self.plan.list:
            return True
        if self._has_named_next(page):
            return True
        if not view.listing:
            return bool(_says_empty(view) or letters_left(page, view, Entry(())))
        if view.says.total or next_in_list(page):
            return True
        # A few bare links are a menu, and the page of one record may hold a small table.
        has_fields = all(len(row.lines) > 1 for row in view.records)
        return (shows_results(page) or has_fields) and bool(main_list([page]))

    def _has_named_next(self, page: Page) -> bool:
        wording = self.next_wording
        return bool(wording and (next_control(page, wording) or period_control(page, wording)))

    def _walk(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        query = Query.of(task)
        walk = ListWalk(self.plan, self.run, task, visitor, "result")
        section = Section(task, visitor, walk.tally)

        def first_page() -> ListView:
            url, page = visitor.memory.pop("unused list", ("", None))
            page = page if url == query.form else visitor.open(query.form)
            page, like = section.reached(page, None)
            view = ListView.first(unfolded(page, visitor), like)
            if view.page.status >= 400 or not view.listing:
                raise_complaint(view.page)
            return view

        view = first_page()
        if in_json := list_in_json(view):
            yield from walk.through_json(in_json)
            return
        if sheet := None if view.page.text else sheet_on(view.page):
            end = sheet_as_list(sheet)
            yield Advance([visitor.capture(sheet, "document")])
            yield end
            return
        if (others := section.others(None, view, Entry(()))).tasks:
            yield others
        if not view.listing and walk.tally.shape and not self._has_named_next(view.page):
            raise TryAgain("The page no longer shows its list.")
        if (why := _says_empty(view)) and not self._has_named_next(view.page):
            visitor.driver.confirm(view.page, Outcome.EMPTY)
            yield Advance([visitor.capture(view.page, "form")])
            yield walk.end(Verdict(Outcome.EMPTY, why, 0, 0, code=Reason.NO_RESULTS))
            return
        verdict = yield from walk.through(view, first_page)
        if self.plan.result_page_links and not (walk.tally.rows or walk.tally.has_details):
            raise Refused(
                f'The page shows no list, and no link matches "{self.plan.result_page_links}". '
                "If it has a search form, fill it with --fill."
            )
        export = SiteExport(self.plan, self.run, task, walk.tally, visitor)
        end = walk.replies.completed(walk.end(section.with_remark(verdict)))
        end = export.completed(end, [walk.last or view, view])
        yield section.with_plain_tabs(end, None, view, Entry(()))


def _says_empty(view: ListView) -> str | None:
    """Why a page is a list that has no rows, if it is."""
    if view.listing:
        return None
    if view.says.empty:
        return f'the site says "{view.says.empty}"'
    return "its table has no rows" if has_empty_table(view.page) else None
