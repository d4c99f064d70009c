"""Sending one search, and handing its answer to the walk through a list."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace

from autoscrape.drivers.driver import Until, has_documents
from autoscrape.drivers.entry import Entry
from autoscrape.errors import Forgotten
from autoscrape.jobs.lists.files import sheet_as_list, sheet_on
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.site_export import SiteExport
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.lists.walk import ListWalk, raise_complaint
from autoscrape.jobs.replies.choosing import list_in_json
from autoscrape.jobs.search.accents import Accents
from autoscrape.jobs.search.answers import (
    answer_to,
    answered,
    is_fresh,
    may_be_left_over,
    no_results,
    with_remark,
)
from autoscrape.jobs.search.form import SearchForm, holds_one_value
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.sections import Section
from autoscrape.jobs.search.sparing import Answer, Sparing, answer_in
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.export_controls import names_export
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Advance, Capture, Outcome, Task, Verdict
from autoscrape.store.run import Run


@dataclass
class _OpenForm:
    """A form that the last search left ready for the next."""

    url: str
    settings: Sequence[Setting]
    page: Page
    answer: Answer

    def serves(self, url: str, entry: Entry) -> bool:
        """Not if a changed field takes several choices: it would keep the last search's too."""
        labels = [setting.label for setting in entry.settings]
        if (url, labels) != (self.url, [setting.label for setting in self.settings]):
            return False
        changed = tuple(setting for setting in entry.settings if setting not in self.settings)
        fields = replace(entry, settings=changed, labels=tuple(labels)).fields(self.page)
        return all(map(holds_one_value, fields))


class Sender:
    def __init__(self, plan: Plan, run: Run, form: SearchForm) -> None:
        self._plan = plan
        self._run = run
        self._form = form
        self._accents = Accents()
        self._exports = names_export(plan.submit or "")
        self._shape: str | None = None  # of the last list of results
        self._sparing: dict[str, Sparing] = defaultdict(Sparing)  # by the form's address

    def search(
        self, task: Task, visitor: Visitor, ways_to_split: Callable[[Verdict], Sized]
    ) -> Iterator[Advance]:
        query = Query.of(task)
        entry = self._form.entry(query.all_settings)
        walk = ListWalk(self._plan, self._run, task, visitor, "result", entry.settings)
        section = Section(task, visitor, walk.tally)
        pictures: list[Capture] = []
        if self._plan.save_screenshots or self._plan.full_page_screenshots:
            entry = replace(entry, on_filled=lambda p: pictures.append(visitor.capture(p, "form")))

        def send(entry: Entry) -> tuple[Page, ListView]:
            before, after = self._send(query.form, entry, visitor)
            after, like = section.reached(after, self._shape)
            after = unfolded(after, visitor)
            return before, answer_to(entry, before, after, like)

        before, view = self._accents.search(entry, send)
        if in_json := list_in_json(view, before, entry):
            yield Advance(pictures)
            yield from walk.through_json(in_json)
            return
        files = [visitor.capture(document, "document") for document in view.page.documents]
        is_asked_for = self._exports or self._plan.then or not is_fresh(view.listing, before)
        sheet = sheet_on(view.page) if is_asked_for else None
        end = sheet_as_list(sheet, entry.settings) if sheet and not self._plan.template else None
        if pictures or files:
            yield Advance([*pictures, *files])
        if end:
            yield end
            return
        # Steps after the search say which tab is wanted.
        if (others := section.others(before, view, entry, tabs_too=not self._plan.then)).tasks:
            yield others
        verdict = no_results(before, view, entry, walk.tally)
        if verdict is None:
            self._shape = view.listing.shape if view.listing and not query.tab else self._shape
            verdict = yield from walk.through(view, lambda: self._accents.search(entry, send)[1])
            verdict = with_remark(verdict, before, view, entry)
        elif verdict.outcome == Outcome.EMPTY:
            visitor.driver.confirm(view.page, verdict.outcome)
            verdict = self._accents.checked(verdict, before, view, entry)
        elif view.listing:
            yield Advance([visitor.capture(view.page, "form")])
        export = SiteExport(self._plan, self._run, task, walk.tally, visitor, entry.settings)
        end, can_split = walk.end(verdict), bool(ways_to_split(verdict))
        end = end if can_split else walk.replies.completed(end)
        end = export.completed(end, [walk.last or view, view], can_split=can_split)
        end = section.with_plain_tabs(end, before, view, entry)
        if not (
            walk.turned
            or export.was_pressed
            or section.pressed
            or self._plan.then
            or self._plan.result_page_links
        ):
            answer = answer_in(view)
            self._sparing[query.form].note(entry, answer)
            visitor.memory["open form"] = _OpenForm(query.form, entry.settings, before, answer)
        yield end

    def _answered(self, before: Page) -> Until:
        """Rows that the fields brought up by themselves are no answer to "Export"."""
        return has_documents if self._exports else answered(before)

    def _unasked(self, kept: _OpenForm, visitor: Visitor) -> Page | None:
        """The last search's form, if the site has proved that it need not be opened again."""
        form, sparing = visitor.driver.steady_copy(kept.page), self._sparing[kept.url]
        if form is None:
            return None

        def send(entry: Entry) -> Answer:
            afresh = self._form.afresh(kept.url, entry, form)
            after = visitor.submit(form, afresh, self._answered(form))
            return answer_in(answer_to(entry, form, after, self._shape))

        if sparing.try_out(kept.answer, send) and sparing.is_safe:
            return visitor.driver.steady_copy(kept.page)
        return form if sparing.is_safe else None

    def _send(self, url: str, entry: Entry, visitor: Visitor) -> tuple[Page, Page]:
        """The form's page, and what the search turned it into."""
        kept = visitor.memory.pop("open form", None)
        if kept and kept.serves(url, entry):
            before = visitor.driver.still_shows(kept.page) or self._unasked(kept, visitor)
            if before and entry.is_on(before):
                afresh = self._form.afresh(url, entry, before)
                after = visitor.submit(before, afresh, self._answered(before))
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
        after = visitor.submit(
            before, self._form.afresh(url, entry, before), self._answered(before)
        )
        if self._plan.then and not statements(after).empty and not after.alerts:
            after = visitor.take_steps(after, self._plan.then)
        return before, after
