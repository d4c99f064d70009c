"""Looking for the form, from each start address."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from autoscrape.drivers.entry import Entry
from autoscrape.errors import NotOnPage
from autoscrape.jobs.crawl.links import LinkChoice
from autoscrape.jobs.crawl.pages import PageTasks
from autoscrape.jobs.lists.record import promises_document
from autoscrape.jobs.search.form import SearchForm
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import Wording
from autoscrape.page.forms.form import forms
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run

log = logging.getLogger(__name__)

# Where the start page has the form's text but not its labels, a typing mistake is likelier than
# a second such form far away.
_MOST_PAGES_IF_MISSPELT = 30
_LEADS_TO_SEARCH = re.compile(r"search|look ?up|find|such|recherche|busca|cerca|zoek", re.I)


class FormFinder:
    """Its "page" tasks go breadth first. The one that finds the form adds `searches_at` it."""

    def __init__(
        self, plan: Plan, run: Run, form: SearchForm, searches_at: Callable[[str], list[Task]]
    ) -> None:
        self._plan = plan
        self._run = run
        self._form = form
        self._searches_at = searches_at
        self._choice = LinkChoice(plan, run.surely_has)
        self.pages = PageTasks(plan, run, self._visit)

    def starts(self) -> list[Task]:
        return [replace(task, data={"start": task.key}) for task in self.pages.starts()]

    def look(self, task: Task, visitor: Visitor) -> Advance:
        if form_from(self._run, task.data["start"]):
            return Advance(verdict=Verdict(Outcome.COMPLETE, "the form was found elsewhere"))
        if task.data.get("misspelt") and self._pages_seen() >= _MOST_PAGES_IF_MISSPELT:
            return Advance(verdict=Verdict(Outcome.COMPLETE, "the form was looked for no further"))
        page = visitor.open(task.label)
        # An application may draw its form only when its server sends it over a socket.
        if task.depth == 0 and page.status == 200 and not forms(page):
            page = visitor.driver.refreshed(page, lambda now: bool(forms(now)))
        advance = self.pages.finish(task, page, visitor)
        advance.captures = [capture for capture in advance.captures if capture.role != "document"]
        return advance

    def failures(self) -> dict[int, Verdict]:
        """A start address that led to no form is a failure, not a crawl."""
        verdicts = {}
        for start in map(urls.canonical, self._plan.urls):
            why, task = self._run.note(f"no form at {start}"), self._run.task(start)
            if why and task and not form_from(self._run, start):
                verdicts[task.id] = Verdict(Outcome.FAILED, why)
        return verdicts

    def _visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        try:
            form = self._form.entry(()).form(page)
        except NotOnPage as error:
            if task.depth == 0:
                advance.notes[f"no form at {task.key}"] = str(error)
            advance.captures.append(visitor.capture(page, "crawl"))
            if self._plan.form_match and task.depth < self._choice.deepest:
                if task.depth == 0:
                    log.warning("%s\nLooking for the form on other pages meanwhile.", error)
                    task = replace(task, data={**task.data, "misspelt": self._has_text(page)})
                advance.tasks += self._links(task, page)
            return
        self._form.accept(task.label, form, visitor, advance)
        advance.captures.append(visitor.capture(page, "form"))
        advance.tasks += self._searches_at(task.label)
        advance.notes[f"form from {task.data['start']}"] = task.label
        visitor.memory["unused form"] = (task.label, page)

    def _has_text(self, page: Page) -> bool:
        """Whether a form fits --form-match, so that only a label was not found."""
        return Entry((), self._plan.form_match).is_on(page)

    def _pages_seen(self) -> int:
        return sum(n for (role, _), n in self._run.counts().pages.items() if role == "crawl")

    def _links(self, task: Task, page: Page) -> Iterator[Task]:
        words = Wording(self._plan.form_match or "")
        for key, control in self._choice.on(page).items():
            if promises_document(control):
                continue
            likely = words.is_in(control.names) or _LEADS_TO_SEARCH.search(control.name)
            priority = 4 * self._choice.goes_first(control) + 2 * bool(likely) - task.depth - 10
            yield Task("page", key, control.url or key, task.data, task.depth + 1, priority)


def form_from(run: Run, start_key: str) -> str | None:
    """The address of the form that a start address led to."""
    found: str | None = run.note(f"form from {start_key}")
    return found
