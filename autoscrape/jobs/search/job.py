"""Find the form, and send each search."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from autoscrape.drivers.entry import Entry
from autoscrape.errors import Ambiguous, AutoScrapeError, Forgotten, NotOnPage, UsageError
from autoscrape.jobs.crawl.job import CrawlJob
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.walk import Walk, raise_complaint
from autoscrape.jobs.search.answers import (
    answer_to,
    answered,
    may_be_left_over,
    no_results,
    with_remark,
)
from autoscrape.jobs.search.letters import (
    further_letters,
    joint_verdicts,
    letters_left,
    under_letter,
)
from autoscrape.jobs.visitor import Visitor
from autoscrape.page import urls
from autoscrape.page.controls import Control, Wording
from autoscrape.page.forms.form import Field, Form, forms
from autoscrape.page.forms.labels import FIELD_TAGS
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page
from autoscrape.plan.inputs import VARIABLE, describe, from_environment, listed_searches, parse_fill
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.plan.sharing import shareable
from autoscrape.store.model import Advance, Capture, Outcome, Task, Verdict
from autoscrape.store.run import Run

_LEADS_TO_SEARCH = re.compile(r"search|look ?up|find|such|recherche|busca|cerca|zoek", re.I)
_PASSWORDS = "password fields"  # the note of their labels, for a run that resumes past its form


@dataclass
class _OpenForm:
    """A form that the last search left ready for the next."""

    url: str
    settings: Sequence[Setting]
    page: Page

    def serves(self, url: str, entry: Entry) -> bool:
        """A list that takes several choices would add the new one to the last search's."""
        labels = [setting.label for setting in entry.settings]
        if (url, labels) != (self.url, [setting.label for setting in self.settings]):
            return False
        changed = tuple(setting for setting in entry.settings if setting not in self.settings)
        fields = replace(entry, settings=changed, labels=tuple(labels)).fields(self.page)
        return all(map(_holds_one_value, fields))


