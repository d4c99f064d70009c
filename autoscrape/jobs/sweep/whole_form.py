"""The scope of --exhaust: the searches come from the form's own choices."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from autoscrape.errors import AutoScrapeError
from autoscrape.jobs.search.query import Query, Settings
from autoscrape.jobs.sweep.caps import CAPS
from autoscrape.jobs.sweep.choices import choices
from autoscrape.jobs.sweep.narrowing import Way, halves
from autoscrape.jobs.sweep.scope import GivenScope
from autoscrape.jobs.sweep.survey import Choice, Survey
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.finding import find_field
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import Range
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import Axis, Each
from autoscrape.store.model import Outcome, Task, Verdict
from autoscrape.store.run import Run

CONSENT = "consent to exhaust"  # a note
# The widest range that common databases take as dates.
_ALL_TIME = (date(1900, 1, 1).toordinal(), date(2075, 12, 31).toordinal())


class WholeForm:
    def __init__(self, plan: Plan, run: Run) -> None:
        self._run = run
        self._given = GivenScope(plan, run, self._first_text)
        self.form, self.span = self._given.form, self._given.span
        self.consented = False  # set before the advance that holds its note is committed

    def survey(self, form_url: str) -> Survey:
        return Survey.from_note(self._run.note(survey_note(form_url)))

    def may_split(self) -> bool:
        return self.consented or bool(self._run.note(CONSENT))

    def axes(self, form_url: str) -> Sequence[Axis]:
        """The widest queries: every option of the fields that have no "any"."""
        return [Each(c.label, None) for c in self.survey(form_url).choices if not c.is_optional]

    def query(self, form_url: str, settings: Settings) -> Query:
        survey = self.survey(form_url)
        widened = (c for c in survey.choices if c.default and c.is_optional)
        wide = (*survey.cleared, *(Setting(c.label, c.anything or "") for c in widened))
        anything = {setting.label: setting for setting in wide}
        return Query(form_url, (*(anything | {s.label: s for s in settings}).values(),), self.span)

    def task_for(self, query: Query) -> Task:
        """With its fields in the form's order: one query has one key, however it was reached."""
        order = {choice.label: n for n, choice in enumerate(self.survey(query.form).choices)}
        settings = sorted(query.settings, key=lambda s: order.get(s.label, len(order)))
        return self._given.task_for(replace(query, settings=tuple(settings)))

    def ways(self, query: Query, verdict: Verdict) -> list[Way]:
        options = [Way.OPTIONS] if self._unset(query) else []
        dates = [Way.HALVES] if self.survey(query.form).dates and not query.span else []
        if verdict.stated == 0:  # rejected or empty: the site may want a choice, or dates
            return options or (dates if verdict.outcome != Outcome.EMPTY else [])
        return [*options, *dates, *self._given.ways(query, verdict)]

    def parts(self, way: Way, search: Task, visitor: Visitor) -> list[Query]:
        query = Query.of(search)
        if way == Way.OPTIONS:
            form = self.form.filled(visitor, query.form, query.settings)
            lists = ((c.label, choices(find_field(form, c.label))) for c in self._unset(query))
            label, values = next((pair for pair in lists if pair[1]), ("", []))
            return [query.having(label, value) for value in values]
        if way == Way.HALVES and not query.span:
            since, until = self.survey(query.form).dates
            return halves(self._run, search, Range((since, until), *_ALL_TIME, dates=True))
        return self._given.parts(way, search, visitor)

    def falls_short(self, verdict: Verdict) -> bool:
        if not self.may_split():
            return False
        blind = verdict.outcome == Outcome.EMPTY and 0 in self._run.note(CAPS, ())
        return blind or verdict.outcome == Outcome.FAILED or self._given.falls_short(verdict)

    def rejection(self, query: Query, error: AutoScrapeError) -> Verdict | None:
        """Many forms turn down a query that is too wide, and would do so again."""
        rejected = Verdict(Outcome.FAILED, str(error), stated=0)
        if not query.parent or self.ways(query, rejected):
            return rejected
        return self._given.rejection(query, error)

    def _first_text(self, form_url: str) -> list[Setting]:
        survey = self.survey(form_url)
        return [Setting(label, survey.wildcard) for label in survey.texts[:1]]

    def _unset(self, query: Query) -> list[Choice]:
        fields = self.survey(query.form).choices
        return [c for c in fields if c.is_optional and query.value(c.label) in (None, c.anything)]


def survey_note(form_url: str) -> str:
    return f"survey of {form_url}"
