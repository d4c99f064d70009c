"""Which searches a sweep consists of, and how one of them can be narrowed."""

from collections.abc import Callable, Sequence
from typing import Protocol

from autoscrape.errors import AutoScrapeError
from autoscrape.jobs.search.form import SearchForm, takes_text
from autoscrape.jobs.search.query import Query, Settings
from autoscrape.jobs.sweep.anywhere import Anywhere
from autoscrape.jobs.sweep.narrowing import Way, acts_as_prefix, halves, longer
from autoscrape.jobs.sweep.prefixes import WILDCARDS
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.finding import find_field
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.plan import Plan
from autoscrape.plan.ranges import parse_between
from autoscrape.plan.settings import Setting
from autoscrape.plan.sweeps import EVERY_OPTION, Axis, axes_of, labels_of, split_each
from autoscrape.store.model import Outcome, Task, Verdict
from autoscrape.store.run import Run


class Scope(Protocol):
    form: SearchForm

    def axes(self, form_url: str) -> Sequence[Axis]:
        """There is a search for each combination of their steps."""

    def query(self, form_url: str, settings: Settings) -> Query:
        """The search for one such combination."""

    def task_for(self, query: Query) -> Task: ...

    def may_split(self) -> bool: ...

    def falls_short(self, verdict: Verdict) -> bool:
        """Whether narrower searches may bring what a search with this verdict did not."""

    def ways(self, query: Query, verdict: Verdict) -> list[Way]:
        """How a search that ended like this might be cut, best first."""

    def parts(self, way: Way, search: Task, visitor: Visitor) -> list[Query]: ...

    def rejection(self, query: Query, error: AutoScrapeError) -> Verdict | None:
        """The verdict on a search that the site objected to; None if that is a fault to retry."""


class GivenScope:
    """The searches that the plan spells out."""

    def __init__(
        self, plan: Plan, run: Run, spare_prefixes: Callable[[str], list[Setting]] = lambda _: []
    ) -> None:
        """`spare_prefixes` gives, for a form, what to lengthen where the plan has no prefix."""
        self._plan = plan
        self._run = run
        self._spare_prefixes = spare_prefixes
        self._axes = axes_of(plan)
        self.span = parse_between(plan.between) if plan.between else None
        swept = [*labels_of(self._axes), *(self.span.labels if self.span else ())]
        self.form = SearchForm(plan, run, swept)
        self._anywhere = Anywhere(run, self.task_for)

    def axes(self, form_url: str) -> Sequence[Axis]:
        return self._axes

    def query(self, form_url: str, settings: Settings) -> Query:
        return Query(form_url, settings, self.span, tuple(setting.value for setting in settings))

    def task_for(self, query: Query) -> Task:
        return self.form.task_for(query)

    def may_split(self) -> bool:
        return True

    def falls_short(self, verdict: Verdict) -> bool:
        return verdict.capped and verdict.outcome == Outcome.INCOMPLETE

    def ways(self, query: Query, verdict: Verdict) -> list[Way]:
        ranged = [Way.HALVES] if query.span and query.span.low < query.span.high else []
        return ranged + ([Way.LETTERS, Way.RARE_LETTERS] if self._prefixes(query) else [])

    def parts(self, way: Way, search: Task, visitor: Visitor) -> list[Query]:
        query = Query.of(search)
        if way == Way.HALVES and query.span:
            return halves(self._run, search, query.span)
        for setting in self._prefixes(query):
            if acts_as_prefix(self._run, search, setting) and (
                query.lengthened or self._takes_text(query, setting.label, visitor)
            ):
                return self._longer(search, setting, rare=way == Way.RARE_LETTERS)
        return []

    def rejection(self, query: Query, error: AutoScrapeError) -> Verdict | None:
        """For a search that was a guess, the site's objection is an answer."""
        return Verdict(Outcome.SKIPPED, str(error)) if query.long_shot else None

    def _longer(self, search: Task, setting: Setting, *, rare: bool) -> list[Query]:
        parts = longer(self._run, search, setting, rare=rare)
        if not rare and self._anywhere.is_likely(search, setting):
            # Sent now, the rare characters that find nothing need not follow any longer value.
            likely = {part.settings for part in parts}
            unlikely = longer(self._run, search, setting, rare=True)
            parts += (part for part in unlikely if part.settings not in likely)
        return self._anywhere.worth_sending(search, setting, parts)

    def _prefixes(self, query: Query) -> list[Setting]:
        """The settings that may be the start of something longer."""
        if query.lengthened:
            return [Setting(query.lengthened, query.value(query.lengthened) or "")]
        swept = {
            name for name, values in map(split_each, self._plan.each) if values != EVERY_OPTION
        }
        swept.difference_update(self.form.choices(query.form))
        # A password that ends in "*" is no prefix. It is shown as ${SECRET}, and so left out.
        fills = (setting for setting in self.form.shown_fills if not VARIABLE.search(setting.value))
        wild = [setting for setting in fills if setting.value.endswith(WILDCARDS)]
        given = [setting for setting in reversed(query.settings) if setting.label in swept] + wild
        return given or self._spare_prefixes(query.form)

    def _takes_text(self, query: Query, label: str, visitor: Visitor) -> bool:
        return takes_text(find_field(self.form.filled(visitor, query.form, query.settings), label))