class SearchJob(CrawlJob):
    """Its "page" tasks look for the form, breadth first; its "search" tasks work it."""

    def __init__(self, plan: Plan, run: Run) -> None:
        super().__init__(plan, run)
        self._fills = [parse_fill(text) for text in plan.fill]
        self._shown_fills = [parse_fill(text) for text in shareable(plan).get("fill", ())]
        self._mask_fills(run.note(_PASSWORDS, ()))
        self._shape: str | None = None  # of the last list of results

    def searches_at(self, form_url: str) -> Advance:
        """The tasks for a form that has just been found."""
        searches = listed_searches(self.plan)
        return Advance(tasks=[self.search_task(form_url, settings) for settings in searches])

    def search_task(self, form_url: str, settings: Sequence[Setting], **data: Any) -> Task:
        values = [astuple(setting) for setting in settings]
        label = describe([*self._shown_fills, *settings])
        label += f" at {form_url}" if len(self.plan.urls) > 1 else ""
        key = f"{form_url} {json.dumps(values, ensure_ascii=False)}"
        return Task("search", key, label, {"form": form_url, "settings": values, **data})

    def form_with(self, visitor: Visitor, form_url: str, settings: Sequence[Setting]) -> Form:
        visitor.memory.pop("open form", None)
        entry = self._entry(settings)
        return entry.form(visitor.driver.fill(visitor.open(form_url), entry))

    def labels(self) -> list[str]:
        """The labels by which the form can be known."""
        return [setting.label for setting in self._fills]

    def conclude(self, task: Task, verdict: Verdict) -> Advance:
        return Advance(verdict=verdict)

    def begin(self) -> Advance:
        starts = super().begin().tasks
        return Advance(tasks=[replace(task, data={"start": task.key}) for task in starts])

    def work(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        if task.kind == "search":
            yield from self._search(task, visitor)
        elif self.run.note(f"form from {task.data['start']}"):
            yield Advance(verdict=Verdict(Outcome.COMPLETE, "the form was found elsewhere"))
        else:
            yield from super().work(task, visitor)

    def fetch(self, task: Task, visitor: Visitor) -> Page:
        page = super().fetch(task, visitor)
        # An application may draw its form only when its server sends it over a socket.
        may_come = task.depth == 0 and page.status == 200 and not forms(page)
        return visitor.driver.refreshed(page, lambda now: bool(forms(now))) if may_come else page

    def visit(self, task: Task, page: Page, visitor: Visitor, advance: Advance) -> None:
        entry = self._entry(())
        try:
            form = entry.form(page)
        except NotOnPage as error:
            if task.depth == 0:
                advance.notes[f"no form at {task.key}"] = str(error)
            advance.captures.append(visitor.capture(page, "crawl"))
            if self.plan.form_match and task.depth < self.deepest:
                self.queue(task, page, self.choice.on(page), advance)
            return
        self._guard_passwords(page, visitor, advance)
        self._check(form)
        found = self.searches_at(task.label)
        advance.captures.append(visitor.capture(page, "form"))
        advance.tasks += found.tasks
        advance.notes |= {**found.notes, f"form from {task.data['start']}": task.label}
        visitor.memory["unused form"] = (task.label, page)

    def queue(self, task: Task, page: Page, links: dict[str, Control], advance: Advance) -> None:
        words = Wording(self.plan.form_match or "")
        for key, control in links.items():
            likely = words.is_in(control.names) or _LEADS_TO_SEARCH.search(control.name)
            priority = 4 * self.choice.goes_first(control) + 2 * bool(likely) - task.depth - 10
            url = control.url or key
            advance.tasks.append(Task("page", key, url, task.data, task.depth + 1, priority))

    def give_up(self, task: Task, error: AutoScrapeError) -> Advance:
        if task.kind == "page":
            return super().give_up(task, error)
        if isinstance(error, NotOnPage | Ambiguous) and self.run.counts().searches.total() == 1:
            raise error
        advance = super(CrawlJob, self).give_up(task, error)
        if task.kind == "search" and advance.verdict and task.progress.get("saved"):
            tally = Tally(**task.progress)
            blocked = advance.verdict.outcome == Outcome.BLOCKED
            outcome = Outcome.BLOCKED if blocked else Outcome.INCOMPLETE
            advance.verdict = tally.judged(outcome, None, str(error))
        return advance

    def review(self) -> Advance:
        """A start address that led to no form is a failure, not a crawl."""
        verdicts = joint_verdicts(self.run)
        for start in map(urls.canonical, self.plan.urls):
            why, task = self.run.note(f"no form at {start}"), self.run.task(start)
            if why and task and not self.run.note(f"form from {start}"):
                verdicts[task.id] = Verdict(Outcome.FAILED, why)
        return Advance(verdicts=verdicts)

    def _entry(self, settings: Sequence[Setting]) -> Entry:
        # Only what the user typed may name the environment; --input is the part set by index.
        typed = [*self._fills, *(setting for setting in settings if setting.by_index)]
        expanded = (
            replace(setting, value=from_environment(setting.value)) if setting in typed else setting
            for setting in (*self._fills, *settings)
        )
        plan = self.plan
        button = (plan.submit, plan.form_submit_button_selector, plan.form_submit_natural_click)
        return Entry(tuple(expanded), plan.form_match, *button, labels=tuple(self.labels()))

    def _check(self, form: Form) -> None:
        fields = self._entry(()).fields(form.page)
        if twice := [f.label for f in fields if fields.count(f) > 1 and _holds_one_value(f)]:
            raise UsageError(
                f'"{twice[0]}" is filled twice, and holds one value. For a search with each, '
                f'write --each "{twice[0]}={{first,second}}".'
            )
        kind = purpose(form, fields)
        if kind not in ("search", "other") and not self.plan.submit:
            raise UsageError(
                f'The form "{form.name}" at {form.page.url} looks like a {kind} form, so it was '
                "not sent. To send it all the same, name its button with --submit."
            )

    def _guard_passwords(self, page: Page, visitor: Visitor, advance: Advance) -> None:
        """A search's own values are stored with it, so none of them may be a password."""
        entry = self._entry(())
        visitor.note_passwords(page, entry)
        listed = {s for search in listed_searches(self.plan) for s in search}
        swept = (Setting(label, "") for label in self.labels()[len(self._fills) :])
        stored = (*(s for s in listed if not VARIABLE.fullmatch(s.value)), *swept)
        if passwords := visitor.note_passwords(page, replace(entry, settings=stored)):
            raise UsageError(
                f'"{passwords[0].label}" is a password field, and what --input or a sweep types is '
                "stored. Set it with --fill, or write ${NAME} in --input to read a variable."
            )
        labels = [s.label for s in self._fills if s.value in visitor.secrets]
        advance.notes[_PASSWORDS] = labels
        self._mask_fills(labels)

    def _mask_fills(self, labels: Sequence[str]) -> None:
        self._shown_fills = [
            replace(s, value="${SECRET}") if s.label in labels and "${" not in s.value else s
            for s in self._shown_fills
        ]

    def _search(self, task: Task, visitor: Visitor) -> Iterator[Advance]:
        entry = self._entry([Setting(*setting) for setting in task.data["settings"]])
        walk = Walk(self.plan, self.run, task, entry.settings, visitor)
        letter: str | None = task.data.get("letter")
        pictures: list[Capture] = []
        if self.plan.save_screenshots or self.plan.full_page_screenshots:
            entry = replace(entry, on_filled=lambda p: pictures.append(visitor.capture(p, "form")))

        def send() -> tuple[Page, ListView]:
            before, after = self._send(task.data["form"], entry, visitor)
            after = under_letter(visitor, after, letter) if letter else after
            return before, answer_to(entry, before, after, walk.tally.shape or self._shape)

        before, view = send()
        files = [visitor.capture(document, "document") for document in view.page.documents]
        if pictures or files:
            yield Advance([*pictures, *files])
        if not letter and (others := letters_left(before, view, entry)):
            yield further_letters(task, others)
        verdict = no_results(before, view, entry, walk.tally)
        if verdict is None:
            self._shape = view.listing.shape if view.listing else self._shape
            verdict = yield from walk.through(view, lambda: send()[1])
            verdict = with_remark(verdict, before, view, entry)
        elif verdict.outcome == Outcome.EMPTY:
            visitor.driver.confirm(view.page, verdict.outcome)
        elif view.listing:
            yield Advance([visitor.capture(view.page, "form")])
        if not (walk.turned or letter or self.plan.then or self.plan.result_page_links):
            visitor.memory["open form"] = _OpenForm(task.data["form"], entry.settings, before)
        advance = self.conclude(task, verdict)
        if walk.tally.saved:
            walk.tally.start_afresh()
            progress = walk.tally.progress()
            kept = progress if verdict.outcome == Outcome.INCOMPLETE else ["shape"]
            advance.progress = {name: progress[name] for name in kept}
        yield advance

    def _send(self, url: str, entry: Entry, visitor: Visitor) -> tuple[Page, Page]:
        """The form's page, and what the search turned it into."""
        kept = visitor.memory.pop("open form", None)
        if kept and kept.serves(url, entry):
            before = visitor.driver.still_shows(kept.page)
            if before and entry.is_on(before):
                after = visitor.submit(before, entry, answered(before))
                if not may_be_left_over(before, after):
                    return before, after
        found_at, before = visitor.memory.pop("unused form", ("", None))
        if found_at != url:
            before = visitor.open(url)
        if not entry.is_on(before):
            before = visitor.driver.refreshed(before, entry.is_on)
        if not entry.is_on(before):
            raise_complaint(before)
            raise Forgotten(f"The form is no longer at {url}.")
        visitor.note_passwords(before, entry)
        after = visitor.submit(before, entry, answered(before))
        if self.plan.then and not statements(after).empty and not after.alerts:
            after = visitor.take_steps(after, self.plan.then)
        return before, after


def _holds_one_value(field: Field) -> bool:
    """Only a native control says how many choices it takes."""
    native = field.element.tag in FIELD_TAGS and field.element.get("role") != "combobox"
    return native and not field.multiple
